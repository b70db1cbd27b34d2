//! The engine's values as Godot's.

use ethogram::{Agent, Shape, Value};
use godot::prelude::*;
use godot::sys::{self, GodotFfi};

use super::types::variant_type;
use super::{Form, NANOSECONDS};
use crate::runtime;

pub fn to_godot(value: &Value, shape: &Shape, form: Form) -> Variant {
    match (value, shape, form) {
        (Value::Bool(value), ..) => value.to_variant(),
        (Value::Int(value), ..) => value.to_variant(),
        (Value::Float(value), ..) => value.to_variant(),
        (&Value::Duration(nanoseconds), ..) => (nanoseconds as f64 / NANOSECONDS).to_variant(),
        (&Value::Vec2([x, y]), ..) => Vector2::new(x, y).to_variant(),
        (&Value::Vec3([x, y, z]), ..) => Vector3::new(x, y, z).to_variant(),
        (Value::Text(name), Shape::Enum(_, variants), Form::Live) => {
            let index = variants.iter().position(|it| it == name);
            index.map_or(-1, |index| index as i64).to_variant()
        }
        (Value::Text(text), ..) => (&**text).to_variant(),
        (Value::Agent(_), _, Form::Stored) => NodePath::default().to_variant(),
        (&Value::Agent(Some(agent)), ..) => target_of(agent).unwrap_or_default(),
        (Value::List(items), Shape::List(item), _) => array(items, item, form),
        (Value::List(items), ..) => array(items, &Shape::Any, form),
        (Value::Map(entries), Shape::Map(key, item), _) => dictionary(entries, [key, item], form),
        (Value::Map(entries), ..) => dictionary(entries, [&Shape::Any; 2], form),
        (Value::Record(fields), ..) => {
            let declared = if let Shape::Record(_, declared) = shape { &declared[..] } else { &[] };
            let mut record = VarDictionary::new();
            for (name, value) in fields.iter() {
                let shape = declared.iter().find(|it| it.0 == *name).map(|it| &it.1);
                record.set(&**name, &to_godot(value, shape.unwrap_or(&Shape::Any), form));
            }
            record.to_variant()
        }
        _ => Variant::nil(),
    }
}

fn target_of(agent: Agent) -> Option<Variant> {
    let body = runtime::existing()?.ties.borrow().body(agent)?;
    body.target.lookup_validity().then(|| body.receiver.clone())
}

// Collections are typed, since a parameter such as `Array[int]` accepts no other.

#[expect(unsafe_code, reason = "the crate types an array only at compile time")]
fn array(items: &[Value], item: &Shape, form: Form) -> Variant {
    let (mut empty, (ty, class), script) = (VarArray::new(), element(item, form), Variant::nil());
    // SAFETY: each pointer is to a live value of the type that Godot expects.
    unsafe {
        sys::interface_fn!(array_set_typed)(
            empty.sys_mut(),
            ty,
            class.string_sys(),
            script.var_sys(),
        );
    }
    let items = VarArray::from_iter(items.iter().map(|it| to_godot(it, item, form)));
    filled(empty.to_variant(), items.to_variant())
}

#[expect(unsafe_code, reason = "the crate types a dictionary only at compile time")]
fn dictionary(entries: &[(Value, Value)], [key, item]: [&Shape; 2], form: Form) -> Variant {
    let (mut empty, script) = (VarDictionary::new(), Variant::nil());
    let [(key_type, key_class), (item_type, item_class)] = [key, item].map(|it| element(it, form));
    // SAFETY: each pointer is to a live value of the type that Godot expects.
    unsafe {
        sys::interface_fn!(dictionary_set_typed)(
            empty.sys_mut(),
            key_type,
            key_class.string_sys(),
            script.var_sys(),
            item_type,
            item_class.string_sys(),
            script.var_sys(),
        );
    }
    let mut untyped = VarDictionary::new();
    for entry in entries {
        untyped.set(&to_godot(&entry.0, key, form), &to_godot(&entry.1, item, form));
    }
    filled(empty.to_variant(), untyped.to_variant())
}

fn element(shape: &Shape, form: Form) -> (sys::GDExtensionVariantType, StringName) {
    let ty = variant_type(shape, form);
    (ty.sys(), if ty == VariantType::OBJECT { "Node".into() } else { StringName::default() })
}

fn filled(typed: Variant, contents: Variant) -> Variant {
    typed.call("assign", &[contents]);
    typed
}
