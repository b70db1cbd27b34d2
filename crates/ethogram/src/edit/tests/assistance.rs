//! Answers about a place in a text. In a fixture, `‸` is the cursor, and `«»` go around what is expected.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::*;
use crate::edit::{Spot, Symbol, Texts};

const BASE: &str = "\
enum Mood { Calm, Angry }
record Stats { health: float, speed: float = 3 }
const LIMIT = 9
// Someone has struck it.
event hit(damage: float, by: agent)
event stun
extern fn sees(who: agent, within: float) -> bool // true through glass
extern action play(clip: text)
template Melee(reach: float, then: state) {
    state WindUp { after 1s -> Strike }
    state Strike { when reach > 1 -> then }
}
machine Enemy(stats = Stats(health: 5)) {
    public var health = stats.health
    state Idle { var naps = 0; on hit -> Jab }
    state Jab = Melee(reach: 2, then: Idle)
}
";

fn unmarked(text: &str) -> String {
    text.replace(['‸', '«', '»'], "")
}

fn cursor(text: &str) -> At {
    at(&text.replace(['«', '»'], ""), "‸")
}

/// A draft of each file, which may import the others.
fn project(files: &[(&str, &str)]) -> Vec<Draft> {
    let source = |name: &str| {
        let found = files.iter().find(|it| it.0 == name).ok_or("there is no such file")?;
        Ok(Source::new(name, unmarked(found.1)))
    };
    let load = |name| Draft::load(source(name).unwrap(), Vec::new(), |it| source(it.name()));
    files.iter().map(|it| load(it.0)).collect()
}

fn beside_base(text: &str) -> (Draft, At) {
    let text = format!("import \"base.fsm\"\n{text}");
    (project(&[("m.fsm", &text), ("base.fsm", BASE)]).remove(0), cursor(&text))
}

/// A file with `«»` around each spot that is in it.
fn marked((name, text): (&str, &str), spots: &[Spot]) -> String {
    let mut lines = Vec::from_iter(unmarked(text).split('\n').map(|it| Vec::from_iter(it.chars())));
    for Spot { start, end, .. } in spots.iter().rev().filter(|it| it.file == name) {
        lines[end.0 as usize - 1].insert(end.1 as usize - 1, '»');
        lines[start.0 as usize - 1].insert(start.1 as usize - 1, '«');
    }
    Vec::from_iter(lines.into_iter().map(String::from_iter)).join("\n")
}

/// An heir of `Enemy`, with a line in its one state.
fn in_state(line: &str) -> String {
    format!(
        "machine M extends Enemy {{\n    var mood = Mood.Calm\n    state Own {{\n        {line}\n    }}\n}}\n"
    )
}

fn words(text: &str) -> String {
    let (draft, at) = beside_base(text);
    Vec::from_iter(draft.complete(at).words.into_iter().map(|it| it.word)).join(" ")
}

#[test]
fn completion_knows_its_place_in_a_half_typed_line() {
    let states = "Idle Jab Jab.Strike Jab.WindUp Own";
    let wrong = [
        ("after 1s -> ‸", &*format!("{states} pop push restart")),
        ("after 1s -> push I‸d", states),
        ("after 1s -> Jab.‸", "Strike WindUp"),
        ("on ‸", "FINISHED START hit stun"),
        ("on stun, h‸ -> Idle", "FINISHED START hit stun"),
        ("on hit ‸", "if"),
        ("urgent ‸", "after always on when"),
        ("override ‸", "deep final fn history parallel state var"),
        ("state S = ‸", "Melee"),
        ("state S = Melee(‸", "reach then"),
        ("var v: ‸", "Mood Stats agent bool duration float int text vec2 vec3"),
        ("when mood == Mood.‸", "Angry Calm"),
        ("when sees(self, stats.‸", "health speed"),
        ("when self.‸", "health"),
        ("when Idle.‸ > 0 -> Idle", "naps"),
        ("when vec2(1, 2).‸", "x y"),
        ("enter { let s = Stats(‸ }", "health speed"),
        ("enter { spawn ‸ }", "Enemy M"),
        ("enter { spawn Enemy(‸) }", "health stats"),
        ("enter { send ‸ }", "FINISHED START hit stun"),
        ("enter { send stun ‸ }", "after to"),
        ("enter { log \"{stats.‸}\" }", "health speed"),
        ("run { wait for ‸ }", "FINISHED START hit stun"),
        ("label lunge { jump ‸ }", "lunge"),
        ("// on ‸", ""),
        ("enter { log \"on ‸\" }", ""),
        ("after 50‸", ""),
    ]
    .map(|(line, expected)| (line, words(&in_state(line)), expected.to_owned()));
    assert_eq!(Vec::from_iter(wrong.iter().filter(|it| it.1 != it.2)), [&wrong[0]; 0]);
}

