extends "../case.gd"
## How a node gets its agent, and what it tells the editor.

const DOOR := """
event pull(times: int = 1)
machine Door(wear: int = 0, delay: duration = 1.5s) {
	var pulls = wear
	state Shut { on pull(times) -> Open { pulls += times } }
	state Open { }
}
machine Gate(width: float) { state Down { } }
"""


class Late:
	extends Target

	func _ready() -> void:
		note("ready")
		agent.send("pull", [3])


class Scripted:
	extends EthogramAgent

	func _ready() -> void:
		pass

	func _exit_tree() -> void:
		pass


func test_it_starts_after_its_parent_is_ready_and_keeps_earlier_mail() -> void:
	var door := start(Late.new(), DOOR)
	expect(["ready", "a+Shut"])
	tick()
	expect(["a-Shut", "a+Open"])
	same([door.agent.pulls, door.agent.state, door.agent.is_in("Open")], [3, &"Open", true])


func test_a_machine_is_chosen_by_name_and_a_required_parameter_is_zero() -> void:
	var gate := prepare(Target.new(), DOOR)
	gate.agent.machine = "Gate"
	add_child(gate)
	expect(["a+Down"])
	same(gate.agent.width, 0.0)


func test_what_cannot_start_says_why() -> void:
	for setting: Array in [["machine", "Dor"], ["parameters/wear", "x"], ["target_path", ^"No"]]:
		var door := prepare(Target.new(), DOOR)
		door.agent.set(setting[0], setting[1])
		add_child(door)
		same(door.agent.is_running(), false)
		door.free()
	expect(
		[
			(
				"error: `/root/Case/a/Agent` cannot start: the library has no machine `Dor`; "
				+ "did you mean `Door`?"
			),
			"error: `/root/Case/a/Agent` cannot start: `wear`: the String `x` is not an int",
			"error: `/root/Case/a/Agent` has no target"
		]
	)


func test_an_unknown_event_warns_and_a_wrong_payload_is_an_error() -> void:
	var agent := start(Target.new(), DOOR).agent
	agent.send("push")
	agent.send("pull", ["hard"])
	agent.dispatch("pull", [1, 2])
	tick()
	expect(
		[
			"a+Shut",
			"warning: a: `Door` has no event `push`",
			"error: a: field 1 of `pull`: the String `hard` is not an int",
			"a-Shut",
			"a+Open"
		]
	)


func test_a_scene_stores_only_the_parameters_that_were_set() -> void:
	var agent := EthogramAgent.new()
	agent.behaviour = compile(DOOR)
	same([agent.get("parameters/wear"), agent.get("parameters/delay")], [0, 1.5])
	agent.set("parameters/delay", 2.0)
	var scene := PackedScene.new()
	scene.pack(agent)
	agent.free()
	var state := scene.get_state()
	var stored := range(state.get_node_property_count(0)).map(
		func(index: int) -> String: return state.get_node_property_name(0, index)
	)
	same(stored, ["behaviour", "parameters/delay"])
	add_child(scene.instantiate())
	same(get_child(0).delay, 2.0)


func test_two_agents_may_name_each_other() -> void:
	var source := "machine Twin(other: agent) { state Here { } }"
	var twins: Array[Target] = [prepare(Target.new(), source), prepare(Target.new(), source, "b")]
	twins[0].agent.set("parameters/other", ^"../../b")
	twins[1].agent.set("parameters/other", ^"../../a/Agent")
	twins.map(add_child)
	await frames(2)
	expect(["a+Here", "b+Here"])
	same([twins[0].agent.other, twins[1].agent.other], [twins[1], twins[0]])


func test_stop_and_start() -> void:
	var agent := start(Target.new(), DOOR).agent
	agent.dispatch("pull")
	agent.stop()
	same([agent.is_running(), agent.state], [false, &""])
	agent.start()
	expect(["a+Shut", "a-Shut", "a+Open", "a-Open", "a despawned", "a+Shut"])
	same(agent.pulls, 0)


func test_a_spawned_agent_gets_its_node_from_the_provider() -> void:
	var source := """
	extern fn note(line: text)
	machine Nest { enter { spawn Egg() } }
	machine Egg { state Warm { enter { note("laid") } } }
	"""
	Ethogram.node_provider = func(machine: String, _path: NodePath) -> EthogramAgent:
		return start(Target.new(), source, machine).agent
	start(Target.new(), source)
	expect(["laid", "Egg+Warm"])
	same(get_node("Egg").agent.state, &"Warm")


func test_an_agent_with_no_node_ends_with_its_scene() -> void:
	var source := "machine Nest { enter { spawn Egg() } }; machine Egg { state Warm { } }"
	var scene := Node.new()
	get_tree().root.add_child(scene)
	get_tree().current_scene = scene
	start(Target.new(), source)
	var note := func(_tick: int, who: String, text: String) -> void: trace.append(who + " " + text)
	Ethogram.recorded.connect(note)
	scene.free()
	await frames(2)
	Ethogram.recorded.disconnect(note)
	expect(["Egg#1 exit Warm", "Egg#1 despawn"])


