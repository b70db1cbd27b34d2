//! Stand-ins for the externs that only a real game could bind.

use ethogram::{Cx, Extern, Library, Progress, Value};

use crate::host::Host;
use crate::module::provides;

/// The externs that are used, and that neither the host nor the stage binds.
pub fn unbound<H: 'static>(library: &Library<Host<H>>) -> impl Iterator<Item = Extern<'_>> {
    library.externs().filter(|it| it.is_used() && !it.is_bound() && !provides(it))
}

/// Binds each [`unbound`] extern to the closure that `make` gives for it, which is handed the
/// arguments and gives the result. An action ends with that result as the next tick begins, or
/// with `None` waits to be finished.
pub fn stand_in<H: 'static, F, R: Into<Option<Value>>>(
    mut library: Library<Host<H>>,
    mut make: impl FnMut(&Extern<'_>) -> F,
) -> Library<Host<H>>
where
    F: Fn(&mut H, &mut Cx<'_>, &[Value]) -> R + Send + Sync + 'static,
{
    let made = unbound(&library).map(|it| (it.name().to_owned(), it.is_action(), make(&it)));
    for (name, is_action, answer) in Vec::from_iter(made) {
        library = if is_action {
            library.action(&name, move |host: &mut Host<H>, cx: &mut Cx<'_>, given: Vec<Value>| {
                let result = answer(host.data_mut(), cx, &given).into();
                host.set.game.promised.extend(result.map(|it| (cx.ticket(), it)));
                Progress::<Value>::Waiting
            })
        } else {
            library.function(&name, move |host: &mut Host<H>, cx, given: Vec<Value>| {
                answer(host.data_mut(), cx, &given).into().unwrap_or(Value::Nothing)
            })
        };
    }
    library
}
