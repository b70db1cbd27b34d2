//! Machines, events, externs and variables: listing, adding, changing and deleting their declarations.

use std::ops::Range;

use serde::Serialize;

use super::describing::{Describer, header};
use super::splice::Text;
use super::syntax::{self, body, declares, has_comment, is_state, items, name_of, range, written};
use super::{At, Draft, Sort};
use crate::lang::kind::Kind::*;
use crate::lang::quote_name;
use crate::lang::tree::{Node, Part, Parts};

/// A declaration in the draft's own text, in the parts that a form shows.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub(super) struct Declared {
    /// That of its name.
    at: At,
    name: String,
    written: String,
    sort: Sort,
    /// Those that hold it.
    machine: Option<String>,
    state: Option<String>,
    /// What is between its brackets.
    fields: String,
    /// A variable's type or an extern's result, as it is written.
    ty: String,
    /// A variable's type, even where none is written.
    inferred: String,
    value: String,
}

fn sort_of(node: &Node) -> Option<Sort> {
    Some(match (node.kind(), node.lead()) {
        (Parameter, _) if declares(&node.parent()?, &[Machine]) => Sort::Parameter,
        (Declaration, Some(Var)) => Sort::Variable,
        (Declaration, Some(Event)) => Sort::Event,
        (Declaration, Some(Extern)) if node.has(Action) => Sort::Action,
        (Declaration, Some(Extern)) => Sort::Function,
        _ => return None,
    })
}

pub(super) fn all(draft: &Draft) -> Vec<Declared> {
    let describer = Describer::new(draft);
    let declared = |node: Node| {
        let (sort, name) = (sort_of(&node)?, node.child(Name)?);
        let around =
            |wanted: fn(&Node) -> bool| node.ancestors().find(wanted).map(|it| name_of(&it));
        let ty = node.child(Type).map(|it| header(&it)).unwrap_or_default();
        Some(Declared {
            at: draft.place(&name),
            name: name_of(&node),
            written: quote_name(&name_of(&node)),
            sort,
            machine: around(|it| declares(it, &[Machine])),
            state: around(is_state),
            fields: Vec::from_iter(node.all(Parameter).map(|it| header(&it))).join(", "),
            ty: ty.trim_start_matches([':', '-', '>', ' ']).into(),
            inferred: describer.type_at(Draft::span(&name)).unwrap_or_default(),
            value: node.expressions().next().map(|it| header(&it)).unwrap_or_default(),
        })
    };
    draft.tree().descendants().filter_map(declared).collect()
}

pub(super) fn add_machine(text: &mut Text, tree: &Node, name: &str) -> Result<(), String> {
    if syntax::machine(tree, name).is_ok() {
        return Err(format!("there is a machine `{name}` already"));
    }
    append(text, &format!("machine {} {{ }}", written(name)?));
    Ok(())
}

/// Its name and then `rest`, if that makes one declaration of the sort.
fn named(sort: Sort, name: &str, rest: &str) -> Result<String, String> {
    let named = written(name)? + rest;
    let around: &[&str] = if keywords(sort) == "var " { &["machine M"] } else { &[] };
    syntax::piece(around, &format!("{}{named}", keywords(sort)))?;
    Ok(named)
}

fn keywords(sort: Sort) -> &'static str {
    match sort {
        Sort::Event => "event ",
        Sort::Function => "extern fn ",
        Sort::Action => "extern action ",
        Sort::Variable | Sort::Parameter => "var ",
    }
}

