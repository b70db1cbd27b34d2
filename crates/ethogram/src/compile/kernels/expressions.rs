//! Expressions in a kernel. A vector is a strip for each component.

use super::planner::{Planner, Value, for_each_agent};
use crate::compile::expressions::is_pure;
use crate::kernel::{Action, BoolLogic, Fact, Scalar, Uniform};
use crate::program::Public;
use crate::typed::{Block, Expr, ExprKind, Place};
use crate::value::{BinaryOp, Function, Type, Word};

impl<'a> Planner<'a> {
    /// The strips may be a variable's own, and so hold the value only until the next assignment.
    pub fn value(&mut self, expr: &'a Expr) -> Value {
        self.node(expr.span, expr.ty, |this| this.evaluate(expr))
    }

    fn evaluate(&mut self, expr: &'a Expr) -> Value {
        let ty = expr.ty;
        match &expr.kind {
            _ if ty.is_collection() => self.give_up(expr),
            ExprKind::Constant(word) => Value { ty, ..self.constant(*word) },
            ExprKind::Read(place) => self.place(place),
            ExprKind::Dt if self.program.rate == 1 && !self.is_scaled => {
                self.batch.has_one_dt = true;
                self.uniform(ty, Uniform::Dt)
            }
            ExprKind::Dt => self.fact(ty, Fact::Dt),
            ExprKind::Now => self.fact(ty, Fact::Now),
            ExprKind::Elapsed => self.fact(ty, Fact::Elapsed(self.state)),
            ExprKind::This => self.fact(ty, Fact::This),
            ExprKind::In(state) => self.fact(ty, Fact::In(*state)),
            ExprKind::Component(vector, component) => {
                Value::of(ty, self.value(vector).strips[usize::from(*component)])
            }
            ExprKind::Item(parts) => match **parts {
                [Expr { kind: ExprKind::Constant(list), ty: Type::List(_), .. }, ref index] => {
                    let index = self.value(index);
                    self.perform(Action::Item(list), &[index], ty)
                }
                _ => self.give_up(expr),
            },
            ExprKind::Public { agent, name } | ExprKind::PublicState { agent, name } => {
                let of_variable = matches!(expr.kind, ExprKind::Public { .. }).then_some(ty);
                let action = Action::Public(
                    Public::key(self.module, name, of_variable),
                    self.module.zero(ty),
                );
                let (agent, value) = (self.value(agent), self.temporary(ty));
                self.emit(action, &agent.strips, &value.strips, Some(self.mask()));
                value
            }
            ExprKind::Unary(operator, operand) => {
                let operand = self.value(operand);
                self.componentwise(Scalar::Unary(*operator), &[operand], ty)
            }
            ExprKind::Chain(first, _) if first.ty.is_collection() => self.give_up(expr),
            ExprKind::Chain(first, rest) => self.chain(first, rest),
            ExprKind::If { arms, otherwise } => self.if_value(arms, otherwise, ty),
            ExprKind::Builtin(function, arguments) => {
                let arguments = self.arguments(arguments);
                if matches!(function, Function::Vec2 | Function::Vec3) {
                    return Value { ty, strips: arguments.iter().map(|it| it.strips[0]).collect() };
                }
                self.compute(Scalar::Builtin(*function), &arguments, ty)
            }
            ExprKind::Call(function, arguments) => {
                // A function may assign to its parameters.
                let copied = |argument| {
                    let value = self.value(argument);
                    self.copy(&value)
                };
                let arguments: Vec<_> = arguments.iter().map(copied).collect();
                self.body(&self.module.functions[*function as usize].body, arguments, ty)
            }
            ExprKind::Random(ends) => {
                let ends = self.arguments(&ends[..]);
                self.perform(Action::Random(ty), &ends, ty)
            }
            ExprKind::Chance(probability) => {
                let probability = self.value(probability);
                self.perform(Action::Chance(probability.ty), &[probability], ty)
            }
            _ => self.give_up(expr),
        }
    }

    fn give_up(&mut self, expr: &Expr) -> Value {
        self.stick(self.describe(&expr.kind), expr.span);
        self.temporary(expr.ty)
    }

