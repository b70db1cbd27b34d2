//! Reading and writing one variable of many agents, with its name looked up once for each table.

use super::engine::Engine;
use crate::error::Error;
use crate::name::{Key, Name};
use crate::value::{Agent, FromValue, IntoValue};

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
        let seat = self.seat(agent)?;
        let (index, table) =
            (self.find_known(seat.table, name, known)?, &self.tables[seat.table as usize]);
        let variable = &table.definition.program().variables[index];
        self.common
            .texts
            .read(table.rows.variables.get(variable, seat.row as usize), &variable.name)
    }

    #[inline]
    pub fn set_known(
        &mut self,
        agent: Agent,
        name: &impl Name,
        value: impl IntoValue,
        known: &mut Known,
    ) -> Result<(), Error> {
        let seat = self.seat(agent)?;
        let (index, table) =
            (self.find_known(seat.table, name, known)?, &mut self.tables[seat.table as usize]);
        let (variable, word) = (
            &table.definition.program().variables[index],
            self.common.texts.word(value.into_value()),
        );
        let word =
            table.definition.expect(word, variable.ty, format_args!("`{}`", variable.name))?;
        table.rows.variables.set(variable, seat.row as usize, word);
        Ok(())
    }
}
