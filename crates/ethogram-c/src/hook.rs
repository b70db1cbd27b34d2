//! The places where a library or a builder takes a callback.

/// When a hook runs.
pub type EthoHook = u32;
/// A state is entered.
pub const ETHO_HOOK_ENTER: EthoHook = 0;
/// In each tick while a state is active.
pub const ETHO_HOOK_UPDATE: EthoHook = 1;
/// A state is left.
pub const ETHO_HOOK_EXIT: EthoHook = 2;
/// A state is pushed above this one.
pub const ETHO_HOOK_PAUSE: EthoHook = 3;
/// The state above this one is popped.
pub const ETHO_HOOK_RESUME: EthoHook = 4;
/// An agent is about to enter its first states.
pub const ETHO_HOOK_SPAWN: EthoHook = 5;
/// An agent has left its last state for good.
pub const ETHO_HOOK_DESPAWN: EthoHook = 6;
/// A condition, at the start of each turn. An agent for which it is false is despawned.
pub const ETHO_HOOK_VALID_WHILE: EthoHook = 7;
