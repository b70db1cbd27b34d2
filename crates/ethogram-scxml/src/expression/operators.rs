//! ECMAScript's operators, said in a language that converts nothing by itself.

use super::Type;
use super::code::{Binding, Code, Form, Translated, common_type, mixed};
use super::math;

pub(super) fn unary(sign: char, operand: Code) -> Translated {
    let operand = match sign {
        '!' => operand.condition(),
        '~' => return Ok(int32(&format!("!{}", bits(operand)?.within(Binding::Atom)))),
        '+' => return operand.numeric(),
        _ => operand.numeric()?,
    };
    if let Form::Quotient(parts) = operand.form {
        let [dividend, divisor] = *parts;
        return quotient(unary('-', dividend)?, divisor);
    }
    let text = format!("{sign}{}", operand.within(Binding::Atom));
    Ok(Code { divisors: operand.divisors, ..Code::new(text, operand.ty, Binding::Unary) })
}

pub(super) fn binary(left: Code, sign: &str, right: Code) -> Translated {
    if sign == "&&" || sign == "||" {
        let is_bool = |it: &Code| matches!(it.ty, Type::Bool | Type::Unknown);
        let ty = if is_bool(&left) && is_bool(&right) { Type::Bool } else { Type::Truth };
        return Ok(Code { ty, ..join(left.condition(), sign, right.condition()) });
    }
    let (left, right) = (left.value()?, right.value()?);
    let either = |ty| left.ty == ty || right.ty == ty;
    if [left.ty, right.ty].iter().any(|it| matches!(it, Type::List(_))) {
        return Err(format!("`{sign}` is not supported for arrays"));
    }
    match sign {
        "+" if either(Type::Text) => Ok(Code::quote(&(left.in_text()? + &right.in_text()?))),
        // It may turn out to join strings.
        "+" if either(Type::Unknown) && !either(Type::Float) => Ok(Code::atom("", Type::Unknown)),
        "+" | "-" | "*" | "/" | "%" => arithmetic(left.numeric()?, sign, right.numeric()?),
        "&" | "|" | "^" | "<<" | ">>" | ">>>" => Ok(bitwise(&bits(left)?, sign, &bits(right)?)),
        _ => comparison(left, sign, right),
    }
}

fn arithmetic(left: Code, sign: &str, right: Code) -> Translated {
    if let (Type::Int, "*" | "/", &Form::Fraction(fraction)) = (left.ty, sign, &right.form)
        && let Some([over, under]) = ratio(fraction)
    {
        let [factor, divisor] = if sign == "*" { [over, under] } else { [under, over] };
        let product = if factor == 1 { left } else { join(left, "*", Code::int(factor)) };
        return quotient(product, Code::int(divisor));
    }
    match (left.ty, sign, right.ty) {
        (_, "*", Type::Int) if matches!(left.form, Form::Fraction(_)) => {
            arithmetic(right, "*", left)
        }
        (Type::Int, "/", Type::Int) => quotient(left, right),
        (Type::Int, "%", Type::Int) if right.whole().is_none() => {
            let divisor = right.text.clone();
            let mut remainder = join(left, sign, right);
            remainder.divisors.push(divisor);
            Ok(remainder)
        }
        (Type::Int, _, Type::Int) if (sign, right.whole()) != ("%", Some(0)) => {
            Ok(join(left, sign, right))
        }
        _ => Ok(join(left.float()?, sign, right.float()?)),
    }
}

/// A short fraction that a double holds exactly, such as 0.5 or 1.25, as two whole numbers.
fn ratio(fraction: f64) -> Option<[i64; 2]> {
    let under = (1..=8).map(|it| 1 << it).find(|&it| (fraction * it as f64).fract() == 0.0)?;
    (fraction < 256.0).then_some([(fraction * under as f64) as i64, under])
}

fn quotient(dividend: Code, divisor: Code) -> Translated {
    let is_small = dividend.whole().is_some_and(|it| it.abs() <= 1 << 24);
    let code = match is_small || !dividend.divisors.is_empty() || !divisor.divisors.is_empty() {
        true => join(dividend.clone().float()?, "/", divisor.clone().float()?),
        false => Code::call("divide", [&dividend, &divisor], Type::Float),
    };
    Ok(Code { form: Form::Quotient(Box::new([dividend, divisor])), ..code })
}

