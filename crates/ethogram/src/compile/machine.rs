//! Lays out one machine's states and variables, and compiles the code that they hold.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::emitter::Emitter;
use super::has_shortcuts;
use crate::chart::{DEFAULT_LABEL, StateKind};
use crate::diagnostic::Problem;
use crate::program::{
    Change, Defer, Delay, Extent, Observer, Program, Public, State, Tracks, Transition, Trigger,
    Variable,
};
use crate::typed::{self, FINISHED, Module, ROOT, START, StateIndex, Target};
use crate::value::{Symbol, SymbolMap};

pub(super) fn compile(
    module: &Module,
    machine: &typed::Machine,
    texts: &mut SymbolMap<Arc<str>>,
) -> Result<Program, Problem> {
    let mut emitter = Emitter::new(module, machine, texts);
    emitter.variables();
    let mut frame = emitter.state(ROOT, Extent::default());
    // Even a machine with no states has the track that says its stack is empty.
    frame.tracks = frame.tracks.max(1);
    emitter.functions();

    let program = &mut emitter.program;
    program.layout.frame = frame;
    program.states[0].inner.end = frame.tracks;
    program.rate = machine.rate;
    place_histories(program);
    index_allow_table(program, machine);
    super::order::rank(program, machine, module);
    // Routes need every state's tracks, so they come last.
    let transitions = Vec::from_iter(machine.states.iter().flat_map(|state| &state.transitions));
    for (index, written) in transitions.iter().enumerate() {
        let source = program.transitions[index].source;
        let change = written.target.as_ref().map(|target| change(program, source, target));
        program.transitions[index].change = change;
    }
    if has_shortcuts() && machine.states.iter().all(|state| state.kind != StateKind::Parallel) {
        emitter.polls(&transitions);
    }
    emitter.finish()
}

fn change(program: &Program, source: StateIndex, target: &Target) -> Change {
    match target {
        Target::States { states, label, .. } if source == ROOT => {
            Change::Replace(program.route(ROOT, states, *label))
        }
        Target::States { states, label, .. } => Change::Go(program.route(source, states, *label)),
        Target::Push(destination) => Change::Push(program.route_from_outside(Some(*destination))),
        Target::Pop => Change::Pop(program.route_from_outside(None)),
    }
}

/// A history outlives its parent's entries, so it shares its space with nothing.
fn place_histories(program: &mut Program) {
    for index in 0..program.states.len() {
        let state = &program.states[index];
        let tracks = match state.kind {
            StateKind::ShallowHistory => 1,
            StateKind::DeepHistory => program.state(state.parent).inner.range().len(),
            _ => continue,
        };
        let start = program.layout.history as usize;
        program.states[index].memory = start..start + tracks;
        program.layout.history += tracks as u32;
        program.has.histories = true;
    }
}

fn index_allow_table(program: &mut Program, machine: &typed::Machine) {
    program.has.allow = !machine.allow.is_empty();
    for (row, allow) in (0..).zip(&machine.allow) {
        let Some(targets) = &allow.to else {
            program.allow_anywhere.push(row);
            continue;
        };
        for &target in targets {
            program.states[usize::from(target)].allowed_by.push(row);
        }
    }
}

fn between(start: u32, end: u32) -> Range<usize> {
    start as usize..end as usize
}

impl<'a> Emitter<'a> {
    fn variables(&mut self) {
        for (index, variable) in (0..).zip(&self.machine.variables) {
            let layout = &mut self.program.layout;
            let columns = match variable.ty.is_wide() {
                true => &mut layout.wide_columns,
                false => &mut layout.narrow_columns,
            };
            let column = std::mem::replace(columns, *columns + variable.ty.numbers() as u32);
            let symbol = Symbol::of(&variable.name);
            self.program.variable_indices.insert(symbol, index);
            if variable.public {
                let key = Public::key(self.module, &variable.name, Some(variable.ty));
                self.program.public.push((key, Public::Variable(index)));
            }
            self.program.variables.push(Variable {
                name: variable.name.clone(),
                symbol,
                ty: variable.ty,
                column,
                parameter: variable.parameter,
                initial: None,
            });
        }
        for (index, variable) in self.machine.variables.iter().enumerate() {
            self.program.variables[index].initial = self.optional(&variable.initial);
        }
    }

    /// Compiles a state and its descendants, whose run state starts at `start`. Returns its end.
    fn state(&mut self, index: StateIndex, start: Extent) -> Extent {
        let written = &self.machine.states[usize::from(index)];
        let mut own = start;
        if index != ROOT && !written.kind.is_history() {
            own.tracks += 1;
        }
        let state = self.state_alone(index, written, start, &mut own);
        if index == ROOT {
            self.program.layout.machine = own;
        } else {
            self.program.state_indices.insert(state.symbol, index);
        }
        self.program.states.push(state);
        if written.public {
            self.program
                .public
                .push((Public::key(self.module, &written.name, None), Public::State(index)));
        }

        let mut end = own;
        let mut child = u32::from(index) + 1;
        while child < written.end {
            let kind = self.machine.states[child as usize].kind;
            if kind.is_history() {
                self.program.states[usize::from(index)].histories.push(child as StateIndex);
            }
            let start = if written.kind == StateKind::Parallel { end } else { own };
            end = end.max(self.state(child as StateIndex, start));
            child = self.machine.states[child as usize].end;
        }
        self.program.states[usize::from(index)].inner =
            Tracks { start: own.tracks, end: end.tracks };
        end
    }

