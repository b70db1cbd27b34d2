//! Calls of functions, externs and built-ins, `await`, and `spawn`.

use super::conversion::fits;
use super::{Coder, Operand, constant_of};
use crate::chart::{self, Callee, ExternKind, Name};
use crate::check::authors::Author;
use crate::check::index::{Candidate, built_ins};
use crate::check::report::{count, shorten};
use crate::check::scope::{Callable, Names, Signature};
use crate::check::skeleton::Skeleton;
use crate::source::Span;
use crate::typed::{Expr, ExprKind, ROOT};
use crate::value::{self, Function, Type, Word};

/// The built-ins that are not pure functions of values.
const SPECIAL: [&str; 5] = ["random", "chance", "alive", "len", "came_from"];

const RANDOM: &[value::Signature] = &[
    (&[], Type::Float),
    (&[Type::Float; 2], Type::Float),
    (&[Type::Int; 2], Type::Int),
    (&[Type::Duration; 2], Type::Duration),
];

impl<'a, 'c> Coder<'a, 'c> {
    /// The machine whose functions the code at `span` sees. A template sees none, and a base does not
    /// see those that an heir adds.
    fn owner_of_functions(&self, span: Span) -> Option<&'a Skeleton<'c>> {
        let (skeleton, state) = self.within?;
        match skeleton.author(state, span) {
            Author::Template(_) => None,
            Author::Machine { generation: 0 } => Some(skeleton),
            Author::Machine { generation } => {
                Some(&self.scope.skeletons[skeleton.standing.bases[generation - 1]])
            }
        }
    }

    /// The function of this machine that a name means, and the declaration that its author knows.
    fn own_function(&self, name: &Name) -> Option<(Callable, &'c Name)> {
        let (_, declared) = self.owner_of_functions(name.span)?.functions.entry(&name.text)?;
        Some((Callable::Function(self.within?.0.functions.get(&name.text)?), declared))
    }

    pub(super) fn callable(&self, name: &Name) -> Option<Callable> {
        self.own_function(name).map(|own| own.0).or_else(|| self.scope.callables.get(&name.text))
    }

    /// The [`callable`](Self::callable) that a name in the code means, which the index is told of.
    pub(super) fn resolve_callable(&mut self, name: &Name) -> Option<Callable> {
        let Some((own, declared)) = self.own_function(name) else {
            return self.scope.callables.find(name, self.report);
        };
        self.report.refer(name, declared);
        Some(own)
    }

