//! Translates ECMAScript expressions over numbers, booleans, strings and arrays of those.

mod arrays;
mod code;
pub(crate) mod functions;
mod math;
mod operators;
mod scope;
mod ty;

use code::Translated;
pub(crate) use code::{Code, Form};
pub(crate) use scope::Scope;
pub(crate) use ty::Type;

use crate::document::{Document, Expression};
use crate::limits;
use crate::problem::{Offset, quoted};
use crate::syntax::Node;

/// What SCXML and ECMAScript define, so that none of them is taken for a slip in typing.
const GLOBALS: &str = "_event _name _sessionid _ioprocessors _x undefined null this NaN Infinity \
    Math Date JSON Number String Array Object console";

pub(crate) struct Translator<'a> {
    document: &'a Document,
    scope: &'a Scope<'a>,
    /// That of the expression in hand.
    at: Offset,
    /// For variables of no known type, the types that their uses suggest.
    pub hints: Vec<(usize, Type)>,
}

impl<'a> Translator<'a> {
    pub fn new(document: &'a Document, scope: &'a Scope<'a>) -> Self {
        Self { document, scope, at: 0, hints: Vec::new() }
    }

    pub fn translate(&mut self, expression: &Expression) -> Translated {
        self.at = expression.at;
        self.node(&expression.tree)
    }

    pub fn condition(&mut self, expression: &Expression) -> Translated {
        let code = self.translate(expression)?;
        self.testable(code).map(Code::condition)
    }

    /// Notes that a value is used as one of some type.
    pub fn hint(&mut self, code: &Code, ty: Type) {
        if let (Form::Variable(variable), true) = (&code.form, code.ty.settled() != code.ty) {
            self.hints.push((*variable, ty));
        }
    }

    /// The type that a value suggests for another beside it.
    pub fn suggested_by(&self, code: &Code) -> Type {
        match code.form {
            Form::Variable(it) => self.scope.variables[it].suggests.unwrap_or(code.ty),
            _ => code.ty,
        }
    }

    pub fn variable(&self, index: usize) -> Code {
        let variable = &self.scope.variables[index];
        Code { form: Form::Variable(index), ..Code::atom(&variable.name, variable.ty) }
    }

    /// An empty array is truthy and `undefined` is not, but here they are one.
    fn testable(&self, code: Code) -> Translated {
        match (&code.form, code.ty) {
            (&Form::Variable(it), Type::List(_)) if self.scope.variables[it].starts_unset => {
                Err("an array with no first value is not supported as a condition".into())
            }
            _ => Ok(code),
        }
    }

    fn nodes(&mut self, nodes: &[Node]) -> Result<Vec<Code>, String> {
        nodes.iter().map(|node| self.node(node)).collect()
    }

    fn node(&mut self, node: &Node) -> Translated {
        let code = match node {
            Node::Refused(reason) => Err(reason.clone()),
            Node::Number(digits) => Code::number(digits),
            Node::Text(text) => Ok(Code::string(text)),
            Node::Bool(value) => Ok(Code::atom(value.to_string(), Type::Bool)),
            Node::Name(name) => self.named(name),
            Node::Event(part) => Ok(self.variable(self.scope.reads[&(self.at, part)].clone()?)),
            Node::Array(items) => arrays::literal(self.nodes(items)?),
            Node::Unary(sign, operand) => {
                let operand = self.node(operand)?;
                operators::unary(*sign, self.testable(operand)?)
            }
            Node::Chain(first, rest) => {
                let first = self.node(first)?;
                rest.iter().try_fold(first, |left, (sign, right)| self.binary(left, sign, right))
            }
            Node::Conditional(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|it| self.node(it));
                operators::conditional(self.testable(condition?)?, then?, otherwise?)
            }
            Node::Member(owner, name) => match node.path().filter(|it| self.is_whole_name(it)) {
                Some(path) => self.named(&path),
                None => arrays::member(&self.array(owner)?, name),
            },
            Node::Index(parts) => arrays::item(&self.array(&parts[0])?, self.node(&parts[1])?),
            Node::Call(callee, arguments) => self.call(callee, arguments),
        };
        code.and_then(within_limit)
    }

    fn binary(&mut self, left: Code, sign: &str, right: &Node) -> Translated {
        let right = self.node(right)?;
        if sign == "&&" || sign == "||" {
            return operators::binary(self.testable(left)?, sign, self.testable(right)?);
        }
        self.hint(&left, self.suggested_by(&right));
        self.hint(&right, self.suggested_by(&left));
        operators::binary(left, sign, right).and_then(within_limit)
    }

    fn array(&mut self, node: &Node) -> Translated {
        let code = self.node(node)?;
        self.hint(&code, Type::List(&Type::Unknown));
        Ok(code)
    }

    /// Whether a path is one name, and not a member of some value.
    fn is_whole_name(&self, path: &str) -> bool {
        let first = path.split('.').next().unwrap_or(path);
        self.scope.data.contains_key(path)
            || is_global(first) && !self.scope.data.contains_key(first)
    }

    fn named(&self, path: &str) -> Translated {
        match (self.scope.data.get(path), path, &self.document.name) {
            (Some(&variable), ..) => Ok(self.variable(variable)),
            (_, "_name", Some(name)) => Ok(Code::string(name)),
            (_, "Math.PI", _) => Ok(Code::atom(std::f32::consts::PI.to_string(), Type::Float)),
            _ if self.is_whole_name(path) => Err(format!("{} is not supported", quoted(path))),
            _ => Err(format!("{} is not the id of any <data>", quoted(path))),
        }
    }

    fn call(&mut self, callee: &Node, arguments: &[Node]) -> Translated {
        match (callee, callee.path()) {
            (Node::Name(name), _) if name == "In" => self.is_in(arguments),
            (Node::Name(name), _) => math::call(name, self.nodes(arguments)?),
            (_, Some(path)) if self.is_whole_name(&path) => {
                math::call(&path, self.nodes(arguments)?)
            }
            (Node::Member(owner, name), _) => {
                arrays::method(self.array(owner)?, name, self.nodes(arguments)?)
            }
            (Node::Event(part), _) => Err(format!("a call of {part} is not supported")),
            _ => Err("this call is not supported".into()),
        }
    }

    fn is_in(&self, arguments: &[Node]) -> Translated {
        let [Node::Text(id)] = arguments else {
            return Err("`In` takes the id of a state in straight quotes".into());
        };
        match self.document.ids.get(id) {
            None => Err(format!("no state has the id {}", quoted(id))),
            Some(&state) if self.document.is_history(state) => Ok(Code::atom("false", Type::Bool)),
            Some(&state) => {
                Ok(Code::atom(format!("in({})", self.document.name(state)), Type::Bool))
            }
        }
    }
}

fn is_global(name: &str) -> bool {
    GLOBALS.split_whitespace().any(|it| it == name)
}

/// Some operators say an operand twice, so nesting them can double the code at each level.
fn within_limit(code: Code) -> Translated {
    let bytes = code.text.len() + code.divisors.iter().map(String::len).sum::<usize>();
    match bytes <= limits::CODE_BYTES {
        true => Ok(code),
        false => Err(format!("its translation is past the limit of {} bytes", limits::CODE_BYTES)),
    }
}
