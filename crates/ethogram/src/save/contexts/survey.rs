//! Goes through a context for what MessagePack cannot tell apart.
//!
//! `Some(None)` and `Some(())` would read as `None`, and are refused. An `i128` and a `u128` are the
//! same 16 bytes, so the sign of each that has its top bit set is noted.

use std::cell::RefCell;

use rmp_serde::encode::Error;
use serde::ser::{self, Error as _, Serialize};

/// A byte that is 1 if the number is negative, and then the number as MessagePack has it.
pub(super) type Sign = [u8; 17];

pub(super) fn signs(context: &impl Serialize) -> Result<Vec<Sign>, Error> {
    let signs = RefCell::default();
    context.serialize(Survey(&signs))?;
    Ok(signs.into_inner())
}

/// Writes nothing, and says whether a value would be written as MessagePack's nil.
#[derive(Clone, Copy)]
struct Survey<'a>(&'a RefCell<Vec<Sign>>);

impl Survey<'_> {
    fn wide(self, is_negative: bool, bytes: [u8; 16]) -> Result<bool, Error> {
        let mut sign = [u8::from(is_negative); 17];
        sign[1..].copy_from_slice(&bytes);
        self.0.borrow_mut().extend((bytes[0] >= 0x80).then_some(sign));
        Ok(false)
    }
}

macro_rules! plain {
    ($result:ty = $value:expr; $($method:ident($($argument:ty),*))*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<$result, Error> {
            Ok($value(self))
        }
    )*};
}

type Name = &'static str;

impl ser::Serializer for Survey<'_> {
    type Ok = bool;
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    plain! { bool = |_| true; serialize_none() serialize_unit() }
    plain! { bool = |_| false;
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_bool(bool) serialize_f32(f32) serialize_f64(f64) serialize_char(char)
        serialize_str(&str) serialize_bytes(&[u8])
        serialize_unit_struct(Name) serialize_unit_variant(Name, u32, Name)
    }
    plain! { Self = |it| it;
        serialize_seq(Option<usize>) serialize_map(Option<usize>) serialize_tuple(usize)
        serialize_tuple_struct(Name, usize) serialize_tuple_variant(Name, u32, Name, usize)
        serialize_struct(Name, usize) serialize_struct_variant(Name, u32, Name, usize)
    }

    fn serialize_i128(self, number: i128) -> Result<bool, Error> {
        self.wide(number < 0, number.to_be_bytes())
    }

    fn serialize_u128(self, number: u128) -> Result<bool, Error> {
        self.wide(false, number.to_be_bytes())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<bool, Error> {
        let why =
            "a `Some(None)` or `Some(())` in it would load as `None`; use an enum or a `bool`";
        if value.serialize(self)? { Err(Error::custom(why)) } else { Ok(false) }
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: Name,
        value: &T,
    ) -> Result<bool, Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        _: Name,
        value: &T,
    ) -> Result<bool, Error> {
        value.serialize(self).map(|_| false)
    }
}

macro_rules! compound {
    ($($kind:ident { $($method:ident($($name:ty)?))* })*) => {$(
        impl ser::$kind for Survey<'_> {
            type Ok = bool;
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? part: &T) -> Result<(), Error> {
                part.serialize(*self).map(drop)
            })*

            plain! { bool = |_| false; end() }
        }
    )*};
}

compound! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(Name) }
    SerializeStructVariant { serialize_field(Name) }
}
