//! Checks a closure's Rust types against the declaration of its extern.

use crate::chart::ExternKind;
use crate::diagnostic::closest;
use crate::host::Signature;
use crate::typed::{self, Module};
use crate::value::{Shape, Type};

/// Which way values go. Those that go must all be understood where they arrive, and no more: so a
/// patch can add a field with a default, or a variant that the game is never given.
#[derive(Clone, Copy, PartialEq)]
enum Flow {
    ToRust,
    FromRust,
}

/// Every way in which a closure differs from its declaration.
pub(super) fn mismatch(
    module: &Module,
    declared: &typed::Extern,
    signature: &Signature,
) -> Option<String> {
    let (mut differences, because) =
        (Vec::new(), |why: Option<String>| why.map(|it| format!(": {it}")).unwrap_or_default());
    // Like a handler, a closure may ignore the last arguments, so that an extern can gain some.
    if let Some(taken) = &signature.parameters {
        let mut pairs = taken.iter().zip(&declared.parameters);
        let fit = pairs.try_for_each(|(rust, field)| fits(module, rust, field.ty, Flow::ToRust));
        if let Err(why) =
            fit.and((taken.len() <= declared.parameters.len()).then_some(()).ok_or(None))
        {
            let given =
                Vec::from_iter(declared.parameters.iter().map(|it| module.type_name(it.ty)))
                    .join(", ");
            let taken = Vec::from_iter(taken.iter().map(Shape::to_string)).join(", ");
            differences.push(format!("takes ({taken}), but is given ({given}){}", because(why)));
        }
    }
    if let Err(why) = fits(module, &signature.result, declared.result, Flow::FromRust) {
        let (rust, ty) = (&signature.result, module.type_name(declared.result));
        differences.push(format!("returns {rust}, but must return {ty}{}", because(why)));
    }
    if signature.takes_time && declared.kind == ExternKind::Function {
        differences.push("returns a `Progress`, which only an action may".to_owned());
    }
    (!differences.is_empty()).then(|| differences.join("; and "))
}

/// The error says why not, unless the names of the two types do.
fn fits(module: &Module, rust: &Shape, ty: Type, flow: Flow) -> Result<(), Option<String>> {
    match (rust, ty) {
        (Shape::Any, _) | (Shape::Plain(Type::Text), Type::Enum(_)) => Ok(()),
        (Shape::Plain(rust), _) if *rust == ty => Ok(()),
        (Shape::Enum(..), Type::Text) if flow == Flow::FromRust => Ok(()),
        (Shape::List(item), Type::List(_)) => fits(module, item, module.item_type(ty), flow),
        (Shape::Map(key, value), Type::Map(_)) => {
            let types = module.entry_types(ty);
            fits(module, key, types.0, flow).and_then(|()| fits(module, value, types.1, flow))
        }
        (Shape::Enum(_, variants), Type::Enum(id)) => {
            let rust = Vec::from_iter(variants.iter().map(|it| &**it));
            let text = Vec::from_iter(
                module.enums[id.0 as usize].variants.iter().map(|&it| module.text(it)),
            );
            match flow {
                Flow::ToRust => has_all("Rust", "variant", &rust, &text),
                Flow::FromRust => has_all("the text", "variant", &text, &rust),
            }
        }
        (Shape::Record(_, fields), Type::Record(_)) => {
            let declared = &module.record(ty).fields;
            let rust = Vec::from_iter(fields.iter().map(|it| &*it.0));
            has_all(
                "the text",
                "field",
                &Vec::from_iter(declared.iter().map(|it| &*it.name)),
                &rust,
            )?;
            let needed =
                declared.iter().filter(|it| flow == Flow::FromRust && it.default.is_none());
            has_all("Rust", "field", &rust, &Vec::from_iter(needed.map(|it| &*it.name)))?;
            declared.iter().try_for_each(|field| {
                let Some((name, rust)) = fields.iter().find(|it| it.0 == field.name) else {
                    return Ok(());
                };
                let plainly = || {
                    format!(
                        "`{name}` is {rust} in Rust, and {} in the text",
                        module.type_name(field.ty)
                    )
                };
                fits(module, rust, field.ty, flow).map_err(|why| why.or_else(|| Some(plainly())))
            })
        }
        _ => Err(None),
    }
}

fn has_all(side: &str, what: &str, has: &[&str], needs: &[&str]) -> Result<(), Option<String>> {
    let Some(missing) = needs.iter().find(|it| !has.contains(it)) else { return Ok(()) };
    let near = closest(missing, has.iter().copied()).map(|it| format!(", but has `{it}`"));
    Err(Some(format!("{side} has no {what} `{missing}`{}", near.unwrap_or_default())))
}
