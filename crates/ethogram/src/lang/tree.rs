//! The syntax tree. Its text is exactly that of the file, mistakes included.

use super::kind::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Fsm {}

impl rowan::Language for Fsm {
    type Kind = Kind;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> Kind {
        Kind::ALL[usize::from(raw.0)]
    }

    fn kind_to_raw(kind: Kind) -> rowan::SyntaxKind {
        kind.into()
    }
}

impl From<Kind> for rowan::SyntaxKind {
    fn from(kind: Kind) -> Self {
        Self(kind as u16)
    }
}

pub(crate) type Node = rowan::SyntaxNode<Fsm>;
pub(crate) type Part = rowan::SyntaxElement<Fsm>;
pub(crate) type Leaf = rowan::SyntaxToken<Fsm>;

/// Questions about a node's direct children.
pub(crate) trait Parts {
    fn all(&self, kind: Kind) -> impl Iterator<Item = Node>;
    fn expressions(&self) -> impl Iterator<Item = Node>;
    /// The tokens, without spaces and comments.
    fn leaves(&self) -> impl Iterator<Item = Leaf>;

    fn child(&self, kind: Kind) -> Option<Node> {
        self.all(kind).next()
    }

    fn has(&self, token: Kind) -> bool {
        self.leaves().any(|leaf| leaf.kind() == token)
    }

    /// The kind of the first token.
    fn lead(&self) -> Option<Kind> {
        self.leaves().next().map(|leaf| leaf.kind())
    }

    fn is_half_read(&self) -> bool {
        self.child(Kind::Error).is_some()
    }
}

impl Parts for Node {
    fn all(&self, kind: Kind) -> impl Iterator<Item = Node> {
        self.children().filter(move |child| child.kind() == kind)
    }

    fn expressions(&self) -> impl Iterator<Item = Node> {
        self.children().filter(|child| child.kind().is_expression())
    }

    fn leaves(&self) -> impl Iterator<Item = Leaf> {
        let leaves = self.children_with_tokens().filter_map(|part| part.into_token());
        leaves.filter(|leaf| !leaf.kind().is_trivia())
    }
}
