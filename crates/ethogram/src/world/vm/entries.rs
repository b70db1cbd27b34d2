//! The instructions that touch one entry of a collection, or only its tenure. They take no memory and
//! no more time than any other, so the interpreter's loop need not stop for them.

use crate::program::{EntryOp, Register};
use crate::value::{BinaryOp, Holder, Sort, Word};
use crate::world::data::Texts;

/// Gives whether it is done. If not it has changed nothing, and the next instruction does the rest.
#[inline(never)]
pub(super) fn at_once(
    what: &EntryOp,
    to: Register,
    registers: &mut [Word],
    texts: &mut Texts,
) -> bool {
    // To copy a whole word that has just been written in parts would stall the processor.
    let handle = registers[to as usize].handle();
    let present = Word::Collection(handle);
    let collection = |register: Register| Word::Collection(registers[register as usize].handle());
    match (*what, texts.heap.in_use()) {
        (EntryOp::Share, Some(heap)) => heap.share(present),
        (EntryOp::Lend, Some(heap)) => heap.lend(present),
        (EntryOp::GiveBack, Some(heap)) => heap.give_back(present),
        (EntryOp::Share | EntryOp::Lend | EntryOp::GiveBack, None) => {}
        (EntryOp::Put { key, value, operator }, heap) => {
            let Some(entry) = heap.and_then(|it| it.entry(handle, &registers[key as usize])) else {
                return false;
            };
            match (operator, &registers[value as usize]) {
                (None, &Word::Float(new)) => *entry = Word::Float(new),
                (Some(operator), &Word::Float(right)) if matches!(entry, Word::Float(_)) => {
                    *entry = operator.on_floats(entry.float(), right)
                }
                (operator, value) => return put(entry, operator, value),
            }
        }
        (EntryOp::Len { of }, _) => {
            let (words, sort) =
                (texts.contents(collection(of)).words, collection(of).handle().sort());
            registers[to as usize] = Word::Int((words.len() / sort.width()) as i64);
        }
        (EntryOp::Field { of, field }, _) => {
            let found = texts.contents(collection(of)).words.get(2 * field as usize + 1);
            found.into_iter().for_each(|&word| registers[to as usize] = word);
        }
        (EntryOp::Item { of, key }, _) => {
            let (contents, sort) = (texts.contents(collection(of)), collection(of).handle().sort());
            let at = match sort {
                Sort::List => usize::try_from(registers[key as usize].int()).ok(),
                _ => contents.find(registers[key as usize]).map(|at| at + 1),
            };
            match at.and_then(|at| contents.words.get(at)) {
                Some(&word) => registers[to as usize] = word,
                None => return sort == Sort::Map,
            }
        }
    }
    true
}

#[inline(never)]
fn put(entry: &mut Word, operator: Option<BinaryOp>, &value: &Word) -> bool {
    operator.map_or(Ok(value), |it| it.apply(*entry, value)).map(|new| *entry = new).is_ok()
}
