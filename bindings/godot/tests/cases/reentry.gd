extends "../case.gd"
## Calling back, and freeing nodes, from externs and from handlers.

const LAMP := """
event flip
extern fn hook()
extern fn note(line: text)
machine Lamp {
	var count = 0
	state Off { on flip -> On }
	state On { enter { hook(); note("count {count}") }; exit { note("exit") }; on flip -> Off }
}
"""


class Lamp:
	extends Target
	var on_hook := func() -> void: pass

	func hook() -> void:
		on_hook.call()


func _lamp(title := "a") -> Lamp:
	var lamp: Lamp = start(Lamp.new(), LAMP, title)
	expect([title + "+Off"])
	return lamp


func test_an_extern_reads_and_writes_its_own_agent_at_once() -> void:
	var lamp := _lamp()
	lamp.on_hook = func() -> void:
		lamp.agent.count += 2
		lamp.note("%s %s" % [lamp.agent.state, lamp.agent.is_in("On")])
	lamp.agent.dispatch("flip")
	expect(["On true", "count 2", "a-Off", "a+On"])


func test_what_an_extern_asks_of_the_world_waits_until_it_is_free() -> void:
	var lamp := _lamp()
	var other := _lamp("b")
	lamp.on_hook = func() -> void:
		other.agent.count = 7
		other.agent.dispatch("flip")
		lamp.agent.dispatch("flip")
		lamp.note("b is off: %s" % other.agent.is_in("Off"))
	lamp.agent.dispatch("flip")
	expect(
		(
			["b is off: true", "count 0", "count 7", "exit"]
			+ ["a-Off", "a+On", "b-Off", "b+On", "a-On", "a+Off"]
		)
	)


func test_what_cannot_wait_is_an_error_in_an_extern() -> void:
	var lamp := _lamp()
	var other := _lamp("b")
	lamp.on_hook = func() -> void:
		Ethogram.tick(1)
		lamp.note("%s %s" % [Ethogram.save(), other.agent.count])
	lamp.agent.dispatch("flip")
	expect(
		[
			(
				"error: that cannot be done from an extern, in the middle of a tick; use "
				+ "`call_deferred`, or a signal's handler"
			),
			(
				"error: that cannot be done from an extern, in the middle of a tick; use "
				+ "`call_deferred`, or a signal's handler"
			),
			(
				"error: an extern cannot read the variables of another agent; have the "
				+ "machine read a `public` one, and pass it as an argument"
			),
			"[] 0",
			"count 0",
			"a-Off",
			"a+On"
		]
	)


func test_a_handler_acts_at_once_and_signals_stay_in_order() -> void:
	var lamp := _lamp()
	var flip_back := func(_state: StringName) -> void:
		lamp.agent.dispatch("flip")
		lamp.note("%s, saved: %s" % [lamp.agent.state, not Ethogram.save().is_empty()])
	lamp.agent.state_exited.connect(flip_back, CONNECT_ONE_SHOT)
	lamp.agent.send("flip")
	tick()
	expect(["count 0", "a-Off", "exit", "Off, saved: true", "a+On", "a-On", "a+Off"])


func test_handlers_that_never_stop_are_stopped() -> void:
	var agent := EthogramAgent.new()
	agent.behaviour = compile("event e; machine M { state S { on e -> S } }")
	agent.state_entered.connect(func(_state: StringName) -> void: agent.dispatch("e"))
	add_child(agent)
	expect(["error: handlers keep causing the signals that they handle; the rest are dropped"])


func test_queue_free_exits_the_states_while_the_scene_is_whole() -> void:
	var lamp := _lamp()
	lamp.on_hook = lamp.queue_free
	lamp.agent.dispatch("flip")
	await frames(2)
	expect(["count 0", "a-Off", "a+On", "exit", "a-On", "a despawned"])


func test_a_handler_queues_its_own_node_to_be_freed() -> void:
	var lamp := _lamp()
	lamp.agent.state_entered.connect(lamp.queue_free.unbind(1))
	lamp.agent.despawned.connect(lamp.queue_free)
	lamp.agent.dispatch("flip")
	await frames(2)
	expect(["count 0", "a-Off", "a+On", "exit", "a-On", "a despawned"])


func test_an_extern_frees_its_own_agent() -> void:
	var lamp := _lamp()
	lamp.on_hook = func() -> void: lamp.agent.free()
	lamp.agent.send("flip")
	tick(2)
	expect([])


func test_an_extern_frees_an_agent_whose_turn_is_to_come() -> void:
	var lamp := _lamp()
	var other := _lamp("b")
	lamp.on_hook = func() -> void: other.free()
	Ethogram.broadcast("flip")
	tick(2)
	expect(["count 0", "a-Off", "a+On"])


func test_a_handler_frees_an_agent_whose_signals_are_to_come() -> void:
	var lamp := _lamp()
	var other := _lamp("b")
	lamp.agent.state_entered.connect(func(_state: StringName) -> void: other.free())
	Ethogram.broadcast("flip")
	tick(2)
	expect(["count 0", "count 0", "a-Off", "a+On"])


func test_an_agent_ends_when_its_target_is_freed() -> void:
	var lamp := prepare(Lamp.new(), LAMP)
	var target := Lamp.new()
	add_child(target)
	lamp.agent.target_path = target.get_path()
	add_child(lamp)
	target.free()
	lamp.agent.dispatch("flip")
	same(lamp.agent.is_running(), false)
	expect(["a+Off", "a-Off", "a+On"])


func test_an_extern_adds_a_node_with_an_agent() -> void:
	var lamp := _lamp()
	lamp.on_hook = func() -> void: start(Lamp.new(), LAMP, "b").agent.dispatch("flip")
	lamp.agent.dispatch("flip")
	tick()
	expect(["count 0", "count 0", "a-Off", "a+On", "b+Off", "b-Off", "b+On"])
