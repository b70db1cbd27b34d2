extends "body.gd"
## enemy.fsm, written by hand.

enum State { PATROL, REST, CHASE, ATTACK }

var _state := State.PATROL
var _left := 2.0


func _physics_process(delta: float) -> void:
	_left -= delta
	if _left <= 0:
		match _state:
			State.PATROL:
				_go(State.REST, 1)
			State.REST:
				_go(State.PATROL, 2)
			State.ATTACK:
				_go(State.CHASE, INF)
	match _state:
		State.PATROL:
			walk()
			if sees_player():
				_go(State.CHASE, INF)
		State.REST:
			if sees_player():
				_go(State.CHASE, INF)
		State.CHASE:
			approach()
			if is_near():
				_go(State.ATTACK, 0.5)
				strike()
			elif not sees_player():
				_go(State.PATROL, 2)


func _go(state: State, duration: float) -> void:
	_state = state
	_left = duration
