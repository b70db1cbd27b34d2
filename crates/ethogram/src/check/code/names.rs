//! Bare names, and what follows a dot.
//!
//! The innermost meaning wins: a local, a state's data, the machine's, the file's, a variant of the
//! enum that is expected, and last a built-in.

use super::{Binding, Coder, Hint, Operand, Setting, constant_of};
use crate::chart::{self, Name, Passing};
use crate::check::authors::Author;
use crate::check::index::built_ins;
use crate::check::report::shorten;
use crate::check::scope::{Constant, Global};
use crate::check::skeleton::Variable;
use crate::diagnostic::Help;
use crate::source::Span;
use crate::typed::{ExprKind, Place, TIME_SCALE};
use crate::value::{CONSTANTS, EnumId, Symbol, Type, Word};

const AGENT_NAMES: [&str; 5] = ["dt", "now", "elapsed", "self", TIME_SCALE];
const AXES: [&str; 3] = ["x", "y", "z"];

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Binding(Binding),
    Variable(u32),
    Global(Global),
}

pub(super) const STATE_DATA: &str = "a state's variable";

fn axes(ty: Type) -> &'static [&'static str] {
    match ty {
        Type::Vec2 => &AXES[..2],
        Type::Vec3 => &AXES,
        _ => &[],
    }
}

fn built_in(name: &Name) -> Option<Operand> {
    let (kind, ty) = match &*name.text {
        "dt" => (ExprKind::Dt, Type::Float),
        "now" => (ExprKind::Now, Type::Duration),
        "elapsed" => (ExprKind::Elapsed, Type::Duration),
        "self" => (ExprKind::This, Type::Agent),
        TIME_SCALE => (ExprKind::Read(Place::TimeScale), Type::Float),
        text => {
            let &(_, value) = CONSTANTS.iter().find(|constant| constant.0 == text)?;
            (ExprKind::Constant(Word::Float(value)), Type::Float)
        }
    };
    Some(Operand::new(kind, ty, name.span))
}

