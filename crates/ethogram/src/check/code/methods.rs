//! What can be asked of a list or a map, and done to it.

use super::{Coder, Hint, Operand, constant_of};
use crate::chart::{self, Method};
use crate::check::index::built_ins;
use crate::check::records;
use crate::check::report::count;
use crate::source::Span;
use crate::typed::{Change, Expr, ExprKind, Over, Place, Query, StmtKind};
use crate::value::{Holder, Type, Word};

#[derive(Clone, Copy)]
enum Does {
    Change(Change),
    Query(Query),
    Over(Over),
}

impl Does {
    fn name(self) -> &'static str {
        match self {
            Self::Change(it) => it.name(),
            Self::Query(it) => it.name(),
            Self::Over(it) => it.name(),
        }
    }
}

const OF_BOTH: [Does; 9] = [
    Does::Change(Change::Remove),
    Does::Change(Change::Clear),
    Does::Query(Query::Contains),
    Does::Query(Query::Pick),
    Does::Over(Over::Highest),
    Does::Over(Over::Lowest),
    Does::Over(Over::Sorted),
    Does::Over(Over::Where),
    Does::Over(Over::Each),
];
const OF_LISTS: [Does; 5] = [
    Does::Change(Change::Add),
    Does::Change(Change::Insert),
    Does::Change(Change::RemoveAt),
    Does::Query(Query::IndexOf),
    Does::Query(Query::Shuffled),
];
const OF_MAPS: [Does; 2] = [Does::Query(Query::Keys), Does::Query(Query::Values)];

pub(super) fn is_change(call: &Method) -> bool {
    OF_BOTH
        .iter()
        .chain(&OF_LISTS)
        .any(|it| matches!(it, Does::Change(_)) && it.name() == &*call.name.text)
}

