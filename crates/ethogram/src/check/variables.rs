//! The parameters and variables of machines.

use std::mem::take;

use super::code::Setting;
use super::skeleton::Variable;
use super::{Checker, renames};
use crate::chart::{self, Passing};
use crate::typed::{self, ROOT};
use crate::value::Type;

impl<'c> Checker<'c> {
    /// An initial value may `spawn` a machine whose variables have no types yet. So here it is only
    /// tried, for its type, and it is checked in earnest once all the types are known.
    pub(super) fn variable_types(&mut self) {
        for machine in 0..self.scope.skeletons.len() {
            for index in 0..self.scope.skeletons[machine].variables.len() {
                let Variable { written, owner, .. } =
                    self.scope.skeletons[machine].variables[index];
                let setting = Setting::Initial { machine, state: owner, variable: index as u32 };
                let ty = match written.ty {
                    None if written.value.is_some() => self.tried_type(setting, written),
                    _ => self.coder(setting).declared_type(written),
                };
                self.report.typed(written.name.span, ty);
                self.scope.skeletons[machine].variables[index].ty = ty;
            }
        }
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
            initial,
        }
    }
}
