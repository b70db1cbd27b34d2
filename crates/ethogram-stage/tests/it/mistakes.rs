use ethogram_stage::Scene;
use insta::assert_snapshot;

use crate::play::{STEP, level, play, started};

const MACHINES: &str = "event cue(n: int)
machine M(a: int, b: agent) { state S { } }
machine Post(position: vec2 = vec2(0, 0), friend: agent = none) { state S { } }";

#[test]
fn each_mistake_in_a_scene_has_its_line() {
    let scene = "stage = { player = 'crowd' }
    agent = [{ machine = 'M' },
        { name = 'crowd', machine = 'Post', count = 99999999999 },
        { name = 'bear', machine = 'Post', dormant = true },
        { machine = 'Post', dormant = true, parameters = { friend = 'bear' } },
        { machine = 'Post', scatter = { from = [1, 1], to = [2, 2] } }]
    wall = [{ from = [0, 0], to = [3, 3] },
        { from = [0], to = [1e9, 0] }]
    volume = [{ name = 'v', trigger = 'nobody', from = [0, 0], to = [1, 1] }]
    water = [{ name = 'v', from = [0, 0], to = [1, 1] }]
    clip = [{ name = 'c', length = 2 },
        { name = 'd', length = '1s', events = [{ at = '2s', event = 'cue(true)' }] }]
    cutscene = [{ name = 's', length = '0s' }]
    input = [{ tick = 0, wake = 'bee' },
        { tick = 1 },
        { tick = 1, pause = false }]";
    let error = level(MACHINES, scene).unwrap_err();
    let brief = |it: &ethogram::Diagnostic| {
        format!("{} {} {}\n", it.place().unwrap().line(), it.code(), it.message())
    };
    assert_snapshot!(String::from_iter(error.diagnostics().iter().map(brief)), @r"
    2 E1101 `crowd` is a crowd
    3 E1102 machine `M` needs a value for `a: int`
    3 E1102 machine `M` needs a value for `b: agent`
    4 E1102 a scene can have at most 10000000 agents
    6 E1100 a dormant agent is woken by name
    6 E1102 `bear` is dormant
    7 E1102 walls leave no room to scatter in
    9 E1102 `from` must be of type vec2
    9 E1102 `to` is too far out
    10 E1101 there is no `[[agent]]` called `nobody`
    11 E1102 two volumes or waters are called `v`
    12 E1102 `length` must be of type duration
    13 E1102 this is after the end
    13 E1101 expected `int`, found `bool`
    14 E1102 `length` must be more than zero
    15 E1102 tick 0 takes no input
    15 E1101 there is no dormant agent `bee`
    16 E1100 this input does nothing
    17 E1102 this can only be `true`
    ");
}

#[test]
fn a_script_that_loads_no_game_is_an_error_and_the_stage_goes_on() {
    let mut stage =
        started(MACHINES, "agent = [{ machine = 'Post' }]\ninput = [{ tick = 1, load = 'x' }]");
    let error = stage.tick(STEP).unwrap_err().to_string();
    assert_eq!(error, "there is no saved game `x`, nor any other");
    assert!(stage.tick(STEP).is_ok());
}

#[test]
fn no_name_can_be_taken_for_a_numbered_one() {
    let scene = "agent = [{ machine = 'Post', name = 'Post#1' },
        { machine = 'Post', name = 'M', count = 2 },
        { machine = 'Post', name = 'none' },
        { machine = 'Post', name = '' },
        { machine = 'Post', name = 'Post' }]";
    let error = level(MACHINES, scene).unwrap_err();
    let messages = Vec::from_iter(error.diagnostics().iter().map(|it| it.message()));
    let expected = [
        "`#` is kept for agents that are numbered",
        "`M#1` could also be any agent of machine `M`",
        "`none` stands for no agent",
        "a name cannot be blank",
    ];
    assert_eq!((error.code(), &messages[..]), ("E1102", &expected[..]));
}

#[test]
fn every_table_refuses_an_unknown_key_and_a_list_of_its_values() {
    let lists = ["agent", "wall", "volume", "water", "clip", "cutscene", "input", "end"];
    let lists = lists.map(|key| format!("{key} = [?]"));
    let others = ["stage = ?", "agent = [{ scatter = ? }]", "clip = [{ events = [?] }]"];
    for table in lists.iter().map(String::as_str).chain(others) {
        for (value, message) in
            [("{ new = 1 }", "unknown key `new`"), ("[1, 2]", "invalid type: list")]
        {
            let error = Scene::parse("", &table.replace('?', value)).unwrap_err();
            assert!(error.diagnostics()[0].message().starts_with(message), "{error}");
        }
    }
    assert!(Scene::parse("", "new = 1").unwrap_err().to_string().contains("unknown key `new`"));
}

