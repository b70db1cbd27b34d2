extends SceneTree
## The scenario that every binding plays. examples/courier/README.md gives its steps.
##
##     godot --headless --no-header -s tests/courier.gd -- courier.fsm [--save FILE | --load FILE]

var _behaviour: EthogramBehaviour


class Courier:
	extends Node
	var agent := EthogramAgent.new()

	func fare(blocks: int, weight: float) -> float:
		return blocks * 2 + weight

	func walk(blocks: int) -> int:
		var steps: int = 0 if agent.get_phase() == EthogramAgent.PHASE_START else agent.memo
		if agent.get_phase() == EthogramAgent.PHASE_POLL:
			steps += 1
		agent.memo = steps
		if steps < blocks * 2:
			agent.keep_running()
		return steps


func _initialize() -> void:
	await process_frame
	var arguments := OS.get_cmdline_user_args()
	var option := arguments[1] if arguments.size() == 3 else ""
	_behaviour = EthogramBehaviour.from_file(arguments[0])
	Ethogram.tick_mode = Ethogram.TICK_MANUAL
	var save := FileAccess.get_file_as_bytes(arguments[2]) if option == "--load" else _first_half()
	if option == "--save":
		FileAccess.open(arguments[2], FileAccess.WRITE).store_buffer(save)
	_second_half(save)
	quit()


func _first_half() -> PackedByteArray:
	Ethogram.reset(7)
	Ethogram.recorded.connect(_print_record)
	var ada := _hire("ada", {"tip": 0.5})
	var bo := _hire("bo")
	ada.agent.send("order", ["tea", 3, 1.5])
	bo.agent.send("order", ["ink", 1, 0.25])
	_tick(2)
	ada.agent.send("bark", [0.3])
	_tick(2)
	var save := Ethogram.save()
	Ethogram.recorded.disconnect(_print_record)
	ada.free()
	bo.free()
	return save


func _second_half(save: PackedByteArray) -> void:
	print("loaded")
	var couriers: Array[Courier] = [_hire("ada"), _hire("bo")]
	Ethogram.load(save)
	Ethogram.recorded.connect(_print_record)
	couriers[0].agent.set("tip", 2)
	_tick(8)
	for it in couriers:
		print("%s is %s and earned %.2f" % [it.name, it.agent.state, it.agent.get("earned")])
	print("checksum ", Ethogram.get_checksum())
	Ethogram.recorded.disconnect(_print_record)


func _hire(title: String, parameters := {}) -> Courier:
	var courier := Courier.new()
	courier.name = title
	courier.agent.name = "Agent"
	courier.agent.behaviour = _behaviour
	for parameter: String in parameters:
		courier.agent.set(parameter, parameters[parameter])
	courier.add_child(courier.agent)
	root.add_child(courier)
	return courier


func _tick(times: int) -> void:
	for _time in times:
		Ethogram.tick(0.1)


func _print_record(tick: int, agent_name: String, text: String) -> void:
	print("%d %s %s" % [tick, agent_name, text])
