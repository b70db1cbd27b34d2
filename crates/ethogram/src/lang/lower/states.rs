//! States and their transitions.

use super::Lowering;
use super::reuse::{has_prefix, modifier};
use crate::chart::{
    Allow, Blocks, DEFAULT_LABEL, Defer, Destination, Hook, HookKind, Label, Machine, Name,
    Observer, Pattern, State, StateKind, Target, Transition, Trigger,
};
use crate::lang::kind::Kind;
use crate::lang::tree::{Node, Parts};
use crate::lang::{literal, report};
use crate::source::Span;
use crate::value::Word;

impl Lowering<'_> {
    pub(super) fn fill_state(&mut self, node: &Node, state: &mut State, machine: &mut Machine) {
        state.was = self.former_names(node);
        state.initial = self.names_in(node, Kind::Names);
        let Some(body) = node.child(Kind::Body) else { return };
        for item in body.all(Kind::Declaration) {
            let kind = match item.lead() {
                Some(Kind::State) => StateKind::Normal,
                Some(Kind::Parallel) => StateKind::Parallel,
                Some(Kind::Final) => StateKind::Final,
                Some(Kind::History) => StateKind::ShallowHistory,
                Some(Kind::Deep) => StateKind::DeepHistory,
                _ => {
                    self.member(&item, state, machine);
                    continue;
                }
            };
            if let Some(name) = self.name(&item) {
                let mut child = State::new(name, kind);
                (child.public, child.modifier) = (has_prefix(&item, Kind::Public), modifier(&item));
                child.uses = self.uses(&item);
                self.fill_state(&item, &mut child, machine);
                state.children.push(child);
            }
        }
    }

    fn member(&mut self, node: &Node, state: &mut State, machine: &mut Machine) -> Option<()> {
        let keyword = node.leaves().next()?;
        let span = self.report.span(keyword.text_range().into());
        let mut hook = |kind| state.hooks.push(Hook { kind, body: self.block(node) });
        match keyword.kind() {
            Kind::Enter => hook(HookKind::Enter),
            Kind::Update => hook(HookKind::Update),
            Kind::Exit => hook(HookKind::Exit),
            Kind::Pause => hook(HookKind::Pause),
            Kind::Resume => hook(HookKind::Resume),
            Kind::Run => {
                let name = Name { text: DEFAULT_LABEL.into(), span };
                state.labels.push(self.label_at(node, name));
            }
            Kind::Label => {
                let name = self.name(node)?;
                state.labels.push(self.label_at(node, name));
            }
            Kind::Var => state.variables.push(self.variable_at(node)?),
            Kind::Initial => match state.initial.first() {
                Some(first) => self.repeated(node, first.span, "list them in one: `initial A, B`"),
                None => state.initial = self.names(node),
            },
            Kind::Urgent | Kind::On | Kind::When | Kind::After | Kind::Always => {
                state.transitions.push(self.transition_at(node)?);
            }
            Kind::Observe => state
                .observers
                .push(Observer { patterns: self.patterns(node)?, body: self.block(node) }),
            Kind::Defer => {
                state.defers.push(Defer { event: self.name(node)?, time: self.time(node) });
            }
            Kind::Blocks if node.has(Kind::All) => {
                state.blocks.push(Blocks::AllExcept(self.names(node)));
            }
            Kind::Blocks => state.blocks.push(Blocks::Only(self.names(node))),
            Kind::KeepTime => state.keep_time = true,
            _ => self.machine_member(node, machine)?,
        }
        Some(())
    }

    fn label_at(&mut self, node: &Node, name: Name) -> Label {
        Label { name, was: self.former_names(node), body: self.block(node) }
    }

    fn machine_member(&mut self, node: &Node, machine: &mut Machine) -> Option<()> {
        match node.lead()? {
            Kind::Fn => machine.functions.push(self.function_at(node)?),
            Kind::Group => match &machine.group {
                Some(first) => self.repeated(node, first.span, "a machine is in one group"),
                None => machine.group = self.name(node),
            },
            Kind::Rate => match machine.rate {
                Some((_, first)) => self.repeated(node, first, "a machine has one rate"),
                None => machine.rate = self.rate(node),
            },
            Kind::Allow => {
                // A side that could not be read allows anything, so that it refuses nothing.
                let mut sides = node.all(Kind::Names).map(|side| {
                    (!side.has(Kind::Any) && !side.is_half_read()).then(|| self.names(&side))
                });
                let (from, to) = (sides.next().flatten(), sides.next().flatten());
                machine.allow.push(Allow { from, to });
            }
            _ => self.declaration(node)?,
        }
        Some(())
    }

    fn rate(&mut self, parent: &Node) -> Option<(u32, Span)> {
        let node = parent.child(Kind::Literal)?;
        let value = self.literal(&node.leaves().next()?, |text| literal::number(text, 1))?;
        if let Word::Int(rate) = value
            && let Ok(rate) = u32::try_from(rate)
        {
            return Some((rate, self.span(&node)));
        }
        let message = format!("a rate is a whole number from 0 to {}", u32::MAX);
        let help = "`rate 4` updates on every fourth tick";
        self.report.error(report::NUMBER_OUT_OF_RANGE, node.text_range().into(), message, help);
        None
    }

    /// The span of a declaration without its body.
    fn header(&self, node: &Node) -> Span {
        let parts = node.children_with_tokens().take_while(|part| part.kind() != Kind::Body);
        let last = parts.filter(|part| !part.kind().is_trivia()).last();
        let span = self.span(node);
        Span { end: last.map_or(span.end, |part| part.text_range().end().into()), ..span }
    }

    fn transition_at(&mut self, node: &Node) -> Option<Transition> {
        let mut guard = self.clause(node, Kind::If);
        let trigger = match node.leaves().find(|leaf| leaf.kind() != Kind::Urgent)?.kind() {
            Kind::On => Trigger::On(self.patterns(node)?),
            Kind::After => Trigger::After(self.time(node)?),
            Kind::Always => Trigger::Always,
            Kind::When => {
                guard = Some(self.value(node));
                Trigger::When(self.time(node))
            }
            _ => return None,
        };
        let written = node.child(Kind::Target);
        let target = written.as_ref().and_then(|target| self.target_at(target));
        if node.is_half_read() || written.is_some() && target.is_none() {
            // What was lost may have been a guard, so this must not seem to fire for certain.
            guard.get_or_insert_with(|| self.invalid(node));
        }
        let action = node.child(Kind::Body).map(|body| self.block_at(&body));
        let (span, urgent) = (self.header(node), node.has(Kind::Urgent));
        Some(Transition { span, urgent, trigger, guard, target, action })
    }

    fn target_at(&mut self, node: &Node) -> Option<Target> {
        match node.lead() {
            Some(Kind::Pop) => Some(Target::Pop),
            Some(Kind::Push) => self.destination(node).map(Target::Push),
            _ => {
                let (states, label) = (self.names_in(node, Kind::Names), self.name(node));
                let restart = node.has(Kind::Restart);
                let is_whole = !states.is_empty() && !node.is_half_read();
                is_whole.then_some(Target::States { states, restart, label })
            }
        }
    }

    pub(super) fn destination(&mut self, parent: &Node) -> Option<Destination> {
        let node = parent.child(Kind::Destination).filter(|node| !node.is_half_read())?;
        let mut names = self.names(&node).into_iter();
        Some(Destination { state: names.next()?, label: names.next() })
    }

    /// Never an empty list.
    pub(super) fn patterns(&mut self, parent: &Node) -> Option<Vec<Pattern>> {
        let patterns = parent.all(Kind::Pattern).filter_map(|node| {
            let mut names = self.names(&node).into_iter();
            Some(Pattern { event: names.next()?, bindings: names.collect() })
        });
        Some(patterns.collect()).filter(|patterns: &Vec<_>| !patterns.is_empty())
    }
}
