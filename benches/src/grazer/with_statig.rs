//! The herd as statig machines, with the tick as their one event.

use statig::prelude::*;

use super::{Body, DT, frightened, tally};
use crate::race::Runner;

struct Grazer(Body);

struct Tick(f32);

#[state_machine(initial = "State::graze()")]
impl Grazer {
    #[state]
    fn graze(&mut self, event: &Tick) -> Outcome<State> {
        self.0.graze(event.0);
        match self.0 {
            body if body.threat > 0.75 => Transition(State::flee()),
            body if body.energy > 10.0 => Transition(State::wander()),
            _ => Handled,
        }
    }

    #[state]
    fn wander(&mut self, event: &Tick) -> Outcome<State> {
        self.0.wander(event.0);
        match self.0 {
            body if body.threat > 0.75 => Transition(State::flee()),
            body if body.energy < 4.0 => Transition(State::graze()),
            _ => Handled,
        }
    }

    #[state]
    fn flee(&mut self, event: &Tick) -> Outcome<State> {
        self.0.flee(event.0);
        match self.0 {
            body if body.energy <= 0.0 => Transition(State::rest()),
            body if body.threat < 0.25 => Transition(State::wander()),
            _ => Handled,
        }
    }

    #[state]
    fn rest(&mut self, event: &Tick) -> Outcome<State> {
        self.0.rest(event.0);
        if self.0.energy > 2.0 { Transition(State::graze()) } else { Handled }
    }
}

pub struct Statig(Vec<statig::blocking::InitializedStateMachine<Grazer>>);

impl Statig {
    pub fn herd(agents: usize) -> Box<dyn Runner> {
        let start = |agent| Grazer(Body::of(agent)).uninitialized_state_machine().init();
        Box::new(Self((0..agents).map(start).collect()))
    }
}

impl Runner for Statig {
    fn step(&mut self, step: u32) {
        for agent in frightened(step, self.0.len()) {
            #[expect(
                unsafe_code,
                reason = "statig's only way to write a machine's data from outside"
            )]
            // SAFETY: statig marks it unsafe for the sake of a machine's own invariants, and no state
            // here relies on the threat. No memory safety is involved.
            let grazer = unsafe { self.0[agent].inner_mut() };
            grazer.0.threat = 1.0;
        }
        let tick = Tick(std::hint::black_box(DT));
        self.0.iter_mut().for_each(|grazer| grazer.handle(&tick));
    }

    fn result(&mut self) -> String {
        let index = |state: &State| match state {
            State::Graze {} => 0,
            State::Wander {} => 1,
            State::Flee {} => 2,
            State::Rest {} => 3,
        };
        tally(self.0.iter().map(|grazer| (index(grazer.state()), grazer.inner().0.x)))
    }
}
