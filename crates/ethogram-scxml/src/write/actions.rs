//! Executable content. A stand-in replaces an expression that is refused, so that the library can
//! still check all the rest.

use super::{Line, Writer};
use crate::document::{Action, Expression, Text};
use crate::expression::{Code, Form, Translator, Type};
use crate::problem::{BAD_EXPRESSION, INVALID, quoted};

impl Writer<'_, '_> {
    pub(super) fn expression<T>(
        &mut self,
        written: &Expression,
        convert: impl FnOnce(Code) -> Result<T, String>,
    ) -> Option<T> {
        let code = Translator::new(self.document, self.scope).translate(written);
        self.accept(written, code.and_then(convert))
    }

    pub(super) fn accept<T>(
        &mut self,
        written: &Expression,
        result: Result<T, String>,
    ) -> Option<T> {
        let refuse = |reason| {
            let message = format!("in {}: {reason}", quoted(&written.text));
            self.report.error(BAD_EXPRESSION, written.at, message);
        };
        result.map_err(refuse).ok()
    }

    pub(super) fn condition(&mut self, written: &Expression) -> String {
        let code = Translator::new(self.document, self.scope).condition(written);
        self.accept(written, code).map_or("false".into(), |code| code.text)
    }

    /// A value for a variable.
    pub(super) fn stored(&mut self, variable: usize, written: &Expression) -> Option<String> {
        let variables = &self.scope.variables;
        let holder = &variables[variable];
        self.expression(written, |code| match (&code.form, code.ty) {
            // A list is copied, where both would have one array.
            (&Form::Variable(other), Type::List(_))
                if holder.is_changed_in_place || variables[other].is_changed_in_place =>
            {
                Err("to share an array whose items are assigned is not supported; copy it with \
                     `[].concat(..)`"
                    .into())
            }
            _ => fit(code, &holder.name, holder.ty),
        })
    }

    pub(super) fn actions(&mut self, actions: &[Action]) -> Vec<Line> {
        actions.iter().filter_map(|action| self.action(action)).flatten().collect()
    }

    fn action(&mut self, action: &Action) -> Option<Vec<Line>> {
        match action {
            _ if self.is_full() => None,
            Action::Send(send) => Some(self.send(send)),
            Action::Cancel(at, id) => Some(self.cancel(*at, id)),
            Action::Log { at, label, value } => {
                let label = label.as_ref().and_then(|it| Code::string(&it.text).in_text().ok());
                let value = value.as_ref().and_then(|value| self.expression(value, Code::in_text));
                let text = Vec::from_iter(label.into_iter().chain(value)).join(": ");
                Some(vec![self.line(*at, format!("log \"{text}\""))])
            }
            Action::Assign { id, index, value } => {
                let Some(&variable) = self.scope.data.get(&*id.text) else {
                    let message = format!("{} is not the id of any <data>", quoted(&id.text));
                    self.report.error(INVALID, id.at, message);
                    return None;
                };
                let name = &self.scope.variables[variable].name;
                let text = match index {
                    None => format!("{name} = {}", self.stored(variable, value)?),
                    Some(index) => self.assign_item(variable, index, value)?,
                };
                Some(vec![self.line(value.at, text)])
            }
            Action::If(branches) => {
                let arms = branches.iter().map(|branch| {
                    let condition = branch.condition.as_ref().map(|it| self.condition(it));
                    (branch.at, condition, self.actions(&branch.actions))
                });
                let arms = arms.collect();
                Some(self.branches(arms))
            }
            Action::Foreach { array, item, index, actions } => {
                let body = self.actions(actions);
                self.foreach(array, item, index.as_ref(), body)
            }
        }
    }

    /// To assign just past the end makes an array longer.
    fn assign_item(
        &mut self,
        array: usize,
        index: &Expression,
        value: &Expression,
    ) -> Option<String> {
        let array = Translator::new(self.document, self.scope).variable(array);
        let (name, item) = (&array.text, self.accept(index, array.item_type())?);
        let index = self.expression(index, Code::index)?.text;
        let (value, length) =
            (self.expression(value, |it| fit(it, name, item))?, format!("len({name})"));
        let add = format!("{name}.add({value})");
        Some(match index == length {
            true => add,
            false => {
                format!("if {index} == {length} {{ {add} }} else {{ {name}[{index}] = {value} }}")
            }
        })
    }

    /// The item and the index are data, which outlast the loop.
    fn foreach(
        &mut self,
        array: &Expression,
        item: &Text,
        index: Option<&Text>,
        body: Vec<Line>,
    ) -> Option<Vec<Line>> {
        let (at, scope) = (array.at, self.scope);
        let assign = |id: &Text, local: &str, ty| {
            let holder = &scope.variables[scope.data[&*id.text]];
            Ok(format!(
                "{} = {}",
                holder.name,
                fit(Code::atom(local, ty), &holder.name, holder.ty)?
            ))
        };
        let (list, ty) = self.expression(array, |it| Ok((it.text.clone(), it.item_type()?)))?;
        let (each, mut lines) = (self.names.like("each"), Vec::new());
        let mut steps = vec![self.accept(array, assign(item, &each, ty))?];
        if let Some(index) = index {
            let count = self.names.like("count");
            lines.push(self.line(at, format!("let {count} = 0")));
            steps.extend([
                self.accept(array, assign(index, &count, Type::Int))?,
                format!("{count} += 1"),
            ]);
        }
        let body = Vec::from_iter(steps.into_iter().map(|text| self.line(at, text)).chain(body));
        lines.extend(self.block(at, &format!("for {each} in {list}"), body));
        Some(lines)
    }
}

fn fit(code: Code, holder: &str, ty: Type) -> Result<String, String> {
    let code = code.value()?;
    if ty.widen(code.ty) != Some(ty) {
        let (holder, one, other) = (quoted(holder), ty.plural(), code.ty.plural());
        return Err(format!("{holder} cannot hold both {one} and {other}"));
    }
    Ok(code.widen(ty)?.text)
}
