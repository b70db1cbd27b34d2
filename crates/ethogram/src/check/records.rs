//! Declares the records, and makes the types of lists and maps.

use super::code::Setting;
use super::report::{Report, shorten};
use super::scope::Scope;
use super::{Checker, graph, renames};
use crate::chart::{self, TypeName};
use crate::limits::{COLLECTION, NESTING};
use crate::source::Span;
use crate::typed::{self, Module};
use crate::value::Type;

pub(super) const TOO_LARGE: &str = "E0306";

pub(super) fn list_of(
    item: Type,
    span: Span,
    module: &mut Module,
    report: &mut Report,
) -> Option<Type> {
    can_be_nested(item, span, module, report).then(|| module.list_of(item))
}

pub(super) fn map_of(
    key: Type,
    value: Type,
    span: Span,
    module: &mut Module,
    report: &mut Report,
) -> Option<Type> {
    if !matches!(key, Type::Int | Type::Bool | Type::Text | Type::Agent | Type::Enum(_)) {
        let message = format!("a `{}` cannot be the key of a map", shorten(&module.type_name(key)));
        return report.refuse("E0303", span, message, "a key is an int, bool, text, agent or enum");
    }
    can_be_nested(value, span, module, report).then(|| module.map_of(key, value))
}

/// So that whatever works on a value may recurse.
fn can_be_nested(ty: Type, span: Span, module: &Module, report: &mut Report) -> bool {
    let is_shallow = module.depth(ty) < NESTING;
    if !is_shallow {
        let message = format!("collections are nested deeper than the limit of {NESTING}");
        report.error("E0701", span, message, "flatten some of them");
    }
    is_shallow
}

impl Scope<'_> {
    /// The record that a type is, or holds.
    pub(super) fn record_in(&self, ty: &TypeName) -> Option<usize> {
        match ty {
            TypeName::Named(name) => self.record_names.get(&name.text),
            TypeName::List(item) => self.record_in(item),
            TypeName::Map(entry) => self.record_in(&entry[1]),
        }
    }
}

impl Checker<'_> {
    pub(super) fn declare_records(&mut self) {
        let records = &self.scope.chart.records;
        for (index, chart::Record { name, .. }) in records.iter().enumerate() {
            match self.scope.enum_names.entry(&name.text) {
                Some((_, other)) => self.report.duplicate("the type", name, other.span),
                None => self.scope.record_names.declare("record", name, index, &mut self.report),
            }
        }
        let holds = |it: &chart::Record| {
            Vec::from_iter(it.fields.iter().filter_map(|it| self.scope.record_in(&it.ty)))
        };
        let sorted = graph::sort(&Vec::from_iter(records.iter().map(holds)));
        for cycle in sorted.cycles {
            let message = format!(
                "a record holds itself: {}",
                cycle.describe(|index| &records[index].name.text)
            );
            let help = "keep the parts in one list, and refer to them by their indices";
            self.report.error("E0301", records[cycle.first()].name.span, message, help);
        }
        for index in sorted.order {
            self.scope.records[index].ty = self.declare_record(index);
            self.scope.record_indices.extend(self.scope.records[index].ty.map(|ty| (ty, index)));
        }
    }

    /// A default is a zero until the constants are known.
    fn declare_record(&mut self, index: usize) -> Option<Type> {
        let chart::Record { name, was, fields: written } = &self.scope.chart.records[index];
        let mut fields = Vec::new();
        for (at, field) in written.iter().enumerate() {
            self.scope.records[index].fields.declare("field", &field.name, at, &mut self.report);
            let ty = self
                .ty(&field.ty)
                .filter(|&ty| can_be_nested(ty, field.ty.span(), &self.module, &mut self.report));
            fields.extend(ty.map(|ty| typed::EventField {
                name: field.name.text.clone(),
                was: renames::texts(&field.was),
                ty,
                default: field.default.as_ref().map(|_| self.module.zero(ty)),
            }));
        }
        if written.is_empty() {
            return self.report.refuse(
                "E0110",
                name.span,
                format!("record `{}` has no fields", name.text),
                "give it at least one",
            );
        }
        let is_sound = fields.len() == written.len();
        is_sound.then(|| self.module.add_record(name.text.clone(), renames::texts(was), fields))
    }

    /// What its defaults name, and the records in its fields, must be known by now.
    pub(super) fn record_defaults(&mut self, index: usize) {
        let (Some(ty), written) = (self.scope.records[index].ty, &self.scope.chart.records[index])
        else {
            return;
        };
        let defaults = Vec::from_iter(written.fields.iter().enumerate().map(|(at, field)| {
            let declared = self.module.record(ty).fields[at].ty;
            let default =
                self.coder(Setting::File).constant_of_type(field.default.as_ref()?, Some(declared));
            Some(default.unwrap_or(self.module.zero(declared)))
        }));
        self.module.set_defaults(ty, defaults);
        let weight = |ty| self.module.weight(self.module.zero(ty));
        if weight(ty) > COLLECTION
            && self.module.record(ty).fields.iter().all(|it| weight(it.ty) <= COLLECTION)
        {
            let message = format!(
                "`{}` holds more than the limit of {COLLECTION} entries",
                written.name.text
            );
            self.report.error(
                TOO_LARGE,
                written.name.span,
                message,
                "give it fewer records inside records",
            );
        }
    }
}
