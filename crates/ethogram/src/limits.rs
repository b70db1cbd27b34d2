//! Every limit, with the reason for it. Past one comes an error or a fault that names it.

/// Bytes in one source file. Far above any written behaviour, and keeps offsets in 32 bits.
pub(crate) const SOURCE_BYTES: usize = 16 << 20;

/// Depth of states, of blocks or of expressions. Bounds the recursion of every pass over a chart.
pub(crate) const NESTING: usize = 64;

/// Diagnostics shown from one build. Nobody reads more, and a file of noise has millions.
pub(crate) const DIAGNOSTICS: usize = 100;

/// States in one machine, so that a state's index fits 16 bits beside the machine's own.
pub(crate) const STATES: usize = 65_535;

/// Bytes of text that a library's uses of templates and its heirs may copy. Templates that each use
/// the last one twice could otherwise ask for exponentially much memory.
pub(crate) const EXPANDED_BYTES: usize = SOURCE_BYTES;

/// Instructions in one machine. A function that waits is compiled once for each call, so a small
/// file could otherwise ask for exponentially much code.
pub(crate) const INSTRUCTIONS: usize = 1 << 23;

/// Events that may await one agent: sent, raised, delayed or deferred. Stops a mail storm before it has
/// eaten the host's memory.
pub(crate) const MAIL: usize = 65_536;

/// Rounds of mail in one tick. Two agents that answer each other go on in the next.
pub(crate) const ROUNDS: usize = 64;

/// The first values of the world's [limits](crate::Limit). Each is far above what a game can do in a
/// frame, and low enough that a runaway is stopped in seconds and in less than 2 GB.
pub(crate) const WORK: u64 = 300_000_000;
pub(crate) const AGENTS: u64 = 1_500_000;
pub(crate) const LETTERS: u64 = 2_000_000;
pub(crate) const MEMORY: u64 = 256 << 20;

/// An agent counts toward the limit once for each so many bytes of its data.
pub(crate) const AGENT_BYTES: usize = 512;

/// A machine that has less than one part in this many of what a limit bounds is not why it was reached.
pub(crate) const SMALL_SHARE: u64 = 64;

/// What those limits never deny an agent: work in one call, letters in a queue, and bytes in a new
/// text, until memory is half over its limit. Each run of a hook has as many instructions for free, so that a
/// batch need count none.
pub(crate) const FREE_WORK: u32 = 4_096;
pub(crate) const FREE_LETTERS: usize = 16;
pub(crate) const FREE_BYTES: usize = 256;

/// Tables and groups with no agents that are kept for the next spawn, beyond one for each in use.
pub(crate) const EMPTY_TABLES: usize = 32;

/// Different warnings in a report. A host that makes names up could otherwise fill it without end.
pub(crate) const WARNINGS: usize = 100;

/// Timers and threads in an agent past which it keeps its deadlines in a heap, and does not search them.
pub(crate) const FEW_DEADLINES: u32 = 32;

/// Steps that an agent may take without settling. More is a cycle.
pub(crate) const STEPS: usize = 1_000;

/// Instructions that may run without a wait. More is an endless loop.
pub(crate) const INSTRUCTIONS_WITHOUT_A_WAIT: u32 = 4_000_000;

/// Calls of functions inside each other. More is a recursion that does not end.
pub(crate) const CALLS: usize = 1_000;

/// Timers that fire for one agent in one tick. After a long stall, the rest follow in later ticks.
pub(crate) const TIMERS_IN_A_TICK: usize = 1_000;

/// Bytes in a text that a script builds. Stops a loop that doubles one.
pub(crate) const TEXT_BYTES: usize = 1 << 20;

/// Entries in a collection, with those of the collections inside it. A copy shares its memory, so a
/// few lines could otherwise make a value that takes for ever to compare, show or save.
pub(crate) const COLLECTION: usize = 100_000;

/// The same in a save. A patch that gives records more fields can take a collection past that limit,
/// and the world must still load.
pub(crate) const SAVED_COLLECTION: usize = 16 * COLLECTION;

/// Changes kept in an agent's history.
pub(crate) const HISTORY: usize = 100;

/// Free slots that a world remembers one by one, unless it has more agents than that. It pools the
/// rest, so that a save is in proportion to what is alive.
pub(crate) const FREE_SLOTS: usize = 256;

/// Slots in a world that still pools its free ones. Bounds the memory that a few bytes of a save can
/// ask for.
pub(crate) const POOLED_SLOTS: usize = 1 << 23;

/// Effects inside called functions that a save lists for one label, and for all the code of a machine.
/// Each call has its own copy, so these keep a save from growing with the square of the text.
pub(crate) const LABEL_EFFECTS: usize = 4_096;
pub(crate) const MACHINE_EFFECTS: usize = 1 << 16;

/// Depth of lists, structs and enums in a saved context. Bounds the recursion of reading one.
pub(crate) const CONTEXT_NESTING: usize = 256;

/// Seconds that one test may advance. Ends a loop that waits for what never comes.
#[cfg(feature = "lang")]
pub(crate) const TEST_SECONDS: i64 = 3_600;

/// Turns of all the agents in one test. Ends such a loop sooner when it also spawns.
#[cfg(feature = "lang")]
pub(crate) const TEST_VISITS: usize = 5_000_000;

/// Lines of the trace that a failed test shows. They fit a terminal, with the failure above them.
#[cfg(feature = "lang")]
pub(crate) const TEST_TRACE: usize = 20;

/// Statements and expressions in the hooks and guards of a leaf and its ancestors, for them to be
/// copied into a poll, and the size of a machine past which it gets no more polls. Each leaf has its
/// own copy, so these keep a machine from growing with the square of its text.
pub(crate) const POLL_NODES: usize = 512;
pub(crate) const POLLED_MACHINE: usize = 1 << 20;

/// The same in a function, for a poll to have a copy of it in place of a call.
pub(crate) const COPIED_NODES: usize = 32;

/// Statements and expressions in one hook or guard, with its calls expanded, for it to be batched,
/// and in all the kernels of a library. What is past either runs an agent at a time.
pub(crate) const KERNEL_NODES: usize = 2_000;
pub(crate) const LIBRARY_KERNEL_NODES: usize = 1 << 21;
