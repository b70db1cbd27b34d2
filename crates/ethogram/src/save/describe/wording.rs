//! Hashes checked code, so that a save can know it again without holding it.
//!
//! It reads the checked code and not the text, so layout and comments do not count, and what comes
//! from a builder has a wording too. What is hashed is part of the save format.

use std::collections::HashMap;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::check::Node;
use crate::program::Definition;
use crate::save::model::{Likeness, Wording};
use crate::typed::{
    self, Destination, Expr, ExprKind, Message, Module, Place, StateIndex, Step, Stmt, StmtKind,
    Target,
};
use crate::value::{Function, Symbol, Type, Word};

/// Something of a machine or its library that `was` can rename.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::save) enum Named {
    Machine(u32),
    State(StateIndex),
    Label(StateIndex, u32),
    Variable(u32),
    Shared(u32),
    Event(u32),
    Field(u32, u32),
    Variant(u32, Symbol),
    Function(u32),
    Extern(u32),
}

/// The name that each thing has in some save. Hashed under those, a rename is no change.
pub(in crate::save) type Aliases = HashMap<Named, Arc<str>>;

/// Writes one wording.
pub(super) struct Pen<'a> {
    module: &'a Module,
    machine: &'a typed::Machine,
    aliases: &'a Aliases,
    /// The state and the locals of the code.
    state: StateIndex,
    locals: &'a [typed::Field],
    hashes: [u64; 4],
    /// Whether the next name is part of the subject.
    seeks_subject: bool,
}

impl<'a> Pen<'a> {
    pub fn new(
        definition: &'a Definition,
        aliases: &'a Aliases,
        state: StateIndex,
        locals: &'a [typed::Field],
    ) -> Self {
        let (module, machine) = (&definition.unit.module, definition.typed());
        Self { module, machine, aliases, state, locals, hashes: [0; 4], seeks_subject: true }
    }

    pub fn finish(self) -> Wording {
        Wording(self.hashes.map(|hash| hash as u32))
    }

    /// Adds to the hashes from one level on.
    pub fn write(mut self, from: Likeness, bytes: impl AsRef<[u8]>) -> Self {
        for hash in &mut self.hashes[from as usize..] {
            *hash = xxh3_64_with_seed(bytes.as_ref(), *hash);
        }
        self
    }

    /// Begins with a word that is the whole subject.
    pub fn subject(self, word: &str) -> Self {
        Self { seeks_subject: false, ..self.write(Likeness::Subject, word) }
    }

    fn word(self, word: &str) -> Self {
        self.write(Likeness::Shape, word)
    }

    fn name(self, name: &str) -> Self {
        if self.seeks_subject { self.subject(name) } else { self.word(name) }
    }

    fn alias(&self, named: Named, name: &'a str) -> &'a str {
        self.aliases.get(&named).map_or(name, |alias| alias)
    }

    fn named(self, named: Named, name: &'a str) -> Self {
        let alias = self.alias(named, name);
        self.name(alias)
    }

    fn local(self, local: u32) -> Self {
        let name = &self.locals[local as usize].name;
        self.word("local").write(Likeness::Same, &**name)
    }

    fn state(self, state: StateIndex) -> Self {
        let name = &self.machine.states[usize::from(state)].name;
        self.named(Named::State(state), name)
    }

    fn label(self, state: StateIndex, label: Option<u32>) -> Self {
        let labels = &self.machine.states[usize::from(state)].labels;
        let Some((label, written)) = label.and_then(|it| Some((it, labels.get(it as usize)?)))
        else {
            return self;
        };
        self.named(Named::Label(state, label), &written.name)
    }

    fn destination(self, Destination { state, label }: Destination) -> Self {
        self.state(state).label(state, label)
    }

    fn event(self, event: u32) -> Self {
        let name = &self.module.events[event as usize].name;
        self.named(Named::Event(event), name)
    }

    pub fn field(self, event: u32, field: u32) -> Self {
        let name = &self.module.events[event as usize].fields[field as usize].name;
        self.named(Named::Field(event, field), name)
    }

    fn place(self, place: &Place) -> Self {
        let (module, machine) = (self.module, self.machine);
        match *place {
            Place::Local(local) => self.local(local),
            Place::Variable(it) => {
                self.named(Named::Variable(it), &machine.variables[it as usize].name)
            }
            Place::Shared(it) => self.named(Named::Shared(it), &module.shared[it as usize].name),
            Place::TimeScale => self.name("time_scale"),
            Place::Member { .. } | Place::TimeScaleOf(_) => {
                unreachable!("only a test reads another agent")
            }
        }
    }

    pub fn target(self, target: &Target) -> Self {
        match *target {
            Target::States { ref states, label, .. } => {
                let pen = states.iter().fold(self, |pen, &state| pen.state(state));
                states.last().into_iter().fold(pen, |pen, &last| pen.label(last, label))
            }
            Target::Push(destination) => self.destination(destination).word("push"),
            Target::Pop => self.subject("pop"),
        }
    }

    /// The values go in the order of their fields' names, which a patch does not disturb.
    fn message(self, Message { event, arguments }: &Message) -> Self {
        let fields = (0..).zip(&self.module.events[*event as usize].fields);
        let names = fields.map(|(at, it)| self.alias(Named::Field(*event, at), &it.name));
        let mut values = Vec::from_iter(names.zip(arguments));
        values.sort_by_key(|&(name, _)| name);
        self.event(*event).expressions(values.into_iter().map(|(_, value)| value))
    }

    pub fn expressions<'e>(self, values: impl IntoIterator<Item = &'e Expr>) -> Self {
        values.into_iter().fold(self, Self::expression)
    }

