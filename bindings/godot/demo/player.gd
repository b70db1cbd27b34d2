extends "fighter.gd"


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		agent.send("attack")


func steer(speed: float) -> void:
	velocity = speed * METRE * Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	move_and_slide()
