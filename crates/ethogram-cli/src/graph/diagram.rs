//! The boxes and arrows of a machine, in no particular format.

use std::collections::HashSet;
use std::fmt;
use std::iter::successors;

use ethogram::{Inheritance, Operation, StateKind, StateOutline, TransitionOutline};

use crate::terminal::harmless;

/// Characters of a caption that are shown. Graphviz cannot lay out a much longer one.
const LONGEST: usize = 1_000;

pub struct Diagram<'a> {
    pub machine: StateOutline<'a>,
    pub edges: Vec<Edge<'a>>,
    /// Whether the uses of templates show their states.
    is_open: bool,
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
    pub fn of(machine: StateOutline<'a>, is_open: bool) -> Self {
        let mut diagram = Self { machine, is_open, edges: Vec::new(), stand_ins: Vec::new() };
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

    fn is_closed(&self, state: StateOutline) -> bool {
        !self.is_open && state.template().is_some()
    }

    /// Whether it is drawn with its children in it.
    pub fn is_a_box(&self, state: StateOutline) -> bool {
        state.children().next().is_some() && !self.is_closed(state)
    }

    /// What is drawn for it: itself, or the closed use that it is in.
    pub fn card(&self, node: Node<'a>) -> Node<'a> {
        let Node::State(state) = node else { return node };
        let closed = successors(Some(state), StateOutline::parent).filter(|&it| self.is_closed(it));
        closed.last().map_or(node, Node::State)
    }

    /// One that stays inside a closed use is left out.
    fn join(&mut self, from: Node<'a>, to: Node<'a>, caption: &str, is_indirect: bool) {
        let ends = [from, to].map(|end| end.to_string());
        let [from, to] = [from, to].map(|end| self.card(end));
        let cards = [from, to].map(|card| card.to_string());
        if cards[0] != cards[1] || cards == ends {
            self.edges.push(Edge { from, to, caption: caption.into(), is_indirect });
        }
    }

    fn add(&mut self, state: StateOutline<'a>) {
        let from = state.parent().map_or(Node::StandIn(StandIn::Any), |_| Node::State(state));
        if is_history(state) {
            state.initial().for_each(|to| self.join(from, Node::State(to), "default", true));
        }
        for transition in state.transitions() {
            let (caption, is_indirect) = (edge_caption(&transition), transition.is_statement());
            for to in ends(from, &transition) {
                self.join(from, to, &caption, is_indirect);
            }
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

/// Its name, its template, and what it has to do with the base.
fn title(state: StateOutline) -> String {
    let relation = match (state.parent(), state.template()) {
        (None, _) => state.bases().next().map(|base| format!(" extends {base}")),
        (_, template) => template.map(|template| format!(" = {template}")),
    };
    let mark = match state.inheritance() {
        Inheritance::Inherited => " (inherited)",
        Inheritance::Extended => " (extended)",
        Inheritance::Overridden => " (overridden)",
        _ => "",
    };
    shown(format_args!("{}{}{mark}", state.name(), relation.unwrap_or_default()))
}

impl Node<'_> {
    /// On one line, and not yet escaped.
    pub fn caption(&self) -> String {
        match self {
            Self::State(state) => match state.kind() {
                StateKind::ShallowHistory => format!("(H) {}", title(*state)),
                StateKind::DeepHistory => format!("(H*) {}", title(*state)),
                _ => title(*state),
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
