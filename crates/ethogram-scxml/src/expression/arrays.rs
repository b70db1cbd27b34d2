//! Arrays of numbers, booleans or strings, as lists.

use super::Type;
use super::code::{Binding, Code, Form, Translated, common_type};
use crate::problem::quoted;

pub(super) fn literal(items: Vec<Code>) -> Translated {
    let item = common_type(&items)?;
    let ty = item.list().ok_or("arrays of arrays are not supported")?;
    Ok(Code::list(items.into_iter().map(|it| it.widen(item)).collect::<Result<_, _>>()?, ty))
}

impl Code {
    /// The type of its items.
    pub fn item_type(&self) -> Result<Type, String> {
        match self.ty {
            _ if self.is_empty_array() => Err("an array that is always empty is of no use".into()),
            Type::List(item) => Ok(*item),
            Type::Unknown => Ok(Type::Unknown),
            other => Err(format!("{} are not supported as arrays", other.plural())),
        }
    }

    fn is_empty_array(&self) -> bool {
        matches!(&self.form, Form::Items(items) if items.is_empty())
    }

    pub fn index(self) -> Translated {
        match self.ty {
            Type::Int | Type::Unknown => Ok(self),
            _ => Err("an index must always be a whole number; use `Math.floor`".into()),
        }
    }
}

pub(super) fn item(array: &Code, index: Code) -> Translated {
    let text = format!("{}[{}]", array.within(Binding::Atom), index.index()?.text);
    Ok(Code::atom(text, array.item_type()?))
}

pub(super) fn member(owner: &Code, name: &str) -> Translated {
    match (owner.ty, name) {
        (Type::List(_) | Type::Unknown, "length") => {
            owner.item_type().map(|_| Code::call("len", [owner], Type::Int))
        }
        _ => Err(unsupported(owner, name)),
    }
}

pub(super) fn method(owner: Code, name: &str, arguments: Vec<Code>) -> Translated {
    match (owner.ty, name, &arguments[..]) {
        (Type::List(_) | Type::Unknown, "includes", [sought]) => {
            let item = owner.item_type()?;
            let sought =
                sought.clone().widen(if item == Type::Unknown { sought.ty } else { item })?;
            let text = format!("{}.contains({})", owner.within(Binding::Atom), sought.text);
            Ok(Code::atom(text, Type::Bool))
        }
        (Type::List(_), "concat", _) => concat([owner].into_iter().chain(arguments)),
        _ => Err(unsupported(&owner, name)),
    }
}

fn concat(parts: impl Iterator<Item = Code>) -> Translated {
    let list = |it: Code| if let Type::List(_) = it.ty { Ok(it) } else { literal(vec![it]) };
    let lists: Vec<_> =
        parts.filter(|it| !it.is_empty_array()).map(list).collect::<Result<_, _>>()?;
    let (ty @ Type::List(item), Some(first)) = (common_type(&lists)?, lists.first()) else {
        return literal(Vec::new());
    };
    let first = Code { form: Form::Other, ..first.clone().widen(ty)? };
    lists[1..].iter().try_fold(first, |all, next| {
        let function = format!("concat_{}s", item.name());
        Ok(Code::call(&function, [&all, &next.clone().widen(ty)?], ty))
    })
}

fn unsupported(owner: &Code, name: &str) -> String {
    format!("{} of {} is not supported", quoted(&format!(".{name}")), owner.ty.plural())
}
