//! Messages for Godot's output and debugger, which add the place in the script that led to them.

use std::fmt::Display;

use godot::global::{push_error, push_warning};
use godot::prelude::*;

/// GDScript has no exceptions, so every failure ends as text.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

pub fn error(message: impl Display) {
    push_error(&[message.to_string().to_variant()]);
}

pub fn warning(message: impl Display) {
    push_warning(&[message.to_string().to_variant()]);
}

/// Reports a failure, and gives nothing in its place.
pub fn checked<T>(result: Result<T>) -> Option<T> {
    result.map_err(error).ok()
}

/// The same, for a call that answers with one of Godot's codes.
pub fn status(result: Result) -> godot::global::Error {
    checked(result).map_or(godot::global::Error::FAILED, |()| godot::global::Error::OK)
}

/// A node as its user knows it.
pub fn place_of(node: &Node) -> String {
    if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() }
}

pub fn strings(items: impl IntoIterator<Item: AsRef<str>>) -> PackedStringArray {
    items.into_iter().map(|it| GString::from(it.as_ref())).collect()
}
