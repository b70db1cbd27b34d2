//! The state of the code generator: the program so far, and the registers in use.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::places::Initialiser;
use crate::diagnostic::Problem;
use crate::limits;
use crate::program::{Address, Op, Program, Register};
use crate::source::Span;
use crate::typed::{self, Body, Module, NodeId, StateIndex};
use crate::value::{Symbol, SymbolMap, Word};

pub(super) struct Emitter<'a> {
    pub module: &'a Module,
    pub machine: &'a typed::Machine,
    pub texts: &'a mut SymbolMap<Arc<str>>,
    pub program: Program,
    /// The source of the instructions being emitted.
    pub span: Span,

    pub scope: Scope,
    /// The highest `scope.top` in this code, or in this branch of it.
    pub high_water: Register,
    pub body: Frame<'a>,
    pub is_in_a_poll: bool,
    /// Set while compiling a label.
    pub label: Option<LabelContext>,
    /// The bodies that have been expanded into that label.
    pub expanded: Vec<Frame<'a>>,
    /// The locals that are live at some site.
    pub kept: HashSet<u32>,

    /// The module's functions that are called, in the order of their numbers in this program.
    called: Vec<u32>,
    numbers: HashMap<u32, u32>,
    /// The counters of each `choose`, which all expansions of a waiting function share.
    pub counters: HashMap<NodeId, u32>,
    /// Statements and expressions open around the present one, through expanded functions too.
    depth: usize,
    work: usize,
    failure: Option<Problem>,
}

/// Registers are taken and given back like a stack. Restoring an earlier `Scope` gives them back.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    pub top: Register,
    pub live: Option<u32>,
}

/// What belongs to one body, and is set aside while a waiting function is expanded into it.
#[derive(Default)]
pub(super) struct Frame<'a> {
    pub locals: &'a [typed::Field],
    pub registers: Vec<Register>,
    /// In a label, what each of its locals is among the program's.
    pub kept: Vec<u32>,
    pub initialisers: Vec<Initialiser<'a>>,
    pub loops: Vec<Loop>,
    /// In a body that is copied into other code: where its result goes, and the jumps that its `return`s became.
    pub expansion: Option<(Register, Vec<Address>)>,
}

impl<'a> Frame<'a> {
    pub fn new(body: &'a Body) -> Self {
        let registers = vec![0; body.locals.len()];
        Self { locals: &body.locals, kept: registers.clone(), registers, ..Self::default() }
    }
}

pub(super) struct Loop {
    pub next: Address,
    pub breaks: Vec<Address>,
}

#[derive(Clone, Copy)]
pub(super) struct LabelContext {
    pub state: StateIndex,
    pub label: u32,
    pub thread: u32,
    /// The first thread that no open branch uses, and the highest that this has been.
    pub free_thread: u32,
    pub threads_end: u32,
    /// How many registers its sites need kept.
    pub kept: Register,
    pub held: bool,
    /// The innermost step that is being compiled.
    pub step: Option<u32>,
    /// Whether a thread could go on from between two statements here.
    pub has_places: bool,
}

/// Blocks and expressions may each nest to the limit. Only expanded functions go past twice that.
const DEEPEST: usize = 6 * limits::NESTING;

impl<'a> Emitter<'a> {
    pub fn new(
        module: &'a Module,
        machine: &'a typed::Machine,
        texts: &'a mut SymbolMap<Arc<str>>,
    ) -> Self {
        Self {
            module,
            machine,
            texts,
            program: Program::default(),
            span: machine.states[0].span,
            scope: Scope::default(),
            high_water: 0,
            body: Frame::default(),
            is_in_a_poll: false,
            label: None,
            expanded: Vec::new(),
            kept: HashSet::new(),
            called: Vec::new(),
            numbers: HashMap::new(),
            counters: HashMap::new(),
            depth: 0,
            work: 0,
            failure: None,
        }
    }

    pub fn finish(self) -> Result<Program, Problem> {
        self.failure.map_or(Ok(self.program), Err)
    }

