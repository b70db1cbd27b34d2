extends Node
## enemy.fsm with a node for each state, under one that passes each frame to the active state.

const Body := preload("body.gd")

var _active: State
var _elapsed := 0.0


class State:
	extends Node
	var duration := INF
	var next: NodePath
	@onready var body: Body = get_node("../..")

	func enter() -> void:
		pass

	## Gives the state to go to, if any.
	func update() -> NodePath:
		return ^""


class Patrol:
	extends State

	func update() -> NodePath:
		body.walk()
		return ^"Chase" if body.sees_player() else ^""


class Rest:
	extends State

	func update() -> NodePath:
		return ^"Chase" if body.sees_player() else ^""


class Chase:
	extends State

	func update() -> NodePath:
		body.approach()
		if body.is_near():
			return ^"Attack"
		return ^"" if body.sees_player() else ^"Patrol"


class Attack:
	extends State

	func enter() -> void:
		body.strike()


func _init() -> void:
	_add(Patrol.new(), "Patrol", 2, ^"Rest")
	_add(Rest.new(), "Rest", 1, ^"Patrol")
	_add(Chase.new(), "Chase", INF, ^"")
	_add(Attack.new(), "Attack", 0.5, ^"Chase")
	_go(^"Patrol")


func _physics_process(delta: float) -> void:
	_elapsed += delta
	if _elapsed >= _active.duration:
		_go(_active.next)
	var next := _active.update()
	if next:
		_go(next)


func _add(state: State, title: String, duration: float, next: NodePath) -> void:
	state.name = title
	state.duration = duration
	state.next = next
	add_child(state)


func _go(state: NodePath) -> void:
	_active = get_node(state)
	_elapsed = 0
	_active.enter()
