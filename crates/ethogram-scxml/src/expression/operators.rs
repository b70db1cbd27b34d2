//! ECMAScript's operators and `Math`, said in a language that converts nothing by itself.

use super::code::{Binding, Code, Translated, Type};
use crate::problem::quoted;

pub(super) fn unary(sign: &str, operand: Code) -> Translated {
    let operand = if sign == "!" { operand.condition()? } else { operand.numeric()? };
    if sign == "+" {
        return Ok(operand);
    }
    let ty = operand.ty;
    Ok(Code {
        text: format!("{sign}{}", operand.within(Binding::Atom)),
        ty,
        binding: Binding::Unary,
    })
}

pub(super) fn binary(left: Code, sign: &str, right: Code) -> Translated {
    let either = |ty| left.ty == ty || right.ty == ty;
    let are_bools = left.ty == Type::Bool && right.ty == Type::Bool;
    let (left, right) = match sign {
        "&&" | "||" => {
            let ty = if are_bools { Type::Bool } else { Type::Truth };
            return Ok(Code { ty, ..join(left.condition()?, sign, right.condition()?) });
        }
        "+" if either(Type::Text) => {
            return Ok(Code::atom(left.in_text()? + &right.in_text()?, Type::Text));
        }
        "===" | "!==" | "==" | "!=" if are_bools => (left, right),
        "===" | "!==" if either(Type::Bool) => {
            left.value().and(right.value())?;
            return Ok(Code::atom((sign == "!==").to_string(), Type::Bool));
        }
        "/" => (left.float()?, right.float()?),
        // The remainder of a division by zero is NaN, where an `int` would fault.
        "%" if right.whole().is_none_or(|divisor| divisor == 0) => (left.float()?, right.float()?),
        _ => alike(left, right)?,
    };
    Ok(join(left, sign.get(..2).unwrap_or(sign), right))
}

/// Two numbers of one type.
fn alike(left: Code, right: Code) -> Result<(Code, Code), String> {
    if left.ty == Type::Float || right.ty == Type::Float {
        return Ok((left.float()?, right.float()?));
    }
    Ok((left.numeric()?, right.numeric()?))
}

fn join(left: Code, sign: &str, right: Code) -> Code {
    let (ty, binding, on_the_left, on_the_right) = match sign {
        "||" => (Type::Bool, Binding::Or, Binding::Or, Binding::And),
        "&&" => (Type::Bool, Binding::And, Binding::And, Binding::Comparison),
        "+" | "-" => (left.ty, Binding::Sum, Binding::Sum, Binding::Product),
        "*" | "/" | "%" => (left.ty, Binding::Product, Binding::Product, Binding::Unary),
        _ => (Type::Bool, Binding::Comparison, Binding::Sum, Binding::Sum),
    };
    Code {
        text: format!("{} {sign} {}", left.within(on_the_left), right.within(on_the_right)),
        ty,
        binding,
    }
}

pub(super) fn conditional(condition: Code, then: Code, otherwise: Code) -> Translated {
    let (then, otherwise) = match (then.ty == Type::Bool, otherwise.ty == Type::Bool) {
        (true, true) => (then, otherwise),
        (false, false) => alike(then, otherwise)?,
        _ => return Err("`? :` must give two numbers or two booleans".into()),
    };
    let condition = condition.condition()?.text;
    let text = format!("(if {condition} {{ {} }} else {{ {} }})", then.text, otherwise.text);
    Ok(Code::atom(text, then.ty))
}

pub(super) fn call(function: &str, arguments: Vec<Code>) -> Translated {
    let arguments: Vec<_> = arguments.into_iter().map(Code::numeric).collect::<Result<_, _>>()?;
    let apply = |name: &str, arguments: &[Code]| {
        let texts: Vec<_> = arguments.iter().map(|argument| &*argument.text).collect();
        Ok(Code::atom(format!("{name}({})", texts.join(", ")), arguments[0].ty))
    };
    match (function.strip_prefix("Math."), &arguments[..]) {
        (Some("floor" | "ceil" | "round"), [whole]) if whole.ty == Type::Int => Ok(whole.clone()),
        (Some(name @ ("abs" | "floor" | "ceil")), [_]) => apply(name, &arguments),
        // ECMAScript rounds halves up, and `round` away from zero.
        (Some("round"), [a]) => apply("floor", &[join(a.clone(), "+", Code::number("0.5")?)]),
        (Some("sqrt"), [a]) => apply("sqrt", &[a.clone().float()?]),
        (Some("pow"), [a, b]) => apply("pow", &[a.clone().float()?, b.clone().float()?]),
        (Some(name @ ("min" | "max")), [a, b]) => {
            apply(name, &<[_; 2]>::from(alike(a.clone(), b.clone())?))
        }
        _ => Err(format!("this call of {} is not supported", quoted(function))),
    }
}
