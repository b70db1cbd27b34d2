extends "../case.gd"
## Saves, snapshots and hot reload.

const SMITH := """
event quit
extern fn note(line: text)
extern action forge(item: text) -> int
machine Smith {
	var gold = 0
	state Working {
		run { wait 100ms; let price = await forge("axe"); gold += price; note("sold") }
		on quit -> Retired
	}
	state Retired { }
}
"""


class Smith:
	extends Target
	signal cooled(price: int)

	func forge(item: String) -> int:
		var is_restored := agent.get_phase() == EthogramAgent.PHASE_RESTORED
		note("%s forges %s%s" % [name, item, " again" if is_restored else ""])
		var price: int = await cooled
		note("cooled")
		return price


func _smith(title := "a") -> Smith:
	var smith: Smith = start(Smith.new(), SMITH, title)
	expect([title + "+Working"])
	return smith


func _busy_smith(title := "a") -> Smith:
	var smith := _smith(title)
	tick()
	expect([title + " forges axe"])
	return smith


func test_a_save_in_mid_coroutine_goes_on_in_a_fresh_scene() -> void:
	var first := _busy_smith()
	first.agent.gold = 5
	var save := Ethogram.save()
	first.free()
	var later := _smith("b")
	var smith := _smith()
	same(Ethogram.load(save), OK)
	expect(["a forges axe again", "b despawned", "a restored"])
	smith.cooled.emit(3)
	tick()
	expect(["cooled", "sold"])
	same([smith.agent.gold, later.agent.is_running()], [8, false])


func test_a_load_in_place_stops_the_coroutine_that_was_running() -> void:
	var smith := _busy_smith()
	Ethogram.load(Ethogram.save())
	smith.cooled.emit(3)
	tick()
	expect(["a forges axe again", "a restored", "cooled", "sold"])


func test_the_provider_makes_a_node_that_is_missing() -> void:
	var smith := _busy_smith()
	var save := Ethogram.save()
	smith.free()
	Ethogram.node_provider = func(machine: String, path: NodePath) -> EthogramAgent:
		trace.append("%s for %s" % [machine, path])
		return start(Smith.new(), SMITH).agent
	Ethogram.load(save)
	expect(["Smith for /root/Case/a/Agent", "a forges axe again", "a restored"])


func test_a_node_that_stays_missing_is_named() -> void:
	var smith := _smith()
	var save := Ethogram.save()
	smith.free()
	Ethogram.load(save)
	expect(["warning: there is no `EthogramAgent` at `/root/Case/a/Agent` for a `Smith`"])


func test_a_load_that_fails_changes_nothing() -> void:
	var smith := _busy_smith()
	var save := Ethogram.save()
	for bytes: PackedByteArray in [PackedByteArray(), save.slice(0, -3), smith.agent.save()]:
		same(Ethogram.load(bytes), FAILED)
	var cut := "error: the save is cut short"
	expect([cut, cut, "error: the save is not of a world; give it to `EthogramAgent.load`"])
	_smith("b")
	same(smith.agent.load(Ethogram.save()), FAILED)
	smith.cooled.emit(3)
	tick()
	expect(
		[
			"error: the save has 2 agents; give it to `Ethogram.load`",
			"cooled",
			"sold",
			"b forges axe"
		]
	)


func test_one_agent_is_saved_and_loaded_into_another_node() -> void:
	var smith := _busy_smith()
	smith.agent.gold = 5
	var heir := _smith("b")
	same(heir.agent.load(smith.agent.save()), OK)
	heir.cooled.emit(1)
	tick()
	expect(["b forges axe again", "b restored", "cooled", "sold"])
	same([smith.agent.gold, heir.agent.gold], [5, 6])


func test_a_restore_leaves_alone_a_coroutine_that_is_still_under_way() -> void:
	var smith := _busy_smith()
	var snapshot := Ethogram.snapshot()
	var checksum := Ethogram.get_checksum()
	tick(3)
	Ethogram.restore(snapshot)
	same(Ethogram.get_checksum(), checksum)
	smith.cooled.emit(3)
	tick()
	expect(["a restored", "cooled", "sold"])


