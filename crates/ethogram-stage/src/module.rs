//! What `import stage` gives: the declarations, and the closures behind them.

use std::sync::Arc;

use ethogram::{Agent, Context, Cx, Library, Source};

use crate::stage::{Sense, Stage};

/// The name that follows `import`.
pub const MODULE: &str = "stage";

/// No path has these brackets in practice, so diagnostics cannot confuse it with a user's file.
const FILE: &str = "<stage>";

/// The source for `import stage`, to give to [`Library::load`].
pub fn module() -> Source {
    Source::new(FILE, include_str!("stage.fsm"))
}

/// Whether any of a library's code senses. If none does, [`Stage::sense`] need not be called.
pub fn is_used<C: Context + ?Sized>(library: &Library<C>) -> bool {
    library.externs().any(|declared| declared.is_used() && declared.place().file() == FILE)
}

/// Binds the stage's externs, if the library uses any. Otherwise an extern of the same name is
/// the user's own, and is left alone.
pub fn bind<H: AsMut<Stage> + 'static>(library: Library<H>) -> Library<H> {
    if !is_used(&library) {
        return library;
    }
    let which = |sense| {
        move |host: &mut H, cx: &mut Cx<'_>, machine: Arc<str>| {
            host.as_mut().nearest(sense, cx.agent(), cx.machine(), &machine)
        }
    };
    let whether = |sense| {
        move |host: &mut H, cx: &mut Cx<'_>, machine: Arc<str>| {
            which(sense)(host, cx, machine).map(|found| found.is_some())
        }
    };
    library
        .function("sees", whether(Sense::Sight))
        .function("seen", which(Sense::Sight))
        .function("touches", whether(Sense::Touch))
        .function("touched", which(Sense::Touch))
        .function("position_of", |host: &mut H, _, other: Option<Agent>| {
            other.and_then(|other| host.as_mut().position(other)).unwrap_or_default()
        })
}
