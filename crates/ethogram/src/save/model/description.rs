//! What a save knows of a machine: the names that its agents refer to, and for what has no name,
//! enough of its wording to know it again. It holds no code.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::format1;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Machine {
    pub name: Arc<str>,
    /// The group that it declares.
    pub group: Arc<str>,
    /// A hash of its source. A `Span` means something only while that is the same.
    pub source: u64,
    pub known: Known,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Known {
    /// From a file of format 1, and written again with no load in between.
    Format1(format1::Description),
    Description(Description),
}

impl Known {
    pub fn state_names(&self) -> Vec<&str> {
        match self {
            Self::Format1(it) => it.states.iter().map(|state| &*state.name).collect(),
            Self::Description(it) => it.states.iter().map(|state| &*state.name).collect(),
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Description {
    /// Which of the save's declarations are those of its library.
    pub declarations: u32,
    /// The machine itself, then its states in source order.
    pub states: Vec<State>,
    pub variables: Vec<Variable>,
    pub timers: Vec<Timer>,
    pub chooses: Vec<Choose>,
    /// Only of the labels that an agent is in.
    pub scripts: Vec<Script>,
    /// Only those at which an agent is waiting.
    pub waits: Vec<Wait>,
    /// Only if there is a script.
    pub passages: Vec<Passage>,
}

/// What the machines of one library have in common.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Declarations {
    pub enums: Vec<Enum>,
    pub events: Vec<Event>,
    pub shared: Vec<Field>,
    /// Functions and externs.
    pub callables: Vec<Arc<str>>,
    pub machines: Vec<Arc<str>>,
    pub shapes: Vec<Shape>,
}

/// What is inside the type of a collection.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Shape {
    List(Type),
    Map(Type, Type),
    Record(Arc<str>, Vec<Field>),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Enum {
    pub name: Arc<str>,
    pub variants: Vec<Arc<str>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Event {
    pub name: Arc<str>,
    pub fields: Vec<Field>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Field {
    pub name: Arc<str>,
    pub ty: Type,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Type {
    /// Only the value can tell.
    Unknown,
    Bool,
    Int,
    Float,
    Duration,
    Vec2,
    Vec3,
    Text,
    Agent,
    Enum(u32),
    /// One of the declarations' shapes.
    Collection(u32),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct State {
    pub name: Arc<str>,
    pub role: Role,
    pub labels: Vec<Arc<str>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    Ordinary,
    Final,
    History,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Variable {
    pub state: u32,
    /// Without its state's.
    pub name: Arc<str>,
    pub ty: Type,
}

/// Four hashes of a piece of code, each of more of it than the one before. For `gold += 2 * pay`:
///
/// | [`Likeness`] | covers |
/// |---|---|
/// | `Subject` | `gold = ..` |
/// | `Shape` | `gold = gold + _ * _` |
/// | `Anonymous` | `gold = gold + 2 * _`: all but the names of locals |
/// | `Same` | all of it |
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Wording(pub [u32; 4]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    Subject,
    Shape,
    Anonymous,
    Same,
}

impl Wording {
    pub fn at(self, likeness: Likeness) -> u32 {
        self.0[likeness as usize]
    }

    pub fn likeness(self, other: Self) -> Option<Likeness> {
        use Likeness::*;
        let levels = [Subject, Shape, Anonymous, Same].into_iter();
        levels.take_while(|&level| self.at(level) == other.at(level)).last()
    }
}

/// What a timer, or an arm of a `choose`, is known by.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Traits {
    /// Its time, or its weight and limits.
    pub amount: Option<Wording>,
    pub guard: Option<Wording>,
    pub target: Option<Wording>,
    /// One for each statement that is no block.
    pub action: Vec<Wording>,
}

/// A transition that counts time, or that remembers its last check.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Timer {
    pub state: u32,
    pub trigger: TimerTrigger,
    /// What a report calls it.
    pub title: Arc<str>,
    pub traits: Traits,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum TimerTrigger {
    After,
    When,
}

/// A `choose` with a `streak` or a `drought`.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Choose {
    pub home: Home,
    pub arms: Vec<Traits>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Home {
    /// A hook, an observer or a transition.
    State(u32),
    Label(u32, Arc<str>),
    Function(Arc<str>),
}

/// The steps of a label, with each waiting function expanded: a tree, parents first.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Script {
    pub state: u32,
    /// Which of that state's labels.
    pub label: u32,
    pub steps: Vec<Step>,
    /// A hash of the effects that there was no room to list.
    pub unlisted: Option<u64>,
}

/// What some of the code of a state does, in no order.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Passage {
    pub state: u32,
    pub code: Code,
    /// The labels that it can jump to.
    pub jumps: Vec<u32>,
    /// Of each effect, its wording at [`Likeness::Shape`].
    pub shapes: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Code {
    Entering,
    /// `exit`, and the actions of `on FINISHED`.
    Ending,
    Label(u32),
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Step {
    /// Only the first, the label's own block, has 0.
    pub depth: u32,
    pub kind: StepKind,
    pub wording: Wording,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum StepKind {
    /// A list of statements: a label, an arm, a branch or a body.
    Block,
    /// A statement that does nothing but what is inside it, such as `hold` or a lone call.
    Wrapper,
    /// `if`, `choose` or `race`: one of its blocks is the outcome.
    Choice,
    All,
    Loop,
    Let,
    Log,
    Sleep,
    /// Any other step at which a thread can stand.
    Wait,
    /// Any other statement, or a call that has an effect.
    Deed,
    /// A call of an `extern fn` whose answer a local keeps. It may or may not have an effect.
    Question,
    /// What a call that cannot wait does inside its function, or a call of an extern in a
    /// condition. No thread can stand there.
    Effect,
}

impl StepKind {
    /// Whether it only holds other steps.
    pub fn is_structure(self) -> bool {
        matches!(self, Self::Block | Self::Wrapper | Self::Choice | Self::All | Self::Loop)
    }
}

/// A place at which a thread stands.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Wait {
    pub script: u32,
    pub step: u32,
    pub edge: Edge,
    /// What a report calls it.
    pub title: Arc<str>,
    /// The extern that is awaited there, if any.
    pub action: Option<Arc<str>>,
    /// Whether it lies inside a `hold`.
    pub held: bool,
    /// Those in scope, in order of declaration.
    pub locals: Vec<Local>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Edge {
    /// Before the first statement of a block.
    Inside,
    At,
    After,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Local {
    pub name: Arc<str>,
    pub ty: Type,
    /// The step that gave it its first value, and the expression or field that this came from.
    pub step: u32,
    pub source: Wording,
}
