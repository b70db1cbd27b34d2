//! Joins a table of the engine to its closures and to the contexts that its agents keep.

use std::any::{Any, TypeId};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use crate::host::{Closures, Context, Lent, RunsIn};
use crate::kernel::Resume;
use crate::library::Machine;
#[cfg(feature = "debug")]
use crate::library::{Library, NewTexts};
use crate::program::Definition;
use crate::storage::Sparse;
use crate::trace::Record;
use crate::value::{StandardFloats, Word};
use crate::world::{Actor, Callback, Cx, Host, Reply};

pub(crate) type Observer<H> =
    Box<dyn for<'w, 's> FnMut(&mut <H as Context>::Data<'w, 's>, &Record<'_>) + Send + Sync>;

/// A [`Bound`] of any context that a `World<H>` can run.
pub(crate) trait Binding<H: Lent + ?Sized>: Send + Sync {
    /// These two are those of [`Host`], with the data that has been lent.
    fn call(&mut self, callback: Callback, cx: &mut Cx<'_>, lent: &mut H::Data<'_, '_>);

    fn run_chains(
        &mut self,
        actor: &mut Actor<'_>,
        rows: u64,
        lent: &mut H::Data<'_, '_>,
    ) -> Option<Resume>;

    fn drop_context(&mut self, row: usize);

    /// A binding with no agents, for a machine of the same library.
    fn sibling(&self, machine: u32) -> Box<dyn Binding<H>>;

    /// The same for two bindings that have the same closures for the same machine.
    fn identity(&self) -> (usize, u32);

    /// [`Library::relink`], for the library that its machine is from.
    #[cfg(feature = "debug")]
    fn relink(&self, texts: &NewTexts<'_>) -> Result<Option<Relinked<H>>, String>;

    fn is_validated(&self) -> bool;

    fn retain_rows(&mut self, keep: &[bool]);

    /// A `Sparse<Option<T>>` of kept contexts, by row.
    fn contexts(&self) -> &dyn Any;

    fn contexts_mut(&mut self) -> &mut dyn Any;

    /// The type of the contexts and its name, if they are kept.
    fn context_type(&self) -> Option<(TypeId, &'static str)>;

    fn context(&self, row: usize) -> Option<&dyn Any>;

    fn take_context(&mut self, row: usize) -> Option<Box<dyn Any>>;

    /// It is of the right type.
    fn put_context(&mut self, row: usize, context: Box<dyn Any>);
}

/// A machine with the type of its context erased.
pub(crate) struct Candidate<H: Lent + ?Sized> {
    pub definition: Definition,
    /// It has no agents.
    pub binding: Box<dyn Binding<H>>,
}

impl<H: Lent + ?Sized> Candidate<H> {
    pub fn new<C: RunsIn<H> + ?Sized>(machine: &Machine<C>) -> Self {
        Self { definition: machine.definition.clone(), binding: Bound::new(machine) }
    }

    pub fn of(definition: &Definition, binding: &dyn Binding<H>) -> Self {
        Self { definition: definition.clone(), binding: binding.sibling(definition.machine) }
    }
}

impl<H: Lent + ?Sized> Clone for Candidate<H> {
    fn clone(&self) -> Self {
        Self::of(&self.definition, &*self.binding)
    }
}

/// A library's successor, with the type of its context erased.
#[cfg(feature = "debug")]
pub(crate) struct Relinked<H: Lent + ?Sized> {
    pub candidates: Vec<Candidate<H>>,
    /// Its `Machines`.
    pub machines: Arc<dyn Any + Send + Sync>,
}

pub(super) struct Bound<C: Context + ?Sized> {
    closures: Arc<Closures<C>>,
    #[cfg(feature = "debug")]
    library: Arc<Library<C>>,
    machine: u32,
    contexts: Sparse<Option<C::Own>>,
}

impl<C: Context + ?Sized> Bound<C> {
    pub fn new(machine: &Machine<C>) -> Box<Self> {
        Box::new(Self {
            closures: machine.closures.clone(),
            #[cfg(feature = "debug")]
            library: machine.library.clone(),
            machine: machine.definition.machine,
            contexts: Sparse::default(),
        })
    }

    /// An agent that a script spawned has no context until one of its closures needs it.
    #[cold]
    fn make_context(&mut self, row: usize) {
        let new = self.closures.machines[self.machine as usize].new_context.as_ref();
        *self.contexts.entry(row) = new.map(|new| new());
    }
}

impl<H: Lent + ?Sized, C: RunsIn<H> + ?Sized> Binding<H> for Bound<C> {
    fn call(&mut self, callback: Callback, cx: &mut Cx<'_>, lent: &mut H::Data<'_, '_>) {
        let row = cx.row();
        if C::KEPT && self.contexts.get(row).is_none_or(Option::is_none) {
            self.make_context(row);
        }
        let Some(closure) = self.closures.get(self.machine, callback) else {
            return cx.set_reply(Reply::Done(Word::Nothing));
        };
        let own = self.contexts.get_mut(row).and_then(Option::as_mut);
        C::with_data(own, lent, |data| match data {
            Some(data) => closure.answer(data, cx),
            None => {
                cx.fault(
                    "it has no context; give its machine a way to make one, with `new_context`",
                );
                cx.set_reply(Reply::Done(Word::Nothing));
            }
        })
    }

    fn run_chains(
        &mut self,
        actor: &mut Actor<'_>,
        rows: u64,
        lent: &mut H::Data<'_, '_>,
    ) -> Option<Resume> {
        let (chains, contexts) =
            (&self.closures.chains[self.machine as usize], self.contexts.written_mut());
        actor.each_chain(rows, chains, |row, chain, cx| {
            let own = contexts.get_mut(row).and_then(Option::as_mut);
            C::with_data(own, lent, |data| match data {
                Some(data) => chain.run(data, cx).map(|(item, holds)| item.resume(holds)),
                // An ordinary call knows how to make a context.
                None => Some(Resume::Update(0)),
            })
        })
    }

    fn drop_context(&mut self, row: usize) {
        self.contexts.take(row);
    }

    fn sibling(&self, machine: u32) -> Box<dyn Binding<H>> {
        Box::new(Self {
            closures: self.closures.clone(),
            #[cfg(feature = "debug")]
            library: self.library.clone(),
            machine,
            contexts: Sparse::default(),
        })
    }

    fn identity(&self) -> (usize, u32) {
        (Arc::as_ptr(&self.closures).addr(), self.machine)
    }

    #[cfg(feature = "debug")]
    fn relink(&self, texts: &NewTexts<'_>) -> Result<Option<Relinked<H>>, String> {
        Ok(self.library.relink(texts)?.map(|machines| Relinked {
            candidates: machines.iter().map(|it| Candidate::new(&it)).collect(),
            machines: Arc::new(machines),
        }))
    }

    fn is_validated(&self) -> bool {
        self.closures.get(self.machine, Callback::IsValid).is_some()
    }

    fn retain_rows(&mut self, keep: &[bool]) {
        self.contexts.retain_rows(keep);
    }

    fn contexts(&self) -> &dyn Any {
        &self.contexts
    }

    fn contexts_mut(&mut self) -> &mut dyn Any {
        &mut self.contexts
    }

    fn context_type(&self) -> Option<(TypeId, &'static str)> {
        C::KEPT.then(|| (TypeId::of::<C::Own>(), std::any::type_name::<C::Own>()))
    }

    fn context(&self, row: usize) -> Option<&dyn Any> {
        Some(self.contexts.get(row)?.as_ref()?)
    }

    fn take_context(&mut self, row: usize) -> Option<Box<dyn Any>> {
        Some(Box::new(self.contexts.take(row)?))
    }

    fn put_context(&mut self, row: usize, context: Box<dyn Any>) {
        *self.contexts.entry(row) = Some(*context.downcast().expect("its type was checked"));
    }
}

/// All of a world's bindings, with the data that the host has lent for one call.
pub(crate) struct Lender<'a, 'w, 's, H: Lent + ?Sized> {
    pub bindings: &'a mut Vec<Box<dyn Binding<H>>>,
    pub observer: &'a mut Option<Observer<H>>,
    pub lent: &'a mut H::Data<'w, 's>,
    /// The first panic of the host's code. It goes on once the engine has finished its work.
    pub panic: Option<Box<dyn Any + Send>>,
    pub floats: StandardFloats,
}

impl<H: Lent + ?Sized> Lender<'_, '_, '_, H> {
    #[cold]
    fn fault_on(&mut self, panic: Box<dyn Any + Send>, cx: &mut Cx<'_>) {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref().copied()).unwrap_or("no message");
        cx.fault(format_args!("the host panicked: {text}"));
        cx.set_reply(Reply::Done(Word::Nothing));
        self.panic.get_or_insert(panic);
    }
}

impl<H: Lent + ?Sized> Drop for Lender<'_, '_, '_, H> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(panic) = self.panic.take_if(|_| !std::thread::panicking()) {
            resume_unwind(panic);
        }
    }
}

