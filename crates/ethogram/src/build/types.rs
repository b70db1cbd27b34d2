//! Writes Rust's types and values as a chart has them. To use an enum or a struct declares it.

use std::sync::Arc;

use super::writer::{UNFIT_TYPE, Writer};
use crate::chart::{self, Expr, ExprKind, TextPart, TypeName};
use crate::host::Context;
use crate::value::{IntoValue, Shape, Value};

/// A value, with the type that it had in Rust.
pub(super) struct Initial(Value, Shape);

impl Initial {
    pub fn new<T: IntoValue>(value: T) -> Self {
        Self(value.into_value(), T::shape())
    }
}

impl<C: Context + ?Sized> Writer<C> {
    /// The type must be known before the program runs.
    pub fn ty(&mut self, shape: &Shape) -> TypeName {
        match shape {
            Shape::Any => {
                let help = "use a type such as `f32` or `String` in place of `Value`";
                self.error(UNFIT_TYPE, "a type is only known at run time", help);
                return TypeName::Named(chart::Name::missing(self.span));
            }
            Shape::List(item) => return TypeName::List(self.ty(item).into()),
            Shape::Map(key, value) => return TypeName::Map([self.ty(key), self.ty(value)].into()),
            Shape::Enum(name, variants) => self.declare_enum(name, variants),
            Shape::Record(name, fields) => self.declare_record(name, fields),
            Shape::Plain(_) => {}
        }
        TypeName::Named(self.name(shape.to_string()))
    }

    fn declare_enum(&mut self, name: &Arc<str>, variants: &[Arc<str>]) {
        if let Some(known) = self.library.chart.enums.iter().find(|it| it.name.text == *name) {
            let known = Vec::from_iter(known.variants.iter().map(|it| it.name.text.clone()));
            return self.agree(name, known, variants.to_vec());
        }
        let variant =
            |it: &Arc<str>| chart::Variant { name: self.name(it.clone()), was: Vec::new() };
        let declared = chart::Enum {
            name: self.name(name.clone()),
            was: Vec::new(),
            variants: variants.iter().map(variant).collect(),
        };
        self.library.chart.enums.push(declared);
    }

    fn declare_record(&mut self, name: &Arc<str>, fields: &[(Arc<str>, Shape)]) {
        if let Some(known) = self.library.chart.records.iter().find(|it| it.name.text == *name) {
            let known = known
                .fields
                .iter()
                .map(|it| format!("{}: {}", it.name.text, it.ty).into())
                .collect();
            return self.agree(
                name,
                known,
                fields.iter().map(|(name, ty)| format!("{name}: {ty}").into()).collect(),
            );
        }
        let fields = fields.iter().map(|(name, shape)| self.field(name.clone(), shape)).collect();
        self.library.chart.records.push(chart::Record {
            name: self.name(name.clone()),
            was: Vec::new(),
            fields,
        });
    }

    /// Checks a type's parts against those that the library knows it by.
    fn agree(&mut self, name: &str, known: Vec<Arc<str>>, new: Vec<Arc<str>>) {
        if let Some(part) =
            known.iter().find(|it| !new.contains(it)).or(new.iter().find(|it| !known.contains(it)))
        {
            let message =
                format!("the library has another type `{name}`; only one of them has `{part}`");
            self.error(UNFIT_TYPE, &message, "make them agree, or rename one");
        }
    }

    fn field(&mut self, name: Arc<str>, shape: &Shape) -> chart::Field {
        chart::Field { name: self.name(name), was: Vec::new(), ty: self.ty(shape), default: None }
    }

    /// Rust's tuples do not name their parts, so these are numbered.
    pub fn fields(&mut self, shapes: Option<&[Shape]>) -> Vec<chart::Field> {
        let field = |(number, shape)| self.field(format!("field {number}").into(), shape);
        (1_u32..).zip(shapes.unwrap_or(&[Shape::Any])).map(field).collect()
    }

    pub fn variable(&mut self, name: Arc<str>, Initial(value, shape): Initial) -> chart::Variable {
        let ty = (!matches!(shape, Shape::Any | Shape::Plain(_))).then(|| self.ty(&shape));
        chart::Variable::new(self.name(name), ty, Some(self.literal(value)))
    }

    /// A variant or a record gets its type from the place that it is in.
    pub fn literal(&mut self, value: Value) -> Expr {
        let kind = match value.into_word() {
            Ok(word) if word.agent().is_none() && word != Default::default() => {
                ExprKind::Literal(word)
            }
            Err(Value::Text(text)) => ExprKind::Text(vec![TextPart::Literal(text)]),
            Err(Value::List(items)) => ExprKind::List(self.literals(items.to_vec())),
            Err(Value::Map(entries)) => ExprKind::Map(
                entries
                    .iter()
                    .cloned()
                    .map(|(key, value)| [self.literal(key), self.literal(value)])
                    .collect(),
            ),
            Err(Value::Record(fields)) => ExprKind::Record {
                record: chart::Name::missing(self.span),
                fields: fields
                    .iter()
                    .cloned()
                    .map(|(name, value)| (self.name(name), self.literal(value)))
                    .collect(),
            },
            other => {
                let value = other
                    .map_or_else(|it| it, |word| word.agent().map_or(Value::Nothing, Value::from));
                let message = format!("`{value}` cannot be part of a definition");
                self.error(UNFIT_TYPE, &message, "give it at the spawn, or from a closure");
                ExprKind::Invalid
            }
        };
        self.expr(kind)
    }

    pub fn literals(&mut self, values: Vec<Value>) -> Vec<Expr> {
        values.into_iter().map(|value| self.literal(value)).collect()
    }
}

/// Whether two results of [`Writer::literal`] are of one value.
pub(super) fn is_same_literal(one: &Expr, other: &Expr) -> bool {
    fn all<'a>(
        ones: impl ExactSizeIterator<Item = &'a Expr>,
        others: impl ExactSizeIterator<Item = &'a Expr>,
    ) -> bool {
        ones.len() == others.len()
            && ones.zip(others).all(|(one, other)| is_same_literal(one, other))
    }
    match (&one.kind, &other.kind) {
        (ExprKind::Literal(a), ExprKind::Literal(b)) => a == b,
        (ExprKind::Text(a), ExprKind::Text(b)) => {
            matches!((&a[..], &b[..]), ([TextPart::Literal(a)], [TextPart::Literal(b)]) if a == b)
        }
        (ExprKind::List(a), ExprKind::List(b)) => all(a.iter(), b.iter()),
        (ExprKind::Map(a), ExprKind::Map(b)) => {
            all(a.as_flattened().iter(), b.as_flattened().iter())
        }
        (ExprKind::Record { fields: a, .. }, ExprKind::Record { fields: b, .. }) => {
            all(a.iter().map(|it| &it.1), b.iter().map(|it| &it.1))
        }
        _ => false,
    }
}