fn comparison(left: Code, sign: &str, right: Code) -> Translated {
    let (is_strict, sign) = (sign.len() == 3, sign.get(..2).unwrap_or(sign));
    let is_equality = sign == "==" || sign == "!=";
    let is_unknown = left.ty == Type::Unknown || right.ty == Type::Unknown;
    let (left, right) = match left.ty.widen(right.ty) {
        _ if is_unknown => (left, right),
        Some(Type::Bool | Type::Text) if is_equality => (left, right),
        Some(Type::Text) => return Err(format!("`{sign}` is not supported for strings")),
        None if is_strict => return Ok(Code::atom((sign == "!=").to_string(), Type::Bool)),
        None if left.ty == Type::Text || right.ty == Type::Text => {
            return Err(mixed(left.ty, right.ty));
        }
        _ => comparable(left.numeric()?, right.numeric()?)?,
    };
    Ok(join(left, sign, right).unless_nan(sign == "!="))
}

/// Two numbers of one type, which compare as these do.
fn comparable(left: Code, right: Code) -> Result<(Code, Code), String> {
    let without_division = |quotient: &Code, other: &Code| match &quotient.form {
        Form::Quotient(parts) if other.ty == Type::Int && parts[1].whole() > Some(0) => {
            Some((parts[0].clone(), join(other.clone(), "*", parts[1].clone())))
        }
        _ => None,
    };
    let mirrored = || without_division(&right, &left).map(|(right, left)| (left, right));
    match without_division(&left, &right).or_else(mirrored) {
        Some(whole) => Ok(whole),
        None if left.ty == right.ty => Ok((left, right)),
        None => Ok((left.float()?, right.float()?)),
    }
}

/// An operand of a bitwise operator.
fn bits(operand: Code) -> Translated {
    math::whole("trunc", operand.numeric()?)
}

fn int32(code: &str) -> Code {
    Code::atom(format!("int32({code})"), Type::Int)
}

fn bitwise(left: &Code, sign: &str, right: &Code) -> Code {
    let (value, other) = (left.within(Binding::Unary), right.within(Binding::Unary));
    let shift = right.whole().map_or(format!("({other} & 31)"), |it| (it & 31).to_string());
    match sign {
        "<<" => int32(&format!("{value} << {shift}")),
        ">>" => Code::atom(format!("({} >> {shift})", int32(&left.text).text), Type::Int),
        ">>>" => Code::atom(format!("(({value} & 0xffff_ffff) >> {shift})"), Type::Int),
        _ => int32(&format!("{value} {sign} {other}")),
    }
}

pub(super) fn join(left: Code, sign: &str, right: Code) -> Code {
    let (ty, binding, on_the_left, on_the_right) = match sign {
        "||" => (Type::Bool, Binding::Or, Binding::Or, Binding::And),
        "&&" => (Type::Bool, Binding::And, Binding::And, Binding::Comparison),
        "+" | "-" => (left.ty, Binding::Sum, Binding::Sum, Binding::Product),
        "*" | "/" | "%" => (left.ty, Binding::Product, Binding::Product, Binding::Unary),
        _ => (Type::Bool, Binding::Comparison, Binding::Sum, Binding::Sum),
    };
    let text = format!("{} {sign} {}", left.within(on_the_left), right.within(on_the_right));
    Code { divisors: [left.divisors, right.divisors].concat(), ..Code::new(text, ty, binding) }
}

pub(super) fn conditional(condition: Code, then: Code, otherwise: Code) -> Translated {
    let ty = common_type([&then, &otherwise])?;
    if let Type::List(_) = ty {
        return Err("`? :` is not supported for arrays".into());
    }
    let [condition, then, otherwise] =
        [condition.condition(), then.widen(ty)?, otherwise.widen(ty)?].map(|it| it.text);
    Ok(Code::atom(format!("(if {condition} {{ {then} }} else {{ {otherwise} }})"), ty))
}
