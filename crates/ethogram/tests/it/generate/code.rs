//! Generates expressions and statements.
//!
//! Whatever could feed itself, such as a `raise` or a `goto` in an `enter`, first calls `spend()`,
//! which is false once the fuel is gone. Only the host refuels an agent, so mail cannot multiply.

use super::dice::Dice;
use super::outline::{Kind, Outline};
use super::{EVENTS, Edit, Script};

/// Writes one part of a state.
pub struct Writer<'a> {
    pub dice: Dice,
    /// Picks what `Edit::Numbers` changes.
    numbers: Dice,
    pub outline: &'a Outline,
    machines: &'a [Outline],
    pub state: usize,
    /// The targets written so far, for which an `allow` table needs rows.
    pub targets: Vec<usize>,
    /// The int locals in scope.
    locals: Vec<String>,
}

impl<'a> Writer<'a> {
    pub fn new(
        script: &Script,
        outline: &'a Outline,
        machines: &'a [Outline],
        state: usize,
        part: &str,
    ) -> Self {
        let part = format!("{} {state} {part}", outline.name(0));
        let numbers = script.dice(&format!("{part} {}", script.has(Edit::Numbers)));
        let dice = script.dice(&part);
        Self { dice, numbers, outline, machines, state, targets: Vec::new(), locals: Vec::new() }
    }

    fn number(&mut self) -> usize {
        self.numbers.within(2..=5)
    }

