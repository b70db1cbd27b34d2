use super::BinaryOp::*;
use super::Word::*;
use super::{BinaryOp, Function, Symbol, Trap, Type, UnaryOp, Word};

#[rustfmt::skip]
const OPERATORS: [BinaryOp; 18] = [
    Add, Subtract, Multiply, Divide, Remainder, BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight,
    Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual, And, Or,
];

fn awkward_words() -> Vec<Word> {
    let mut words = vec![Nothing, Bool(true), Text(Symbol::EMPTY), Agent(None)];
    words.extend([0, -1, 64, i64::MIN, i64::MAX].into_iter().flat_map(|a| [Int(a), Duration(a)]));
    let floats = [0.0, -1.5, f32::INFINITY, f32::NAN];
    words.extend(floats.into_iter().flat_map(|a| [Float(a), Vec2([a; 2]), Vec3([a; 3])]));
    words
}

#[test]
fn operators_never_panic_and_give_the_type_they_promise() {
    for a in awkward_words() {
        for operator in [UnaryOp::Negate, UnaryOp::Not] {
            let promised = operator.result(a.ty()).unwrap_or(Type::Nothing);
            assert_eq!(operator.apply(a).ty(), promised, "{operator:?} {a:?}");
        }
        for b in awkward_words() {
            for operator in OPERATORS {
                let promised = operator.result(a.ty(), b.ty());
                if let (Ok(word), Some(promised)) = (operator.apply(a, b), promised) {
                    assert_eq!(word.ty(), promised, "{a:?} {operator:?} {b:?}");
                }
            }
        }
    }
}

#[test]
fn functions_never_panic_and_take_exactly_their_signatures() {
    let words = awkward_words();
    let mut lists = vec![Vec::new()];
    for &a in &words {
        lists.push(vec![a]);
        for &b in &words {
            lists.push(vec![a, b]);
            lists.extend(words.iter().map(|&c| vec![a, b, c]));
        }
    }
    for arguments in lists {
        let types: Vec<_> = arguments.iter().copied().map(Word::ty).collect();
        for &(name, function) in Function::ALL {
            let signature = function.signatures().iter().find(|(takes, _)| *takes == types);
            let promised = signature.map_or(Type::Nothing, |&(_, result)| result);
            assert_eq!(function.apply(&arguments).ty(), promised, "{name}{types:?}");
        }
    }
}

#[test]
fn ints_wrap_and_durations_saturate() {
    for (a, operator, b, result) in [
        (Int(i64::MAX), Add, Int(1), Int(i64::MIN)),
        (Int(i64::MIN), Divide, Int(-1), Int(i64::MIN)),
        (Int(-7), Remainder, Int(2), Int(-1)),
        (Int(1), ShiftLeft, Int(65), Int(2)),
        (Duration(i64::MAX), Add, Duration(1), Duration(i64::MAX)),
        (Int(-2), Multiply, Duration(i64::MAX), Duration(i64::MIN)),
        (Duration(3), Multiply, Float(0.5), Duration(2)),
        (Duration(5), Divide, Int(3), Duration(1)),
        (Duration(5), Divide, Float(3.0), Duration(2)),
        (Duration(1), Divide, Duration(4), Float(0.25)),
        (Vec2([1.0, 3.0]), Divide, Int(2), Vec2([0.5, 1.5])),
    ] {
        assert_eq!(operator.apply(a, b), Ok(result), "{a:?} {operator:?} {b:?}");
    }
}

#[test]
fn only_floats_and_vectors_divide_by_zero() {
    for (a, operator, b) in [
        (Int(1), Divide, Int(0)),
        (Int(1), Remainder, Int(0)),
        (Duration(1), Divide, Int(0)),
        (Duration(1), Divide, Float(-0.0)),
        (Duration(1), Divide, Duration(0)),
        (Duration(1), Remainder, Duration(0)),
    ] {
        assert_eq!(operator.apply(a, b), Err(Trap::DivisionByZero), "{a:?} {operator:?} {b:?}");
    }
    assert_eq!(Divide.apply(Float(1.0), Float(0.0)), Ok(Float(f32::INFINITY)));
    assert_eq!(Divide.apply(Vec2([1.0; 2]), Int(0)), Ok(Vec2([f32::INFINITY; 2])));
}

#[test]
fn functions_at_their_edges() {
    let (origin, corner) = (Vec2([0.0; 2]), Vec2([3.0, 4.0]));
    let cases: &[(Function, &[Word], Word)] = &[
        (Function::Int, &[Float(-2.9)], Int(-2)),
        (Function::Int, &[Float(f32::NAN)], Int(0)),
        (Function::Float, &[Duration(250_000_000)], Float(0.25)),
        (Function::Seconds, &[Float(1.5)], Duration(1_500_000_000)),
        (Function::Sign, &[Float(-0.0)], Float(0.0)),
        (Function::Round, &[Float(-2.5)], Float(-3.0)),
        (Function::Min, &[Float(1.0), Float(f32::NAN)], Float(1.0)),
        (Function::Clamp, &[Int(5), Int(9), Int(1)], Int(1)),
        (Function::Lerp, &[Duration(10), Duration(20), Float(0.5)], Duration(15)),
        (Function::Distance, &[origin, corner], Float(5.0)),
        (Function::Normalize, &[origin], origin),
        (Function::Normalize, &[corner], Vec2([0.6, 0.8])),
        (Function::Cross, &[Vec3([1.0, 2.0, 3.0]), Vec3([4.0, 5.0, 7.0])], Vec3([-1.0, 5.0, -3.0])),
        (Function::MoveToward, &[Float(3.0), Float(0.0), Float(1.0)], Float(2.0)),
        (Function::MoveToward, &[origin, corner, Float(2.5)], Vec2([1.5, 2.0])),
        (Function::MoveToward, &[origin, corner, Float(9.0)], corner),
    ];
    for &(function, arguments, result) in cases {
        assert_eq!(function.apply(arguments), result, "{function:?}{arguments:?}");
    }
}
