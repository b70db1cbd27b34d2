//! From XML to a [`Document`].
//!
//! Each element is read with the list of attributes that it may have, and each child is either
//! read or refused, so nothing can be passed over by accident. Reading goes on after a refusal.

mod actions;
mod elements;
mod mail;
mod states;
mod xml;

use std::collections::HashSet;
use std::path::Path;

use ethogram::StateKind;
use roxmltree::Node;

use crate::document::{Datum, Document, ROOT, Transition};
use crate::problem::{INVALID, MALFORMED, Report, quoted};

struct Reader<'r, 'a> {
    document: Document,
    binds_late: bool,
    /// A `<foreach>` declares those that no `<data>` does.
    loop_variables: Vec<Datum>,
    report: &'r mut Report<'a>,
}

pub(crate) fn document(file: &str, text: &str, report: &mut Report) -> Option<Document> {
    let xml = xml::parse(text, report)?;
    let root = xml.root_element();
    if !elements::is_scxml(root) || root.tag_name().name() != "scxml" {
        let message = format!("the root must be <scxml>, in the namespace {}", elements::SCXML);
        report.error(MALFORMED, root.range().start, message);
        return None;
    }
    let mut reader = Reader {
        document: Document::default(),
        binds_late: false,
        loop_variables: Vec::new(),
        report,
    };
    reader.root(root, file);
    reader.declare_loop_variables();
    reader.resolve_targets();
    reader.name_the_nameless();
    Some(reader.document)
}

impl Reader<'_, '_> {
    fn root(&mut self, root: Node, file: &str) {
        // `profile` is what the drafts called `datamodel`.
        let [name, initial, datamodel, profile, binding, _] = self
            .attributes(root, ["name", "initial", "datamodel", "profile", "binding", "version"]);
        self.binds_late = self.one_of(binding, "binding", &["early", "late"]) == Some("late");
        let stem = Path::new(file).file_stem().and_then(|stem| stem.to_str());
        self.document.name = name.map(|name| name.text);
        let name = self.document.name.as_deref().or(stem).unwrap_or("Machine").into();
        self.add_state(root, name, StateKind::Normal, None);
        self.members(root, ROOT, initial, 0);
        if self.document.states[ROOT].children.is_empty() {
            self.report.error(INVALID, root.range().start, "<scxml> has no states");
        }
        // With no expressions, a chart means the same in any data model.
        if !self.document.expressions().is_empty() {
            self.one_of(datamodel.or(profile), "data model", &["ecmascript", "null"]);
        }
    }

    fn declare_loop_variables(&mut self) {
        let data = &mut self.document.data;
        let mut ids: HashSet<_> = data.iter().map(|datum| datum.id.text.clone()).collect();
        data.extend(self.loop_variables.drain(..).filter(|it| ids.insert(it.id.text.clone())));
    }

    fn resolve_targets(&mut self) {
        let Document { states, ids, .. } = &mut self.document;
        let mut resolve = |transition: &mut Transition| {
            let Some(written) = &transition.target_ids else { return };
            for id in written.text.split_whitespace() {
                match ids.get(id) {
                    Some(&target) => transition.targets.push(target),
                    None => self.report.error(
                        INVALID,
                        written.at,
                        format!("no state has the id {}", quoted(id)),
                    ),
                }
            }
        };
        for state in states {
            state.transitions.iter_mut().chain([&mut state.initial]).for_each(&mut resolve);
        }
    }

    fn name_the_nameless(&mut self) {
        let Document { states, ids, .. } = &mut self.document;
        let mut names = (1_usize..).map(|number| format!("unnamed_{number}"));
        for state in states.iter_mut().filter(|state| state.id.is_empty()) {
            state.id = names.find(|name| !ids.contains_key(name)).unwrap_or_default();
        }
    }
}
