//! The parameters and variables of machines.

use std::mem::take;

use super::code::Setting;
use super::skeleton::Variable;
use super::{Checker, renames};
use crate::typed::{self, ROOT};
use crate::value::Type;

impl Checker<'_> {
    /// An initial value may `spawn` a machine whose variables have no types yet. So here it is only
    /// tried, for its type, and it is checked in earnest once all the types are known.
    pub(super) fn variable_types(&mut self) {
        for machine in 0..self.scope.skeletons.len() {
            for index in 0..self.scope.skeletons[machine].variables.len() {
                let Variable { written, owner, .. } =
                    self.scope.skeletons[machine].variables[index];
                let setting = Setting::Initial { machine, state: owner, variable: index as u32 };
                let ty = match (&written.ty, &written.value) {
                    (None, Some(value)) => {
                        let (report, arrays) = (take(&mut self.report), self.module.arrays.len());
                        let ty = self.coder(setting).type_of(value);
                        self.report = report;
                        self.module.arrays.truncate(arrays);
                        ty
                    }
                    _ => self.coder(setting).declared_type(written),
                };
                self.report.typed(written.name.span, ty);
                self.scope.skeletons[machine].variables[index].ty = ty;
            }
        }
    }

    pub(super) fn variable(&mut self, machine: usize, index: usize) -> typed::Variable {
        let skeleton = &self.scope.skeletons[machine];
        let Variable { written, owner, parameter, ty } = skeleton.variables[index];
        let name = match owner {
            ROOT => written.name.text.clone(),
            _ => format!("{}.{}", skeleton.name(owner), written.name.text).into(),
        };
        let coder = self.coder(Setting::Initial { machine, state: owner, variable: index as u32 });
        let initial =
            (!parameter || written.value.is_some()).then(|| coder.initial_value(written, ty));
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
