//! Tells whether two conditions can hold at once, as far as their plain comparisons show.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use crate::source::Sources;
use crate::typed::{Expr, ExprKind};
use crate::value::{BinaryOp, UnaryOp, Word};

/// That `subject` compares with `bound` in one of these ways. A `bool` compares with 0.
struct Comparison<'a> {
    subject: &'a str,
    bound: Bound<'a>,
    outcomes: Vec<Ordering>,
}

#[derive(PartialEq)]
enum Bound<'a> {
    Number(f64),
    /// A variant, a text or the like, by its text. Two that differ are unequal.
    Constant(&'a str),
    Computed(&'a str),
}

/// Whether one of them is sure to be false when the other is true.
pub(super) fn are_exclusive(one: &Expr, other: &Expr, sources: &Sources) -> bool {
    let [ones, others] = [one, other].map(|it| comparisons(it, true, sources));
    ones.iter().take(MOST).any(|one| others.iter().take(MOST).any(|other| one.excludes(other)))
}

/// Each comparison of one condition meets each of the other, so only the first few are looked at.
const MOST: usize = 16;

/// What is known once the condition has this value.
fn comparisons<'a>(condition: &Expr, value: bool, sources: &'a Sources) -> Vec<Comparison<'a>> {
    let text = |expr: &Expr| sources.excerpt(expr.span);
    let compare = |subject, bound, holds: &[Ordering]| {
        let outcomes = [Less, Equal, Greater].into_iter().filter(|it| holds.contains(it) == value);
        Some(Comparison { subject: text(subject)?, bound, outcomes: outcomes.collect() })
    };
    let joint = if value { BinaryOp::And } else { BinaryOp::Or };
    let known = match &condition.kind {
        ExprKind::Unary(UnaryOp::Not, inner) => return comparisons(inner, !value, sources),
        ExprKind::Chain(first, rest) if rest.iter().all(|link| link.0 == joint) => {
            let parts = std::iter::once(&**first).chain(rest.iter().map(|link| &link.1));
            return parts.flat_map(|part| comparisons(part, value, sources)).collect();
        }
        ExprKind::Chain(left, rest) if rest.len() == 1 => {
            let (operator, right) = &rest[0];
            let bound = match right.kind {
                ExprKind::Constant(Word::Int(it) | Word::Duration(it)) => {
                    Some(Bound::Number(it as f64))
                }
                ExprKind::Constant(Word::Float(it)) => Some(Bound::Number(it.into())),
                ExprKind::Constant(_) => text(right).map(Bound::Constant),
                _ => text(right).map(Bound::Computed),
            };
            bound.zip(outcomes(*operator)).and_then(|(bound, holds)| compare(left, bound, holds))
        }
        _ => compare(condition, Bound::Number(0.0), &[Less, Greater]),
    };
    known.into_iter().collect()
}

fn outcomes(operator: BinaryOp) -> Option<&'static [Ordering]> {
    Some(match operator {
        BinaryOp::Equal => &[Equal],
        BinaryOp::NotEqual => &[Less, Greater],
        BinaryOp::Less => &[Less],
        BinaryOp::LessOrEqual => &[Less, Equal],
        BinaryOp::Greater => &[Greater],
        BinaryOp::GreaterOrEqual => &[Equal, Greater],
        _ => return None,
    })
}

impl Comparison<'_> {
    fn excludes(&self, other: &Self) -> bool {
        let are_apart = |low: &Self, high: &Self| {
            !low.outcomes.contains(&Greater) && !high.outcomes.contains(&Less)
        };
        self.subject == other.subject
            && match (&self.bound, &other.bound) {
                (ours, theirs) if ours == theirs => {
                    !self.outcomes.iter().any(|it| other.outcomes.contains(it))
                }
                (Bound::Number(ours), Bound::Number(theirs)) if ours < theirs => {
                    are_apart(self, other)
                }
                (Bound::Number(_), Bound::Number(_)) => are_apart(other, self),
                (Bound::Constant(_), Bound::Constant(_)) => {
                    self.outcomes == [Equal] && other.outcomes == [Equal]
                }
                _ => false,
            }
    }
}
