//! Random numbers in a kernel, each from its agent's own stream.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::Surroundings;
use super::steps::Runner;
use crate::kernel::{FromWord, Number, Step, Strip, each};
use crate::value::{Type, Word};
use crate::world::data::{self, happens, random_stream};

impl Runner<'_, '_> {
    /// `ty` is that of the ends.
    pub fn random(&mut self, step: &Step, ty: Type) {
        fn between<N: FromWord>(word: impl Fn(N) -> Word) -> impl Fn(u64, N, N) -> Option<N> {
            move |bits, low, high| N::from_word(data::between(bits, word(low), word(high)))
        }
        match ty {
            Type::Float => self.draw(step, between(Word::Float)),
            Type::Int => self.draw(step, between(Word::Int)),
            _ => self.draw(step, between(Word::Duration)),
        }
    }

    /// `ty` is that of the probability.
    pub fn chance(&mut self, step: &Step, ty: Type) {
        match ty {
            Type::Float => self.draw(step, |bits, p: f32, _| Some(happens(bits, p.into()))),
            _ => self.draw(step, |bits, p: i64, _| Some(happens(bits, p as f64))),
        }
    }

    fn draw<N: Number, R: Number>(&mut self, step: &Step, result: impl Fn(u64, N, N) -> Option<R>) {
        let Self { space, share, around, packed, strips, .. } = self;
        let (space, streams, start) = (&**space, &mut *share.random, share.rows.start);
        let (around, packed) = (*around, *packed);
        each(
            strips,
            step,
            step.outputs[0],
            #[inline(always)]
            move |at, first, last| {
                let row = space.row(if packed { space.packed[at].into() } else { at });
                let stream = match &mut streams[row - start] {
                    Some(stream) => stream,
                    none => none.insert(new_stream(around, row)),
                };
                result(stream.next_u64(), first, last)
            },
        );
    }

    /// Takes back what the agent at a position has drawn.
    pub fn undraw(&mut self, at: usize) {
        // A draw is two of the generator's steps.
        let steps = 2 * u64::from(self.strips.get::<u32>(Strip::DRAWN, at));
        let row = self.row(at);
        // A save tells an agent that has never drawn from one that has.
        self.share.random[row - self.share.rows.start].take_if(|stream| {
            stream.advance(steps.wrapping_neg());
            *stream == new_stream(self.around, row)
        });
    }
}

#[cold]
fn new_stream(Surroundings { rows, common, .. }: Surroundings<'_>, row: usize) -> Pcg32 {
    random_stream(common.seed, common.directory.slots[rows.slots[row] as usize].serial)
}
