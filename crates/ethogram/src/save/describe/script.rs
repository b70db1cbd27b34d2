//! Describes a label as a tree of steps, and keeps the way from there back to its code.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Describer, excerpt, keyword};
use crate::check::{Node, nodes};
use crate::program::{Definition, Label, SiteKind, Source};
use crate::save::model::{self, Edge, Likeness, Step, StepKind, Wording};
use crate::typed::{Body, Expr, ExprKind, Place, StateIndex, StmtKind};

/// The most effects that are listed for one call, so that a script stays in proportion to its label.
const EFFECTS: usize = 32;

pub(in crate::save) struct Script<'a> {
    pub definition: &'a Definition,
    pub state: StateIndex,
    pub label: &'a Label,
    pub steps: Vec<Step>,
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
    pub fn script(&mut self, state: StateIndex, label: u32) -> Script<'a> {
        let (definition, program) = (self.definition, self.definition.program());
        let own = &definition.typed().states[usize::from(state)].labels[label as usize].body;
        self.learn(own);
        let label = &program.state(state).labels[label as usize];
        let (first, count) = (label.steps.start, label.steps.len());
        let mut children = vec![Vec::new(); count];
        for step in label.steps.clone() {
            let parent = program.steps[step as usize].parent;
            parent.into_iter().for_each(|parent| children[(parent - first) as usize].push(step));
        }

        let (steps, nodes, sources) = Default::default();
        let positions = vec![0; count];
        let mut script = Script { definition, state, label, steps, nodes, positions, sources };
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
        let mut pending = Vec::from_iter(values(node).map(|value| (value, node.statement())));
        while let Some((Node::Expr(value), whole_of)) = pending.pop() {
            let kind = match value.kind {
                ExprKind::Await(..) => continue,
                ExprKind::Call(it, _) if module.functions[it as usize].is_expanded() => continue,
                ExprKind::Call(function, _) => {
                    (!self.effects(function).is_empty()).then_some(StepKind::Deed)
                }
                ExprKind::Spawn { .. } => Some(StepKind::Deed),
                ExprKind::Extern(it, _) if !module.externs[it as usize].closure => match whole_of {
                    Some(StmtKind::Expr(_)) => Some(StepKind::Deed),
                    Some(StmtKind::Let(..)) => Some(StepKind::Question),
                    _ => None,
                },
                _ => None,
            };
            if let Some(kind) = kind {
                let wording = self.pen(script.state, body).expression(value).finish();
                script.push(Step { depth: depth + 1, kind, wording }, Some(Node::Expr(value)));
            }
            if let ExprKind::Call(function, _) = value.kind {
                self.add_effects(script, function, depth + 2);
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
            Loop(_) | While(..) | Repeat(..) | For { .. } => StepKind::Loop,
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

    /// What a function, and those that it calls, do besides computing a result.
    fn effects(&mut self, function: u32) -> &[(Node<'a>, &'a Body)] {
        let functions = &self.definition.unit.module.functions;
        self.effects.entry(function).or_insert_with(|| {
            let (mut pending, mut met) =
                (vec![function as usize], HashSet::from([function as usize]));
            let mut effects = Vec::new();
            while let Some(body) = pending.pop().map(|it| &functions[it].body) {
                for node in nodes(&body.block) {
                    effects.extend(has_effect(node).then_some((node, body)));
                    pending.extend(node.callee().filter(|&callee| met.insert(callee)));
                }
            }
            effects.truncate(EFFECTS);
            effects
        })
    }

    /// Each reads as it would in the label itself, so that it is known when it moves in or out.
    fn add_effects(&mut self, script: &mut Script<'a>, function: u32, depth: u32) {
        for (node, body) in self.effects(function).to_vec() {
            let pen = self.pen(script.state, body);
            let pen = match (node, node.statement()) {
                (Node::Expr(value), _) | (_, Some(StmtKind::Expr(value))) => pen.expression(value),
                (Node::Stmt(statement), _) => pen.statement(statement),
            };
            script.push(Step { depth, kind: StepKind::Effect, wording: pen.finish() }, Some(node));
        }
    }
}

/// An extern whose answer is used is taken for a question.
fn has_effect(node: Node<'_>) -> bool {
    use StmtKind::*;
    match node.statement() {
        None => matches!(node.expression(), Some(ExprKind::Spawn { .. })),
        Some(Assign { place, .. }) => !matches!(place, Place::Local(_)),
        Some(Expr(value)) => matches!(value.kind, ExprKind::Extern(..)),
        Some(Let(..) | Block(_) | If { .. } | Choose { .. } | Log(_) | Return(_)) => false,
        Some(Loop(_) | While(..) | Repeat(..) | For { .. } | Break | Continue) => false,
        Some(_) => true,
    }
}

impl<'a> Script<'a> {
    fn push(&mut self, step: Step, node: Option<Node<'a>>) {
        self.steps.push(step);
        self.nodes.push(node);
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
        let Some(&node) = nodes.find(|it| !matches!(it.statement(), Some(StmtKind::Block(_))))
        else {
            return "".into();
        };
        let built = || {
            let called = node.tree().take(2).find_map(Node::called_extern);
            match (node.statement(), called) {
                (Some(&StmtKind::WaitFor { event, .. }), _) => {
                    format!("wait for {}", module.events[event as usize].name)
                }
                (None | Some(StmtKind::Expr(_)), Some(it)) => module.externs[it].name.to_string(),
                (statement, _) => statement.map_or("call", keyword).to_owned(),
            }
        };
        excerpt(module, node.span()).unwrap_or_else(built).into()
    }
}
