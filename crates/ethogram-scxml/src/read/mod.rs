//! From XML to a [`Document`].
//!
//! Each element is read with the list of attributes that it may have, and each child is either
//! read or refused, so nothing can be passed over by accident. Reading goes on after a refusal.

mod actions;
mod elements;
mod states;
mod xml;

use std::path::Path;

use ethogram::StateKind;
use roxmltree::Node;

use crate::document::{Document, ROOT, Transition};
use crate::problem::{INVALID, MALFORMED, Report, quoted};

struct Reader<'r, 'a> {
    document: Document,
    binds_late: bool,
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
    let mut reader = Reader { document: Document::default(), binds_late: false, report };
    reader.root(root, file);
    reader.resolve_targets();
    reader.name_the_nameless();
    Some(reader.document)
}

impl Reader<'_, '_> {
    fn root(&mut self, root: Node, file: &str) {
        // `profile` is what the drafts called `datamodel`.
        let [name, initial, datamodel, profile, binding, _] = self
            .attributes(root, ["name", "initial", "datamodel", "profile", "binding", "version"]);
        self.one_of(datamodel.or(profile), "data model", &["ecmascript", "null"]);
        self.binds_late = self.one_of(binding, "binding", &["early", "late"]) == Some("late");
        let stem = Path::new(file).file_stem().and_then(|stem| stem.to_str());
        let name = name.map_or_else(|| stem.unwrap_or("Machine").into(), |name| name.text);
        self.add_state(root, name, StateKind::Normal, None);
        self.members(root, ROOT, initial, 0);
        if self.document.states[ROOT].children.is_empty() {
            self.report.error(INVALID, root.range().start, "<scxml> has no states");
        }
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
