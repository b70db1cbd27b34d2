//! The parameters and variables of machines.

use std::mem::take;

use super::code::Setting;
use super::skeleton::Variable;
use super::{Checker, renames};
use crate::chart::{self, Passing};
use crate::typed::{self, ExprKind, Place, ROOT, Stmt, StmtKind};
use crate::value::{Type, Word};

impl<'c> Checker<'c> {
    /// An initial value may `spawn` a machine whose variables have no types yet. So here it is only
    /// tried, for its type, and it is checked in earnest once all the types are known.
    pub(super) fn variable_types(&mut self) {
        let skeletons = self.scope.skeletons.iter().enumerate();
        let all = skeletons
            .flat_map(|(machine, it)| (0..it.variables.len()).map(move |index| (machine, index)));
        let mut untyped = Vec::from_iter(all);
        untyped.retain(|&(machine, index)| !self.find_type(machine, index));
        // Some read a public variable that is declared later.
        untyped.into_iter().for_each(|(machine, index)| _ = self.find_type(machine, index));
    }

    /// Gives whether there is no use in trying again.
    fn find_type(&mut self, machine: usize, index: usize) -> bool {
        let Variable { written, owner, .. } = self.scope.skeletons[machine].variables[index];
        let setting = Setting::Initial { machine, state: owner, variable: index as u32 };
        let is_inferred = written.ty.is_none() && written.value.is_some();
        let ty = if is_inferred {
            self.tried_type(setting, written)
        } else {
            self.coder(setting).declared_type(written)
        };
        self.report.typed(written.name.span, ty);
        self.scope.skeletons[machine].variables[index].ty = ty;
        ty.is_some() || !is_inferred
    }

    /// The type of a variable or parameter, with nothing said of any mistakes.
    pub(super) fn tried_type(
        &mut self,
        setting: Setting,
        written: &'c chart::Variable,
    ) -> Option<Type> {
        let report = take(&mut self.report);
        let ty = match (&written.ty, &written.value) {
            (None, Some(value)) => self.coder(setting).type_of(value),
            _ => self.coder(setting).declared_type(written),
        };
        self.report = report;
        ty
    }

    pub(super) fn variable(&mut self, machine: usize, index: usize) -> typed::Variable {
        let skeleton = &self.scope.skeletons[machine];
        let Variable { written, latest, owner, parameter, passing, ty } = skeleton.variables[index];
        let public = skeleton.variables[index].is_public();
        let uses = &skeleton.at(owner).written.uses;
        let name = match owner {
            ROOT => written.name.text.clone(),
            _ => format!("{}.{}", skeleton.name(owner), written.name.text).into(),
        };
        let coder = self.coder(Setting::Initial { machine, state: owner, variable: index as u32 });
        let initial = match (passing, uses) {
            (Some(Passing::Value), Some(uses)) => {
                let argument = uses.argument(written).or(written.value.as_ref());
                Some(coder.early_argument(argument, ty, written.name.span))
            }
            _ => (!parameter || latest.value.is_some()).then(|| coder.initial_value(latest, ty)),
        };
        typed::Variable {
            name,
            owner,
            was: renames::texts(&written.was),
            ty: ty.unwrap_or(Type::Nothing),
            parameter,
            public,
            initial,
        }
    }

    /// Initial values that read each other's public variables can leave a type unknown, with no
    /// other mistake to show for it.
    pub(super) fn unknown_types(&mut self) {
        if self.report.has_errors() || self.scope.public_variables.all().next().is_none() {
            return;
        }
        for skeleton in &self.scope.skeletons {
            let is_unknown = |it: &&Variable| it.ty.is_none() && it.written.ty.is_none();
            if let Some(Variable { written, owner, .. }) =
                skeleton.variables.iter().find(is_unknown)
            {
                self.report.site = skeleton.site(*owner);
                let message =
                    format!("the type of `{}` cannot be told from its value", written.name.text);
                return self.report.error("E0110", written.name.span, message, "add `: type`");
            }
        }
    }

    /// Adds the variables that keep the answers to `came_from`, and has each `enter` hook set its own.
    pub(super) fn remember_origins(&mut self, machine: &mut typed::Machine) {
        let mut origins = Vec::from_iter(take(&mut self.origins));
        origins.sort_by_key(|&(_, (variable, _))| variable);
        for ((owner, asked), (variable, span)) in origins {
            let (state, other) =
                (&machine.states[usize::from(owner)], &machine.states[usize::from(asked)]);
            let within = if owner == ROOT { String::new() } else { format!("{}.", state.name) };
            let name = |state: &str| format!("came_from({})", state.replace('.', " "));
            let [no, answer] = [ExprKind::Constant(Word::Bool(false)), ExprKind::CameFrom(asked)]
                .map(|kind| typed::Expr { kind, ty: Type::Bool, span });
            let initial = vec![Stmt { kind: StmtKind::Return(Some(no)), span }];
            machine.variables.push(typed::Variable {
                name: (within + &name(&other.name)).into(),
                owner,
                was: other.was.iter().map(|it| name(it).into()).collect(),
                ty: Type::Bool,
                parameter: false,
                public: false,
                initial: Some(typed::Body { locals: Vec::new(), block: initial }),
            });
            let kind = StmtKind::Assign {
                place: Place::Variable(variable),
                component: None,
                value: answer,
            };
            machine.states[usize::from(owner)]
                .enter
                .get_or_insert_default()
                .block
                .insert(0, Stmt { kind, span });
        }
    }
}
