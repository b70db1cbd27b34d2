//! Godot's values as the engine's.

use ethogram::{Agent, Shape, Type, Value};
use godot::global::{type_convert, type_string};
use godot::prelude::*;

use super::NANOSECONDS;
use crate::report::Result;
use crate::runtime;

/// An array may hold itself.
const DEEPEST: usize = 32;

pub fn from_godot(given: &Variant, shape: &Shape) -> Result<Value> {
    convert(given, shape, None, 0)
}

/// `origin` is the node that the paths of agents are relative to.
pub fn from_godot_at(given: &Variant, shape: &Shape, origin: &Node) -> Result<Value> {
    from_godot_among(given, shape, origin, &|_| None)
}

/// `coming` gives the handles of nodes that have no agents yet.
pub fn from_godot_among(
    given: &Variant,
    shape: &Shape,
    origin: &Node,
    coming: Coming,
) -> Result<Value> {
    convert(given, shape, Some((origin, coming)), 0)
}

type Coming<'a> = &'a dyn Fn(InstanceId) -> Option<Agent>;
type Origin<'a> = Option<(&'a Node, Coming<'a>)>;

fn convert(given: &Variant, shape: &Shape, origin: Origin, depth: usize) -> Result<Value> {
    let inner = |given: &Variant, shape: &Shape| match depth {
        DEEPEST => Err(format!("it is nested more than {DEEPEST} deep").into()),
        _ => convert(given, shape, origin, depth + 1),
    };
    let list = |item| {
        let items = type_convert(given, VariantType::ARRAY.ord().into()).to::<AnyArray>();
        items.iter_shared().map(|it| inner(&it, item)).collect::<Result<_>>().map(Value::List)
    };
    let entries = || Vec::from_iter(given.to::<AnyDictionary>().iter_shared());
    let map = |key, item| {
        let entry = |it: &(_, _)| Ok((inner(&it.0, key)?, inner(&it.1, item)?));
        entries().iter().map(entry).collect::<Result<_>>().map(Value::Map)
    };
    let value = match (given.get_type(), shape) {
        (_, Shape::Plain(Type::Nothing)) => Some(Value::Nothing),
        (_, Shape::Plain(Type::Agent)) | (VariantType::NIL | VariantType::OBJECT, Shape::Any) => {
            agent(given, origin).map(Value::Agent)
        }
        (VariantType::BOOL, _) => fit(Value::Bool(given.to()), shape),
        (VariantType::INT, _) => whole(given.to(), shape),
        (VariantType::FLOAT, _) => number(given.to(), shape),
        (VariantType::VECTOR2 | VariantType::VECTOR2I, _) => {
            fit(Value::Vec2(given.try_to_relaxed::<Vector2>()?.to_array()), shape)
        }
        (VariantType::VECTOR3 | VariantType::VECTOR3I, _) => {
            fit(Value::Vec3(given.try_to_relaxed::<Vector3>()?.to_array()), shape)
        }
        (VariantType::STRING | VariantType::STRING_NAME, _) => {
            fit(given.stringify().to_string().into(), shape)
        }
        (ty, Shape::List(item)) if is_array(ty) => Some(list(item)?),
        (ty, Shape::Any) if is_array(ty) => Some(list(shape)?),
        (VariantType::DICTIONARY, Shape::Map(key, item)) => Some(map(key, item)?),
        (VariantType::DICTIONARY, Shape::Any) => Some(map(shape, shape)?),
        (VariantType::DICTIONARY, Shape::Record(record, fields)) => {
            let field = |(key, given): &(Variant, Variant)| {
                let key = key.to_string();
                let field = fields.iter().find(|it| *it.0 == key);
                let (name, shape) =
                    field.ok_or_else(|| format!("`{record}` has no field `{key}`"))?;
                Ok((name.clone(), inner(given, shape).map_err(|why| format!("`{key}`: {why}"))?))
            };
            Some(Value::Record(entries().iter().map(field).collect::<Result<_>>()?))
        }
        _ => None,
    };
    value.ok_or_else(|| format!("{} is not {}", quote(given), wanted(shape)).into())
}

