//! Gives each `<data>` a name that `.fsm` can read, and a type.
//!
//! ECMAScript has one kind of number. A datum that only ever gets whole numbers becomes an `int`,
//! which is exact wherever a double is; any other becomes a `float`.

use std::collections::{HashMap, HashSet, VecDeque};

use ethogram::quote_name;

use super::defaults::FLAGS;
use crate::document::{Action, Document};
use crate::expression::{self, Type, Variable, Variables};
use crate::problem::{INVALID, Report, quoted};

/// Bare words that would open another kind of expression.
const OPERATORS: [&str; 3] = ["in", "await", "spawn"];

pub(super) fn variables<'a>(document: &'a Document, report: &mut Report) -> Variables<'a> {
    let mut taken: HashSet<_> = document.data.iter().map(|datum| datum.id.text.clone()).collect();
    let mut variables = Variables::new();
    for (index, datum) in document.data.iter().enumerate() {
        let id = &*datum.id.text;
        if variables.contains_key(id) {
            report.error(
                INVALID,
                datum.id.at,
                format!("an earlier <data> has the id {}", quoted(id)),
            );
            continue;
        }
        let name = if is_usable(id) { id.into() } else { rename(id, index, &mut taken) };
        variables.insert(id, Variable { name, ty: Type::Unknown, index });
    }
    infer(document, &mut variables);
    variables
}

/// In an expression, a name in quotes would be a text.
fn is_usable(name: &str) -> bool {
    quote_name(name) == name && !OPERATORS.contains(&name) && !FLAGS.contains(&name)
}

fn rename(id: &str, index: usize, taken: &mut HashSet<String>) -> String {
    let letters = id.chars().map(|it| if is_usable(&format!("_{it}")) { it } else { '_' });
    let word: String = letters.collect();
    let numbered = (index..).map(|number| format!("_{word}_{number}"));
    let mut names = [format!("{word}_")].into_iter().chain(numbered);
    names.find(|name| is_usable(name) && taken.insert(name.clone())).unwrap_or_default()
}

/// Widens each type until it holds all that is assigned. A value that cannot fit is left for the
/// writer to report.
fn infer(document: &Document, variables: &mut Variables) {
    let initial = document.data.iter().filter_map(|it| Some((&it.id, it.value.as_ref()?)));
    let assigned = document.actions().into_iter().filter_map(|action| match action {
        Action::Assign { location, value } => Some((location, value)),
        _ => None,
    });
    let assignments: Vec<_> =
        initial.chain(assigned).map(|(to, from)| (&*to.text, &*from.text)).collect();
    let mut readers = HashMap::<&str, Vec<usize>>::new();
    for (index, (_, value)) in assignments.iter().enumerate() {
        expression::words(value).for_each(|word| readers.entry(word).or_default().push(index));
    }

    let mut queue: VecDeque<_> = (0..assignments.len()).collect();
    let mut is_queued = vec![true; assignments.len()];
    while let Some(index) = queue.pop_front() {
        is_queued[index] = false;
        let (id, value) = assignments[index];
        let Ok(value) = expression::translate(value, document, variables) else { continue };
        let Some(variable) = variables.get_mut(id) else { continue };
        if let (Type::Unknown, Type::Bool | Type::Int | Type::Float) | (Type::Int, Type::Float) =
            (variable.ty, value.ty)
        {
            variable.ty = value.ty;
            let readers = readers.get(id).into_iter().flatten();
            queue.extend(readers.filter(|&&it| !std::mem::replace(&mut is_queued[it], true)));
        }
    }
    variables.values_mut().filter(|it| it.ty == Type::Unknown).for_each(|it| it.ty = Type::Int);
}
