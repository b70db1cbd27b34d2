//! A machine with templates and a base runs as its expansion does, written out as plain text.
//!
//! Each piece of code is made once, with a placeholder for each name. The two texts differ only in
//! how those are spelt, and in where the piece is put.

use crate::generate::{Dice, seeds};
use crate::rig::{Rig, stocked};

#[derive(Clone, Default)]
struct State {
    name: String,
    uses: Option<Use>,
    members: Members,
    children: Vec<State>,
}

/// In code, `#` is a variable, `%` a number and `<Name>` a state.
#[derive(Clone, Default)]
struct Members {
    enter: String,
    update: String,
    exit: String,
    run: Option<String>,
    transitions: String,
}

#[derive(Clone)]
struct Use {
    template: usize,
    size: String,
    then: String,
}

/// What the placeholders stand for.
struct Spelling<'a> {
    variable: String,
    number: String,
    state: &'a dyn Fn(&str) -> String,
}

impl Spelling<'_> {
    fn of(&self, code: &str) -> String {
        let mut pieces = code.split('<');
        let first = pieces.next().unwrap().to_owned();
        let named = pieces.fold(first, |text, piece| {
            let (name, rest) = piece.split_once('>').unwrap();
            text + &(self.state)(name) + rest
        });
        named.replace('#', &self.variable).replace('%', &self.number)
    }
}

impl Members {
    fn random(dice: &mut Dice, targets: &[String]) -> Self {
        let target = |dice: &mut Dice| format!("<{}>", targets[dice.below(targets.len())]);
        let code = |dice: &mut Dice| {
            let lines =
                ["", "# += %;", "# = (# * 3 + 1) & 63;", "log \"{#} {%}\";", "log random(0, 9);"];
            let choose = "choose { 1 streak 1 => { log 1 } 2 drought 2 => { log 2 } };";
            (0..2)
                .map(|_| if dice.percent(15) { choose } else { dice.pick(&lines) })
                .collect::<String>()
        };
        let triggers =
            ["on go", "on back if # & 1 == 0", "after (% & 7) + 1 ticks", "when chance(0.1)"];
        let transitions = (0..dice.below(3))
            .map(|_| format!("{} -> {} {{ {} }}\n", dice.pick(&triggers), target(dice), code(dice)))
            .collect();
        let run =
            dice.percent(40).then(|| format!("wait 2 ticks; {} goto {}", code(dice), target(dice)));
        Self { enter: code(dice), update: code(dice), exit: code(dice), run, transitions }
    }

    fn spelt(&self, spelling: &Spelling) -> Self {
        let [enter, update, exit, transitions] =
            [&self.enter, &self.update, &self.exit, &self.transitions].map(|it| spelling.of(it));
        Self { enter, update, exit, transitions, run: self.run.as_ref().map(|it| spelling.of(it)) }
    }

    /// The manual's rules for `extend`.
    fn extended(self, by: Self) -> Self {
        Self {
            enter: self.enter + &by.enter,
            update: self.update + &by.update,
            exit: by.exit + &self.exit,
            run: by.run.or(self.run),
            transitions: by.transitions + &self.transitions,
        }
    }

    fn text(&self) -> String {
        let Self { enter, update, exit, run, transitions } = self;
        let run = run.as_ref().map(|run| format!("run {{ {run} }}\n")).unwrap_or_default();
        format!("enter {{ {enter} }}\nupdate {{ {update} }}\nexit {{ {exit} }}\n{run}{transitions}")
    }
}

impl State {
    /// It may use any of the first `templates`.
    fn random(dice: &mut Dice, name: &str, targets: &[String], templates: usize) -> Self {
        let uses = (templates > 0 && dice.percent(60)).then(|| Use {
            template: dice.below(templates),
            size: dice.pick(&["2", "# + 1", "% * 2", "random(0, 5)"]).into(),
            then: targets[dice.below(targets.len())].clone(),
        });
        Self {
            name: name.into(),
            uses,
            members: Members::random(dice, targets),
            children: Vec::new(),
        }
    }

    /// As its author would write it.
    fn written(&self, spelling: &Spelling) -> String {
        let uses = self.uses.as_ref().map(|Use { template, size, then }| {
            spelling.of(&format!("= T{template}(size: {size}, total: #, then: <{then}>)"))
        });
        let members = self.members.spelt(spelling).text();
        format!("state {} {} {{\n{members}}}\n", self.name, uses.unwrap_or_default())
    }

