//! What a machine declares, for an editor that lets a designer set it up.

use std::collections::BTreeSet;

use super::Machine;
use crate::host::Context;
use crate::program::{Op, SiteKind};
use crate::typed::{Body, ExprKind, Stmt, StmtKind};
use crate::value::{Type, Value};

impl<C: Context + ?Sized> Machine<C> {
    /// Its parameters, with the type of each, and its default if that is a constant.
    ///
    /// ```
    /// # #[cfg(feature = "lang")] {
    /// use ethogram::{Library, Type, Value};
    ///
    /// let source = "machine Orc(post: int, speed: float = 2 * 1.5, luck: int = random(1, 6)) { var x = 0 }";
    /// let orc = Library::<()>::parse("orc.fsm", source)?.link()?.get("Orc")?;
    /// assert_eq!(
    ///     Vec::from_iter(orc.parameters()),
    ///     [("post", Type::Int, None), ("speed", Type::Float, Some(Value::Float(3.0))), ("luck", Type::Int, None)]
    /// );
    /// # }
    /// # Ok::<(), ethogram::Error>(())
    /// ```
    pub fn parameters(&self) -> impl Iterator<Item = (&str, Type, Option<Value>)> {
        let parameters = self.definition.typed().variables.iter().filter(|it| it.parameter);
        parameters
            .map(|it| (&*it.name, it.ty, it.initial.as_ref().and_then(|it| self.constant(it))))
    }

    /// The `shared` values of its library, with the type of each.
    pub fn shared_values(&self) -> impl Iterator<Item = (&str, Type)> {
        self.definition.unit.module.shared.iter().map(|it| (&*it.name, it.ty))
    }

    /// The zero of a type of its library. That of a record has the defaults of its fields.
    pub fn zero(&self, ty: Type) -> Value {
        let module = &self.definition.unit.module;
        Value::of(module.zero(ty), module)
    }

    /// The names of the externs that its own code can reach, in the order of their declaration.
    ///
    /// ```
    /// # #[cfg(feature = "lang")] {
    /// let source = "
    ///     extern fn hum(); extern action walk(); extern fn bark()
    ///     fn idle() { hum() }
    ///     machine Man { run { await walk(); idle() } }
    ///     machine Dog { enter { bark() } }";
    /// let library = ethogram::Library::<()>::parse("park.fsm", source)?;
    /// let library = library.function("hum", |_, _, ()| ()).function("bark", |_, _, ()| ());
    /// let man = library.action("walk", |_, _, ()| ()).link()?.get("Man")?;
    /// assert_eq!(Vec::from_iter(man.externs()), ["hum", "walk"]);
    /// # }
    /// # Ok::<(), ethogram::Error>(())
    /// ```
    pub fn externs(&self) -> impl Iterator<Item = &str> {
        let (program, module) = (self.definition.program(), &self.definition.unit.module);
        let functions = program.code.iter().filter_map(|op| match op {
            Op::Extern(call) => Some(call.index),
            _ => None,
        });
        let actions = program.sites.iter().filter_map(|site| match site.kind {
            SiteKind::Action { index, .. } => Some(index),
            _ => None,
        });
        let reached = BTreeSet::from_iter(functions.chain(actions)).into_iter();
        reached.map(|it| &module.externs[it as usize]).filter(|it| !it.closure).map(|it| &*it.name)
    }

    fn constant(&self, initial: &Body) -> Option<Value> {
        let [Stmt { kind: StmtKind::Return(Some(value)), .. }] = &initial.block[..] else {
            return None;
        };
        let ExprKind::Constant(word) = value.kind else { return None };
        Some(Value::of(word, &self.definition.unit.module))
    }
}