#[test]
fn completion_offers_only_what_is_in_scope() {
    let has = |text: &str, all: &str| {
        let words = words(text);
        Vec::from_iter(all.split(' ').filter(|&it| words.split(' ').any(|word| word == it)))
            .join(" ")
    };
    let names = "damage early late naps mood LIMIT sees Calm wait expect state machine add";
    let code = in_state("on hit(damage) { let early = 1; ‸; let late = 2 }");
    assert_eq!(has(&code, names), "damage early mood LIMIT sees wait");
    assert_eq!(has(&in_state("when mood == ‸"), names), "mood LIMIT sees Calm");
    assert_eq!(has(&in_state("enter { let all = [1]; all.‸ }"), names), "add");
    assert_eq!(has(&in_state("‸"), names), "state");
    assert_eq!(has("test \"t\" {\n    ‸", names), "LIMIT sees wait expect");
    assert_eq!(has("‸", names), "machine");
}

#[test]
fn a_hover_has_the_type_and_the_comment() {
    for (line, expected) in [
        ("on h‸it -> Idle", "event hit(damage: float, by: agent) // Someone has struck it."),
        (
            "when s‸ees(self, 1) -> Idle",
            "extern fn sees(who: agent, within: float) -> bool // true through glass",
        ),
        ("when ‸health > 1 -> Idle", "health: float // "),
        ("on hit(hurt) { health -= hurt‸ }", "hurt: float // "),
        ("when mood == An‸gry -> Idle", "Mood.Angry // "),
        ("when stats.sp‸eed > LIMIT -> Idle", "speed: float = 3 // "),
        ("when stats.speed > LI‸MIT -> Idle", "const LIMIT = 9 // "),
        ("when ela‸psed > 1s -> Idle", "duration // "),
        ("after 1s -> Jab.Str‸ike", "state Strike // "),
    ] {
        let (draft, at) = beside_base(&in_state(line));
        let found = draft.hover(at).map(|(_, it)| format!("{} // {}", it.code, it.comment));
        assert_eq!(found.as_deref(), Some(expected), "{line}");
    }
}

#[test]
fn an_open_bracket_shows_what_it_takes() {
    for (line, expected) in [
        ("when sees(‸", "sees(«who: agent», within: float) -> bool"),
        ("when sees(self, abs(1) + ‸) -> Idle", "sees(who: agent, «within: float») -> bool"),
        ("when sees(self, 1, ‸) -> Idle", "sees(who: agent, within: float) -> bool"),
        ("run { await play(\"a‸\") }", "play(«clip: text»)"),
        ("enter { send hit(1, ‸ }", "hit(damage: float, «by: agent»)"),
        ("enter { log Stats(speed: ‸ }", "Stats(health: float, «speed: float = 3»)"),
        ("state S = Melee(then: ‸", "Melee(reach: float, «then: state»)"),
        ("when atan2(1, ‸", "atan2(y: float, «x: float») -> float"),
        ("when length(‸", "length(«a: vec2 | vec3») -> float"),
        ("when sees(self, 1)‸ -> Idle", ""),
    ] {
        let (draft, at) = beside_base(&in_state(line));
        let found =
            draft.call_at(at).map(|call| match call.active.map(|it| &call.parameters[it]) {
                Some(active) => call.description.code.replace(active, &format!("«{active}»")),
                None => call.description.code,
            });
        assert_eq!(found.unwrap_or_default(), expected, "{line}");
    }
}

#[test]
fn a_definition_is_found_through_templates_and_bases() {
    for (line, expected) in [
        ("after 1s -> Jab.Wind‸Up", "state «WindUp» {"),
        ("after 1s -> J‸ab.WindUp", "state «Jab» ="),
        ("update { hea‸lth -= 1 }", "var «health» ="),
        ("state S = Melee(re‸ach: 1, then: Own)", "Melee(«reach»: float"),
    ] {
        let (draft, at) = beside_base(&in_state(line));
        let found = marked(("base.fsm", BASE), &Vec::from_iter(draft.definition(at)));
        assert_eq!(found, BASE.replace(&unmarked(expected), expected), "{line}");
    }
    let (draft, _) = beside_base("‸");
    assert_eq!(draft.definition((1, 10)).unwrap().file, "base.fsm");
}

