//! What agents may read of each other during a tick: their public variables and states, as those were
//! when it began.

use super::directory::Directory;
use super::table::Rows;
use super::texts::Texts;
use crate::program::{Program, Public};
use crate::storage::Empty;
use crate::value::{Agent, Symbol, SymbolMap, Word};

#[derive(Debug, Default)]
pub(crate) struct Board {
    /// Counts the times that it has been filled. Notices from earlier ones count as absent.
    edition: u64,
    /// For each public name, a notice for each slot.
    notices: SymbolMap<Vec<Notice>>,
}

impl Empty for Board {
    const EMPTY: &'static Self =
        &Self { edition: 0, notices: SymbolMap::with_hasher(std::hash::BuildHasherDefault::new()) };
}

#[derive(Clone, Copy, Debug, Default)]
struct Notice {
    of: Option<(Agent, u64)>,
    word: Word,
}

impl Board {
    /// Takes all notices down.
    pub fn clear(&mut self) {
        self.edition += 1;
    }

    pub fn post(
        &mut self,
        program: &Program,
        rows: &Rows,
        directory: &Directory,
        texts: &mut Texts,
    ) {
        for &(key, public) in &program.public {
            let notices = self.notices.entry(key).or_default();
            for row in 0..rows.len() {
                let Some(word) = rows.public(program, row, public) else { continue };
                let slot = rows.slots[row];
                notices.resize(notices.len().max(slot as usize + 1), Notice::default());
                notices[slot as usize] =
                    Notice { of: Some((directory.handle(slot), self.edition)), word };
                if let (Word::Collection(_), Some(heap)) = (word, texts.heap.in_use()) {
                    heap.share(word);
                }
            }
        }
    }

    /// Reads one name, of any number of agents.
    #[inline]
    pub fn reader(&self, key: Symbol) -> impl Fn(Agent) -> Option<Word> {
        let (notices, edition) = (self.notices.get(&key).map_or(&[][..], |it| it), self.edition);
        move |agent| {
            notices
                .get(agent.slot as usize)
                .filter(|it| it.of == Some((agent, edition)))
                .map(|it| it.word)
        }
    }

    pub fn words(&self) -> impl Iterator<Item = Word> {
        let is_up =
            |notice: &&Notice| notice.of.is_some_and(|(_, edition)| edition == self.edition);
        self.notices.values().flatten().filter(is_up).map(|notice| notice.word)
    }
}

impl Rows {
    pub fn find_public(&self, program: &Program, row: usize, key: Symbol) -> Option<Word> {
        self.public(program, row, program.public.iter().find(|(it, _)| *it == key)?.1)
    }

    /// Its present value, if the agent has started and is not gone.
    #[inline]
    fn public(&self, program: &Program, row: usize, public: Public) -> Option<Word> {
        use super::Status::{Despawned, Starting};
        (!matches!(self.status[row], Starting | Despawned)).then(|| match public {
            Public::Variable(index) => self.variables.get(&program.variables[index as usize], row),
            Public::State(state) => Word::Bool(program.is_active(self.top_tracks(row), state)),
        })
    }
}
