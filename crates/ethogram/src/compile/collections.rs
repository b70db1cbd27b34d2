//! Code that makes, reads and changes collections.
//!
//! A collection that has one holder is changed in place. So code that gives one a second holder must
//! say so, with `Share`. Code that only looks inside need not, and that is what keeps a change cheap.

use std::collections::BTreeSet;

use super::emitter::Emitter;
use super::expressions::is_pure;
use super::has_shortcuts;
use crate::check::nodes;
use crate::program::{CollectionOp, Edit, EntryOp, Op, Register, Registers, Source, Turn};
use crate::typed::{Body, Change, Expr, ExprKind, Over, Place, Query, Step, StmtKind};
use crate::value::{BinaryOp, Handle, Sort, Symbol, Type, UnaryOp, Word};

impl<'a> Emitter<'a> {
    pub fn on_collection(&mut self, to: Register, what: CollectionOp) {
        self.emit(Op::Collection { to, what });
    }

    pub fn on_entry(&mut self, to: Register, what: EntryOp, skips: u8) {
        self.emit(Op::Entry { to, what, skips });
    }

    /// A register in which a collection can be looked at, until `later` has been evaluated.
    pub fn inspect(&mut self, expr: &'a Expr, later: &[Expr]) -> Register {
        if !later.iter().all(is_pure) {
            return self.arguments([expr]).first;
        }
        if let ExprKind::Read(Place::Local(local)) = expr.kind {
            return self.local(local);
        }
        self.look_at(expr)
    }

    /// A new register with a value that gets no other holder.
    pub fn look_at(&mut self, expr: &'a Expr) -> Register {
        let register = self.temporary();
        self.unshared_value(expr, register);
        register
    }

    /// An expression of which `is_about_a_collection` is true.
    pub fn collection_value(&mut self, expr: &'a Expr, to: Register) {
        let what = match &expr.kind {
            ExprKind::Collect(parts) => return self.collect(expr.ty, parts, to),
            ExprKind::Over { what, items, locals, value } => {
                return self
                    .without_places(|this| this.over(*what, items, locals, value, (to, expr.ty)));
            }
            ExprKind::Item(parts) => {
                let (of, key) = (self.inspect(&parts[0], &parts[1..]), self.operand(&parts[1]));
                if let Type::Map(_) = parts[0].ty {
                    self.set(to, self.module.zero(expr.ty));
                    return self.on_entry(to, EntryOp::Item { of, key }, 0);
                }
                self.on_entry(to, EntryOp::Item { of, key }, 1);
                CollectionOp::OutOfRange { of, index: key }
            }
            &ExprKind::Field(ref record, field) => {
                let of = self.inspect(record, &[]);
                return self.on_entry(to, EntryOp::Field { of, field }, 0);
            }
            ExprKind::Query(Query::Len, arguments) => {
                let of = self.inspect(&arguments[0], &[]);
                return self.on_entry(to, EntryOp::Len { of }, 0);
            }
            ExprKind::Query(query, arguments) if arguments.iter().all(is_pure) => {
                let first = self.scope.top;
                arguments.iter().for_each(|argument| _ = self.look_at(argument));
                CollectionOp::Query(*query, self.registers_since(first))
            }
            ExprKind::Query(query, arguments) => {
                CollectionOp::Query(*query, self.arguments(arguments))
            }
            other => unreachable!("{other:?} is not about a collection"),
        };
        if let ExprKind::Query(Query::Pick, _) = expr.kind {
            self.set(to, self.module.zero(expr.ty));
        }
        self.on_collection(to, what);
    }

    pub fn compare_collections(
        &mut self,
        left: &'a Expr,
        operator: BinaryOp,
        right: &'a Expr,
        to: Register,
    ) {
        let left = self.inspect(left, std::slice::from_ref(right));
        let right = self.inspect(right, &[]);
        self.on_collection(to, CollectionOp::AreEqual(left, right));
        if operator == BinaryOp::NotEqual {
            self.emit(Op::Compute {
                to,
                what: crate::program::Computation::Unary(UnaryOp::Not, to),
            });
        }
    }

    fn collect(&mut self, ty: Type, parts: &'a [Expr], to: Register) {
        let (first, sort) = (self.scope.top, ty.sort().expect("it is a collection"));
        if sort == Sort::Record {
            let fields = &self.module.record(ty).fields;
            for (field, value) in fields.iter().zip(parts) {
                self.temporary();
                self.named_arguments([&*field.name], [value]);
            }
            // A value may wait, and a save does not hold the names.
            for (pair, field) in (0..).zip(fields) {
                self.set(first + 2 * pair, Word::Text(Symbol::of(&field.name)));
            }
        } else {
            self.arguments(parts);
        }
        self.on_collection(to, CollectionOp::Collect(sort, self.registers_since(first)));
    }

