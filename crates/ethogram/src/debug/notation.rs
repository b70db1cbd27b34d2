//! Values as a person types them into a field. The field's type is known, so a text needs no quotes.

use crate::host::Lent;
use crate::runtime::World;
use crate::trace::Names;
use crate::value::{Type, Value};

/// Reads a value of a type. An agent is given by its name. Whether an enum has the variant is
/// checked where the value is used.
pub fn read_value<H: Lent + ?Sized>(
    world: &World<H>,
    ty: Type,
    typed: &str,
) -> Result<Value, String> {
    let text = typed.trim();
    let number = || text.parse().ok();
    let (value, example) = match ty {
        Type::Nothing => return Ok(Value::Nothing),
        Type::Text => return Ok(Value::Text(typed.into())),
        Type::Enum(_) => return Ok(Value::Text(text.into())),
        Type::Agent if text.is_empty() || text == "none" => return Ok(Value::Agent(None)),
        Type::Agent => {
            let named = world.agents().find(|it| it.name() == text).map(|it| it.agent());
            let missing = || format!("no agent is called `{text}`");
            return named.map(|it| Value::Agent(Some(it))).ok_or_else(missing);
        }
        Type::Bool => (text.parse().ok().map(Value::Bool), "true"),
        Type::Int => (text.parse().ok().map(Value::Int), "3"),
        Type::Float => (number().map(Value::Float), "1.5"),
        Type::Duration => (None, "250ms"),
        Type::Vec2 => (components(text).map(Value::Vec2), "(1, 2)"),
        Type::Vec3 => (components(text).map(Value::Vec3), "(1, 2, 3)"),
    };
    let expression = || text.parse().ok().filter(|it: &Value| it.ty() == ty);
    value.or_else(expression).ok_or_else(|| format!("`{text}` is no {ty}, such as {example}"))
}

fn components<const N: usize>(text: &str) -> Option<[f32; N]> {
    let inside = text.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(text);
    let numbers: Option<Vec<f32>> = inside.split(',').map(|it| it.trim().parse().ok()).collect();
    numbers?.try_into().ok()
}

/// The text that [`read_value`] reads as the same value.
pub fn show_value<H: Lent + ?Sized>(world: &World<H>, value: &Value) -> String {
    world.engine.common.show(value)
}
