//! Warns of a `when` that enters its target again and again.
//!
//! `when health <= 0 -> Dying` rests while `Dying` is active. If anything leaves that state or pushes
//! another over it, the condition still holds, and the agent dies once more.

use std::collections::{BTreeSet, HashSet};

use super::Analysis;
use super::allow::{Table, targets};
use super::bodies::bodies;
use super::conditions::are_exclusive;
use super::effects::Effects;
use super::rivals::Rivals;
use super::shadowed::answer;
use super::walk::{Node, nodes};
use crate::chart::StateKind;
use crate::check::report::{Report, shorten};
use crate::diagnostic::Problem;
use crate::source::Span;
use crate::typed::{
    Blocks, Body, Expr, ExprKind, FINISHED, Place, ROOT, START, State, StateIndex, StmtKind,
    Target, Transition, Trigger,
};

/// Each `when` of a state meets each of its transitions, so only the first of both are looked at.
const MOST: usize = 64;

/// A `when` whose target lies inside its own state.
struct Case<'r, 'a, 'c> {
    analysis: &'r Analysis<'a, 'c>,
    rivals: &'r Rivals<'a, 'c>,
    table: &'r Table,
    source: StateIndex,
    when: &'a Transition,
    condition: &'a Expr,
    /// The variables that the condition reads.
    reads: HashSet<u32>,
    target: StateIndex,
    /// All that the `when`'s action and the target's own code do.
    inside: Vec<Node<'a>>,
}

impl<'a, 'c> Analysis<'a, 'c> {
    pub(super) fn reentries(&self, rivals: &Rivals<'a, 'c>, report: &mut Report<'c>) {
        let (skeleton, table) = (rivals.skeleton, &Table::new(rivals.machine));
        for (source, state) in skeleton.indices().zip(&rivals.machine.states) {
            report.site = skeleton.site(source);
            let whens =
                state.transitions.iter().filter(|it| matches!(it.trigger, Trigger::When(_)));
            let cases =
                whens.take(MOST).filter_map(|it| Case::new(self, rivals, table, source, it));
            cases.filter_map(|case| case.problem()).for_each(|problem| report.add(problem));
        }
    }

    /// The nodes of the bodies, and of the functions that they call themselves.
    fn with_callees(&self, bodies: impl IntoIterator<Item = &'a Body>) -> Vec<Node<'a>> {
        let mut all = Vec::from_iter(bodies.into_iter().flat_map(|body| nodes(&body.block)));
        let mut seen = HashSet::new();
        let callees = all.iter().filter_map(|it| it.callee()).filter(|&it| seen.insert(it));
        for callee in Vec::from_iter(callees) {
            all.extend(nodes(&self.module.functions[callee].body.block));
        }
        all
    }
}

impl<'r, 'a, 'c> Case<'r, 'a, 'c> {
    fn new(
        analysis: &'r Analysis<'a, 'c>,
        rivals: &'r Rivals<'a, 'c>,
        table: &'r Table,
        source: StateIndex,
        when: &'a Transition,
    ) -> Option<Self> {
        let Some(Target::States { states, restart: false, .. }) = &when.target else { return None };
        let (&[target], guard) = (&states[..], when.guard.as_ref()?) else { return None };
        let skeleton = rivals.skeleton;
        let is_inside = target != source && skeleton.contains(source, target);
        if !is_inside || skeleton.kind(source) == StateKind::Parallel {
            return None;
        }
        let (condition, asked) = (answer(guard)?, analysis.with_callees([guard]));
        let own = bodies(&rivals.machine.states[usize::from(target)]).map(|it| it.1);
        let inside = analysis.with_callees(own.chain(&when.action));
        let reads = asked.iter().filter_map(|&it| variable(it)).collect();
        let case = Self { analysis, rivals, table, source, when, condition, reads, target, inside };
        let names_others = asked
            .iter()
            .any(|it| matches!(it.expression(), Some(&ExprKind::In(it)) if it != target));
        let is_opaque = analysis.effects_of_body(guard).any(Effects::CLOSURE);
        let is_safe = case.ends_the_agent(target) || names_others || case.resets(&case.inside);
        (!is_safe && !is_opaque && (when.urgent || case.is_an_end())).then_some(case)
    }

    fn state(&self, index: StateIndex) -> &'a State {
        &self.rivals.machine.states[usize::from(index)]
    }

