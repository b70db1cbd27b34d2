//! Code for the statements that do not wait.

use std::sync::Arc;

use super::emitter::Emitter;
use crate::program::{self, Choose, Command, Computation, Op, Registers, SiteKind, Source};
use crate::typed::{
    Block, ChooseArm, Expr, ExprKind, Message, NodeId, Place, Stmt, StmtKind, Time,
};
use crate::value::{Symbol, Type, Word};

impl<'a> Emitter<'a> {
    pub fn block(&mut self, block: &'a [Stmt]) {
        self.step(None, |this| {
            this.place_here(SiteKind::Inside);
            this.scoped(|this| this.statements(block));
        });
    }

    /// Leaves the locals that they declare in scope.
    pub fn statements(&mut self, statements: &'a [Stmt]) {
        for statement in statements {
            self.statement(statement);
        }
    }

    pub fn statement(&mut self, statement: &'a Stmt) {
        let compile = |this: &mut Self| {
            match &statement.kind {
                StmtKind::Let(local, value) => {
                    let register = this.computed(value);
                    this.keep_value(
                        this.body.locals[*local as usize].name.clone(),
                        register,
                        value,
                    );
                    this.declare(*local, register);
                }
                StmtKind::WaitFor { event, locals, guard } => this.wait_for(*event, locals, guard),
                _ => this.scoped(|this| this.control(statement)),
            }
            this.place_here(SiteKind::After);
        };
        self.nested(statement.span, |this| this.step(Some(statement.id()), compile));
    }

    fn control(&mut self, statement: &'a Stmt) {
        match &statement.kind {
            StmtKind::Assign { place, component, value } => self.assign(place, *component, value),
            StmtKind::Expr(expr) => self.effect(expr),
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { arms, otherwise } => self.if_else(arms, otherwise),
            StmtKind::Loop(body) => self.looping(|_| Vec::new(), body),
            StmtKind::While(condition, body) => {
                self.looping(|it| it.jump_when(condition, false), body)
            }
            StmtKind::Repeat(count, body) => {
                let register = self.computed(count);
                self.keep_value("#count", register, count);
                self.counting(|_| register, |_, _| (), body);
            }
            StmtKind::ForEach { locals, items, body } => self.for_entries(locals, items, body),
            StmtKind::ForRange { local, from, to, body } => self.for_range(*local, from, to, body),
            StmtKind::Change { place, path, change, arguments } => {
                self.change(place, path, *change, arguments)
            }
            StmtKind::Break => {
                let jump = self.jump();
                self.innermost_loop().breaks.push(jump);
            }
            StmtKind::Continue => {
                let next = self.innermost_loop().next;
                self.emit(Op::Jump(next));
            }
            StmtKind::Return(value) => self.return_value(value.as_ref()),
            StmtKind::Choose { arms, otherwise, is_best } => {
                self.choose(statement.id(), arms, otherwise.as_ref(), *is_best)
            }
            StmtKind::Wait(time) => self.sleep(time),
            StmtKind::WaitUntil(condition) => self.wait_until(condition),
            StmtKind::Race(arms) => self.race(arms),
            StmtKind::All(branches) => self.all(branches),
            StmtKind::EveryTick(body) => self.every_tick(body),
            StmtKind::Hold(body) => self.hold(body),
            single => {
                let op = self.command(single);
                self.emit(op);
            }
        }
    }

    /// Computes the operands of a statement that is one instruction.
    fn command(&mut self, statement: &'a StmtKind) -> Command {
        match statement {
            StmtKind::Log(parts) => Command::Log(self.arguments(parts)),
            StmtKind::Goto(destination) => Command::Goto(*destination),
            StmtKind::Push(destination) => {
                Command::Push { destination: *destination, site: self.site_after_push() }
            }
            StmtKind::QueuePush(destination) => Command::QueuePush(*destination),
            StmtKind::Pop => Command::Pop,
            StmtKind::ClearStack => Command::ClearStack,
            StmtKind::Jump(label) => Command::JumpToLabel(*label),
            StmtKind::Cancel(event) => Command::CancelMail(self.event(*event)),
            StmtKind::CancelWaits => Command::CancelWaits,
            StmtKind::StopLabels => Command::StopLabels,
            StmtKind::Despawn => Command::Despawn,
            StmtKind::Raise(message) => {
                Command::Raise { event: self.event(message.event), payload: self.payload(message) }
            }
            StmtKind::Broadcast(message) => Command::Broadcast {
                event: self.event(message.event),
                payload: self.payload(message),
            },
            StmtKind::Send { message, to, after } => {
                self.send(message, to.as_ref(), after.as_ref())
            }
            StmtKind::Force { agent, machine, state } => {
                let first = self.arguments([agent]).first;
                self.name_argument(machine);
                self.name_argument(state);
                Command::Force(self.registers_since(first))
            }
            other => unreachable!("{other:?} is not one instruction of a machine"),
        }
    }

    fn site_after_push(&mut self) -> Option<u32> {
        self.label.is_some().then(|| self.site(SiteKind::Pushed, self.here() + 1))
    }

    fn name_argument(&mut self, name: &Arc<str>) {
        self.texts.insert(Symbol::of(name), name.clone());
        self.constant(Word::Text(Symbol::of(name)));
    }

