//! Resolves the names in one body of code, and infers its types.
//!
//! What the code may do where it stands, such as wait, is left to the analyses, which can follow
//! calls. So that they still see the shape of faulty code, only the faulty expression or statement
//! gives way to a stand-in.

mod assignment;
mod bodies;
mod calls;
mod collections;
mod conversion;
mod events;
mod expressions;
mod hooks;
mod matching;
mod methods;
mod names;
mod operators;
mod others;
mod statements;
mod testing;

use std::sync::Arc;

use super::report::{Report, Site, shorten};
use super::scope::{Names, Scope};
use super::skeleton::Skeleton;
use super::{Checker, Origins};
use crate::chart::Name;
use crate::source::Span;
use crate::typed::{Expr, ExprKind, Field, Module, ROOT, StateIndex};
use crate::value::{Symbol, Type, Word};

/// Whose code it is, which decides the names that it sees.
#[derive(Clone, Copy)]
pub(super) enum Setting {
    /// A constant, or a function outside any machine.
    File,
    Test,
    /// A function of this machine.
    Function(usize),
    State {
        machine: usize,
        state: StateIndex,
    },
    Initial {
        machine: usize,
        state: StateIndex,
        variable: u32,
    },
}

pub(super) struct Coder<'a, 'c> {
    scope: &'a Scope<'c>,
    report: &'a mut Report<'c>,
    module: &'a mut Module,
    origins: &'a mut Origins,
    setting: Setting,
    /// The machine, and the state whose variables are visible bare.
    within: Option<(&'a Skeleton<'c>, StateIndex)>,
    /// What a `return` must give.
    result: Option<Type>,
    locals: Vec<Local>,
    bindings: Names<'c, Binding>,
    /// Each name in scope, in order, with the binding that it hides.
    hidden: Vec<(&'c str, Option<(Binding, &'c Name)>)>,
    /// Whether this is an `enter` hook.
    is_entering: bool,
    part: Option<hooks::Part>,
    /// The parameter of a template whose default this is.
    passing: Option<u32>,
}

struct Local {
    name: Arc<str>,
    ty: Option<Type>,
    /// What it is, if that cannot be assigned.
    fixed: Option<&'static str>,
    /// The machine of the agent that it holds, if a test knows.
    machine: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) enum Binding {
    Local(u32),
    Payload(u32, Option<Type>),
}

/// An expression whose use is not yet known.
struct Operand {
    expr: Expr,
    /// It is an `int` that comes of constants, and a division among them dropped a fraction.
    truncated: bool,
    /// If it is arithmetic on `int` literals alone, its value with each of them read as a float.
    as_float: Option<Word>,
}

/// What the surroundings of an expression want, which tells whose variant a bare name is.
#[derive(Clone, Copy)]
enum Hint {
    Any,
    Type(Type),
    /// They had an error.
    Lost,
}

impl From<Option<Type>> for Hint {
    fn from(ty: Option<Type>) -> Self {
        ty.map_or(Self::Lost, Self::Type)
    }
}

impl From<Expr> for Operand {
    fn from(expr: Expr) -> Self {
        Self { expr, truncated: false, as_float: None }
    }
}

impl Operand {
    fn new(kind: ExprKind, ty: Type, span: Span) -> Self {
        Expr { kind, ty, span }.into()
    }

    fn literal(word: Word, span: Span) -> Self {
        let as_float = if let Word::Int(int) = word { Some(Word::Float(int as f32)) } else { None };
        Self { as_float, ..Self::of(word, span) }
    }

    fn of(word: Word, span: Span) -> Self {
        Self::new(ExprKind::Constant(word), word.ty(), span)
    }
}

fn constant_of(expr: &Expr) -> Option<Word> {
    match expr.kind {
        ExprKind::Constant(word) => Some(word),
        _ => None,
    }
}

pub(super) fn intern(module: &mut Module, text: &Arc<str>) -> Symbol {
    let symbol = Symbol::of(text);
    module.texts.entry(symbol).or_insert_with(|| text.clone());
    symbol
}

impl<'c> Checker<'c> {
    pub(super) fn coder(&mut self, setting: Setting) -> Coder<'_, 'c> {
        let Self { scope, report, module, origins } = self;
        let within = match setting {
            Setting::File | Setting::Test => None,
            Setting::Function(machine) => Some((&scope.skeletons[machine], ROOT)),
            Setting::State { machine, state } | Setting::Initial { machine, state, .. } => {
                Some((&scope.skeletons[machine], state))
            }
        };
        report.site = within.map_or_else(Site::default, |(skeleton, state)| skeleton.site(state));
        let (locals, bindings, hidden) = Default::default();
        Coder {
            scope,
            report,
            module,
            origins,
            setting,
            within,
            result: Some(Type::Nothing),
            locals,
            bindings,
            hidden,
            is_entering: false,
            part: None,
            passing: None,
        }
    }
}

impl<'a, 'c> Coder<'a, 'c> {
    /// Takes the place of faulty code. No sound expression is the constant `Nothing`.
    fn stand_in(&mut self, span: Span) -> Expr {
        self.report.fail_quietly();
        Operand::of(Word::Nothing, span).expr
    }

    fn type_name(&self, ty: Type) -> String {
        shorten(&self.module.type_name(ty)).into()
    }

    fn bind(&mut self, name: &'c Name, binding: Binding) {
        if &*name.text != "_" {
            let hidden = self.bindings.replace(&name.text, Some((binding, name)));
            self.hidden.push((&name.text, hidden));
        }
    }

    fn declare(&mut self, name: &'c Name, ty: Option<Type>, fixed: Option<&'static str>) -> u32 {
        let index = self.locals.len() as u32;
        self.locals.push(Local { name: name.text.clone(), ty, fixed, machine: None });
        self.report.declare(name);
        self.report.typed(name.span, ty);
        self.bind(name, Binding::Local(index));
        index
    }

    /// The names that `inside` declares end with it.
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.hidden.len();
        let result = inside(self);
        for (name, binding) in self.hidden.drain(outer..).rev() {
            self.bindings.replace(name, binding);
        }
        result
    }

    fn fields(self) -> Vec<Field> {
        let field =
            |local: Local| Field { name: local.name, ty: local.ty.unwrap_or(Type::Nothing) };
        self.locals.into_iter().map(field).collect()
    }

    /// The machine whose states the code may name, and the state that it is in.
    fn skeleton(&mut self, state: &Name) -> Option<(&'a Skeleton<'c>, StateIndex)> {
        if self.within.is_some() {
            return self.within;
        }
        let help = match self.setting {
            Setting::Test => "write `agent in State`, or `force agent -> Machine.State`",
            _ => "move this code into the machine",
        };
        let message = format!("code outside a machine cannot name the state `{}`", state.text);
        self.report.refuse("E0506", state.span, message, help)
    }
}
