//! A context as bytes: MessagePack, with the names of its fields and variants, and then its [`Sign`]s.
//!
//! Types are asked for their human-readable form. Inside a tagged enum or a flattened struct serde
//! reads no other, so an address or a set of flags there would save and never load.

use rmp_serde::{Deserializer, Serializer, decode};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_ignored::Path;

use super::survey::{self, Sign};
use crate::limits::CONTEXT_NESTING;
use crate::runtime::Decoded;

pub(super) fn write(context: &impl Serialize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let mut serializer = Serializer::new(&mut bytes).with_struct_map().with_human_readable();
    let signs = survey::signs(context).map_err(|error| error.to_string())?;
    context.serialize(&mut serializer).map_err(|error| error.to_string())?;
    bytes.extend(signs.as_flattened());
    scan(&bytes).map(|()| bytes)
}

pub(super) fn read<T: DeserializeOwned + 'static>(
    bytes: &[u8],
    ignored: &mut Vec<String>,
) -> Decoded {
    scan(bytes)?;
    let mut deserializer = Deserializer::from_read_ref(bytes).with_human_readable();
    let context = serde_ignored::deserialize::<_, _, T>(&mut deserializer, |path| {
        ignored.push(if let Path::Map { key, .. } = path { key } else { path.to_string() });
    });
    Ok(Box::new(context.map_err(|error| error.to_string())?))
}

pub(super) fn read_postcard<T: DeserializeOwned + 'static>(bytes: &[u8]) -> Decoded {
    match postcard::take_from_bytes::<T>(bytes) {
        Ok((context, [])) => Ok(Box::new(context)),
        Ok(_) => Err("it holds more than that type does".into()),
        Err(error) => Err(error.to_string()),
    }
}

/// Checks that the bytes are one value, whose lengths are true and whose depth is within the limit.
/// A type's own reading may trust a length, and rmp-serde does not count the depth of its enums.
fn scan(mut bytes: &[u8]) -> Result<(), String> {
    let mut deserializer = Deserializer::new(&mut bytes);
    deserializer.set_max_depth(CONTEXT_NESTING + 1);
    match IgnoredAny::deserialize(&mut deserializer) {
        Ok(_) if bytes.len().is_multiple_of(size_of::<Sign>()) => Ok(()),
        Err(decode::Error::DepthLimitExceeded) => {
            Err(format!("it is nested more than {CONTEXT_NESTING} deep"))
        }
        _ => Err("its bytes are damaged".into()),
    }
}
