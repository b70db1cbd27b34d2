//! Ethogram for Godot 4, as a GDExtension. `docs/godot.md` is its manual.
//!
//! Scripts see four classes: `EthogramBehaviour`, `EthogramAgent`, `EthogramSnapshot` and the
//! singleton `Ethogram`. The comments on those are the editor's class help. They hold no world:
//! each asks the one [`runtime`], and no node is bound while a script runs, since the script may
//! call it again or free it.

mod actions;
mod agent;
mod awaiting;
mod behaviour;
mod caller;
mod clock;
mod debugger;
mod events;
mod externs;
mod libraries;
mod linking;
mod observing;
mod report;
mod runtime;
mod saving;
mod seating;
mod singleton;
mod sources;
mod starting;
mod ties;
mod value;

#[expect(unsafe_code, reason = "Godot's entry point")]
mod entry {
    use godot::prelude::*;

    struct Extension;

    // SAFETY: the trait asks that scripts do not race on its objects from other threads. All that
    // they share is the runtime, which refuses any thread but the main one.
    #[gdextension]
    unsafe impl ExtensionLibrary for Extension {
        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::runtime::shut_down();
            }
        }
    }
}
