extends "fighter.gd"
## The rest of the externs of roster/roster.fsm.

const SIGHT := 8.0
const WALLS := 1

var _tracer := 0.0

@onready var _player: Fighter = get_tree().get_first_node_in_group("player")


func _draw() -> void:
	draw_line(Vector2.ZERO, to_local(_player.position), Color(colour, _tracer), 2)
	super()


func distance_to_player() -> float:
	return position.distance_to(_player.position) / METRE


func sees_player() -> bool:
	if distance_to_player() > SIGHT or _player.agent.is_in("Dead"):
		return false
	var ray := PhysicsRayQueryParameters2D.create(position, _player.position, WALLS)
	return get_world_2d().direct_space_state.intersect_ray(ray).is_empty()


func approach(speed: float, reach: float) -> void:
	if distance_to_player() > reach or not sees_player():
		_walk(speed)


func back_away(speed: float) -> void:
	_walk(-speed)


func shoot(damage: float) -> void:
	if sees_player():
		_animate("_tracer", 1, 0, 0.25)
		_player.agent.send("hit", [damage])


func drop_coins(count: int) -> void:
	_player.agent.send("loot", [count])


## One step in each tick, for as long as the action is called.
func _walk(speed: float) -> void:
	agent.keep_running()
	if agent.get_phase() == EthogramAgent.PHASE_POLL:
		velocity = position.direction_to(_player.position) * speed * METRE
		move_and_slide()
