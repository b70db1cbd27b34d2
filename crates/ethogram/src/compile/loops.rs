//! Code for loops.

use super::emitter::{Emitter, Loop};
use super::has_shortcuts;
use crate::check::nodes;
use crate::program::{Address, Comparison, EntryOp, ITEMS, LAPS, Op, Operands, Register, Source};
use crate::typed::{Block, Expr, ExprKind, Place, Step, StmtKind};
use crate::value::{BinaryOp, Type, Word};

impl<'a> Emitter<'a> {
    pub fn innermost_loop(&mut self) -> &mut Loop {
        self.body.loops.last_mut().expect("`break` and `continue` are checked to be in a loop")
    }

    /// `head` starts each lap, and gives the jumps by which it ends the loop.
    pub fn looping(&mut self, head: impl FnOnce(&mut Self) -> Vec<Address>, body: &'a Block) {
        let next = self.here();
        let breaks = head(self);
        self.body.loops.push(Loop { next, breaks });
        self.block(body);
        self.emit(Op::Jump(next));
        let ended = self.body.loops.pop();
        self.land(ended.into_iter().flat_map(|ended| ended.breaks));
    }

    /// Runs `body` as many times as the register from `count` says. `lap` starts each, and is given
    /// the number of laps before it.
    pub fn counting(
        &mut self,
        count: impl FnOnce(&mut Self) -> Register,
        lap: impl FnOnce(&mut Self, Register),
        body: &'a Block,
    ) {
        let left = self.laps();
        let head = |this: &mut Self| {
            let right = this.scoped(count);
            let done = this.jump_unless_less(left, right);
            lap(this, left);
            this.count_lap(left);
            vec![done]
        };
        self.looping(head, body);
    }

    /// A register that counts the laps that have begun.
    fn laps(&mut self) -> Register {
        let laps = self.constant(Word::Int(0));
        self.keep(LAPS, laps, Type::Int, Source::FirstLap(Word::Int(1)));
        laps
    }

    fn count_lap(&mut self, laps: Register) {
        let right = self.scoped(|this| this.constant(Word::Int(1)));
        self.emit(Op::AddInts(Operands { to: laps, left: laps, right }));
    }

    fn jump_unless_less(&mut self, left: Register, right: Register) -> Address {
        let test = Comparison::of(BinaryOp::Less, false).expect("it compares");
        self.emit(Op::JumpIfWholes { test, left, right, to: 0 })
    }

    pub fn for_range(&mut self, local: u32, from: &'a Expr, to: &'a Expr, body: &'a Block) {
        let [start, end] = [("#from", from), ("#to", to)].map(|(name, value)| {
            let register = self.computed(value);
            self.keep_value(name, register, value);
            register
        });
        let laps = self.laps();
        let head = |this: &mut Self| {
            let number = this.temporary();
            this.emit(Op::AddInts(Operands { to: number, left: start, right: laps }));
            let done = this.jump_unless_less(number, end);
            this.declare_from(local, number, Source::Other);
            this.count_lap(laps);
            vec![done]
        };
        self.looping(head, body);
    }

    pub fn for_entries(&mut self, locals: &[u32], items: &'a Expr, body: &'a Block) {
        let source = match items.kind {
            ExprKind::Constant(constant) if locals.len() == 1 => self
                .module
                .items(constant)
                .first()
                .map_or(Source::Other, |&it| Source::FirstLap(it)),
            _ => Source::Other,
        };
        let is_safe =
            has_shortcuts() && self.label.is_none() && leaves_alone(body, items, locals[0]);
        let walked = if is_safe { self.look_at(items) } else { self.borrow(items) };
        self.keep_value(ITEMS, walked, items);
        let laps = self.laps();
        self.looping(|this| vec![this.next_entry(walked, laps, locals, source)], body);
        if !is_safe {
            self.on_entry(walked, EntryOp::GiveBack, 0);
        }
    }

    /// Declares the locals of one lap. Gives the jump that is taken after the last.
    pub fn next_entry(
        &mut self,
        items: Register,
        laps: Register,
        locals: &[u32],
        source: Source,
    ) -> Address {
        let first = self.scope.top;
        for &local in locals {
            let register = self.temporary();
            self.declare_from(local, register, source);
        }
        let into = self.registers_since(first);
        let done = self.emit(Op::Next { items, laps, into, to: 0 });
        for (register, &local) in (first..).zip(locals) {
            if self.body.locals[local as usize].ty.is_collection() {
                self.on_entry(register, EntryOp::Share, 0);
            }
        }
        done
    }
}

/// Whether a loop changes nothing of the variable that it walks, but for the entry that it has just read.
fn leaves_alone(body: &Block, items: &Expr, key: u32) -> bool {
    let ExprKind::Read(walked) = &items.kind else { return false };
    let is_its_entry = |step: &Step| matches!((items.ty, step), (Type::Map(_), Step::Item(it)) if matches!(it.kind, ExprKind::Read(Place::Local(it)) if it == key));
    let (mut changes, mut borrows) = (false, false);
    for node in nodes(body) {
        match (node.statement(), node.expression()) {
            _ if node.callee().is_some() => return false,
            (Some(StmtKind::Change { place, path, .. }), _) if place == walked => {
                if !path.first().is_some_and(is_its_entry) {
                    return false;
                }
                changes = true;
            }
            (Some(StmtKind::ForEach { .. }), _) | (_, Some(ExprKind::Over { .. })) => {
                borrows = true
            }
            _ => {}
        }
    }
    // An inner loop frees what it has borrowed, if that has been replaced by a copy.
    !(changes && borrows)
}
