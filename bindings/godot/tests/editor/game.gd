extends Node
## The game that the editor's test plays.


func colour() -> String:
	return "red"
