//! Compiles the hooks and guards of each leaf a second time, as a poll.

use super::emitter::{Emitter, Frame, Scope};
use crate::check::{Node, nodes};
use crate::kernel::Resume;
use crate::limits;
use crate::program::{Op, Origin, Owner, Part, Poll, PollItem, Trigger};
use crate::typed::{self, Body, Expr, ExprKind, ROOT, StateIndex, StmtKind};

/// A hook or guard that is yet to be compiled.
struct Written<'a> {
    state: StateIndex,
    code: Code<'a>,
    resume: Resume,
}

#[derive(Clone, Copy)]
enum Code<'a> {
    Hook(&'a Body),
    Guard(&'a Body, &'a Expr),
    /// A transition that needs the whole decision whenever it is reached.
    Decision(&'a typed::Transition),
}

impl<'a> Emitter<'a> {
    /// Comes last, so that every function which a poll calls lies before its end.
    pub fn polls(&mut self, transitions: &[&'a typed::Transition]) {
        for leaf in (0..=StateIndex::MAX).take(self.program.states.len()) {
            let has_room = self.size() < limits::POLLED_MACHINE;
            if has_room && (leaf == ROOT || self.program.state(leaf).children.is_empty()) {
                let written = self.hooks_and_guards(leaf, transitions);
                self.program.states[usize::from(leaf)].poll = written.map(|it| self.poll(leaf, it));
            }
        }
    }

    /// Gives nothing if they are too many to copy.
    fn hooks_and_guards(
        &self,
        leaf: StateIndex,
        transitions: &[&'a typed::Transition],
    ) -> Option<Vec<Written<'a>>> {
        let program = &self.program;
        let outward = Vec::from_iter(program.path(leaf).chain([ROOT]));
        let guards =
            outward.iter().map(|&it| program.state(it).when.len() + program.state(it).always.len());
        let mut room = limits::POLL_NODES.checked_sub(guards.sum())?;
        let (inward, mut all) = (Vec::from_iter(outward.iter().copied().rev()), Vec::new());
        for (state, part) in program.parts_of_a_turn(&inward, &outward) {
            let update = self.machine.states[usize::from(state)].update.as_ref();
            let resume = Resume::Update(program.state(state).entry(state) as u32 + 1);
            let update = update.filter(|_| part == Part::Update);
            all.extend(update.map(|body| Written { state, code: Code::Hook(body), resume }));
            let guards = program.guards(state, part);
            all.extend(guards.filter_map(|it| self.guard(it, transitions[it as usize], leaf)));
        }
        let decision = all.iter().position(|it| matches!(it.code, Code::Decision(_)));
        all.truncate(decision.map_or(usize::MAX, |at| at + 1));
        for written in &all {
            if let Code::Hook(body) | Code::Guard(body, _) = written.code {
                room = room.checked_sub(nodes(&body.block).take(room + 1).count())?;
            }
        }
        Some(all)
    }

    /// Gives nothing for one that is not checked while this leaf is active.
    fn guard(
        &self,
        index: u32,
        written: &'a typed::Transition,
        leaf: StateIndex,
    ) -> Option<Written<'a>> {
        let transition = self.program.transition(index);
        let condition = written.guard.as_ref().and_then(|body| match &body.block[..] {
            [typed::Stmt { kind: StmtKind::Return(Some(condition)), .. }] => {
                Some((body, condition))
            }
            _ => None,
        });
        let mut targets = transition.change.iter().flat_map(|change| &change.route().targets);
        let (code, holds) = match condition {
            _ if matches!(transition.trigger, Trigger::Watch { .. }) => {
                (Code::Decision(written), None)
            }
            _ if transition.idles_at_target
                && targets.all(|&it| self.program.contains(it, leaf)) =>
            {
                return None;
            }
            Some((body, condition)) => (Code::Guard(body, condition), Some(true)),
            None => (Code::Decision(written), None),
        };
        Some(Written {
            state: transition.source,
            code,
            resume: Resume::Guard { transition: index, holds },
        })
    }

    fn poll(&mut self, leaf: StateIndex, all: Vec<Written<'a>>) -> Poll {
        let (start, mut items) = (self.here(), Vec::new());
        // The state whose code ran last, unless that code may have used up its instructions.
        let mut begun = Some(leaf);
        self.is_in_a_poll = true;
        for (number, Written { state, code, resume }) in (0..).zip(all) {
            let (body, span) = match code {
                Code::Hook(body) => {
                    (Some(body), body.block.first().map_or(self.span, |it| it.span))
                }
                Code::Guard(body, condition) => (Some(body), condition.span),
                Code::Decision(transition) => (None, transition.span),
            };
            let can_run_long = body.is_some_and(|body| nodes(&body.block).any(can_run_long));
            if begun != Some(state) || can_run_long {
                self.emit(Op::Begin(state));
            }
            begun = (!can_run_long).then_some(state);
            (self.scope, self.body) = (Scope::default(), body.map(Frame::new).unwrap_or_default());
            let holds = match code {
                Code::Hook(body) => {
                    let to = self.temporary();
                    self.inline(body, to);
                    Vec::new()
                }
                Code::Guard(_, condition) => self.jump_when(condition, true),
                Code::Decision(_) => vec![self.jump()],
            };
            self.aim(holds, Poll::HOLDS + number);
            let origin = Origin { owner: Owner::State(state), span };
            items.push(PollItem {
                origin,
                end: self.here(),
                resume,
                closure: self.lone_closure(code),
            });
        }
        self.is_in_a_poll = false;
        Poll { start, end: self.here(), items: items.into() }
    }

    fn lone_closure(&self, code: Code<'_>) -> Option<u32> {
        let call = match code {
            Code::Hook(Body { block, .. }) => match &block[..] {
                [typed::Stmt { kind: StmtKind::Expr(call), .. }] => call,
                _ => return None,
            },
            Code::Guard(_, condition) => condition,
            Code::Decision(_) => return None,
        };
        let ExprKind::Extern(index, arguments) = &call.kind else { return None };
        (arguments.is_empty() && self.module.externs[*index as usize].closure).then_some(*index)
    }
}

fn can_run_long(node: Node<'_>) -> bool {
    use StmtKind::{ForEach, ForRange, Loop, Repeat, While};
    node.callee().is_some()
        || matches!(
            node.statement(),
            Some(Loop(_) | While(..) | Repeat(..) | ForEach { .. } | ForRange { .. })
        )
        || matches!(node.expression(), Some(ExprKind::Over { .. }))
}
