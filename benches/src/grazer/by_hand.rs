//! The herd as an enum and a `match`.

use super::{Body, DT, frightened, tally};
use crate::race::Runner;

#[derive(Clone, Copy)]
enum State {
    Graze,
    Wander,
    Flee,
    Rest,
}

pub struct Matched(Vec<(State, Body)>);

impl Matched {
    pub fn herd(agents: usize) -> Box<dyn Runner> {
        Box::new(Self((0..agents).map(|agent| (State::Graze, Body::of(agent))).collect()))
    }
}

impl Runner for Matched {
    fn step(&mut self, step: u32) {
        frightened(step, self.0.len()).for_each(|agent| self.0[agent].1.threat = 1.0);
        let dt = std::hint::black_box(DT);
        for (state, body) in &mut self.0 {
            match state {
                State::Graze => {
                    body.graze(dt);
                    if body.threat > 0.75 {
                        *state = State::Flee;
                    } else if body.energy > 10.0 {
                        *state = State::Wander;
                    }
                }
                State::Wander => {
                    body.wander(dt);
                    if body.threat > 0.75 {
                        *state = State::Flee;
                    } else if body.energy < 4.0 {
                        *state = State::Graze;
                    }
                }
                State::Flee => {
                    body.flee(dt);
                    if body.energy <= 0.0 {
                        *state = State::Rest;
                    } else if body.threat < 0.25 {
                        *state = State::Wander;
                    }
                }
                State::Rest => {
                    body.rest(dt);
                    if body.energy > 2.0 {
                        *state = State::Graze;
                    }
                }
            }
        }
    }

    fn result(&mut self) -> String {
        tally(self.0.iter().map(|&(state, body)| (state as usize, body.x)))
    }
}
