//! How the host names a state, an event or a variable.

use std::sync::Arc;

use crate::value::{IntoValues, Symbol, composed};

/// The name of a state, event, variable or label: a string, an [`Id`], or a variant of your own
/// enum. [`names!`](crate::names) declares such an enum.
pub trait Name {
    /// The name as a machine spells it.
    fn name(&self) -> &str;

    /// The same as an [`Id`], if it is one. That spares the engine a search.
    fn id(&self) -> Option<&Id> {
        None
    }
}

impl Name for str {
    fn name(&self) -> &str {
        self
    }
}

impl Name for String {
    fn name(&self) -> &str {
        self
    }
}

impl<N: Name + ?Sized> Name for &N {
    fn name(&self) -> &str {
        (**self).name()
    }

    #[inline]
    fn id(&self) -> Option<&Id> {
        (**self).id()
    }
}

/// Declares an enum whose variants are [`Name`]s.
///
/// ```
/// ethogram::names! {
///     pub enum Door { Open, Closed }
/// }
/// assert_eq!(ethogram::Name::name(&Door::Open), "Open");
/// assert_eq!(Door::from_name("Closed"), Some(Door::Closed));
/// ```
#[macro_export]
macro_rules! names {
    ($(
        $(#[$meta:meta])*
        $visibility:vis enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident),* $(,)? }
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility enum $name { $($(#[$variant_meta])* $variant),* }

        impl $name {
            /// The variant with this name.
            #[allow(dead_code)]
            $visibility fn from_name(name: &str) -> ::core::option::Option<Self> {
                [$(Self::$variant),*].into_iter().find(|it| $crate::Name::name(it) == name)
            }
        }

        impl $crate::Name for $name {
            fn name(&self) -> &str {
                match *self { $(Self::$variant => ::core::stringify!($variant)),* }
            }
        }
    )*};
}

/// A name that was looked up once, for a hot path. It is faster than a string with the machine
/// that it came from, and works like a string with any other.
#[derive(Clone, Debug)]
pub struct Id {
    name: Arc<str>,
    symbol: Symbol,
    /// Where it is in the machine that it came from.
    index: u32,
}

impl Id {
    pub(crate) fn new(name: Arc<str>, index: u32) -> Self {
        Self { symbol: Symbol::of(&name), name, index }
    }
}

impl Name for Id {
    fn name(&self) -> &str {
        &self.name
    }

    #[inline]
    fn id(&self) -> Option<&Id> {
        Some(self)
    }
}

/// A name with its type erased, so that the code which looks it up is compiled once.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    /// As it was given. The symbol is that of its [`composed`] form.
    pub text: &'a str,
    pub symbol: Symbol,
    /// Where to look first.
    pub hint: u32,
}

impl<'a> Key<'a> {
    #[inline]
    pub fn of(name: &'a (impl Name + ?Sized)) -> Self {
        match name.id() {
            Some(id) => Self { text: &id.name, symbol: id.symbol, hint: id.index },
            None => {
                let text = name.name();
                Self { text, symbol: Symbol::of(&composed(text)), hint: u32::MAX }
            }
        }
    }
}

pub(crate) mod sealed {
    use super::{Arc, IntoValues, Name};

    pub trait Names {
        fn names(self) -> Vec<Arc<str>>;
    }

    pub trait Message {
        fn split(self) -> (impl Name, impl IntoValues);
    }

    pub trait Destination {
        fn state(&self) -> &impl Name;
        fn label(&self) -> Option<&str>;
    }
}

/// One [`Name`], or an array, slice or `Vec` of them.
pub trait Names: sealed::Names {}

impl<N: sealed::Names> Names for N {}

impl<N: Name> sealed::Names for N {
    fn names(self) -> Vec<Arc<str>> {
        vec![composed(self.name()).into()]
    }
}

impl<N: Name> sealed::Names for &[N] {
    fn names(self) -> Vec<Arc<str>> {
        self.iter().map(|name| composed(name.name()).into()).collect()
    }
}

impl<N: Name, const COUNT: usize> sealed::Names for [N; COUNT] {
    fn names(self) -> Vec<Arc<str>> {
        self.as_slice().names()
    }
}

impl<N: Name> sealed::Names for Vec<N> {
    fn names(self) -> Vec<Arc<str>> {
        self.as_slice().names()
    }
}

/// An event to send: a [`Name`], or a pair of a name and its payload, as in `("hit", 10.0)` or
/// `("hurt", (10.0, attacker))`.
pub trait Message: sealed::Message {}

impl<M: sealed::Message> Message for M {}

impl<N: Name> sealed::Message for N {
    fn split(self) -> (impl Name, impl IntoValues) {
        (self, ())
    }
}

impl<N: Name, P: IntoValues> sealed::Message for (N, P) {
    fn split(self) -> (impl Name, impl IntoValues) {
        self
    }
}

/// A state to enter: its [`Name`], or a pair of that and the label to start at, which may be an
/// `Option`.
pub trait Destination: sealed::Destination {}

impl<D: sealed::Destination> Destination for D {}

impl<N: Name> sealed::Destination for N {
    fn state(&self) -> &impl Name {
        self
    }

    fn label(&self) -> Option<&str> {
        None
    }
}

impl<N: Name, L: Name> sealed::Destination for (N, L) {
    fn state(&self) -> &impl Name {
        &self.0
    }

    fn label(&self) -> Option<&str> {
        Some(self.1.name())
    }
}

impl<N: Name, L: Name> sealed::Destination for (N, Option<L>) {
    fn state(&self) -> &impl Name {
        &self.0
    }

    fn label(&self) -> Option<&str> {
        self.1.as_ref().map(Name::name)
    }
}
