//! Statements in a kernel. Control flow takes agents out of masks, and hardly ever jumps.

use super::planner::{Frame, Planner, Value};
use crate::kernel::{Action, BoolLogic, Obstacle, Scalar, Strip, Uniform};
use crate::limits;
use crate::source::Span;
use crate::typed::{Block, Body, Expr, ExprKind, Place, Stmt, StmtKind};
use crate::value::{BinaryOp, Type, Word};

impl<'a> Planner<'a> {
    /// Compiles one statement or expression, unless the code has grown too large for a kernel.
    pub fn node(
        &mut self,
        span: Span,
        ty: Type,
        compile: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let section = &mut self.section;
        section.nodes += 1;
        *self.budget = self.budget.saturating_sub(1);
        if section.nodes > limits::KERNEL_NODES
            || section.depth > limits::NESTING
            || *self.budget == 0
        {
            if !self.obstacles.last().is_some_and(|last| last.always) {
                let what = "more code than a batch takes".into();
                self.obstacles.push(Obstacle { what, span, always: true });
            }
            return self.temporary(ty);
        }
        section.depth += 1;
        let value = compile(self);
        self.section.depth -= 1;
        value
    }

    /// Expands a hook, a guard or a function, and gives its result.
    pub fn body(
        &mut self,
        body: &'a Body,
        arguments: impl IntoIterator<Item = Value>,
        result: Type,
    ) -> Value {
        let mut locals: Vec<_> = arguments.into_iter().collect();
        locals.resize(body.locals.len(), Value::nothing());
        let caller =
            std::mem::replace(&mut self.section.frame, Frame { locals, ..Frame::default() });
        let value = match body.block.split_last() {
            Some((Stmt { kind: StmtKind::Return(Some(value)), .. }, rest)) if !returns(rest) => {
                self.block(rest);
                self.value(value)
            }
            _ if !returns(&body.block) => {
                self.block(&body.block);
                self.temporary(result)
            }
            _ => {
                // To set it here keeps its strips from being lent out in a loop that sets it.
                let zero = self.constant(self.module.zero(result));
                let (value, conditions) =
                    (self.copy(&Value { ty: result, ..zero }), self.section.conditions);
                self.section.frame.exit = Some((self.own_mask(), value.clone()));
                self.block(&body.block);
                self.section.masks.pop();
                self.section.conditions = conditions;
                value
            }
        };
        self.section.frame = caller;
        value
    }

    /// Adds a copy of the present mask, which agents can leave. Returns its place.
    fn own_mask(&mut self) -> usize {
        let mask = self.copy(&Value::of(Type::Bool, self.mask())).strips[0];
        self.section.masks.push(mask);
        self.section.masks.len() - 1
    }

    /// Takes those who get here out of the masks from this place on.
    fn leave(&mut self, place: usize) {
        let leaving = self.mask();
        for at in place..self.section.masks.len() {
            let mask = self.section.masks[at];
            self.logic_into(mask, BoolLogic::AndNot, mask, leaving);
        }
    }

    pub fn block(&mut self, block: &'a [Stmt]) {
        for (index, statement) in block.iter().enumerate() {
            self.node(statement.span, Type::Nothing, |this| {
                this.statement(statement);
                Value::nothing()
            });
            // Not everyone gets past it.
            self.section.conditions += usize::from(returns(&block[index..=index]));
        }
    }

