use insta::assert_snapshot;
use serde_json::Value;

use crate::folder::{Folder, ethogram, repository};

const WALKER: &str = r#"enum Gait { Slow, Fast }
machine Walker(pace: float, rest: duration = 1s, gait: Gait = Slow) {
    var position: vec2
    var steps = 0
    state Walk {
        update { position.x += pace; steps += 1 }
        after rest -> Rest
    }
    state Rest { }
}
machine Ghost { state Haunt { } }
"#;

fn walkers(scene: &str, line: &str) -> String {
    let scene = format!("machines = ['a.fsm']\n{scene}");
    Folder::with(&[("a.fsm", WALKER), ("scene.toml", &scene)]).ethogram(line)
}

#[test]
fn the_fox_jumps_the_dog_and_is_caught_in_tick_seven() {
    let output = ethogram(&repository(), "run examples/fox-and-dog --json");
    let lines = output.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let statuses = Vec::from_iter(lines.filter(|line| line["kind"] == "status"));
    let row = |agent: &str| {
        let cells = statuses.iter().filter(|line| line["agent"] == agent).map(|line| {
            let x = line["vars"]["position"][0].as_f64().unwrap();
            format!("{} {x}", line["active"][0].as_str().unwrap())
        });
        Vec::from_iter(cells).join(", ")
    };
    let fox =
        "Walking 0, Jumping 1, Jumping 2, Walking 3, Jumping 4, Jumping 5, Walking 6, Mangled 7";
    let dog =
        "Sleeping 3, Sleeping 3, Sleeping 3, Sleeping 3, Awake 3, Chasing 3, Chasing 6, Mangling 9";
    assert_eq!([row("fox"), row("dog")], [fox, dog]);
}

#[test]
fn each_kind_of_end_stops_the_scene_in_its_tick() {
    let cast = "agent = [
        { name = 'a', machine = 'Walker', parameters = { pace = 1, rest = '100ms' } },
        { name = 'b', machine = 'Walker', position = [1, 0], parameters = { pace = -2.0 } },
        { machine = 'Ghost' },
    ]";
    for (end, tick) in [
        ("tick = 3", 3),
        ("state = 'Haunt'", 0),
        ("state = 'Rest'", 6),
        ("state = 'Rest', agent = 'b'", 60),
        ("state = 'Rest', tick = 8", 8),
        ("variable = 'position.x', at_most = -5", 3),
        ("variable = 'position.x', at_least = 2, agent = 'a'", 2),
        ("variable = 'steps', at_least = 7, state = 'Rest'", 60),
    ] {
        let output = walkers(&format!("{cast}\nend = [{{ {end} }}]"), "run . --quiet");
        assert!(
            output.starts_with(&format!("the scene ended after tick {tick} ")),
            "{end}: {output}"
        );
    }
    let output = walkers(&format!("{cast}\nend = [{{ tick = 1 }}]"), "run . --quiet --ticks 6");
    assert_snapshot!(output, @r"
    stopped after tick 6 (100ms), with 3 agents
      1 Ghost in Haunt
      1 Walker in Rest
      1 Walker in Walk
    ");
}

