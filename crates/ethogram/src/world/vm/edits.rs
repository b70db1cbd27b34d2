//! Changes a collection, or what a path leads to inside it.

use super::Trap;
use super::queries::{cost_of_comparing, position};
use crate::limits;
use crate::program::Turn;
use crate::typed::Change;
use crate::value::{Holder, Sort, Word};
use crate::world::data::Texts;

/// Nothing is written until the change is known to work, so one that traps leaves the value as it was.
pub(super) struct Editor<'a> {
    pub texts: &'a mut Texts,
    pub change: Change,
    /// How many it has searched or moved.
    pub words: usize,
}

impl Editor<'_> {
    /// Gives what the holder of `root` is to hold instead. The arguments are those of the path, and
    /// then those of the change.
    #[inline(always)]
    pub fn edit(&mut self, root: Word, path: &[Turn], arguments: &[Word]) -> Result<Word, Trap> {
        self.follow(root, path, arguments, limits::COLLECTION as isize - self.weight(root))
    }

    /// `room` is how much weight the root may gain.
    fn follow(
        &mut self,
        value: Word,
        path: &[Turn],
        arguments: &[Word],
        room: isize,
    ) -> Result<Word, Trap> {
        let Some((&turn, path)) = path.split_first() else {
            return self.apply(value, arguments, room);
        };
        let contents = self.texts.contents(value);
        let (at, rest) = match turn {
            Turn::Component(component) => {
                let changed = self.apply(value.component(component), arguments, room)?;
                return Ok(value.with_component(component, changed));
            }
            Turn::Field(field) => (2 * field as usize + 1, arguments),
            Turn::Index => (position(arguments[0], contents.words.len(), 0)?, &arguments[1..]),
            Turn::Key(zero) => match contents.find(arguments[0]) {
                Some(key) => (key + 1, &arguments[1..]),
                None => {
                    let new =
                        self.follow(zero, path, &arguments[1..], room - 1 - self.weight(zero))?;
                    let map = self.texts.own(value);
                    self.texts.put(map, arguments[0], new);
                    return Ok(map);
                }
            },
        };
        // A copy shares its parts with the original, so it must be made before one of them is changed.
        let (old, owned) = (contents.words[at], self.texts.own(value));
        let before = self.weight(old);
        let new = self.follow(old, path, rest, room)?;
        let growth = self.weight(new) - before;
        self.texts.heap.replace(owned, at, new, growth);
        Ok(owned)
    }

    #[inline(always)]
    fn apply(&mut self, value: Word, arguments: &[Word], room: isize) -> Result<Word, Trap> {
        let needs =
            |growth: isize| if growth <= room.max(0) { Ok(()) } else { Err(Trap::LargeCollection) };
        match self.change {
            Change::Set => {
                needs(self.weight(arguments[0]) - self.weight(value)).map(|()| arguments[0])
            }
            Change::Update(operator) => {
                needs(0).and(operator.apply(value, arguments[0]).map_err(Trap::Arithmetic))
            }
            Change::Add | Change::Insert => {
                let (item, length) =
                    (arguments[arguments.len() - 1], self.texts.contents(value).words.len());
                let at = if self.change == Change::Add {
                    length
                } else {
                    position(arguments[0], length, 1)?
                };
                let weight = 1 + self.weight(item);
                needs(weight)?;
                let list = self.texts.own(value);
                self.texts.heap.insert(list, at, &[item], weight as usize);
                self.words += length - at;
                Ok(list)
            }
            Change::Remove | Change::RemoveAt | Change::Clear => {
                needs(0).and_then(|()| self.remove(value, arguments))
            }
        }
    }

    fn remove(&mut self, value: Word, arguments: &[Word]) -> Result<Word, Trap> {
        let (texts, sort) = (&*self.texts, value.handle().sort());
        let contents = texts.contents(value);
        let (length, entry) = (contents.words.len(), |at: usize| at..at + sort.width());
        let range = match (self.change, sort) {
            (Change::Clear, _) => (length > 0).then_some(0..length),
            (Change::RemoveAt, _) => Some(entry(position(arguments[0], length, 0)?)),
            (_, Sort::List) => {
                self.words += cost_of_comparing(contents, arguments[0]);
                contents.words.iter().position(|&it| texts.are_equal(it, arguments[0])).map(entry)
            }
            _ => contents.find(arguments[0]).map(entry),
        };
        let Some(range) = range else { return Ok(value) };
        self.words += length - range.start + contents.index.len();
        let weight = texts.weigh(sort, &contents.words[range.clone()]);
        let owned = self.texts.own(value);
        self.texts.heap.remove(owned, range, weight);
        Ok(owned)
    }

    #[inline(always)]
    fn weight(&self, word: Word) -> isize {
        self.texts.contents(word).weight as isize
    }
}
