extends Node
## The main scene of an exported game, which has none of the `.fsm` files.

const Case := preload("../case.gd")


func _ready() -> void:
	var case := Case.new()
	add_child(case)
	case.same(
		[OS.has_feature("editor"), FileAccess.file_exists("res://demo/door.fsm")], [false, false]
	)
	var level: Node = load("res://demo/level.tscn").instantiate()
	add_child(level)
	var grunt: Node2D = level.get_node("Grunt")
	var start := grunt.position
	level.get_node("Player").set("position", start + Vector2(0, 200))
	await case.frames(30)
	case.same([Ethogram.agent_of(grunt).state, grunt.position.y > start.y], [&"Chase", true])

	var save := Ethogram.save()
	var checksum := Ethogram.get_checksum()
	await case.frames(10)
	case.same([Ethogram.load(save), Ethogram.get_checksum()], [OK, checksum])
	case.same(Ethogram.listen(), "")
	case.expect(["error: the studio cannot attach to a release export"])
	get_tree().quit(0 if case.passes("an exported game") else 1)
