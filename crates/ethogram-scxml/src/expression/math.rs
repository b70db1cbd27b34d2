//! `Math`. Whatever gives a whole number gives an `int`, which stays exact.

use super::Type;
use super::code::{Code, Form, Translated, common_type};
use super::operators::{join, unary};
use crate::problem::quoted;

pub(super) fn call(function: &str, arguments: Vec<Code>) -> Translated {
    let refusal = || Err(format!("this call of {} is not supported", quoted(function)));
    let name = function.strip_prefix("Math.").or(Some(function).filter(|it| *it == "parseInt"));
    let Some(name) = name else { return refusal() };
    let arguments: Vec<_> = match arguments.first().map(|it| it.ty) {
        Some(Type::Int | Type::Unknown) if name == "parseInt" && arguments.len() == 1 => {
            return arguments[0].clone().numeric();
        }
        _ if name == "parseInt" => return refusal(),
        _ => arguments.into_iter().map(Code::numeric).collect::<Result<_, _>>()?,
    };
    match (name, &arguments[..]) {
        ("floor" | "ceil" | "round" | "trunc", [number]) => whole(name, number.clone()),
        ("abs", [number]) => {
            Ok(Code { divisors: number.divisors.clone(), ..Code::call(name, [number], number.ty) })
        }
        ("sqrt", [number]) => Ok(Code::call(name, [&number.clone().float()?], Type::Float)),
        ("pow", [base, exponent]) => power(base.clone(), exponent.clone()),
        ("min" | "max", [first, rest @ ..]) => {
            let ty = common_type(&arguments)?;
            rest.iter().try_fold(first.clone().widen(ty)?, |best, next| {
                Ok(Code::call(name, [&best, &next.clone().widen(ty)?], ty))
            })
        }
        _ => refusal(),
    }
}

/// `Math.floor`, `ceil`, `round` or `trunc` of a number.
pub(super) fn whole(rounding: &str, number: Code) -> Translated {
    let floor = |dividend, divisor| Code::call("floor_divide", [&dividend, &divisor], Type::Int);
    let twice = |it: Code| join(Code::int(2), "*", it);
    match (number.form.clone(), rounding) {
        _ if number.ty == Type::Int => Ok(number),
        (Form::Quotient(parts), _) => match (*parts, rounding) {
            ([dividend, divisor], "floor") => Ok(floor(dividend, divisor)),
            ([dividend, divisor], "ceil") => unary('-', floor(unary('-', dividend)?, divisor)),
            ([dividend, divisor], "trunc") => Ok(join(dividend, "/", divisor)),
            ([dividend, divisor], _) => {
                Ok(floor(join(twice(dividend), "+", divisor.clone()), twice(divisor)))
            }
        },
        // A `float` may not have all the digits of a literal.
        (Form::Fraction(it), _) if it < 2_f64.powi(53) => Ok(Code::int(match rounding {
            "ceil" => it.ceil(),
            "round" => it.round(),
            _ => it.floor(),
        } as i64)),
        (_, "trunc") => Ok(Code::call("to_int", [&number], Type::Int)),
        (_, "round") => Ok(Code::call("round_half_up", [&number], Type::Int)),
        _ => Ok(Code::call("to_int", [&Code::call(rounding, [&number], Type::Float)], Type::Int)),
    }
}

fn power(base: Code, exponent: Code) -> Translated {
    let literal = exponent.whole().and_then(|it| u32::try_from(it).ok());
    match (base.whole(), literal) {
        (Some(whole), Some(literal)) => match whole.checked_pow(literal) {
            Some(result) if result.unsigned_abs() <= 1 << 53 => return Ok(Code::int(result)),
            _ => {}
        },
        (None, Some(..64)) if base.ty == Type::Int => {
            return Ok(Code::call("power", [&base, &exponent], Type::Int));
        }
        (_, None) if (base.ty, exponent.ty) == (Type::Int, Type::Int) => {
            return Ok(Code::call("float_power", [&base, &exponent], Type::Float));
        }
        _ => {}
    }
    Ok(Code::call("pow", [&base.float()?, &exponent.float()?], Type::Float))
}