    /// Moves `end` past the run state that this state needs for itself.
    fn state_alone(
        &mut self,
        index: StateIndex,
        written: &'a typed::State,
        start: Extent,
        end: &mut Extent,
    ) -> State {
        let labels = self.labels(index, &written.labels, start, end);
        let parent = (written.parent != ROOT).then(|| self.program.state(written.parent));
        let top = parent.map_or(index, |parent| parent.top);
        let keep_time =
            written.keep_time || (index != ROOT && self.program.state(written.parent).keep_time);
        let default_label = labels.iter().position(|label| &*label.name == DEFAULT_LABEL);
        let mut state = State {
            name: written.name.clone(),
            symbol: Symbol::of(&written.name),
            kind: written.kind,
            parent: written.parent,
            top,
            end: written.end,
            children: written.children.clone(),
            initial: written.initial.clone(),
            histories: Vec::new(),
            memory: 0..0,
            track: start.tracks,
            inner: Tracks::default(),
            timers: 0..0,
            threads: between(start.threads, end.threads),
            locals: between(start.locals, end.locals),
            enter: self.optional(&written.enter),
            update: self.optional(&written.update),
            exit: self.optional(&written.exit),
            pause: self.optional(&written.pause),
            resume: self.optional(&written.resume),
            labels,
            default_label: default_label.map(|at| at as u32),
            on: Vec::new(),
            on_events: Vec::new(),
            when: Vec::new(),
            always: Vec::new(),
            after: Vec::new(),
            observers: written.observers.iter().map(|observer| self.observer(observer)).collect(),
            defers: written.defers.iter().map(|defer| self.defer(defer)).collect(),
            allowed_by: Vec::new(),
            blocks: !written.blocks.is_empty(),
            keep_time,
            polls: false,
            kernels: Vec::new(),
            obstacles: Vec::new(),
            runs_in_bulk: false,
            poll: None,
            plain_exit: None,
            awaits_finish: false,
        };
        for transition in &written.transitions {
            self.transition(index, transition, &mut state, &mut end.timers);
        }
        let handlers = BTreeSet::from_iter(state.on_events.drain(..).zip(state.on.drain(..)));
        (state.on_events, state.on) = handlers.into_iter().unzip();
        state.timers = between(start.timers, end.timers);
        state.polls = state.update.is_some() || !state.when.is_empty() || !state.always.is_empty();

        state.awaits_finish = self.program.listens(&state, self.event(FINISHED));
        let listens_for_start = self.program.listens(&state, self.event(START));

        let has = &mut self.program.has;
        has.finish_listeners |= state.awaits_finish;
        has.marks |=
            state.awaits_finish || !state.labels.is_empty() || state.kind == StateKind::Final;
        has.polling_states |= state.polls;
        has.start_listeners |= listens_for_start;
        has.always |= !state.always.is_empty();
        has.observers |= !state.observers.is_empty();
        has.blocks |= state.blocks;
        state
    }

    fn transition(
        &mut self,
        source: StateIndex,
        written: &'a typed::Transition,
        state: &mut State,
        timers: &mut u32,
    ) {
        let index = self.program.transitions.len() as u32;
        let mut new_timer = || std::mem::replace(timers, *timers + 1) as usize;
        let trigger = match &written.trigger {
            typed::Trigger::On(events) => {
                state.on_events.extend(events.iter().map(|&event| self.event(event)));
                state.on.resize(state.on_events.len(), index);
                Trigger::Event
            }
            typed::Trigger::When(None) if written.target.is_some() => {
                state.when.push(index);
                Trigger::When
            }
            typed::Trigger::When(time) => {
                self.program.has.watchers |= written.target.is_none();
                state.when.push(index);
                Trigger::Watch { timer: new_timer(), time: time.as_ref().map(|it| self.delay(it)) }
            }
            typed::Trigger::After(time) => {
                state.after.push(index);
                Trigger::After { timer: new_timer(), time: self.delay(time) }
            }
            typed::Trigger::Always => {
                state.always.push(index);
                Trigger::Always
            }
        };
        let inside = |&target: &StateIndex| source < target && u32::from(target) < state.end;
        let idles_at_target = matches!(written.trigger, typed::Trigger::When(_))
            && matches!(&written.target, Some(Target::States { states, restart: false, .. })
                if states.iter().all(inside));
        let transition = Transition {
            source,
            span: written.span,
            rank: 0,
            urgent: written.urgent,
            trigger,
            guard: self.optional(&written.guard),
            guard_span: written
                .guard
                .iter()
                .flat_map(|it| &it.block)
                .next()
                .map_or(written.span, |it| it.span),
            change: None,
            action: self.optional(&written.action),
            idles_at_target,
            plain: None,
        };
        self.program.has.urgent |= written.urgent;
        self.program.transitions.push(transition);
    }

    fn observer(&mut self, written: &'a typed::Observer) -> Observer {
        let events = written.events.iter().map(|&event| self.event(event)).collect();
        Observer { events, code: self.hook(&written.body) }
    }

    fn defer(&mut self, written: &'a typed::Defer) -> Defer {
        let time = written.time.as_ref().map(|time| self.delay(time));
        Defer { event: self.event(written.event), time }
    }

    fn delay(&mut self, written: &'a typed::Delay) -> Delay {
        Delay { code: self.hook(&written.amount), unit: written.unit }
    }
}
