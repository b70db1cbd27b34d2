//! Values as a person types them into a field. The field's type is known, so a text needs no quotes.

use crate::error::Error;
use crate::host::Lent;
use crate::runtime::World;
use crate::trace::Names;
use crate::value::{Shape, Type, Value};

/// Reads a value of a type. An agent is given by its name. Whether an enum has the variant, or a record
/// all its fields, is checked where the value is used.
pub fn read_value<H: Lent + ?Sized>(
    world: &World<H>,
    shape: &Shape,
    typed: &str,
) -> Result<Value, String> {
    let inner = |shape, typed: &str| read_value(world, shape, &unquoted(typed.trim()));
    let entries =
        || parts(without_brackets(typed.trim()), ',').filter(|it| !["", ":"].contains(&it.trim()));
    let halves = |entry| {
        let key = parts(entry, ':').next().unwrap_or(entry);
        let value = entry
            .get(key.len() + 1..)
            .ok_or_else(|| format!("`{}` lacks its `: value`", entry.trim()));
        value.map(|value| (key, value))
    };
    match shape {
        Shape::Plain(ty) => read_plain(world, *ty, typed),
        Shape::Enum(..) => Ok(Value::Text(typed.trim().into())),
        Shape::List(item) => {
            entries().map(|it| inner(item, it)).collect::<Result<_, _>>().map(Value::List)
        }
        Shape::Map(key, value) => {
            let entry =
                |entry| halves(entry).and_then(|it| Ok((inner(key, it.0)?, inner(value, it.1)?)));
            entries().map(entry).collect::<Result<_, _>>().map(Value::Map)
        }
        Shape::Record(record, fields) => {
            let entry = |entry| {
                let (name, value) = halves(entry)?;
                let field = fields.iter().find(|it| *it.0 == *name.trim());
                let (name, shape) =
                    field.ok_or_else(|| format!("`{record}` has no field `{}`", name.trim()))?;
                Ok((name.clone(), inner(shape, value)?))
            };
            entries().map(entry).collect::<Result<_, _>>().map(Value::Record)
        }
        Shape::Any => typed.parse().map_err(|error: Error| error.to_string()),
    }
}

fn read_plain<H: Lent + ?Sized>(world: &World<H>, ty: Type, typed: &str) -> Result<Value, String> {
    let text = typed.trim();
    let (value, example) = match ty {
        Type::Text => return Ok(Value::Text(typed.into())),
        Type::Agent if text.is_empty() || text == "none" => return Ok(Value::Agent(None)),
        Type::Agent => {
            let named = world.agents().find(|it| it.name() == text).map(|it| it.agent());
            let missing = || format!("no agent is called `{text}`");
            return named.map(|it| Value::Agent(Some(it))).ok_or_else(missing);
        }
        Type::Bool => (text.parse().ok().map(Value::Bool), "true"),
        Type::Int => (text.parse().ok().map(Value::Int), "3"),
        Type::Float => (text.parse().ok().map(Value::Float), "1.5"),
        Type::Duration => (None, "250ms"),
        Type::Vec2 => (components(text).map(Value::Vec2), "(1, 2)"),
        Type::Vec3 => (components(text).map(Value::Vec3), "(1, 2, 3)"),
        _ => return Ok(Value::Nothing),
    };
    let expression = || text.parse().ok().filter(|it: &Value| it.ty() == ty);
    value.or_else(expression).ok_or_else(|| format!("`{text}` is no {ty}, such as {example}"))
}

fn components<const N: usize>(text: &str) -> Option<[f32; N]> {
    let numbers: Option<Vec<f32>> =
        without_brackets(text).split(',').map(|it| it.trim().parse().ok()).collect();
    numbers?.try_into().ok()
}

/// What is inside brackets that enclose the whole text. They may be left out.
fn without_brackets(text: &str) -> &str {
    let inside = text.strip_prefix(['[', '(']).and_then(|it| it.strip_suffix([']', ')']));
    inside
        .filter(|_| parts(text, ',').count() == 1 && parts(text, ':').count() == 1)
        .unwrap_or(text)
}

/// Splits at each separator that is outside all brackets and quotes.
fn parts(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0_usize, false, false);
    let is_cut = move |character: char| {
        match character {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = is_quoted,
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '[' | '(' => depth += 1,
            ']' | ')' => depth = depth.saturating_sub(1),
            _ => return depth == 0 && character == separator,
        }
        false
    };
    text.split(is_cut)
}

/// A text inside a collection is in quotes if it could be misread.
fn unquoted(text: &str) -> String {
    let Some(inside) = text.strip_prefix('"').and_then(|it| it.strip_suffix('"')) else {
        return text.into();
    };
    Vec::from_iter(inside.split("\\\\").map(|it| it.replace("\\\"", "\""))).join("\\")
}

/// The text that [`read_value`] reads as the same value.
pub fn show_value<H: Lent + ?Sized>(world: &World<H>, value: &Value) -> String {
    world.engine.common.show(value)
}
