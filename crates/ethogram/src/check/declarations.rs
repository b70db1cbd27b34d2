//! Gives every item its name and signature before any code is read, so that items may be used
//! before they are declared.

use std::collections::HashMap;

use super::code::{Setting, intern};
use super::expand::Standing;
use super::report::Site;
use super::scope::{self, Callable, Global, Names, Signature};
use super::skeleton::Skeleton;
use super::{Checker, renames, replaced};
use crate::chart::{self, TypeName};
use crate::typed;
use crate::value::{EnumId, Symbol, Type};

impl<'c> Checker<'c> {
    pub(super) fn declarations(&mut self) {
        intern(&mut self.module, &"".into());
        self.declare_enums();
        self.declare_records();
        self.declare_globals();
        self.declare_events();
        self.declare_callables();
    }

    fn declare_enums(&mut self) {
        for (index, chart::Enum { name, was, variants }) in (0..).zip(&self.scope.chart.enums) {
            self.scope.enum_names.declare("enum", name, EnumId(index), &mut self.report);
            let (mut names, mut symbols) = (Names::default(), Vec::new());
            for chart::Variant { name: variant, .. } in variants {
                names.declare("variant", variant, (), &mut self.report);
                self.scope.variant_owners.entry(&variant.text).or_insert(EnumId(index));
                symbols.push(intern(&mut self.module, &variant.text));
            }
            let mut variants_were =
                Vec::from_iter(variants.iter().map(|it| renames::texts(&it.was)));
            if variants.is_empty() {
                let message = format!("enum `{}` has no variants", name.text);
                self.report.error("E0110", name.span, message, "give it at least one");
                symbols.push(Symbol::EMPTY);
                variants_were.push(Vec::new());
            }
            self.scope.variants.push(names);
            self.module.enums.push(typed::Enum {
                name: name.text.clone(),
                was: renames::texts(was),
                variants: symbols,
                variants_were,
            });
        }
    }

    fn declare_globals(&mut self) {
        let chart = self.scope.chart;
        let names = chart.constants.iter().chain(&chart.shared).map(|it| &it.name);
        let is_replaced = replaced::among(chart, names);
        let constants = (0..).map(Global::Constant).zip(&chart.constants);
        let constants = constants.filter(|(_, written)| !is_replaced(&written.name));
        for (global, written) in constants.chain((0..).map(Global::Shared).zip(&chart.shared)) {
            self.scope.globals.declare("the name", &written.name, global, &mut self.report);
        }
    }

    fn declare_callables(&mut self) {
        let chart = self.scope.chart;
        let externs = chart.externs.iter().filter(|it| !it.closure).map(|it| &it.name);
        let is_replaced =
            replaced::among(chart, externs.chain(chart.functions.iter().map(|it| &it.name)));
        for (index, written) in (0..).zip(&chart.externs) {
            // Closures are found by index, so a replaced extern keeps its place, as a closure that
            // has no name and no caller.
            let is_gone = !written.closure && is_replaced(&written.name);
            let closure = written.closure || is_gone;
            if !closure {
                let callable = Callable::Extern(index);
                self.scope.callables.declare("function", &written.name, callable, &mut self.report);
            }
            let signature = self.signature(&written.parameters, written.result.as_ref());
            self.module.externs.push(typed::Extern {
                name: if is_gone { "".into() } else { written.name.text.clone() },
                was: renames::texts(if is_gone { &[] } else { &written.was }),
                span: written.name.span,
                kind: written.kind,
                closure,
                parameters: typed_fields(&signature),
                result: signature.result.unwrap_or(Type::Nothing),
                used: false,
            });
            self.scope.externs.push(signature);
        }
        for function in &chart.functions {
            let callable = Callable::Function(self.declare_function(function, None));
            if !is_replaced(&function.name) {
                let name = &function.name;
                self.scope.callables.declare("function", name, callable, &mut self.report);
            }
        }
    }

    fn declare_function(&mut self, written: &'c chart::Function, machine: Option<usize>) -> u32 {
        let signature = self.signature(&written.parameters, written.result.as_ref());
        self.scope.functions.push(scope::Function { written, machine, signature });
        self.scope.functions.len() as u32 - 1
    }

    pub(super) fn declare_machines(&mut self, standings: &'c [Standing]) {
        let chart = self.scope.chart;
        let templates = chart.templates.iter().rev().map(|it| (&*it.body.name.text, it)).collect();
        for (index, (machine, standing)) in chart.machines.iter().zip(standings).enumerate() {
            self.report.site = Site::default();
            if !standing.is_trial {
                let name = &machine.root.name;
                self.scope.machine_names.declare("machine", name, index, &mut self.report);
            }
            let mut skeleton =
                Skeleton::new(chart, (machine, standing), &templates, &mut self.report);
            self.report.site = skeleton.site(typed::ROOT);
            for written in &machine.functions {
                let function = self.declare_function(written, Some(index));
                skeleton.functions.declare("function", &written.name, function, &mut self.report);
            }
            self.scope.skeletons.push(skeleton);
        }
    }

    pub(super) fn ty(&mut self, written: &TypeName) -> Option<Type> {
        self.scope.ty(written, &mut self.module, &mut self.report)
    }

    pub(super) fn signature(
        &mut self,
        fields: &'c [chart::Field],
        result: Option<&TypeName>,
    ) -> Signature<'c> {
        let mut names = Names::default();
        for field in fields.iter().filter(|field| &*field.name.text != "_") {
            names.declare("the name", &field.name, (), &mut self.report);
        }
        let types = fields.iter().map(|field| self.ty(&field.ty)).collect();
        let result = result.map_or(Some(Type::Nothing), |ty| self.ty(ty));
        Signature { fields, types, result }
    }

    /// `waits` and `pushes` are left to the analysis of calls.
    pub(super) fn functions(&mut self) {
        for index in 0..self.scope.functions.len() {
            let scope::Function { written, machine, ref signature } = self.scope.functions[index];
            let result = signature.result.unwrap_or(Type::Nothing);
            let body = self.coder(machine.map_or(Setting::File, Setting::Function)).function(index);
            self.module.functions.push(typed::Function {
                name: written.name.text.clone(),
                was: renames::texts(&written.was),
                span: written.name.span,
                parameters: written.parameters.len(),
                result,
                waits: false,
                pushes: false,
                body,
            });
        }
    }

    pub(super) fn tests(&mut self) {
        let mut files: HashMap<u32, Names<()>> = HashMap::new();
        for chart::Test { name, body } in &self.scope.chart.tests {
            let body = self.coder(Setting::Test).body(body);
            // Files are written apart, so two of them may well give a test the same name.
            files.entry(name.span.file).or_default().declare("test", name, (), &mut self.report);
            self.module.tests.push(typed::Test { name: name.text.clone(), span: name.span, body });
        }
    }
}

fn typed_fields(signature: &Signature) -> Vec<typed::Field> {
    let field = |(field, ty): (&chart::Field, &Option<Type>)| typed::Field {
        name: field.name.text.clone(),
        ty: ty.unwrap_or(Type::Nothing),
    };
    signature.fields.iter().zip(&signature.types).map(field).collect()
}
