//! Picks the instructions that know their types, and jumps that need no `bool` in between.

use super::emitter::Emitter;
use super::expressions::is_pure;
use super::has_shortcuts;
use crate::program::formula::{self, Inputs};
use crate::program::{Address, Column, Comparison, Computation, Op, Operands, Register, Variable};
use crate::typed::{Expr, ExprKind, Place};
use crate::value::{BinaryOp, Function, Type, UnaryOp, Word};

/// An expression with one operator.
fn binary(expr: &Expr) -> Option<(&Expr, BinaryOp, &Expr)> {
    match &expr.kind {
        ExprKind::Chain(left, rest) if rest.len() == 1 => Some((left, rest[0].0, &rest[0].1)),
        _ => None,
    }
}

fn constant(expr: &Expr) -> Option<Word> {
    if let ExprKind::Constant(word) = expr.kind { Some(word) } else { None }
}

/// The constant by which an expression multiplies `dt`, if that is all it does.
fn rate(expr: &Expr) -> Option<f32> {
    match binary(expr).map(|(left, operator, right)| (&left.kind, operator, &right.kind)) {
        Some((&ExprKind::Constant(Word::Float(rate)), BinaryOp::Multiply, ExprKind::Dt))
        | Some((ExprKind::Dt, BinaryOp::Multiply, &ExprKind::Constant(Word::Float(rate)))) => {
            Some(rate)
        }
        _ => matches!(expr.kind, ExprKind::Dt).then_some(1.0),
    }
}

/// The bits that a wide column holds for a constant.
fn wide_bits(word: Word) -> Option<i64> {
    match word {
        Word::Int(bits) | Word::Duration(bits) => Some(bits),
        Word::Text(symbol) => Some(symbol.0 as i64),
        Word::Agent(None) => Some(0),
        _ => None,
    }
}

impl<'a> Emitter<'a> {
    /// The column of an expression that only reads a variable.
    fn column(&self, expr: &Expr) -> Option<Column> {
        let ExprKind::Read(Place::Variable(variable)) = expr.kind else { return None };
        Some(self.program.variables[variable as usize].column)
    }

    pub fn load(&self, variable: u32, to: Register) -> Op {
        let Variable { column, ty, .. } = self.program.variables[variable as usize];
        match ty {
            Type::Float if has_shortcuts() => Op::LoadFloat { to, column },
            Type::Int if has_shortcuts() => Op::LoadInt { to, column },
            Type::Duration if has_shortcuts() => Op::LoadDuration { to, column },
            _ => Op::Load { to, column, ty },
        }
    }

    pub fn store(&mut self, variable: u32, value: &'a Expr) {
        let column = self.program.variables[variable as usize].column;
        let typed = has_shortcuts().then(|| self.typed_store(column, value)).flatten();
        let op = typed.unwrap_or_else(|| Op::Store { column, from: self.operand(value) });
        self.emit(op);
    }

    fn typed_store(&mut self, column: Column, value: &'a Expr) -> Option<Op> {
        let change = binary(value).filter(|&(left, _, right)| {
            left.ty == value.ty && self.column(left) == Some(column) && is_pure(right)
        });
        let change = change.map(|(_, operator, by)| (operator, by, constant(by)));
        Some(match (value.ty, constant(value), change) {
            (_, Some(Word::Float(float)), _) => Op::StoreNarrow { column, bits: float.to_bits() },
            (_, Some(Word::Bool(flag)), _) => {
                Op::StoreNarrow { column, bits: if flag { !0 } else { 0 } }
            }
            (_, Some(word), _) => Op::StoreWide { column, bits: wide_bits(word)? },
            (_, _, Some((BinaryOp::Add, _, Some(Word::Int(by))))) => Op::Count { column, by },
            (_, _, Some((BinaryOp::Subtract, _, Some(Word::Int(by))))) => {
                Op::Count { column, by: by.wrapping_neg() }
            }
            (Type::Float, _, Some((BinaryOp::Add, by, _))) => match rate(by) {
                Some(rate) => Op::Advance { column, rate },
                None => Op::RaiseFloat { column, by: self.operand(by) },
            },
            (Type::Float, _, Some((BinaryOp::Subtract, by, _))) => match rate(by) {
                Some(rate) => Op::Advance { column, rate: -rate },
                None => Op::LowerFloat { column, by: self.operand(by) },
            },
            (Type::Float, ..) => Op::StoreFloat { column, from: self.operand(value) },
            _ => return None,
        })
    }

    /// One instruction for a chain that multiplies a variable, and perhaps a constant, by `dt`.
    pub fn stride(&self, first: &Expr, rest: &[(BinaryOp, Expr)], to: Register) -> Option<Op> {
        let (by, variable) = match (constant(first), rest) {
            (_, [_]) => (1.0, first),
            (Some(Word::Float(by)), [(_, variable), _]) => (by, variable),
            (_, [(_, Expr { kind: ExprKind::Constant(Word::Float(by)), .. }), _]) => (*by, first),
            _ => return None,
        };
        let is_stride = matches!(rest.last()?.1.kind, ExprKind::Dt)
            && rest.iter().all(|(operator, right)| is_product(first.ty, *operator, right));
        Some(Op::Stride { to, column: self.column(variable).filter(|_| is_stride)?, by })
    }

    pub fn unary(&mut self, operator: UnaryOp, value: &'a Expr, to: Register) -> Op {
        let from = self.operand(value);
        match formula::of_unary(operator, &[value.ty]).filter(|_| has_shortcuts()) {
            Some(formula) => Op::Formula { inputs: Inputs { to, from: [from, 0, 0] }, formula },
            None => Op::Compute { to, what: Computation::Unary(operator, from) },
        }
    }

