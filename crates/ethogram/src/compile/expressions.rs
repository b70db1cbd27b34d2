//! Code for expressions.

use super::collections::{is_about_a_collection, needs_sharing};
use super::emitter::{Emitter, Frame};
use crate::check::nodes;
use crate::limits;
use crate::program::{
    Command, Computation, EntryOp, ExternCall, Op, Public, Register, Registers, Source,
};
use crate::typed::{Block, Body, Expr, ExprKind, Place};
use crate::value::{BinaryOp, Word};

/// The name of a value that an expression has computed and still needs after a wait.
const OPERAND: &str = "#operand";

impl<'a> Emitter<'a> {
    /// A register that holds the expression's value until the next effect.
    pub fn operand(&mut self, expr: &'a Expr) -> Register {
        match expr.kind {
            ExprKind::Read(Place::Local(local)) if !expr.ty.is_collection() => self.local(local),
            _ => self.computed(expr),
        }
    }

    /// Puts the value in a new register.
    pub fn computed(&mut self, expr: &'a Expr) -> Register {
        let register = self.temporary();
        self.value(expr, register);
        register
    }

    /// Two operands, of which the first is read before the second has any effect.
    pub fn pair(&mut self, left: &'a Expr, right: &'a Expr) -> (Register, Register) {
        if is_pure(right) {
            return (self.operand(left), self.operand(right));
        }
        let register = self.computed(left);
        self.keep_value(OPERAND, register, left);
        (register, self.operand(right))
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
        self.unshared_value(expr, to);
        if needs_sharing(expr) {
            self.on_entry(to, EntryOp::Share, 0);
        }
    }

