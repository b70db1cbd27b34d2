//! Attributes and children, and what tells an editor's annotation from something that must run.

use roxmltree::Node;

use super::Reader;
use crate::document::Text;
use crate::problem::{ANNOTATION, INVALID, UNSUPPORTED, quoted};

pub(super) const SCXML: &str = "http://www.w3.org/2005/07/scxml";
const XINCLUDE: &str = "http://www.w3.org/2001/XInclude";

/// Qt Creator annotates every element, executable content included.
const QT_CREATOR: &str = "http://www.qt.io/2015/02/scxml-ext";

/// Charts that are typed by hand often leave the namespace out.
pub(super) fn is_scxml(element: Node) -> bool {
    matches!(element.tag_name().namespace(), None | Some(SCXML | ""))
}

pub(super) fn name<'a>(element: Node<'a, '_>) -> &'a str {
    element.tag_name().name()
}

impl Reader<'_, '_> {
    /// The values of `names`, of which a blank one counts as absent. Any other attribute is
    /// refused, unless a namespace marks it as an annotation.
    pub(super) fn attributes<const N: usize>(
        &mut self,
        element: Node,
        names: [&str; N],
    ) -> [Option<Text>; N] {
        let mut values = [const { None }; N];
        for attribute in
            element.attributes().filter(|it| it.namespace().is_none_or(|it| it == SCXML))
        {
            let (at, text) = (attribute.range().start, attribute.value().trim());
            match names.iter().position(|&name| name == attribute.name()) {
                _ if text.is_empty() => {}
                Some(index) => values[index] = Some(Text::new(at, text)),
                None => {
                    let (attribute, element) = (quoted(attribute.name()), name(element));
                    let message =
                        format!("the attribute {attribute} of <{element}> is not supported");
                    self.report.error(UNSUPPORTED, at, message);
                }
            }
        }
        values
    }

    pub(super) fn required<T>(
        &mut self,
        element: Node,
        attribute: &str,
        value: Option<T>,
    ) -> Option<T> {
        if value.is_none() {
            let message = format!("<{}> needs `{attribute}`", name(element));
            self.report.error(INVALID, element.range().start, message);
        }
        value
    }

    pub(super) fn one_of(
        &mut self,
        value: Option<Text>,
        what: &str,
        choices: &[&'static str],
    ) -> Option<&'static str> {
        let Text { at, text } = value?;
        let choice = choices.iter().copied().find(|&choice| choice == text);
        if choice.is_none() {
            let (text, choices) = (quoted(&text), choices.join("` or `"));
            self.report.error(
                UNSUPPORTED,
                at,
                format!("the {what} {text} is not supported; use `{choices}`"),
            );
        }
        choice
    }

    /// The SCXML elements in `parent`, which may hold no text.
    pub(super) fn children<'a, 'i>(&mut self, parent: Node<'a, 'i>) -> Vec<Node<'a, 'i>> {
        if let Some(Text { at, text }) = text(parent) {
            self.report.error(
                INVALID,
                at,
                format!("stray text {} in <{}>", quoted(&text), name(parent)),
            );
        }
        self.elements(parent)
    }

    fn elements<'a, 'i>(&mut self, parent: Node<'a, 'i>) -> Vec<Node<'a, 'i>> {
        let (own, foreign): (Vec<_>, _) =
            parent.children().filter(Node::is_element).partition(|&it| is_scxml(it));
        foreign.into_iter().for_each(|element| self.foreign(element, parent));
        own
    }

    /// In executable content, an element of another namespace is a custom action. A transition
    /// holds such content, but is also drawn, so there it may as well be an annotation.
    fn foreign(&mut self, element: Node, parent: Node) {
        match (element.tag_name().namespace(), name(parent)) {
            (Some(QT_CREATOR), _) => {}
            (Some(XINCLUDE), _)
            | (_, "onentry" | "onexit" | "if" | "foreach" | "data" | "assign" | "content") => {
                self.refuse(element, parent);
            }
            (_, "transition") => {
                let message =
                    format!("<{}> is taken for an annotation, and does not run", name(element));
                self.report.warning(ANNOTATION, element.range().start, message);
            }
            _ => {}
        }
    }

    pub(super) fn refuse(&mut self, element: Node, parent: Node) {
        let message = format!("<{}> is not supported in <{}>", name(element), name(parent));
        self.report.error(UNSUPPORTED, element.range().start, message);
    }

    pub(super) fn refuse_children(&mut self, parent: Node) {
        self.children(parent).into_iter().for_each(|child| self.refuse(child, parent));
    }

    /// A value is either the `expr` of an element or its text.
    pub(super) fn value(&mut self, element: Node, expr: Option<Text>) -> Option<Text> {
        if expr.is_some() {
            self.refuse_children(element);
            return expr;
        }
        self.elements(element).into_iter().for_each(|child| self.refuse(child, element));
        text(element)
    }
}

fn text(element: Node) -> Option<Text> {
    let pieces = || element.children().filter(Node::is_text);
    let first = pieces().find(|it| it.text().is_some_and(|text| !text.trim().is_empty()))?;
    let text: String = pieces().filter_map(|it| it.text()).collect();
    let written = &element.document().input_text()[first.range()];
    Some(Text::new(first.range().end - written.trim_start().len(), text.trim()))
}
