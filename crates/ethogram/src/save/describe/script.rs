//! Describes a label as a tree of steps, and keeps the way from there back to its code.

use std::collections::HashMap;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::effects::Effects;
use super::{Describer, keyword, located, title};
use crate::check::Node;
use crate::limits;
use crate::program::{Definition, Label, SiteKind, Source};
use crate::save::model::{self, Edge, Likeness, Step, StepKind, Wording};
use crate::typed::{Body, Expr, ExprKind, StateIndex, StmtKind};

pub(in crate::save) struct Script<'a> {
    pub definition: &'a Definition,
    pub state: StateIndex,
    pub label: &'a Label,
    /// Which of its state's labels it is.
    pub index: u32,
    pub steps: Vec<Step>,
    pub unlisted: Option<u64>,
    /// How many more effects of functions can be listed.
    room: usize,
    /// For each step that is no block.
    pub nodes: Vec<Option<Node<'a>>>,
    /// For each step that the compiler listed, its position here. Calls have been put in between.
    positions: Vec<u32>,
    /// For each of the label's locals.
    sources: HashMap<u32, Wording>,
}

/// A step that is yet to be listed.
struct Pending {
    step: u32,
    depth: u32,
    /// For a block: the position of the step around it, and how many blocks come before it there.
    arm: (usize, usize),
}

impl<'a> Describer<'a> {
    pub fn script(&mut self, state: StateIndex, index: u32) -> Script<'a> {
        let (definition, program) = (self.definition, self.definition.program());
        let own = &definition.typed().states[usize::from(state)].labels[index as usize].body;
        self.learn(own);
        let label = &program.state(state).labels[index as usize];
        let (first, count) = (label.steps.start, label.steps.len());
        let mut children = vec![Vec::new(); count];
        for step in label.steps.clone() {
            let parent = program.steps[step as usize].parent;
            parent.into_iter().for_each(|parent| children[(parent - first) as usize].push(step));
        }

        let (steps, nodes, sources) = Default::default();
        let (positions, unlisted, room) = (vec![0; count], None, limits::LABEL_EFFECTS);
        let mut script = Script {
            definition,
            state,
            label,
            index,
            steps,
            unlisted,
            room,
            nodes,
            positions,
            sources,
        };
        let mut pending = vec![Pending { step: first, depth: 0, arm: (0, 0) }];
        while let Some(Pending { step, depth, arm }) = pending.pop() {
            let position = script.steps.len();
            script.positions[(step - first) as usize] = position as u32;
            match program.steps[step as usize].node.map(|id| self.nodes[&id]) {
                Some((node, body)) => self.add_node(&mut script, node, body, depth),
                None => {
                    let around = script.nodes.get(arm.0).copied().flatten();
                    let wording = self.block(state, around, arm.1);
                    script.push(Step { depth, kind: StepKind::Block, wording }, None);
                }
            }
            let (inside, mut blocks) = (pending.len(), 0);
            for &step in &children[(step - first) as usize] {
                pending.push(Pending { step, depth: depth + 1, arm: (position, blocks) });
                blocks += usize::from(program.steps[step as usize].node.is_none());
            }
            pending[inside..].reverse();
        }
        self.add_sources(&mut script, own);
        script
    }

    fn add_node(&mut self, script: &mut Script<'a>, node: Node<'a>, body: &'a Body, depth: u32) {
        let (module, pen) = (&self.definition.unit.module, self.pen(script.state, body));
        let (kind, pen) = match node {
            Node::Stmt(statement) => (self.kind(&statement.kind), pen.statement(statement)),
            Node::Expr(value) => (StepKind::Wait, pen.expression(value)),
        };
        script.push(Step { depth, kind, wording: pen.finish() }, Some(node));
        node.callee().into_iter().for_each(|callee| self.learn(&module.functions[callee].body));

        // The compiler has no step for a call that cannot wait, but a patch may still move it.
        let values = |node: Node<'a>| {
            node.parts().into_iter().rev().filter(|part| part.expression().is_some())
        };
        let is_condition = matches!(kind, StepKind::Choice | StepKind::Loop);
        let mut pending = Vec::from_iter(values(node).map(|value| (value, node.statement())));
        while let Some((Node::Expr(value), whole_of)) = pending.pop() {
            let kind = match value.kind {
                ExprKind::Await(..) => continue,
                ExprKind::Call(it, _) if module.functions[it as usize].is_expanded() => continue,
                ExprKind::Call(function, _) => {
                    self.effects(function).acts.then_some(StepKind::Deed)
                }
                ExprKind::Spawn { .. } => Some(StepKind::Deed),
                ExprKind::Extern(it, _) if !module.externs[it as usize].closure => match whole_of {
                    Some(StmtKind::Expr(_)) => Some(StepKind::Deed),
                    Some(StmtKind::Let(..)) => Some(StepKind::Question),
                    _ => is_condition.then_some(StepKind::Effect),
                },
                _ => None,
            };
            if let Some(kind) = kind {
                let wording = self.pen(script.state, body).expression(value).finish();
                script.push(Step { depth: depth + 1, kind, wording }, Some(Node::Expr(value)));
            }
            if let ExprKind::Call(function, _) = value.kind
                && (kind.is_some() || is_condition)
            {
                script.add_effects(&self.effects(function), depth + 1 + u32::from(kind.is_some()));
            }
            pending.extend(values(Node::Expr(value)).map(|inner| (inner, None)));
        }
    }

    fn kind(&self, statement: &StmtKind) -> StepKind {
        use StmtKind::*;
        let externs = &self.definition.unit.module.externs;
        match statement {
            Expr(it) if matches!(it.kind, ExprKind::Extern(it, _) if externs[it as usize].closure) => {
                StepKind::Wait
            }
            Expr(_) | Block(_) | Hold(_) => StepKind::Wrapper,
            If { .. } | Choose { .. } | Race(_) => StepKind::Choice,
            All(_) => StepKind::All,
            Loop(_) | While(..) | Repeat(..) | ForEach { .. } | ForRange { .. } => StepKind::Loop,
            Let(..) => StepKind::Let,
            Log(_) => StepKind::Log,
            Wait(_) => StepKind::Sleep,
            WaitUntil(_) | WaitFor { .. } | EveryTick(_) | Push(_) => StepKind::Wait,
            _ => StepKind::Deed,
        }
    }

    /// A block is known by the kind of step around it, and an arm also by what leads into it.
    fn block(&self, state: StateIndex, around: Option<Node<'a>>, arm: usize) -> Wording {
        static NO_CODE: Body = Body { locals: Vec::new(), block: Vec::new() };
        let statement = around.and_then(Node::statement);
        let body = around.map_or(&NO_CODE, |node| self.nodes[&node.id()].1);
        let word = statement.map_or("", keyword);
        let word = if word == "while" { "loop" } else { word };
        let pen = self.pen(state, body).subject("{").write(Likeness::Subject, word);
        let conditions: Vec<&Expr> = match statement {
            Some(StmtKind::If { arms, .. }) => arms.get(arm).map(|it| &it.0).into_iter().collect(),
            Some(StmtKind::Choose { arms, .. }) => {
                let arm = arms.get(arm).into_iter();
                arm.flat_map(|it| it.guard.iter().chain([&it.weight])).collect()
            }
            _ => Vec::new(),
        };
        pen.expressions(conditions).finish()
    }

    fn add_sources(&self, script: &mut Script<'a>, own: &'a Body) {
        let program = self.definition.program();
        for site in script.label.sites.clone() {
            let mut next = program.site(site).live;
            while let Some(index) = next.filter(|it| !script.sources.contains_key(it)) {
                let local = &program.locals[index as usize];
                let wording = match local.source {
                    Source::Expression(id) => match self.nodes[&id] {
                        (Node::Expr(value), body) => self.pen(script.state, body).expression(value),
                        (Node::Stmt(_), _) => unreachable!("it is the id of an expression"),
                    },
                    Source::Field { event, field } => {
                        self.pen(script.state, own).field(event, field)
                    }
                    Source::FirstLap(_) | Source::Other => self.pen(script.state, own),
                };
                script.sources.insert(index, wording.finish());
                next = local.previous;
            }
        }
    }
}

