extends "../case.gd"
## System events from the engine's nodes.

const LISTENER := """
import engine
extern fn note(line: text)
machine Listener {
	var inside = 0
	on ENTER_VOLUME(who, volume) { note("{who} came into {volume}") }
	on INSIDE_VOLUME { inside += 1 }
	on EXIT_VOLUME(who, volume) { note("{who} left {volume}") }
	on ENTER_TRIGGER(trigger, volume) { note("I came into {volume} of {trigger}") }
	on EXIT_TRIGGER(trigger, volume) { note("I left {volume} of {trigger}") }
	on ANIMATION_FINISHED(clip) { note("finished {clip}") }
	on PATH_FOUND(target, length) { note("{round(length)} to {target}") }
	on PATH_NOT_FOUND(target) { note("no way to {target}") }
	on TARGET_REACHED(target) { note("reached {target}") }
}
"""


func _wire(source: Node) -> Target:
	Ethogram.tick_mode = Ethogram.TICK_PHYSICS
	var target := prepare(Target.new(), LISTENER)
	var wiring := EthogramWiring.new()
	wiring.sources = [source]
	target.add_child(source)
	target.agent.add_child(wiring)
	add_child(target)
	return target


func _shaped(object: CollisionObject2D, title: String) -> CollisionObject2D:
	var shape := CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	object.add_child(shape)
	object.name = title
	return object


func test_an_area_tells_its_agent_and_the_visitor() -> void:
	var trap := _wire(_shaped(Area2D.new(), "Pit"))
	var body := _shaped(CharacterBody2D.new(), "Hero")
	var visitor := prepare(Target.new(), LISTENER, "b")
	visitor.agent.target_path = ^"../.."
	visitor.agent.behaviour = EthogramBehaviour.from_text(
		"import engine; machine Hero { var in_traps = 0; on ENTER_TRIGGER { in_traps += 1 } }",
		"res://hero.fsm"
	)
	body.add_child(visitor)
	add_child(body)
	await frames(8)
	body.position.x = 100
	await frames(5)
	expect(["Hero came into Pit", "Hero left Pit"])
	var inside: int = trap.agent.inside
	await frames(2)
	same([inside > 3, trap.agent.inside, visitor.agent.in_traps], [true, inside, 1])


func test_a_body_with_no_agent_is_none_and_may_be_freed_inside() -> void:
	_wire(_shaped(Area2D.new(), "Pit"))
	var body := _shaped(CharacterBody2D.new(), "Crate")
	add_child(body)
	await frames(5)
	body.free()
	await frames(3)
	expect(["none came into Pit", "none left Pit"])


func test_an_animation_player_tells_what_has_finished() -> void:
	var player := AnimationPlayer.new()
	var clips := AnimationLibrary.new()
	clips.add_animation("bow", Animation.new())
	clips.get_animation("bow").length = 0.05
	player.add_animation_library("", clips)
	_wire(player)
	player.play("bow")
	await frames(12)
	expect(["finished bow"])


func test_a_navigation_agent_tells_of_its_path() -> void:
	var region := NavigationRegion2D.new()
	var ground := NavigationPolygon.new()
	ground.vertices = [Vector2(-50, -50), Vector2(200, -50), Vector2(200, 50), Vector2(-50, 50)]
	ground.add_polygon([0, 1, 2, 3])
	region.navigation_polygon = ground
	add_child(region)
	var walker := NavigationAgent2D.new()
	var target := _wire(walker)
	var map := region.get_navigation_map()
	var is_ready := func() -> bool:
		return (
			NavigationServer2D.map_get_iteration_id(map) > 0
			and NavigationServer2D.map_get_closest_point_owner(map, Vector2()).is_valid()
		)
	await until(is_ready)
	for goal: Vector2 in [Vector2(900, 0), Vector2(100, 0)]:
		walker.target_position = goal
		walker.get_next_path_position()
	target.position.x = 100
	await frames(1)
	walker.get_next_path_position()
	await frames(2)
	expect(["no way to (900, 0)", "100 to (100, 0)", "reached (100, 0)"])
