//! Code for expressions.

use super::emitter::{Emitter, Frame};
use crate::program::{Input, Op, Operand, Register, Registers, Source};
use crate::typed::{Block, Expr, ExprKind, Place};
use crate::value::{BinaryOp, Word};

/// The name of a value that an expression has computed and still needs after a wait.
const OPERAND: &str = "#operand";

impl<'a> Emitter<'a> {
    /// Somewhere to read the expression's value from, until the next effect.
    pub fn operand(&mut self, expr: &'a Expr) -> Operand {
        self.direct(expr).unwrap_or_else(|| Operand::Register(self.computed(expr)))
    }

    fn direct(&mut self, expr: &'a Expr) -> Option<Operand> {
        Some(match expr.kind {
            ExprKind::Constant(word) => self.constant(word),
            ExprKind::Read(ref place) => self.place(place),
            ExprKind::Payload(field) => Operand::Payload(field),
            ExprKind::Dt => Operand::Input(Input::Dt),
            ExprKind::Now => Operand::Input(Input::Now),
            ExprKind::Elapsed => Operand::Input(Input::Elapsed),
            ExprKind::This => Operand::Input(Input::This),
            ExprKind::In(state) => Operand::Input(Input::In(state)),
            _ => return None,
        })
    }

    pub fn place(&mut self, place: &Place) -> Operand {
        match *place {
            Place::Local(local) => Operand::Register(self.local(local)),
            Place::Variable(variable) => Operand::Variable(variable),
            Place::Shared(shared) => Operand::Shared(shared),
            Place::Member { .. } => unreachable!("only a test reads another agent"),
        }
    }

    /// Puts the value in a new register.
    pub fn computed(&mut self, expr: &'a Expr) -> Register {
        let register = self.temporary();
        self.value(expr, register);
        register
    }

    /// Two operands, of which the first is read before the second has any effect.
    fn pair(&mut self, left: &'a Expr, right: &'a Expr) -> (Operand, Operand) {
        if is_pure(right) {
            return (self.operand(left), self.operand(right));
        }
        let register = self.computed(left);
        self.keep_value(OPERAND, register, left);
        (Operand::Register(register), self.operand(right))
    }

    /// Puts the values in new, consecutive registers.
    pub fn arguments(&mut self, values: impl IntoIterator<Item = &'a Expr>) -> Registers {
        let first = self.scope.top;
        for value in values {
            let register = self.computed(value);
            self.keep_value(OPERAND, register, value);
        }
        self.registers_since(first)
    }

    /// The same for values that have names, by which a save tells them apart.
    pub fn named_arguments(
        &mut self,
        names: impl IntoIterator<Item = &'a str>,
        values: impl IntoIterator<Item = &'a Expr>,
    ) -> Registers {
        let first = self.scope.top;
        for (name, value) in names.into_iter().zip(values) {
            let register = self.computed(value);
            if self.label.is_some() {
                self.keep_value(format!("#argument {name}"), register, value);
            }
        }
        self.registers_since(first)
    }

    pub fn registers_since(&self, first: Register) -> Registers {
        Registers { first, count: self.scope.top - first }
    }

    /// Puts the value in `to`, which the expression does not read.
    pub fn value(&mut self, expr: &'a Expr, to: Register) {
        self.nested(expr.span, |this| {
            this.scoped(|this| match &expr.kind {
                ExprKind::Chain(first, rest) => this.chain(first, rest, to),
                ExprKind::If { arms, otherwise } => {
                    this.without_places(|this| this.if_value(arms, otherwise, to));
                }
                ExprKind::Call(function, arguments)
                    if this.label.is_some()
                        && this.module.functions[*function as usize].is_expanded() =>
                {
                    this.step(Some(expr.id()), |this| this.expand(*function, arguments, to));
                }
                ExprKind::Await(action, arguments) => {
                    this.step(Some(expr.id()), |this| this.await_action(*action, arguments, to));
                }
                _ => {
                    let op = this.instruction(expr, to);
                    this.emit(op);
                }
            });
        });
    }

