extends "../case.gd"
## The demo, played by its keys.

const LEVEL := "res://demo/level.tscn"

var _level: Node


func _begin() -> void:
	Ethogram.tick_mode = Ethogram.TICK_PHYSICS
	_level = load(LEVEL).instantiate()
	add_child(_level)
	await frames(1)


func _watch(title: String) -> void:
	var note := func(state: StringName) -> void: trace.append("%s+%s" % [title, state])
	Ethogram.agent_of(_level.get_node(title)).state_entered.connect(note)


func _press(key: Key, duration := 2) -> void:
	for is_pressed: bool in [true, false]:
		var event := InputEventKey.new()
		event.keycode = key
		event.pressed = is_pressed
		Input.parse_input_event(event)
		Input.flush_buffered_events()
		await frames(duration if is_pressed else 0)


func _describe() -> Array:
	var describe := func(it: Node2D) -> Array:
		return [it.position, Ethogram.agent_of(it).get_active_states()]
	return get_tree().get_nodes_in_group("saved").map(describe) + [Ethogram.get_checksum()]


func test_the_door_opens_for_the_player_and_shuts_behind() -> void:
	await _begin()
	get_tree().call_group("enemies", "queue_free")
	_watch("Door")
	await _press(KEY_RIGHT, 360)
	expect(["Door+Opening", "Door+Open", "Door+Closing", "Door+Shut"])
	same(_level.get_node("Player").position.x > 900, true)


func test_a_quick_save_plays_on_the_same_in_a_fresh_level() -> void:
	await _begin()
	await _press(KEY_RIGHT, 50)
	await _press(KEY_S)
	same(Ethogram.agent_of(_level.get_node("Knight")).state, &"Chase")
	await frames(200)
	var first := _describe()
	same(Ethogram.agent_of(_level.get_node("Player")).get("health") < 200, true)
	_level.free()
	await _begin()
	await _press(KEY_L)
	await frames(200)
	same(_describe(), first)
