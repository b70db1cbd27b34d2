//! Reads the items of constant lists, and what other agents make public, into strips.

use super::steps::Runner;
use crate::kernel::{Number, Step, each};
use crate::value::{Agent, Symbol, Word};

impl Runner<'_, '_> {
    /// Those whose index is out of range are stuck.
    pub fn item(&mut self, step: &Step, list: Word) {
        let items = self.around.definition.unit.module.items(list);
        let like = items.first().copied().unwrap_or_default();
        self.look_up(step, like, |index| items.get(usize::try_from(index).ok()?).copied());
    }

    pub fn public(&mut self, step: &Step, key: Symbol, zero: Word) {
        let read = self.around.common.board.reader(key);
        self.look_up(step, zero, |agent| {
            Agent::from_bits(agent as u64).and_then(&read).or(Some(zero))
        });
    }

    /// `find` gives words of the same type as `like`.
    #[inline(always)]
    fn look_up(&self, step: &Step, like: Word, find: impl Fn(i64) -> Option<Word>) {
        for (axis, &output) in step.outputs.iter().enumerate() {
            match like.ty().is_wide() {
                true => each(&self.strips, step, output, |_, it: i64, _: i64| {
                    find(it).map(|it| it.bits() as i64)
                }),
                false => each(&self.strips, step, output, |_, it: i64, _: i64| {
                    find(it).map(|it| narrow_bits(&it, axis))
                }),
            }
        }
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
