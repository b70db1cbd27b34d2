extends CharacterBody2D
## The body of the player or of an enemy. It decides nothing: its machine calls these methods.

const Fighter := preload("fighter.gd")
## The machines measure in metres.
const METRE := 32.0

@export var colour := Color.WHITE
@export var radius := 14.0
## The group of those whom its blows hurt.
@export var foes := &"enemies"

var _glow := 0.0
var _ring := 0.0
var _tween: Tween

@onready var agent: EthogramAgent = $EthogramAgent


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	draw_circle(Vector2.ZERO, _ring, Color(colour, 0.25))
	draw_circle(Vector2.ZERO, radius, colour.lerp(Color.WHITE, _glow), true, -1, true)
	if agent.is_running():
		_label("%s %d" % [name, agent.get("health")], -radius - 6)
		_label(agent.state, radius + 16)


func strike(damage: float, reach: float) -> void:
	_animate("_ring", reach * METRE, 0, 0.2)
	for foe: Fighter in get_tree().get_nodes_in_group(foes):
		if position.distance_to(foe.position) <= reach * METRE + foe.radius:
			foe.agent.send("hit", [damage])


## A game with art would start an [AnimationPlayer] here, and return its signal.
func play(clip: String) -> Signal:
	match clip:
		"wind_up", "aim":
			return _animate("_glow", 0, 1, 0.4)
		"die":
			return _animate("modulate:a", 1, 0.2, 0.4)
	return _animate("_glow", _glow if clip != "hurt" else 1.0, 0, 0.25)


func get_progress() -> Variant:
	return [position, modulate]


func set_progress(saved: Variant) -> void:
	if _tween:
		_tween.kill()
	position = saved[0]
	modulate = saved[1]
	_glow = 0
	_ring = 0


func _animate(property: NodePath, from: float, to: float, time: float) -> Signal:
	_tween = create_tween()
	_tween.tween_property(self, property, to, time).from(from)
	return _tween.finished


func _label(text: String, y: float) -> void:
	draw_string(ThemeDB.fallback_font, Vector2(-50, y), text, HORIZONTAL_ALIGNMENT_CENTER, 100, 13)
