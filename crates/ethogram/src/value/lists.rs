//! Several values at once: the arguments of a call, or the payload of an event.

#![expect(private_interfaces, private_bounds, reason = "users cannot name the sealed traits")]

use super::{FromValue, Holder, IntoValue, Shape, Type, Value, Word};

pub(crate) mod sealed {
    use super::{Holder, Shape, Type, Value, Word};

    pub trait Give {
        fn give(self, each: &mut dyn FnMut(Value));
    }

    pub trait Take: Sized {
        /// `None` for a list of any length.
        const TYPES: Option<&[Option<Type>]>;

        fn shapes() -> Option<Vec<Shape>>;

        /// Ignores values past those that it needs.
        fn take(words: &[Word], holder: &impl Holder) -> Option<Self>;
    }
}

/// Values to hand to a machine: `()`, one [`IntoValue`], a tuple of them, or a `Vec` or slice of
/// [`Value`](enum@Value)s.
pub trait IntoValues: sealed::Give {}

/// Values to read from a machine: `()`, one [`FromValue`], a tuple of them, or a `Vec<Value>`,
/// which takes any.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read from a machine",
    note = "take `()`, one value or a tuple; a text is a `String` or an `Arc<str>`, and not a `&str`"
)]
pub trait FromValues: sealed::Take {}

impl<T: sealed::Give> IntoValues for T {}
impl<T: sealed::Take> FromValues for T {}

impl<T: IntoValue> sealed::Give for T {
    fn give(self, each: &mut dyn FnMut(Value)) {
        each(self.into_value());
    }
}

impl<T: FromValue> sealed::Take for T {
    const TYPES: Option<&[Option<Type>]> = Some(&[T::TYPE]);

    fn shapes() -> Option<Vec<Shape>> {
        Some(vec![T::shape()])
    }

    #[inline(always)]
    fn take(words: &[Word], holder: &impl Holder) -> Option<Self> {
        Value::read(*words.first()?, holder)
    }
}

impl sealed::Give for Vec<Value> {
    fn give(self, each: &mut dyn FnMut(Value)) {
        self.into_iter().for_each(each);
    }
}

impl sealed::Give for &[Value] {
    fn give(self, each: &mut dyn FnMut(Value)) {
        self.iter().cloned().for_each(each);
    }
}

impl sealed::Take for Vec<Value> {
    const TYPES: Option<&[Option<Type>]> = None;

    fn shapes() -> Option<Vec<Shape>> {
        None
    }

    fn take(words: &[Word], holder: &impl Holder) -> Option<Self> {
        Some(words.iter().map(|&word| Value::of(word, holder)).collect())
    }
}

macro_rules! tuples {
    ($(($($index:tt $part:ident),*))*) => {$(
        impl<$($part: IntoValue),*> sealed::Give for ($($part,)*) {
            fn give(self, _each: &mut dyn FnMut(Value)) {
                $(_each(self.$index.into_value());)*
            }
        }

        impl<$($part: FromValue),*> sealed::Take for ($($part,)*) {
            const TYPES: Option<&[Option<Type>]> = Some(&[$($part::TYPE),*]);

            fn shapes() -> Option<Vec<Shape>> {
                Some(vec![$($part::shape()),*])
            }

            #[inline(always)]
            fn take(_words: &[Word], _holder: &impl Holder) -> Option<Self> {
                Some(($(Value::read::<$part>(*_words.get($index)?, _holder)?,)*))
            }
        }
    )*};
}

tuples! {
    ()
    (0 A)
    (0 A, 1 B)
    (0 A, 1 B, 2 C)
    (0 A, 1 B, 2 C, 3 D)
    (0 A, 1 B, 2 C, 3 D, 4 E)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H)
}