    /// Makes a list of the value for each entry, and then the result from that.
    fn over(
        &mut self,
        what: Over,
        items: &'a Expr,
        locals: &[u32],
        value: &'a Expr,
        (to, ty): (Register, Type),
    ) {
        let walked = self.borrow(items);
        let width = items.ty.sort().map_or(1, Sort::width);
        let is_own_value = matches!(value.kind, ExprKind::Read(Place::Local(it)) if locals.get(width - 1) == Some(&it));
        let values =
            (!is_own_value).then(|| self.constant(Word::Collection(Handle::empty(Sort::List))));
        if let Some(values) = values {
            self.scoped(|this| {
                let laps = this.constant(Word::Int(0));
                let (next, done) =
                    (this.here(), this.next_entry(walked, laps, locals, Source::Other));
                let arguments = this.arguments([value]);
                this.edit(values, Vec::new(), Change::Add, arguments);
                this.emit(Op::Jump(next));
                this.land([done]);
            });
        }
        self.set(to, self.module.zero(ty));
        self.on_collection(to, CollectionOp::Over { what, items: walked, values });
        if ty.is_collection() {
            self.on_entry(to, EntryOp::Share, 0);
        }
        self.on_entry(walked, EntryOp::GiveBack, 0);
    }

    /// A register with a collection that stays as it is until it is given back.
    pub fn borrow(&mut self, items: &'a Expr) -> Register {
        let register = self.look_at(items);
        self.on_entry(register, EntryOp::Lend, 0);
        register
    }

    /// What a function is lent still has its owner, so the function can only change a copy.
    pub fn share_changed_parameters(&mut self, body: &Body, parameters: usize) {
        let changed = nodes(&body.block).filter_map(|node| match node.statement()? {
            &StmtKind::Change { place: Place::Local(local), .. } => Some(local),
            _ => None,
        });
        for &local in BTreeSet::from_iter(changed).range(..parameters as u32) {
            self.on_entry(self.body.registers[local as usize], EntryOp::Share, 0);
        }
    }

    pub fn change(
        &mut self,
        place: &Place,
        path: &'a [Step],
        change: Change,
        arguments: &'a [Expr],
    ) {
        let mut ty = match *place {
            Place::Local(local) => self.body.locals[local as usize].ty,
            Place::Variable(variable) => self.program.variables[variable as usize].ty,
            _ => unreachable!("a machine changes only locals and variables"),
        };
        let (first, module, mut turns) = (self.scope.top, self.module, Vec::new());
        for step in path {
            let turn;
            (turn, ty) = match (step, ty) {
                (Step::Item(_), Type::List(_)) => (Turn::Index, module.item_type(ty)),
                (Step::Item(_), _) => {
                    (Turn::Key(module.zero(module.entry_types(ty).1)), module.entry_types(ty).1)
                }
                (&Step::Field(field), _) => {
                    (Turn::Field(field), module.record(ty).fields[field as usize].ty)
                }
                (&Step::Component(component), _) => (Turn::Component(component), Type::Float),
            };
            turns.push(turn);
            if let Step::Item(key) = step {
                self.arguments([key]);
            }
        }
        self.arguments(arguments);
        let arguments = self.registers_since(first);
        let operator = match (path, change) {
            _ if ty.is_collection() || !has_shortcuts() => None,
            ([Step::Item(_)], Change::Set) => Some(None),
            ([Step::Item(_)], Change::Update(operator)) => Some(Some(operator)),
            _ => None,
        };
        let (root, column) = match *place {
            Place::Variable(variable) => {
                let root = self.temporary();
                self.emit(self.load(variable, root));
                (root, Some(self.program.variables[variable as usize].column))
            }
            Place::Local(local) => (self.local(local), None),
            _ => unreachable!("a machine changes only locals and variables"),
        };
        if let Some(operator) = operator {
            let put = EntryOp::Put { key: first, value: first + 1, operator };
            self.on_entry(root, put, 1 + u8::from(column.is_some()));
        }
        self.edit(root, turns, change, arguments);
        column.into_iter().for_each(|column| _ = self.emit(Op::Store { column, from: root }));
    }

    fn edit(&mut self, root: Register, path: Vec<Turn>, change: Change, arguments: Registers) {
        let edit = self.program.edits.len() as u32;
        self.program.edits.push(Edit { path, change });
        self.on_collection(root, CollectionOp::Edit { edit, arguments });
    }
}

pub(super) fn is_about_a_collection(expr: &Expr) -> bool {
    use ExprKind::{Collect, Field, Item, Over, Query};
    matches!(expr.kind, Collect(_) | Item(_) | Field(..) | Query(..) | Over { .. })
}

/// Whether its value may be a collection that something else owns.
pub(super) fn needs_sharing(expr: &Expr) -> bool {
    use ExprKind::{Field, Item, Read};
    expr.ty.is_collection()
        && matches!(expr.kind, Read(_) | Item(_) | Field(..) | ExprKind::Query(Query::Pick, _))
}
