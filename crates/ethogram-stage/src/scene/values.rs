//! From TOML's values to a machine's and the stage's.

use ethogram::{Shape, Type, Value};
use glam::Vec2;
use parry2d::bounding_volume::Aabb;
use toml::{Spanned, Value as Toml};
use unicode_normalization::UnicodeNormalization;

use super::mistakes::{Mistakes, WRONG_VALUE};
use super::written::Point;
use crate::space::EXTENT;

impl Mistakes<'_> {
    /// `name` is the key or the variable that the value is for.
    /// An agent is left as its name.
    pub fn shaped(&mut self, name: &str, written: &Spanned<Toml>, shape: &Shape) -> Option<Value> {
        let value = convert(written.get_ref(), shape).map_err(|(path, shape)| {
            let ty = if let Shape::Enum(..) = shape { "enum".into() } else { shape.to_string() };
            format!("`{name}{path}` must be of type {ty}; {}", advice(shape))
        });
        self.take(WRONG_VALUE, written.span(), value)
    }

    fn value(&mut self, name: &str, written: &Spanned<Toml>, ty: Type) -> Option<Value> {
        self.shaped(name, written, &Shape::Plain(ty))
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
/// The error has the way to the part that does not fit, and that part's type.
fn convert<'a>(written: &Toml, shape: &'a Shape) -> Result<Value, (String, &'a Shape)> {
    let part = |step: String, written, shape| {
        convert(written, shape).map_err(|(path, it)| (step + &path, it))
    };
    let value = match (shape, written) {
        (Shape::Plain(ty), _) => plain(written, *ty),
        (Shape::Enum(..), Toml::String(name)) => {
            Some(Value::Text(String::from_iter(name.nfc()).into()))
        }
        (Shape::List(item), Toml::Array(items)) => {
            let items = items.iter().enumerate().map(|(at, it)| part(format!("[{at}]"), it, item));
            Some(Value::List(items.collect::<Result<_, _>>()?))
        }
        (Shape::Map(key, value), Toml::Table(entries)) => {
            let entry = |(name, written): (&String, _)| {
                let name = name
                    .parse()
                    .map(Toml::Integer)
                    .or(name.parse().map(Toml::Boolean))
                    .ok()
                    .filter(|it| convert(it, key).is_ok())
                    .unwrap_or(name.as_str().into());
                Ok((
                    convert(&name, key).map_err(|it| ("[key]".into(), it.1))?,
                    part(format!("[{name}]"), written, value)?,
                ))
            };
            Some(Value::Map(entries.iter().map(entry).collect::<Result<_, _>>()?))
        }
        // One that the record lacks is left for the library to report.
        (Shape::Record(_, fields), Toml::Table(given)) => {
            let field = |(name, written): (&String, _)| match fields
                .iter()
                .find(|it| it.0.chars().eq(name.nfc()))
            {
                Some((name, shape)) => {
                    Ok((name.clone(), part(format!(".{name}"), written, shape)?))
                }
                None => Ok((name.as_str().into(), Value::Nothing)),
            };
            Some(Value::Record(given.iter().map(field).collect::<Result<_, _>>()?))
        }
        _ => None,
    };
    value.ok_or((String::new(), shape))
}

fn plain(written: &Toml, ty: Type) -> Option<Value> {
    Some(match (ty, written) {
        (Type::Bool, Toml::Boolean(value)) => Value::Bool(*value),
        (Type::Int, Toml::Integer(value)) => Value::Int(*value),
        (Type::Float, _) => Value::Float(float(written)?),
        (Type::Duration, Toml::String(text)) => {
            text.parse().ok().filter(|value: &Value| value.ty() == ty)?
        }
        (Type::Vec2, Toml::Array(parts)) => Value::Vec2(vector(parts)?),
        (Type::Vec3, Toml::Array(parts)) => Value::Vec3(vector(parts)?),
        (Type::Text | Type::Agent, Toml::String(text)) => Value::Text(text.as_str().into()),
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

fn advice(shape: &Shape) -> &'static str {
    let ty = match shape {
        Shape::Plain(ty) => ty,
        Shape::Enum(..) => return "write the name of a variant in quotes",
        Shape::List(_) => return "write an array, such as `[1, 2]`",
        _ => return "write a table, such as `{ wood = 3 }`",
    };
    match ty {
        Type::Bool => "write `true` or `false`, with no quotes",
        Type::Int => "write a whole number, with no quotes",
        Type::Float => "write a finite number, with no quotes",
        Type::Duration => r#"write it in quotes joined to its unit, as `"250ms"` or `"1.5s"`"#,
        Type::Vec2 => "write two finite numbers, such as `[3, 0.5]`",
        Type::Vec3 => "write three finite numbers, such as `[3, 0.5, 0]`",
        Type::Text => "write it in quotes",
        _ => "write the `name` of an `[[agent]]` in quotes",
    }
}
