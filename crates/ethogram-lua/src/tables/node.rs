//! Reads tables that a script wrote.
//!
//! A mistake is noted with its path and the reading goes on, so that one error lists them all. A
//! field that nothing asked for is a mistake too, which is how a misspelt one is caught.

use std::cell::{Cell, RefCell};
use std::fmt::Display;

use mlua::prelude::*;

use crate::boundary::{Text, describe, failure, unexpected};

/// Enough for the engine's 64 levels of states, and the end of a table that holds itself.
const DEEPEST: usize = 140;
/// Tables may be shared, so a few lines can stand for more than would ever be read to the end.
const MOST_TABLES: usize = 1_000_000;
/// How many mistakes an error lists.
const MOST_MISTAKES: usize = 20;

#[derive(Default)]
pub struct Mistakes {
    found: RefCell<Vec<String>>,
    tables: Cell<usize>,
}

pub struct Node<'a> {
    lua: &'a Lua,
    mistakes: &'a Mistakes,
    table: LuaTable,
    path: String,
    depth: usize,
    asked: RefCell<Vec<&'static str>>,
    has_read_items: Cell<bool>,
    has_read_entries: Cell<bool>,
}

/// A value inside a table, with its path.
pub struct Part<'a, 'n> {
    parent: &'n Node<'a>,
    path: String,
    pub value: LuaValue,
}

impl<'a> Node<'a> {
    fn new(
        lua: &'a Lua,
        mistakes: &'a Mistakes,
        table: LuaTable,
        path: String,
        depth: usize,
    ) -> Self {
        let (asked, has_read_items, has_read_entries) = Default::default();
        Self { lua, mistakes, table, path, depth, asked, has_read_items, has_read_entries }
    }

    pub fn required(
        lua: &'a Lua,
        mistakes: &'a Mistakes,
        name: &str,
        value: LuaValue,
    ) -> LuaResult<Self> {
        match value {
            LuaValue::Table(table) => Ok(Self::new(lua, mistakes, table, name.into(), 0)),
            _ => Err(unexpected(&format!("a table for the {name}"), &value)),
        }
    }

    pub fn optional(
        lua: &'a Lua,
        mistakes: &'a Mistakes,
        name: &str,
        value: LuaValue,
    ) -> LuaResult<Self> {
        let value = if value.is_nil() { LuaValue::Table(lua.create_table()?) } else { value };
        Self::required(lua, mistakes, name, value)
    }

    /// Ends the reading of this table, and of all that were read before it.
    pub fn finish(self) -> LuaResult<()> {
        let mistakes = self.mistakes;
        drop(self);
        let found = mistakes.found.take();
        if found.is_empty() { Ok(()) } else { Err(failure(found.join("\n"))) }
    }

    fn note(&self, path: &str, message: impl Display) {
        let mut found = self.mistakes.found.borrow_mut();
        if found.len() < MOST_MISTAKES {
            found.push(format!("{path}: {message}"));
        }
    }

    pub fn mistake(&self, message: impl Display) {
        self.note(&self.path, message);
    }

    fn child(&self, path: String, value: LuaResult<LuaValue>) -> Option<Part<'a, '_>> {
        let value = value.map_err(|error| self.note(&path, describe(error))).ok()?;
        (!value.is_nil()).then_some(Part { parent: self, path, value })
    }

    pub fn part(&self, key: &'static str) -> Option<Part<'a, '_>> {
        self.asked.borrow_mut().push(key);
        match self.table.get(key) {
            Ok(LuaValue::Nil) => None,
            value => self.child(format!("{}.{key}", self.path), value),
        }
    }

    pub fn get<T: FromLua>(&self, key: &'static str) -> Option<T> {
        self.part(key)?.get()
    }

    pub fn flag(&self, key: &'static str) -> bool {
        self.get(key).unwrap_or(false)
    }

    pub fn node(&self, key: &'static str) -> Option<Self> {
        self.part(key)?.node()
    }

