//! The `var` and `state` arguments of each use of a template, and what an heir overrides.

use super::Checker;
use super::code::Setting;
use super::report::Report;
use super::scope::Names;
use super::skeleton::Skeleton;
use crate::chart::{self, ExprKind, Name, Passing};
use crate::diagnostic::Problem;
use crate::source::Span;
use crate::typed::{ROOT, StateIndex};
use crate::value::Type;

const BAD_ARGUMENT: &str = "E0211";

/// What the parameters of a template stand for, in one use.
pub(super) struct Use<'c> {
    pub template: &'c chart::Template,
    pub variables: Names<'c, u32>,
    pub states: Names<'c, StateIndex>,
}

impl<'c> Skeleton<'c> {
    /// Outer uses come first, since an argument may be a parameter of the template around it.
    pub fn bind_uses(&mut self, report: &mut Report<'c>) {
        for state in self.indices() {
            let (Some(written), Some(Use { template, .. })) =
                (&self.at(state).written.uses, &self.at(state).uses)
            else {
                continue;
            };
            let mut uses = Use { template, variables: Names::default(), states: Names::default() };
            report.site = self.site(state);
            for (passing, parameter) in &template.parameters {
                let (name, given) = (&parameter.name, written.argument(parameter));
                match (passing, given, &parameter.value) {
                    (Passing::Variable, Some(argument), _) => {
                        let variable = self.variable_argument(state, argument, report);
                        uses.variables.replace(&name.text, variable.map(|it| (it, name)));
                    }
                    (Passing::State, Some(argument), _) | (Passing::State, _, Some(argument)) => {
                        let target = self.state_argument(state, argument, report);
                        uses.states.replace(&name.text, target.map(|it| (it, name)));
                    }
                    _ => {}
                }
            }
            self.at_mut(state).uses = Some(uses);
        }
    }

    fn state_argument(
        &self,
        user: StateIndex,
        argument: &chart::Expr,
        report: &mut Report,
    ) -> Option<StateIndex> {
        match argument.as_state() {
            Some(name) => self.state(user, &name, report),
            None if matches!(argument.kind, ExprKind::Invalid) => None,
            None => {
                let message = "a `state` parameter takes the name of a state";
                report.refuse(BAD_ARGUMENT, argument.span, message, "write the name alone")
            }
        }
    }

    fn variable_argument(
        &self,
        user: StateIndex,
        argument: &chart::Expr,
        report: &mut Report,
    ) -> Option<u32> {
        let found = match &argument.kind {
            ExprKind::Name(name) => {
                self.visible_variable(user, name).map(|(variable, declared)| {
                    report.refer(name, declared);
                    variable
                })
            }
            ExprKind::Member(owner, name) => owner.as_state().and_then(|owner| {
                let state = self.visible_state(user, &owner)?;
                self.refer_to_state(user, &owner, state, report);
                self.at(state).variables.find(name, report)
            }),
            _ => None,
        };
        let help = "name a `var`; to pass only a value, remove `var` from the parameter";
        match (found, &argument.kind) {
            (Some(variable), _) if self.variables[variable as usize].is_fixed() => {
                let message =
                    "a `var` parameter cannot stand for a parameter, which is never assigned";
                report.refuse(BAD_ARGUMENT, argument.span, message, help)
            }
            (Some(_), _) => found,
            (None, ExprKind::Name(name)) => {
                let candidates = self.visible_variables(user, name.span);
                report.unknown(BAD_ARGUMENT, "variable", name, candidates, help)
            }
            (None, _) => report.refuse(
                BAD_ARGUMENT,
                argument.span,
                "a `var` parameter takes a variable",
                help,
            ),
        }
    }
}

impl<'c> Checker<'c> {
    /// A template both reads and assigns a `var` parameter, so no conversion would do.
    pub(super) fn variable_arguments(&mut self, machine: usize, state: StateIndex) -> Option<()> {
        let at = self.scope.skeletons[machine].at(state);
        let (written, template) = (at.written.uses.as_ref()?, at.uses.as_ref()?.template);
        for (_, parameter) in template.parameters.iter().filter(|it| it.0 == Passing::Variable) {
            let skeleton = &self.scope.skeletons[machine];
            let variable = skeleton.at(state).uses.as_ref()?.variables.get(&parameter.name.text);
            let (Some(variable), Some(argument)) = (variable, written.argument(parameter)) else {
                continue;
            };
            let found = skeleton.variables[variable as usize].ty;
            let wanted = self.tried_type(Setting::State { machine, state }, parameter);
            self.report.site = self.scope.skeletons[machine].site(state);
            self.same_type(
                argument.span,
                found,
                (&parameter.name, wanted),
                "give a variable of that type",
            );
        }
        Some(())
    }

    /// The base's code uses what an heir overrides, so its type must stay.
    pub(super) fn overrides(&mut self, machine: usize) {
        for index in 0..self.scope.skeletons[machine].variables.len() {
            let skeleton = &self.scope.skeletons[machine];
            let variable = skeleton.variables[index];
            if variable.latest.modifier.is_some()
                && let Some(written) = &variable.latest.ty
            {
                self.report.site = skeleton.site(variable.owner);
                let (found, help) = (self.ty(written), "leave the type out: it cannot change");
                self.same_type(written.span(), found, (&variable.written.name, variable.ty), help);
            }
        }
        let skeleton = &self.scope.skeletons[machine];
        let Some(&base) = skeleton.standing.bases.first() else { return };
        self.report.site = skeleton.site(ROOT);
        for written in skeleton.written.functions.iter().filter(|it| it.modifier.is_some()) {
            let [Some(new), Some(old)] = [skeleton, &self.scope.skeletons[base]].map(|it| {
                it.functions.get(&written.name.text).map(|it| &self.scope.functions[it as usize])
            }) else {
                continue;
            };
            let [ours, theirs] = [new, old].map(|it| {
                it.signature
                    .types
                    .iter()
                    .copied()
                    .chain([it.signature.result])
                    .collect::<Option<Vec<_>>>()
            });
            if ours.zip(theirs).is_some_and(|(ours, theirs)| ours != theirs) {
                let message = format!(
                    "`{}` takes or gives other types than the function that it overrides",
                    written.name.text
                );
                let problem = Problem::error("E0200", written.name.span, message)
                    .help("keep its parameters and its result, or give it another name");
                self.report.add(problem.related(old.written.name.span, "it is declared here"));
            }
        }
    }

    fn same_type(
        &mut self,
        at: Span,
        found: Option<Type>,
        (declared, wanted): (&Name, Option<Type>),
        help: &str,
    ) {
        if let Some((found, wanted)) = found.zip(wanted).filter(|(found, wanted)| found != wanted) {
            let [found, wanted] = [found, wanted].map(|ty| self.module.type_name(ty));
            let problem =
                Problem::error("E0200", at, format!("expected `{wanted}`, found `{found}`"));
            self.report.add(problem.help(help).related(declared.span, "it is declared here"));
        }
    }
}