    /// The same for a value that is only looked at.
    pub fn unshared_value(&mut self, expr: &'a Expr, to: Register) {
        self.nested(expr.span, |this| {
            this.scoped(|this| match &expr.kind {
                _ if is_about_a_collection(expr) => this.collection_value(expr, to),
                ExprKind::Chain(first, rest) => match this.stride(first, rest, to) {
                    Some(op) => _ = this.emit(op),
                    None => this.chain(first, rest, to),
                },
                ExprKind::If { arms, otherwise } => {
                    this.without_places(|this| this.if_value(arms, otherwise, to));
                }
                ExprKind::Call(function, arguments)
                    if this.label.is_some()
                        && this.module.functions[*function as usize].is_expanded() =>
                {
                    this.step(Some(expr.id()), |this| this.expand(*function, arguments, to));
                }
                ExprKind::Call(function, arguments)
                    if this.is_in_a_poll
                        && is_small(&this.module.functions[*function as usize].body) =>
                {
                    this.expand(*function, arguments, to)
                }
                ExprKind::Call(function, arguments) => this.call(*function, arguments, to),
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
        let what = match &expr.kind {
            &ExprKind::Constant(word) => return Op::Set { to, word },
            &ExprKind::Read(Place::Local(local)) => {
                return Op::Move { to, from: self.local(local) };
            }
            &ExprKind::Read(Place::Variable(variable)) => return self.load(variable, to),
            ExprKind::Dt => return Op::Dt { to },
            ExprKind::Now => return Op::Now { to },
            &ExprKind::Extern(index, ref arguments) => {
                let (arguments, result) =
                    (self.arguments(arguments), self.module.externs[index as usize].result);
                return Op::Extern(ExternCall { index, to, arguments, result });
            }
            &ExprKind::Read(Place::Shared(index)) => return Op::Shared { to, index },
            &ExprKind::Payload(field) => Computation::Payload(field),
            ExprKind::Elapsed => Computation::Elapsed,
            ExprKind::This => Computation::This,
            &ExprKind::In(state) => Computation::In(state),
            ExprKind::Read(Place::TimeScale) => Computation::TimeScale,
            &ExprKind::CameFrom(state) => {
                self.program.has.came_from = true;
                return Command::CameFrom { to, state }.into();
            }
            ExprKind::Alive(agent) => return Op::Alive { to, agent: self.operand(agent) },
            ExprKind::Public { agent, name } | ExprKind::PublicState { agent, name } => {
                let ty = matches!(expr.kind, ExprKind::Public { .. }).then_some(expr.ty);
                let (agent, key) = (self.operand(agent), Public::key(self.module, name, ty));
                self.set(to, self.module.zero(expr.ty));
                return Command::ReadPublic { to, agent, key }.into();
            }
            &ExprKind::Component(ref vector, component) => {
                return Op::Component { to, vector: self.operand(vector), component };
            }
            ExprKind::Unary(operator, operand) => {
                return self.unary(*operator, operand, to);
            }
            ExprKind::Builtin(function, arguments) => {
                return self.builtin(*function, arguments, to);
            }
            ExprKind::Format(parts) => Computation::Format(self.arguments(parts)),
            ExprKind::Random(ends) => {
                let (low, high) = self.pair(&ends[0], &ends[1]);
                Computation::Random { low, high }
            }
            ExprKind::Chance(probability) => Computation::Chance(self.operand(probability)),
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
                let arguments = self.registers_since(first);
                return Command::Spawn { to, machine: *machine, arguments }.into();
            }
            other => unreachable!("{other:?} is not one instruction of a machine"),
        };
        Op::Compute { to, what }
    }

    fn chain(&mut self, first: &'a Expr, rest: &'a [(BinaryOp, Expr)], to: Register) {
        let Some(((operator, second), others)) = rest.split_first() else {
            return self.value(first, to);
        };
        if matches!(operator, BinaryOp::And | BinaryOp::Or) {
            let mut decided = Vec::new();
            self.value(first, to);
            for (_, next) in rest {
                decided.push(self.emit(Op::JumpIf {
                    condition: to,
                    is: *operator == BinaryOp::Or,
                    to: 0,
                }));
                self.value(next, to);
            }
            return self.land(decided);
        }
        self.scoped(|this| match first.ty.is_collection() {
            true => this.compare_collections(first, *operator, second, to),
            false => this.apply(first, *operator, second, to),
        });
        let mut so_far = operator.result(first.ty, second.ty);
        for (operator, next) in others {
            let ty = so_far.expect("operands are checked to suit their operator");
            self.scoped(|this| {
                this.keep("#so far", to, ty, Source::Expression(first.id()));
                let op = this.operation((to, ty), *operator, next, to);
                this.emit(op);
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
            let skip = self.jump_when(condition, false);
            arm(self, block, value);
            done.push(self.jump());
            self.land(skip);
        }
        arm(self, &last.0, &last.1);
        self.land(done);
    }

    /// Collections are only lent, so that their owners need no copies to change them afterwards.
    fn call(&mut self, function: u32, values: &'a [Expr], to: Register) {
        let (first, can_wait) =
            (self.scope.top, self.label.is_some() && !values.iter().all(is_pure));
        let mut lent = Vec::new();
        for value in values {
            match needs_sharing(value) && !can_wait {
                true => lent.push(self.borrow(value)),
                false => _ = self.arguments([value]),
            }
        }
        let (function, arguments) = (self.function_number(function), self.registers_since(first));
        self.emit(Op::Call { function, to, arguments });
        lent.into_iter().for_each(|register| self.on_entry(register, EntryOp::GiveBack, 0));
    }

    /// A function that can wait is expanded in place, so that each wait has a site of its own. In a poll,
    /// so is one that is small.
    fn expand(&mut self, index: u32, arguments: &'a [Expr], to: Register) {
        let body = &self.module.functions[index as usize].body;
        let mut callee = Frame::new(body);
        for (at, (parameter, value)) in body.locals.iter().zip(arguments).enumerate() {
            let register = self.computed(value);
            self.keep_value(parameter.name.clone(), register, value);
            (callee.registers[at], callee.kept[at]) = (register, self.scope.live.unwrap_or(0));
        }
        let caller = std::mem::replace(&mut self.body, callee);
        self.inline(body, to);
        let callee = std::mem::replace(&mut self.body, caller);
        self.expanded.extend((!callee.initialisers.is_empty()).then_some(callee));
    }

    /// Compiles the body of the present frame so that a `return` goes on after it.
    pub fn inline(&mut self, body: &'a Body, result: Register) {
        self.body.expansion = Some((result, Vec::new()));
        self.block(&body.block);
        let returns = self.body.expansion.take();
        self.land(returns.into_iter().flat_map(|(_, returns)| returns));
    }
}

fn is_small(function: &Body) -> bool {
    function.locals.iter().all(|it| !it.ty.is_collection())
        && (0..)
            .zip(nodes(&function.block))
            .all(|(count, node)| count < limits::COPIED_NODES && node.callee().is_none())
}

/// Whether evaluating it can neither wait nor change what another operand reads.
pub(super) fn is_pure(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Call(..)
        | ExprKind::Extern(..)
        | ExprKind::Await(..)
        | ExprKind::If { .. }
        | ExprKind::Over { .. } => false,
        ExprKind::Format(parts)
        | ExprKind::Builtin(_, parts)
        | ExprKind::Collect(parts)
        | ExprKind::Query(_, parts) => parts.iter().all(is_pure),
        ExprKind::Component(inner, _)
        | ExprKind::Field(inner, _)
        | ExprKind::Public { agent: inner, .. }
        | ExprKind::PublicState { agent: inner, .. }
        | ExprKind::Unary(_, inner)
        | ExprKind::Alive(inner)
        | ExprKind::Chance(inner) => is_pure(inner),
        ExprKind::Chain(first, rest) => is_pure(first) && rest.iter().all(|(_, it)| is_pure(it)),
        ExprKind::Random(ends) | ExprKind::Item(ends) => ends.iter().all(is_pure),
        ExprKind::Spawn { arguments, .. } => arguments.iter().all(|(_, it)| is_pure(it)),
        _ => true,
    }
}
