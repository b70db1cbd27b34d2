//! The three ways in which a machine's closures reach the game's data.
//!
//! A machine's type parameter says which. `Borrowed` and `Kept` are unsized so that they cannot be
//! mistaken for the plain case, which then needs no trait implemented at all.

use std::marker::PhantomData;

/// What the closures of a `Machine<C>` are given first.
///
/// | `C` | closures get | from |
/// |---|---|---|
/// | any `T` | `&mut T` | the argument of `tick` and the like |
/// | [`Borrowed<B>`] | `&mut B::Data<'w, 's>` | the same, so it may be rebuilt each frame |
/// | [`Kept<T>`] | `&mut T` | the world, which keeps one for each agent |
pub trait Context: sealed::Context + 'static {
    /// The type behind the reference.
    type Data<'w, 's>;
}

/// A [`Context`] that the caller lends to each call, and so can be a world's.
pub trait Lent: Context {}

/// A [`Context`] whose machines a `World<H>` can run: `H` itself, and any [`Kept`].
pub trait RunsIn<H: Lent + ?Sized>: Context + sealed::RunsIn<H> {}

/// Names a type that borrows, such as a bundle of references that is rebuilt each frame.
///
/// ```
/// struct Frame<'w, 's> { walls: &'w [[f32; 2]], noises: &'s mut Vec<f32> }
///
/// impl ethogram::Borrows for Frame<'static, 'static> {
///     type Data<'w, 's> = Frame<'w, 's>;
/// }
///
/// // The world has no lifetime, so it can live in a resource or a static.
/// struct Behaviours(ethogram::World<ethogram::Borrowed<Frame<'static, 'static>>>);
/// ```
pub trait Borrows: 'static {
    /// The type, with its lifetimes. It need not use both.
    type Data<'w, 's>;
}

/// The [`Context`] for a type that [`Borrows`].
pub struct Borrowed<B>(PhantomData<fn() -> B>, #[expect(dead_code)] [()]);

/// The [`Context`] for agents that each have a `T` of their own, which the world keeps.
pub struct Kept<T>(PhantomData<fn() -> T>, #[expect(dead_code)] [()]);

pub(crate) mod sealed {
    use super::Lent;

    pub trait Context {
        /// What the world keeps for each agent.
        type Own: Send + Sync + 'static;
        const KEPT: bool;
    }

    pub trait RunsIn<H: Lent + ?Sized>: super::Context {
        /// Calls `work` with the data of this context, or with nothing if that is `own` and there
        /// is none.
        fn with_data<R>(
            own: Option<&mut Self::Own>,
            lent: &mut H::Data<'_, '_>,
            work: impl FnOnce(Option<&mut Self::Data<'_, '_>>) -> R,
        ) -> R;
    }
}

impl<T: 'static> sealed::Context for T {
    type Own = ();
    const KEPT: bool = false;
}

impl<T: 'static> Context for T {
    type Data<'w, 's> = T;
}

impl<T: 'static> Lent for T {}

impl<B: Borrows> sealed::Context for Borrowed<B> {
    type Own = ();
    const KEPT: bool = false;
}

impl<B: Borrows> Context for Borrowed<B> {
    type Data<'w, 's> = B::Data<'w, 's>;
}

impl<B: Borrows> Lent for Borrowed<B> {}

impl<T: Send + Sync + 'static> sealed::Context for Kept<T> {
    type Own = T;
    const KEPT: bool = true;
}

impl<T: Send + Sync + 'static> Context for Kept<T> {
    type Data<'w, 's> = T;
}

impl<H: Lent + ?Sized, C: sealed::RunsIn<H> + ?Sized> RunsIn<H> for C {}

impl<H: Lent + ?Sized> sealed::RunsIn<H> for H {
    #[inline(always)]
    fn with_data<R>(
        _: Option<&mut Self::Own>,
        lent: &mut H::Data<'_, '_>,
        work: impl FnOnce(Option<&mut H::Data<'_, '_>>) -> R,
    ) -> R {
        work(Some(lent))
    }
}

impl<H: Lent + ?Sized, T: Send + Sync + 'static> sealed::RunsIn<H> for Kept<T> {
    #[inline(always)]
    fn with_data<R>(
        own: Option<&mut T>,
        _: &mut H::Data<'_, '_>,
        work: impl FnOnce(Option<&mut T>) -> R,
    ) -> R {
        work(own)
    }
}
