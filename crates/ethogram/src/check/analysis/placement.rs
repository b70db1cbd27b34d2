//! Checks that code waits, changes state or plays a test's part only where that has a meaning.

use super::Analysis;
use super::bodies::{Code, Role};
use super::effects::{self, Effects};
use super::walk::{self, Node, Part};
use crate::check::report::{Report, shorten};
use crate::diagnostic::Problem;
use crate::typed::StmtKind;

/// What a place forbids.
#[derive(Clone, Copy)]
struct Rules {
    /// What to call the place, if nothing may wait there.
    no_waiting: Option<&'static str>,
    /// The changes that it forbids, and what to call it.
    no_changes: Option<(Effects, &'static str)>,
    /// Something around has been reported, which covers what is inside it.
    reported: bool,
}

impl Rules {
    const FREE: Self = Self { no_waiting: None, no_changes: None, reported: false };

    /// For code that is only asked for a value.
    fn question(place: &'static str) -> Self {
        Self {
            no_waiting: Some(place),
            no_changes: Some((Effects::CHANGE, place)),
            reported: false,
        }
    }

    fn of(role: Role) -> Self {
        const LEAVING: &str = "an `exit` or `pause` hook";
        let instant = |place| Self { no_waiting: Some(place), ..Self::FREE };
        match role {
            Role::Label | Role::Function(_) | Role::Test => Self::FREE,
            Role::Hook => instant("a hook"),
            Role::Action => instant("the action of a transition"),
            Role::Leaving => {
                Self { no_changes: Some((Effects::JUMP, LEAVING)), ..instant(LEAVING) }
            }
            Role::Guard => Self::question("a guard"),
            Role::Time => Self::question("a time"),
            Role::Initial(_) => Self::question("an initial value"),
        }
    }

    fn inside(self, part: Part) -> Self {
        match part {
            _ if self.reported => self,
            Part::TickBody => Self { no_waiting: Some("`every tick`"), ..self },
            Part::WaitCondition => Self::question("the condition or time of a wait"),
            Part::Weight => Self::question("the weight or guard of a `choose`"),
            Part::Score => Self::question("the value after a `=>`"),
            _ => self,
        }
    }
}

/// A code, a message and help.
type Fault = (&'static str, String, &'static str);

impl Analysis<'_, '_> {
    pub(super) fn placement(&self, code: &Code, report: &mut Report) {
        walk::descend(&code.body.block, Rules::of(code.role), |node, part, rules| {
            let rules = rules.inside(part);
            if rules.reported {
                return rules;
            }
            let fault = match code.role {
                Role::Test => self.fault_in_test(node),
                role => (self.fault_in_agent(node, rules))
                    .or_else(|| self.early_use(node, role))
                    .or_else(|| self.instant_race_arm(node, part)),
            };
            let Some((code, message, help)) = fault else { return rules };
            report.error(code, node.span(), message, help);
            Rules { reported: true, ..rules }
        });
    }

    /// Only a warning, since a function that the hook calls may ask on a path that it never takes.
    pub(super) fn requests_while_leaving(&self, code: &Code, report: &mut Report) {
        let nodes = walk::nodes(&code.body.block);
        for node in nodes.filter(|&node| self.effects(node).any(Effects::REQUEST)) {
            let subject = self.subject(node, "changes state");
            let message = format!("{subject} is always refused in an `exit` or `pause` hook");
            let help = "raise an event, and change state in its handler";
            report.add(Problem::warning("W0106", node.span(), message).help(help));
        }
    }

    /// What to call a node at fault. `does` is what is wrong with the function that it may call.
    fn subject(&self, node: Node, does: &str) -> String {
        match node.callee() {
            Some(function) => {
                format!("`{}`, which {does},", shorten(&self.module.functions[function].name))
            }
            None => effects::of(node, self.module).1.into(),
        }
    }

    fn fault_in_test(&self, node: Node) -> Option<Fault> {
        let forbidden =
            if node.callee().is_some() { Effects::AGENT | Effects::MAIL } else { Effects::AGENT };
        let help =
            "a test is not an agent; it drives agents with `send`, `given`, `finish` and `advance`";
        self.effects(node).any(forbidden).then(|| {
            ("E0601", format!("{} cannot be in a test", self.subject(node, "is not pure")), help)
        })
    }

    fn fault_in_agent(&self, node: Node, rules: Rules) -> Option<Fault> {
        let effects = self.effects(node);
        if effects.any(Effects::TEST) && node.callee().is_none() {
            let message = format!("{} can only be in a test", effects::of(node, self.module).1);
            return Some(("E0600", message, "move it into a `test \"name\" { }`"));
        }
        if let Some(place) = rules.no_waiting.filter(|_| effects.any(Effects::WAIT)) {
            let message = format!("{} cannot be in {place}", self.subject(node, "waits"));
            return Some((
                "E0500",
                message,
                "only a label waits: make it a statement of `run { }`",
            ));
        }
        let (_, place) = rules.no_changes.filter(|&(forbidden, _)| effects.any(forbidden))?;
        let message = format!("{} cannot be in {place}", self.subject(node, "changes state"));
        Some(("E0501", message, "raise an event, and change state in its handler"))
    }

    /// A function that an initial value calls, and that uses a variable with no value yet.
    fn early_use(&self, node: Node, role: Role) -> Option<Fault> {
        let Role::Initial(own) = role else { return None };
        let function = node.callee()?;
        let variable = self.summaries[function].last_variable.filter(|&last| last >= own)?;
        let machine = &self.module.machines[self.scope.functions[function].machine?];
        let [function, variable] =
            [&self.module.functions[function].name, &machine.variables[variable as usize].name];
        let message = format!("`{function}` uses `{}`, which has no value yet", shorten(variable));
        Some((
            "E0111",
            message,
            "an initial value may use only the variables that are declared before it",
        ))
    }

    fn instant_race_arm(&self, node: Node, part: Part) -> Option<Fault> {
        let instant = part == Part::RaceWait
            && !matches!(node.statement(), Some(StmtKind::Block(_)))
            && !self.effects_within(node).any(Effects::WAIT | Effects::FAULTY);
        let help = "start the arm with `wait`, `await` or a function that waits";
        instant.then(|| ("E0503", "this arm of the `race` does not wait".into(), help))
    }
}
