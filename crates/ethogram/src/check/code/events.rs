//! Events as they are sent, and the names that a handler gives to their fields.

use std::collections::HashSet;

use super::assignment::EVENT_FIELD;
use super::calls::declaration;
use super::{Binding, Coder, Setting};
use crate::chart::{self, Name, Pattern};
use crate::check::report::count;
use crate::check::scope::Names;
use crate::source::Span;
use crate::typed::{Expr, ExprKind, FINISHED, Message, START, StmtKind};
use crate::value::Type;

/// A name, with the position and type of its field.
type Bound<'c> = (&'c Name, u32, Option<Type>);

impl<'c> Coder<'_, 'c> {
    pub(super) fn message(&mut self, written: &'c chart::Message) -> Option<Message> {
        let name = &written.event;
        let event = match self.scope.event(name, self.report) {
            Some(START | FINISHED) => {
                let message = format!("only the engine raises `{}`", name.text);
                return self.report.refuse(
                    "E0109",
                    name.span,
                    message,
                    "declare an event of your own",
                );
            }
            Some(event) => event,
            None => return self.discard_all(&written.arguments),
        };
        Some(Message { event, arguments: self.payload(event, written)? })
    }

    /// A value for every field: those that are given, and then the defaults of the rest.
    fn payload(&mut self, event: u32, written: &'c chart::Message) -> Option<Vec<Expr>> {
        let (name, given) = (&written.event, &written.arguments);
        let signature = &self.scope.events[event as usize];
        let fields = &self.module.events[event as usize].fields;
        let least = fields.iter().rposition(|it| it.default.is_none()).map_or(0, |last| last + 1);
        if !(least..=fields.len()).contains(&given.len()) {
            let range = if least < fields.len() { format!("{least} to ") } else { String::new() };
            let takes = range + &count(fields.len(), "value");
            let message = format!("`{}` takes {takes}, but is given {}", name.text, given.len());
            self.report.error("E0202", name.span, message, declaration(name, signature));
            return self.discard_all(given);
        }
        let defaults = Vec::from_iter(fields[given.len()..].iter().filter_map(|field| {
            Some(Expr { kind: ExprKind::Constant(field.default?), ty: field.ty, span: name.span })
        }));
        let given = given.iter().zip(&signature.types).map(|(each, &ty)| self.expect(each, ty));
        Some(given.chain(defaults).collect())
    }

    pub(super) fn send(
        &mut self,
        message: &'c chart::Message,
        to: Option<&'c chart::Expr>,
        after: Option<&'c chart::Time>,
        span: Span,
    ) -> Option<StmtKind> {
        if matches!(self.setting, Setting::Test) {
            if to.is_none() {
                self.report.error(
                    "E0601",
                    span,
                    "a test must say who gets the event",
                    "add `to agent`",
                );
            } else if after.is_some() {
                self.report.error(
                    "E0601",
                    span,
                    "a test cannot delay an event",
                    "`advance` first, then send it",
                );
            }
        }
        let message = self.message(message);
        let to = to.map(|to| self.expect(to, Some(Type::Agent)));
        let after = after.map(|time| self.time(time));
        Some(StmtKind::Send { message: message?, to, after })
    }

    /// The event, and a type for each name that the pattern binds.
    fn pattern(&mut self, pattern: &Pattern) -> (Option<u32>, Vec<Option<Type>>) {
        let mut names = Names::default();
        for name in pattern.bindings.iter().filter(|name| &*name.text != "_") {
            names.declare("the name", name, (), self.report);
        }
        let event = self.scope.event(&pattern.event, self.report);
        let mut types = vec![None; pattern.bindings.len()];
        if let Some(signature) = event.map(|event| &self.scope.events[event as usize]) {
            types.iter_mut().zip(&signature.types).for_each(|(ty, declared)| *ty = *declared);
            if let Some(extra) = pattern.bindings.get(signature.types.len()) {
                let (has, named) = (count(signature.types.len(), "field"), pattern.bindings.len());
                let message = format!("`{}` has {has}, but this names {named}", pattern.event.text);
                self.report.error(
                    "E0208",
                    extra.span,
                    message,
                    declaration(&pattern.event, signature),
                );
            }
        }
        (event, types)
    }

    /// The events of an `on` or `observe`, and the names that they all bind.
    pub fn patterns(mut self, patterns: &'c [Pattern]) -> (Vec<u32>, Vec<(&'c Name, Binding)>) {
        let (mut events, mut payload, mut first, mut agreed) = (Vec::new(), Vec::new(), None, true);
        for pattern in patterns {
            let (event, types) = self.pattern(pattern);
            events.extend(event);
            let fields = (0..).zip(&pattern.bindings).zip(types);
            let bound: Vec<_> = fields
                .map(|((field, name), ty)| (name, field, ty))
                .filter(|bound| &*bound.0.text != "_")
                .collect();
            let first: &Vec<_> = first.get_or_insert_with(|| bound.clone());
            let same = |(a, b): (&Bound, &Bound)| {
                (&a.0.text, a.1) == (&b.0.text, b.1) && a.2.zip(b.2).is_none_or(|(a, b)| a == b)
            };
            if agreed && !(first.len() == bound.len() && first.iter().zip(&bound).all(same)) {
                agreed = false;
                let message = format!(
                    "`{}` does not bind the same names and types as `{}`",
                    pattern.event.text, patterns[0].event.text
                );
                let help =
                    "bind each name in the same place in all the events, or handle them apart";
                self.report.error("E0208", pattern.event.span, message, help);
            }
            for (&(name, _, ty), &(earlier, ..)) in bound.iter().zip(first) {
                self.report.typed(name.span, ty);
                if agreed && name.span != earlier.span {
                    self.report.refer(name, earlier);
                }
            }
            if payload.is_empty() || !agreed {
                payload.extend(bound.into_iter().map(|(name, field, ty)| {
                    (name, Binding::Payload(field, ty.filter(|_| agreed)))
                }));
            }
        }
        let mut seen = HashSet::new();
        events.retain(|&event| seen.insert(event));
        (events, payload)
    }

    pub(super) fn wait_for(
        &mut self,
        pattern: &'c Pattern,
        guard: Option<&'c chart::Expr>,
    ) -> Option<StmtKind> {
        let (event, types) = self.pattern(pattern);
        let bindings = pattern.bindings.iter().zip(types);
        let locals = bindings.map(|(name, ty)| self.declare(name, ty, Some(EVENT_FIELD))).collect();
        let guard = guard.map(|guard| self.expect(guard, Some(Type::Bool)));
        Some(StmtKind::WaitFor { event: event?, locals, guard })
    }
}