/// The packed arrays follow `ARRAY`, and are the last of the types.
fn is_array(ty: VariantType) -> bool {
    ty.ord() >= VariantType::ARRAY.ord()
}

fn fit(value: Value, shape: &Shape) -> Option<Value> {
    let fits = match (&value, shape) {
        (Value::Text(name), Shape::Enum(_, variants)) => variants.contains(name),
        (_, &Shape::Plain(ty)) => ty == value.ty(),
        _ => matches!(shape, Shape::Any),
    };
    fits.then_some(value)
}

fn whole(given: i64, shape: &Shape) -> Option<Value> {
    match shape {
        Shape::Any | Shape::Plain(Type::Int) => Some(Value::Int(given)),
        Shape::Enum(_, variants) => {
            variants.get(usize::try_from(given).ok()?).cloned().map(Value::Text)
        }
        _ => number(given as f64, shape),
    }
}

/// A float with no fraction serves as an `int`, since JSON and `floor` give those.
fn number(given: f64, shape: &Shape) -> Option<Value> {
    let exact = |it: f64| (it.fract() == 0.0 && it.abs() < i64::MAX as f64).then_some(it as i64);
    match shape {
        Shape::Any | Shape::Plain(Type::Float) => Some(Value::Float(given as f32)),
        Shape::Plain(Type::Duration) => exact((given * NANOSECONDS).round()).map(Value::Duration),
        Shape::Plain(Type::Int) => exact(given).map(Value::Int),
        _ => None,
    }
}

/// A node that has been freed is `none`, like `null`. One that has no agent is a mistake.
fn agent(given: &Variant, origin: Origin) -> Option<Option<Agent>> {
    match node(given, origin.map(|(node, _)| node))? {
        Some(node) => {
            let coming = origin.and_then(|(_, coming)| coming(node));
            coming.or_else(|| runtime::existing()?.ties.borrow().agent_of(node)).map(Some)
        }
        None => Some(None),
    }
}

/// Gives nothing for what is neither a node nor the lack of one.
fn node(given: &Variant, origin: Option<&Node>) -> Option<Option<InstanceId>> {
    match given.get_type() {
        VariantType::NIL => Some(None),
        VariantType::OBJECT => Some(given.object_id_unchecked().filter(|it| it.lookup_validity())),
        VariantType::NODE_PATH => match given.to::<NodePath>() {
            path if path.is_empty() => Some(None),
            path => Some(Some(origin?.get_node_or_null(&path)?.instance_id())),
        },
        _ => None,
    }
}

/// As a script's author would ask for it.
fn wanted(shape: &Shape) -> String {
    match shape {
        Shape::Plain(Type::Int) => "an int".into(),
        Shape::Plain(Type::Duration) => "a number of seconds".into(),
        Shape::Plain(Type::Vec2) => "a Vector2".into(),
        Shape::Plain(Type::Vec3) => "a Vector3".into(),
        Shape::Plain(Type::Text) => "a String".into(),
        Shape::Plain(Type::Agent) => "a node that has an agent".into(),
        Shape::Plain(ty) => format!("a {ty}"),
        Shape::Enum(_, variants) => format!("one of {}", variants.join(", ")),
        Shape::List(_) => format!("an Array for `{shape}`"),
        Shape::Map(..) | Shape::Record(..) => format!("a Dictionary for `{shape}`"),
        _ => "a value that a machine can hold".into(),
    }
}

fn quote(given: &Variant) -> String {
    const LONGEST: usize = 60;
    let text = given.stringify().to_string();
    let (start, more) = (String::from_iter(text.chars().take(LONGEST)), text.chars().nth(LONGEST));
    let ty = type_string(given.get_type().ord().into());
    match given.is_nil() {
        true => "`null`".to_owned(),
        false => format!("the {ty} `{start}{}`", more.map_or("", |_| "…")),
    }
}
