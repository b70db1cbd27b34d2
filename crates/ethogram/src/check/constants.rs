//! Computes each `const`, and the defaults of records and of `shared` values.
//!
//! Constants and records are taken in the order in which they need each other, so a chain of any
//! length costs no stack.

use super::code::Setting;
use super::report::{Site, shorten};
use super::scope::{Constant, Global};
use super::written::{self, Node};
use super::{Checker, graph, renames};
use crate::chart::{self, Callee, Expr, ExprKind, TypeName};
use crate::diagnostic::Problem;
use crate::typed;
use crate::value::{Holder, Type, Word};

impl Checker<'_> {
    pub(super) fn constants(&mut self) {
        self.report.site = Site::default();
        let chart::Chart { constants, records, .. } = self.scope.chart;
        let of_constants = constants.iter().map(|it| self.needs(&it.ty, &it.value));
        let of_records = records.iter().enumerate().map(|(index, it)| {
            let fields = it.fields.iter().filter(|_| self.scope.records[index].ty.is_some());
            self.needs(fields.clone().map(|it| &it.ty), fields.flat_map(|it| &it.default))
        });
        let sorted = graph::sort(&Vec::from_iter(of_constants.chain(of_records)));
        let name = |index: usize| {
            constants
                .get(index)
                .map_or_else(|| &records[index - constants.len()].name, |it| &it.name)
        };
        for cycle in sorted.cycles {
            let message =
                format!("a constant needs itself: {}", cycle.describe(|index| &name(index).text));
            self.report.error(
                "E0301",
                name(cycle.first()).span,
                message,
                "give one of them a value of its own",
            );
        }
        for index in sorted.order {
            match constants.get(index) {
                None => self.record_defaults(index - constants.len()),
                Some(chart::Variable { name, value: None, .. }) => {
                    let message = format!("constant `{}` has no value", name.text);
                    self.report.error("E0110", name.span, message, "add `= value`");
                }
                Some(written) => {
                    let constant = self.coder(Setting::File).constant(written);
                    constant.inspect(|&it| self.warn_of_missing_variant(&written.name, it));
                    self.scope.constants[index] = constant;
                }
            }
        }
    }

    /// The constants that some types and values name, and the records, which are numbered after those.
    fn needs<'a>(
        &self,
        types: impl IntoIterator<Item = &'a TypeName>,
        values: impl IntoIterator<Item = &'a Expr>,
    ) -> Vec<usize> {
        let (scope, first_record) = (&self.scope, self.scope.constants.len());
        let mut needs = Vec::from_iter(
            types.into_iter().filter_map(|it| Some(first_record + scope.record_in(it)?)),
        );
        for value in values {
            written::find::<()>(Node::Expr(value), |node, _| {
                let Node::Expr(Expr { kind, .. }) = node else { return None };
                needs.push(match kind {
                    ExprKind::Name(name) => match scope.globals.get(&name.text)? {
                        Global::Constant(index) => index,
                        Global::Shared(_) => return None,
                    },
                    ExprKind::Record { record, .. } | ExprKind::Call(Callee::Named(record), _) => {
                        first_record + scope.record_names.get(&record.text)?
                    }
                    _ => return None,
                });
                None
            });
        }
        needs
    }

    /// A table of stats that lacks a row would give zeros in silence.
    fn warn_of_missing_variant(&mut self, name: &chart::Name, Constant { word, ty, .. }: Constant) {
        let Type::Map(_) = ty else { return };
        let Type::Enum(id) = self.module.entry_types(ty).0 else { return };
        let (contents, mut variants) =
            (self.module.contents(word), self.module.enums[id.0 as usize].variants.iter());
        if let Some(&missing) = variants.find(|&&it| contents.find(Word::Text(it)).is_none()) {
            let message = format!(
                "`{}` has no entry for `{}`",
                shorten(&name.text),
                shorten(self.module.text(missing))
            );
            self.report.add(
                Problem::warning("W0108", name.span, message)
                    .help("add one; a missing key reads as the zero"),
            );
        }
    }

    pub(super) fn shared(&mut self) {
        for (index, written) in self.scope.chart.shared.iter().enumerate() {
            let constant = self.coder(Setting::File).constant(written);
            let (ty, default) =
                (constant.map(|it| it.ty), constant.map_or(Word::Nothing, |it| it.word));
            self.scope.shared[index] = ty;
            let (name, ty) = (written.name.text.clone(), ty.unwrap_or(Type::Nothing));
            let (was, span) = (renames::texts(&written.was), written.name.span);
            self.module.shared.push(typed::Shared { name, was, span, ty, default });
        }
    }
}
