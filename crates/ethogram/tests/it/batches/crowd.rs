//! Generates machines that spend their time in hooks and guards, with every operator and function on
//! every type, and now and then something that a batch must hand over.

use super::Dice;

const TYPES: [&str; 9] =
    ["float", "int", "bool", "duration", "vec2", "vec3", "text", "Mood", "agent"];

/// For each type, forms in which `{type}` stands for an expression.
const FORMS: [&[&str]; 9] = [
    &[
        "({float} + {float})", "({float} - {float} * {float})", "({float} / {float})",
        "({float} * {float} + {float})", "({float} + {float} * {float})", "({float} * {float} - {float})",
        "({float} % {float})", "(-{float})", "abs({float})", "sign({float})", "floor({float})",
        "ceil({float})", "round({float})", "sqrt({float})", "sin({float})", "exp({float})",
        "pow({float}, {float})", "atan2({float}, {float})", "min({float}, {float})",
        "max({float}, {float})", "clamp({float}, {float}, {float})", "lerp({float}, {float}, {float})",
        "move_toward({float}, {float}, {float})", "float({int})", "float({bool})", "float({duration})",
        "length({vec2})", "length({vec3})", "distance({vec2}, {vec2})", "distance({vec3}, {vec3})",
        "dot({vec2}, {vec2})", "dot({vec3}, {vec3})", "cross({vec2}, {vec2})", "({vec2}).y", "({vec3}).z",
        "({duration} / 30ms)", "random({float}, {float})", "random()", "dt", "wind", "bump({float})",
        "soften({float}, {int})", "WEIGHTS[abs(({int} + int_1) % 3)]",
        "cos({float})", "sin({float} * 200000000.0)", "tan({float})", "asin({float})", "acos({float})",
        "atan({float})", "ln({float})", "({duration} / (duration_1 + 1ms))",
    ],
    &[
        "({int} + {int})", "({int} - {int} * {int})", "({int} / 3)", "({int} % 7)", "({int} & {int})",
        "({int} | {int})", "({int} ^ {int})", "({int} << {int})", "({int} >> {int})", "(-{int})",
        "(!{int})", "abs({int})", "sign({int})", "min({int}, {int})", "max({int}, {int})",
        "clamp({int}, {int}, {int})", "int({float})", "int({bool})", "int({duration})",
        "random({int}, {int})", "({int} / random(-400, 400))", "first_over({float})",
        "(({int} << 48) % random(-400, 400))", "[4, -7][{int} & 1]",
    ],
    &[
        "({float} < {float})", "({float} <= {float})", "({float} > {float})", "({float} >= {float})",
        "({float} == {float})", "({float} != {float})", "({int} < {int})", "({int} == {int})",
        "({duration} >= {duration})", "({vec2} == {vec2})", "({vec3} != {vec3})", "({text} == {text})",
        "({Mood} != {Mood})", "({agent} == {agent})", "({bool} && {bool})", "({bool} || {bool} || {bool})",
        "({bool} ^ {bool})", "({bool} & {bool})", "({bool} == {bool})", "(!{bool})", "chance(0.4)",
        "in({state})", "(chance(0.05) && ask({int}))", "[true, false][{int} & 1]",
        "({vec2} != {vec2})", "({vec3} == {vec3})",
    ],
    &[
        "({duration} + {duration})", "({duration} - {duration})", "({duration} * {float})",
        "({int} * {duration})", "({duration} / 4)", "({duration} % 70ms)", "(-{duration})",
        "abs({duration})", "min({duration}, {duration})", "seconds({float})", "seconds({int})",
        "lerp({duration}, {duration}, {float})", "random(0s, 1s)", "now", "elapsed",
        "({float} * {duration})", "({duration} / 1.5)", "[1s, 5ms][{int} & 1]",
    ],
    &[
        "({vec2} + {vec2})", "({vec2} * {vec2})", "({vec2} * {float})", "({int} * {vec2})",
        "({vec2} / {float})", "(-{vec2})", "vec2({float}, {float})", "vec2(vec2_0.y, vec2_0.x)",
        "normalize({vec2})", "lerp({vec2}, {vec2}, {float})", "move_toward({vec2}, {vec2}, {float})",
    ],
    &[
        "({vec3} - {vec3})", "({float} * {vec3})", "({vec3} / {int})", "vec3({float}, {float}, {float})",
        "normalize({vec3})", "cross({vec3}, {vec3})", "lerp({vec3}, {vec3}, {float})",
        "move_toward({vec3}, {vec3}, {float})", "[vec3(1, 2, 3), vec3(4, 5, 6)][{int} & 1]",
    ],
    &["\"hay\"", "\"oats\""],
    &["Mood.Calm", "Mood.Wary", "[Mood.Wary, Mood.Calm][{int} & 1]"],
    &["self"],
];

