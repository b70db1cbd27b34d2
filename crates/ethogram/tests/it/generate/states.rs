//! Generates a machine and its states.
//!
//! A state either has all of `enter`, `exit`, `pause` and `resume`, each of which first logs its own
//! name, or has none. A state with labels has them, and counts its entries.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::code::Writer;
use super::outline::{Kind, Outline};
use super::{Edit, Script};

const VARIABLES: &str = "\
    var n = random(0, 9); var x = random(0.0, 4.0); var b = false; var span = 60ms
    var v = vec2(1, 0); var w = vec3(0, 1, 0); var t = \"\"; var mood = Mood.Calm; var buddy: agent
    var born = 0; var fuel = 6; public var rank = 0.5; public var seen: [int]
    var bag: [Loot]; var threat: [agent: float]
    observe share(goods) { bag = goods }
    fn spend() -> bool { fuel = max(fuel - 1, -1); return fuel >= 0 }";

struct Page<'a> {
    script: &'a Script,
    outline: &'a Outline,
    machines: &'a [Outline],
    text: String,
    /// Each state with a target that it has written.
    changes: BTreeSet<(usize, usize)>,
}

pub fn machine(script: &Script, outline: &Outline, machines: &[Outline]) -> String {
    let name = outline.name(0);
    let text = format!("machine {name}(brood: int = 0) {{\n    {VARIABLES}\n");
    let mut page = Page { script, outline, machines, text, changes: BTreeSet::new() };
    page.part(0, "variables", 100, |_| match script.has(Edit::Variables) {
        true => "var added = 7; var retyped = \"new\"".into(),
        false => "var retyped = random(0, 9); var dropped = random()".into(),
    });
    page.part(0, "group", if name == "N" { 40 } else { 0 }, |_| "group \"Other\"".into());
    page.part(0, "rate", 25, |it| format!("rate {}", it.dice.pick(&[0, 2, 3, 3])));
    page.part(0, "fuel", 100, |_| "observe refuel { fuel = 4 }".into());
    page.contents(0);
    let rows = page.changes.iter().map(|&(source, target)| {
        let from = outline
            .children(source)
            .next()
            .filter(|_| source > 0 && target % 2 == 0)
            .unwrap_or(source);
        format!(
            "allow {} -> {}",
            if from == 0 { "*" } else { outline.name(from) },
            outline.name(target)
        )
    });
    let rows = Vec::from_iter(rows).join("; ");
    page.part(0, "allow", 20, |_| rows);
    page.text + "}\n"
}

impl Page<'_> {
    fn line(&mut self, state: usize, line: &str) {
        let lineage = std::iter::successors(Some(state), |&it| {
            (it > 0).then(|| self.outline.states[it].parent)
        });
        writeln!(self.text, "{}{line}", "    ".repeat(lineage.count())).unwrap();
    }

    fn part(
        &mut self,
        state: usize,
        part: &str,
        percent: usize,
        write: impl FnOnce(&mut Writer) -> String,
    ) {
        let mut writer = Writer::new(self.script, self.outline, self.machines, state, part);
        if writer.dice.percent(percent) {
            let line = write(&mut writer);
            self.line(state, &line);
            // An action's `goto` runs once its own state has been left.
            let source = if part.starts_with("acting") { 0 } else { state };
            self.changes.extend(writer.targets.iter().map(|&target| (source, target)));
        }
    }

    fn state(&mut self, index: usize) {
        let state = &self.outline.states[index];
        let keyword = match state.kind {
            Kind::Normal => "state",
            Kind::Parallel => "parallel",
            Kind::Final => "final",
            Kind::History => {
                let depth = if index.is_multiple_of(2) { "deep " } else { "" };
                return self.line(state.parent, &format!("{depth}history {}", state.name));
            }
        };
        let public = if index == 1 { "public " } else { "" };
        self.line(state.parent, &format!("{public}{keyword} {} {{", state.name));
        match state.kind {
            Kind::Final => self.part(index, "hooks", 50, |it| hooks(it, &["enter", "exit"])),
            _ => self.contents(index),
        }
        self.line(state.parent, "}");
    }

    fn contents(&mut self, state: usize) {
        let outline = self.outline;
        // What the machine declares applies everywhere, and would drown out its states.
        let often = |percent: usize| if state == 0 { percent / 4 } else { percent };
        let has_labels = outline.states[state].has_labels;
        self.part(state, "hooks", if has_labels { 100 } else { 40 }, |it| {
            hooks(it, &["enter", "exit", "pause", "resume"])
        });
        self.part(state, "update", often(55), |it| match it.dice.percent(70) {
            true => format!("update {{ {} }}", it.several(3, Writer::pure)),
            false => format!("update {{ log \"update\"; {} }}", it.instant()),
        });
        for label in ["run", "label other"].into_iter().filter(|_| has_labels) {
            let rewritten =
                self.script.has(Edit::Labels) && (state + label.len()).is_multiple_of(2);
            self.part(state, &format!("{label} {rewritten}"), 100, |it| {
                let depth = it.dice.below(3);
                let steps = it.steps(depth);
                match it.dice.percent(35) {
                    true => format!(
                        "{label} {{ let entry = entries; loop {{ wait {}; {steps} }} }}",
                        it.time()
                    ),
                    false => format!("{label} {{ let entry = entries; {steps} }}"),
                }
            });
        }
        for number in 0..3 {
            self.part(state, &format!("transition {number}"), often(55), transition);
        }
        self.part(state, "acting", often(50), |it| {
            let head = if it.dice.percent(50) { transition(it) } else { trigger(it) };
            format!("{head} {{ log \"action\"; {} }}", it.several(2, Writer::instant))
        });
        self.part(state, "observe", 15, |it| {
            format!("observe hit(amount, from, note) {{ log \"observe {{amount}} {{note}}\"; buddy = from; {} }}", it.effect())
        });
        self.part(state, "defer", often(30), |it| match it.dice.below(3) {
            0 => format!("defer {} for {}", it.event(), it.time()),
            1 => format!("defer {}", it.event()),
            _ => "defer hit".into(),
        });
        self.part(state, "blocks", often(10), |it| {
            format!("blocks {}{}", it.dice.pick(&["", "", "all except "]), it.real_state())
        });
        self.part(state, "keep_time", often(20), |_| "keep_time".into());

        let (added, others): (Vec<_>, Vec<_>) =
            outline.children(state).partition(|&it| outline.states[it].added);
        for &child in &added {
            self.line(state, &format!("on e3 -> {}", outline.name(child)));
            self.changes.insert((state, child));
        }
        added.into_iter().chain(others).for_each(|child| self.state(child));
    }
}

