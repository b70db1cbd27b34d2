//! Infers the types of data and of fields.
//!
//! ECMAScript has one kind of number. What only ever gets whole numbers becomes an `int`, which is
//! exact wherever a double is; any other becomes a `float`. What gets its values only from the host is
//! known by how it is used.

use std::collections::{HashMap, VecDeque};

use super::payloads::{Message, Payloads};
use crate::document::{Action, Document, Expression};
use crate::expression::{Scope, Translator, Type};
use crate::limits;
use crate::problem::{NO_TYPE, Report};
use crate::syntax::Node;

/// How the value of an expression gets into a variable.
#[derive(Clone, Copy)]
enum Way {
    Whole,
    AsAnItem,
    ItemByItem,
}

type Store<'a> = (usize, Way, &'a Expression);

/// A value that fits no type is left for the writer to report.
pub(super) fn infer(
    document: &Document,
    payloads: &Payloads<'_>,
    messages: &[Message<'_>],
    scope: &mut Scope<'_>,
    report: &mut Report,
) {
    let stores = stores(document, payloads, messages, scope);
    widen(document, &stores, scope);
    for _ in 0..limits::HANDS {
        if !follow_hints(document, &stores, scope) {
            break;
        }
        widen(document, &stores, scope);
    }
    for &(at, variable) in &payloads.read {
        let ty = scope.variables[variable].ty;
        if ty != ty.settled() {
            let message =
                format!("nothing tells the type of this payload, so it is `{}`", ty.name());
            report.warning(NO_TYPE, at, message);
        }
    }
    scope.variables.iter_mut().for_each(|it| it.ty = it.ty.settled());
    widen(document, &stores, scope);
}

fn stores<'a>(
    document: &'a Document,
    payloads: &Payloads<'_>,
    messages: &[Message<'a>],
    scope: &mut Scope<'_>,
) -> Vec<Store<'a>> {
    let values = document.data.iter().enumerate();
    let mut stores =
        Vec::from_iter(values.filter_map(|(at, it)| Some((at, Way::Whole, it.value.as_ref()?))));
    for action in document.actions() {
        let (id, way, value) = match action {
            Action::Assign { id, index: None, value } => (id, Way::Whole, value),
            Action::Assign { id, value, .. } => (id, Way::AsAnItem, value),
            Action::Foreach { array, item, index, .. } => {
                index.iter().for_each(|id| scope.variables[scope.data[&*id.text]].ty = Type::Int);
                (item, Way::ItemByItem, array)
            }
            _ => continue,
        };
        stores.extend(scope.data.get(&*id.text).map(|&variable| (variable, way, value)));
    }
    let fields = payloads
        .fields
        .iter()
        .flat_map(|(&event, it)| it.iter().map(move |it| ((event, it.part), it.variable)));
    let fields: HashMap<_, _> = fields.collect();
    for (event, payload) in messages {
        stores.extend(
            payload.iter().map(|(part, value)| (fields[&(&**event, part)], Way::Whole, value)),
        );
    }
    stores
}

/// Widens each type until it holds all that is stored.
fn widen(document: &Document, stores: &[Store<'_>], scope: &mut Scope<'_>) {
    let mut readers = vec![Vec::new(); scope.variables.len()];
    for (index, (_, _, value)) in stores.iter().enumerate() {
        let read = value.tree.tree().into_iter().filter_map(|node| match node {
            Node::Event(part) => scope.reads[&(value.at, part)].clone().ok(),
            _ => scope.data.get(&*node.path()?).copied(),
        });
        read.for_each(|variable| readers[variable].push(index));
    }

    let mut queue: VecDeque<_> = (0..stores.len()).collect();
    let mut is_queued = vec![true; stores.len()];
    while let Some(index) = queue.pop_front() {
        is_queued[index] = false;
        let (variable, way, value) = stores[index];
        let Ok(code) = Translator::new(document, scope).translate(value) else { continue };
        let stored = match way {
            Way::Whole => Some(code.ty),
            Way::AsAnItem => code.ty.list(),
            Way::ItemByItem => code.item_type().ok(),
        };
        let ty = &mut scope.variables[variable].ty;
        if let Some(wider) = stored.and_then(|it| ty.widen(it)).filter(|it| it != ty) {
            *ty = wider;
            let readers = readers[variable].iter();
            queue.extend(readers.filter(|&&it| !std::mem::replace(&mut is_queued[it], true)));
        }
    }
}

/// Gives variables of no known type those that their uses suggest. Returns whether any has changed.
fn follow_hints(document: &Document, stores: &[Store<'_>], scope: &mut Scope<'_>) -> bool {
    if scope.variables.iter().all(|it| it.ty == it.ty.settled()) {
        return false;
    }
    let mut translator = Translator::new(document, scope);
    document.expressions().into_iter().for_each(|(_, it)| _ = translator.translate(it));
    for &(variable, way, value) in stores {
        let Ok(code) = translator.translate(value) else { continue };
        let suggested = match (way, translator.suggested_by(&translator.variable(variable))) {
            (Way::Whole, ty) => Some(ty),
            (Way::AsAnItem, Type::List(item)) => Some(*item),
            (Way::AsAnItem, _) => None,
            (Way::ItemByItem, ty) => ty.list(),
        };
        suggested.into_iter().for_each(|ty| translator.hint(&code, ty));
    }
    let mut has_changed = false;
    for (variable, hint) in translator.hints {
        let ty = &mut scope.variables[variable].ty;
        let wider = ty.widen(hint).unwrap_or(*ty);
        has_changed |= std::mem::replace(ty, wider) != wider;
    }
    has_changed
}