    /// Computes the operands of an expression that is one instruction.
    fn instruction(&mut self, expr: &'a Expr, to: Register) -> Op {
        match &expr.kind {
            ExprKind::Format(parts) => Op::Format { to, parts: self.arguments(parts) },
            ExprKind::Component(vector, component) => {
                Op::Component { to, vector: self.operand(vector), component: *component }
            }
            ExprKind::Index { array, index } => {
                Op::Index { to, array: *array, index: self.operand(index) }
            }
            ExprKind::Unary(operator, operand) => {
                Op::Unary { operator: *operator, to, operand: self.operand(operand) }
            }
            ExprKind::Builtin(function, arguments) => {
                Op::Builtin { function: *function, to, arguments: self.arguments(arguments) }
            }
            ExprKind::Extern(index, arguments) => {
                Op::Extern { index: *index, to, arguments: self.arguments(arguments) }
            }
            ExprKind::Call(function, arguments) => {
                let arguments = self.arguments(arguments);
                Op::Call { function: self.function_number(*function), to, arguments }
            }
            ExprKind::Alive(agent) => Op::Alive { to, agent: self.operand(agent) },
            ExprKind::Random(ends) => {
                let (low, high) = self.pair(&ends[0], &ends[1]);
                Op::Random { to, low, high }
            }
            ExprKind::Chance(probability) => {
                Op::Chance { to, probability: self.operand(probability) }
            }
            ExprKind::Spawn { machine, arguments } => {
                let first = self.scope.top;
                let variables = &self.module.machines[*machine as usize].variables;
                for (variable, value) in arguments {
                    self.temporary();
                    self.named_arguments([&*variables[*variable as usize].name], [value]);
                }
                // A value may wait, and a save must not hold the index of a variable.
                for (pair, (variable, _)) in (0..).zip(arguments) {
                    self.set(first + 2 * pair, Word::Int(i64::from(*variable)));
                }
                Op::Spawn { to, machine: *machine, arguments: self.registers_since(first) }
            }
            _ => Op::Move { to, from: self.direct(expr).expect("only a test has other kinds") },
        }
    }

    fn chain(&mut self, first: &'a Expr, rest: &'a [(BinaryOp, Expr)], to: Register) {
        let Some(((operator, second), others)) = rest.split_first() else {
            return self.value(first, to);
        };
        if matches!(operator, BinaryOp::And | BinaryOp::Or) {
            let mut decided = Vec::new();
            self.value(first, to);
            for (_, next) in rest {
                decided.push(self.jump_if(Operand::Register(to), *operator == BinaryOp::Or));
                self.value(next, to);
            }
            return self.land(decided);
        }
        self.scoped(|this| {
            let (left, right) = this.pair(first, second);
            this.binary(*operator, to, [(left, first.ty), (right, second.ty)]);
        });
        let mut so_far = operator.result(first.ty, second.ty);
        for (operator, next) in others {
            let ty = so_far.expect("operands are checked to suit their operator");
            self.scoped(|this| {
                this.keep("#so far", to, ty, Source::Expression(first.id()));
                let right = this.operand(next);
                this.binary(*operator, to, [(Operand::Register(to), ty), (right, next.ty)]);
            });
            so_far = operator.result(ty, next.ty);
        }
    }

    fn if_value(&mut self, arms: &'a [(Expr, Block, Expr)], last: &'a (Block, Expr), to: Register) {
        let arm = |this: &mut Self, block: &'a Block, value: &'a Expr| {
            this.scoped(|this| {
                this.statements(block);
                this.value(value, to);
            });
        };
        let mut done = Vec::new();
        for (condition, block, value) in arms {
            let skip = self.unless(condition);
            arm(self, block, value);
            done.push(self.jump());
            self.land([skip]);
        }
        arm(self, &last.0, &last.1);
        self.land(done);
    }

    /// A function that can wait is expanded in place, so that each wait has a site of its own.
    fn expand(&mut self, index: u32, arguments: &'a [Expr], to: Register) {
        let body = &self.module.functions[index as usize].body;
        let mut callee = Frame { expansion: Some((to, Vec::new())), ..Frame::new(body) };
        for (at, (parameter, value)) in body.locals.iter().zip(arguments).enumerate() {
            let register = self.computed(value);
            self.keep_value(parameter.name.clone(), register, value);
            (callee.registers[at], callee.kept[at]) = (register, self.scope.live.unwrap_or(0));
        }
        let caller = std::mem::replace(&mut self.body, callee);
        self.block(&body.block);
        let mut callee = std::mem::replace(&mut self.body, caller);
        self.land(callee.expansion.take().into_iter().flat_map(|(_, returns)| returns));
        self.expanded.extend((!callee.initialisers.is_empty()).then_some(callee));
    }
}

/// Whether evaluating it can neither wait nor change what another operand reads.
pub(super) fn is_pure(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Call(..) | ExprKind::Extern(..) | ExprKind::Await(..) | ExprKind::If { .. } => {
            false
        }
        ExprKind::Format(parts) | ExprKind::Builtin(_, parts) => parts.iter().all(is_pure),
        ExprKind::Component(inner, _)
        | ExprKind::Index { index: inner, .. }
        | ExprKind::Unary(_, inner)
        | ExprKind::Alive(inner)
        | ExprKind::Chance(inner) => is_pure(inner),
        ExprKind::Chain(first, rest) => is_pure(first) && rest.iter().all(|(_, it)| is_pure(it)),
        ExprKind::Random(ends) => ends.iter().all(is_pure),
        ExprKind::Spawn { arguments, .. } => arguments.iter().all(|(_, it)| is_pure(it)),
        _ => true,
    }
}