impl<'c> Coder<'_, 'c> {
    pub(super) fn length(&mut self, written: &'c chart::Expr, span: Span) -> Option<Operand> {
        let of = self.list_or_map(written)?;
        Some(match constant_of(&of) {
            Some(word) => {
                let entries = self.module.contents(word).words.len() / word.handle().sort().width();
                Operand::of(Word::Int(entries as i64), span)
            }
            None => Operand::new(ExprKind::Query(Query::Len, vec![of]), Type::Int, span),
        })
    }

    pub(super) fn method(&mut self, call: &'c Method, span: Span) -> Option<Operand> {
        let (of, does) = self.receiver(call)?;
        let (first, ty) = (self.first_of_entry(of.ty), of.ty);
        let (query, takes, gives): (_, &[_], _) = match does {
            Does::Over(what) => return self.over(what, of, call, span),
            Does::Change(_) => {
                let message =
                    format!("`{}` changes its collection, and gives no value", call.name.text);
                return self.report.refuse(
                    "E0203",
                    span,
                    message,
                    "make it a statement of its own",
                );
            }
            Does::Query(it @ Query::Contains) => (it, &[first], Type::Bool),
            Does::Query(it @ (Query::IndexOf | Query::Len)) => (it, &[first], Type::Int),
            Does::Query(it @ Query::Pick) => (it, &[], first),
            Does::Query(it @ Query::Shuffled) => (it, &[], ty),
            Does::Query(it @ Query::Keys) => (it, &[], self.module.list_of(first)),
            Does::Query(it @ Query::Values) => {
                (it, &[], self.module.list_of(self.module.entry_types(ty).1))
            }
        };
        let arguments = std::iter::once(of).chain(self.method_arguments(call, takes, span)?);
        Some(Operand::new(ExprKind::Query(query, arguments.collect()), gives, span))
    }

    /// A call of which [`is_change`] is true.
    pub(super) fn change(&mut self, call: &'c Method, span: Span) -> Option<StmtKind> {
        let (of, Does::Change(change)) = self.receiver(call)? else { return None };
        let first = self.first_of_entry(of.ty);
        let takes: &[_] = match change {
            Change::Insert => &[Type::Int, first],
            Change::RemoveAt => &[Type::Int],
            Change::Clear => &[],
            _ => &[first],
        };
        let (target, arguments) = (self.target(of), self.method_arguments(call, takes, span));
        Some(self.changing(target?, change, arguments?, span))
    }

    fn receiver(&mut self, call: &'c Method) -> Option<(Expr, Does)> {
        let found = self.list_or_map(&call.receiver).and_then(|of| {
            let own = if matches!(of.ty, Type::List(_)) { &OF_LISTS[..] } else { &OF_MAPS };
            let methods = || OF_BOTH.iter().chain(own);
            let does = methods().find(|it| it.name() == &*call.name.text).copied().or_else(|| {
                let names = Vec::from_iter(methods().map(|it| it.name()));
                let remedy = format!("a {} has {}; its size is `len(..)`", of.ty, names.join(", "));
                self.report.unknown("E0108", "method", &call.name, built_ins(names), &remedy)
            });
            Some((of, does?))
        });
        found.or_else(|| {
            self.scoped(|this| {
                this.entry_names(&call.bindings, None);
                this.discard_all(&call.arguments)
            })
        })
    }

    /// A list's item, or a map's key.
    fn first_of_entry(&self, of: Type) -> Type {
        if matches!(of, Type::List(_)) {
            self.module.item_type(of)
        } else {
            self.module.entry_types(of).0
        }
    }

    fn method_arguments(
        &mut self,
        call: &'c Method,
        takes: &[Type],
        span: Span,
    ) -> Option<Vec<Expr>> {
        if call.bindings.is_empty() && call.arguments.len() == takes.len() {
            return Some(
                call.arguments
                    .iter()
                    .zip(takes)
                    .map(|(it, &ty)| self.expect(it, Some(ty)))
                    .collect(),
            );
        }
        let types = Vec::from_iter(takes.iter().map(|&ty| self.type_name(ty)));
        let message = format!("`{}` takes {}", call.name.text, count(takes.len(), "value"));
        self.report.refuse(
            "E0202",
            span,
            message,
            format!("it is `{}({})`", call.name.text, types.join(", ")),
        )
    }

    /// `items.highest(item => score)`. With nothing in the brackets, a list's item or a map's value
    /// is its own score.
    fn over(&mut self, what: Over, items: Expr, call: &'c Method, span: Span) -> Option<Operand> {
        let first = self.first_of_entry(items.ty);
        let (locals, value) = match (&call.bindings[..], &call.arguments[..]) {
            ([_, ..], [value]) => self.scoped(|this| {
                (this.entry_names(&call.bindings, Some(items.ty)), this.value(value, Hint::Any))
            }),
            ([], []) => {
                let last =
                    matches!(items.ty, Type::Map(_)).then(|| self.module.entry_types(items.ty).1);
                let locals = Vec::from_iter(
                    [first].into_iter().chain(last).map(|ty| self.hidden_local("#entry", ty)),
                );
                let read = ExprKind::Read(Place::Local(*locals.last()?));
                (locals, Some(Operand::new(read, last.unwrap_or(first), span)))
            }
            _ => {
                let name = &call.name.text;
                let help = format!(
                    "write `{name}(item => ..)`, or for a map `{name}((key, value) => ..)`"
                );
                return self.report.refuse(
                    "E0202",
                    span,
                    format!("`{name}` takes a name, `=>` and a value"),
                    help,
                );
            }
        };
        let value =
            if what == Over::Where { self.convert(value?, Type::Bool)? } else { value?.expr };
        let has_order =
            matches!(value.ty, Type::Int | Type::Float | Type::Duration | Type::Bool | Type::Text);
        let ty = match what {
            Over::Each => records::list_of(value.ty, span, self.module, self.report)?,
            _ if !has_order => {
                let message =
                    format!("values of type `{}` have no order", self.type_name(value.ty));
                let help = format!(
                    "give each a number, a duration or a text: `{}(item => ..)`",
                    call.name.text
                );
                return self.report.refuse("E0200", value.span, message, help);
            }
            Over::Highest | Over::Lowest => first,
            Over::Sorted | Over::Where => self.module.list_of(first),
        };
        Some(Operand::new(
            ExprKind::Over { what, items: Box::new(items), locals, value: Box::new(value) },
            ty,
            span,
        ))
    }
}