/// In each, the first file has the cursor.
const MENTIONS: &[&[(&str, &str)]] = &[
    &[
        ("base", "machine B { state «Id‸le» { var naps = 0 } state X { on FINISHED -> «Idle» } }"),
        (
            "heir",
            "import \"base\"\nmachine H extends B { extend state «Idle» { } enter { «Idle».naps = 1 } }",
        ),
        ("test", "import \"heir\"\ntest \"t\" { let h = spawn H(); expect h in «Idle» }"),
        ("other", "machine B { state Idle { } }"),
    ],
    &[
        (
            "use",
            "import \"t\"\nmachine M { state A = T(«n‸»: 1); state B { var n = 1; after 1s -> A } }",
        ),
        ("t", "template T(«n»: int) { enter { log \"{«n»} n\" } }"),
    ],
    &[
        ("t", "template T { state «‸In» { } }"),
        (
            "use",
            "import \"t\"\nmachine M { state A = T; state B = T; after 1s -> A.«In»; after 2s -> B.«In» }",
        ),
    ],
    &[("m", "machine M { var x = 1; enter { let «‸x» = x; log «x» } exit { log x } }")],
    &[(
        "m",
        "record R { «‸狐»: int }\nmachine M { var r = R(«狐»: 1); enter { log \"🦊{r.«狐»}\" } }",
    )],
    &[("m", "enum E { «A», B }\nmachine M { var e = E.«A»; state A { when e == «‸A» -> A } }")],
    &[
        ("one", "event «‸e»\nmachine M { on «e» { } }"),
        ("both", "import \"one\"\nimport \"two\""),
        ("two", "event «e»\nmachine N { defer «e» }"),
    ],
    &[(
        "m",
        "machine B { fn «f»() { } enter { «f»() } }\nmachine H extends B { override fn «‸f»() { } }",
    )],
];

#[test]
fn mentions_are_found_and_renamed_in_every_file() {
    for files in MENTIONS {
        let drafts = project(files);
        let mentions = drafts[0].mentions(cursor(files[0].1), &drafts[1..]).unwrap();
        let spots = Vec::from_iter(mentions.spots().into_iter().map(|it| it.0));
        for &file in *files {
            assert_eq!(marked(file, &spots), file.1.replace('‸', ""));
        }
        let renamed = |text: &str| Vec::from_iter(text.split(['«', '»']).step_by(2)).join("Zz");
        let changed = files.iter().filter(|it| it.1.contains('«'));
        let expected = Texts::from_iter(changed.map(|it| (it.0.into(), renamed(it.1))));
        assert_eq!(mentions.rename("Zz").unwrap().texts, expected);
    }
}

/// The text with its `was`, or else the refusal.
fn renamed(text: &str, name: &str) -> String {
    let draft = draft(&unmarked(text));
    let renaming = match draft.mentions(cursor(text), &[]).and_then(|it| it.rename(name)) {
        Ok(renaming) => renaming,
        Err(reason) => return reason,
    };
    let (mut changes, mut text) = ([renaming.changes, renaming.was].concat(), unmarked(text));
    changes.sort();
    for (spot, new) in changes.iter().rev() {
        text.replace_range(draft.offset(spot.start) as usize..draft.offset(spot.end) as usize, new);
    }
    text
}

