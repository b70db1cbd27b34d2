//! What agents may make the world do between them, and who has to stop when that runs out.
//!
//! Each agent has a little work for free in every call from the host, so a crowd of any size that does
//! ordinary things never touches the budget. What one does beyond that is taken from the world's. It
//! must stop once it has taken more than is left, so no one agent can take it all. Even then the agents
//! of a machine that has taken little go on, and so a runaway crowd stops no one else.

use std::fmt;

use crate::limits;
use crate::storage::{Empty, Sparse};
use crate::value::Agent;

/// A bound on what all the agents of a world may do, for [`set_limit`](crate::World::set_limit).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The work of one tick, or of another call, counted in instructions. It is 300,000,000 at first.
    Work,
    /// The agents at which scripts can spawn no more. A large one counts as several. It is 1,500,000 at first.
    Agents,
    /// The events, and fields of them, that wait with the agents of one machine in one group. It is
    /// 2,000,000 at first.
    Letters,
    /// The bytes of the texts and collections that agents hold. It is 256 MiB at first.
    Memory,
}

/// What an agent is charged for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Work {
    Instructions(u32),
    Step,
    Refusal,
    /// With the number of its receivers.
    Letter(usize),
    /// With the bytes that are copied.
    Copying(usize),
}

impl Work {
    /// In instructions that take about as long. A letter or a refusal costs more, for the memory that it takes.
    fn cost(self) -> u64 {
        match self {
            Self::Instructions(count) => count.into(),
            Self::Step => 32,
            Self::Refusal => 128,
            Self::Letter(receivers) => 120 + 8 * receivers as u64,
            Self::Copying(bytes) => bytes as u64 / 64,
        }
    }
}

impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Instructions(_) => "running code",
            Self::Step => "taking steps",
            Self::Refusal => "asking for changes that are refused",
            Self::Letter(_) => "sending mail",
            Self::Copying(_) => "building texts or collections",
        })
    }
}

#[derive(Debug)]
pub(crate) struct Budget {
    limits: [u64; 4],
    /// The calls from the host are numbered, and accounts from earlier ones count as empty.
    call: u64,
    taken: u64,
    agents: Sparse<Account>,
    tables: Sparse<Share>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Account {
    owner: Option<(u64, Agent)>,
    spent: u64,
}

/// What the agents of one table have had in this call.
#[derive(Clone, Copy, Debug, Default)]
struct Share {
    call: u64,
    taken: u64,
    spawned: usize,
}

impl Budget {
    const NEW: Self = Self {
        limits: [limits::WORK, limits::AGENTS, limits::LETTERS, limits::MEMORY],
        call: 0,
        taken: 0,
        agents: Sparse::EMPTY,
        tables: Sparse::EMPTY,
    };

    /// What an account holds once its agent has had to stop.
    const CUT_OFF: u64 = u64::MAX;

    pub fn limit(&self, limit: Limit) -> u64 {
        self.limits[limit as usize]
    }

    pub fn set_limit(&mut self, limit: Limit, to: u64) {
        self.limits[limit as usize] = to;
    }

    /// Whether some of what a limit bounds is too little to be the cause of reaching it.
    pub fn is_small_share(&self, amount: u64, of: Limit) -> bool {
        amount < self.limit(of) / limits::SMALL_SHARE
    }

    #[inline]
    pub fn renew(&mut self) {
        (self.call, self.taken) = (self.call + 1, 0);
    }

    fn account(&mut self, agent: Agent) -> &mut u64 {
        let (owner, account) = (Some((self.call, agent)), self.agents.entry(agent.slot as usize));
        if account.owner != owner {
            *account = Account { owner, spent: 0 };
        }
        &mut account.spent
    }

    fn share(&mut self, table: u32) -> &mut Share {
        let share = self.tables.entry(table as usize);
        if share.call != self.call {
            *share = Share { call: self.call, ..Share::default() };
        }
        share
    }

    /// Returns whether the agent may go on.
    pub fn charge(&mut self, agent: Agent, table: u32, work: Work) -> bool {
        let (spent, cost) = (self.account(agent), work.cost());
        *spent = spent.saturating_add(cost);
        let own = spent.saturating_sub(limits::FREE_WORK.into());
        if own == 0 {
            return true;
        }
        self.taken += cost.min(own);
        self.share(table).taken += cost.min(own);
        let (left, share) =
            (self.limit(Limit::Work).saturating_sub(self.taken), self.share(table).taken);
        own <= left || self.is_small_share(share, Limit::Work)
    }

    /// Withdraws the mail that an agent has posted, so that its receivers do not pay for its mistake.
    pub fn cut_off(&mut self, agent: Agent) {
        *self.account(agent) = Self::CUT_OFF;
    }

    #[inline]
    pub fn is_cut_off(&self, agent: Agent) -> bool {
        let Account { owner, spent } = self.agents.value(agent.slot as usize);
        spent == Self::CUT_OFF && owner == Some((self.call, agent))
    }

    /// Counts a spawn by an agent of a table, and gives how many those have made in this call.
    pub fn count_spawn(&mut self, table: u32) -> usize {
        self.share(table).spawned += 1;
        self.share(table).spawned
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::NEW
    }
}

impl Empty for Budget {
    const EMPTY: &'static Self = &Self::NEW;
}