    pub fn event(&mut self) -> &'static str {
        self.dice.pick(&EVENTS)
    }

    /// Any state that was there before the edits, or else the first, which none drops.
    pub fn any_state(&mut self) -> usize {
        let states = &self.outline.states;
        let state = self.dice.within(1..=states.iter().filter(|it| !it.added).count() - 1);
        if states[state].dropped { 1 } else { state }
    }

    pub fn destination(&mut self) -> String {
        let (state, at_label) = (self.any_state(), self.dice.percent(15));
        self.targets.push(state);
        let label =
            if at_label && self.outline.states[state].has_labels { " at other" } else { "" };
        format!("{}{label}", self.outline.name(state))
    }

    pub fn real_state(&mut self) -> &'a str {
        let state = self.any_state();
        self.outline.name(if self.outline.states[state].kind == Kind::History { 1 } else { state })
    }

    pub fn time(&mut self) -> String {
        match self.dice.below(10) {
            0..6 => format!("{}ms", self.number() * self.dice.pick(&[5, 25, 50])),
            6..8 => format!("{} ticks", self.number()),
            8 => format!("random(10ms, {}ms)", self.number() * 40),
            _ => "span".into(),
        }
    }

    fn int(&mut self) -> String {
        match self.dice.below(6) {
            0 | 1 if !self.locals.is_empty() => {
                self.locals[self.dice.below(self.locals.len())].clone()
            }
            2 => format!("random(0, {})", self.number()),
            3 => "twice(n)".into(),
            4 => "n".into(),
            _ => self.number().to_string(),
        }
    }

    /// Most read only the agent's own variables, as those of a crowd do.
    pub fn condition(&mut self) -> String {
        match self.dice.below(20) {
            0..3 => format!("n % {} == 0", self.number()),
            3..5 => format!("x > {}.5", self.number()),
            5 => format!("x < {} && !b", self.number()),
            6 => "b".into(),
            7 => format!("length(v) > {} || w.z < -1", self.number()),
            8 => "mood == Mood.Angry".into(),
            9 => format!("elapsed > {}ms", self.number() * 30),
            10 => "alarm".into(),
            11 => format!("chance(0.{})", self.number()),
            12 => format!("in({})", self.real_state()),
            13 => "alive(buddy)".into(),
            14 => "t == \"go\"".into(),
            15 => format!("buddy.rank > {}", self.number()),
            16 => "buddy in S1".into(),
            17 => "seen.contains(n % 4) || len(buddy.seen) > 2".into(),
            18 => format!("came_from({})", self.real_state()),
            _ => "sense(n)".into(),
        }
    }

    /// Touches nothing but the agent's own variables and its random stream.
    pub fn pure(&mut self) -> String {
        match self.dice.below(16) {
            0..3 => format!("n = (n + {} + 1) % 1000", self.int()),
            3 => format!("x = (x + dt * {}0) % 8", self.number()),
            4 => "x = clamp(x - random(0.0, 2.0), -1, 9)".into(),
            5 => "b = !b".into(),
            6 => format!("v = move_toward(v, vec2(x, {}), dt * 30)", self.number()),
            7 => "w = vec3(v.y, sin(x), w.x - 2) * 0.5".into(),
            8 => format!("span = {}ms + elapsed % 70ms", self.number() * 10),
            9 => "mood = if b { Mood.Angry } else { Mood.Afraid }".into(),
            10 => format!("if x > {} {{ x = 0; n += 1 }} else {{ x += 0.75 }}", self.number()),
            11 => "t = \"n{n}\"".into(),
            12 => "rank = (buddy.rank + x * time_scale) % 7".into(),
            13 => "x = match mood { Calm, Afraid => { x } Angry => { x / 2 } }".into(),
            14 => format!("for i in 0..n % {} {{ x = (x + float(i)) % 8 }}", self.number()),
            _ => "n += STEPS[abs(n) % 3]".into(),
        }
    }

    /// Reads or changes a collection, and keeps it small.
    fn collecting(&mut self) -> String {
        match self.dice.below(9) {
            0 => format!("if len(seen) > 5 {{ seen.remove_at(0) }}; seen.add({} % 4)", self.int()),
            1 => "seen = buddy.seen.shuffled().where(it => it != n)".into(),
            2 => format!("if len(bag) > 3 {{ bag.clear() }}; bag.add(Loot(worth: {}, owner: buddy))", self.int()),
            3 => "if len(bag) > 0 { bag[0].worth += 1; bag[len(bag) - 1].moods = [mood, bag.pick().moods[0]] }".into(),
            4 => "bag = bag.sorted(it => -it.worth); n = bag.lowest(it => it.worth).worth % 1000".into(),
            5 => "threat[buddy] += x; threat[self] = 1; buddy = threat.highest()".into(),
            6 => "for who, hate in threat { if hate > 2 { threat[who] /= 2 } else { threat.remove(who) } }".into(),
            7 => "if spend() { send share(bag) to buddy }".into(),
            _ => format!("if spend() {{ send share(bag) after {} }}", self.time()),
        }
    }

    fn message(&mut self) -> String {
        match self.dice.percent(30) {
            true => format!("hit({}, self, \"t{{n}}\")", self.int()),
            false => self.event().into(),
        }
    }

    /// Anything that an `exit` hook may do.
    pub fn effect(&mut self) -> String {
        let costly = match self.dice.below(42) {
            0..16 => return self.pure(),
            16..22 => return self.collecting(),
            40 => format!("time_scale = {}", self.dice.pick(&["0.5", "2", "1", "0.3"])),
            41 => format!("cancel {}", self.event()),
            22..26 => format!("raise {}", self.message()),
            26..29 => format!("send {} to buddy", self.message()),
            29..32 => format!("send {} after {}", self.message(), self.time()),
            32 => format!("send {} to buddy after {}", self.message(), self.time()),
            33 | 34 => format!("broadcast {}", self.message()),
            35 | 36 => {
                let machine = self.machines[self.dice.below(2)].name(0);
                format!("if born < brood {{ born += 1; buddy = spawn {machine}(buddy: self) }}")
            }
            37 => format!("force buddy -> {}.S1", self.dice.pick(&["M", "N"])),
            38 => format!("queue push {}", self.destination()),
            _ => self
                .dice
                .pick(&[
                    "cancel waits",
                    "stop labels",
                    "if brood == 0 { despawn }",
                    "n += 12 / (n % 5)",
                ])
                .into(),
        };
        format!("if spend() {{ {costly} }}")
    }

    /// Anything that does not wait.
    pub fn instant(&mut self) -> String {
        let request = match self.dice.below(30) {
            0 | 1 => format!("goto {}", self.destination()),
            2 | 3 => format!("push {}", self.destination()),
            4 => self.dice.pick(&["pop", "pop", "pop", "clear stack"]).into(),
            5 if self.outline.states[self.state].has_labels => {
                format!("jump {}", self.dice.pick(&["run", "other"]))
            }
            6 => "cancel waits".into(),
            7 => return self.choose(Self::pure),
            _ => return self.effect(),
        };
        format!("if {} && spend() {{ {request} }}", self.condition())
    }

    pub fn several(
        &mut self,
        most: usize,
        mut statement: impl FnMut(&mut Self) -> String,
    ) -> String {
        Vec::from_iter((0..self.dice.within(1..=most)).map(|_| statement(self))).join("; ")
    }

    fn choose(&mut self, mut body: impl FnMut(&mut Self) -> String) -> String {
        let [a, b, c] = [(); 3].map(|()| body(self));
        let (weight, guard) = (self.number(), self.condition());
        if self.dice.percent(25) {
            return format!(
                "choose best {{ x => {{ {a} }}; {weight} if {guard} => {{ {b} }}; rank => {{ {c} }} }}"
            );
        }
        format!(
            "choose {{ {weight} streak 2 => {{ {a} }}; 1 if {guard} drought 3 => {{ {b} }}; else => {{ {c} }} }}"
        )
    }

    /// Never ends at once, unless it is cancelled.
    fn wait(&mut self) -> String {
        match self.dice.below(10) {
            0..5 => format!("wait {}", self.time()),
            5 | 6 => format!("wait for {}", self.event()),
            7 => format!("await walk({})", self.int()),
            8 => format!("await turn({})", self.number()),
            _ => format!("slowly({})", self.int()),
        }
    }

    /// Statements of a label. After each, it logs `label`, how many entries of its state have begun
    /// since its own, and its locals.
    pub fn steps(&mut self, depth: usize) -> String {
        let outer = self.locals.len();
        let steps = self.several(if depth == 0 { 2 } else { 3 }, |this| {
            let step = this.step(depth);
            let locals = String::from_iter(this.locals.iter().map(|local| format!(" {{{local}}}")));
            format!("{step}; log \"label {{entries - entry}}{locals}\"")
        });
        self.locals.truncate(outer);
        steps
    }

    fn step(&mut self, depth: usize) -> String {
        let local = format!("l{}", self.locals.len());
        let inner = |this: &mut Self| this.steps(depth - 1);
        let binding = match self.dice.below(if depth == 0 { 10 } else { 20 }) {
            0..3 => return self.wait(),
            3 | 4 => return self.instant(),
            5 => return format!("wait until {}", self.condition()),
            6 => format!("let {local} = {}", self.int()),
            7 => format!(
                "let {local} = {} + await {}(2)",
                self.int(),
                self.dice.pick(&["walk", "turn"])
            ),
            8 => format!("let {local} = 1 + {} + slowly({})", self.int(), self.int()),
            9 => format!(
                "wait for hit({local}, from, note) if {local} > 1; wait 20ms; t = note; buddy = from"
            ),
            10 | 11 => {
                let arms = [(); 2].map(|()| format!("{} => {{ {} }}", self.wait(), inner(self)));
                return format!(
                    "race {{ {}; wait until {} => {{ }} }}",
                    arms.join("; "),
                    self.condition()
                );
            }
            12 => {
                return format!(
                    "all {{ {{ {} }}; {}; {{ {} }} }}",
                    inner(self),
                    self.wait(),
                    inner(self)
                );
            }
            13 => {
                return format!(
                    "race {{ every tick {{ {} }} => {{ }}; {} => {{ }} }}",
                    self.instant(),
                    self.wait()
                );
            }
            14 | 15 => return format!("hold {{ wait {}; {} }}", self.time(), inner(self)),
            16 => return self.choose(inner),
            17 => {
                return format!(
                    "if {} {{ {} }} else {{ {} }}",
                    self.condition(),
                    inner(self),
                    inner(self)
                );
            }
            18 if self.dice.percent(40) => {
                return format!(
                    "match mood {{ Calm => {{ {} }} else => {{ {} }} }}",
                    inner(self),
                    inner(self)
                );
            }
            18 => return format!("repeat {} {{ {} }}", self.number(), inner(self)),
            _ => {
                self.locals.push(local.clone());
                let body = inner(self);
                self.locals.pop();
                let items =
                    self.dice.pick(&["STEPS", "seen", "0..n % 3", "bag.each(it => it.worth)"]);
                return format!("for {local} in {items} {{ {body} }}");
            }
        };
        self.locals.push(local);
        binding
    }
}
