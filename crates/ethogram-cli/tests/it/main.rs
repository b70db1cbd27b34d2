//! Runs the command as a user does, and compares all that it prints.

mod api;
mod check;
mod compat;
mod completions;
mod diff;
mod editors;
mod files;
mod fmt;
mod folder;
mod graph;
mod import;
mod lsp;
mod manual;
mod new;
mod run;
mod saves;
mod scenes;
mod studio;
mod test;
