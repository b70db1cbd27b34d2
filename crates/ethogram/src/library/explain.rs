//! Tells an author which states run in batches, and what keeps the others out.

use std::fmt::{self, Display};

use super::Machine;
use crate::diagnostic::printable;
use crate::host::Context;
use crate::program::{Definition, SiteKind};
use crate::source::Span;
use crate::typed::{ROOT, StateIndex};

impl<C: Context + ?Sized> Machine<C> {
    /// Says for each state whether its agents run in batches and, if they do not, why. The wording
    /// may change.
    pub fn explain_batching(&self) -> impl Display + use<C> {
        let lifecycle = &self.closures.machines[self.definition.machine as usize];
        Explanation { definition: self.definition.clone(), validated: lifecycle.is_valid.is_some() }
    }
}

struct Explanation {
    definition: Definition,
    validated: bool,
}

impl Explanation {
    fn at(&self, span: Span) -> String {
        format!("({})", self.definition.unit.module.sources.place(span))
    }

    fn verdict(&self, index: StateIndex) -> String {
        let program = self.definition.program();
        let around = || program.path(index).chain([ROOT]);
        let kept_out = around().find_map(|owner| {
            Some((owner, program.state(owner).obstacles.iter().find(|it| it.always)?))
        });
        match kept_out {
            _ if self.validated => "one at a time: `valid_while` is asked in each tick".into(),
            _ if program.rate == 0 || !around().any(|it| program.state(it).polls) => {
                "asleep: it has no work in a tick".into()
            }
            Some((owner, obstacle)) => {
                let whose = match owner {
                    _ if owner == index => String::new(),
                    ROOT => " in the machine itself".into(),
                    _ => format!(" in `{}`", program.state(owner).name),
                };
                format!("one at a time: {}{whose} {}", obstacle.what, self.at(obstacle.span))
            }
            None => "in batches".into(),
        }
    }

    /// What has single agents take an ordinary turn, although the state as a whole does not.
    fn exceptions(&self, index: StateIndex) -> Vec<String> {
        let program = self.definition.program();
        let state = program.state(index);
        if self.validated || program.rate == 0 || state.obstacles.iter().any(|it| it.always) {
            return Vec::new();
        }
        let reached = state.obstacles.iter().map(|it| (format!("reaches {}", it.what), it.span));
        let sites = state.labels.iter().flat_map(|label| label.sites.clone());
        let waiting = sites.map(|site| program.site(site)).filter_map(|site| {
            let what = match site.kind {
                SiteKind::Until { .. } => "is in `wait until`",
                SiteKind::EveryTick { .. } => "is in `every tick`",
                SiteKind::Action { .. } => "awaits an action, if that is polled",
                _ => return None,
            };
            Some((what.to_owned(), site.span))
        });
        let line = |(what, span)| format!("except an agent that {what} {}", self.at(span));
        let mut lines: Vec<_> = reached.chain(waiting).map(line).collect();
        lines.dedup();
        lines
    }
}

impl Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let program = self.definition.program();
        for (index, state) in (0..=StateIndex::MAX).zip(&program.states) {
            if state.kind.is_history() {
                continue;
            }
            let indent = 2 * program.path(index).count();
            let line = match index {
                ROOT if !state.children.is_empty() => format!("machine {}", state.name),
                ROOT => format!("machine {}: {}", state.name, self.verdict(index)),
                _ => format!("{}: {}", state.name, self.verdict(index)),
            };
            writeln!(f, "{:indent$}{}", "", printable::message(&line))?;
            for exception in self.exceptions(index) {
                writeln!(f, "{:indent$}    {}", "", printable::message(&exception))?;
            }
        }
        Ok(())
    }
}