impl<'a> Script<'a> {
    fn push(&mut self, step: Step, node: Option<Node<'a>>) {
        self.steps.push(step);
        self.nodes.push(node);
    }

    fn add_effects(&mut self, effects: &Effects<'a>, depth: u32) {
        let count = effects.listed.len().min(self.room);
        for it in &effects.listed[..count] {
            self.push(Step { depth, kind: StepKind::Effect, wording: it.wording }, Some(it.node));
        }
        self.room -= count;
        if count < effects.listed.len() {
            let so_far = self.unlisted.unwrap_or(0);
            self.unlisted = Some(xxh3_64_with_seed(&effects.digest.to_le_bytes(), so_far));
        }
    }

    /// The position of a step that the program names.
    pub fn position(&self, step: u32) -> u32 {
        self.positions[(step - self.label.steps.start) as usize]
    }

    /// Where one of the label's sites is.
    pub fn place(&self, site: u32) -> (u32, Edge) {
        let site = self.definition.program().site(site);
        let edge = match site.kind {
            SiteKind::Start | SiteKind::Branch | SiteKind::Inside => Edge::Inside,
            SiteKind::After => Edge::After,
            _ => Edge::At,
        };
        (self.position(site.step), edge)
    }

    pub fn local(&self, index: u32) -> model::Local {
        let local = &self.definition.program().locals[index as usize];
        let (name, ty, source) = (local.name.clone(), local.ty.into(), self.sources[&index]);
        model::Local { name, ty, step: self.position(local.step), source }
    }

    /// Describes a site, for a description that has this script at a position.
    pub fn wait(&self, script: u32, index: u32) -> model::Wait {
        let (program, (step, edge)) = (self.definition.program(), self.place(index));
        let site = program.site(index);
        let action = match site.kind {
            SiteKind::Action { index, .. } => {
                Some(self.definition.unit.module.externs[index as usize].name.clone())
            }
            _ => None,
        };
        let locals = program.live_locals(index).into_iter().map(|it| self.local(it)).collect();
        model::Wait { script, step, edge, title: self.title(step), action, held: site.held, locals }
    }

    /// What a report calls a step: its text, or for a block that of its first statement.
    pub fn title(&self, step: u32) -> Arc<str> {
        let module = &self.definition.unit.module;
        let mut nodes = self.nodes[step as usize..].iter().flatten();
        let node = nodes.find(|it| !matches!(it.statement(), Some(StmtKind::Block(_))));
        node.map(|&node| title(module, node)).unwrap_or_default().into()
    }

    /// The same with its line.
    pub fn located(&self, step: usize) -> Arc<str> {
        let module = &self.definition.unit.module;
        self.nodes[step].map_or_else(|| self.title(step as u32), |node| located(module, node))
    }
}