/// It goes after the last of its sort, or else above the first machine, function or test.
pub(super) fn declare(
    text: &mut Text,
    draft: &Draft,
    sort: Sort,
    name: &str,
    rest: &str,
) -> Result<(), String> {
    let module = draft.module();
    let (keyword, is_taken) = match sort {
        Sort::Event => (Event, module.events.iter().any(|it| &*it.name == name)),
        _ => (Extern, module.externs.iter().any(|it| &*it.name == name)),
    };
    if is_taken {
        return Err(format!("`{name}` is declared already"));
    }
    let line = keywords(sort).to_owned() + &named(sort, name, rest)?;

    let items = || draft.tree().children();
    if let Some(last) = items().filter(|it| declares(it, &[keyword])).last() {
        text.add_line(&last, &line);
    } else if let Some(code) = items().find(|it| declares(it, &[Machine, Fn, Test])) {
        match code.prev_sibling() {
            Some(above) => text.add_line(&above, &format!("\n{line}")),
            None => text.insert(text.with_comments(&code).start, &format!("{line}\n\n")),
        }
    } else {
        append(text, &line);
    }
    Ok(())
}

/// A variable or a parameter goes after the machine's others.
pub(super) fn add_variable(
    text: &mut Text,
    machine: &Node,
    sort: Sort,
    name: &str,
    rest: &str,
) -> Result<(), String> {
    // In code, a name in quotes would be a text.
    if written(name)? != name {
        return Err(format!(
            "a variable cannot be called `{name}`; use one word that the language does not"
        ));
    }
    let (named, variables) =
        (named(sort, name, rest)?, items(machine).into_iter().filter(|it| declares(it, &[Var])));
    if machine.all(Parameter).chain(variables.clone()).any(|it| name_of(&it) == name) {
        return Err(format!("`{name}` is declared already"));
    }
    let opener = machine.leaves().find(|it| it.kind() == OpenParen);
    match (sort, machine.all(Parameter).last(), opener) {
        (Sort::Parameter, Some(last), _) => text.insert(range(&last).end, &format!(", {named}")),
        (Sort::Parameter, _, Some(opener)) => text.insert(opener.text_range().end().into(), &named),
        (Sort::Parameter, ..) => text.insert(rest_of(machine).start, &format!("({named})")),
        _ => text.add(&body(machine)?, variables.last().as_ref(), &format!("var {named}")),
    }
    Ok(())
}

/// What follows its name and the earlier names beside that.
fn rest_of(node: &Node) -> Range<usize> {
    let is_name = |part: &Part| matches!(part.kind(), Name | FormerNames);
    let parts = node.children_with_tokens().filter(|it| !it.kind().is_trivia());
    let last = parts.skip_while(|it| !is_name(it)).take_while(is_name).last();
    last.map_or(range(node).end, |it| it.text_range().end().into())..range(node).end
}

pub(super) fn redeclare(text: &mut Text, node: &Node, rest: &str) -> Result<(), String> {
    let (sort, old) = (sort_of(node).ok_or("nothing is declared there")?, rest_of(node));
    named(sort, &name_of(node), rest)?;
    if has_comment(node) || node.all(FormerNames).any(|it| range(&it).start >= old.start) {
        return Err("that has more in it than the form shows; change it in the text".into());
    }
    text.replace(old, rest);
    Ok(())
}

/// Code that names it is left for the checker to point at.
pub(super) fn undeclare(text: &mut Text, node: &Node) -> Result<(), String> {
    if sort_of(node).ok_or("nothing is declared there")? != Sort::Parameter {
        text.remove(node);
        return Ok(());
    }
    let is_parameter = |it: &Node| it.kind() == Parameter;
    let brackets = node.parent().into_iter().flat_map(|it| Vec::from_iter(it.leaves()));
    let brackets = brackets.filter(|it| matches!(it.kind(), OpenParen | CloseParen));
    let part = match (
        node.prev_sibling().filter(is_parameter),
        node.next_sibling().filter(is_parameter),
    ) {
        (_, Some(next)) => range(node).start..range(&next).start,
        (Some(previous), _) => range(&previous).end..range(node).end,
        _ => brackets
            .map(|it| it.text_range())
            .reduce(|a, b| a.cover(b))
            .map_or(range(node), Into::into),
    };
    text.replace(part, "");
    Ok(())
}

fn append(text: &mut Text, item: &str) {
    while !text.0.is_empty() && !text.0.ends_with("\n\n") {
        text.0.push('\n');
    }
    text.0.extend([item, "\n"]);
}