#[test]
fn a_rename_has_a_was_only_where_saves_need_one() {
    for (before, after) in [
        (
            "machine M { state ‸A { } on START -> A }",
            "machine M { state Z was A { } on START -> Z }",
        ),
        ("machine M { var ‸a was b = 1 }", "machine M { var Z was a was b = 1 }"),
        ("machine M { state ‸A was Z { } }", "machine M { state Z was A { } }"),
        ("enum E { ‸A, B }", "enum E { Z was A, B }"),
        (
            "machine M { public state ‸A { } }; machine N { public state A { } }",
            "machine M { public state Z was A { } }; machine N { public state Z was A { } }",
        ),
        (
            "machine M { public var a = 1 }; machine N { public var ‸a = 1 }",
            "machine M { public var Z was a = 1 }; machine N { public var Z was a = 1 }",
        ),
        ("const ‸A = 1", "const Z = 1"),
        ("fn f() { let ‸a = 1; log a }", "fn f() { let Z = 1; log Z }"),
    ] {
        assert_eq!(renamed(before, "Z"), after);
    }
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let captures = "that name means something else where this one is used";
    for (text, name, reason) in [
        ("machine M { var a = 1; enter { let ‸b = 2; log a } }", "a", captures),
        ("machine M { var ‸a = 1.0; update { log dt } }", "dt", captures),
        ("event ‸a\nconst B = 1", "", "a name cannot be empty"),
        ("const ‸A = 1\nconst B = 2", "B", "the name `B` is declared twice"),
        (
            "import engine\nmachine M { on ‸HIT { } }",
            "X",
            "`HIT` belongs to a module, and cannot be renamed",
        ),
        ("machine M { update { log ‸dt } }", "x", "no name that a file declares is here"),
        (
            "const ‸A = 1\nconst B = A +",
            "Z",
            "first mend line 2 of the text: expected a value, found the end of the file",
        ),
    ] {
        assert_eq!(renamed(text, name), reason);
    }
}

#[test]
fn the_outline_nests_as_the_text_does() {
    fn show(symbols: &[Symbol]) -> String {
        let one = |it: &Symbol| format!("{:?} {} [{}]", it.category, it.name, show(&it.children));
        Vec::from_iter(symbols.iter().map(one)).join(", ").replace(" []", "")
    }
    let text = "enum E { A }\nmachine M { var v = 1; state \"S 1\" { label l { let x = 1 } on e -> }\n}\ntest \"t\" { }";
    let expected = "Type E [Variant A], Machine M [Variable v, State S 1 [Label l]], Test t";
    assert_eq!(show(&draft(text).outline()), expected);
}

#[test]
fn a_remedy_that_is_code_mends_the_text() {
    for (before, after) in [
        (
            "machine M { state Idle { after 1s -> Idel } }",
            "machine M { state Idle { after 1s -> Idle } }",
        ),
        ("const A = true and false", "const A = true && false"),
        (
            "extern action a()\nmachine M { run { a() } }",
            "extern action a()\nmachine M { run { await a() } }",
        ),
    ] {
        let problem = draft(before).diagnose().remove(0);
        let text = marked(("m.fsm", before), &[problem.spot.unwrap()]);
        let kept = Vec::from_iter(text.split(['«', '»']).step_by(2));
        assert_eq!(kept.join(&problem.replacement.unwrap()), after);
    }
}

/// `PROPTEST_CASES` sets how many times each example is cut.
#[test]
fn every_place_in_a_text_that_is_cut_short_has_answers_that_lie_in_it() {
    let cases = std::env::var("PROPTEST_CASES").map_or(2, |it| it.parse().unwrap());
    let examples = [
        include_str!("../../../../../examples/roster/attacks.fsm"),
        include_str!("../../../../../examples/courier/courier.fsm"),
        BASE,
    ];
    let mut random = Pcg32::seed_from_u64(1);
    for example in examples.iter().cycle().take(cases * examples.len()) {
        let code = example
            .lines()
            .filter(|it| !it.starts_with("//"))
            .flat_map(|it| it.chars().chain(['\n']));
        let text = String::from_iter(code.take(random.next_u32() as usize % 320));
        let draft = draft(&text);
        let end = at(&format!("{text}‸"), "‸");
        assert!(draft.outline().iter().all(|it| it.whole.end <= end));
        for (offset, _) in text.char_indices().chain([(text.len(), ' ')]) {
            let at = at(&format!("{}‸", &text[..offset]), "‸");
            assert!(draft.complete(at).start <= at, "{text}");
            assert!(draft.hover(at).is_none_or(|(it, _)| it.start <= at && at <= it.end), "{text}");
            assert!(draft.call_at(at).is_none_or(|it| it.active < Some(it.parameters.len())));
            assert!(draft.definition(at).is_none_or(|it| it.end <= end), "{text}");
            let renaming = draft.mentions(at, &[]).and_then(|it| it.rename("Zz"));
            assert!(renaming.iter().all(|it| it.texts["m.fsm"].contains("Zz")), "{text}");
        }
    }
}
