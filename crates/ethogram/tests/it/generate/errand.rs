//! A label whose statements keep their identities through random edits.
//!
//! Each **deed** logs its own number. Conditions are constant and a `race` has one arm that can win,
//! so how often a deed is done depends on the text alone. Waits are often equal.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::dice::Dice;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Deed,
    Wait,
    /// These have one block.
    Block,
    Hold,
    Repeat,
    Function,
    /// The first block of these two is the one that runs.
    If,
    Race,
    All,
}

#[derive(Clone, Debug)]
struct Statement {
    id: usize,
    kind: Kind,
    /// Which of its kind's forms it has, and the number in that.
    form: usize,
    amount: usize,
    /// How far its blocks are rotated in the text.
    turn: usize,
    blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
struct Block {
    /// Picks the wait that leads into it, in a `race`.
    id: usize,
    statements: Vec<Statement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Add,
    Remove,
    DeleteWait,
    Retune,
    Wrap,
    AddBranch,
    RemoveBranch,
    Shuffle,
    Unwrap,
    Move,
}

impl Change {
    pub const ALL: [Self; 10] = {
        use Change::*;
        [Add, Remove, DeleteWait, Retune, Wrap, AddBranch, RemoveBranch, Shuffle, Unwrap, Move]
    };
}

/// Where a deed stands.
#[derive(Clone, Default)]
pub struct Deed {
    /// Its call, and those of the waiting functions around it. A report may name any of them.
    pub calls: Vec<String>,
    /// The loops around it.
    pub loops: Vec<usize>,
}

#[derive(Clone)]
pub struct Errand {
    body: Block,
    ids: usize,
}

impl Block {
    /// Itself, and all that are inside it, as the positions that lead to each.
    fn paths(&self) -> Vec<Vec<(usize, usize)>> {
        let mut paths = vec![Vec::new()];
        for (at, statement) in self.statements.iter().enumerate() {
            for (arm, block) in statement.blocks.iter().enumerate() {
                paths.extend(block.paths().into_iter().map(|it| [vec![(at, arm)], it].concat()));
            }
        }
        paths
    }

    fn at(&mut self, path: &[(usize, usize)]) -> &mut Vec<Statement> {
        &mut path.iter().fold(self, |it, &(at, arm)| &mut it.statements[at].blocks[arm]).statements
    }
}

impl Errand {
    pub fn new(dice: &mut Dice) -> Self {
        let mut errand = Self { body: Block { id: 0, statements: Vec::new() }, ids: 0 };
        errand.body.statements = (0..dice.within(3..=7)).map(|_| errand.any(dice, 2)).collect();
        errand
    }

    fn id(&mut self) -> usize {
        self.ids += 1;
        self.ids
    }

    fn block(&mut self, dice: &mut Dice, depth: usize) -> Block {
        let statements = (0..dice.within(1..=3)).map(|_| self.any(dice, depth)).collect();
        Block { id: self.id(), statements }
    }

    fn any(&mut self, dice: &mut Dice, depth: usize) -> Statement {
        if depth > 0 && dice.percent(35) {
            let first = self.block(dice, depth - 1);
            return self.around(dice, first, depth - 1);
        }
        let kind = dice.pick(&[Kind::Deed, Kind::Wait]);
        self.statement(dice, kind, Vec::new())
    }

    fn around(&mut self, dice: &mut Dice, first: Block, depth: usize) -> Statement {
        use Kind::*;
        let kind = dice.pick(&[Block, Hold, Repeat, Function, If, Race, Race, All, All]);
        let second = matches!(kind, If | Race | All).then(|| self.block(dice, depth));
        self.statement(dice, kind, [first].into_iter().chain(second).collect())
    }

    fn statement(&mut self, dice: &mut Dice, kind: Kind, blocks: Vec<Block>) -> Statement {
        let (form, amount, turn) = (dice.below(8), dice.within(2..=3), dice.below(2));
        Statement { id: self.id(), kind, form, amount, turn, blocks }
    }