func test_a_scene_is_loaded_and_instantiated_on_another_thread() -> void:
	var thread := Thread.new()
	thread.start(func() -> Node: return load("res://demo/door.tscn").instantiate())
	await until(func() -> bool: return not thread.is_alive())
	var door: Node = thread.wait_to_finish()
	add_child(door)
	same(Ethogram.agent_of(door).state, &"Shut")


func test_a_file_is_read_as_people_save_it() -> void:
	var text := "machine Tür {\r\n\tstate Zu { }\r\n}\r\n"
	var results := []
	for bytes: PackedByteArray in [
		PackedByteArray([0xEF, 0xBB, 0xBF]) + text.to_utf8_buffer(),
		PackedByteArray([0xFF, 0xFE]) + text.to_utf16_buffer(),
		text.to_utf16_buffer(),
		'import "gone.fsm"'.to_utf8_buffer(),
	]:
		var file := FileAccess.open("user://it.fsm", FileAccess.WRITE)
		file.store_buffer(bytes)
		file.close()
		var behaviour := EthogramBehaviour.from_file("user://it.fsm")
		results.append(
			"".join(behaviour.get_machines()) + behaviour.get_errors().get_slice("\n", 0)
		)
	var unmarked := (
		"cannot read `user://it.fsm`: it is neither UTF-8 nor UTF-16 with a byte-order mark; "
		+ "save it as UTF-8"
	)
	var missing := "error[E0022]: cannot import `gone.fsm`: there is no such file"
	same(results, ["Tür", "Tür", unmarked, missing])


func test_a_script_on_the_node_takes_nothing_away() -> void:
	var target := Target.new()
	target.agent.set_script(Scripted)
	start(target, 'extern fn note(line: text); machine M { state S { exit { note("left") } } }')
	target.queue_free()
	await frames(2)
	expect(["a+S", "left", "a-S", "a despawned"])


func test_starting_again_is_no_despawn() -> void:
	start(Target.new(), DOOR).agent.start()
	expect(["a+Shut", "a-Shut", "a+Shut"])


func test_the_variables_outlast_the_agent_until_the_next_start() -> void:
	var source := "event die; machine M { var coins = 0; on die { coins = 10; despawn } }"
	var agent := start(Target.new(), source).agent
	agent.despawned.connect(func() -> void: trace.append("drops %d" % agent.coins))
	agent.dispatch("die")
	expect(["a despawned", "drops 10"])
	agent.coins += 1
	same(agent.coins, 11)
	agent.start()
	same(agent.coins, 0)


func test_agents_may_name_each_other_inside_collections() -> void:
	var source := "machine Member(squad: [agent]) { state Here { } }"
	var squad: Array[Target] = [prepare(Target.new(), source), prepare(Target.new(), source, "b")]
	for member in squad:
		member.agent.set("parameters/squad", [^"../../b", ^"../../a"])
	squad.map(add_child)
	await frames(2)
	expect(["a+Here", "b+Here"])
	same(squad[0].agent.squad, [squad[1], squad[0]])


func test_a_shared_value_may_be_set_before_its_type_is_known() -> void:
	Ethogram.set_shared("early_mode", 1)
	Ethogram.set_shared("early_time", 0.2)
	var source := """
	enum Mode { Easy, Hard }
	shared early_mode = Mode.Easy
	shared early_time = 1s
	machine M { state A { after early_time if early_mode == Hard -> B }; state B { } }
	"""
	start(Target.new(), source)
	tick(2)
	expect(["a+A", "a-A", "a+B"])


func test_one_that_spawns_starts_when_its_level_takes_new_nodes() -> void:
	var source := "machine Nest { enter { spawn Egg() } }; machine Egg { state Warm { } }"
	var level := Node.new()
	level.add_child(prepare(Target.new(), source))
	var provide := func(machine: String, _path: NodePath) -> EthogramAgent:
		var egg := prepare(Target.new(), source, machine)
		level.add_child(egg)
		return egg.agent
	level.ready.connect(func() -> void: Ethogram.node_provider = provide)
	add_child(level)
	expect(["Egg+Warm"])
	same(level.get_child_count(), 2)


func test_a_node_that_is_moved_has_its_new_parent_for_a_target() -> void:
	var old := start(
		Target.new(), 'extern fn note(line: text); machine M { update { note("hi") } }'
	)
	var heir := Target.new()
	var agent := old.agent
	add_child(heir)
	agent.reparent(heir)
	old.free()
	tick()
	same([heir.trace, agent.is_running()], [["hi"], true])
