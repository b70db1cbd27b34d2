//! Runs the command as a user does, and compares all that it prints.

mod check;
mod files;
mod fmt;
mod folder;
mod graph;
mod import;
mod manual;
mod run;
mod saves;
mod scenes;
mod studio;
mod test;
