//! The data that an expression can name.

use std::collections::HashMap;

use super::code::Type;

pub(crate) struct Variable {
    pub name: String,
    pub ty: Type,
    /// Its place among the document's data.
    pub index: usize,
}

/// By id.
pub(crate) type Variables<'a> = HashMap<&'a str, Variable>;
