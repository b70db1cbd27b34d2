@tool
extends EditorImportPlugin
## Makes an [EthogramBehaviour] of each [code].fsm[/code] file.


func _get_importer_name() -> String:
	return "ethogram.fsm"


func _get_visible_name() -> String:
	return "Ethogram behaviour"


func _get_recognized_extensions() -> PackedStringArray:
	return ["fsm"]


func _get_resource_type() -> String:
	return "EthogramBehaviour"


func _get_save_extension() -> String:
	return "res"


func _get_priority() -> float:
	return 1.0


func _get_import_order() -> int:
	return IMPORT_ORDER_DEFAULT


func _get_preset_count() -> int:
	return 0


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	return []


## A file with errors is imported all the same, as a script would be, so that its scenes still open.
func _import(
	path: String,
	save_path: String,
	_options: Dictionary,
	_kinds: Array[String],
	_made: Array[String]
) -> Error:
	var behaviour := EthogramBehaviour.from_file(path)
	if behaviour.get_errors():
		push_error(behaviour.get_errors())
	for warning in behaviour.get_warnings():
		push_warning(warning)
	return ResourceSaver.save(behaviour, "%s.%s" % [save_path, _get_save_extension()])
