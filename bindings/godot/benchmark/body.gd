extends Node2D
## What an enemy can sense and do. Every contestant decides with these same methods.

static var player := Vector2.ZERO

var strikes := 0


func sees_player() -> bool:
	return position.distance_to(player) < 200


func is_near() -> bool:
	return position.distance_to(player) < 40


func walk() -> void:
	position.x += 0.25


func approach() -> void:
	position = position.move_toward(player, 1)


func strike() -> void:
	strikes += 1
