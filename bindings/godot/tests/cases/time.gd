extends "../case.gd"
## Frames, pauses and the scale of time. The runner has a fixed rate of 30 drawn frames a second.

const CLOCK := """
event poke
machine Clock {
	var ticks = 0
	var time = 0.0
	update { ticks += 1; time += dt }
	state Early { after 300ms -> Late; on poke -> Late }
	state Late { }
}
"""


func _clock(title := "a") -> EthogramAgent:
	var agent := start(Target.new(), CLOCK, title).agent
	expect([title + "+Early"])
	return agent


## The ticks and milliseconds that pass for each agent in four drawn frames.
func _measure(agents: Array[EthogramAgent]) -> Array:
	await get_tree().process_frame
	for agent in agents:
		agent.ticks = 0
		agent.time = 0
	for _frame in 4:
		await get_tree().process_frame
	trace.clear()
	return agents.map(func(it: EthogramAgent) -> Array: return [it.ticks, roundi(it.time * 1000)])


func test_each_mode_follows_its_frames() -> void:
	var agent := _clock()
	same(await _measure([agent]), [[0, 0]])
	Ethogram.tick_mode = Ethogram.TICK_PHYSICS
	same(await _measure([agent]), [[8, 133]])
	Ethogram.tick_mode = Ethogram.TICK_IDLE
	same(await _measure([agent]), [[4, 133]])


func test_a_group_may_have_a_mode_of_its_own() -> void:
	var menu := prepare(Target.new(), CLOCK, "menu")
	menu.agent.group = "menus"
	var agent := _clock()
	add_child(menu)
	Ethogram.tick_mode = Ethogram.TICK_PHYSICS
	Ethogram.set_group_tick_mode("menus", Ethogram.TICK_IDLE)
	same(await _measure([agent, menu.agent]), [[8, 133], [4, 133]])


func test_the_engines_time_scale_applies() -> void:
	var agent := _clock()
	Ethogram.tick_mode = Ethogram.TICK_PHYSICS
	Engine.time_scale = 0.5
	same(await _measure([agent]), [[8, 67]])
	Engine.time_scale = 1


func test_a_pause_stops_those_that_are_pausable() -> void:
	var agents: Array[EthogramAgent] = [_clock(), _clock("b"), _clock("c")]
	agents[1].get_parent().process_mode = PROCESS_MODE_ALWAYS
	agents[2].process_mode = PROCESS_MODE_WHEN_PAUSED
	Ethogram.tick_mode = Ethogram.TICK_PHYSICS
	get_tree().paused = true
	same(await _measure(agents), [[0, 0], [8, 133], [8, 133]])
	get_tree().paused = false
	same(await _measure(agents), [[8, 133], [8, 133], [0, 0]])


func test_a_pause_stops_an_agent_that_has_no_node() -> void:
	var source := """
	event hatched
	machine Nest { enter { spawn Egg(nest: self) }; state A { on hatched -> B }; state B { } }
	machine Egg(nest: agent) { after 3 ticks { send hatched to nest } }
	"""
	start(Target.new(), source).process_mode = PROCESS_MODE_ALWAYS
	Ethogram.tick_mode = Ethogram.TICK_PHYSICS
	get_tree().paused = true
	await frames(6)
	expect(["a+A"])
	get_tree().paused = false
	await frames(6)
	expect(["a-A", "a+B"])


func test_a_timer_stands_still_while_its_node_is_disabled() -> void:
	var agent := _clock()
	tick(2)
	agent.process_mode = PROCESS_MODE_DISABLED
	tick(5)
	expect([])
	agent.process_mode = PROCESS_MODE_INHERIT
	tick()
	expect(["a-Early", "a+Late"])


func test_a_node_keeps_its_agent_and_its_mail_while_it_is_out_of_the_tree() -> void:
	var agent := _clock()
	var target := agent.get_parent()
	remove_child(target)
	agent.send("poke")
	tick(5)
	expect([])
	add_child(target)
	tick()
	expect(["a-Early", "a+Late"])
	same(agent.ticks, 1)


func test_a_step_that_is_no_time_is_refused() -> void:
	Ethogram.tick(-1)
	Ethogram.tick(NAN)
	expect(["error: a tick cannot last -1 s", "error: a tick cannot last NaN s"])


func test_an_agent_has_a_time_scale_of_its_own() -> void:
	var agent := _clock()
	agent.time_scale = 0.5
	tick(5)
	expect([])
	tick()
	expect(["a-Early", "a+Late"])
	same(agent.time_scale, 0.5)
