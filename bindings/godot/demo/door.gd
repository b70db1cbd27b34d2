extends Node2D

@onready var _animation: AnimationPlayer = $AnimationPlayer


func slide(clip: String) -> void:
	_animation.play(clip)


func is_player(who: Node) -> bool:
	return who != null and who.is_in_group("player")


func get_progress() -> Variant:
	var clip := _animation.assigned_animation
	return [clip, _animation.current_animation_position, _animation.is_playing()] if clip else []


func set_progress(saved: Variant) -> void:
	_animation.play(saved[0] if saved else &"close")
	_animation.seek(saved[1] if saved else INF, true)
	if not saved or not saved[2]:
		_animation.pause()