    /// The tables in the list under a key.
    pub fn list(&self, key: &'static str) -> Vec<Self> {
        self.node(key).iter().flat_map(|list| list.items().filter_map(|it| it.node())).collect()
    }

    /// Its list part.
    pub fn items(&self) -> impl Iterator<Item = Part<'a, '_>> {
        self.has_read_items.set(true);
        (1..=self.table.raw_len()).filter_map(|index| {
            let path = format!("{}[{index}]", self.path);
            match self.table.raw_get(index) {
                Ok(LuaValue::Nil) => self.child(path, Err(failure("the list has a hole"))),
                value => self.child(path, value),
            }
        })
    }

    /// Its named fields, sorted, since `pairs` has another order in each run.
    pub fn entries(&self) -> impl Iterator<Item = (String, Part<'a, '_>)> {
        self.has_read_entries.set(true);
        let names =
            self.table.pairs::<Text, LuaValue>().flatten().map(|(name, _)| name.to_string());
        let mut names = Vec::from_iter(names);
        names.sort();
        names.into_iter().filter_map(|name| {
            let part = self.child(format!("{}.{name}", self.path), self.table.raw_get(&*name))?;
            Some((name, part))
        })
    }
}

impl Drop for Node<'_> {
    fn drop(&mut self) {
        let items = if self.has_read_items.get() { self.table.raw_len() } else { 0 };
        let is_read = |key: &LuaValue| match key.as_string().and_then(|it| it.to_str().ok()) {
            Some(key) => self.has_read_entries.get() || self.asked.borrow().contains(&&*key),
            None => key.as_usize().is_some_and(|index| (1..=items).contains(&index)),
        };
        let keys = self.table.pairs::<LuaValue, LuaValue>().flatten().map(|(key, _)| key);
        let unread =
            keys.filter(|key| !is_read(key)).map(|key| key.to_string().unwrap_or_default());
        let mut unread = Vec::from_iter(unread);
        unread.sort();
        unread.iter().for_each(|key| self.mistake(format_args!("unexpected field `{key}`")));
    }
}

impl<'a> Part<'a, '_> {
    pub fn check<T>(&self, result: LuaResult<T>) -> Option<T> {
        result.map_err(|error| self.parent.note(&self.path, describe(error))).ok()
    }

    pub fn get<T: FromLua>(&self) -> Option<T> {
        self.read(|lua, value| T::from_lua(value.clone(), lua))
    }

    pub fn read<T>(&self, convert: impl FnOnce(&Lua, &LuaValue) -> LuaResult<T>) -> Option<T> {
        self.check(convert(self.parent.lua, &self.value))
    }

    pub fn node(&self) -> Option<Node<'a>> {
        let Node { lua, mistakes, depth, .. } = *self.parent;
        mistakes.tables.set(mistakes.tables.get() + 1);
        let table = match &self.value {
            // Nothing more would be reported, and a table that holds itself twice has no end.
            _ if mistakes.found.borrow().len() == MOST_MISTAKES => return None,
            _ if depth == DEEPEST => Err(failure("the tables nest too deeply, or hold themselves")),
            _ if mistakes.tables.get() > MOST_TABLES => {
                Err(failure(format_args!("there are more than {MOST_TABLES} tables")))
            }
            LuaValue::Table(table) => Ok(table.clone()),
            other => Err(unexpected("a table", other)),
        };
        Some(Node::new(lua, mistakes, self.check(table)?, self.path.clone(), depth + 1))
    }

    /// A name, or a list of them.
    pub fn names(&self) -> Vec<String> {
        let name = |part: &Part| part.get::<Text>().map(|name| name.to_string());
        match self.value {
            LuaValue::Table(_) => {
                self.node().iter().flat_map(|it| it.items().filter_map(|it| name(&it))).collect()
            }
            _ => Vec::from_iter(name(self)),
        }
    }
}
