extends SceneTree
## Prints what scripts can use, for `api/godot.txt`.

const CLASSES := ["Ethogram", "EthogramAgent", "EthogramBehaviour", "EthogramSnapshot"]


func _initialize() -> void:
	for title: String in CLASSES:
		print("%s extends %s" % [title, ClassDB.get_parent_class(title)])
		for it in ClassDB.class_get_integer_constant_list(title, true):
			print("%s const %s = %d" % [title, it, ClassDB.class_get_integer_constant(title, it)])
		for it in ClassDB.class_get_property_list(title, true):
			print("%s var %s: %s" % [title, it.name, _type(it)])
		for it in ClassDB.class_get_signal_list(title, true):
			print("%s signal %s" % [title, _call(it)])
		for it in ClassDB.class_get_method_list(title, true):
			print("%s func %s -> %s" % [title, _call(it), _type(it["return"])])
	quit()


func _call(method: Dictionary) -> String:
	var defaults: String = " = %s" % [method.default_args] if method.default_args else ""
	return "%s(%s%s)" % [method.name, ", ".join(method.args.map(_type)), defaults]


func _type(value: Dictionary) -> String:
	if value.type == TYPE_NIL:
		return "Variant" if value.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	return String(value["class_name"]) if value["class_name"] else type_string(value.type)
