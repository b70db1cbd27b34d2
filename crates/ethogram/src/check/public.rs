//! The variables and states that other agents may read. Each name has one type in a library.

use super::Checker;
use crate::diagnostic::Problem;
use crate::typed::ROOT;

impl Checker<'_> {
    pub(super) fn declare_public(&mut self) {
        let (scope, report) = (&mut self.scope, &mut self.report);
        for (machine, skeleton) in scope.skeletons.iter().enumerate() {
            for state in skeleton.indices().map(|it| skeleton.at(it).written).filter(|it| it.public)
            {
                match scope.public_states.entry(&state.name.text) {
                    _ if skeleton.standing.is_trial => {}
                    None => {
                        _ = scope.public_states.replace(&state.name.text, Some(((), &state.name)))
                    }
                    // Others ask for both by one name. That of a template's state is only in part its own.
                    Some((_, first))
                        if first.span != state.name.span && !first.text.contains('.') =>
                    {
                        report.refer(&state.name, first)
                    }
                    Some(_) => {}
                }
            }
            for (index, variable) in
                skeleton.variables.iter().enumerate().filter(|it| it.1.is_public())
            {
                let name = &variable.written.name;
                if variable.owner != ROOT {
                    report.site = skeleton.site(variable.owner);
                    let help = "make it a variable of the machine itself";
                    report.error("E0116", name.span, "a state's variable cannot be public", help);
                } else if scope.public_variables.get(&name.text).is_none() {
                    scope.public_variables.replace(&name.text, Some(((machine, index), name)));
                }
            }
        }
    }

    pub(super) fn public_types(&mut self) {
        let scope = &self.scope;
        for skeleton in &scope.skeletons {
            self.report.site = skeleton.site(ROOT);
            for variable in
                skeleton.variables.iter().filter(|it| it.is_public() && it.owner == ROOT)
            {
                let name = &variable.written.name;
                let Some(((machine, index), first)) = scope.public_variables.entry(&name.text)
                else {
                    continue;
                };
                let types = variable.ty.zip(scope.skeletons[machine].variables[index].ty);
                if let Some(types) = types.filter(|(own, other)| own != other) {
                    let [own, other] = <[_; 2]>::from(types).map(|ty| self.module.type_name(ty));
                    let message = format!(
                        "public `{}` is of type `{own}` here, and `{other}` elsewhere",
                        name.text
                    );
                    let problem = Problem::error("E0116", name.span, message)
                        .help("give them one type, or rename one");
                    self.report.add(problem.related(first.span, "the other is here"));
                } else if name.span != first.span {
                    self.report.refer(name, first);
                }
            }
        }
    }
}