/// What each type's variables start as, and one of its constants.
const VALUES: [[&str; 2]; 9] = [
    ["random(-4.0, 4.0)", "0.75"],
    ["random(-9, 9)", "3"],
    ["chance(0.5)", "true"],
    ["random(0s, 2s)", "120ms"],
    ["vec2(random(), random())", "vec2(0, 0)"],
    ["vec3(random(), 1, random())", "vec3(1, -2, 0.5)"],
    ["\"hay\"", "\"\""],
    ["Mood.Calm", "Mood.Wary"],
    ["self", "self"],
];

const STATEMENTS: &[&str] = &[
    "if {bool} { {block} }",
    "if {bool} { {block} } else if {bool} { {block} } else { {block} }",
    "if {bool} { let kept = {float}; {block}; kept += 1; float_0 = kept }",
    "if {bool} { return }",
    "repeat {int} & 3 { {block}; if {bool} { continue }; int_1 += 1 }",
    "for weight in WEIGHTS { if {bool} { break }; float_1 = weight + {float} }",
    "for spot in [vec2(1, 2), vec2(3, 4)] { if {bool} { continue }; vec2_1 += spot }",
    "if true { let laps = 0; while laps < 3 && {bool} { laps += 1; {block} } }",
    "vec2_0.x = {float}",
    "vec3_1.y -= {float}",
    "if chance(0.1) { log \"at {{float_0} {{int_0}\" }",
    "if chance(0.03) { goto {state} }",
    "if chance(0.02) { raise poke }",
    "if chance(0.02) { text_0 = \"{{int_0}\" }",
    "if chance(0.001) { float_0 = WEIGHTS[int_0 + {int}] }",
    "if chance(0.002) { despawn }",
];

const TRANSITIONS: &[&str] = &[
    "when {bool} && chance(0.3) -> {state}",
    "when {bool} && {bool} && {bool} -> {state}",
    "when {bool} for 50ms -> {state}",
    "when {bool} { int_0 += 1; log \"turned\" }",
    "urgent when {bool} && chance(0.05) -> {state}",
    "always if chance(0.04) && {bool} -> {state}",
    "when chance(0.03) -> push Stunned",
    "after random(100ms, 900ms) -> {state}",
    "on poke -> {state}",
];

const DECLARATIONS: &str = "\
enum Mood { Calm, Wary }
const WEIGHTS = [0.5, -2.0, 8.0]
shared wind = 0.25
event poke
extern fn ask(n: int) -> bool
fn soften(x: float, times: int) -> float {
    if x > 2 { return 2 }
    repeat times & 3 { x *= 0.5 }
    return x
}
fn first_over(limit: float) -> int {
    let index = 0
    loop {
        if index == 3 || WEIGHTS[index] > limit { return index }
        index += 1
    }
}
";

/// A name, whether it is parallel, and its children.
struct State(String, bool, Vec<State>);

struct Writer {
    dice: Dice,
    states: Vec<String>,
}

