extends SceneTree
## Times whole frames of 1,000 enemies, whose logic is written in three ways.
##
##     godot --headless --fixed-fps 64 -s benchmark/run.gd [-- ROUNDS]
##
## The contestants take turns, and must leave every enemy in the same place with the same number of
## strikes. Each frame counts with its best time among the rounds.

const Body := preload("body.gd")
const ByMatch := preload("by_match.gd")
const ByNodes := preload("by_nodes.gd")
const BEHAVIOUR := preload("enemy.fsm")

const ENEMIES := 1000
const FRAMES := 640
## A step of this length is exact as a float, so timers that are written by hand agree with `after`.
const RATE := 64


class Contestant:
	var title: String
	var make: Callable
	var best: Array[float] = []
	var outcome: Array

	func _init(its_title: String, its_make: Callable) -> void:
		title = its_title
		make = its_make
		best.resize(FRAMES)
		best.fill(INF)

	func microseconds() -> float:
		return best.reduce(func(sum: float, it: float) -> float: return sum + it) / FRAMES


func _initialize() -> void:
	Engine.physics_ticks_per_second = RATE
	var contestants: Array[Contestant] = [
		Contestant.new("Ethogram", _with_agent),
		Contestant.new("a match", ByMatch.new),
		Contestant.new("a node for each state", _with_nodes),
	]
	var arguments := OS.get_cmdline_user_args()
	for _round in arguments[0].to_int() if arguments else 7:
		for contestant in contestants:
			await _race(contestant)
	var ours := contestants[0]
	for it in contestants:
		if it.outcome != ours.outcome:
			push_error("%s and %s reached different results" % [it.title, ours.title])
			quit(1)
			return
		var ratio := it.microseconds() / ours.microseconds()
		print(
			"%-22s %5.0f µs a frame, %.2f times Ethogram's" % [it.title, it.microseconds(), ratio]
		)
	quit()


func _race(contestant: Contestant) -> void:
	await process_frame
	var crowd := Node.new()
	for index in ENEMIES:
		var enemy: Body = contestant.make.call()
		enemy.position = Vector2.from_angle(index) * sqrt(index) * 20
		crowd.add_child(enemy)
	root.add_child(crowd)
	for frame in FRAMES:
		Body.player = Vector2.from_angle(frame * 0.005) * 300
		var start := Time.get_ticks_usec()
		await process_frame
		contestant.best[frame] = minf(contestant.best[frame], Time.get_ticks_usec() - start)
	var outcome := func(enemy: Body) -> Array: return [enemy.position, enemy.strikes]
	contestant.outcome = crowd.get_children().map(outcome)
	crowd.free()


func _with_agent() -> Body:
	var agent := EthogramAgent.new()
	agent.behaviour = BEHAVIOUR
	var body := Body.new()
	body.add_child(agent)
	return body


func _with_nodes() -> Body:
	var body := Body.new()
	body.add_child(ByNodes.new())
	return body
