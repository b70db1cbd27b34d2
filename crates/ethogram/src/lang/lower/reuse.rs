//! Templates and their uses, and the words that may come before a declaration.

use super::Lowering;
use crate::chart::{Machine, Modifier, Passing, Template, TypeName, Use, Variable};
use crate::lang::kind::Kind;
use crate::lang::tree::{Node, Parts};

pub(super) fn has_prefix(declaration: &Node, word: Kind) -> bool {
    declaration.all(Kind::Prefix).any(|prefix| prefix.has(word))
}

pub(super) fn modifier(declaration: &Node) -> Option<Modifier> {
    [(Kind::Override, Modifier::Override), (Kind::Extend, Modifier::Extend)]
        .into_iter()
        .find_map(|(word, modifier)| has_prefix(declaration, word).then_some(modifier))
}

impl Lowering<'_> {
    pub(super) fn template_at(&mut self, node: &Node) -> Option<Template> {
        // It takes what only a machine can hold, which the parser has reported.
        let mut machine = Machine::new(self.name(node)?);
        let mut body = machine.root.clone();
        self.fill_state(node, &mut body, &mut machine);
        let parameters = node.all(Kind::Parameter).filter_map(|it| self.template_parameter(&it));
        Some(Template { body, parameters: parameters.collect(), text: self.span(node) })
    }

    fn template_parameter(&mut self, node: &Node) -> Option<(Passing, Variable)> {
        let parameter = self.variable_at(node)?;
        let passing = match &parameter.ty {
            _ if node.has(Kind::Var) => Passing::Variable,
            Some(TypeName::Named(name)) if &*name.text == "state" => Passing::State,
            _ => Passing::Value,
        };
        Some((passing, parameter))
    }

    pub(super) fn uses(&mut self, state: &Node) -> Option<Box<Use>> {
        let node = state.child(Kind::Use)?;
        let (template, arguments) = (self.name(&node)?, self.settings(&node));
        let is_whole = arguments.is_some() && node.descendants().all(|it| it.kind() != Kind::Error);
        let (arguments, span) = (arguments.unwrap_or_default(), self.span(&node));
        Some(Box::new(Use { template, arguments, span, is_whole }))
    }
}
