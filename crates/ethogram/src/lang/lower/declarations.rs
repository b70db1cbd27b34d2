//! The items of a file.

use super::reuse::{has_prefix, modifier};
use super::{Imported, Lowering};
use crate::chart::{
    Enum, Event, Extern, ExternKind, Field, Function, Machine, Name, Record, Test, TypeName,
    Variable, Variant,
};
use crate::lang::kind::Kind;
use crate::lang::literal;
use crate::lang::tree::{Node, Parts};

impl Lowering<'_> {
    /// Gives `None` if the node declares nothing that a file can hold.
    pub(super) fn declaration(&mut self, node: &Node) -> Option<()> {
        match node.lead()? {
            Kind::Import if !node.is_half_read() => {
                let written = node.child(Kind::Name)?;
                let (mut name, is_module) = (self.name_at(&written)?, written.has(Kind::Word));
                if !is_module {
                    // A file system may tell apart what the language does not.
                    name.text = self.literal(&written.leaves().next()?, literal::name)?.into();
                }
                self.imports.push(Imported { name, is_module });
            }
            Kind::Const => {
                let constant = self.variable_at(node)?;
                self.chart.constants.push(constant);
            }
            Kind::Shared => {
                let shared = self.variable_at(node)?;
                self.chart.shared.push(shared);
            }
            Kind::Enum => {
                let (name, was) = (self.name(node)?, self.former_names(node));
                let variants = self.variants(node);
                self.chart.enums.push(Enum { name, was, variants });
            }
            Kind::Record => {
                let (name, was) = (self.name(node)?, self.former_names(node));
                let fields = node.child(Kind::Body).map(|body| self.fields(&body));
                self.chart.records.push(Record { name, was, fields: fields.unwrap_or_default() });
            }
            Kind::Template => {
                let template = self.template_at(node)?;
                self.chart.templates.push(template);
            }
            Kind::Event => {
                let (name, was) = (self.name(node)?, self.former_names(node));
                let event = Event { name, was, fields: self.fields(node) };
                self.chart.events.push(event);
            }
            Kind::Extern => {
                let Function { name, was, parameters, result, .. } = self.function_at(node)?;
                let kind =
                    if node.has(Kind::Fn) { ExternKind::Function } else { ExternKind::Action };
                self.chart.externs.push(Extern {
                    name,
                    was,
                    kind,
                    closure: false,
                    parameters,
                    result,
                });
            }
            Kind::Fn => {
                let function = self.function_at(node)?;
                self.chart.functions.push(function);
            }
            Kind::Machine => {
                let machine = self.machine_at(node)?;
                self.chart.machines.push(machine);
            }
            Kind::Test => {
                let test = Test { name: self.name(node)?, body: self.block(node) };
                self.chart.tests.push(test);
            }
            _ => return None,
        }
        Some(())
    }

    fn machine_at(&mut self, node: &Node) -> Option<Machine> {
        let mut machine = Machine {
            parameters: node.all(Kind::Parameter).filter_map(|p| self.variable_at(&p)).collect(),
            base: node.child(Kind::Base).map(|base| self.name_or_missing(&base)),
            text: Some(self.span(node)),
            ..Machine::new(self.name(node)?)
        };
        let mut root = machine.root.clone();
        self.fill_state(node, &mut root, &mut machine);
        Some(Machine { root, ..machine })
    }

    pub(super) fn variable_at(&mut self, node: &Node) -> Option<Variable> {
        let (name, ty) = (self.name(node)?, self.ty(node));
        let has_value = node.has(Kind::Assign) || node.is_half_read() || ty.is_none();
        let value = has_value.then(|| self.value(node));
        let (public, modifier) = (has_prefix(node, Kind::Public), modifier(node));
        Some(Variable { name, was: self.former_names(node), ty, value, public, modifier })
    }

    pub(super) fn function_at(&mut self, node: &Node) -> Option<Function> {
        Some(Function {
            name: self.name(node)?,
            was: self.former_names(node),
            parameters: self.fields(node),
            result: self.ty(node),
            body: self.block(node),
            modifier: modifier(node),
        })
    }

    fn variants(&mut self, parent: &Node) -> Vec<Variant> {
        let Some(body) = parent.child(Kind::Body) else { return Vec::new() };
        let variant =
            |node| Some(Variant { name: self.name(&node)?, was: self.former_names(&node) });
        body.all(Kind::Variant).filter_map(variant).collect()
    }

    fn fields(&mut self, parent: &Node) -> Vec<Field> {
        let fields = parent.all(Kind::Parameter).filter_map(|node| {
            let name = self.name(&node)?;
            let ty = self.ty(&node).unwrap_or_else(|| TypeName::Named(Name::missing(name.span)));
            let default = node.has(Kind::Assign).then(|| self.value(&node));
            Some(Field { name, was: self.former_names(&node), ty, default })
        });
        fields.collect()
    }

    pub(super) fn ty(&mut self, parent: &Node) -> Option<TypeName> {
        Some(self.type_at(&parent.child(Kind::Type)?))
    }

    fn type_at(&mut self, node: &Node) -> TypeName {
        let mut inner = node.all(Kind::Type);
        match (inner.next().filter(|_| !node.is_half_read()), inner.next()) {
            (Some(key), Some(value)) => {
                TypeName::Map(Box::new([self.type_at(&key), self.type_at(&value)]))
            }
            (Some(item), None) => TypeName::List(Box::new(self.type_at(&item))),
            (None, _) => TypeName::Named(self.name_or_missing(node)),
        }
    }

    fn name_or_missing(&mut self, parent: &Node) -> Name {
        let name = self.name(parent).filter(|_| !parent.is_half_read());
        name.unwrap_or_else(|| Name::missing(self.span(parent)))
    }
}
