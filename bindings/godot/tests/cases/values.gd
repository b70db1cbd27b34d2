extends "../case.gd"
## Values, on their way to a script and back.

enum Mood { CALM, ANGRY }


class Mirror:
	extends Target
	var answer: Variant
	var seen: Array

	func look(a: bool, b: int, c: float, d: float, e: Vector2, f: Vector3, g: String) -> void:
		seen = [a, b, c, d, e, f, g]

	func meet(mood: Mood, who: Node2D, nobody: Node) -> void:
		seen = [mood, who, nobody]

	func hold(bag: Array[String], threat: Dictionary[Node, float], item: Dictionary) -> void:
		seen = [bag, threat, item]

	func ask() -> Variant:
		return answer


func test_plain_values_cross_as_godots_own() -> void:
	var mirror: Mirror = start(
		Mirror.new(),
		"""
		event show(a: bool, b: int, c: float, d: duration, e: vec2, f: vec3, g: text)
		extern fn look(a: bool, b: int, c: float, d: duration, e: vec2, f: vec3, g: text)
		machine M { on show(a, b, c, d, e, f, g) { look(a, b, c, d + 250ms, e, f, g) } }
		"""
	)
	mirror.agent.dispatch("show", [true, 2.0, 3, 1, Vector2i(1, 2), Vector3.UP, &"héllo"])
	same(mirror.seen, [true, 2, 3.0, 1.25, Vector2(1, 2), Vector3.UP, "héllo"])


func test_an_enum_is_a_number_or_a_name_and_an_agent_is_its_target() -> void:
	var mirror: Mirror = start(
		Mirror.new(),
		"""
		enum Mood { Calm, Angry }
		event greet(mood: Mood, who: agent)
		extern fn meet(mood: Mood, who: agent, nobody: agent)
		machine M(mood: Mood = Angry) { on greet(mood, who) { meet(mood, who, none) } }
		"""
	)
	mirror.agent.dispatch("greet", [Mood.ANGRY, mirror])
	same(mirror.seen, [Mood.ANGRY, mirror, null])
	mirror.agent.dispatch("greet", ["Calm", mirror.agent])
	same(mirror.seen, [Mood.CALM, mirror, null])
	same([mirror.agent.mood, mirror.agent.get("parameters/mood")], [Mood.ANGRY, "Angry"])
	mirror.agent.send("greet", [2, null])
	mirror.agent.send("greet", [0, self])
	same(trace.size(), 2)
	same(trace.pop_front(), "error: a: field 1 of `greet`: the int `2` is not one of Calm, Angry")
	same(trace.pop_front().ends_with("is not a node that has an agent"), true)


func test_collections_are_typed_arrays_and_dictionaries() -> void:
	var mirror: Mirror = start(
		Mirror.new(),
		"""
		record Item { name: text, count: int = 1 }
		event give(bag: [text], threat: [agent: float], item: Item)
		extern fn hold(bag: [text], threat: [agent: float], item: Item)
		machine M { on give(bag, threat, item) { hold(bag, threat, item) } }
		"""
	)
	mirror.agent.dispatch("give", [PackedStringArray(["a"]), {mirror: 2}, {name = "key"}])
	same(mirror.seen, [["a"], {mirror: 2.0}, {"name": "key", "count": 1}])
	mirror.agent.send("give", [[], {}, {nmae = "key"}])
	expect(["error: a: field 3 of `give`: `Item` has no field `nmae`"])


func test_variables_are_properties_that_hide_none_of_the_nodes() -> void:
	var source := 'machine M { var health = 9.0; var name = "x"; state S { var laps = 1 } }'
	var agent := start(Target.new(), source).agent
	agent.health -= 2
	agent.set("S.laps", 5)
	agent.health = NAN > 0
	same([agent.health, agent.get("S.laps")], [7.0, 5])
	same([agent.name, agent.get("variables/name")], [&"Agent", "x"])
	expect(["a+S", "error: `health`: the bool `false` is not a float"])


func test_shared_values_and_broadcasts() -> void:
	var source := """
	shared pause = 1s
	event go
	machine M { state A { on go -> B }; state B { after pause -> A } }
	"""
	start(Target.new(), source)
	start(Target.new(), source, "b")
	Ethogram.set_shared("pause", 0.2)
	Ethogram.broadcast("go")
	tick(3)
	expect(["a+A", "b+A", "a-A", "a+B", "b-A", "b+B", "a-B", "a+A", "b-B", "b+A"])
	same(Ethogram.get_shared("pause"), 0.2)


func test_an_extern_may_be_a_method_of_the_engine() -> void:
	var source := "extern fn translate(by: vec2); machine M { update { translate(vec2(1, 2)) } }"
	var target := start(Target.new(), source)
	tick(2)
	same(target.position, Vector2(2, 4))


func test_a_method_that_does_not_fit_faults_only_its_agent() -> void:
	for misfit: Array in [
		["ask() -> int", "ask()"], ["gone()", "gone()"], ["ask(x: int)", "ask(1)"]
	]:
		start(Mirror.new(), "extern fn %s; machine M { enter { %s } }" % misfit).free()
	start(Mirror.new(), "extern fn note(x: vec2); machine M { enter { note(vec2(1, 1)) } }")
	expect(
		[
			"error: a faulted at it.fsm:1:45: the result of `ask`: `null` is not an int",
			"a faulted",
			"error: a faulted at it.fsm:1:39: `/root/Case/a` has no method `gone`",
			"a faulted",
			(
				"error: a faulted at it.fsm:1:44: `ask` of `/root/Case/a` takes another number "
				+ "of arguments than 1"
			),
			"a faulted",
			(
				"error: a faulted at it.fsm:1:46: argument 1 is not the String that `note` "
				+ "of `/root/Case/a` takes"
			),
			"a faulted"
		]
	)