    /// A statement without the blocks inside it, and without the conditions of its arms.
    pub fn statement(self, statement: &Stmt) -> Self {
        use StmtKind::*;
        let word = keyword(&statement.kind);
        // What these act on is part of their subject.
        let acting = |pen: Self| pen.write(Likeness::Subject, word);
        match &statement.kind {
            Assign { place: Place::Local(local), value, .. } => {
                self.subject(word).local(*local).expression(value)
            }
            Assign { place, component, value } => {
                let pen = acting(self).place(place).write(Likeness::Shape, component.as_slice());
                pen.expression(value)
            }
            Expr(value) => acting(self).expression(value),
            Log(parts) => acting(self).expressions(parts),
            Goto(to) | Push(to) | QueuePush(to) => acting(self).destination(*to),
            Jump(label) => {
                let state = self.state;
                acting(self).label(state, Some(*label))
            }
            Raise(message) | Broadcast(message) => acting(self).message(message),
            Send { message, to, after } => {
                let delay = after.iter().map(|time| &time.amount);
                acting(self).message(message).expressions(to).word("after").expressions(delay)
            }
            WaitFor { event, guard, .. } => acting(self).event(*event).expressions(guard),
            Let(local, value) => self.subject(word).local(*local).expression(value),
            Force { agent, machine, state } => {
                self.subject(word).expression(agent).word(machine).word(state)
            }
            While(condition, _) => self.subject("loop").expression(condition),
            Repeat(value, _) | WaitUntil(value) => self.subject(word).expression(value),
            ForEach { locals, items, .. } => self.subject(word).local(locals[0]).expression(items),
            ForRange { local, from, to, .. } => {
                self.subject(word).local(*local).expressions([from, to])
            }
            Cancel(event) => acting(self).event(*event),
            Change { place, path, change, arguments } => {
                let pen = match *place {
                    Place::Local(local) => self.subject(word).local(local),
                    _ => acting(self).place(place),
                };
                let pen = path.iter().fold(pen, |pen, step| match step {
                    Step::Item(key) => pen.word("index").expression(key),
                    Step::Field(_) => pen.word("field"),
                    Step::Component(axis) => pen.write(Likeness::Shape, [b'.', *axis]),
                });
                pen.word(change.name()).expressions(arguments)
            }
            Return(value) => self.subject(word).expressions(value),
            Wait(time) => self.subject(word).expression(&time.amount),
            _ => self.subject(word),
        }
    }

    fn constant(self, word: Word, ty: Type) -> Self {
        let number = |pen: Self, number: f64| {
            let bits = if number.is_nan() { 0 } else { number.to_bits() };
            pen.word("number").write(Likeness::Anonymous, bits.to_le_bytes())
        };
        let vector = |pen, parts: &[f32]| parts.iter().fold(pen, |pen, &it| number(pen, it.into()));
        match word {
            Word::Int(_) | Word::Float(_) => number(self, word.number()),
            Word::Duration(nanoseconds) => number(self, nanoseconds as f64),
            Word::Vec2(parts) => vector(self, &parts),
            Word::Vec3(parts) => vector(self, &parts),
            Word::Bool(value) => self.word(if value { "true" } else { "false" }),
            Word::Text(symbol) => {
                let text = self.module.text(symbol);
                match ty {
                    Type::Enum(id) => self.named(Named::Variant(id.0, symbol), text),
                    _ => self.name(text),
                }
            }
            // It has lost its name, and may be long. Its length and its ends stand for it.
            Word::Collection(_) => {
                let items = self.module.items(word);
                let pen = self.write(Likeness::Anonymous, (items.len() as u64).to_le_bytes());
                let ends = items.first().into_iter().chain(items.last());
                ends.filter(|it| it.ty() != Type::Text)
                    .fold(pen, |pen, &it| pen.constant(it, it.ty()))
            }
            Word::Nothing | Word::Agent(_) => self.word("none"),
        }
    }

