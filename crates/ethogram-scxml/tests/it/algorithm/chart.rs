//! A generated chart, and its XML. It shares nothing with the importer.

use std::fmt::Write;
use std::iter::successors;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    State,
    Parallel,
    Final,
    Shallow,
    Deep,
}

/// In document order, with `<scxml>` first.
#[derive(Default)]
pub struct Chart(pub Vec<State>);

#[derive(Default)]
pub struct State {
    pub id: String,
    pub kind: Kind,
    pub parent: Option<usize>,
    /// For a history, its default.
    pub initial: Option<Transition>,
    pub on_entry: Vec<Action>,
    pub on_exit: Vec<Action>,
    pub transitions: Vec<Transition>,
}

#[derive(Default)]
pub struct Transition {
    pub source: usize,
    pub descriptors: Vec<String>,
    pub condition: Option<Condition>,
    pub internal: bool,
    pub targets: Vec<usize>,
    pub actions: Vec<Action>,
}

/// What `fuel` starts at. Most steps that could go on for ever burn some.
pub const FUEL: f64 = 12.0;

pub enum Condition {
    In(usize),
    HasFuel,
    /// `x / 2 > n`, which would differ with the division of integers.
    HalfAbove(u8),
    Not(Box<Condition>),
    Both(Box<[Condition; 2]>),
}

pub enum Action {
    /// Logs the label and `x`.
    Log(String),
    Raise(&'static str),
    /// With a delay in milliseconds.
    Send(&'static str, usize),
    /// `x = (x * 3 + n) % 7`.
    Stir(u8),
    Burn,
    If(Vec<(Option<Condition>, Vec<Action>)>),
}

impl Chart {
    pub fn is_history(&self, state: usize) -> bool {
        matches!(self.0[state].kind, Kind::Shallow | Kind::Deep)
    }

    pub fn members(&self, parent: usize) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(move |&state| self.0[state].parent == Some(parent))
    }

    pub fn children(&self, parent: usize) -> Vec<usize> {
        self.members(parent).filter(|&state| !self.is_history(state)).collect()
    }

    pub fn ancestors(&self, state: usize) -> impl Iterator<Item = usize> {
        successors(self.0[state].parent, |&state| self.0[state].parent)
    }

    pub fn is_descendant(&self, state: usize, outer: usize) -> bool {
        self.ancestors(state).any(|ancestor| ancestor == outer)
    }

    pub fn is_compound(&self, state: usize) -> bool {
        self.0[state].kind == Kind::State && !self.children(state).is_empty()
    }

    pub fn xml(&self) -> String {
        self.element(0)
    }

    fn element(&self, index: usize) -> String {
        let state = &self.0[index];
        let (tag, mut attributes) = match state.kind {
            _ if index == 0 => ("scxml", String::new()),
            Kind::State => ("state", String::new()),
            Kind::Parallel => ("parallel", String::new()),
            Kind::Final => ("final", String::new()),
            Kind::Shallow => ("history", String::new()),
            Kind::Deep => ("history", " type='deep'".into()),
        };
        let mut body = String::new();
        if index == 0 {
            write!(
                body,
                "<datamodel><data id='x' expr='1'/><data id='fuel' expr='{FUEL}'/></datamodel>"
            )
            .unwrap();
        } else {
            attributes += &format!(" id='{}'", state.id);
        }
        match &state.initial {
            Some(it) if self.is_history(index) => body += &self.transition(it),
            Some(it) if it.actions.is_empty() => {
                attributes += &format!(" initial='{}'", self.ids(it))
            }
            Some(it) => body += &format!("<initial>{}</initial>", self.transition(it)),
            None => {}
        }
        for (hook, actions) in [("onentry", &state.on_entry), ("onexit", &state.on_exit)] {
            actions.iter().for_each(|it| body += &format!("<{hook}>{}</{hook}>", self.action(it)));
        }
        body.extend(state.transitions.iter().map(|transition| self.transition(transition)));
        body.extend(self.members(index).map(|member| self.element(member)));
        format!("\n<{tag}{attributes}>{body}</{tag}>")
    }

    fn ids(&self, transition: &Transition) -> String {
        Vec::from_iter(transition.targets.iter().map(|&target| &*self.0[target].id)).join(" ")
    }

    fn transition(&self, transition: &Transition) -> String {
        let attributes = [
            ("event", transition.descriptors.join(" ")),
            ("cond", transition.condition.iter().map(|it| self.condition(it)).collect()),
            ("target", self.ids(transition)),
            ("type", if transition.internal { "internal" } else { "" }.into()),
        ];
        let given = attributes.iter().filter(|(_, value)| !value.is_empty());
        let attributes: String = given.map(|(name, value)| format!(" {name}='{value}'")).collect();
        let body: String = transition.actions.iter().map(|action| self.action(action)).collect();
        format!("\n  <transition{attributes}>{body}</transition>")
    }

    fn condition(&self, condition: &Condition) -> String {
        match condition {
            Condition::In(state) => format!("In(\"{}\")", self.0[*state].id),
            Condition::HasFuel => "fuel > 0".into(),
            Condition::HalfAbove(bound) => format!("x / 2 > {bound}"),
            Condition::Not(inner) => format!("!({})", self.condition(inner)),
            Condition::Both(both) => {
                both.each_ref().map(|it| self.condition(it)).join(" &amp;&amp; ")
            }
        }
    }

    fn action(&self, action: &Action) -> String {
        match action {
            Action::Log(label) => format!("<log label='{label}' expr='x'/>"),
            Action::Raise(event) => format!("<raise event='{event}'/>"),
            Action::Send(event, delay) => format!("<send event='{event}' delay='{delay}ms'/>"),
            Action::Stir(term) => format!("<assign location='x' expr='(x * 3 + {term}) % 7'/>"),
            Action::Burn => "<assign location='fuel' expr='fuel - 1'/>".into(),
            Action::If(branches) => {
                let mut xml = String::new();
                for (condition, actions) in branches {
                    xml += &match condition.as_ref().map(|it| self.condition(it)) {
                        Some(condition) if xml.is_empty() => format!("<if cond='{condition}'>"),
                        Some(condition) => format!("<elseif cond='{condition}'/>"),
                        None => "<else/>".into(),
                    };
                    xml.extend(actions.iter().map(|action| self.action(action)));
                }
                xml + "</if>"
            }
        }
    }
}
