//! Gives each `<data>` a name that `.fsm` can read, and declares it.

use std::collections::{HashMap, HashSet};

use ethogram::quote_name;

use super::defaults::FLAGS;
use super::{Line, Writer};
use crate::document::{Action, Document};
use crate::expression::{Scope, Type};
use crate::problem::{INVALID, NO_VALUE, Report, quoted};
use crate::syntax::Node;

/// Bare words that would open another kind of expression.
const OPERATORS: [&str; 3] = ["in", "await", "spawn"];

/// The names of variables and locals that are in use.
pub(super) struct Names {
    taken: HashSet<String>,
    /// For each word, how many names have been made of it.
    counts: HashMap<String, usize>,
}

/// The first variables are the data, in their order.
pub(super) fn scope<'a>(document: &'a Document, report: &mut Report) -> (Scope<'a>, Names) {
    let taken = document.data.iter().map(|datum| datum.id.text.clone()).collect();
    let (mut scope, mut names) = (Scope::default(), Names { taken, counts: HashMap::new() });
    for datum in &document.data {
        let id = &*datum.id.text;
        let is_repeated = scope.data.contains_key(id);
        if is_repeated {
            let message = format!("an earlier <data> has the id {}", quoted(id));
            report.error(INVALID, datum.id.at, message);
        }
        let is_kept = is_usable(id) && !is_repeated;
        let index = scope.add(if is_kept { id.into() } else { names.like(&format!("{id}_")) });
        scope.data.entry(id).or_insert(index);
        let variable = &mut scope.variables[index];
        variable.starts_unset = datum.value.is_none();
        variable.suggests = match datum.value.as_ref().map(|it| &it.tree) {
            Some(Node::Number(digits)) if digits.contains('.') => Some(Type::Float),
            _ => datum.is_blank.then_some(Type::Text),
        };
    }
    for action in document.actions() {
        if let Action::Assign { id, index: Some(_), .. } = action
            && let Some(&variable) = scope.data.get(&*id.text)
        {
            scope.variables[variable].is_changed_in_place = true;
        }
    }
    (scope, names)
}

/// In an expression, a name in quotes would be a text.
pub(super) fn is_usable(name: &str) -> bool {
    quote_name(name) == name && !OPERATORS.contains(&name) && !FLAGS.contains(&name)
}

impl Names {
    /// A new one that is as near to `wanted` as it can be.
    pub fn like(&mut self, wanted: &str) -> String {
        let letters = wanted.chars().map(|it| if is_usable(&format!("_{it}")) { it } else { '_' });
        let word: String = letters.collect();
        let word = if is_usable(&word) { word } else { format!("_{word}") };
        let count = self.counts.entry(word.clone()).or_default();
        loop {
            *count += 1;
            let name = if *count == 1 { word.clone() } else { format!("{word}_{count}") };
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}

impl Writer<'_, '_> {
    pub(super) fn data(&mut self) -> Vec<Line> {
        let (document, mut lines) = (self.document, Vec::new());
        let loops = document.actions().filter_map(|action| match action {
            Action::Foreach { item, index, .. } => Some(index.iter().chain([item])),
            _ => None,
        });
        let looped: HashSet<_> = loops.flatten().map(|id| &id.text).collect();
        for (index, datum) in document.data.iter().enumerate() {
            let (at, id, ty) = (datum.id.at, &datum.id.text, self.scope.variables[index].ty);
            if datum.value.is_none() && !looped.contains(id) {
                let (id, zero) = (quoted(id), ty.zero());
                let message = format!("{id} has no value, and starts as {zero}, not `undefined`");
                self.report.warning(NO_VALUE, at, message);
            }
            let value = datum.value.as_ref().and_then(|value| self.stored(index, value));
            lines.push(self.line(at, self.declaration(index, value.as_deref())));
        }
        for &(at, variable) in &self.payloads.read {
            lines.push(self.line(at, self.declaration(variable, None)));
        }
        lines
    }

    fn declaration(&self, variable: usize, value: Option<&str>) -> String {
        let variable = &self.scope.variables[variable];
        match (&variable.name, value.unwrap_or(variable.ty.zero())) {
            (name, "[]") => format!("var {name}: {}", variable.ty.name()),
            (name, value) => format!("var {name} = {value}"),
        }
    }
}