    fn statement(&mut self, statement: &'a Stmt) {
        let innermost_loop = self.section.frame.loops.last().copied();
        match (&statement.kind, innermost_loop) {
            (StmtKind::Let(local, value), _) => {
                let value = self.value(value);
                self.section.frame.locals[*local as usize] = self.copy(&value);
            }
            (StmtKind::Assign { place: Place::TimeScale, value, .. }, _) => {
                let scales = [self.value(value), self.place(&Place::TimeScale)];
                let differs = self.compute(Scalar::Binary(BinaryOp::NotEqual), &scales, Type::Bool);
                let changing = self.logic(BoolLogic::And, self.mask(), differs.strips[0]);
                self.under(changing, |this| this.stick("a change of `time_scale`", statement.span));
            }
            (StmtKind::Assign { place, component, value }, _) => {
                self.store(place, *component, value)
            }
            (StmtKind::Expr(expr), _) => _ = self.value(expr),
            (StmtKind::Block(block), _) => self.block(block),
            (StmtKind::If { arms, otherwise }, _) => {
                let conditions = arms.iter().map(|(condition, _)| condition);
                self.branches(conditions, |this, arm| {
                    this.block(arms.get(arm).map_or(otherwise, |(_, block)| block));
                });
            }
            (StmtKind::Loop(body), _) => self.looping(|_| None, |_| (), body),
            (StmtKind::While(condition, body), _) => {
                self.looping(|this| Some(this.value(condition)), |_| (), body);
            }
            (StmtKind::Repeat(count, body), _) => {
                let count = self.value(count);
                let count = self.copy(&count);
                self.counting(count, |_, _| (), body);
            }
            (
                StmtKind::ForEach {
                    locals,
                    items: Expr { kind: ExprKind::Constant(list), ty: ty @ Type::List(_), .. },
                    body,
                },
                _,
            ) if !self.module.item_type(*ty).is_collection() => {
                let (item, length) = (self.module.item_type(*ty), self.module.items(*list).len());
                let lap = |this: &mut Self, laps: Value| {
                    this.section.frame.locals[locals[0] as usize] =
                        this.perform(Action::Item(*list), &[laps], item);
                };
                let length = self.constant(Word::Int(length as i64));
                self.counting(length, lap, body);
            }
            (StmtKind::ForRange { local, from, to, body }, _) => {
                self.for_range(*local, [from, to], body)
            }
            (StmtKind::Break, Some(place)) => self.leave(place),
            (StmtKind::Continue, Some(place)) => self.leave(place + 1),
            (StmtKind::Return(value), _) => self.return_value(value.as_ref(), statement.span),
            (StmtKind::Log(parts), _) => {
                parts.iter().for_each(|part| _ = self.value(part));
                let observed = self.uniform(Type::Bool, Uniform::Observed).strips[0];
                let heard = self.logic(BoolLogic::And, self.mask(), observed);
                self.under(heard, |this| {
                    this.stick("`log`, if there is an observer", statement.span)
                });
            }
            (other, _) => self.stick(describe(other), statement.span),
        }
    }

    fn store(&mut self, place: &Place, component: Option<u8>, value: &'a Expr) {
        let (mut to, mut from) = (self.place(place), self.value(value));
        if let Some(component) = component {
            to = Value::of(Type::Float, to.strips[usize::from(component)]);
        }
        // As in `v = vec2(v.y, v.x)`.
        if from.strips.iter().skip(1).any(|strip| to.strips.contains(strip)) {
            from = self.copy(&from);
        }
        if let Place::Variable(variable) = *place {
            self.section.written.push(variable);
        }
        self.assign(&to, &from, Some(self.mask()));
    }

    /// Compiles each arm for those whose first true condition is its own. The last has none.
    pub fn branches(
        &mut self,
        conditions: impl ExactSizeIterator<Item = &'a Expr>,
        mut arm: impl FnMut(&mut Self, usize),
    ) {
        let (mut rest, last) = (self.mask(), conditions.len());
        for (index, condition) in conditions.enumerate() {
            let holds = match index {
                0 => self.value(condition),
                _ => self.under(rest, |this| this.value(condition)),
            };
            let taken = self.logic(BoolLogic::And, rest, holds.strips[0]);
            rest = self.logic(BoolLogic::AndNot, rest, holds.strips[0]);
            self.under(taken, |this| arm(this, index));
        }
        self.under(rest, |this| arm(this, last));
    }

