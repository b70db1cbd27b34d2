//! Plays recorded calls into a library's chart.

use std::sync::Arc;

use crate::chart::{self, Expr, ExprKind, Stmt, StmtKind};
use crate::diagnostic::Problem;
use crate::host::Context;
use crate::library::Library;
use crate::name::{Destination, Message, Name};
use crate::source::{Caller, SourceFile, Span};
use crate::value::{IntoValues, Value, composed};

/// A method that amends the call before it has no such call to amend.
pub(super) const MISPLACED: &str = "E0800";
/// A Rust type says too little, or the wrong thing, for its place.
pub(super) const UNFIT_TYPE: &str = "E0801";
/// An edit cannot be made.
pub(super) const BAD_EDIT: &str = "E0802";

type Call<C, T> = Box<dyn FnOnce(&mut Writer<C>, &mut T) + Send>;

/// Calls to a builder, each of which will add to a `T`.
pub(super) struct Calls<C: Context + ?Sized, T> {
    made: Vec<(Caller, Call<C, T>)>,
    /// Stands for the Rust that makes the next calls.
    pub foreign: Option<Caller>,
}

impl<C: Context + ?Sized, T> Calls<C, T> {
    pub fn new() -> Self {
        Self { made: Vec::new(), foreign: None }
    }

    #[track_caller]
    pub fn add(&mut self, call: impl FnOnce(&mut Writer<C>, &mut T) + Send + 'static) {
        let caller = self.foreign.clone().unwrap_or(Caller::in_rust());
        self.made.push((caller, Box::new(call)));
    }

    pub fn is_empty(&self) -> bool {
        self.made.is_empty()
    }
}

/// The library that one builder's calls are being played into.
pub(super) struct Writer<C: Context + ?Sized> {
    pub library: Library<C>,
    /// The machine, but for its states: calls are given those.
    pub machine: chart::Machine,
    /// Its index in the library.
    pub index: u32,
    /// That of the call that is being played.
    pub span: Span,
    state: Option<Arc<str>>,
    callers: Vec<Caller>,
}

impl<C: Context + ?Sized> Writer<C> {
    /// `caller` is where the builder was made.
    pub fn new(library: Library<C>, name: Arc<str>, caller: Caller) -> Self {
        let span = Span { file: library.chart.sources.files.len() as u32, start: 0, end: 0 };
        let machine = chart::Machine::new(chart::Name { text: name, span });
        let index = library.chart.machines.len() as u32;
        Self { library, machine, index, span, state: None, callers: vec![caller] }
    }

    /// Plays the calls, and puts the machine in its place in the library.
    pub fn finish(mut self, calls: Calls<C, chart::State>) -> Library<C> {
        let empty = chart::State::new(self.machine.root.name.clone(), chart::StateKind::Normal);
        let mut root = std::mem::replace(&mut self.machine.root, empty);
        self.play(calls, &mut root);
        let Self { mut library, machine, index, callers, .. } = self;
        library.chart.machines.insert(index as usize, chart::Machine { root, ..machine });
        let file = library.chart.sources.add(SourceFile::Builder { calls: callers });
        library.chart.roots.push(file);
        library.unit = None;
        library
    }

    pub fn play<T>(&mut self, calls: Calls<C, T>, into: &mut T) {
        let outer = self.span;
        for (caller, call) in calls.made {
            let start = self.callers.len() as u32;
            self.callers.push(caller);
            self.span = Span { start, end: start, ..outer };
            call(self, into);
        }
        self.span = outer;
    }

    /// Plays calls into something that is empty at first, such as a block.
    pub fn collect<T: Default>(&mut self, calls: Calls<C, T>) -> T {
        let mut collected = T::default();
        self.play(calls, &mut collected);
        collected
    }

    pub fn play_state(&mut self, calls: Calls<C, chart::State>, state: &mut chart::State) {
        let outer = self.state.replace(state.name.text.clone());
        self.play(calls, state);
        self.state = outer;
    }

    /// Whether the call that is being played is on the machine itself.
    pub fn is_machine(&self) -> bool {
        self.state.is_none()
    }

    pub fn error(&mut self, code: &'static str, message: &str, help: impl Into<String>) {
        let problem = Problem::error(code, self.span, message).help(help);
        let problem =
            problem.within("machine", &self.machine.root.name.text, self.state.as_deref());
        self.library.problems.push(problem);
    }

    pub fn misplaced(&mut self, method: &str, wanted: &str) {
        let message = format!("`.{method}` does not follow {wanted}");
        self.error(MISPLACED, &message, "move it to just after the call that it amends");
    }

    pub fn name(&self, text: impl Into<Arc<str>>) -> chart::Name {
        chart::Name { text: text.into(), span: self.span }
    }

    pub fn names(&self, texts: Vec<Arc<str>>) -> Vec<chart::Name> {
        texts.into_iter().map(|text| self.name(text)).collect()
    }

    /// To name an event is enough to declare it, unless something else does.
    pub fn event(&mut self, text: Arc<str>) -> chart::Name {
        let name = self.name(text);
        self.library.implied_events.push(name.clone());
        name
    }

    pub fn pattern(&mut self, event: Arc<str>) -> chart::Pattern {
        chart::Pattern { event: self.event(event), bindings: Vec::new() }
    }

    pub fn message(&mut self, (event, payload): (Arc<str>, Vec<Value>)) -> chart::Message {
        chart::Message { event: self.event(event), arguments: self.literals(payload) }
    }

    pub fn destination(&self, (state, label): (Arc<str>, Option<Arc<str>>)) -> chart::Destination {
        chart::Destination { state: self.name(state), label: label.map(|label| self.name(label)) }
    }

    pub fn expr(&self, kind: ExprKind) -> Expr {
        Expr { kind, span: self.span }
    }

    pub fn stmt(&self, kind: StmtKind) -> Stmt {
        Stmt { kind, span: self.span }
    }
}

// A call outlives its arguments, so it keeps copies of them.

pub(super) fn own_name(name: impl Name) -> Arc<str> {
    composed(name.name()).into()
}

pub(super) fn own_destination(to: impl Destination) -> (Arc<str>, Option<Arc<str>>) {
    (own_name(to.state()), to.label().map(Arc::from))
}

pub(super) fn own_message(message: impl Message) -> (Arc<str>, Vec<Value>) {
    let (event, payload) = message.split();
    (own_name(event), own_values(payload))
}

pub(super) fn own_values(values: impl IntoValues) -> Vec<Value> {
    let mut owned = Vec::new();
    values.give(&mut |value| owned.push(value));
    owned
}
