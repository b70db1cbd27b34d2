//! What an expression can name: data, and the parts of `_event`.

use std::collections::HashMap;

use super::Type;
use crate::problem::Offset;
use crate::syntax::Part;

pub(crate) struct Variable {
    pub name: String,
    pub ty: Type,
    /// What a value from the host is taken for if it meets this one, where that is not its type.
    pub suggests: Option<Type>,
    /// Whether it is `undefined` at first.
    pub starts_unset: bool,
    /// Whether an item of it is assigned somewhere.
    pub is_changed_in_place: bool,
}

#[derive(Default)]
pub(crate) struct Scope<'a> {
    pub variables: Vec<Variable>,
    /// By id.
    pub data: HashMap<&'a str, usize>,
    /// For each expression that reads a part of `_event`, the variable that has it, or why none does.
    pub reads: HashMap<(Offset, &'a Part), Result<usize, String>>,
}

impl Scope<'_> {
    pub fn add(&mut self, name: String) -> usize {
        self.variables.push(Variable {
            name,
            ty: Type::Unknown,
            suggests: None,
            starts_unset: false,
            is_changed_in_place: false,
        });
        self.variables.len() - 1
    }
}
