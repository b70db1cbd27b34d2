//! Executable content.

use roxmltree::Node;

use super::Reader;
use super::elements::name;
use crate::document::{Action, Branch, Datum, Expression, Text};
use crate::limits;
use crate::problem::{INVALID, PAST_LIMIT, quoted};
use crate::syntax;

/// ECMAScript's, which name no variable.
const RESERVED: &str = "break case catch class const continue debugger default do else enum export \
    extends finally for if import in instanceof null return super switch this throw try var while \
    with _event _name _sessionid _ioprocessors";

impl Reader<'_, '_> {
    pub(super) fn actions(&mut self, parent: Node) -> Vec<Action> {
        self.actions_at(parent, 1)
    }

    fn actions_at(&mut self, parent: Node, depth: usize) -> Vec<Action> {
        let children = self.children(parent).into_iter();
        children.filter_map(|child| self.action(child, parent, depth)).collect()
    }

    fn action(&mut self, element: Node, parent: Node, depth: usize) -> Option<Action> {
        let at = element.range().start;
        match name(element) {
            "raise" => self.raise(element),
            "send" => self.send(element),
            "cancel" => self.cancel(element),
            "log" => {
                let [label, value] = self.attributes(element, ["label", "expr"]);
                self.refuse_children(element);
                Some(Action::Log { at, label, value: value.map(Into::into) })
            }
            "assign" => self.assign(element),
            nesting @ ("if" | "foreach") if depth > limits::NESTING => {
                let message = format!("<{nesting}> is nested more than {} deep", limits::NESTING);
                self.report.error(PAST_LIMIT, at, message);
                None
            }
            "if" => Some(self.branches(element, depth)),
            "foreach" => self.foreach(element, depth),
            _ => {
                self.refuse(element, parent);
                None
            }
        }
    }

    fn assign(&mut self, element: Node) -> Option<Action> {
        let [location, expr] = self.attributes(element, ["location", "expr"]);
        let (location, value) =
            (self.required(element, "location", location), self.value(element, expr));
        let value = self.required(element, "expr", value)?.into();
        let Text { at, text } = location?;
        if let syntax::Node::Index(parts) = syntax::Node::parse(&text)
            && let [array, tree] = *parts
            && let Some(id) = array.path()
        {
            let index = Some(Expression { at, text, tree });
            return Some(Action::Assign { id: Text { at, text: id }, index, value });
        }
        Some(Action::Assign { id: Text { at, text }, index: None, value })
    }

    fn foreach(&mut self, element: Node, depth: usize) -> Option<Action> {
        let [array, item, index] = self.attributes(element, ["array", "item", "index"]);
        let (array, item) =
            (self.required(element, "array", array), self.required(element, "item", item));
        for id in item.iter().chain(&index) {
            let is_name =
                matches!(syntax::Node::parse(&id.text), syntax::Node::Name(it) if it == id.text);
            if !is_name || RESERVED.split_whitespace().any(|it| it == id.text) {
                let message = format!("{} cannot name a variable", quoted(&id.text));
                self.report.error(INVALID, id.at, message);
            }
            self.loop_variables.push(Datum { id: id.clone(), value: None, is_blank: false });
        }
        let actions = self.actions_at(element, depth + 1);
        Some(Action::Foreach { array: array?.into(), item: item?, index, actions })
    }

    fn branches(&mut self, element: Node, depth: usize) -> Action {
        let (mut branches, mut branch) = (Vec::new(), self.branch(element));
        for child in self.children(element) {
            if !matches!(name(child), "elseif" | "else") {
                branch.actions.extend(self.action(child, element, depth + 1));
            } else if branch.condition.is_none() {
                self.report.error(
                    INVALID,
                    child.range().start,
                    format!("<{}> follows <else>", name(child)),
                );
            } else {
                self.refuse_children(child);
                branches.push(std::mem::replace(&mut branch, self.branch(child)));
            }
        }
        branches.push(branch);
        Action::If(branches)
    }

    fn branch(&mut self, element: Node) -> Branch {
        let at = element.range().start;
        let condition = if name(element) == "else" {
            self.attributes(element, []);
            None
        } else {
            // The stand-in lets the rest of the branch be checked.
            let [condition] = self.attributes(element, ["cond"]);
            self.required(element, "cond", condition).or(Some(Text { at, text: "true".into() }))
        };
        Branch { at, condition: condition.map(Into::into), actions: Vec::new() }
    }
}
