extends SceneTree
## The game that the studio's tests attach to. It runs the file that it is given.

var _was_paused := false


func _initialize() -> void:
	var body := Node.new()
	var agent := EthogramAgent.new()
	agent.behaviour = EthogramBehaviour.from_file(OS.get_cmdline_user_args()[0])
	body.add_child(agent)
	root.add_child(body)
	print(Ethogram.listen())


func _process(_delta: float) -> bool:
	if Ethogram.is_paused_by_studio() != _was_paused:
		_was_paused = not _was_paused
		print("paused" if _was_paused else "going")
	return false
