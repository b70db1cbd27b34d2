//! `.fsm` files as assets.
//!
//! The asset is one file's text, and its imports are followed when it is linked. Bevy's own
//! dependencies would not do: imports may form a cycle, and a loader that fails has no dependencies,
//! so nothing would notice when the import that broke it is mended.

use std::io;
use std::sync::Arc;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, LoadContext};
use bevy_reflect::TypePath;
use ethogram::Source;

/// The text of a `.fsm` file.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct Script {
    path: Arc<str>,
    text: Arc<str>,
}

impl Script {
    /// A script that is not from a file. Diagnostics call it `path`, and its imports are found as
    /// if that were its asset path.
    pub fn new(path: impl Into<Arc<str>>, text: impl Into<Arc<str>>) -> Self {
        Self { path: path.into(), text: text.into() }
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn source(&self) -> Source {
        Source::new(&*self.path, &*self.text)
    }

    /// Whether one is a clone of the other. It is asked in every frame, so it reads no text.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.text, &other.text)
    }
}

#[derive(TypePath)]
pub(crate) struct ScriptLoader;

impl AssetLoader for ScriptLoader {
    type Asset = Script;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> io::Result<Script> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        // UTF-16 with no mark is often valid UTF-8, with a NUL beside each letter.
        if is_malformed || text.contains('\0') {
            let message = "it is neither UTF-8 nor UTF-16 with a byte-order mark; save it as UTF-8";
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        Ok(Script::new(context.path().to_string(), text))
    }

    fn extensions(&self) -> &[&str] {
        &["fsm"]
    }
}