    pub fn builtin(&mut self, function: Function, values: &'a [Expr], to: Register) -> Op {
        let types = Vec::from_iter(values.iter().map(|it| it.ty));
        let Some(formula) = formula::of_function(function, &types).filter(|_| has_shortcuts())
        else {
            return Op::Compute {
                to,
                what: Computation::Builtin(function, self.arguments(values)),
            };
        };
        let (mut from, are_pure) = ([0; 3], values.iter().all(is_pure));
        for (register, value) in from.iter_mut().zip(values) {
            *register = if are_pure { self.operand(value) } else { self.arguments([value]).first };
        }
        Op::Formula { inputs: Inputs { to, from }, formula }
    }

    /// Applies an operator to two expressions. `to` is written only after both have been read.
    pub fn apply(&mut self, left: &'a Expr, operator: BinaryOp, right: &'a Expr, to: Register) {
        let op = match constant(left) {
            Some(Word::Float(by)) if is_product(Type::Float, operator, right) => {
                Op::ScaleFloat { to, from: self.operand(right), by }
            }
            _ if is_pure(right) => {
                let from = self.operand(left);
                self.operation((from, left.ty), operator, right, to)
            }
            _ => {
                let types = (left.ty, right.ty);
                let (left, right) = self.pair(left, right);
                arithmetic(operator, types, Operands { to, left, right })
            }
        };
        self.emit(op);
    }

    /// The same where the left operand is in a register already.
    pub fn operation(
        &mut self,
        (from, ty): (Register, Type),
        operator: BinaryOp,
        right: &'a Expr,
        to: Register,
    ) -> Op {
        match right.kind {
            ExprKind::Dt if is_product(ty, operator, right) => Op::TimesDt { to, from },
            ExprKind::Constant(Word::Float(by)) if is_product(ty, operator, right) => {
                Op::ScaleFloat { to, from, by }
            }
            _ => {
                let operands = Operands { to, left: from, right: self.operand(right) };
                arithmetic(operator, (ty, right.ty), operands)
            }
        }
    }

    /// Jumps, to where `land` says, if the condition gives `is`.
    pub fn jump_when(&mut self, condition: &'a Expr, is: bool) -> Vec<Address> {
        let mut jumps = Vec::new();
        self.nested(condition.span, |this| this.scoped(|this| jumps = this.jumps(condition, is)));
        jumps
    }

    fn jumps(&mut self, condition: &'a Expr, is: bool) -> Vec<Address> {
        match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, inner) => self.jump_when(inner, !is),
            ExprKind::Chain(first, rest)
                if matches!(rest.first(), Some((BinaryOp::And | BinaryOp::Or, _))) =>
            {
                // One operand that gives this decides the whole.
                let decisive = rest[0].0 == BinaryOp::Or;
                let (mut decided, mut last) = (Vec::new(), &**first);
                for (_, next) in rest {
                    decided.extend(self.jump_when(std::mem::replace(&mut last, next), decisive));
                }
                let mut jumps = self.jump_when(last, is);
                if decisive == is {
                    jumps.extend(decided)
                } else {
                    self.land(decided)
                }
                jumps
            }
            _ => {
                let typed = has_shortcuts().then(|| self.typed_jump(condition, is)).flatten();
                let op = typed.unwrap_or_else(|| Op::JumpIf {
                    condition: self.operand(condition),
                    is,
                    to: 0,
                });
                vec![self.emit(op)]
            }
        }
    }

    fn typed_jump(&mut self, condition: &'a Expr, is: bool) -> Option<Op> {
        let (left, operator, right) = binary(condition)?;
        let (test, to) = (Comparison::of(operator, is)?, 0);
        match (self.column(left), constant(right)) {
            (Some(column), Some(Word::Float(right))) => {
                Some(Op::JumpIfFloatVariable { test, column, right, to })
            }
            (None, Some(Word::Float(right))) => {
                Some(Op::JumpIfFloat { test, left: self.operand(left), right, to })
            }
            (Some(column), Some(word)) => {
                Some(Op::JumpIfWideVariable { test, column, right: wide_bits(word)?, to })
            }
            _ if left.ty == Type::Float => {
                let (left, right) = self.pair(left, right);
                Some(Op::JumpIfFloats { test, left, right, to })
            }
            _ if matches!(left.ty, Type::Int | Type::Duration) => {
                let (left, right) = self.pair(left, right);
                Some(Op::JumpIfWholes { test, left, right, to })
            }
            _ => None,
        }
    }
}

fn is_product(left: Type, operator: BinaryOp, right: &Expr) -> bool {
    has_shortcuts() && (left, operator, right.ty) == (Type::Float, BinaryOp::Multiply, Type::Float)
}

fn arithmetic(operator: BinaryOp, types: (Type, Type), operands: Operands) -> Op {
    use BinaryOp::*;
    use Type::{Float, Int};
    let Operands { to, left, right } = operands;
    match (types, operator) {
        ((Float, Float), Add) if has_shortcuts() => Op::AddFloats(operands),
        ((Float, Float), Subtract) if has_shortcuts() => Op::SubtractFloats(operands),
        ((Float, Float), Multiply) if has_shortcuts() => Op::MultiplyFloats(operands),
        ((Float, Float), Divide) if has_shortcuts() => Op::DivideFloats(operands),
        ((Int, Int), Add) if has_shortcuts() => Op::AddInts(operands),
        ((Int, Int), Subtract) if has_shortcuts() => Op::SubtractInts(operands),
        _ => {
            match formula::of_operator(operator, &[types.0, types.1]).filter(|_| has_shortcuts()) {
                Some(formula) => {
                    Op::Formula { inputs: Inputs { to, from: [left, right, 0] }, formula }
                }
                None => Op::Compute { to, what: Computation::Binary(operator, left, right) },
            }
        }
    }
}
