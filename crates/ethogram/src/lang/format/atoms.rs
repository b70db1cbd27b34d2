//! The tree as a row of pieces that are never split, each with what its layout depends on.

use std::iter::successors;

use rowan::{NodeOrToken, WalkEvent};

use crate::lang::kind::Kind;
use crate::lang::tree::{Node, Part};

/// A token, a comment, or a whole text with the expressions in it.
pub(super) struct Atom<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The node that it is directly in.
    parent: Kind,
    /// Whether a space parts it from the atom before, on the same line.
    pub spaced: bool,
    /// The author's line breaks before it that are to be kept.
    pub breaks: usize,
    pub starts_item: bool,
    /// Whether a line that starts with it goes on from the one before.
    pub continues: bool,
    /// The kind of the next atom that is not a comment.
    pub next_code: Kind,
    /// For a `{`, the first and last atoms of what it is a body of. For any other, itself.
    pub owner: usize,
    pub last_of_owner: usize,
    /// Where it would end if only `breaks` broke lines. Only differences have a meaning.
    pub line: usize,
    pub column: usize,
}

impl Atom<'_> {
    pub fn opens(&self) -> bool {
        matches!(self.kind, Kind::OpenBrace | Kind::OpenParen | Kind::OpenSquare)
    }

    pub fn closes(&self) -> bool {
        matches!(self.kind, Kind::CloseBrace | Kind::CloseParen | Kind::CloseSquare)
    }

    fn is_spaced_after(&self, before: &Self) -> bool {
        use Kind::*;
        match (before.kind, self.kind) {
            (_, Comment) => true,
            (OpenParen | OpenSquare | Dot | DotDot, _) => false,
            (_, CloseParen | CloseSquare | Dot | DotDot | Comma | Semicolon | Colon) => false,
            (_, OpenParen) => self.parent == Parenthesized && before.parent != Unary,
            (_, OpenSquare) if self.parent == Index => false,
            _ => before.parent != Unary || before.kind == Comment,
        }
    }

    /// Whether it moves up to the line before, if the author began a line with it.
    fn joins(&self, before: &Self) -> bool {
        match self.kind {
            _ if before.kind == Kind::Comment || self.starts_item => false,
            Kind::OpenBrace | Kind::Else | Kind::Comma | Kind::Semicolon => true,
            _ => self.closes() && before.opens(),
        }
    }
}

pub(super) fn flatten<'a>(tree: &Node, text: &'a str) -> Vec<Atom<'a>> {
    let mut atoms: Vec<Atom> = Vec::new();
    // For each open node: its kind, its first atom, and the `{` of each of its bodies.
    let mut open: Vec<(Kind, usize, Vec<usize>)> = Vec::new();
    let (mut breaks, mut starts_item) = (0, false);
    let mut walk = tree.preorder_with_tokens();
    while let Some(event) = walk.next() {
        let (index, parent) = (atoms.len(), open.last().map_or(Kind::End, |node| node.0));
        let part = match event {
            WalkEvent::Enter(NodeOrToken::Node(node)) => {
                starts_item |= matches!(parent, Kind::File | Kind::Body);
                if let (Kind::Body, Some((.., bodies))) = (node.kind(), open.last_mut()) {
                    bodies.push(index);
                }
                open.push((node.kind(), index, Vec::new()));
                if node.kind() != Kind::Text {
                    continue;
                }
                walk.skip_subtree();
                node.into()
            }
            WalkEvent::Enter(token) => token,
            WalkEvent::Leave(NodeOrToken::Token(_)) => continue,
            WalkEvent::Leave(NodeOrToken::Node(_)) => {
                let Some((_, first, bodies)) = open.pop() else { continue };
                for brace in bodies {
                    (atoms[brace].owner, atoms[brace].last_of_owner) = (first, index - 1);
                }
                continue;
            }
        };
        match part.kind() {
            Kind::LineEnd => breaks += 1,
            Kind::Space => {}
            Kind::Semicolon if !separates(&part, &atoms, breaks) => {}
            kind => atoms.push(Atom {
                kind,
                text: text[part.text_range()].trim_end(),
                parent,
                spaced: false,
                breaks: std::mem::take(&mut breaks),
                starts_item: std::mem::take(&mut starts_item),
                continues: false,
                next_code: Kind::End,
                owner: index,
                last_of_owner: index,
                line: 0,
                column: 0,
            }),
        }
    }
    look_back(&mut atoms);
    look_ahead(&mut atoms);
    atoms
}

/// Whether a `;` is the last thing between two items, and no line break would do as well.
fn separates(semicolon: &Part, before: &[Atom], breaks_before: usize) -> bool {
    let after = successors(semicolon.next_sibling_or_token(), Part::next_sibling_or_token);
    let mut next = after.skip_while(|part| part.kind().is_trivia());
    let Some(NodeOrToken::Node(item)) = next.next() else { return false };
    before.last().is_some_and(|before| !before.opens())
        && (breaks_before == 0 || item.first_token().is_some_and(|it| it.kind() == Kind::OpenBrace))
}

fn look_back(atoms: &mut [Atom]) {
    for index in 1..atoms.len() {
        let [before, atom] = &mut atoms[index - 1..=index] else { continue };
        if atom.joins(before) {
            atom.breaks = 0;
        }
        atom.spaced = atom.is_spaced_after(before);
        atom.line = before.line + atom.breaks;
        atom.column = before.column + usize::from(atom.spaced) + atom.text.chars().count();
    }
}

fn look_ahead(atoms: &mut [Atom]) {
    let (mut next_code, mut continues) = (Kind::End, false);
    for atom in atoms.iter_mut().rev() {
        atom.next_code = next_code;
        // A comment is indented as the code after it is.
        if atom.kind != Kind::Comment {
            next_code = atom.kind;
            continues = !atom.starts_item
                && !matches!(atom.kind, Kind::OpenBrace | Kind::CloseBrace | Kind::Else);
        }
        atom.continues = continues;
    }
}
