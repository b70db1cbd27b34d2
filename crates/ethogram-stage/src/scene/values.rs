//! From TOML's values to a machine's and the stage's.

use ethogram::{Type, Value};
use glam::Vec2;
use parry2d::bounding_volume::Aabb;
use toml::{Spanned, Value as Toml};
use unicode_normalization::UnicodeNormalization;

use super::mistakes::{Mistakes, WRONG_VALUE};
use super::written::Point;
use crate::space::EXTENT;

impl Mistakes<'_> {
    /// `name` is the key or the variable that the value is for.
    pub fn value(&mut self, name: &str, written: &Spanned<Toml>, ty: Type) -> Option<Value> {
        let value = convert(written.get_ref(), ty);
        let value = value.ok_or_else(|| format!("`{name}` must be of type {ty}; {}", advice(ty)));
        self.take(WRONG_VALUE, written.span(), value)
    }

    pub fn point(&mut self, name: &str, written: &Point) -> Option<[f32; 2]> {
        let Value::Vec2(point) = self.value(name, written, Type::Vec2)? else { return None };
        Some(point)
    }

    /// In nanoseconds.
    pub fn time(&mut self, name: &str, written: &Spanned<Toml>) -> Option<u64> {
        let Value::Duration(time) = self.value(name, written, Type::Duration)? else { return None };
        let time = u64::try_from(time).map_err(|_| format!("`{name}` cannot be negative"));
        self.take(WRONG_VALUE, written.span(), time)
    }

    /// Any two opposite corners will do.
    pub fn rectangle(&mut self, from: &Point, to: &Point) -> Option<Aabb> {
        let [from, to] = [("from", from), ("to", to)].map(|(name, written)| {
            let corner = Some(Vec2::from(self.point(name, written)?));
            let corner = corner.filter(|it| it.abs().max_element() <= EXTENT);
            let too_far = || format!("`{name}` is too far out; keep x and y within ±{EXTENT}");
            self.take(WRONG_VALUE, written.span(), corner.ok_or_else(too_far))
        });
        Some(Aabb::new(from?.min(to?), from?.max(to?)))
    }
}

/// TOML has fewer types than a machine, so the variable's type says how to read the value.
fn convert(written: &Toml, ty: Type) -> Option<Value> {
    Some(match (ty, written) {
        (Type::Bool, Toml::Boolean(value)) => Value::Bool(*value),
        (Type::Int, Toml::Integer(value)) => Value::Int(*value),
        (Type::Float, _) => Value::Float(float(written)?),
        (Type::Duration, Toml::String(text)) => {
            text.parse().ok().filter(|value: &Value| value.ty() == ty)?
        }
        (Type::Vec2, Toml::Array(parts)) => Value::Vec2(vector(parts)?),
        (Type::Vec3, Toml::Array(parts)) => Value::Vec3(vector(parts)?),
        (Type::Text, Toml::String(text)) => Value::Text(text.as_str().into()),
        (Type::Enum(_), Toml::String(name)) => Value::Text(String::from_iter(name.nfc()).into()),
        _ => return None,
    })
}

fn float(written: &Toml) -> Option<f32> {
    let wide = written.as_float().or(written.as_integer().map(|whole| whole as f64))?;
    Some(wide as f32).filter(|value| value.is_finite())
}

fn vector<const N: usize>(parts: &[Toml]) -> Option<[f32; N]> {
    parts.iter().map(float).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn advice(ty: Type) -> &'static str {
    match ty {
        Type::Bool => "write `true` or `false`, with no quotes",
        Type::Int => "write a whole number, with no quotes",
        Type::Float => "write a finite number, with no quotes",
        Type::Duration => r#"write it in quotes joined to its unit, as `"250ms"` or `"1.5s"`"#,
        Type::Vec2 => "write two finite numbers, such as `[3, 0.5]`",
        Type::Vec3 => "write three finite numbers, such as `[3, 0.5, 0]`",
        Type::Text => "write it in quotes",
        Type::Enum(_) => "write the name of a variant in quotes",
        _ => "write the `name` of an `[[agent]]` in quotes",
    }
}
