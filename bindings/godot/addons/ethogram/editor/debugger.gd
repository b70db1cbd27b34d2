@tool
extends EditorDebuggerPlugin
## Gives each running game a tab in the debugger, and passes the game's answers on to it.

const Tab := preload("tab.gd")

var _tabs: Dictionary[int, Tab] = {}


func has_game() -> bool:
	return get_sessions().any(func(it: EditorDebuggerSession) -> bool: return it.is_active())


func _setup_session(id: int) -> void:
	var tab := Tab.new()
	tab.session = get_session(id)
	tab.session.add_session_tab(tab)
	_tabs[id] = tab


func _has_capture(prefix: String) -> bool:
	return prefix == "ethogram"


func _capture(message: String, data: Array, id: int) -> bool:
	match message:
		"ethogram:report":
			_tabs[id].show_report(data[0], data[1], data[2])
		"ethogram:listen":
			_tabs[id].open_studio(data[0])
		_:
			return false
	return true
