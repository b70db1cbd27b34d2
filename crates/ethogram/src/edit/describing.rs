//! What a declaration is, in the words of its own text: for a hover, a completion and an outline.

use std::collections::HashMap;

use rowan::TextRange;
use serde::Serialize;

use super::syntax::{self, range, spelled};
use super::{At, Draft, Spot};
use crate::lang::kind::Kind::{self, *};
use crate::lang::tree::{Node, Parts};
use crate::source::Span;

/// What sort of thing a word stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum Category {
    Variant,
    Field,
    Variable,
    State,
    Label,
    Event,
    Constant,
    Function,
    Type,
    Machine,
    Test,
    Keyword,
}

/// A declaration with no body, or else a type.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Description {
    /// On one line.
    pub code: String,
    /// The comment above the declaration, or at the end of its line.
    pub comment: String,
}

/// An entry of a file's outline.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Symbol {
    pub name: String,
    pub category: Category,
    pub whole: Spot,
    /// That of its name.
    pub spot: Spot,
    pub children: Vec<Symbol>,
}

/// Describes any number of a draft's declarations.
pub(super) struct Describer<'a> {
    draft: &'a Draft,
    types: HashMap<Span, crate::value::Type>,
}

impl<'a> Describer<'a> {
    pub fn new(draft: &'a Draft) -> Self {
        // In a base or a template, the first is that of the code as it is written.
        Self { draft, types: draft.index().types.iter().rev().copied().collect() }
    }

    pub fn type_at(&self, span: Span) -> Option<String> {
        self.types.get(&span).map(|&ty| self.draft.module().type_name(ty))
    }

    pub fn describe(&self, declared: Span) -> Option<(Category, Description)> {
        let name = self.draft.name_node(declared)?;
        let (owner, written) = (name.parent()?, name.text());
        let category = category(&owner)?;
        let code = match (category, self.type_at(declared)) {
            (Category::Variable, Some(ty)) => format!("{written}: {ty}"),
            (Category::Variant, _) => format!("{}.{written}", syntax::owner(&owner)?.child(Name)?),
            _ => header(&owner),
        };
        // A constant may be a whole table.
        let cut = code.char_indices().nth(400).map(|(end, _)| format!("{}...", &code[..end]));
        let code = cut.unwrap_or(code);
        let is_item = !matches!(owner.kind(), Pattern | Bindings);
        let comment = is_item.then(|| comment(self.draft.text_of(declared.file), &owner));
        Some((category, Description { code, comment: comment.unwrap_or_default() }))
    }
}

impl Draft {
    /// What the name at a place means, or else the type of the value there.
    pub fn hover(&self, at: At) -> Option<(Spot, Description)> {
        let (describer, offset) = (Describer::new(self), self.offset(at));
        let named = self.name_at(offset).and_then(|name| {
            Some((self.spot(name), describer.describe(self.declaration(name))?.1))
        });
        named.or_else(|| {
            let name = self
                .tree()
                .token_at_offset(offset.into())
                .find_map(|it| it.parent().filter(|it| it.kind() == Name))?;
            let code = describer.type_at(Self::span(&name.parent()?))?;
            Some((self.spot(Self::span(&name)), Description { code, comment: String::new() }))
        })
    }

    /// The declarations of its own text that have names.
    pub fn outline(&self) -> Vec<Symbol> {
        self.symbols(self.tree().children())
    }

    fn symbols(&self, items: impl Iterator<Item = Node>) -> Vec<Symbol> {
        let symbol = |item: Node| {
            let (name, category) = (item.child(Name)?, category(&item)?);
            Some(Symbol {
                name: Some(spelled(&name)).filter(|it| !it.trim().is_empty())?,
                category,
                whole: self.spot(Self::span(&item)),
                spot: self.spot(Self::span(&name)),
                children: self.symbols(syntax::items(&item).into_iter()),
            })
        };
        items.filter(|it| it.kind() != Statement).filter_map(symbol).collect()
    }

    /// The `Name` that holds a span.
    pub(super) fn name_node(&self, span: Span) -> Option<Node> {
        let (tree, wanted) =
            (self.tree_of(span.file), TextRange::new(span.start.into(), span.end.into()));
        let found =
            tree.text_range().contains_range(wanted).then(|| tree.covering_element(wanted))?;
        found.ancestors().find(|it| it.kind() == Name)
    }
}

/// That of what a node declares, if it does.
fn category(owner: &Node) -> Option<Category> {
    let around = |keywords: &[Kind]| owner.ancestors().any(|it| syntax::declares(&it, keywords));
    Some(match (owner.kind(), owner.lead()) {
        (Variant, _) => Category::Variant,
        (Parameter, _) if around(&[Record, Event]) => Category::Field,
        (Parameter | Pattern | Bindings | Statement, _) => Category::Variable,
        (Declaration, Some(keyword)) => match keyword {
            Var | Shared => Category::Variable,
            State | Parallel | Final | Deep | History => Category::State,
            Label => Category::Label,
            Event => Category::Event,
            Const => Category::Constant,
            Fn | Extern => Category::Function,
            Enum | Record => Category::Type,
            Machine | Template => Category::Machine,
            Test => Category::Test,
            _ => return None,
        },
        _ => return None,
    })
}

/// A node up to its body, on one line and with no comments.
pub(super) fn header(node: &Node) -> String {
    let body = node.child(Body).filter(|_| !node.kind().is_expression());
    let end = body.map_or(range(node).end, |body| range(&body).start);
    let leaves = node.descendants_with_tokens().filter_map(|part| part.into_token());
    let mut code = String::new();
    for leaf in leaves.take_while(|it| usize::from(it.text_range().start()) < end) {
        match leaf.kind() {
            CloseParen | CloseSquare => {
                code = code.trim_end_matches([' ', ',']).to_owned() + leaf.text()
            }
            kind if !kind.is_trivia() => code += leaf.text(),
            _ if code.ends_with([' ', '(', '[']) => {}
            _ => code.push(' '),
        }
    }
    code.trim_end().into()
}

fn comment(text: &str, item: &Node) -> String {
    let (above, indent) =
        text[..range(item).start].rsplit_once('\n').unwrap_or(("", &text[..range(item).start]));
    if !indent.trim().is_empty() {
        return String::new();
    }
    let words = |line: &str| Some(line.trim().strip_prefix("//")?.trim().to_owned());
    let mut lines = Vec::from_iter(above.rsplit('\n').map_while(words));
    lines.reverse();
    let rest = text[range(item).end..].trim_start_matches([',', ';']);
    lines.extend(rest.split('\n').next().and_then(words));
    lines.join("\n")
}
