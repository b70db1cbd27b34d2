@tool
extends EditorPlugin
## Imports [code].fsm[/code] files, keeps them up to date, and adds the debugger's tab.

const Importer := preload("importer.gd")
const Debugger := preload("debugger.gd")

## The editor looks for changed files only when it gets the focus. A designer who has the game in
## one window and a text editor in another would have to visit it after each edit.
const SECONDS_BETWEEN_LOOKS := 0.5

var _importer := Importer.new()
var _debugger := Debugger.new()
var _timer := Timer.new()
var _files := EditorInterface.get_resource_filesystem()
var _paths: PackedStringArray = []
var _is_importing := false


func _enter_tree() -> void:
	add_import_plugin(_importer)
	add_debugger_plugin(_debugger)
	_files.filesystem_changed.connect(_find_behaviours)
	resource_saved.connect(_refresh_warnings.unbind(1))
	_timer.timeout.connect(_look_while_playing)
	add_child(_timer)
	_timer.start(SECONDS_BETWEEN_LOOKS)


func _exit_tree() -> void:
	_files.filesystem_changed.disconnect(_find_behaviours)
	remove_debugger_plugin(_debugger)
	remove_import_plugin(_importer)


func _find_behaviours() -> void:
	_paths.clear()
	var folders: Array[EditorFileSystemDirectory] = [_files.get_filesystem()]
	while not folders.is_empty():
		var folder: EditorFileSystemDirectory = folders.pop_back()
		for index in folder.get_subdir_count():
			folders.append(folder.get_subdir(index))
		for index in folder.get_file_count():
			if folder.get_file_type(index) == &"EthogramBehaviour":
				_paths.append(folder.get_file_path(index))
	_import_stale()


func _look_while_playing() -> void:
	if _debugger.has_game() and not _files.is_scanning():
		_import_stale()


## Godot imports a file again when it changes, but knows nothing of what that file imports.
func _import_stale() -> void:
	if _is_importing:
		return
	var stale := PackedStringArray(Array(_paths).filter(_is_stale))
	if not stale.is_empty():
		_is_importing = true
		_files.reimport_files(stale)
		_is_importing = false


static func _is_stale(path: String) -> bool:
	if not FileAccess.file_exists(path):
		return false
	var behaviour := ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	if behaviour is not EthogramBehaviour:
		return false
	var sources: Dictionary = behaviour.sources
	for source: String in sources:
		var exists := FileAccess.file_exists(source)
		if exists != (sources[source] != null):
			return true
		if exists and FileAccess.get_file_as_bytes(source) != sources[source]:
			return true
	return behaviour.file != path


## The script that has been saved may have gained a method that an agent was missing.
func _refresh_warnings() -> void:
	var scene := EditorInterface.get_edited_scene_root()
	if scene:
		for agent in scene.find_children("*", "EthogramAgent"):
			agent.update_configuration_warnings()
