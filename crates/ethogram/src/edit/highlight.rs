//! The colours of a text. They come from the tree, as only the parser knows a keyword from a name.

use crate::lang::kind::Kind;
use crate::lang::tree::{Leaf, Node, Parts};

/// A start and an end in UTF-16 units, which is how browsers count, and a class.
pub(super) type Highlight = (usize, usize, &'static str);

pub(super) fn all(tree: &Node) -> Vec<Highlight> {
    let mut end = 0;
    let leaves = tree.descendants_with_tokens().filter_map(|part| part.into_token());
    let highlight = |leaf: Leaf| {
        let start = end;
        end += leaf.text().encode_utf16().count();
        Some((start, end, class(&leaf).filter(|_| start < end)?))
    };
    leaves.filter_map(highlight).collect()
}

fn class(leaf: &Leaf) -> Option<&'static str> {
    use Kind::*;
    let parent = leaf.parent()?;
    match leaf.kind() {
        Comment => Some("comment"),
        Space | LineEnd => None,
        _ if parent.kind() == Name => name_class(&parent),
        Number | True | False | Nobody => Some("number"),
        Quoted | TextStart | TextMiddle | TextEnd => Some("text"),
        kind => (kind.is_keyword() || matches!(kind, Arrow | FatArrow)).then_some("keyword"),
    }
}

fn name_class(name: &Node) -> Option<&'static str> {
    use Kind::*;
    let owner = name.parent()?;
    let is_first = owner.child(Name).as_ref() == Some(name);
    match (owner.kind(), owner.lead()) {
        (Names | InState | AgentInState | Type | Spawned, _) => Some("state"),
        (Destination, _) if is_first => Some("state"),
        (Pattern | Message, _) if is_first => Some("event"),
        (Call, _) | (Declaration, Some(Fn | Extern)) => Some("function"),
        (Declaration, Some(Event | Defer)) => Some("event"),
        (Declaration, Some(Test | Import | Group)) => Some("text"),
        (Declaration, Some(Var | Const | Shared | Label)) => None,
        (Declaration, _) | (Statement, Some(Force)) => Some("state"),
        _ => None,
    }
}
