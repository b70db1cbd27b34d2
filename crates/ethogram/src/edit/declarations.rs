//! Changes at the top level of a file.

use super::splice::Text;
use super::syntax::{self, declares, name_of, written};
use super::{Draft, Sort};
use crate::lang::kind::Kind::*;
use crate::lang::tree::Node;

pub(super) fn add_machine(text: &mut Text, tree: &Node, name: &str) -> Result<(), String> {
    if syntax::machine(tree, name).is_ok() {
        return Err(format!("there is a machine `{name}` already"));
    }
    append(text, &format!("machine {} {{ }}", written(name)?));
    Ok(())
}

/// It goes after the last of its sort, or else above the first machine, function or test.
pub(super) fn declare(
    text: &mut Text,
    draft: &Draft,
    sort: Sort,
    name: &str,
    fields: &str,
) -> Result<(), String> {
    let (module, spelled, fields) = (draft.module(), written(name)?, fields.trim());
    let (keyword, is_taken) = match sort {
        Sort::Event => (Event, module.events.iter().any(|it| &*it.name == name)),
        _ => (Extern, module.externs.iter().any(|it| &*it.name == name)),
    };
    if is_taken {
        return Err(format!("`{name}` is declared already"));
    }
    let line = match sort {
        Sort::Event if fields.is_empty() => format!("event {spelled}"),
        Sort::Event => format!("event {spelled}({fields})"),
        Sort::Function => format!("extern fn {spelled}({fields})"),
        Sort::Action => format!("extern action {spelled}({fields})"),
    };
    syntax::piece(&[], &line)?;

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

pub(super) fn delete_event(text: &mut Text, tree: &Node, name: &str) -> Result<(), String> {
    let found = tree.children().find(|it| declares(it, &[Event]) && name_of(it) == name);
    text.remove(&found.ok_or_else(|| format!("this file declares no event `{name}`"))?);
    Ok(())
}

fn append(text: &mut Text, item: &str) {
    while !text.0.is_empty() && !text.0.ends_with("\n\n") {
        text.0.push('\n');
    }
    text.0.extend([item, "\n"]);
}
