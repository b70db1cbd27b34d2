//! Arrays. They are tables in the module, never values: code only indexes, counts and loops.

use super::names::Meaning;
use super::{Coder, Hint, Operand, constant_of};
use crate::chart;
use crate::check::scope::{Array, Constant, Global};
use crate::source::Span;
use crate::typed::ExprKind;
use crate::value::{Type, Word};

impl<'c> Coder<'_, 'c> {
    fn named_array(&self, written: &chart::Expr) -> Option<Array> {
        if let chart::ExprKind::Name(name) = &written.kind
            && let Meaning::Global(Global::Constant(constant)) = self.meaning(name)?
            && let Constant::Array(array) = self.scope.constants[constant]?
        {
            return Some(array);
        }
        None
    }

    pub(super) fn is_array(&self, written: &chart::Expr) -> bool {
        matches!(written.kind, chart::ExprKind::List(_)) || self.named_array(written).is_some()
    }

    pub(super) fn array(&mut self, written: &'c chart::Expr) -> Option<Array> {
        if let chart::ExprKind::List(items) = &written.kind {
            return self.array_literal(items, written.span);
        }
        if let chart::ExprKind::Name(name) = &written.kind {
            self.resolve(name);
        }
        self.named_array(written).or_else(|| {
            let ty = self.value(written, Hint::Any)?.expr.ty;
            let message = format!("expected an array, found `{}`", self.scope.type_name(ty));
            let help = "name a constant array, or write one: `[a, b]`";
            self.report.refuse("E0303", written.span, message, help)
        })
    }

    fn array_literal(&mut self, items: &'c [chart::Expr], span: Span) -> Option<Array> {
        if items.is_empty() {
            return self.report.refuse(
                "E0303",
                span,
                "an array cannot be empty",
                "give it an element",
            );
        }
        let failures = self.report.failures();
        let items = self.values(items)?;
        let items = self.unify(items)?;
        let words = items.iter().map(|item| self.folded(item, failures)).collect::<Option<_>>()?;
        self.module.arrays.push(words);
        Some(Array { index: self.module.arrays.len() as u32 - 1, element: items[0].ty })
    }

    pub(super) fn array_as_value(&mut self, span: Span) -> Option<Operand> {
        let help = "keep it in a `const`, and use it with `[index]`, `for` or `len`";
        self.report.refuse("E0303", span, "an array is not a value", help)
    }

    pub(super) fn element(
        &mut self,
        array: &'c chart::Expr,
        index: &'c chart::Expr,
        span: Span,
    ) -> Option<Operand> {
        let (array, index) = (self.array(array), self.expect(index, Some(Type::Int)));
        let Array { index: array, element } = array?;
        let Some(Word::Int(position)) = constant_of(&index) else {
            return Some(Operand::new(
                ExprKind::Index { array, index: Box::new(index) },
                element,
                span,
            ));
        };
        let words = &self.module.arrays[array as usize];
        let Some(&word) = usize::try_from(position).ok().and_then(|position| words.get(position))
        else {
            let help = format!("the indices of this array run from 0 to {}", words.len() - 1);
            return self.report.refuse(
                "E0302",
                index.span,
                format!("index {position} is out of range"),
                help,
            );
        };
        Some(Operand::new(ExprKind::Constant(word), element, span))
    }

    pub(super) fn length(&mut self, array: &'c chart::Expr, span: Span) -> Option<Operand> {
        let array = self.array(array)?.index;
        Some(Operand::of(Word::Int(self.module.arrays[array as usize].len() as i64), span))
    }
}