fn hooks(writer: &mut Writer, names: &[&str]) -> String {
    let is_final = writer.outline.states[writer.state].kind == Kind::Final;
    let hooks = names.iter().map(|&name| {
        let count = if name == "enter" { "entries += 1; " } else { "" };
        let code = match name {
            _ if writer.dice.percent(50) => String::new(),
            "enter" | "resume" if !is_final => writer.instant(),
            _ => writer.effect(),
        };
        format!("{name} {{ log \"{name}\"; {count}{code} }}")
    });
    format!("var entries = 0; {}", Vec::from_iter(hooks).join("; "))
}

fn trigger(writer: &mut Writer) -> String {
    let trigger = match writer.dice.below(20) {
        0..4 => format!("on {}", writer.event()),
        4..6 => format!("on {} if {}", writer.event(), writer.condition()),
        6 => "on hit(amount) if amount > 2".into(),
        7..9 => "on FINISHED if spend()".into(),
        9..13 => format!("when {}", writer.condition()),
        13 | 14 => format!("when {} for {}", writer.condition(), writer.time()),
        15..18 => format!("after {}", writer.time()),
        18 => format!("after {} if {}", writer.time(), writer.condition()),
        _ => format!("always if ({}) && spend()", writer.condition()),
    };
    format!("{}{trigger}", if writer.dice.percent(12) { "urgent " } else { "" })
}

fn transition(writer: &mut Writer) -> String {
    let (trigger, outline) = (trigger(writer), writer.outline);
    let (sort, state) = (writer.dice.below(20), writer.any_state());
    let real =
        |parent| outline.children(parent).filter(|&it| outline.states[it].kind != Kind::History);
    let parent = outline.states[writer.state].parent;
    let siblings = Vec::from_iter(real(parent).filter(|&it| !outline.states[it].added));
    let (prefix, targets) = match sort {
        0..3 => return format!("{trigger} -> push {}", writer.destination()),
        3..5 => return format!("{trigger} -> pop"),
        5..11 => return format!("{trigger} -> {}", writer.destination()),
        11 | 12 if outline.states[state].kind != Kind::History => {
            ("restart ", [state].into_iter().chain(real(state).last()).collect())
        }
        13..16 if outline.states[state].kind == Kind::Parallel => {
            ("", real(state).map(|region| real(region).last().unwrap_or(region)).collect())
        }
        _ => ("", vec![writer.dice.pick(&siblings)]),
    };
    writer.targets.extend(&targets);
    format!(
        "{trigger} -> {prefix}{}",
        Vec::from_iter(targets.iter().map(|&it| outline.name(it))).join(", ")
    )
}
