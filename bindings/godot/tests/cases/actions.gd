extends "../case.gd"
## Externs that take time.

const ACTOR := """
event stun
extern fn note(line: text)
extern action %s() -> int
machine Actor {
	state Acting { run { let it = await %s(); note("got {it}") }; on stun -> Stunned }
	state Stunned { }
}
"""


class Actor:
	extends Target
	signal beat(number: int)

	func plain() -> int:
		return 1

	func by_signal() -> Signal:
		return beat

	func polled() -> int:
		agent.memo = 1 if agent.get_phase() == EthogramAgent.PHASE_START else agent.memo + 1
		if agent.memo < 3:
			agent.keep_running()
		return agent.memo

	func coroutine() -> int:
		var sum: int = await beat
		note("first")
		sum += await _inner()
		note("last")
		return sum

	func quitter() -> int:
		await beat
		agent.dispatch("stun")
		await beat
		note("too late")
		return 0

	func wrong() -> String:
		await beat
		return "many"

	func _inner() -> int:
		await beat
		note("inner")
		return await beat

	func _on_coroutine_cancelled() -> void:
		note("cancelled")


func _actor(action: String) -> Actor:
	return start(Actor.new(), ACTOR % [action, action])


func test_a_plain_method_ends_at_once() -> void:
	_actor("plain")
	expect(["got 1", "a+Acting"])


func test_a_signal_gives_its_first_argument() -> void:
	var actor := _actor("by_signal")
	tick()
	actor.beat.emit(4)
	actor.beat.emit(5)
	tick()
	expect(["a+Acting", "got 4"])


func test_a_polled_action_keeps_its_memo() -> void:
	_actor("polled")
	tick()
	expect(["a+Acting"])
	tick()
	expect(["got 3"])


func test_a_coroutine_runs_to_its_end() -> void:
	var actor := _actor("coroutine")
	for number: int in [1, 20, 300]:
		actor.beat.emit(number)
		tick()
	expect(["a+Acting", "first", "inner", "last", "got 301"])
	same(actor.beat.get_connections(), [])


func test_leaving_the_state_stops_a_coroutine_wherever_it_is() -> void:
	for beats in 3:
		var actor := _actor("coroutine")
		range(beats).map(actor.beat.emit)
		actor.agent.dispatch("stun")
		same(actor.beat.get_connections(), [])
		range(3).map(actor.beat.emit)
		tick()
		var lines: Array[String] = ["a+Acting", "first", "inner"]
		lines.resize(beats + 1)
		lines.append_array(["cancelled", "a-Acting", "a+Stunned"])
		expect(lines)
		actor.free()


func test_a_late_signal_is_dropped() -> void:
	var actor := _actor("by_signal")
	actor.beat.connect(func(_number: int) -> void: trace.append("beat"))
	actor.agent.dispatch("stun")
	actor.beat.emit(1)
	tick()
	expect(["a+Acting", "a-Acting", "a+Stunned", "beat"])


func test_a_coroutine_may_cancel_itself() -> void:
	var actor := _actor("quitter")
	range(3).map(actor.beat.emit)
	expect(["a+Acting", "a-Acting", "a+Stunned"])


func test_freeing_the_agent_stops_its_coroutine() -> void:
	var actor := _actor("coroutine")
	actor.agent.free()
	actor.beat.emit(1)
	tick()
	expect(["a+Acting"])


func test_a_wrong_result_is_reported_and_counts_as_zero() -> void:
	_actor("wrong").beat.emit(1)
	tick()
	expect(["a+Acting", "error: the result of `wrong`: the String `many` is not an int", "got 0"])


func test_a_function_may_not_await() -> void:
	var source := "extern fn coroutine(); machine M { enter { coroutine() } }"
	var actor: Actor = start(Actor.new(), source)
	actor.beat.emit(1)
	expect(
		[
			(
				"error: a faulted at it.fsm:1:44: `coroutine` awaits, so it must be an "
				+ "`extern action`"
			),
			"a faulted"
		]
	)