    pub fn expression(self, expression: &Expr) -> Self {
        use ExprKind::*;
        let module = self.module;
        let pen = match expression.kind {
            Constant(word) => self.constant(word, expression.ty),
            Read(ref place) => self.place(place),
            Call(it, _) => self.named(Named::Function(it), &module.functions[it as usize].name),
            Extern(it, _) | Await(it, _) => {
                self.named(Named::Extern(it), &module.externs[it as usize].name)
            }
            Spawn { machine, .. } => {
                let name = &module.machines[machine as usize].states[0].name;
                self.named(Named::Machine(machine), name).word("spawn")
            }
            In(state) => self.state(state).word("in"),
            Component(_, component) => self.write(Likeness::Shape, [b'.', component]),
            Unary(operator, _) => self.word(operator.symbol()),
            Chain(_, ref rest) => rest.iter().fold(self, |pen, link| pen.word(link.0.symbol())),
            Builtin(function, _) => {
                let name = Function::ALL.iter().find(|it| it.1 == function);
                self.word(name.map_or("", |it| it.0))
            }
            Collect(_) => self.word("collect"),
            Item(_) => self.word("index"),
            Field(ref record, field) => {
                let field = &module.record(record.ty).fields[field as usize];
                // By its earlier name if it has one, so that a rename is no change.
                self.word(field.was.first().unwrap_or(&field.name))
            }
            Query(query, _) => self.word(query.name()),
            Over { what, .. } => self.word(what.name()),
            CameFrom(state) => self.state(state).word("came from"),
            Public { .. } | PublicState { .. } => self.word("public"),
            Payload(_) => self.word("payload"),
            Format(_) => self.word("format"),
            If { .. } => self.word("if"),
            Dt => self.word("dt"),
            Now => self.name("now"),
            Elapsed => self.name("elapsed"),
            This => self.word("self"),
            Alive(_) => self.word("alive"),
            Random(_) => self.name("random"),
            Chance(_) => self.name("chance"),
            AgentIn { .. } | Called(_) => unreachable!("only a test reads another agent"),
        };
        Node::Expr(expression).parts().into_iter().fold(pen, |pen, part| match part {
            Node::Stmt(statement) => pen.statement(statement),
            Node::Expr(value) => pen.expression(value),
        })
    }
}

/// What the format calls a kind of statement.
pub(in crate::save) fn keyword(statement: &StmtKind) -> &'static str {
    use StmtKind::*;
    match statement {
        Let(..) => "let",
        Assign { .. } => "assign",
        Expr(_) => "do",
        Block(_) => "block",
        If { .. } => "if",
        Loop(_) => "loop",
        While(..) => "while",
        Repeat(..) => "repeat",
        ForEach { .. } | ForRange { .. } => "for",
        Change { .. } => "change",
        Cancel(_) => "cancel",
        Break => "break",
        Continue => "continue",
        Return(_) => "return",
        Choose { .. } => "choose",
        Log(_) => "log",
        Goto(_) => "goto",
        Push(_) => "push",
        QueuePush(_) => "queue push",
        Pop => "pop",
        ClearStack => "clear stack",
        Jump(_) => "jump",
        CancelWaits => "cancel waits",
        StopLabels => "stop labels",
        Raise(_) => "raise",
        Send { .. } => "send",
        Broadcast(_) => "broadcast",
        Force { .. } => "force",
        Despawn => "despawn",
        Wait(_) => "wait",
        WaitUntil(_) => "wait until",
        WaitFor { .. } => "wait for",
        Race(_) => "race",
        All(_) => "all",
        EveryTick(_) => "every tick",
        Hold(_) => "hold",
        Test(_) => unreachable!("a machine has no statement of a test"),
    }
}
