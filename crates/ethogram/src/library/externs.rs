//! The externs of a library, for a host that binds them by what they declare.

use super::Library;
use crate::chart::ExternKind;
use crate::host::Context;
use crate::program::Unit;
use crate::source::Place;
use crate::typed;
use crate::value::{Shape, Type, Value};

/// An `extern fn` or `extern action`.
#[derive(Clone, Copy)]
pub struct Extern<'a> {
    unit: &'a Unit,
    declared: &'a typed::Extern,
    bound: bool,
}

impl<C: Context + ?Sized> Library<C> {
    /// The externs that the loaded text declares.
    pub fn externs(&self) -> impl Iterator<Item = Extern<'_>> {
        self.unit.iter().flat_map(move |unit| {
            unit.module.externs.iter().filter(|it| !it.closure).map(move |declared| Extern {
                unit,
                declared,
                bound: self.named.contains_key(&*declared.name),
            })
        })
    }
}

impl<'a> Extern<'a> {
    /// Its name.
    pub fn name(&self) -> &'a str {
        &self.declared.name
    }

    /// Where it is declared.
    pub fn place(&self) -> Place<'a> {
        self.unit.module.sources.place(self.declared.span)
    }

    /// Whether it takes time.
    pub fn is_action(&self) -> bool {
        self.declared.kind == ExternKind::Action
    }

    /// Whether any code calls it. Only then must it be bound.
    pub fn is_used(&self) -> bool {
        self.declared.used
    }

    /// Whether a closure has been bound to its name.
    pub fn is_bound(&self) -> bool {
        self.bound
    }

    /// The name and type of each parameter.
    pub fn parameters(&self) -> impl Iterator<Item = (&'a str, Type)> + use<'a> {
        self.declared.parameters.iter().map(|field| (&*field.name, field.ty))
    }

    /// The type of its result.
    pub fn result(&self) -> Type {
        self.declared.result
    }

    /// What is inside the type of a parameter or of the result.
    pub fn shape(&self, ty: Type) -> Shape {
        self.unit.module.shape(ty)
    }

    /// The zero of the result's type, which is also what a cancelled action gives.
    pub fn zero(&self) -> Value {
        let module = &self.unit.module;
        Value::of(module.zero(self.declared.result), module)
    }
}
