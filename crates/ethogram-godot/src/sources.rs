//! The files of a behaviour, kept as the bytes that were on disk.
//!
//! An export leaves out what is not a resource, so a behaviour holds all that it imports. A file
//! that could not be read is there too, as `null`, so that the editor notices when it appears.

use ethogram::{Import, Library, Source};
use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::prelude::*;

use crate::report::Result;
use crate::runtime::Host;

/// The library refuses more, and says so. This keeps a huge file from being read first.
const LARGEST: u64 = 64 << 20;

pub fn read(path: &str) -> Variant {
    let Some(mut file) = FileAccess::open(path, ModeFlags::READ) else { return Variant::nil() };
    let length = file.get_length().min(LARGEST);
    file.get_buffer(length as i64).to_variant()
}

/// `contents` gives the bytes of a file, or `null`.
pub fn load(file: &str, mut contents: impl FnMut(&str) -> Variant) -> Result<Library<Host>> {
    let root =
        decode(file, &contents(file)).map_err(|why| format!("cannot read `{file}`: {why}"))?;
    let import = |import: &Import<'_>| match import.is_module() {
        true => Err("the only module in Godot is `engine`".into()),
        false => decode(&import.path(), &contents(&import.path())),
    };
    Ok(Library::load([root], import)?)
}

fn decode(path: &str, contents: &Variant) -> Result<Source> {
    // The crate converts anything to a packed array, even `null`.
    if contents.is_nil() {
        return Err("there is no such file".into());
    }
    let bytes = contents.to::<PackedByteArray>();
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes.as_slice());
    // UTF-16 with no mark is often valid UTF-8, with a NUL beside each letter.
    if is_malformed || text.contains('\0') {
        return Err(
            "it is neither UTF-8 nor UTF-16 with a byte-order mark; save it as UTF-8".into()
        );
    }
    Ok(Source::new(path, text))
}