    /// With every name in full, and each template copied in. `added` are an heir's members.
    fn plain(&self, spelling: &Spelling, templates: &[State], added: Members) -> String {
        let name = (spelling.state)(&self.name);
        let own = self.members.spelt(spelling).extended(added);
        let Some(Use { template, size, then }) = &self.uses else {
            return format!("state {name} {{\n{}}}\n", own.text());
        };
        let state = |inner: &str| match inner {
            "then" => (spelling.state)(then),
            _ => format!("\"{}.{inner}\"", name.trim_matches('"')),
        };
        let inside = Spelling {
            variable: spelling.variable.clone(),
            number: format!("{name}.size"),
            state: &state,
        };
        let template = &templates[*template];
        let passing =
            Members { enter: format!("size = {};", spelling.of(size)), ..Members::default() };
        let members = passing.extended(template.members.spelt(&inside)).extended(own).text();
        let children =
            template.children.iter().map(|it| it.plain(&inside, templates, Members::default()));
        format!("state {name} {{\nvar size = 0\n{members}{}}}\n", String::from_iter(children))
    }
}

/// One machine in two texts.
fn texts(seed: u64) -> [String; 2] {
    let dice = &mut Dice::new(seed, "reuse");
    let (inner, outer) = (["A", "B", "then"].map(String::from), ["A", "B", "C"].map(String::from));
    let templates = Vec::from_iter((0..3).map(|index| State {
        members: Members::random(dice, &inner),
        children: Vec::from_iter(["A", "B"].map(|name| State::random(dice, name, &inner, index))),
        ..State::default()
    }));
    let bare = |name: &str| name.to_owned();
    let in_template = Spelling { variable: "total".into(), number: "size".into(), state: &bare };
    let in_machine = Spelling { variable: "count".into(), number: "step".into(), state: &bare };

    let (mut base, mut heir, mut plain) = (String::new(), String::new(), String::new());
    for name in &outer {
        let (mut state, mut added) = (State::random(dice, name, &outer, 3), Members::default());
        base += &state.written(&in_machine);
        match dice.below(3) {
            0 => {
                state = State::random(dice, name, &outer, 3);
                heir += &format!("override {}", state.written(&in_machine));
            }
            1 => {
                added = Members::random(dice, &outer).spelt(&in_machine);
                heir += &format!("extend state {name} {{\n{}}}\n", added.text());
            }
            _ => {}
        }
        plain += &state.plain(&in_machine, &templates, added);
    }
    let [ours, theirs] = [0, 1].map(|_| Members::random(dice, &outer).spelt(&in_machine));
    let mut written = format!(
        "machine M(step = 3) extends Base {{\noverride var count = 1\n{}{heir}}}\n\
         machine Base(step = 1) {{\nvar count = 0\n{}{base}}}\n",
        ours.text(),
        theirs.text()
    );
    for (index, template) in templates.iter().enumerate() {
        let children =
            String::from_iter(template.children.iter().map(|it| it.written(&in_template)));
        let members = template.members.spelt(&in_template).text();
        written += &format!(
            "template T{index}(size: int, var total: int, then: state) {{\n{members}{children}}}\n"
        );
    }
    let members = theirs.extended(ours).text();
    [written, format!("machine M(step = 3) {{\nvar count = 1\n{members}{plain}}}\n")]
}

#[test]
fn a_machine_with_templates_and_a_base_runs_as_its_plain_text_does() {
    let mut nested_entries = 0;
    for seed in seeds(40) {
        let texts = texts(seed);
        let [written, plain] = texts.each_ref().map(|text| {
            let (mut rig, mut dice) = (Rig::linked(stocked(text)), Dice::new(seed, "inputs"));
            let traces = (0..60).map(|_| match dice.below(6) {
                0 => rig.dispatch("go"),
                1 => rig.dispatch("back"),
                _ => rig.ticks(1, 10),
            });
            // A dropped event ends with the text of its guard, which the two do not share.
            Vec::from_iter(traces.map(|it| it.split(" the guard ").next().unwrap().to_owned()))
        });
        assert_eq!(written, plain, "seed {seed}:\n{}\n{}", texts[0], texts[1]);
        nested_entries += written.concat().matches(".A.A ").count();
    }
    assert!(nested_entries > 0, "no template was ever entered inside another");
}
