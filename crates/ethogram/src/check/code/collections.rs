//! Makes lists, maps and records, and looks inside them. One whose parts are all constants is a constant.

use std::collections::HashSet;

use super::{Coder, Hint, Operand, constant_of};
use crate::chart::{self, Name};
use crate::check::records::{self, TOO_LARGE};
use crate::check::scope::Names;
use crate::limits;
use crate::source::Span;
use crate::typed::{Expr, ExprKind};
use crate::value::{Holder, Type, Word};

impl<'c> Coder<'_, 'c> {
    pub(super) fn list(
        &mut self,
        items: &'c [chart::Expr],
        hint: Hint,
        span: Span,
    ) -> Option<Operand> {
        let wanted = match hint {
            Hint::Type(ty @ Type::List(_)) => Hint::Type(self.module.item_type(ty)),
            Hint::Type(other) if items.is_empty() => return self.unwanted("list", other, span),
            Hint::Lost => Hint::Lost,
            _ => Hint::Any,
        };
        let (item, items) = self.alike(items.iter().collect(), wanted, span)?;
        let ty = records::list_of(item, span, self.module, self.report)?;
        self.collect(ty, items, span)
    }

    pub(super) fn map(
        &mut self,
        entries: &'c [[chart::Expr; 2]],
        hint: Hint,
        span: Span,
    ) -> Option<Operand> {
        let wanted = match hint {
            Hint::Type(ty @ Type::Map(_)) => {
                <[_; 2]>::from(self.module.entry_types(ty)).map(Hint::Type)
            }
            Hint::Type(other) if entries.is_empty() => return self.unwanted("map", other, span),
            Hint::Lost => [Hint::Lost; 2],
            _ => [Hint::Any; 2],
        };
        let side = |side: usize| entries.iter().map(|entry| &entry[side]).collect();
        let keys = self.alike(side(0), wanted[0], span);
        let values = self.alike(side(1), if keys.is_some() { wanted[1] } else { Hint::Lost }, span);
        let ((key, keys), (value, values)) = (keys?, values?);
        let ty = records::map_of(
            key,
            value,
            keys.first().map_or(span, |it| it.span),
            self.module,
            self.report,
        )?;
        let mut seen = HashSet::new();
        if let Some(again) =
            keys.iter().find(|it| constant_of(it).is_some_and(|it| !seen.insert(it.bits())))
        {
            return self.report.refuse(
                "E0101",
                again.span,
                "this key is given twice",
                "remove one",
            );
        }
        self.collect(ty, keys.into_iter().zip(values).flat_map(<[_; 2]>::from).collect(), span)
    }

    fn unwanted(&mut self, found: &str, wanted: Type, span: Span) -> Option<Operand> {
        let message = format!("expected `{}`, found an empty {found}", self.type_name(wanted));
        self.report.refuse(
            "E0200",
            span,
            message,
            "the empty list is `[]`, and the empty map `[:]`",
        )
    }

    /// Values of one type: the one that is wanted, or else their own.
    fn alike(
        &mut self,
        written: Vec<&'c chart::Expr>,
        wanted: Hint,
        span: Span,
    ) -> Option<(Type, Vec<Expr>)> {
        match wanted {
            Hint::Type(ty) => {
                Some((ty, written.into_iter().map(|it| self.expect(it, Some(ty))).collect()))
            }
            Hint::Lost => self.discard_all(written),
            Hint::Any if written.is_empty() => {
                let help = "give the type, as in `var seen: [agent]` or `let threat: [agent: float] = [:]`";
                self.report.refuse("E0303", span, "nothing tells what this would hold", help)
            }
            Hint::Any => {
                let values = self.values(written)?;
                let values = self.unify(values)?;
                Some((values[0].ty, values))
            }
        }
    }

    /// `Stats(health: 30)`. One from a builder has no name, and is of the type that is wanted.
    pub(super) fn record(
        &mut self,
        name: &Name,
        written: &'c [(Name, chart::Expr)],
        hint: Hint,
        span: Span,
    ) -> Option<Operand> {
        let wanted = match hint {
            Hint::Type(ty) if name.is_missing() => self.scope.record_indices.get(&ty).copied(),
            _ => None,
        };
        let record = wanted.or_else(|| self.scope.record_names.find(name, self.report)).or_else(|| {
            let remedy = "only a record, a `spawn` and a template take values by name; leave the names out";
            self.report.unknown("E0102", "record", name, self.scope.record_names.all(), remedy)
        });
        let Some((record, ty)) = record.and_then(|it| Some((it, self.scope.records[it].ty?)))
        else {
            return self.discard_all(written.iter().map(|it| &it.1));
        };
        let declared =
            Vec::from_iter(self.module.record(ty).fields.iter().map(|it| (it.ty, it.default)));
        let mut values = Vec::from_iter(
            declared
                .iter()
                .map(|&(ty, default)| Some(Expr { kind: ExprKind::Constant(default?), ty, span })),
        );
        let (mut given, failures) = (Names::default(), self.report.failures());
        for (name, value) in written {
            given.declare("field", name, (), self.report);
            match self.find_field(record, name) {
                Some(field) => values[field] = Some(self.expect(value, Some(declared[field].0))),
                None => _ = self.discard(value),
            }
        }
        if let Some(missing) =
            values.iter().position(Option::is_none).filter(|_| self.report.failures() == failures)
        {
            let field = &self.module.record(ty).fields[missing].name;
            let message = format!("field `{field}` of `{}` needs a value", self.type_name(ty));
            return self.report.refuse(
                "E0210",
                span,
                message,
                format!("add `{field}: ..`, or give it a default"),
            );
        }
        self.collect(ty, values.into_iter().collect::<Option<_>>()?, span)
    }

    fn find_field(&mut self, record: usize, name: &Name) -> Option<usize> {
        let fields = &self.scope.records[record].fields;
        fields.find(name, self.report).or_else(|| {
            self.report.unknown("E0108", "field", name, fields.all(), "declare it in the record")
        })
    }

    pub(super) fn collect(&mut self, ty: Type, parts: Vec<Expr>, span: Span) -> Option<Operand> {
        let Some(words) = parts.iter().map(constant_of).collect::<Option<Vec<_>>>() else {
            return Some(Operand::new(ExprKind::Collect(parts), ty, span));
        };
        if words.contains(&Word::Nothing) {
            return None;
        }
        let word = self.module.constant(ty, &words);
        if self.module.weight(word) > limits::COLLECTION {
            let message =
                format!("this holds more than the limit of {} entries", limits::COLLECTION);
            return self.report.refuse(
                TOO_LARGE,
                span,
                message,
                "split it, or keep the data in the game",
            );
        }
        Some(Operand::new(ExprKind::Constant(word), ty, span))
    }

    /// `record.field`
    pub(super) fn field(&mut self, record: Expr, name: &Name, span: Span) -> Option<Operand> {
        let field = self.find_field(self.scope.record_indices[&record.ty], name)?;
        let ty = self.module.record(record.ty).fields[field].ty;
        let kind = match constant_of(&record) {
            Some(word) => ExprKind::Constant(self.module.items(word)[2 * field + 1]),
            None => ExprKind::Field(Box::new(record), field as u32),
        };
        Some(Operand::new(kind, ty, span))
    }

    /// `list[index]` or `map[key]`
    pub(super) fn item(
        &mut self,
        of: &'c chart::Expr,
        key: &'c chart::Expr,
        span: Span,
    ) -> Option<Operand> {
        let Some(of) = self.list_or_map(of) else { return self.discard_all([key]) };
        let (key_type, ty) = match of.ty {
            Type::List(_) => (Type::Int, self.module.item_type(of.ty)),
            map => self.module.entry_types(map),
        };
        let key = self.expect(key, Some(key_type));
        let (Some(whole), Some(word)) = (constant_of(&of), constant_of(&key)) else {
            return Some(Operand::new(ExprKind::Item(Box::new([of, key])), ty, span));
        };
        let contents = self.module.contents(whole);
        let found = match (of.ty, word) {
            (_, Word::Nothing) => return None,
            (Type::Map(_), _) => {
                Some(contents.find(word).map_or(self.module.zero(ty), |at| contents.words[at + 1]))
            }
            _ => usize::try_from(word.int()).ok().and_then(|at| contents.words.get(at).copied()),
        };
        let Some(found) = found else {
            let help = match contents.words.len() {
                0 => "this list is empty".into(),
                length => format!("the indices of this list run from 0 to {}", length - 1),
            };
            return self.report.refuse(
                "E0302",
                key.span,
                format!("index {} is out of range", word.int()),
                help,
            );
        };
        Some(Operand::new(ExprKind::Constant(found), ty, span))
    }

    pub(super) fn list_or_map(&mut self, written: &'c chart::Expr) -> Option<Expr> {
        let value = self.value(written, Hint::Any)?.expr;
        if matches!(value.ty, Type::List(_) | Type::Map(_)) {
            return Some(value);
        }
        let message = format!("expected a list or a map, found `{}`", self.type_name(value.ty));
        self.report.refuse("E0303", written.span, message, "name one, or write one: `[a, b]`")
    }

    /// Declares the names that a loop or a `=>` gives to each entry of a collection.
    pub(super) fn entry_names(&mut self, names: &'c [Name], of: Option<Type>) -> Vec<u32> {
        let types = match of {
            Some(list @ Type::List(_)) => vec![self.module.item_type(list)],
            Some(map) => <[_; 2]>::from(self.module.entry_types(map)).into(),
            None => Vec::new(),
        };
        if let Some(extra) = names.get(types.len()).filter(|_| of.is_some()) {
            let help = "a list gives its item, and a map its key and its value; to count, write `for i in 0..len(list)`";
            self.report.error(
                "E0208",
                extra.span,
                "there is nothing for this name to stand for",
                help,
            );
        }
        let declare =
            |(at, name)| self.declare(name, types.get(at).copied(), Some("a loop's variable"));
        names.iter().enumerate().map(declare).collect()
    }
}
