//! The instructions that make and read collections.

use std::cmp::Ordering;

use super::edits::Editor;
use super::{Effort, Subject, Trap, Vm};
use crate::limits;
use crate::program::CollectionOp;
use crate::typed::{Over, Query};
use crate::value::{Contents, Holder, Sort, Word};
use crate::world::data::{Texts, between};

/// To pass over a word takes less time than an instruction does.
pub(super) const WORDS_IN_AN_INSTRUCTION: usize = 4;

/// In words that are passed over, to compare a collection, or each of its items, with a value. Where
/// there are maps, that looks up each key.
pub(super) fn cost_of_comparing(contents: Contents<'_>, with: Word) -> usize {
    contents.weight * if let Word::Collection(_) = with { 16 } else { 1 }
}

impl Vm {
    /// `to` counts from the first register of all.
    #[inline(always)]
    pub(super) fn collection(
        &mut self,
        what: &CollectionOp,
        to: usize,
        base: usize,
        agent: &mut Subject<'_>,
    ) -> Result<Effort, Trap> {
        let texts = &mut agent.common.texts;
        let (read, present) =
            (|register: u32| self.registers[base + register as usize], self.registers[to]);
        let (before, mut words) = (texts.heap.bytes, 0);
        self.registers[to] = match *what {
            CollectionOp::Edit { edit, arguments } => {
                let edit = &agent.program.edits[edit as usize];
                let mut editor = Editor { texts, change: edit.change, words: 0 };
                let edited =
                    editor.edit(present, &edit.path, &self.registers[arguments.from(base)])?;
                words = editor.words;
                edited
            }
            CollectionOp::OutOfRange { of, index } => {
                return Err(Trap::Index {
                    index: read(index).int(),
                    length: texts.contents(read(of)).words.len(),
                });
            }
            CollectionOp::AreEqual(left, right) => {
                words = cost_of_comparing(texts.contents(read(left)), read(right));
                Word::Bool(texts.are_equal(read(left), read(right)))
            }
            CollectionOp::Collect(sort, parts) => {
                texts.pending.extend_from_slice(&self.registers[parts.from(base)]);
                within_limit(texts.collect(sort, 0), texts)?
            }
            CollectionOp::Query(query, arguments) => {
                let arguments = &self.registers[arguments.from(base)];
                agent.query(query, arguments, &mut words).unwrap_or(present)
            }
            CollectionOp::Over { what, items, values } => {
                let (items, values) = (read(items), values.map(read));
                let count = texts.contents(items).words.len() / items.handle().sort().width();
                let scores = texts.contents(values.unwrap_or(items)).words;
                let one_pass = match (what, scores.last()) {
                    (Over::Sorted | Over::Highest | Over::Lowest, Some(Word::Text(_))) => {
                        scores.iter().map(|it| 8 + texts.get(it.symbol()).len() / 128).sum()
                    }
                    _ => 2 * count,
                };
                words = one_pass.saturating_mul(if what == Over::Sorted {
                    4 * (count + 1).ilog2() as usize
                } else {
                    1
                });
                self.over(what, items, values, texts).unwrap_or(present)
            }
        };
        let bytes = agent.common.texts.heap.bytes.saturating_sub(before);
        Ok(Effort {
            bytes,
            instructions: (words + bytes / size_of::<Word>()) / WORDS_IN_AN_INSTRUCTION,
        })
    }

    #[inline(never)]
    fn over(
        &mut self,
        what: Over,
        items: Word,
        values: Option<Word>,
        texts: &mut Texts,
    ) -> Option<Word> {
        let (entries, width) = (texts.contents(items).words, items.handle().sort().width());
        let (scores, step) = values.map_or((entries, width), |it| (texts.contents(it).words, 1));
        let score = |entry: u32| scores[(entry as usize + 1) * step - 1];
        let compare = |one: Word, other: Word| match (one, other) {
            (Word::Text(one), Word::Text(other)) => texts.get(one).cmp(texts.get(other)),
            _ => order(one, other),
        };
        let all = 0..(entries.len() / width) as u32;
        let found = match what {
            Over::Highest | Over::Lowest => {
                let is_highest = what == Over::Highest;
                let best = match scores.last() {
                    Some(Word::Float(_)) => {
                        let floats = all
                            .map(|entry| (entry, score(entry).float()))
                            .filter(|it| !it.1.is_nan());
                        first_best(
                            floats,
                            |one, other| if is_highest { one > other } else { one < other },
                        )
                    }
                    _ => {
                        let wins = if is_highest { Ordering::Greater } else { Ordering::Less };
                        first_best(all.map(|entry| (entry, score(entry))), |one, other| {
                            compare(one, other) == wins
                        })
                    }
                };
                best.map(|entry| entries[entry as usize * width])
            }
            Over::Each if values.is_some() => return values.inspect(|&it| texts.heap.share(it)),
            Over::Each => {
                Some(list_of(items, (width - 1..entries.len()).step_by(width), texts, |_| ()))
            }
            Over::Where | Over::Sorted => {
                self.order.clear();
                self.order
                    .extend(all.filter(|&entry| what == Over::Sorted || score(entry).is_true()));
                if what == Over::Sorted {
                    self.order.sort_unstable_by(|&one, &other| {
                        compare(score(one), score(other)).then(one.cmp(&other))
                    });
                }
                Some(list_of(
                    items,
                    self.order.iter().map(|&entry| entry as usize * width),
                    texts,
                    |_| (),
                ))
            }
        };
        values.into_iter().for_each(|it| texts.heap.free(it));
        found
    }
}

