//! The C# package: the wrapper as source, which is how Unity takes it, and the shared library.

use crate::c::shared_library;
use crate::dist::{Dist, Result};

pub fn build(dist: &Dist) -> Result {
    let (built, shared) = (dist.cargo_build(&["--package", "ethogram-c"])?, shared_library());
    dist.copy("bindings/csharp/Ethogram", "Ethogram")?;
    dist.copy(built.join(&shared), format!("Ethogram/{shared}"))
}