impl<'c> Coder<'_, 'c> {
    fn visible_variable(&self, name: &Name) -> Option<(u32, &'c Name)> {
        self.within.and_then(|(skeleton, state)| skeleton.visible_variable(state, name))
    }

    pub(super) fn meaning(&self, name: &Name) -> Option<Meaning> {
        (self.bindings.get(&name.text).map(Meaning::Binding))
            .or_else(|| self.visible_variable(name).map(|found| Meaning::Variable(found.0)))
            .or_else(|| self.scope.globals.get(&name.text).map(Meaning::Global))
    }

    /// The [`meaning`](Self::meaning) of a name in the code, which the index is told of.
    pub(super) fn resolve(&mut self, name: &Name) -> Option<Meaning> {
        let meaning = self.meaning(name)?;
        match meaning {
            Meaning::Binding(_) => _ = self.bindings.find(name, self.report),
            Meaning::Global(_) => _ = self.scope.globals.find(name, self.report),
            Meaning::Variable(_) => self.report.refer(name, self.visible_variable(name)?.1),
        }
        Some(meaning)
    }

    pub(super) fn is_bare_variant(&self, written: &chart::Expr) -> bool {
        matches!(&written.kind, chart::ExprKind::Name(name)
            if self.meaning(name).is_none() && self.scope.variant_owners.contains_key(&*name.text))
    }

    pub(super) fn name(&mut self, name: &Name, hint: Hint) -> Option<Operand> {
        let span = name.span;
        let (kind, ty) = match self.resolve(name) {
            Some(Meaning::Binding(Binding::Local(local))) => {
                (ExprKind::Read(Place::Local(local)), self.locals[local as usize].ty)
            }
            Some(Meaning::Binding(Binding::Payload(field, ty))) => (ExprKind::Payload(field), ty),
            Some(Meaning::Variable(variable)) => return self.variable(variable, span),
            Some(Meaning::Global(Global::Shared(shared))) => {
                // Constants are computed before any `shared` has its type.
                if self.module.shared.len() < self.scope.shared.len() {
                    let message = format!("`{}` is shared, so it is not a constant", name.text);
                    return self.report.refuse("E0300", span, message, "use a `const` here");
                }
                (ExprKind::Read(Place::Shared(shared)), self.scope.shared[shared as usize])
            }
            Some(Meaning::Global(Global::Constant(constant))) => {
                let Constant { word, ty, truncated } = self.scope.constants[constant]?;
                return Some(Operand {
                    truncated,
                    ..Operand::new(ExprKind::Constant(word), ty, span)
                });
            }
            None => {
                let variant = match hint {
                    Hint::Type(Type::Enum(id)) => self.variant(id, name, span),
                    _ => None,
                };
                return variant
                    .or_else(|| built_in(name))
                    .or_else(|| self.unknown_name(name, hint));
            }
        };
        Some(Operand::new(kind, ty?, span))
    }

    fn variable(&mut self, index: u32, span: Span) -> Option<Operand> {
        let variables = &self.within?.0.variables;
        let declared = &variables[index as usize];
        let is_argument = |it: &Variable| it.passing == Some(Passing::Value);
        let help = match (self.setting, self.passing) {
            (Setting::Initial { variable, .. }, _) if index >= variable => {
                Some("an initial value may use only the variables that are declared before it")
            }
            (Setting::Initial { variable, .. }, _)
                if is_argument(declared) && !is_argument(&variables[variable as usize]) =>
            {
                Some("a parameter gets its value when the state is entered; assign this in `enter`")
            }
            (_, Some(parameter)) if is_argument(declared) && index >= parameter => {
                Some("a default may use only the parameters that are declared before it")
            }
            _ => None,
        };
        if let Some(help) = help {
            let message = format!("`{}` has no value yet", declared.written.name.text);
            return self.report.refuse("E0111", span, message, help);
        }
        Some(Operand::new(ExprKind::Read(Place::Variable(index)), declared.ty?, span))
    }

    fn variant(&mut self, id: EnumId, name: &Name, span: Span) -> Option<Operand> {
        self.scope.variants[id.0 as usize].find(name, self.report)?;
        Some(Operand::new(
            ExprKind::Constant(Word::Text(Symbol::of(&name.text))),
            Type::Enum(id),
            span,
        ))
    }

    fn unknown_name(&mut self, name: &Name, hint: Hint) -> Option<Operand> {
        let (scope, within, text) = (self.scope, self.within, &*name.text);
        if let Some(help) = self.other_meaning(name) {
            if matches!(hint, Hint::Lost) && scope.variant_owners.contains_key(text) {
                return None;
            }
            return self.report.refuse("E0100", name.span, format!("unknown name `{text}`"), help);
        }
        let variables = within
            .into_iter()
            .flat_map(|(skeleton, state)| skeleton.visible_variables(state, name.span));
        let variants = match hint {
            Hint::Type(Type::Enum(id)) => Some(scope.variants[id.0 as usize].all()),
            _ => None,
        };
        let candidates = (self.bindings.all())
            .chain(variables)
            .chain(scope.globals.all())
            .chain(variants.into_iter().flatten())
            .chain(built_ins(AGENT_NAMES))
            .chain(built_ins(CONSTANTS.map(|constant| constant.0)));
        // These are no values, but a value may start with one.
        let functions = self.functions(name.span);
        self.report.offer(name, "function", functions);
        self.report.offer(name, "enum", scope.enum_names.all());
        if let Some((skeleton, _)) = within {
            self.report.offer(name, "state", skeleton.states_with_data());
        }
        let remedy = match within.map(|(skeleton, state)| skeleton.author(state, name.span)) {
            Some(Author::Template(_)) => {
                "a template sees nothing of the machine that uses it; declare it, or make it a parameter"
            }
            _ => "declare it with `var`, `let` or `const`",
        };
        self.report.unknown("E0100", "name", name, candidates, remedy)
    }

    /// Help for a name that is no value here, but is something else.
    fn other_meaning(&self, written: &Name) -> Option<Help> {
        let (name, code) =
            (&*written.text, self.scope.sources.excerpt(written.span).unwrap_or(".."));
        // The owner's text has quotes if it needs them, but not the name of a template's use.
        let inside = |owner: &str, declared: Span| {
            let help = format!("write `{}.{name}`", shorten(owner));
            match self.spelling(declared).trim_matches('"') == owner {
                true => self.rewrite(declared, help, |owner| format!("{owner}.{code}")),
                false => help.into(),
            }
        };
        if let Some(&id) = self.scope.variant_owners.get(name) {
            let owner = &self.scope.chart.enums[id.0 as usize].name;
            return Some(inside(&owner.text, owner.span));
        }
        if let Some((skeleton, from)) = self.within {
            if let Some(&owner) = skeleton.data_owners.get(name)
                && let Some(spelt) = skeleton.name_for(from, written.span, owner)
            {
                return Some(inside(spelt, skeleton.at(owner).written.name.span));
            }
            if skeleton.visible_state(from, written).is_some() {
                let help = format!("it is a state; `in({name})` tells whether it is active");
                return Some(Help::replacing(help, format!("in({code})")));
            }
        }
        self.callable(written).map(|_| format!("it is a function; call it: `{name}(..)`").into())
    }

    pub(super) fn member(
        &mut self,
        owner: &'c chart::Expr,
        member: &Name,
        span: Span,
    ) -> Option<Operand> {
        if let Some(found) = self.member_of_agent(owner, member, span) {
            return found;
        }
        if let chart::ExprKind::Name(name) = &owner.kind
            && let Some(found) = self.member_of_item(name, member, span)
        {
            return found;
        }
        if let Some(variable) = self.data_in_a_use(owner, member) {
            return self.variable(variable, span);
        }
        let vector = self.value(owner, Hint::Any)?.expr;
        let axes = match vector.ty {
            Type::Vec2 | Type::Vec3 => axes(vector.ty),
            Type::Record(_) => return self.field(vector, member, span),
            Type::Agent if matches!(self.setting, Setting::Test) && &*member.text == TIME_SCALE => {
                let ExprKind::Read(Place::Local(agent)) = vector.kind else {
                    return self.unknown_agent(owner.span);
                };
                return Some(Operand::new(
                    ExprKind::Read(Place::TimeScaleOf(agent)),
                    Type::Float,
                    span,
                ));
            }
            Type::Agent => return self.public_variable(vector, member, span),
            ty => {
                let message = format!("`{}` has no member `{}`", self.type_name(ty), member.text);
                let help = match ty {
                    Type::List(_) | Type::Map(_) => {
                        "its size is `len(..)`, and its methods take brackets"
                    }
                    _ => "only records, vectors, agents, enums and states have members",
                };
                return self.report.refuse("E0108", member.span, message, help);
            }
        };
        let Some(axis) = axes.iter().position(|&axis| axis == &*member.text) else {
            let remedy = format!("a `{}` has {}", vector.ty, axes.join(", "));
            return self.report.unknown(
                "E0108",
                "component",
                member,
                built_ins(axes.iter().copied()),
                &remedy,
            );
        };
        Some(match constant_of(&vector) {
            Some(Word::Vec2(parts)) => Operand::of(Word::Float(parts[axis]), span),
            Some(Word::Vec3(parts)) => Operand::of(Word::Float(parts[axis]), span),
            _ => Operand::new(ExprKind::Component(Box::new(vector), axis as u8), Type::Float, span),
        })
    }

    /// `Jab.WindUp.variable`
    fn data_in_a_use(&mut self, owner: &chart::Expr, member: &Name) -> Option<u32> {
        let ((skeleton, from), (head, Some(_))) = (self.within?, owner.split_path()) else {
            return None;
        };
        let is_local = matches!(&head.kind, chart::ExprKind::Name(it) if self.bindings.get(&it.text).is_some());
        let name = owner.as_state().filter(|_| !is_local)?;
        let state = skeleton.visible_state(from, &name)?;
        let variable = skeleton.at(state).variables.find(member, self.report)?;
        skeleton.refer_to_state(from, &name, state, self.report);
        Some(variable)
    }

    /// The type of a variable, constant or `shared` value, as far as it is known.
    fn type_of_name(&self, name: &Name) -> Option<Type> {
        match self.meaning(name)? {
            Meaning::Variable(index) => self.within?.0.variables[index as usize].ty,
            Meaning::Global(Global::Shared(index)) => self.scope.shared[index as usize],
            Meaning::Global(Global::Constant(index)) => Some(self.scope.constants[index]?.ty),
            Meaning::Binding(_) => None,
        }
    }

    /// What a message calls the member of a value, if its type has one of this name.
    pub(super) fn what_member(&self, ty: Type, member: &Name) -> Option<&'static str> {
        let (scope, name) = (self.scope, &*member.text);
        match ty {
            Type::Record(_) => scope.records[scope.record_indices[&ty]]
                .fields
                .get(name)
                .map(|_| "a record's field"),
            Type::Agent => scope.public_variables.get(name).map(|_| "another agent's variable"),
            _ => axes(ty).contains(&name).then_some("a vector's component"),
        }
    }

    pub(super) fn ambiguous(
        &mut self,
        owner: &Name,
        member: &Name,
        span: Span,
        [first, second]: [&str; 2],
    ) -> Option<Operand> {
        let (owner, member) = (shorten(&owner.text), shorten(&member.text));
        let message = format!("`{owner}.{member}` is both {first} and {second}");
        let help = format!("rename one of the things that are called `{owner}`");
        self.report.refuse("E0112", span, message, help)
    }

    /// `State.variable` or `Enum.Variant`. The outer `None` says that it is neither.
    fn member_of_item(
        &mut self,
        owner: &Name,
        member: &Name,
        span: Span,
    ) -> Option<Option<Operand>> {
        if self.bindings.get(&owner.text).is_some() {
            return None;
        }
        let found = self.within.and_then(|(skeleton, from)| skeleton.visible_state(from, owner));
        let state = self.within.zip(found).map(|((skeleton, _), state)| skeleton.at(state));
        let data = state.and_then(|state| Some((state, state.variables.get(&member.text)?)));
        let id = self.scope.enum_names.get(&owner.text);
        let variant = id.and_then(|id| self.variant(id, member, span));
        let readings = [
            data.map(|_| STATE_DATA),
            variant.as_ref().map(|_| "an enum's variant"),
            self.type_of_name(owner).and_then(|ty| self.what_member(ty, member)),
        ];
        if let [first, second, ..] = Vec::from_iter(readings.into_iter().flatten())[..] {
            return Some(self.ambiguous(owner, member, span, [first, second]));
        }
        if let Some((state, variable)) = data {
            let (skeleton, from) = self.within?;
            skeleton.refer_to_state(from, owner, found?, self.report);
            state.variables.find(member, self.report);
            return Some(self.variable(variable, span));
        }
        if variant.is_some() {
            self.scope.enum_names.find(owner, self.report);
            return Some(variant);
        }
        if self.meaning(owner).is_some() || built_in(owner).is_some() {
            return None;
        }
        let remedy = format!("declare it in `{}`", owner.text);
        Some(match (id, state) {
            (Some(id), _) => self.report.unknown(
                "E0108",
                "variant",
                member,
                self.scope.variants[id.0 as usize].all(),
                &remedy,
            ),
            (_, Some(state)) => {
                self.report.unknown("E0108", "variable", member, state.variables.all(), &remedy)
            }
            _ if AXES.contains(&&*member.text) || matches!(self.setting, Setting::Test) => {
                return None;
            }
            _ => {
                let states = self
                    .within
                    .into_iter()
                    .flat_map(|(it, from)| it.visible_states(from, owner.span));
                let candidates = states.chain(self.scope.enum_names.all());
                self.report.unknown(
                    "E0100",
                    "name",
                    owner,
                    candidates,
                    "name an enum, or a state of this machine",
                )
            }
        })
    }
}