    fn ends_the_agent(&self, state: StateIndex) -> bool {
        self.state(state).kind == StateKind::Final && self.state(state).parent == ROOT
    }

    /// Whether the target does something on entry, and never leads back to the agent's other work.
    /// An ordinary `when` to any other state may well be meant to return to it.
    fn is_an_end(&self) -> bool {
        let state = self.state(self.target);
        (state.enter.is_some() || !state.labels.is_empty() || self.when.action.is_some())
            && self.onward().all(|it| self.is_a_dead_end(it))
    }

    /// The states outside the target to which it goes by itself.
    fn onward(&self) -> impl Iterator<Item = StateIndex> {
        let transitions = self.state(self.target).transitions.iter();
        let declared = transitions.flat_map(|it| targets(it.target.as_ref())).copied();
        let requested = self.inside.iter().filter_map(|it| Some(it.destination()?.state));
        declared.chain(requested).filter(|&it| !self.rivals.skeleton.contains(self.target, it))
    }

    fn is_a_dead_end(&self, index: StateIndex) -> bool {
        let state = self.state(index);
        state.transitions.is_empty() && state.children.is_empty() && state.update.is_none()
    }

    /// Whether the code gives a variable of the condition a fresh value, as `health = 100` does.
    fn resets(&self, code: &[Node]) -> bool {
        code.iter().any(|node| match node.statement() {
            Some(StmtKind::Assign { place: Place::Variable(assigned), value, .. }) => {
                self.reads.contains(assigned)
                    && !Node::Expr(value).tree().any(|it| variable(it) == Some(*assigned))
            }
            _ => false,
        })
    }

    fn problem(&self) -> Option<Problem> {
        let name = shorten(self.rivals.skeleton.name(self.target));
        let (cause, help) = match self.interruption() {
            Some(cause) => {
                let onward = self.onward().map(|it| shorten(self.rivals.skeleton.name(it)));
                let onward = BTreeSet::from_iter(onward.take(MOST));
                let except = match Vec::from_iter(onward).join(", ") {
                    names if names.is_empty() => names,
                    names => format!(" except {names}"),
                };
                (
                    cause,
                    format!("add `blocks all{except}` to `{name}`, so that nothing interrupts it"),
                )
            }
            None => {
                let (cause, next) = self.way_on()?;
                let next = shorten(self.rivals.skeleton.name(next));
                (cause, format!("add `blocks all` to `{next}`, or move that state into `{name}`"))
            }
        };
        let message = format!("this can enter `{name}` again and again while its condition holds");
        let problem = Problem::warning("W0107", self.when.span, message).help(help);
        Some(problem.related(cause, format!("this takes the agent out of `{name}` in between")))
    }

    /// Another of the source's transitions or requests that can be made while the target is active.
    fn interruption(&self) -> Option<Span> {
        let source = self.state(self.source);
        let others = source.transitions.iter().filter(|it| !std::ptr::eq(*it, self.when));
        let by_transition = others.take(MOST).filter(|it| self.can_fire(it)).find_map(|rival| {
            let changes = match &rival.target {
                None => return self.request_in(rival.action.as_ref()?, rival.urgent),
                Some(Target::Pop) => self.source == ROOT,
                Some(Target::Push(to)) => self.source == ROOT && self.can_go_to(to.state),
                Some(Target::States { states, .. }) => states.iter().all(|&it| self.can_go_to(it)),
            };
            (changes && (rival.urgent || !self.holds())).then_some(rival.span)
        });
        let observers = source.observers.iter().map(|it| &it.body);
        let mut code = source.update.iter().chain(observers).take(MOST);
        by_transition.or_else(|| code.find_map(|body| self.request_in(body, false)))
    }

    fn holds(&self) -> bool {
        self.inside.iter().any(|it| matches!(it.statement(), Some(StmtKind::Hold(_))))
    }

    fn can_fire(&self, rival: &'a Transition) -> bool {
        let handlers = self.state(self.target).transitions.iter().take(MOST);
        let is_taken_inside = |event: &u32| {
            let takes =
                |it: &Transition| matches!(&it.trigger, Trigger::On(all) if all.contains(event));
            !rival.urgent && handlers.clone().any(takes)
        };
        let comes = match &rival.trigger {
            Trigger::On(events) => {
                events.iter().any(|it| ![START, FINISHED].contains(it) && !is_taken_inside(it))
            }
            Trigger::When(_) => targets(rival.target.as_ref()) != [self.target],
            Trigger::After(_) | Trigger::Always => true,
        };
        let guard = rival.guard.as_ref().and_then(answer);
        let entered = targets(rival.target.as_ref()).iter().flat_map(|&it| &self.state(it).enter);
        comes
            && !guard.is_some_and(|it| self.rules_out(it))
            && !self.resets(&self.analysis.with_callees(rival.action.iter().chain(entered)))
    }