impl<H: Lent + ?Sized> Host for Lender<'_, '_, '_, H> {
    fn call(&mut self, callback: Callback, cx: &mut Cx<'_>) {
        let call = || self.bindings[cx.table()].call(callback, cx, self.lent);
        catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| self.fault_on(panic, cx));
    }

    fn run_chains(&mut self, actor: &mut Actor<'_>, rows: u64) -> Option<Resume> {
        let run = || self.bindings[actor.rows.table as usize].run_chains(actor, rows, self.lent);
        catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
            self.fault_on(panic, Cx::of(actor));
            Some(Resume::Update(0))
        })
    }

    fn observe(&mut self, record: &Record<'_>) {
        if let Some(observer) = self.observer
            && let Err(panic) = catch_unwind(AssertUnwindSafe(|| observer(self.lent, record)))
        {
            self.panic.get_or_insert(panic);
        }
    }

    fn drop_context(&mut self, table: usize, row: usize) {
        self.bindings[table].drop_context(row);
    }

    fn add_table(&mut self, sibling: usize, machine: u32) -> bool {
        let binding = self.bindings[sibling].sibling(machine);
        let validated = binding.is_validated();
        self.bindings.push(binding);
        validated
    }

    fn retain_rows(&mut self, table: usize, keep: &[bool]) {
        self.bindings[table].retain_rows(keep);
    }

    fn retain_tables(&mut self, keep: &[bool]) {
        crate::storage::retain_rows(self.bindings, keep);
    }
}
