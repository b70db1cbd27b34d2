extends Node2D
## Quick save and load. Ethogram saves what the agents are doing, and the game where things are.

const SLOT := "user://quick.save"

@onready var _message: Label = $Message


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and not event.is_echo():
		match (event as InputEventKey).keycode:
			KEY_S:
				quick_save()
			KEY_L:
				quick_load()
			KEY_R:
				get_tree().reload_current_scene()


func quick_save() -> void:
	var nodes := {}
	for node in get_tree().get_nodes_in_group("saved"):
		nodes[get_path_to(node)] = node.call("get_progress")
	var file := FileAccess.open(SLOT, FileAccess.WRITE)
	var is_saved := file and file.store_var({"agents": Ethogram.save(), "nodes": nodes})
	_message.text = "Saved." if is_saved else "The game could not be saved."


func quick_load() -> void:
	var file := FileAccess.open(SLOT, FileAccess.READ)
	var saved: Variant = file.get_var() if file else null
	if saved is not Dictionary:
		_message.text = "There is no saved game."
		return
	# The nodes come first, since the actions that were under way begin again as the agents load.
	for path: NodePath in saved.nodes:
		get_node(path).call("set_progress", saved.nodes[path])
	_message.text = "Loaded." if Ethogram.load(saved.agents) == OK else "The save is damaged."
