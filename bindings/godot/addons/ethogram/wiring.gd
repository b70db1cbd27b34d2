@icon("icons/wiring.svg")
class_name EthogramWiring
extends Node
## Sends its parent, an [EthogramAgent], the system events of other nodes.
##
## The machine's file needs [code]import engine[/code]. An event that it lacks is not sent.
## [br][br]
## An [Area2D] or [Area3D] sends [code]ENTER_VOLUME[/code], [code]INSIDE_VOLUME[/code] and
## [code]EXIT_VOLUME[/code] for each body, and a body that has an agent gets the
## [code]_TRIGGER[/code] events. An [AnimationMixer] sends [code]ANIMATION_FINISHED[/code]. A
## [NavigationAgent2D] or [NavigationAgent3D] sends [code]PATH_FOUND[/code],
## [code]PATH_NOT_FOUND[/code] and [code]TARGET_REACHED[/code].

## The areas, animation players and navigation agents to listen to.
@export var sources: Array[Node] = []

## The bodies that are in each area, with the physics frame in which each came.
var _visits: Dictionary[Node, Dictionary] = {}

@onready var _agent := get_parent() as EthogramAgent


func _ready() -> void:
	if not _agent:
		push_error("`%s` must be a child of an EthogramAgent" % get_path())
	else:
		for source in sources:
			_listen_to(source)
	set_physics_process(not _visits.is_empty())


func _physics_process(_delta: float) -> void:
	for area in _visits:
		for body: Node in _visits[area]:
			if _visits[area][body] < Engine.get_physics_frames():
				_tell_both("INSIDE", body, area)


func _listen_to(source: Node) -> void:
	if source is Area2D or source is Area3D:
		_visits[source] = {}
		source.connect("body_entered", _on_body_entered.bind(source))
		source.connect("body_exited", _on_body_exited.bind(source))
		source.tree_exited.connect(func() -> void: _visits.erase(source))
	elif source is AnimationMixer:
		source.connect("animation_finished", _on_animation_finished)
	elif source is NavigationAgent2D or source is NavigationAgent3D:
		source.connect("path_changed", _on_path_changed.bind(source))
		source.connect("target_reached", _on_target_reached.bind(source))
	else:
		push_error("`%s` has no events to send for %s" % [get_path(), source])


func _on_body_entered(body: Node, area: Node) -> void:
	_visits.get_or_add(area, {})[body] = Engine.get_physics_frames()
	_tell_both("ENTER", body, area)


func _on_body_exited(body: Node, area: Node) -> void:
	_visits.get(area, {}).erase(body)
	_tell_both("EXIT", body, area)


func _on_animation_finished(clip: StringName) -> void:
	_send(_agent, &"ANIMATION_FINISHED", [clip])


func _on_path_changed(walker: Node) -> void:
	var path: Variant = walker.call("get_current_navigation_path")
	var length := 0.0
	for index: int in range(1, path.size()):
		length += path[index - 1].distance_to(path[index])
	# To ask the walker whether its target is reachable could find another path, and come back here.
	var target: Variant = walker.get("target_position")
	if path and path[-1].distance_to(target) <= walker.get("target_desired_distance"):
		_send(_agent, &"PATH_FOUND", [_target_of(walker), length])
	else:
		_send(_agent, &"PATH_NOT_FOUND", [_target_of(walker)])


func _on_target_reached(walker: Node) -> void:
	_send(_agent, &"TARGET_REACHED", [_target_of(walker)])


## A body that has no agent comes as [code]none[/code].
func _tell_both(what: String, body: Node, area: Node) -> void:
	var visitor := Ethogram.agent_of(body)
	_send(_agent, what + "_VOLUME", [visitor, area.name])
	if visitor:
		_send(visitor, what + "_TRIGGER", [Ethogram.agent_of(_agent), area.name])


static func _send(to: EthogramAgent, event: StringName, payload: Array) -> void:
	if to.has_event(event):
		to.send(event, payload)


## The events have a [code]vec2[/code], so in 3D it is a place on the ground: x and z.
static func _target_of(walker: Node) -> Vector2:
	var target: Variant = walker.get("target_position")
	return target if target is Vector2 else Vector2(target.x, target.z)
