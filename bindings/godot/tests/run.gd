extends SceneTree
## Runs each `test_` method of the scripts in `cases`. An argument after `--` picks them by name.

const Case := preload("case.gd")
const FOLDER := "res://tests/cases"


func _initialize() -> void:
	await process_frame
	var wanted := "".join(OS.get_cmdline_user_args())
	var count := 0
	var failures := 0
	for file in ResourceLoader.list_directory(FOLDER):
		var script: GDScript = load(FOLDER.path_join(file))
		if not script.can_instantiate():
			failures += 1
			continue
		for method in script.get_script_method_list():
			var title := "%s: %s" % [file, method.name]
			if method.name.begins_with("test_") and (not wanted or wanted in title):
				count += 1
				failures += 0 if await _passes(script.new(), method.name, title) else 1
	print("%d tests, %d failed" % [count, failures])
	# Godot aborts at its exit if a lambda outlives the scripts.
	Ethogram.node_provider = func(_machine: String, _path: NodePath) -> EthogramAgent: return null
	quit(0 if count > 0 and failures == 0 else 1)


func _passes(case: Case, method: String, title: String) -> bool:
	Ethogram.reset(7)
	Ethogram.tick_mode = Ethogram.TICK_MANUAL
	Ethogram.node_provider = Callable()
	root.add_child(case)
	current_scene = case
	await case.call(method)
	var passes := case.passes(title)
	case.free()
	await process_frame
	return passes