impl Subject<'_> {
    /// Adds the words that it passes over to `passed`.
    #[inline(never)]
    fn query(&mut self, query: Query, arguments: &[Word], passed: &mut usize) -> Option<Word> {
        let (collection, texts) = (arguments[0], &self.common.texts);
        let (contents, sort) = (texts.contents(collection), collection.handle().sort());
        let count = contents.words.len();
        let mut index_of = |item| {
            *passed = cost_of_comparing(contents, item);
            contents.words.iter().position(|&it| texts.are_equal(it, item))
        };
        let below = |bits, end: usize| {
            between(bits, Word::Int(0), Word::Int(end as i64 - 1)).int() as usize
        };
        Some(match query {
            Query::Len => unreachable!("it is an `EntryOp`"),
            Query::Contains if sort == Sort::Map => {
                Word::Bool(contents.find(arguments[1]).is_some())
            }
            Query::Contains => Word::Bool(index_of(arguments[1]).is_some()),
            Query::IndexOf => Word::Int(index_of(arguments[1]).map_or(-1, |at| at as i64)),
            Query::Pick => {
                let entry =
                    below(self.rows.draw(self.row, self.common), (count / sort.width()).max(1));
                *contents.words.get(entry * sort.width())?
            }
            Query::Keys | Query::Values => {
                let places = (usize::from(query == Query::Values)..count).step_by(2);
                list_of(collection, places, &mut self.common.texts, |_| ())
            }
            Query::Shuffled => {
                let mut texts = std::mem::take(&mut self.common.texts);
                let shuffled = list_of(collection, 0..count, &mut texts, |items| {
                    for last in (1..count).rev() {
                        items.swap(last, below(self.rows.draw(self.row, self.common), last + 1));
                    }
                });
                (self.common.texts, *passed) = (texts, WORDS_IN_AN_INSTRUCTION * count);
                shuffled
            }
        })
    }
}

#[inline(always)]
fn first_best<T: Copy>(
    scored: impl Iterator<Item = (u32, T)>,
    beats: impl Fn(T, T) -> bool,
) -> Option<u32> {
    scored.reduce(|best, it| if beats(it.1, best.1) { it } else { best }).map(|(entry, _)| entry)
}

/// A new list of some words of a collection, after `arrange` has had them.
fn list_of(
    collection: Word,
    places: impl Iterator<Item = usize>,
    texts: &mut Texts,
    arrange: impl FnOnce(&mut [Word]),
) -> Word {
    for at in places {
        let word = texts.contents(collection).words[at];
        texts.heap.share(word);
        texts.pending.push(word);
    }
    arrange(&mut texts.pending);
    texts.collect(Sort::List, 0)
}

/// An index into a list of `length` items, which may also be one of the `beyond` places after them.
#[inline(always)]
pub(super) fn position(index: Word, length: usize, beyond: usize) -> Result<usize, Trap> {
    let index = index.int();
    usize::try_from(index)
        .ok()
        .filter(|&at| at < length + beyond)
        .ok_or(Trap::Index { index, length })
}

fn within_limit(collection: Word, texts: &Texts) -> Result<Word, Trap> {
    if texts.contents(collection).weight > limits::COLLECTION {
        Err(Trap::LargeCollection)
    } else {
        Ok(collection)
    }
}

/// Of two numbers, durations or bools. NaN comes after all others.
pub(super) fn order(one: Word, other: Word) -> Ordering {
    match (one, other) {
        (Word::Float(_), _) | (_, Word::Float(_)) => {
            let (one, other) = (one.number(), other.number());
            one.partial_cmp(&other).unwrap_or(one.is_nan().cmp(&other.is_nan()))
        }
        _ => (one.bits() as i64).cmp(&(other.bits() as i64)),
    }
}