    fn payload(&mut self, message: &'a Message) -> Registers {
        let fields = &self.module.events[message.event as usize].fields;
        self.named_arguments(fields.iter().map(|it| &*it.name), &message.arguments)
    }

    /// Evaluates in the order written: the payload, the receiver, the delay.
    fn send(
        &mut self,
        message: &'a Message,
        to: Option<&'a Expr>,
        after: Option<&'a Time>,
    ) -> Command {
        let (event, receiver) = (self.event(message.event), self.temporary());
        self.payload(message);
        match to {
            Some(agent) => self.value(agent, receiver),
            None => _ = self.emit(Op::Compute { to: receiver, what: Computation::This }),
        }
        let Some(Time { amount, unit }) = after else {
            return Command::Send { event, arguments: self.registers_since(receiver) };
        };
        match to {
            Some(agent) => self.keep_value("#receiver", receiver, agent),
            None => self.keep("#receiver", receiver, Type::Agent, Source::Other),
        }
        self.arguments([amount]);
        Command::SendLater { event, arguments: self.registers_since(receiver), unit: *unit }
    }

    fn effect(&mut self, expr: &'a Expr) {
        match expr.kind {
            ExprKind::Extern(index, ref arguments)
                if self.module.externs[index as usize].closure =>
            {
                let arguments = self.arguments(arguments);
                let pushed = self.site_after_push();
                self.emit(Command::Closure { index, arguments, pushed });
            }
            _ => _ = self.computed(expr),
        }
    }

    fn assign(&mut self, place: &Place, component: Option<u8>, value: &'a Expr) {
        match (place, component) {
            (&Place::Local(local), None) => {
                let (to, from) = (self.local(local), self.operand(value));
                self.emit(Op::Move { to, from });
            }
            (&Place::Variable(variable), None) => self.store(variable, value),
            (Place::TimeScale, _) => {
                let from = self.operand(value);
                self.emit(Command::SetTimeScale(from));
            }
            (&Place::Local(local), Some(component)) => {
                let (vector, from) = (self.local(local), self.operand(value));
                self.emit(Op::Compute {
                    to: vector,
                    what: Computation::WithComponent { vector, component, from },
                });
            }
            (&Place::Variable(variable), Some(component)) => {
                let (from, vector) = (self.operand(value), self.temporary());
                self.emit(self.load(variable, vector));
                self.emit(Op::Compute {
                    to: vector,
                    what: Computation::WithComponent { vector, component, from },
                });
                self.emit(Op::Store {
                    column: self.program.variables[variable as usize].column,
                    from: vector,
                });
            }
            _ => unreachable!("a machine assigns only locals and variables"),
        }
    }

    fn if_else(&mut self, arms: &'a [(Expr, Block)], otherwise: &'a Block) {
        let mut done = Vec::new();
        for (index, (condition, block)) in arms.iter().enumerate() {
            let skip = self.jump_when(condition, false);
            self.block(block);
            if index + 1 < arms.len() || !otherwise.is_empty() {
                done.push(self.jump());
            }
            self.land(skip);
        }
        self.block(otherwise);
        self.land(done);
    }

    fn return_value(&mut self, value: Option<&'a Expr>) {
        let Some(&(to, _)) = self.body.expansion.as_ref() else {
            let returning = value.map(|value| self.operand(value)).map_or(Op::End, Op::Return);
            self.emit(if self.label.is_some() { Command::EndLabel.into() } else { returning });
            return;
        };
        value.into_iter().for_each(|value| self.value(value, to));
        let jump = self.jump();
        self.body.expansion.iter_mut().for_each(|(_, returns)| returns.push(jump));
    }

    fn choose(
        &mut self,
        node: NodeId,
        arms: &'a [ChooseArm],
        otherwise: Option<&'a Block>,
        is_best: bool,
    ) {
        let limited = arms.iter().any(|arm| arm.streak.is_some() || arm.drought.is_some());
        let counters = limited.then(|| {
            *self.counters.entry(node).or_insert_with(|| {
                let used = &mut self.program.layout.counters;
                std::mem::replace(used, *used + arms.len() as u32)
            })
        });
        let choose = self.program.chooses.len();
        self.program.chooses.push(Choose {
            node,
            is_best,
            arms: Vec::new(),
            otherwise: None,
            end: 0,
            counters,
        });
        self.scoped(|this| {
            let first = this.scope.top;
            for arm in arms {
                let weight = this.temporary();
                let skip = arm.guard.as_ref().map(|guard| {
                    this.value(guard, weight);
                    this.emit(Op::JumpIf { condition: weight, is: false, to: 0 })
                });
                this.value(&arm.weight, weight);
                this.land(skip);
            }
            this.emit(Op::Choose { choose: choose as u32, weights: this.registers_since(first) });
        });

        let mut done = Vec::new();
        for arm in arms {
            let (streak, drought, body) = (arm.streak, arm.drought, self.here());
            self.program.chooses[choose].arms.push(program::ChooseArm { streak, drought, body });
            self.block(&arm.body);
            done.push(self.jump());
        }
        if let Some(block) = otherwise {
            self.program.chooses[choose].otherwise = Some(self.here());
            self.block(block);
        }
        self.land(done);
        self.program.chooses[choose].end = self.here();
    }
}