#[test]
fn a_slip_in_typing_is_named() {
    for (line, help) in [
        ("machine\u{a0}= 'M'", "this line has U+00A0 for a plain space"),
        ("machine = “M”", "this line has U+201C for a straight quote"),
        ("position = [−1, 2]", "this line has U+2212 for a plain `-`"),
        ("position = [1，2]", "this line has U+FF0C for a sign of plain ASCII"),
        ("count = \u{200b}2", "delete the invisible U+200B from this line"),
        ("parameters = { a = '—', b = 1,5 }", "a fraction has a point, as in `1.5`"),
        ("position = [1,.5]", "write a digit before the point: `0.5`"),
        ("parameters = { é = 1 }", "put this key in quotes"),
        ("```", "remove the marks of a code block"),
        ("// a note", "a comment in a scene starts with `#`"),
        (r#"name = "parts\wolf.fsm""#, "write `/` between folders"),
        (r#"name = "parts\units.fsm""#, "write `/` between folders"),
        ("machine = 'M'\n[wall]", "double the brackets of its header, as in `[[agent]]`"),
    ] {
        let error = Scene::parse("", &format!("machines = []\n[[agent]]\n{line}")).unwrap_err();
        assert_eq!(error.diagnostics()[0].help(), Some(help), "{error}");
    }
}

#[test]
fn a_path_may_have_backslashes_unless_they_make_an_escape() {
    let paths = |machines: &str| {
        let text = format!("\u{feff}machines = {machines}\r\nagent = [{{ machine = 'M' }}]\r\n");
        Scene::parse("", &text)?.read_machines(|path| Ok::<_, String>(path.to_owned()))
    };
    assert_eq!(paths(r#"['a\b.fsm', "a\\c.fsm"]"#).unwrap(), ["a/b.fsm", "a/c.fsm"]);
    let error = paths(r#"["a\tom.fsm"]"#).unwrap_err();
    assert_eq!(error.diagnostics()[0].help(), Some("write `/` between folders"));
}

#[test]
fn accents_are_the_same_composed_or_not() {
    let machines = r#"enum E { A, é }
        machine Mé(position: vec2, é: E) { state Sé { update { log "{é} {sees("Mé")}" } } }"#;
    let scene =
        "agent = [{ name = 'a', machine = 'Mé', position = [0, 0], parameters = { 'é' = 'é' } }]
        end = [{ state = 'Sé' }]";
    let apart = |text: &str| text.replace('é', "e\u{301}");
    assert_eq!(play(&apart(machines), scene, 1), "1 a log: é false\n");
    assert_eq!(play(machines, &apart(scene), 1), "1 a log: é false\n");
}

const HOLDER: &str = r#"enum Item { Wood, Ore }; record Stop { at: vec2, rest: duration = 1s, with: agent = none }
    machine Post { state S { } }
    machine M(route: [Stop] = [], stock: [Item: int] = [:], ranks: [int: [agent]] = [:]) { var seen = "{route} {stock} {ranks}"; after 1 tick { log seen } }"#;

#[test]
fn a_scene_gives_collections_with_agents_in_them() {
    let scene = "[[agent]]
        name = 'm'
        machine = 'M'
        parameters.route = [{ at = [1, 2] }, { at = [3, 4], rest = '2s', with = 'late' }]
        parameters.stock = { Wood = 2, Ore = 1 }
        parameters.ranks = { 2 = ['late', 'm'], 1 = [] }
        [[agent]]
        name = 'late'
        machine = 'Post'";
    assert_eq!(
        play(HOLDER, scene, 1),
        "1 m log: [(at: (1, 2), rest: 1s, with: none), (at: (3, 4), rest: 2s, with: late)] [Wood: 2, Ore: 1] [2: [late, m], 1: []]\n"
    );
}

#[test]
fn a_mistake_inside_a_collection_says_where() {
    let message = |parameter: &str| {
        let error = level(
            HOLDER,
            &format!("agent = [{{ machine = 'M', parameters = {{ {parameter} }} }}]"),
        )
        .unwrap_err();
        error.diagnostics()[0].message().to_owned()
    };
    assert_eq!(
        [
            "route = [{ at = 1 }]",
            "route = [{ at = [0, 0], rset = '1s' }]",
            "stock = { Gold = 1 }",
            "ranks = { one = [] }",
            "ranks = { 1 = ['nobody'] }"
        ]
        .map(message),
        [
            "`route[0].at` must be of type vec2",
            "`route`[0] is a `Stop`, which has no field `rset`",
            "`stock`'s keys must be a variant of `Item`: Wood, Ore",
            "`ranks[key]` must be of type int",
            "there is no `[[agent]]` called `nobody`, nor any other",
        ]
    );
}