    /// Does nothing if no statement suits the change.
    pub fn edit(&mut self, dice: &mut Dice, change: Change) {
        let suits = |it: &Statement| match change {
            Change::DeleteWait => it.kind == Kind::Wait,
            Change::Retune => matches!(it.kind, Kind::Deed | Kind::Wait),
            Change::AddBranch => matches!(it.kind, Kind::Race | Kind::All),
            Change::RemoveBranch => it.kind != Kind::If && it.blocks.len() > 1,
            Change::Shuffle => it.blocks.len() > 1,
            Change::Unwrap => !it.blocks.is_empty(),
            _ => true,
        };
        let mut places = Vec::new();
        for path in self.body.paths() {
            let suited = self.body.at(&path).iter().enumerate().filter(|it| suits(it.1));
            places.extend(suited.map(|(at, _)| (path.clone(), at)));
        }
        if places.is_empty() {
            return;
        }
        let (path, at) = places.swap_remove(dice.below(places.len()));
        let mut list = std::mem::take(self.body.at(&path));
        let (it, mut loose) = (&mut list[at], None);
        match change {
            Change::Add => loose = Some(self.any(dice, 1)),
            Change::Move => loose = Some(list.remove(at)),
            Change::Remove | Change::DeleteWait => _ = list.remove(at),
            Change::Retune => it.amount += 1,
            Change::AddBranch => it.blocks.push(self.block(dice, 0)),
            Change::RemoveBranch => {
                it.blocks.remove(dice.within(usize::from(it.kind == Kind::Race)..=1));
            }
            Change::Shuffle => it.turn += 1,
            Change::Wrap => {
                let statements = list.drain(at..=dice.within(at..=list.len() - 1)).collect();
                let inside = Block { id: self.id(), statements };
                list.insert(at, self.around(dice, inside, 0));
            }
            Change::Unwrap => {
                let kept =
                    it.blocks.drain(..if it.kind == Kind::All { it.blocks.len() } else { 1 });
                let kept = Vec::from_iter(kept.flat_map(|it| it.statements));
                list.splice(at..=at, kept);
            }
        }
        *self.body.at(&path) = list;
        if let Some(statement) = loose {
            let paths = self.body.paths();
            let list = self.body.at(&paths[dice.below(paths.len()).min(dice.below(paths.len()))]);
            list.insert(dice.within(0..=list.len()), statement);
        }
    }

    /// The body of a machine whose state `Busy` runs the label, and each deed by its number. It
    /// needs the stock declarations of a rig, and the event `go` now and then.
    pub fn text(&self) -> (String, BTreeMap<usize, Deed>) {
        let mut page = Page::default();
        let (label, functions) = (page.block(&self.body, &Deed::default()), page.functions);
        let text = format!(
            "var gold = 0; fn mark(n: int) {{ gold += 1; log n }}\n{functions}\
            state Busy {{ on FINISHED -> Done; run {label} }}\nstate Away {{ }}; final Done {{ }}"
        );
        (text, page.deeds)
    }
}

#[derive(Default)]
struct Page {
    functions: String,
    deeds: BTreeMap<usize, Deed>,
}

fn wait(form: usize, amount: usize) -> String {
    match form % 8 {
        0 => "wait for go".into(),
        1 => format!("await turn({amount})"),
        2 => format!("wait until now % {amount}s == 0s"),
        _ => format!("wait {amount}s"),
    }
}

impl Page {
    fn block(&mut self, block: &Block, around: &Deed) -> String {
        let lines = block.statements.iter().map(|it| self.statement(it, around.clone()) + "\n");
        format!("{{\n{}}}", String::from_iter(lines))
    }

    fn deed(&mut self, &Statement { id, form, amount, .. }: &Statement, mut deed: Deed) -> String {
        let call = match form {
            0 | 1 => format!("mark({id})"),
            2 => format!("ask(\"{id}\", true)"),
            _ => {
                let body = format!("{{ gold += n; log {id}; return n }}");
                writeln!(self.functions, "fn deed{id}(n: int) -> int {body}").unwrap();
                format!("deed{id}({amount})")
            }
        };
        deed.calls.push(call.clone());
        self.deeds.insert(id, deed);
        match form {
            2 | 3 => format!("let local{id} = {call}"),
            4 => format!("gold += {call}"),
            _ => call,
        }
    }

    fn statement(&mut self, statement: &Statement, mut around: Deed) -> String {
        let &Statement { id, kind, form, amount, turn, .. } = statement;
        around.loops.extend((kind == Kind::Repeat).then_some(id));
        around.calls.extend((kind == Kind::Function).then(|| format!("job{id}()")));
        let blocks = statement.blocks.iter().enumerate().map(|(arm, block)| {
            let body = self.block(block, &around);
            match kind {
                Kind::Race if arm == 0 => format!("{} => {body}", wait(form, amount)),
                Kind::Race => {
                    let never = ["wait for back", "wait 60s", "wait until flag", "await walk(1)"];
                    format!("{} => {body}", never[block.id % 4])
                }
                _ => body,
            }
        });
        let mut blocks = Vec::from_iter(blocks);
        let turn = turn % blocks.len().max(1);
        blocks.rotate_left(turn);
        let inside = blocks.join(if kind == Kind::If { " else " } else { "\n" });
        match kind {
            Kind::Deed => self.deed(statement, around),
            Kind::Wait => wait(form, amount),
            Kind::Block => format!(";{inside}"),
            Kind::Hold => format!("hold {inside}"),
            Kind::Repeat => format!("repeat {amount} {inside}"),
            Kind::If => format!("if gold {} 0 {inside}", [">=", "<"][turn]),
            Kind::Race => format!("race {{\n{inside}\n}}"),
            Kind::All => format!("all {{\n{inside}\n}}"),
            // It waits, since the statements of any other function are no part of the label.
            Kind::Function => {
                writeln!(self.functions, "fn job{id}() {{ {inside}; wait 1s }}").unwrap();
                format!("job{id}()")
            }
        }
    }
}
