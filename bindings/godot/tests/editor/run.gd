extends SceneTree
## Works the editor as a designer would. It changes the project's files, so run it in a copy.
##
##     godot --headless --editor -s tests/editor/run.gd

const Case := preload("../case.gd")
const SCENE := "res://tests/editor/game.tscn"
const SETTINGS := "res://tests/editor/settings.fsm"

var _case: Case
var _agent: EthogramAgent


func _initialize() -> void:
	await process_frame
	var files := EditorInterface.get_resource_filesystem()
	await files.sources_changed
	EditorInterface.open_scene_from_path(SCENE)
	_agent = EditorInterface.get_edited_scene_root().get_node("Agent")
	var passes := true
	for test: Callable in [_inspector, _importing, _playing]:
		_case = Case.new()
		root.add_child(_case)
		await test.call()
		passes = _case.passes("the editor: " + test.get_method().trim_prefix("_")) and passes
		_case.free()
	quit(0 if passes else 1)


func _inspector() -> void:
	var shown := []
	for it in _agent.get_property_list():
		if it.name.begins_with("parameters/"):
			shown.append([it.name.get_file(), type_string(it.type), _agent.get(it.name)])
	var expected := [
		["watts", "int", 40],
		["fade", "float", 2.0],
		["bulb", "String", "Cold"],
		["switch", "NodePath", ^""],
	]
	_case.same(shown, expected)
	_case.same(_agent.is_running(), false)
	_case.same(Array(_agent.get_warnings()), ["`Game` has no method for the extern `hum`."])


func _importing() -> void:
	await _edit("const WATTS = 40\nconst IS_ON = flase\n")
	await _case.until(func() -> bool: return _agent.behaviour.get_errors() != "")
	_case.same("settings.fsm:2:15" in _agent.get_warnings()[0], true)
	# Once for the file, and once for the one that imports it.
	_case.expect(
		["error: error[E0100]: unknown name `flase`", "error: error[E0100]: unknown name `flase`"]
	)
	await _edit("const WATTS = 60\nconst IS_ON = false\n")
	await _case.until(func() -> bool: return _agent.get("parameters/watts") == 60)


func _playing() -> void:
	EditorInterface.play_custom_scene(SCENE)
	var tab: Control = root.find_children("Ethogram", "VBoxContainer", true, false)[0]
	var tables := tab.find_children("*", "Tree", true, false)
	await _case.until(_shows.bind(tab, tables[0], ["Game Lamp Off"]))

	# With a game running, nothing has to tell the editor of the change.
	_write("const WATTS = 75\nconst IS_ON = true\n")
	await _case.until(_shows.bind(tab, tables[0], ["Game Lamp On"]))
	var variables := ["watts 60", "fade 2s", "bulb Cold", "switch none", "starts 1", "shade red"]
	_case.same(_rows(tables[2]), variables)
	var cause := " when IS_ON -> On (res://tests/editor/lamp.fsm:14)"
	var untimed := func(row: String) -> String: return row.get_slice(" s ", 1)
	_case.same(_rows(tables[3]).map(untimed), ["enter On" + cause, "exit Off" + cause])
	EditorInterface.stop_playing_scene()


## The tab asks the game only while it is in view.
func _shows(tab: Node, table: Tree, rows: Array) -> bool:
	while tab is Control:
		tab.show()
		tab = tab.get_parent()
	return _rows(table) == rows


func _rows(table: Tree) -> Array:
	var text := func(row: TreeItem) -> String:
		return " ".join(range(table.columns).map(row.get_text))
	return table.get_root().get_children().map(text)


func _write(settings: String) -> void:
	var file := FileAccess.open(SETTINGS, FileAccess.WRITE)
	file.store_string(settings)
	file.close()


## The editor looks for changes when it gets the focus, and tells them by whole seconds.
func _edit(settings: String) -> void:
	await create_timer(1.1).timeout
	_write(settings)
	EditorInterface.get_resource_filesystem().scan_sources()