    fn describe(&self, expr: &ExprKind) -> String {
        match *expr {
            ExprKind::Extern(index, _) => match &self.module.externs[index as usize] {
                closure if closure.closure => "a closure".into(),
                function => format!("a call to the host's `{}`", function.name),
            },
            ExprKind::Alive(_) => "`alive`, which asks about another agent".into(),
            ExprKind::Spawn { .. } => "`spawn`".into(),
            ExprKind::Format(_) => "the building of a text".into(),
            _ => "a list, a map or a record".into(),
        }
    }

    pub fn place(&mut self, place: &Place) -> Value {
        match *place {
            Place::Local(local) => self.section.frame.locals[local as usize].clone(),
            Place::Variable(variable) => self.variable(variable),
            Place::TimeScale => self.fact(Type::Float, Fact::TimeScale),
            Place::Shared(shared) => {
                self.uniform(self.module.shared[shared as usize].ty, Uniform::Shared(shared))
            }
            Place::Member { .. } | Place::TimeScaleOf(_) => {
                unreachable!("only a test reads another agent")
            }
        }
    }

    /// The value, in strips that evaluating `later` cannot change.
    fn keep(&mut self, value: Value, later: &[Expr]) -> Value {
        if later.iter().all(is_pure) { value } else { self.copy(&value) }
    }

    fn arguments(&mut self, arguments: &'a [Expr]) -> Vec<Value> {
        let kept = |(index, argument)| {
            let value = self.value(argument);
            self.keep(value, &arguments[index + 1..])
        };
        arguments.iter().enumerate().map(kept).collect()
    }

    fn chain(&mut self, first: &'a Expr, rest: &'a [(BinaryOp, Expr)]) -> Value {
        let mut left = self.value(first);
        for (operator, next) in rest {
            left = self.keep(left, std::slice::from_ref(next));
            let right = match operator {
                BinaryOp::And => self.value_where(BoolLogic::And, &left, next),
                BinaryOp::Or => self.value_where(BoolLogic::AndNot, &left, next),
                _ => self.value(next),
            };
            let ty = operator.result(left.ty, right.ty).unwrap_or(Type::Bool);
            let (what, traps) = (Scalar::Binary(*operator), may_trap(*operator, left.ty, next));
            left = match traps {
                true => {
                    self.perform(for_each_agent(what, vec![left.ty, right.ty]), &[left, right], ty)
                }
                false => self.componentwise(what, &[left, right], ty),
            };
        }
        left
    }

    /// The right side of `&&` or `||`, for those whom the left has not decided.
    fn value_where(&mut self, logic: BoolLogic, left: &Value, right: &'a Expr) -> Value {
        let undecided = self.logic(logic, self.mask(), left.strips[0]);
        self.under(undecided, |this| this.value(right))
    }

    /// An operator. One that gives a vector works on each component, with any number as a float.
    fn componentwise(&mut self, what: Scalar, operands: &[Value], ty: Type) -> Value {
        if ty.numbers() == 1 {
            return self.compute(what, operands, ty);
        }
        let as_floats = |operand: &Value| match operand.ty {
            Type::Int => {
                let operand = std::slice::from_ref(operand);
                self.compute(Scalar::Builtin(Function::Float), operand, Type::Float)
            }
            _ => operand.clone(),
        };
        let operands: Vec<_> = operands.iter().map(as_floats).collect();
        let component = |axis: usize| {
            let of = |it: &Value| Value::of(Type::Float, it.strips[axis.min(it.strips.len() - 1)]);
            self.compute(what, &Vec::from_iter(operands.iter().map(of)), Type::Float).strips[0]
        };
        Value { ty, strips: (0..ty.numbers()).map(component).collect() }
    }

    fn if_value(
        &mut self,
        arms: &'a [(Expr, Block, Expr)],
        (last_block, last_value): &'a (Block, Expr),
        ty: Type,
    ) -> Value {
        let result = self.temporary(ty);
        self.branches(arms.iter().map(|(condition, ..)| condition), |this, arm| {
            let (block, value) =
                arms.get(arm).map_or((last_block, last_value), |it| (&it.1, &it.2));
            this.block(block);
            let value = this.value(value);
            this.assign(&result, &value, Some(this.mask()));
        });
        result
    }
}

fn may_trap(operator: BinaryOp, left: Type, right: &Expr) -> bool {
    let is_safe = matches!(right.kind, ExprKind::Constant(Word::Int(1..) | Word::Duration(1..)));
    matches!(operator, BinaryOp::Divide | BinaryOp::Remainder) && left.is_wide() && !is_safe
}
