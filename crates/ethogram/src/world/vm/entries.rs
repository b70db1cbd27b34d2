//! The instructions that touch one entry of a collection, or only its tenure. They take no memory and
//! no more time than any other, so the interpreter's loop need not stop for them.

use crate::program::{EntryOp, Register};
use crate::value::{Holder, Sort, Word};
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
    let read = |register: Register| registers[register as usize];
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
                (None, &new) => *entry = new,
                (Some(operator), &right) => match operator.apply(*entry, right) {
                    Ok(new) => *entry = new,
                    Err(_) => return false,
                },
            }
        }
        (EntryOp::Field { of, field }, _) => {
            let found = texts.contents(read(of)).words.get(2 * field as usize + 1);
            found.into_iter().for_each(|&word| registers[to as usize] = word);
        }
        (EntryOp::Item { of, key }, _) => {
            let (contents, sort) = (texts.contents(read(of)), read(of).handle().sort());
            let at = match sort {
                Sort::List => usize::try_from(read(key).int()).ok(),
                _ => contents.find(read(key)).map(|at| at + 1),
            };
            match at.and_then(|at| contents.words.get(at)) {
                Some(&word) => registers[to as usize] = word,
                None => return sort == Sort::Map,
            }
        }
    }
    true
}
