//! The values in an action, each with the type that its place wants, for a form with a field for each.

use serde::Serialize;

use super::Draft;
use super::describing::{Describer, header};
use super::syntax::{items, name_of};
use crate::lang::kind::Kind::*;
use crate::lang::quote_name;
use crate::lang::tree::{Node, Parts};

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub(super) struct Argument {
    name: String,
    pub ty: String,
    /// As it is written.
    value: String,
    /// All the values of its type, if they are few.
    choices: Vec<String>,
}

/// The words that an action starts with, and its values. It has none unless it is a call, an assignment,
/// a `wait` for a time or a condition, or an event that is sent.
pub(super) fn parts(statement: &Node) -> Option<(String, Vec<Node>)> {
    let (first, code) = (statement.first_child()?, Vec::from_iter(statement.expressions()));
    let sign = statement.leaves().find(|it| it.kind().is_assignment());
    match (statement.lead(), first.kind(), sign) {
        (Some(Every), ..) => {
            parts(items(statement).first().filter(|it| it.next_sibling().is_none())?)
        }
        (None, Call | Awaited, _) => Some((name_of(&first), first.expressions().collect())),
        (lead, _, Some(sign)) if lead == Some(sign.kind()) => {
            Some((format!("{} {sign}", header(&first)), code.get(1..)?.into()))
        }
        (Some(Wait), Time, _) => Some(("wait".into(), vec![first])),
        (Some(Wait), ..) if statement.has(Until) => Some(("wait until".into(), code)),
        (Some(verb @ (Send | Raise | Broadcast)), Message, _) => {
            let later =
                statement.all(Clause).flat_map(|it| it.children()).chain(statement.all(Time));
            let title = format!("{} {}", verb.spelling(), name_of(&first));
            Some((title, first.expressions().chain(later).collect()))
        }
        _ => None,
    }
}

pub(super) fn describe(value: &Node, draft: &Draft, describer: &Describer<'_>) -> Argument {
    let wanted = |holder: Node| {
        let (name, ty) = match (holder.kind(), value.kind()) {
            (_, Time) => ("time", "duration".into()),
            (Clause, _) => ("to", "agent".into()),
            (Statement, _) if holder.has(Until) => ("condition", "bool".into()),
            (Statement, _) => {
                let place =
                    holder.first_child()?.descendants().filter(|it| it.kind() == Name).last()?;
                ("value", describer.type_at(draft.declaration(Draft::span(&place)))?)
            }
            _ => {
                let called =
                    draft.name_node(draft.declaration(Draft::span(&holder.child(Name)?)))?;
                let position = holder.expressions().position(|it| it == *value)?;
                let parameter = called.parent()?.all(Parameter).nth(position)?;
                let ty = header(&parameter.child(Type)?);
                return Some((name_of(&parameter), ty.trim_start_matches([':', ' ']).into()));
            }
        };
        Some((name.into(), ty))
    };
    let (name, ty): (String, String) = value.parent().and_then(wanted).unwrap_or_default();
    let enums = draft.chart.enums.iter().filter(|it| quote_name(&it.name.text) == ty);
    let variants = enums.flat_map(|it| &it.variants).map(|it| quote_name(&it.name.text));
    let choices =
        if ty == "bool" { vec!["false".into(), "true".into()] } else { variants.collect() };
    Argument { name, ty, value: header(value), choices }
}
