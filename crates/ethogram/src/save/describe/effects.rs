//! Lists what code does besides computing, so that a load can tell where a patch has moved it.

use std::collections::HashSet;
use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Describer;
use crate::check::{Node, bodies, nodes};
use crate::limits;
use crate::save::model::{self, Code, Likeness, Wording};
use crate::typed::{
    Body, ExprKind, FINISHED, Place, ROOT, State, StateIndex, StmtKind, Transition, Trigger,
};

#[derive(Clone, Copy)]
pub(super) struct Effect<'a> {
    pub node: Node<'a>,
    /// As it would read in a label, so that it is known when it moves in or out.
    pub wording: Wording,
    /// A call of an extern whose answer is used. Only the host knows whether it does anything.
    pub is_question: bool,
}

/// Those of a function, and of the functions that it calls.
pub(super) struct Effects<'a> {
    /// If there are more than a label can list, just one more.
    pub listed: Vec<Effect<'a>>,
    /// Whether any is more than a question.
    pub acts: bool,
    /// A hash of them all.
    pub digest: u64,
}

/// With the code that each of its shapes stands for.
pub(in crate::save) struct Passage<'a> {
    pub described: model::Passage,
    pub nodes: Vec<Node<'a>>,
}

impl<'a> Describer<'a> {
    pub(super) fn effects(&mut self, function: u32) -> Rc<Effects<'a>> {
        if let Some(known) = self.effects.get(&function) {
            return known.clone();
        }
        let functions = &self.definition.unit.module.functions;
        let (mut pending, mut met) = (vec![function as usize], HashSet::from([function as usize]));
        let mut listed = Vec::new();
        while let Some(body) = pending.pop().map(|it| &functions[it].body) {
            self.own_effects(ROOT, body, &mut listed);
            pending
                .extend(nodes(&body.block).filter_map(Node::callee).filter(|&it| met.insert(it)));
        }
        let acts = listed.iter().any(|it| !it.is_question);
        let hash = |hash, it: &Effect<'_>| {
            xxh3_64_with_seed(&it.wording.at(Likeness::Anonymous).to_le_bytes(), hash)
        };
        let digest = listed.iter().fold(0, hash);
        listed.truncate(limits::LABEL_EFFECTS + 1);
        listed.shrink_to_fit();
        self.effects.entry(function).or_insert(Rc::new(Effects { listed, acts, digest })).clone()
    }

    fn own_effects(&self, state: StateIndex, body: &'a Body, effects: &mut Vec<Effect<'a>>) {
        let (externs, mut lone) = (&self.definition.unit.module.externs, None);
        for node in nodes(&body.block) {
            let is_question = matches!(node.expression(), Some(&ExprKind::Extern(it, _))
                if !externs[it as usize].closure && lone != Some(node.id()));
            if let Some(StmtKind::Expr(value)) = node.statement() {
                lone = Some(value.id());
            }
            if is_question || has_effect(node) {
                effects.push(Effect {
                    node,
                    wording: self.wording(state, body, node),
                    is_question,
                });
            }
        }
    }

    fn wording(&self, state: StateIndex, body: &'a Body, node: Node<'a>) -> Wording {
        let pen = self.pen(state, body);
        match (node, node.statement()) {
            (Node::Expr(value), _) | (_, Some(StmtKind::Expr(value))) => pen.expression(value),
            (Node::Stmt(statement), _) => pen.statement(statement),
        }
        .finish()
    }

    /// Those of each state that do anything, or jump.
    pub fn passages(&mut self) -> Vec<Passage<'a>> {
        let (mut passages, mut room) = (Vec::new(), limits::MACHINE_EFFECTS);
        for (state, index) in self.definition.typed().states.iter().zip(0..=StateIndex::MAX) {
            for (code, bodies) in code_of(state) {
                let passage = self.passage(index, code, &bodies, &mut room);
                if !passage.nodes.is_empty() || !passage.described.jumps.is_empty() {
                    passages.push(passage);
                }
            }
        }
        passages
    }

    /// `room` is for the effects inside the functions that it calls.
    fn passage(
        &mut self,
        state: StateIndex,
        code: Code,
        bodies: &[&'a Body],
        room: &mut usize,
    ) -> Passage<'a> {
        let (mut effects, mut jumps) = (Vec::new(), Vec::new());
        for &body in bodies {
            self.own_effects(state, body, &mut effects);
            for node in nodes(&body.block) {
                let inside = node.callee().map(|callee| self.effects(callee as u32));
                if let Some(&StmtKind::Jump(label)) = node.statement() {
                    jumps.push(label);
                }
                let is_log = matches!(node.statement(), Some(StmtKind::Log(_)));
                if is_log || inside.as_ref().is_some_and(|it| it.acts) {
                    let wording = self.wording(state, body, node);
                    effects.push(Effect { node, wording, is_question: false });
                }
                if let Some(inside) = inside.filter(|it| it.listed.len() <= *room) {
                    *room -= inside.listed.len();
                    effects.extend(&inside.listed);
                }
            }
        }
        effects.retain(|it| !only_steers(it.node));
        let shapes = effects.iter().map(|it| it.wording.at(Likeness::Shape)).collect();
        Passage {
            described: model::Passage { state: state.into(), code, jumps, shapes },
            nodes: effects.iter().map(|it| it.node).collect(),
        }
    }
}

fn code_of(state: &State) -> Vec<(Code, Vec<&Body>)> {
    let is_last =
        |it: &&Transition| matches!(&it.trigger, Trigger::On(events) if **events == [FINISHED]);
    let last = state.transitions.iter().filter(is_last).flat_map(|it| &it.action);
    let mut code = vec![
        (Code::Entering, state.enter.iter().collect()),
        (Code::Ending, last.chain(&state.exit).collect()),
    ];
    code.extend((0..).zip(&state.labels).map(|(at, it)| (Code::Label(at), vec![&it.body])));
    let listed: HashSet<_> =
        code.iter().flat_map(|it| &it.1).map(|&it| std::ptr::from_ref(it)).collect();
    let others =
        bodies(state).map(|it| it.1).filter(|&it| !listed.contains(&std::ptr::from_ref(it)));
    code.push((Code::Other, others.collect()));
    code
}

fn has_effect(node: Node<'_>) -> bool {
    use StmtKind::*;
    match node.statement() {
        None => matches!(node.expression(), Some(ExprKind::Spawn { .. } | ExprKind::Await(..))),
        Some(Assign { place, .. } | Change { place, .. }) => !matches!(place, Place::Local(_)),
        Some(Expr(value)) => matches!(value.kind, ExprKind::Extern(..)),
        Some(Let(..) | Block(_) | If { .. } | Choose { .. } | Log(_) | Return(_)) => false,
        Some(
            Loop(_) | While(..) | Repeat(..) | ForEach { .. } | ForRange { .. } | Break | Continue,
        ) => false,
        Some(_) => true,
    }
}

/// One of these means something else in other code, so it cannot be said to have moved there.
fn only_steers(node: Node<'_>) -> bool {
    use StmtKind::*;
    matches!(
        node.statement(),
        Some(Goto(_) | Jump(_) | Pop | ClearStack | CancelWaits | StopLabels | Despawn)
            | Some(Wait(_) | WaitUntil(_) | WaitFor { .. })
            | Some(Race(_) | All(_) | EveryTick(_) | Hold(_))
    )
}