    /// Goes round until `condition` has been false for everyone. `lap` starts each lap.
    fn looping(
        &mut self,
        condition: impl FnOnce(&mut Self) -> Option<Value>,
        lap: impl FnOnce(&mut Self),
        body: &'a Block,
    ) {
        let (place, head, end) = (self.own_mask(), self.label(), self.label());
        let looping = self.mask();
        self.emit(Action::Label(head), &[], &[], None);
        self.logic_into(looping, BoolLogic::AndNot, looping, Strip::STUCK);
        if let Some(holds) = condition(self) {
            self.logic_into(looping, BoolLogic::And, looping, holds.strips[0]);
        }
        self.emit(Action::Skip(end), &[], &[], Some(looping));
        self.own_mask();
        self.section.frame.loops.push(place);
        self.section.conditions += 1;
        lap(self);
        self.block(body);
        self.section.conditions -= 1;
        self.section.frame.loops.pop();
        self.section.masks.truncate(place);
        self.section.may_stick = true;
        self.emit(Action::Repeat(head), &[], &[], Some(looping));
        self.emit(Action::Label(end), &[], &[], None);
    }

    /// Runs `body` `count` times. `lap` starts each, and is given the number of laps before it.
    fn counting(&mut self, count: Value, lap: impl FnOnce(&mut Self, Value), body: &'a Block) {
        let [zero, one] = [0, 1].map(|it| self.constant(Word::Int(it)));
        let laps = self.copy(&zero);
        let more = |this: &mut Self| {
            Some(this.compute(Scalar::Binary(BinaryOp::Less), &[laps.clone(), count], Type::Bool))
        };
        let start_lap = |this: &mut Self| {
            lap(this, laps.clone());
            let next = this.compute(Scalar::Binary(BinaryOp::Add), &[laps.clone(), one], Type::Int);
            this.assign(&laps, &next, None);
        };
        self.looping(more, start_lap, body);
    }

    fn for_range(&mut self, local: u32, ends: [&'a Expr; 2], body: &'a Block) {
        let [next, end] = ends.map(|it| {
            let value = self.value(it);
            self.copy(&value)
        });
        let one = self.constant(Word::Int(1));
        let more = |this: &mut Self| {
            Some(this.compute(Scalar::Binary(BinaryOp::Less), &[next.clone(), end], Type::Bool))
        };
        let lap = |this: &mut Self| {
            this.section.frame.locals[local as usize] = this.copy(&next);
            let after =
                this.compute(Scalar::Binary(BinaryOp::Add), &[next.clone(), one], Type::Int);
            this.assign(&next, &after, None);
        };
        self.looping(more, lap, body);
    }

    fn return_value(&mut self, value: Option<&'a Expr>, span: Span) {
        let Some((place, result)) = self.section.frame.exit.clone() else {
            return self.stick("a `return` inside an expression", span);
        };
        if let Some(value) = value {
            let value = self.value(value);
            self.assign(&result, &value, Some(self.mask()));
        }
        self.leave(place);
    }
}

/// Whether any of the statements is a `return`, or has one in its blocks.
fn returns(block: &[Stmt]) -> bool {
    block.iter().any(|statement| match &statement.kind {
        StmtKind::Return(_) => true,
        StmtKind::If { arms, otherwise } => {
            returns(otherwise) || arms.iter().any(|(_, block)| returns(block))
        }
        StmtKind::Block(body)
        | StmtKind::Loop(body)
        | StmtKind::While(_, body)
        | StmtKind::Repeat(_, body)
        | StmtKind::ForEach { body, .. }
        | StmtKind::ForRange { body, .. } => returns(body),
        _ => false,
    })
}

fn describe(statement: &StmtKind) -> &'static str {
    match statement {
        StmtKind::Choose { .. } => "`choose`",
        StmtKind::Raise(_) => "`raise`",
        StmtKind::Send { .. }
        | StmtKind::Broadcast(_)
        | StmtKind::Force { .. }
        | StmtKind::Cancel(_) => "mail",
        StmtKind::Change { .. } | StmtKind::ForEach { .. } => "a list, a map or a record",
        StmtKind::Jump(_) | StmtKind::CancelWaits | StmtKind::StopLabels => "a change to a label",
        StmtKind::Despawn => "`despawn`",
        _ => "a change of state",
    }
}
