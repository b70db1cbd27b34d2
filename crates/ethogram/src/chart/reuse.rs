//! Templates and inheritance, as they are written. `check::expand` carries them out.

use super::{Expr, Name, State, Variable};
use crate::source::Span;

#[derive(Clone, Debug)]
pub(crate) struct Template {
    /// Its members, as those of a state with the template's name.
    pub body: State,
    pub parameters: Vec<(Passing, Variable)>,
    /// The whole declaration.
    pub text: Span,
}

/// What a parameter of a template stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passing {
    /// A value, which is computed each time that the state is entered.
    Value,
    /// One of the user's variables.
    Variable,
    /// One of the user's states.
    State,
}

/// `= Melee(damage: 5)`
#[derive(Clone, Debug)]
pub(crate) struct Use {
    pub template: Name,
    pub arguments: Vec<(Name, Expr)>,
    pub span: Span,
    /// Whether the parser could read all of the arguments.
    pub is_whole: bool,
}

impl Use {
    pub fn argument(&self, parameter: &Variable) -> Option<&Expr> {
        let mut arguments = self.arguments.iter();
        arguments.find(|(name, _)| name.text == parameter.name.text).map(|(_, value)| value)
    }
}

/// What a declaration does to an inherited one of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Modifier {
    Override,
    /// Only of a state.
    Extend,
}
