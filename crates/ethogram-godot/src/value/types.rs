//! Godot's type for each of the engine's, and its editor in the inspector.

use ethogram::{Shape, Type};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};

use super::Form;

/// `NIL` stands for any type.
pub fn variant_type(shape: &Shape, form: Form) -> VariantType {
    match (shape, form) {
        (Shape::Plain(Type::Bool), _) => VariantType::BOOL,
        (Shape::Plain(Type::Int), _) | (Shape::Enum(..), Form::Live) => VariantType::INT,
        (Shape::Plain(Type::Float | Type::Duration), _) => VariantType::FLOAT,
        (Shape::Plain(Type::Vec2), _) => VariantType::VECTOR2,
        (Shape::Plain(Type::Vec3), _) => VariantType::VECTOR3,
        (Shape::Plain(Type::Text), _) | (Shape::Enum(..), Form::Stored) => VariantType::STRING,
        (Shape::Plain(Type::Agent), Form::Live) => VariantType::OBJECT,
        (Shape::Plain(Type::Agent), Form::Stored) => VariantType::NODE_PATH,
        (Shape::List(_), _) => VariantType::ARRAY,
        (Shape::Map(..) | Shape::Record(..), _) => VariantType::DICTIONARY,
        _ => VariantType::NIL,
    }
}

pub fn property(name: &str, shape: &Shape, form: Form, usage: PropertyUsageFlags) -> PropertyInfo {
    let (hint, text) = hint(shape, form);
    PropertyInfo {
        variant_type: variant_type(shape, form),
        class_name: StringName::default(),
        property_name: name.into(),
        hint_info: PropertyHintInfo { hint, hint_string: GString::from(&text) },
        usage,
    }
}

fn hint(shape: &Shape, form: Form) -> (PropertyHint, String) {
    let inner = |shape| {
        let (hint, text) = hint(shape, form);
        format!("{}/{}:{text}", variant_type(shape, form).ord(), hint.ord())
    };
    match shape {
        Shape::Plain(Type::Duration) => {
            (PropertyHint::RANGE, "0,10,0.001,or_less,or_greater,hide_slider,suffix:s".into())
        }
        Shape::Enum(_, variants) => (PropertyHint::ENUM, variants.join(",")),
        Shape::List(item) => (PropertyHint::TYPE_STRING, inner(item)),
        Shape::Map(key, value) => (PropertyHint::TYPE_STRING, [inner(key), inner(value)].join(";")),
        _ => (PropertyHint::NONE, String::new()),
    }
}
