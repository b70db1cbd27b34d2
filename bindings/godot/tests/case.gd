extends Node
## What the tests share. A test fails if it leaves anything in its trace that it has not expected.

## The signals of every agent, the calls that targets note, and each error and warning.
var trace: Array[String] = []

var _problems: PackedStringArray = []
var _checks := 0
var _listener := Listener.new()


class Listener:
	extends Logger
	var trace: Array[String]

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		reason: String,
		_notifies_editor: bool,
		kind: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		var prefix := "warning: " if kind == ERROR_TYPE_WARNING else "error: "
		trace.append(prefix + (reason if reason else code).get_slice("\n", 0))


## The base of a test's targets.
class Target:
	extends Node2D
	var agent := EthogramAgent.new()
	var trace: Array[String]

	func _init() -> void:
		agent.name = "Agent"
		add_child(agent)

	func note(text: String) -> void:
		trace.append(text)


func _init() -> void:
	name = "Case"
	_listener.trace = trace
	OS.add_logger(_listener)


## Ends the test, and prints how it went.
func passes(title: String) -> bool:
	OS.remove_logger(_listener)
	if trace:
		_problems.append("unexpected: %s" % [trace])
	if _checks == 0:
		_problems.append("it checked nothing")
	print("%s %s" % ["FAILED" if _problems else "passed", title])
	for problem in _problems:
		print("    ", problem)
	return _problems.is_empty()


## Each test's texts have their own path, so that they are not taken for versions of another's.
func compile(source: String) -> EthogramBehaviour:
	return EthogramBehaviour.from_text(source, "res://%d.fsm" % get_instance_id())


## Gives a target its behaviour, and has its agent's signals traced. It is not yet in the tree.
func prepare(target: Target, source: String, title := "a") -> Target:
	var agent := target.agent
	target.name = title
	target.trace = trace
	agent.behaviour = compile(source)
	for pair: Array in [
		[agent.state_entered, "+"],
		[agent.state_exited, "-"],
		[agent.state_paused, "|"],
		[agent.state_resumed, ">"]
	]:
		pair[0].connect(func(state: StringName) -> void: trace.append(title + pair[1] + state))
	for plain: Signal in [agent.ended, agent.despawned, agent.restored]:
		plain.connect(func() -> void: trace.append("%s %s" % [title, plain.get_name()]))
	agent.faulted.connect(func(_message: String) -> void: trace.append(title + " faulted"))
	return target


func start(target: Target, source: String, title := "a") -> Target:
	add_child(prepare(target, source, title))
	return target


func tick(times := 1) -> void:
	for _time in times:
		Ethogram.tick(0.1)


func frames(count: int) -> void:
	for _frame in count:
		await get_tree().physics_frame


## Waits for another process or thread. The limit only keeps a test that fails from hanging.
func until(condition: Callable) -> void:
	var deadline := Time.get_ticks_msec() + 30_000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	same(condition.call(), true)


## The trace since the last call must be just this.
func expect(lines: Array) -> void:
	var own_file := "res://%d.fsm" % get_instance_id()
	same(trace.map(func(line: String) -> String: return line.replace(own_file, "it.fsm")), lines)
	trace.clear()


func same(actual: Variant, expected: Variant) -> void:
	_checks += 1
	if typeof(actual) != typeof(expected) or actual != expected:
		_problems.append("check %d gave %s\n        and not %s" % [_checks, actual, expected])
