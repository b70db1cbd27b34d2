//! Finding, reading and writing files, for Ethogram's own command and studio.
//!
//! This crate is internal. It has no public API, and anything in it may change in any release.

// Each error is a whole message that names its file.
mod drafts;
mod fence;
mod finding;
mod line_ends;
mod reader;
mod text;
mod writing;

pub use {
    drafts::{Company, check_scene},
    fence::Fence,
    finding::{SCENE, find, has_extension, is_machine_file, is_scene, is_scxml, scene_in, walk},
    line_ends::plain,
    reader::Reader,
    text::TextFile,
    writing::write,
};
