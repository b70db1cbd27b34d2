//! Reading and writing variables by name, which for many agents is looked up once for each table.

use super::Engine;
use crate::error::Error;
use crate::name::{Key, Name};
use crate::storage::prefetch_item;
use crate::value::{Agent, FromValue, IntoValue, Value};

/// The table of the last agent, and the variable's index there.
type Known = Option<(u32, u32)>;

impl Engine {
    #[inline(always)]
    fn find_known(&self, table: u32, name: &impl Name, known: &mut Known) -> Result<usize, Error> {
        let index = match *known {
            Some((last, index)) if last == table => index,
            _ => self.tables[table as usize].definition.find_variable(Key::of(name))?.0,
        };
        *known = Some((table, index));
        Ok(index as usize)
    }

    #[inline]
    pub fn get_known<T: FromValue>(
        &self,
        agent: Agent,
        name: &impl Name,
        known: &mut Known,
    ) -> Result<T, Error> {
        let location = self.locate(agent)?;
        let (index, table) =
            (self.find_known(location.table, name, known)?, &self.tables[location.table as usize]);
        let variable = &table.definition.program().variables[index];
        self.common
            .texts
            .read(table.rows.variables.get(variable, location.row as usize), &variable.name)
    }

    pub fn set(&mut self, agent: Agent, key: Key<'_>, value: Value) -> Result<(), Error> {
        let takes_memory = matches!(value, Value::Text(_)) || value.ty().is_collection();
        self.actor(self.locate(agent)?).set_variable(key, value)?;
        if takes_memory {
            self.tidy_texts();
        }
        Ok(())
    }

    /// Takes a few at a time, so that handles which lie far apart are looked up side by side.
    pub fn set_each<T: IntoValue>(
        &mut self,
        name: &impl Name,
        values: impl Iterator<Item = (Agent, T)>,
    ) -> Result<(), Error> {
        let (mut values, mut known) = (values.fuse(), None);
        loop {
            let few: [_; 16] = std::array::from_fn(|_| values.next());
            let is_last = few[few.len() - 1].is_none();
            for (agent, _) in few.iter().flatten() {
                prefetch_item(&self.common.directory.slots, agent.slot as usize);
            }
            for (agent, value) in few.into_iter().flatten() {
                self.set_known(agent, name, value, &mut known)?;
            }
            if is_last {
                self.tidy_texts();
                return Ok(());
            }
        }
    }

    #[inline]
    fn set_known(
        &mut self,
        agent: Agent,
        name: &impl Name,
        value: impl IntoValue,
        known: &mut Known,
    ) -> Result<(), Error> {
        let location = self.locate(agent)?;
        let index = self.find_known(location.table, name, known)?;
        self.actor(location).set_variable_at(index, value.into_value())
    }
}