#[test]
fn every_wrong_name_and_value_is_shown_with_its_line() {
    let scene = "[[agent]]
machine = 'Waker'
[[agent]]
machine = 'Walker'
position = [1]
parameters = { pase = 1, rest = 2 }
[[agent]]
machine = 'Ghost'
position = [0, 0]
[[end]]
state = 'Rst'
[[end]]
agent = 'nobody'
[[end]]
variable = 'position'
at_least = 1
[[end]]
variable = 'steps'";
    assert_snapshot!(walkers(scene, "check scene.toml"), @r#"
    ! error[E1101]: the library has no machine `Waker`
    !  --> scene.toml:3:11
    !   |
    ! 3 | machine = 'Waker'
    !   |           ^^^^^^^
    !   |
    !   = help: did you mean `Walker`?
    !
    ! error[E1102]: machine `Walker` needs a value for `pace: float`
    !  --> scene.toml:5:11
    !   |
    ! 5 | machine = 'Walker'
    !   |           ^^^^^^^^
    !   |
    !   = help: add it to this agent's `parameters`
    !
    ! error[E1102]: `position` must be of type vec2
    !  --> scene.toml:6:12
    !   |
    ! 6 | position = [1]
    !   |            ^^^
    !   |
    !   = help: write two finite numbers, such as `[3, 0.5]`
    !
    ! error[E1101]: machine `Walker` has no variable `pase`
    !  --> scene.toml:7:16
    !   |
    ! 7 | parameters = { pase = 1, rest = 2 }
    !   |                ^^^^
    !   |
    !   = help: did you mean `pace`?
    !
    ! error[E1102]: `rest` must be of type duration
    !  --> scene.toml:7:33
    !   |
    ! 7 | parameters = { pase = 1, rest = 2 }
    !   |                                 ^
    !   |
    !   = help: write it in quotes joined to its unit, as `"250ms"` or `"1.5s"`
    !
    ! error[E1102]: `Ghost` has no place on the stage without `position: vec2`
    !   --> scene.toml:10:12
    !    |
    ! 10 | position = [0, 0]
    !    |            ^^^^^^
    !
    ! error[E1101]: machine `Walker` has no state `Rst`
    !   --> scene.toml:12:9
    !    |
    ! 12 | state = 'Rst'
    !    |         ^^^^^
    !    |
    !    = help: did you mean `Rest`?
    !
    ! error[E1101]: there is no `[[agent]]` called `nobody`, nor any other
    !   --> scene.toml:14:9
    !    |
    ! 14 | agent = 'nobody'
    !    |         ^^^^^^^^
    !
    ! error[E1102]: `position` is no number
    !   --> scene.toml:16:12
    !    |
    ! 16 | variable = 'position'
    !    |            ^^^^^^^^^^
    !    |
    !    = help: name an int, a float, or a part of a vector such as `position.x`
    !
    ! error[E1100]: this end is unusable: its `variable` has no bound
    !   --> scene.toml:18:1
    !    |
    ! 18 | [[end]]
    !    | ^^^^^^^
    !    |
    !    = help: add `at_least` or `at_most`
    !
    ! checked 1 file: 10 errors
    exit 1
    "#);
}

#[test]
fn each_missing_parameter_and_wrong_variant_is_blamed_on_its_agent() {
    let scene = "agent = [
    { machine = 'Ghost' },
    { machine = 'Walker', parameters = { pace = 1, gait = 'Quick' } },
    { machine = 'Walker' },
    { machine = 'Walker' },
]";
    assert_snapshot!(walkers(scene, "run scene.toml"), @r"
    ! error[E1102]: `gait` must be a variant of `Gait`: Slow, Fast
    !  --> scene.toml:4:59
    !   |
    ! 4 |     { machine = 'Walker', parameters = { pace = 1, gait = 'Quick' } },
    !   |                                                           ^^^^^^^
    !
    ! error[E1102]: machine `Walker` needs a value for `pace: float`
    !  --> scene.toml:5:17
    !   |
    ! 5 |     { machine = 'Walker' },
    !   |                 ^^^^^^^^
    !   |
    !   = help: add it to this agent's `parameters`
    !
    ! error[E1102]: machine `Walker` needs a value for `pace: float`
    !  --> scene.toml:6:17
    !   |
    ! 6 |     { machine = 'Walker' },
    !   |                 ^^^^^^^^
    !   |
    !   = help: add it to this agent's `parameters`
    !
    exit 1
    ");
}

#[test]
fn a_malformed_scene_names_the_cause() {
    let scenes = [
        "",
        "[stage]\nsigth = 3",
        "[stage]\nsight = '3'",
        "[stage]\nsight =\u{a0}3",
        "agent = [{ machine = 'Ghost' }]\n[stage]\nradius = -1",
        "[[agent]]\nname = 'a'",
        "agent = [{ name = 'a', machine = 'Ghost' }, { name = 'a', machine = 'Ghost' }]",
    ];
    let brief = |scene| {
        let output = walkers(scene, "run scene.toml");
        assert!(output.ends_with("exit 1\n"), "{output}");
        let is_prose = |line: &&str| ["error", "-->", "help"].iter().any(|it| line.contains(it));
        Vec::from_iter(output.lines().filter(is_prose)).join("\n")
    };
    assert_snapshot!(scenes.map(brief).join("\n"), @r#"
    ! error[E1100]: the scene has no agents
    !  --> scene.toml:1:1
    !   = help: add an `[[agent]]` with its `machine`
    ! error[E1100]: unknown key `sigth`, expected one of `level`, `player`, `sight`, `radius`, `speed`, `reach`
    !  --> scene.toml:3:1
    ! error[E1100]: invalid type: string "3", expected a number
    !  --> scene.toml:3:9
    ! error[E1100]: string values must be quoted, expected literal string
    !  --> scene.toml:3:8
    !   = help: this line has U+00A0 for a plain space
    ! error[E1102]: `radius` must be 0 or more
    !  --> scene.toml:4:10
    ! error[E1100]: missing key `machine`
    !  --> scene.toml:2:1
    ! error[E1102]: two agents are called `a`
    !  --> scene.toml:2:54
    !   = help: rename one
    "#);
}

#[test]
fn a_scene_takes_no_machine_or_count_from_the_command_line() {
    assert_snapshot!(walkers("agent = [{ machine = 'Ghost' }]", "run . --agents 2"), @r"
    ! error: a scene names its own agents; leave out --machine and --agents
    exit 2
    ");
}

#[test]
fn a_lone_file_can_import_the_stage_or_use_its_names_for_its_own() {
    let machine = "machine M(position: vec2 = vec2(0, 0)) {
        state Alone { when sees(\"M\") -> Met }
        state Met { }
    }";
    let folder = Folder::with(&[
        ("staged.fsm", &format!("import stage\n{machine}")),
        ("own.fsm", &format!("extern fn sees(what: text) -> bool\n{machine}")),
    ]);
    let run = |file| folder.ethogram(&format!("run {file} --agents 2 --ticks 1 --quiet"));
    assert_snapshot!(run("staged.fsm") + &run("own.fsm"), @r"
    stopped after tick 1 (16ms), with 2 agents
      2 M in Met
    stopped after tick 1 (16ms), with 2 agents
      2 M in Alone
    ! warning: nothing binds `sees` (own.fsm:1:11), so it gives false
    ");
}

#[test]
fn the_manual_shows_what_the_command_does() {
    let page = |name| std::fs::read_to_string(repository().join("docs").join(name)).unwrap();
    let timeline = ethogram(&repository(), "run examples/fox-and-dog");
    assert!(page("cli.md").replace('\r', "").contains(&timeline), "{timeline}");

    let page = page("scenes.md");
    let block = |language| page.split("```").find_map(|it| it.strip_prefix(language)).unwrap();
    let folder = Folder::with(&[("cat.fsm", block("fsm")), ("scene.toml", block("toml"))]);
    assert!(folder.ethogram("run . --quiet").contains("1 Cat in Fed (ended)"));
}

#[test]
fn the_view_needs_a_terminal() {
    assert_snapshot!(ethogram(&repository(), "run examples/meadow --view"), @r"
    ! error: --view needs a terminal; for a file or a pipe, use --json
    exit 2
    ");
}

#[test]
fn a_stand_in_action_ends_on_the_next_tick_at_any_rate() {
    for rate in [0, 1, 7] {
        let text = format!(
            "extern action work()
            machine M {{ rate {rate}; state S {{ run {{ await work(); await work() }}; on FINISHED -> F }}; final F {{ }} }}"
        );
        let output = Folder::with(&[("a.fsm", &text)]).ethogram("run a.fsm --quiet");
        assert!(output.starts_with("nothing was left to run after tick 2 "), "{output}");
    }
}
