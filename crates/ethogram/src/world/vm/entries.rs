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
    let present = registers[to as usize];
    let read = |register: Register| registers[register as usize];
    match (*what, texts.heap.in_use()) {
        (EntryOp::Share, Some(heap)) => heap.share(present),
        (EntryOp::Lend, Some(heap)) => heap.lend(present),
        (EntryOp::GiveBack, Some(heap)) => heap.give_back(present),
        (EntryOp::Share | EntryOp::Lend | EntryOp::GiveBack, None) => {}
        (EntryOp::Put { key, value, operator }, heap) => {
            let Some(entry) = heap.and_then(|it| it.entry(present, read(key))) else {
                return false;
            };
            match (operator, &registers[value as usize]) {
                // To copy a whole word that has just been written in parts would stall the processor.
                (None, &Word::Float(new)) => *entry = Word::Float(new),
                (None, &new) => *entry = new,
                (Some(operator), &right) => match operator.apply(*entry, right) {
                    Ok(new) => *entry = new,
                    Err(_) => return false,
                },
            }
        }
        (EntryOp::Field { of, field }, _) => {
            let words = texts.contents(read(of)).words;
            registers[to as usize] = words.get(2 * field as usize + 1).copied().unwrap_or(present);
        }
        (EntryOp::Item { of, key }, _) => {
            let (contents, key) = (texts.contents(read(of)), read(key));
            registers[to as usize] = match read(of).handle().sort() {
                Sort::List => match contents
                    .words
                    .get(key.int() as usize)
                    .filter(|_| usize::try_from(key.int()).is_ok())
                {
                    Some(&item) => item,
                    None => return false,
                },
                _ => contents.find(key).map_or(present, |at| contents.words[at + 1]),
            };
        }
    }
    true
}
