//! The boxes and arrows of a machine, in no particular format.

use std::collections::HashSet;
use std::fmt;

use ethogram::{Operation, StateKind, StateOutline, TransitionOutline};

use crate::terminal::harmless;

/// Characters of a caption that are shown. Graphviz cannot lay out a much longer one.
const LONGEST: usize = 1_000;

pub struct Diagram<'a> {
    pub machine: StateOutline<'a>,
    pub edges: Vec<Edge<'a>>,
    /// The ends of edges that are no states.
    pub stand_ins: Vec<StandIn>,
}

pub struct Edge<'a> {
    pub from: Node<'a>,
    pub to: Node<'a>,
    pub caption: String,
    /// Whether code asks for it, or a history falls back on it.
    pub is_indirect: bool,
}

#[derive(Clone, Copy)]
pub enum Node<'a> {
    State(StateOutline<'a>),
    StandIn(StandIn),
}

#[derive(Clone, Copy, PartialEq)]
pub enum StandIn {
    /// Where the machine's own transitions start.
    Any,
    /// Where `pop` leads.
    Below,
    /// Where `clear stack` leads.
    Nothing,
}

impl<'a> Diagram<'a> {
    pub fn of(machine: StateOutline<'a>) -> Self {
        let mut diagram = Self { machine, edges: Vec::new(), stand_ins: Vec::new() };
        diagram.add(machine);
        let mut seen = HashSet::new();
        diagram
            .edges
            .retain(|it| seen.insert((it.from.to_string(), it.to.to_string(), it.caption.clone())));
        let ends = || diagram.edges.iter().flat_map(|edge| [edge.from, edge.to]);
        let is_used =
            |&wanted: &StandIn| ends().any(|end| matches!(end, Node::StandIn(it) if it == wanted));
        diagram.stand_ins =
            [StandIn::Any, StandIn::Below, StandIn::Nothing].into_iter().filter(is_used).collect();
        diagram
    }

    fn add(&mut self, state: StateOutline<'a>) {
        let from = state.parent().map_or(Node::StandIn(StandIn::Any), |_| Node::State(state));
        if is_history(state) {
            let caption = String::from("default");
            let edge = |to| Edge {
                from,
                to: Node::State(to),
                caption: caption.clone(),
                is_indirect: true,
            };
            self.edges.extend(state.initial().map(edge));
        }
        for transition in state.transitions() {
            let (caption, is_indirect) = (edge_caption(&transition), transition.is_statement());
            let edge = |to| Edge { from, to, caption: caption.clone(), is_indirect };
            self.edges.extend(ends(from, &transition).into_iter().map(edge));
        }
        state.children().for_each(|child| self.add(child));
    }
}

fn ends<'a>(from: Node<'a>, transition: &TransitionOutline<'a>) -> Vec<Node<'a>> {
    match transition.operation() {
        None => vec![from],
        Some(Operation::Pop) => vec![Node::StandIn(StandIn::Below)],
        Some(Operation::ClearStack) => vec![Node::StandIn(StandIn::Nothing)],
        Some(_) => {
            let passes_through = transition.restarts() && transition.targets().count() > 1;
            transition.targets().skip(passes_through.into()).map(Node::State).collect()
        }
    }
}

fn edge_caption(transition: &TransitionOutline) -> String {
    let effect = match (transition.operation(), transition.targets().next()) {
        (None, _) => "stay".into(),
        (_, Some(first)) if transition.restarts() => format!("restart {}", first.name()),
        (Some(Operation::Goto), _) if !transition.is_statement() => {
            return shown(transition.trigger());
        }
        (Some(operation), _) => operation.to_string(),
    };
    shown(format_args!("{} / {effect}", transition.trigger()))
}

fn shown(text: impl fmt::Display) -> String {
    let text = harmless(text);
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text,
    }
}

pub fn is_history(state: StateOutline) -> bool {
    matches!(state.kind(), StateKind::ShallowHistory | StateKind::DeepHistory)
}

pub fn has_children(state: StateOutline) -> bool {
    state.children().next().is_some()
}

impl Node<'_> {
    /// On one line, and not yet escaped.
    pub fn caption(&self) -> String {
        match self {
            Self::State(state) => match state.kind() {
                StateKind::ShallowHistory => format!("(H) {}", shown(state.name())),
                StateKind::DeepHistory => format!("(H*) {}", shown(state.name())),
                _ => shown(state.name()),
            },
            Self::StandIn(StandIn::Any) => "(any state)".into(),
            Self::StandIn(StandIn::Below) => "(the state below)".into(),
            Self::StandIn(StandIn::Nothing) => "(no state)".into(),
        }
    }
}

/// Its identifier, which is safe in every format.
impl fmt::Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::State(state) => write!(f, "s{}", state.index()),
            Self::StandIn(StandIn::Any) => f.write_str("any"),
            Self::StandIn(StandIn::Below) => f.write_str("below"),
            Self::StandIn(StandIn::Nothing) => f.write_str("nothing"),
        }
    }
}
