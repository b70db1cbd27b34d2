@tool
extends VBoxContainer
## The agents of one running game, and the states, variables and recent changes of one of them.

const SECONDS_BETWEEN_REPORTS := 0.25
const STUDIO_SETTING := "ethogram/studio_path"
const NO_AGENT := -1

var session: EditorDebuggerSession

var _filter := LineEdit.new()
var _status := Label.new()
var _studio := Button.new()
var _agents := _table(["Node", "Machine", "State"], 3.0)
var _states := _table(["State", "For"], 1.5)
var _variables := _table(["Variable", "Value"], 2.0)
var _changes := _table(["At", "Change", "Cause"], 4.0)
var _chosen := NO_AGENT


func _init() -> void:
	name = "Ethogram"
	_filter.placeholder_text = "Filter by node, machine or state"
	_filter.clear_button_enabled = true
	_filter.size_flags_horizontal = SIZE_EXPAND_FILL
	_status.size_flags_horizontal = SIZE_EXPAND_FILL
	_studio.text = "Open the studio"
	_studio.pressed.connect(func() -> void: session.send_message("ethogram:listen", []))
	_agents.item_mouse_selected.connect(_choose.unbind(2))
	_agents.item_activated.connect(_choose)
	_changes.set_column_expand_ratio(1, 2)
	_changes.set_column_expand_ratio(2, 4)

	var bar := HBoxContainer.new()
	for control: Control in [_filter, _status, _studio]:
		bar.add_child(control)
	var tables := HBoxContainer.new()
	tables.size_flags_vertical = SIZE_EXPAND_FILL
	for table: Tree in [_agents, _states, _variables, _changes]:
		tables.add_child(table)
	var timer := Timer.new()
	timer.wait_time = SECONDS_BETWEEN_REPORTS
	timer.autostart = true
	timer.timeout.connect(_ask)
	for child: Node in [bar, tables, timer]:
		add_child(child)

	var settings := EditorInterface.get_editor_settings()
	if not settings.has_setting(STUDIO_SETTING):
		settings.set_setting(STUDIO_SETTING, "ethogram-studio")
	settings.set_initial_value(STUDIO_SETTING, "ethogram-studio", false)


## Each of [param agents] is a handle and its row. [param details] are those of the chosen one.
func show_report(count: int, agents: Array, details: Dictionary) -> void:
	_status.text = "%d of %d agents" % [agents.size(), count]
	_fill(_agents, agents.map(func(agent: Array) -> PackedStringArray: return agent[1]))
	if details.is_empty():
		_chosen = NO_AGENT if agents.is_empty() else agents[0][0]
	var items := _agents.get_root().get_children()
	_agents.deselect_all()
	for index in agents.size():
		items[index].set_metadata(0, agents[index][0])
		if agents[index][0] == _chosen:
			items[index].select(0)

	var changes: Array = details.get("changes", [])
	changes.reverse()
	_fill(_states, details.get("states", []))
	_fill(_variables, details.get("variables", []))
	_fill(_changes, changes)


func open_studio(address: String) -> void:
	var program: String = EditorInterface.get_editor_settings().get_setting(STUDIO_SETTING)
	var folder := ProjectSettings.globalize_path("res://")
	var process := OS.create_process(program, [folder, "--attach", address])
	# On Linux and macOS a program that is not there is a process that ends at once.
	await get_tree().create_timer(1.0).timeout
	if process < 0 or not OS.is_process_running(process):
		var advice := (
			"Install it, or give its path as `%s` in the Editor Settings." % STUDIO_SETTING
		)
		push_error("Cannot run `%s`. %s" % [program, advice])


func _ask() -> void:
	_studio.disabled = not session.is_active()
	if not session.is_active():
		_status.text = "The game is not running."
	elif is_visible_in_tree():
		session.send_message("ethogram:report", [_filter.text, _chosen])


func _choose() -> void:
	_chosen = _agents.get_selected().get_metadata(0)
	_ask()


## The rows are reused, so that the table stays where it has been scrolled to.
static func _fill(table: Tree, rows: Array) -> void:
	var items := table.get_root().get_children()
	for spare: TreeItem in items.slice(rows.size()):
		spare.free()
	for index in rows.size():
		var item := items[index] if index < items.size() else table.create_item()
		for column in table.columns:
			item.set_text(column, rows[index][column])


static func _table(titles: PackedStringArray, width: float) -> Tree:
	var table := Tree.new()
	table.columns = titles.size()
	table.column_titles_visible = true
	table.hide_root = true
	table.hide_folding = true
	table.select_mode = Tree.SELECT_ROW
	table.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	table.size_flags_horizontal = SIZE_EXPAND_FILL
	table.size_flags_stretch_ratio = width
	for column in titles.size():
		table.set_column_title(column, titles[column])
		table.set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
	table.create_item()
	return table