pub fn script(seed: u64) -> String {
    let mut writer = Writer { dice: Dice::new(seed, "crowd"), states: Vec::new() };
    let depth = writer.dice.below(3);
    let tree = Vec::from_iter((0..writer.dice.within(2..=4)).map(|_| writer.tree(depth)));
    let mut text = format!("{DECLARATIONS}machine Crowd {{\nrate {}\n", writer.dice.pick(&[1, 1, 1, 3]));
    for (ty, [start, _]) in TYPES.iter().zip(VALUES) {
        text += &format!("var {0}_0 = {start}; var {0}_1 = {start}\n", ty.to_lowercase());
    }
    text += "fn bump(by: float) -> float { float_1 += 1; return by }\n";
    if writer.dice.percent(50) {
        text += &writer.contents();
    }
    text.extend(tree.iter().map(|state| writer.state(state)));
    text + "state Stunned { update { int_1 += 1 }; when elapsed > 60ms -> pop }\n}\n"
}

impl Writer {
    fn tree(&mut self, depth: usize) -> State {
        let name = format!("S{}", self.states.len());
        self.states.push(name.clone());
        let children = if depth > 0 && self.dice.percent(60) { 2 } else { 0 };
        let is_parallel = children > 0 && self.dice.percent(50);
        State(name, is_parallel, (0..children).map(|_| self.tree(depth - 1)).collect())
    }

    fn state(&mut self, State(name, is_parallel, children): &State) -> String {
        let (keyword, contents) = (if *is_parallel { "parallel" } else { "state" }, self.contents());
        let children = String::from_iter(children.iter().map(|child| self.state(child)));
        format!("{keyword} {name} {{\n{contents}{children}}}\n")
    }

    fn contents(&mut self) -> String {
        let mut text = String::new();
        if self.dice.percent(80) {
            text += &format!("update {{ {} }}\n", self.block(3));
        }
        for _ in 0..self.dice.below(4) {
            let form = self.dice.pick(TRANSITIONS);
            text += &(self.fill(form, 2) + "\n");
        }
        text
    }

    fn block(&mut self, depth: usize) -> String {
        let count = self.dice.within(1..=depth.max(1) + 1);
        Vec::from_iter((0..count).map(|_| self.statement(depth))).join("; ")
    }

    fn statement(&mut self, depth: usize) -> String {
        if depth > 1 && self.dice.percent(45) {
            let form = self.dice.pick(STATEMENTS);
            return self.fill(form, depth - 1);
        }
        let ty = self.dice.below(TYPES.len() + 3) % TYPES.len();
        format!("{} = {}", self.variable(ty), self.expression(ty, 3))
    }

    fn variable(&mut self, ty: usize) -> String {
        format!("{}_{}", TYPES[ty].to_lowercase(), self.dice.below(2))
    }

    fn expression(&mut self, ty: usize, depth: usize) -> String {
        match self.dice.below(if depth == 0 { 4 } else { 14 }) {
            0 => VALUES[ty][1].into(),
            1..4 => self.variable(ty),
            4 => self.fill(&format!("(if {{bool}} {{ {{{0}}} }} else {{ {{{0}}} }})", TYPES[ty]), depth - 1),
            // Keeps the floats from all ending as NaN.
            5 => VALUES[ty][0].into(),
            _ => {
                let form = self.dice.pick(FORMS[ty]);
                self.fill(form, depth - 1)
            }
        }
    }

    /// Replaces each `{hole}`. A brace before anything else stays, and `{{` is one brace.
    fn fill(&mut self, form: &str, depth: usize) -> String {
        let Some((before, rest)) = form.split_once('{') else { return form.into() };
        let (hole, after) = rest.split_once('}').unwrap_or_default();
        let (filling, after) = match (hole, TYPES.iter().position(|&ty| ty == hole)) {
            (_, Some(ty)) => (self.expression(ty, depth), after),
            ("block", _) => (self.block(depth), after),
            ("state", _) => (self.states[self.dice.below(self.states.len())].clone(), after),
            _ => ("{".into(), rest.strip_prefix('{').unwrap_or(rest)),
        };
        format!("{before}{filling}{}", self.fill(after, depth))
    }
}