func test_a_restore_begins_again_what_has_ended() -> void:
	var smith := _busy_smith()
	var snapshot := Ethogram.snapshot()
	smith.agent.dispatch("quit")
	Ethogram.restore(snapshot)
	smith.cooled.emit(3)
	tick()
	expect(["a-Working", "a+Retired", "a restored", "a forges axe again", "cooled", "sold"])


func test_a_restore_stops_what_has_begun_since() -> void:
	var smith := _smith()
	var snapshot := Ethogram.snapshot()
	tick()
	var later := start(Smith.new(), SMITH, "b")
	Ethogram.restore(snapshot)
	smith.cooled.emit(3)
	expect(["a forges axe", "b+Working", "b despawned", "a restored"])
	same(later.agent.is_running(), false)


func test_a_restore_finds_a_new_node_by_its_path() -> void:
	var smith := _busy_smith()
	var snapshot := Ethogram.snapshot()
	smith.free()
	smith = _smith()
	Ethogram.restore(snapshot)
	smith.cooled.emit(3)
	tick()
	expect(["a restored", "a forges axe again", "cooled", "sold"])


func test_a_new_version_takes_over_in_mid_coroutine() -> void:
	var smith := _busy_smith()
	smith.agent.behaviour.sources = compile(SMITH.replace("sold", "given away")).sources
	smith.cooled.emit(3)
	tick()
	expect(["cooled", "given away"])


func test_a_version_with_errors_leaves_the_old_one_running() -> void:
	var smith := _busy_smith()
	smith.agent.behaviour.sources = compile(SMITH.replace("gold +=", "silver +=")).sources
	smith.cooled.emit(3)
	tick()
	expect(["cooled", "error: `it.fsm` runs on as it was:", "sold"])


func test_what_a_new_version_loses_is_a_warning() -> void:
	var smith := _smith()
	smith.agent.dispatch("quit")
	smith.agent.behaviour.sources = compile(SMITH.replace("Retired", "Gone")).sources
	tick()
	expect(
		[
			"a-Working",
			"a+Retired",
			"warning: Smith: state `Retired` is lost (1 agent)",
			"a forges axe",
			"a+Working"
		]
	)


func test_a_node_that_was_about_to_start_is_in_the_save_or_has_no_agent() -> void:
	var source := "machine Hunter(prey: agent) { state Here { } }"
	start(Target.new(), source, "b")
	var save := Ethogram.save()
	get_node("b").free()
	var level := Node.new()
	var hunter := prepare(Target.new(), source)
	var idler := prepare(Target.new(), source, "c")
	hunter.agent.set("parameters/prey", ^"../../b")
	add_child(hunter)
	start(Target.new(), source, "b")
	idler.agent.reparent(level)
	level.ready.connect(func() -> void: Ethogram.load(save))
	add_child(level)
	idler.free()
	await frames(2)
	expect(["b+Here", "b+Here", "b restored", "c despawned", "a despawned"])


func test_nodes_that_are_out_of_the_tree_get_their_own_agents() -> void:
	var rooms := func(titles: Array) -> Array:
		var made := []
		for title: String in titles:
			var room := Node.new()
			room.name = title
			room.add_child(prepare(Target.new(), "machine Guard { var n = 0 }"))
			add_child(room)
			remove_child(room)
			made.append(room)
		return made
	var first: Array = rooms.call(["Hall", "Vault"])
	first[1].get_child(0).agent.n = 2
	var save := Ethogram.save()
	first.map(func(room: Node) -> void: room.free())
	var second: Array = rooms.call(["Vault", "Hall"])
	Ethogram.load(save)
	expect(["a restored", "a restored"])
	same(second.map(func(room: Node) -> int: return room.get_child(0).agent.n), [2, 0])
	second.map(func(room: Node) -> void: room.free())


func test_an_agent_keeps_a_behaviour_that_its_fresh_node_does_not_have() -> void:
	var boss := start(Target.new(), "machine Calm { }")
	boss.agent.behaviour = EthogramBehaviour.from_text(
		"machine Mad { var rage = 11 }", "res://m.fsm"
	)
	boss.agent.start()
	var save := Ethogram.save()
	boss.free()
	boss = start(Target.new(), "machine Calm { }")
	Ethogram.load(save)
	expect(["a restored"])
	same(boss.agent.rage, 11)