    /// Compiles code that runs to its end without waiting.
    pub fn hook(&mut self, body: &'a Body) -> Address {
        self.code(body, 0)
    }

    pub fn optional(&mut self, body: &'a Option<Body>) -> Option<Address> {
        body.as_ref().map(|body| self.hook(body))
    }

    fn code(&mut self, body: &'a Body, parameters: usize) -> Address {
        let start = self.here();
        self.scope = Scope::default();
        self.body = Frame::new(body);
        for parameter in 0..parameters {
            self.body.registers[parameter] = self.temporary();
        }
        self.share_changed_parameters(body, parameters);
        self.block(&body.block);
        self.emit(Op::End);
        start
    }

    /// The number by which this program calls one of the module's functions.
    pub fn function_number(&mut self, function: u32) -> u32 {
        *self.numbers.entry(function).or_insert_with(|| {
            self.called.push(function);
            self.called.len() as u32 - 1
        })
    }

    /// Compiles every function that has been called, and those that they call.
    pub fn functions(&mut self) {
        while let Some(&next) = self.called.get(self.program.functions.len()) {
            let function = &self.module.functions[next as usize];
            let start = self.code(&function.body, function.parameters);
            self.program.functions.push(start);
        }
    }

    /// Compiles one statement or expression, unless a limit has been passed.
    pub fn nested(&mut self, span: Span, compile: impl FnOnce(&mut Self)) {
        self.work += 1;
        if self.failure.is_some() {
            return;
        }
        if self.depth == DEEPEST || self.size() > limits::INSTRUCTIONS {
            return self.failure = Some(self.past_limit(span));
        }
        let outer = std::mem::replace(&mut self.span, span);
        self.depth += 1;
        compile(self);
        self.depth -= 1;
        self.span = outer;
    }

    /// Statements and expressions so far, or instructions if those are more.
    pub fn size(&self) -> usize {
        self.work.max(self.program.code.len())
    }

    fn past_limit(&self, span: Span) -> Problem {
        let machine = &self.machine.states[0].name;
        let limit = match self.depth {
            DEEPEST => format!("is nested more than {DEEPEST} deep"),
            _ => format!("has more than {} instructions", limits::INSTRUCTIONS),
        };
        Problem::error("E0900", span, format!("machine `{machine}` {limit}"))
            .help("a function that waits is copied into each call; call such functions less deeply")
    }

    pub fn here(&self) -> Address {
        self.program.code.len() as Address
    }

    pub fn emit(&mut self, op: impl Into<Op>) -> Address {
        self.program.code.push(op.into());
        self.program.spans.push(self.span);
        self.here() - 1
    }

    /// A jump whose end `land` fills in.
    pub fn jump(&mut self) -> Address {
        self.emit(Op::Jump(0))
    }

    /// Makes jumps end at the next instruction.
    pub fn land(&mut self, jumps: impl IntoIterator<Item = Address>) {
        self.aim(jumps, self.here());
    }

    pub fn aim(&mut self, jumps: impl IntoIterator<Item = Address>, to: Address) {
        for jump in jumps {
            *self.program.code[jump as usize].target().expect("it is a jump") = to;
        }
    }

    pub fn set(&mut self, to: Register, word: Word) {
        self.emit(Op::Set { to, word });
    }

    /// Puts a constant in a new register.
    pub fn constant(&mut self, word: Word) -> Register {
        let register = self.temporary();
        self.set(register, word);
        register
    }

    pub fn event(&self, index: u32) -> Symbol {
        self.module.events[index as usize].symbol
    }

    pub fn temporary(&mut self) -> Register {
        self.scope.top += 1;
        self.high_water = self.high_water.max(self.scope.top);
        self.program.registers = self.program.registers.max(self.scope.top as usize);
        self.scope.top - 1
    }

    /// Gives back the registers that `compile` takes.
    pub fn scoped<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.scope;
        let result = compile(self);
        self.scope = scope;
        result
    }
}
