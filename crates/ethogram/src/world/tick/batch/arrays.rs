//! Reads the elements of constant arrays into strips.

use super::steps::Runner;
use crate::kernel::{Number, Step, Strip, Strips, each};
use crate::value::{Agent, Word};

impl Runner<'_, '_> {
    /// Those whose index is out of range are stuck.
    pub fn index(&mut self, step: &Step, array: u32) {
        let array = &self.around.definition.unit.module.arrays[array as usize][..];
        let strips = &self.strips;
        for (axis, &output) in step.outputs.iter().enumerate() {
            match array[0].ty().is_wide() {
                true => gather(strips, step, output, array, wide_bits),
                false => gather(strips, step, output, array, |word| narrow_bits(word, axis)),
            }
        }
    }

    /// Gives everyone the element whose index the first agent has.
    pub fn element(&mut self, step: &Step, array: u32) {
        let index = self.strips.get::<i64>(step.inputs[0], 0);
        let word = self.around.definition.unit.module.arrays[array as usize][index as usize];
        self.strips.splat(&step.outputs, word);
    }
}

fn gather<N: Number>(
    strips: &Strips,
    step: &Step,
    output: Strip,
    array: &[Word],
    bits: impl Fn(&Word) -> N,
) {
    each(strips, step, output, |_, index: i64, _: i64| {
        array.get(usize::try_from(index).ok()?).map(&bits)
    });
}

#[inline(always)]
fn wide_bits(word: &Word) -> i64 {
    match *word {
        Word::Int(number) | Word::Duration(number) => number,
        Word::Text(symbol) => symbol.0 as i64,
        Word::Agent(agent) => agent.map_or(0, Agent::to_bits) as i64,
        _ => 0,
    }
}

#[inline(always)]
fn narrow_bits(word: &Word, axis: usize) -> u32 {
    match word {
        Word::Float(number) => number.encode(),
        Word::Vec2(vector) => vector[axis].encode(),
        Word::Vec3(vector) => vector[axis].encode(),
        other => other.is_true().encode(),
    }
}