    /// Whether a guard may be there to keep its transition from the target: it contradicts the
    /// condition, asks for a state, or reads what the target sets.
    fn rules_out(&self, guard: &'a Expr) -> bool {
        let is_set_inside = |read| {
            self.inside.iter().any(|&it| it.statement().is_some() && variable(it) == Some(read))
        };
        are_exclusive(guard, self.condition, &self.analysis.module.sources)
            || Node::Expr(guard).tree().take(MOST).any(|node| {
                matches!(node.expression(), Some(ExprKind::In(_) | ExprKind::Call(..)))
                    || variable(node).is_some_and(is_set_inside)
            })
    }

    /// A `goto` or `push` in the body, unless an `if` there looks at what the condition does.
    fn request_in(&self, body: &'a Body, is_urgent: bool) -> Option<Span> {
        let code = self.analysis.with_callees([body]);
        let is_aware = |test: &'a Expr| {
            let mut read = Node::Expr(test).tree().filter_map(variable);
            self.rules_out(test) || read.any(|it| self.reads.contains(&it))
        };
        let is_guarded = code.iter().any(|node| {
            matches!(node.statement(), Some(StmtKind::If { arms, .. }) if is_aware(&arms[0].0))
        });
        let request = code.iter().find(|node| {
            let is_goto = matches!(node.statement(), Some(StmtKind::Goto(_)));
            node.destination()
                .is_some_and(|to| (is_goto || self.source == ROOT) && self.can_go_to(to.state))
        })?;
        (!is_guarded && !self.resets(&code) && (is_urgent || !self.holds())).then(|| request.span())
    }

    /// A transition of the target itself to a state in which the agent is meant to stay.
    fn way_on(&self) -> Option<(Span, StateIndex)> {
        let assigned = self.inside.iter().filter(|it| it.statement().is_some());
        let may_change =
            self.analysis.effects_within(Node::Expr(self.condition)).any(Effects::VARIES)
                || assigned.filter_map(|&it| variable(it)).any(|it| self.reads.contains(&it));
        if may_change || self.reads.is_empty() {
            return None;
        }
        self.state(self.target).transitions.iter().take(MOST).find_map(|onward| {
            let &[next] = targets(onward.target.as_ref()) else { return None };
            let is_timed = match &onward.trigger {
                Trigger::On(events) => events == &[FINISHED],
                trigger => matches!(trigger, Trigger::After(_)),
            };
            let code = bodies(self.state(next)).map(|it| it.1).chain(&onward.action);
            let code = self.analysis.with_callees(code);
            let despawns = code.iter().any(|it| matches!(it.statement(), Some(StmtKind::Despawn)));
            let stays = self.is_a_dead_end(next) && !despawns && !self.resets(&code);
            (is_timed
                && onward.guard.is_none()
                && stays
                && next != self.target
                && self.can_go_to(next))
            .then_some((onward.span, next))
        })
    }

    /// Whether the agent can go from the target to that state, and the `when` take it back.
    fn can_go_to(&self, state: StateIndex) -> bool {
        let skeleton = self.rivals.skeleton;
        let is_allowed = |from, to| {
            let is_blocked = skeleton.lineage(from).any(|blocker| {
                self.state(blocker).blocks.iter().any(|blocks| match blocks {
                    Blocks::Only(states) => states.iter().any(|&it| skeleton.contains(it, to)),
                    Blocks::AllExcept(states) => {
                        !states.iter().any(|&it| skeleton.contains(it, to))
                    }
                })
            });
            !is_blocked && self.table.could_allow(skeleton, from, to)
        };
        skeleton.contains(self.source, state)
            && !self.ends_the_agent(state)
            && is_allowed(self.target, state)
            && is_allowed(state, self.target)
    }
}

/// The variable that a node reads or assigns.
fn variable(node: Node) -> Option<u32> {
    match node.place()? {
        Place::Variable(index) => Some(*index),
        _ => None,
    }
}
