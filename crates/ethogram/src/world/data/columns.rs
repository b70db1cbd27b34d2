//! Agents' variables, a column for each number, so that one instruction can sweep many agents.

use super::{Rows, Texts};
use crate::error::Error;
use crate::name::Key;
use crate::program::{Definition, Layout, Variable};
use crate::storage::{Aligned, clone_in_place};
use crate::typed::TIME_SCALE;
use crate::value::FromValue;
use crate::value::{Agent, Handle, Symbol, Type, Word};

#[derive(Debug, Default)]
pub(crate) struct Columns {
    /// The bits of floats and of vectors' components, and bools as all ones or all zeros.
    pub narrow: Vec<Aligned<u32>>,
    /// Ints, durations, and the bits of symbols and handles.
    pub wide: Vec<Aligned<i64>>,
}

clone_in_place!(Columns { nested: narrow, wide; });

impl Columns {
    pub fn new(layout: &Layout) -> Self {
        Self {
            narrow: vec![Aligned::default(); layout.narrow_columns as usize],
            wide: vec![Aligned::default(); layout.wide_columns as usize],
        }
    }

    /// A column may be longer than its table, since a batch works on whole blocks.
    pub fn grow_to(&mut self, rows: usize) {
        self.narrow.iter_mut().for_each(|column| column.grow_to(rows));
        self.wide.iter_mut().for_each(|column| column.grow_to(rows));
    }

    pub fn retain_rows(&mut self, keep: &[bool]) {
        self.narrow.iter_mut().for_each(|column| column.retain_rows(keep));
        self.wide.iter_mut().for_each(|column| column.retain_rows(keep));
    }

    #[inline]
    pub fn get(&self, variable: &Variable, row: usize) -> Word {
        let mut word = Word::Nothing;
        self.load(variable.column as usize, variable.ty, row, &mut word);
        word
    }

    /// To give the word instead would have it written in the parts that all types have in common.
    #[inline(always)]
    pub fn load(&self, column: usize, ty: Type, row: usize, to: &mut Word) {
        let float = |component: usize| f32::from_bits(self.narrow[column + component][row]);
        let bits = || self.wide[column][row];
        match ty {
            Type::Float => *to = Word::Float(float(0)),
            Type::Bool => *to = Word::Bool(self.narrow[column][row] != 0),
            Type::Vec2 => *to = Word::Vec2([float(0), float(1)]),
            Type::Vec3 => *to = Word::Vec3([float(0), float(1), float(2)]),
            Type::Int => *to = Word::Int(bits()),
            Type::Duration => *to = Word::Duration(bits()),
            Type::Text | Type::Enum(_) => *to = Word::Text(Symbol(bits() as u64)),
            Type::Agent => *to = Word::Agent(Agent::from_bits(bits() as u64)),
            Type::List(_) | Type::Map(_) | Type::Record(_) => {
                *to = Word::Collection(Handle(bits() as u64))
            }
            Type::Nothing => *to = Word::Nothing,
        }
    }

    /// `word` is of the variable's type.
    #[inline]
    pub fn set(&mut self, variable: &Variable, row: usize, word: Word) {
        self.set_column(variable.column as usize, row, &word);
    }

    #[inline(always)]
    pub fn set_column(&mut self, column: usize, row: usize, word: &Word) {
        let mut float =
            |component: usize, value: f32| self.narrow[column + component][row] = value.to_bits();
        match *word {
            Word::Float(value) => float(0, value),
            Word::Bool(value) => self.narrow[column][row] = if value { !0 } else { 0 },
            Word::Vec2([x, y]) => {
                float(0, x);
                float(1, y)
            }
            Word::Vec3([x, y, z]) => {
                float(0, x);
                float(1, y);
                float(2, z)
            }
            Word::Int(value) | Word::Duration(value) => self.wide[column][row] = value,
            Word::Text(symbol) => self.wide[column][row] = symbol.0 as i64,
            Word::Agent(agent) => self.wide[column][row] = agent.map_or(0, Agent::to_bits) as i64,
            Word::Collection(handle) => self.wide[column][row] = handle.0 as i64,
            Word::Nothing => {}
        }
    }
}

impl Rows {
    /// A variable, or else the `time_scale`.
    #[inline]
    pub fn read<T: FromValue>(
        &self,
        definition: &Definition,
        row: usize,
        key: Key<'_>,
        texts: &Texts,
    ) -> Result<T, Error> {
        let word = match definition.find_variable(key) {
            Ok((_, variable)) => self.variables.get(variable, row),
            Err(_) if key.text == TIME_SCALE => Word::Float(self.tempos.value(row).scale),
            Err(error) => return Err(error),
        };
        texts.read(word, key.text)
    }
}
