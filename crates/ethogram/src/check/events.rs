//! Declares the events. Several files may declare one, and what they say of it adds up.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::code::Setting;
use super::scope::{BUILT_IN_EVENTS, Signature};
use super::{Checker, replaced};
use crate::chart::{self, Name};
use crate::diagnostic::Problem;
use crate::source::{SourceFile, Span};
use crate::typed;
use crate::value::{Symbol, Type};

impl<'c> Checker<'c> {
    pub(super) fn declare_events(&mut self) {
        for name in BUILT_IN_EVENTS {
            self.add_event(name, Signature::default());
        }
        let chart = self.scope.chart;
        let is_replaced = replaced::among(chart, chart.events.iter().map(|it| &it.name));
        let mut origins = vec![Span::default(); BUILT_IN_EVENTS.len()];
        for written in chart.events.iter().filter(|it| !is_replaced(&it.name)) {
            let (name, signature) = (&written.name, self.signature(&written.fields, None));
            if BUILT_IN_EVENTS.contains(&&*name.text) {
                let message = format!("`{}` is a built-in event", name.text);
                self.report.error("E0109", name.span, message, "remove it: every machine has it");
            } else if let Some(first) = self.scope.event_names.find(name, &mut self.report) {
                self.report.declare(name);
                let origin = origins[first as usize];
                let apart = origin.file != name.span.file
                    || matches!(self.file_of(origin), SourceFile::Builder { .. });
                if apart && self.scope.events[first as usize].types == signature.types {
                    self.add_declaration(first, written);
                } else {
                    self.report.duplicate("event", name, origin);
                }
            } else {
                let index = self.scope.events.len() as u32;
                origins.push(name.span);
                self.scope.event_names.declare("event", name, index, &mut self.report);
                self.add_event(&name.text, signature);
                self.add_declaration(index, written);
            }
        }
    }

    fn file_of(&self, span: Span) -> &'c SourceFile {
        &self.scope.chart.sources.files[span.file as usize]
    }

    fn add_event(&mut self, name: &str, signature: Signature<'c>) {
        let field = |(field, ty): (&chart::Field, &Option<Type>)| typed::EventField {
            name: field.name.text.clone(),
            ty: ty.unwrap_or(Type::Nothing),
            was: Vec::new(),
            default: None,
        };
        let fields = signature.fields.iter().zip(&signature.types).map(field).collect();
        let (name, symbol) = (name.into(), Symbol::of(name));
        self.module.events.push(typed::Event { name, was: Vec::new(), span: None, symbol, fields });
        self.scope.events.push(signature);
    }

    /// A default is a zero until the constants are known. It stays so if it is faulty, so that
    /// those who leave it out are not blamed too.
    fn add_declaration(&mut self, index: u32, written: &'c chart::Event) {
        let event = index as usize;
        self.module.events[event].span.get_or_insert(written.name.span);
        add_names(&mut self.module.events[event].was, &written.was);
        for (at, written) in written.fields.iter().enumerate() {
            let zero = self.module.zero(self.module.events[event].fields[at].ty);
            let field = &mut self.module.events[event].fields[at];
            add_names(&mut field.was, &written.was);
            field.default = field.default.or(written.default.as_ref().map(|_| zero));
        }
        self.scope.event_declarations.push((index, written));
    }

    /// Computes the defaults of fields.
    pub(super) fn defaults(&mut self) {
        let mut known = HashMap::new();
        for (event, written) in self.scope.event_declarations.clone() {
            for (at, field) in written.fields.iter().enumerate() {
                let Some(value) = &field.default else { continue };
                let ty = self.scope.events[event as usize].types[at];
                let Some(word) = self.coder(Setting::File).constant_of_type(value, ty) else {
                    continue;
                };
                let (first, origin) = *known.entry((event, at)).or_insert((word, value.span));
                if origin != value.span && first != word {
                    let (field, event) = (&field.name.text, &written.name.text);
                    let message = format!("`{field}` of `{event}` has two different defaults");
                    let problem = Problem::error("E0101", value.span, message)
                        .help("make them agree, or declare the event once and import it")
                        .related(origin, "the other is here");
                    self.report.add(problem);
                }
                self.module.events[event as usize].fields[at].default = Some(first);
            }
        }
    }
}

fn add_names(known: &mut Vec<Arc<str>>, names: &[Name]) {
    let old: HashSet<_> = known.iter().cloned().collect();
    known.extend(names.iter().map(|name| name.text.clone()).filter(|name| !old.contains(name)));
}
