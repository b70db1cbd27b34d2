//! Refuses the one value that MessagePack would change: `Some(None)` and `Some(())` read as `None`.

use rmp_serde::encode::Error;
use serde::ser::{self, Error as _, Serialize};

pub(super) fn check(context: &impl Serialize) -> Result<(), Error> {
    context.serialize(IsNil).map(drop)
}

/// Writes nothing, and says whether a value would be written as MessagePack's nil.
struct IsNil;

macro_rules! plain {
    ($result:ty = $value:expr; $($method:ident($($argument:ty),*))*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<$result, Error> {
            Ok($value)
        }
    )*};
}

type Name = &'static str;

impl ser::Serializer for IsNil {
    type Ok = bool;
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    plain! { bool = true; serialize_none() serialize_unit() }
    plain! { bool = false;
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
        serialize_bool(bool) serialize_f32(f32) serialize_f64(f64) serialize_char(char)
        serialize_str(&str) serialize_bytes(&[u8])
        serialize_unit_struct(Name) serialize_unit_variant(Name, u32, Name)
    }
    plain! { Self = Self;
        serialize_seq(Option<usize>) serialize_map(Option<usize>) serialize_tuple(usize)
        serialize_tuple_struct(Name, usize) serialize_tuple_variant(Name, u32, Name, usize)
        serialize_struct(Name, usize) serialize_struct_variant(Name, u32, Name, usize)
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
        impl ser::$kind for IsNil {
            type Ok = bool;
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? part: &T) -> Result<(), Error> {
                part.serialize(Self).map(drop)
            })*

            plain! { bool = false; end() }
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
