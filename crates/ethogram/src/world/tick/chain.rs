//! The turns of agents whose hooks and guards are all closures, which the host has joined into chains.

use crate::kernel::Resume;
use crate::program::PollItem;
use crate::storage::set_bits;
use crate::typed::ROOT;
use crate::value::Word;
use crate::world::rules::{Actor, Arguments, Cx, Host, Reply};

impl Actor<'_> {
    /// Gives their turns to agents whose polls are all closures, until something comes of
    /// one. There is a bit for each of the rows from this one. Leaves `row` at the last that had it.
    pub(super) fn run_chains(&mut self, host: &mut dyn Host, rows: u64) {
        self.begin_visit();
        if let Some(resume) = host.run_chains(self, rows) {
            Cx::of(self).end();
            self.visit(host, |this, host| {
                this.catch_up(host);
                this.resume_turn(host, resume);
            });
        }
    }

    /// The loop of `Host::run_chains`. It is compiled once for each type of context, so that
    /// nothing but the chains themselves is called through a pointer.
    #[inline(always)]
    pub fn each_chain<R>(
        &mut self,
        rows: u64,
        chains: &[Option<R>],
        mut run: impl FnMut(usize, &R, &mut Cx<'_>) -> Option<Resume>,
    ) -> Option<Resume> {
        let (first, grid) = (self.row, &self.rows.frames.tracks);
        let (count, mut leaves) = ((u64::BITS - rows.leading_zeros()) as usize, [ROOT; 64]);
        let tracks = &grid.cells()[first * grid.width()..][..count * grid.width()];
        match grid.width() {
            1 => leaves[..count].copy_from_slice(tracks),
            // A state comes after its ancestors.
            width => leaves
                .iter_mut()
                .zip(tracks.chunks_exact(width))
                .for_each(|(leaf, tracks)| *leaf = tracks.iter().copied().fold(ROOT, u16::max)),
        }
        self.call.arguments = Arguments::NONE;
        let are_in_step = self.rows.out_of_step.is_empty();
        for at in set_bits(rows) {
            self.row = first + at;
            if !are_in_step {
                self.scratch.vm.dt = self.rows.dt(self.row, self.clock);
            }
            if let Some(chain) = &chains[usize::from(leaves[at % 64])]
                && let Some(resume) = run(first + at, chain, Cx::of(self))
            {
                return Some(resume);
            }
        }
        None
    }
}

impl Cx<'_> {
    /// Makes one call of a chain. If anything comes of it, gives whether it returned true.
    #[inline(always)]
    pub(crate) fn poll_item(
        &mut self,
        item: &PollItem,
        call: impl FnOnce(&mut Self) -> Reply,
    ) -> Option<bool> {
        self.actor.call.origin = item.origin;
        let holds = matches!(call(self), Reply::Done(Word::Bool(true)));
        (holds || self.needs_the_rules()).then_some(holds)
    }
}