    /// All that can be called here.
    pub(super) fn functions(
        &self,
        span: Span,
    ) -> impl Iterator<Item = Candidate<'c>> + use<'a, 'c> {
        let own = self.owner_of_functions(span).into_iter().flat_map(|it| it.functions.all());
        let built_in = Function::ALL.iter().map(|entry| entry.0).chain(SPECIAL);
        let declared = self.scope.callables.all().chain(self.scope.record_names.all());
        own.chain(declared).chain(built_ins(built_in))
    }

    /// What a callee means unless it is built in, and its name.
    fn callee(&mut self, callee: &'c Callee) -> (Option<Callable>, &'c Name) {
        match callee {
            Callee::Named(name) => (self.resolve_callable(name), name),
            Callee::Closure(index) => {
                (Some(Callable::Extern(*index)), &self.scope.chart.externs[*index as usize].name)
            }
        }
    }

    pub(super) fn extern_kind(&self, index: u32) -> ExternKind {
        self.scope.chart.externs[index as usize].kind
    }

    pub(super) fn call(
        &mut self,
        callee: &'c Callee,
        written: &'c [chart::Expr],
        span: Span,
    ) -> Option<Operand> {
        let (signature, kind, index, name): (_, fn(_, _) -> _, _, _) = match self.callee(callee) {
            (Some(Callable::Function(index)), name) => {
                (&self.scope.functions[index as usize].signature, ExprKind::Call, index, name)
            }
            (Some(Callable::Extern(index)), name)
                if self.extern_kind(index) == ExternKind::Function =>
            {
                (&self.scope.externs[index as usize], ExprKind::Extern, index, name)
            }
            (Some(Callable::Extern(_)), name) => {
                let message = format!("`{}` is an action, which takes time", name.text);
                let help = format!("write `await {}(..)` in a label", name.text);
                let help = self.rewrite(span, help, |call| format!("await {call}"));
                self.report.error("E0209", span, message, help);
                return self.discard_all(written);
            }
            (None, name) if self.scope.record_names.get(&name.text).is_some() => {
                if let Some(first) = written.first() {
                    let help = format!("write `{}(field: value)`", name.text);
                    self.report.error(
                        "E0202",
                        first.span,
                        "a record takes its values by name",
                        help,
                    );
                    return self.discard_all(written);
                }
                return self.record(name, &[], super::Hint::Any, span);
            }
            (None, name) => return self.built_in_call(name, written, span),
        };
        let arguments = self.arguments(name, signature, written, span)?;
        Some(Operand::new(kind(index, arguments), signature.result?, span))
    }

    pub(super) fn awaited(
        &mut self,
        callee: &'c Callee,
        written: &'c [chart::Expr],
        span: Span,
    ) -> Option<Operand> {
        match self.callee(callee) {
            (Some(Callable::Extern(index)), name)
                if self.extern_kind(index) == ExternKind::Action =>
            {
                let signature = &self.scope.externs[index as usize];
                let arguments = self.arguments(name, signature, written, span)?;
                return Some(Operand::new(
                    ExprKind::Await(index, arguments),
                    signature.result?,
                    span,
                ));
            }
            (None, name)
                if Function::named(&name.text).is_none() && !SPECIAL.contains(&&*name.text) =>
            {
                let remedy = format!("declare it: `extern action {}(..)`", name.text);
                self.report.unknown::<()>(
                    "E0104",
                    "action",
                    name,
                    self.scope.callables.all(),
                    &remedy,
                );
            }
            (_, name) => {
                let message = format!("`{}` is a function, not an action", name.text);
                let call = Span { start: name.span.start, ..span };
                let help = self.rewrite(call, "call it without `await`".into(), str::to_owned);
                self.report.error("E0209", span, message, help);
            }
        }
        self.discard_all(written)
    }

    pub(super) fn discard_all<T>(
        &mut self,
        written: impl IntoIterator<Item = &'c chart::Expr>,
    ) -> Option<T> {
        for each in written {
            self.discard(each);
        }
        None
    }

    /// A value for each of the signature's fields.
    pub(super) fn arguments(
        &mut self,
        name: &Name,
        signature: &Signature,
        written: &'c [chart::Expr],
        span: Span,
    ) -> Option<Vec<Expr>> {
        if written.len() == signature.types.len() {
            return Some(
                written
                    .iter()
                    .zip(&signature.types)
                    .map(|(each, &ty)| self.expect(each, ty))
                    .collect(),
            );
        }
        let takes = count(signature.types.len(), "value");
        let message = format!("`{}` takes {takes}, but is given {}", name.text, written.len());
        self.report.error("E0202", span, message, declaration(name, signature));
        self.discard_all(written)
    }

    fn built_in_call(
        &mut self,
        name: &Name,
        written: &'c [chart::Expr],
        span: Span,
    ) -> Option<Operand> {
        let function = Function::named(&name.text);
        let signatures: &[value::Signature] = match (&*name.text, written, function) {
            (.., Some(function)) => function.signatures(),
            ("random", ..) => RANDOM,
            ("chance", ..) => &[(&[Type::Float], Type::Bool)],
            ("alive", ..) => &[(&[Type::Agent], Type::Bool)],
            ("came_from", ..) => return self.came_from(written, span),
            ("len", [collection], _) => return self.length(collection, span),
            ("len", ..) => {
                return self.report.refuse(
                    "E0202",
                    span,
                    "`len` takes one list or map",
                    "write `len(items)`",
                );
            }
            _ => return self.unknown_function(name, written),
        };
        let operands = self.values(written)?;
        let truncated =
            function != Some(Function::Int) && operands.iter().any(|operand| operand.truncated);
        if let (Some(Function::Float | Function::Seconds), [operand]) = (function, &operands[..]) {
            self.keeps_its_fraction(operand)?;
        }
        let (arguments, ty) = self.overload(name, signatures, operands, span)?;
        let kind = match function {
            Some(function) => match arguments.iter().map(constant_of).collect::<Option<Vec<_>>>() {
                Some(words) => ExprKind::Constant(function.apply(&words)),
                None => {
                    return Some(Operand::new(ExprKind::Builtin(function, arguments), ty, span));
                }
            },
            None => special(&name.text, arguments, span)?,
        };
        Some(Operand { truncated: truncated && ty == Type::Int, ..Operand::new(kind, ty, span) })
    }

    /// Picks the signature that the operands match, or failing that the first that they fit.
    fn overload(
        &mut self,
        name: &Name,
        signatures: &[value::Signature],
        operands: Vec<Operand>,
        span: Span,
    ) -> Option<(Vec<Expr>, Type)> {
        let find = |test: fn(&Expr, Type) -> bool| {
            signatures.iter().find(|(takes, _)| {
                takes.len() == operands.len()
                    && operands.iter().zip(*takes).all(|(each, &ty)| test(&each.expr, ty))
            })
        };
        let only = || {
            signatures
                .first()
                .filter(|(takes, _)| signatures.len() == 1 && takes.len() == operands.len())
        };
        if let Some(&(takes, result)) =
            find(|expr, ty| expr.ty == ty).or_else(|| find(fits)).or_else(only)
        {
            let arguments =
                operands.into_iter().zip(takes).map(|(each, &ty)| self.convert(each, ty));
            return Some((arguments.collect::<Option<_>>()?, result));
        }
        let list = |types: &[Type]| {
            let names: Vec<_> = types.iter().map(|&ty| self.type_name(ty)).collect();
            format!("`({})`", names.join(", "))
        };
        let given: Vec<_> = operands.iter().map(|operand| operand.expr.ty).collect();
        let forms: Vec<_> = signatures.iter().map(|(takes, _)| list(takes)).collect();
        let mut help = format!("it takes {}", forms.join(" or "));
        if given.contains(&Type::Int) && given.contains(&Type::Float) {
            help += "; convert an `int` with `float(..)`";
        }
        self.report.refuse(
            "E0202",
            span,
            format!("`{}` does not take {}", name.text, list(&given)),
            help,
        )
    }

    fn unknown_function(&mut self, name: &Name, written: &'c [chart::Expr]) -> Option<Operand> {
        if self.scope.event_names.get(&name.text).is_some() {
            let message = format!("`{}` is an event, not a function", name.text);
            self.report.error("E0104", name.span, message, "`raise` or `send` it");
            return self.discard_all(written);
        }
        let candidates = self.functions(name.span);
        let remedy = "declare it with `fn`, or with `extern fn` if the host supplies it";
        self.report.unknown::<()>("E0104", "function", name, candidates, remedy);
        self.discard_all(written)
    }

    pub(super) fn spawn(
        &mut self,
        name: &Name,
        written: &'c [(Name, chart::Expr)],
        span: Span,
    ) -> Option<Operand> {
        let Some(machine) = self.scope.machine(name, self.report) else {
            written.iter().for_each(|(_, value)| _ = self.discard(value));
            return None;
        };
        let skeleton = &self.scope.skeletons[machine];
        let (variables, mut given, mut arguments) =
            (&skeleton.at(ROOT).variables, Names::default(), Vec::new());
        for (name, value) in written {
            given.declare("argument", name, (), self.report);
            let variable = variables.find(name, self.report).or_else(|| {
                let remedy = "`spawn` sets parameters, and variables of the machine itself";
                self.report.unknown("E0210", "parameter", name, variables.all(), remedy)
            });
            let value = self
                .expect(value, variable.and_then(|index| skeleton.variables[index as usize].ty));
            arguments.extend(variable.map(|variable| (variable, value)));
        }
        let mut required = skeleton
            .required
            .iter()
            .map(|&index| &skeleton.variables[index as usize].written.name.text);
        if arguments.len() == written.len()
            && let Some(missing) =
                required.find(|name| given.get(name).is_none()).map(|name| shorten(name))
        {
            let message = format!("parameter `{missing}` of `{}` needs a value", name.text);
            self.report.error(
                "E0210",
                span,
                message,
                format!("add `{missing}: ..`, or give it a default"),
            );
        }
        Some(Operand::new(
            ExprKind::Spawn { machine: machine as u32, arguments },
            Type::Agent,
            span,
        ))
    }
}

fn special(name: &str, mut arguments: Vec<Expr>, span: Span) -> Option<ExprKind> {
    Some(match name {
        "chance" => ExprKind::Chance(Box::new(arguments.pop()?)),
        "alive" => ExprKind::Alive(Box::new(arguments.pop()?)),
        _ => {
            let unit = || [0.0, 1.0].map(|end| Operand::of(Word::Float(end), span).expr);
            ExprKind::Random(Box::new(arguments.try_into().unwrap_or_else(|_| unit())))
        }
    })
}

/// Help that quotes the start of a declaration.
pub(super) fn declaration(name: &Name, signature: &Signature) -> String {
    const SHOWN: usize = 8;
    let fields = signature.fields.iter().take(SHOWN);
    let mut fields: Vec<_> = fields
        .map(|field| {
            let default = if field.default.is_some() { " = .." } else { "" };
            format!("{}: {}{default}", shorten(&field.name.text), shorten(&field.ty.to_string()))
        })
        .collect();
    fields.extend((signature.fields.len() > SHOWN).then(|| "..".into()));
    format!("it is declared as `{}({})`", name.text, fields.join(", "))
}
