//! Calling the target's methods.

use std::rc::Rc;

use ethogram::{Cx, Extern, Shape, Value};
use godot::prelude::*;
use godot::sys;
use smallvec::SmallVec;

use crate::report::{self, Result};
use crate::runtime::{self, Host};
use crate::ties::{Body, Tie};
use crate::value::{self, Form};
use crate::{awaiting, caller, starting};

/// An extern, as a method to call.
pub struct Method {
    pub name: StringName,
    /// The method that is told when an action is cancelled, if the target has it.
    pub on_cancel: StringName,
    parameters: Vec<Shape>,
    result: Shape,
    pub zero: Value,
}

impl Method {
    pub fn new(declared: Extern) -> Self {
        Self {
            name: declared.name().into(),
            on_cancel: StringName::from(&format!("_on_{}_cancelled", declared.name())),
            parameters: declared.parameters().map(|(_, ty)| declared.shape(ty)).collect(),
            result: declared.shape(declared.result()),
            zero: declared.zero(),
        }
    }

    pub fn call(&self, target: Target, arguments: &[Value]) -> Result<Variant> {
        let convert = |(argument, shape)| value::to_godot(argument, shape, Form::Live);
        let arguments = Arguments::from_iter(arguments.iter().zip(&self.parameters).map(convert));
        target.call(&self.name, &arguments)
    }

    pub fn result(&self, answer: &Variant) -> Result<Value> {
        value::from_godot(answer, &self.result)
            .map_err(|error| format!("the result of `{}`: {error}", self.name).into())
    }
}

/// Most calls have this few, and then allocate nothing for them.
type Arguments<T = Variant> = SmallVec<[T; 4]>;

/// Runs an `extern fn`.
pub fn answer(runtime: Host, cx: &mut Cx, method: &Method, arguments: &[Value]) -> Result<Value> {
    let Some(target) = target(runtime, cx, method)? else { return Ok(method.zero.clone()) };
    let answer = caller::lend(cx, || method.call(target, arguments))?;
    if let Some(coroutine) = awaiting::coroutine(&answer) {
        awaiting::abandon(&coroutine);
        return Err(format!("`{}` awaits, so it must be an `extern action`", method.name).into());
    }
    method.result(&answer)
}

/// Gives nothing if the target has been freed. The agent's last hooks run all the same.
pub fn target(runtime: Host, cx: &mut Cx, method: &Method) -> Result<Option<Target>> {
    match starting::meet(runtime, cx) {
        Tie::Node(body) => {
            let target = Target::of(body);
            if target.is_none() {
                starting::orphan(runtime, cx.agent());
            }
            Ok(target)
        }
        Tie::Orphan => Ok(None),
        Tie::Loose(_) => {
            let advice = "give it one with `Ethogram.node_provider`";
            Err(format!("it has no node to call `{}` on; {advice}", method.name).into())
        }
    }
}

/// A target that has just been found to be alive. A call uses it up, since a script may free it.
pub struct Target(Rc<Body>);

impl Target {
    pub fn of(body: Rc<Body>) -> Option<Self> {
        body.target.lookup_validity().then_some(Self(body))
    }

    /// The crate's own ways to call a method either panic on a wrong one or take twice as long.
    #[expect(unsafe_code, reason = "a call into the engine")]
    pub fn call(self, method: &StringName, arguments: &[Variant]) -> Result<Variant> {
        let Self(body) = self;
        let pointers = Arguments::from_iter(arguments.iter().map(Variant::var_sys));
        let (mut answer, mut error) = (Variant::nil(), sys::default_call_error());
        // SAFETY: every pointer is to a value that outlives the call, and the receiver's object is
        // alive. Godot does not change a receiver that is an object. It writes the result over
        // `answer` without dropping it, and a nil owns nothing.
        unsafe {
            sys::interface_fn!(variant_call)(
                body.receiver.var_sys().cast_mut(),
                method.string_sys(),
                pointers.as_ptr(),
                pointers.len() as i64,
                answer.var_sys_mut().cast(),
                &raw mut error,
            );
        }
        if error.error == sys::GDEXTENSION_CALL_OK {
            return Ok(answer);
        }
        let target = runtime::find::<Node>(body.target).map(|it| report::place_of(&it));
        let target = target.unwrap_or_default();
        let message = match error.error {
            sys::GDEXTENSION_CALL_ERROR_INVALID_METHOD => {
                format!("`{target}` has no method `{method}`")
            }
            sys::GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT => {
                let (number, ty) =
                    (error.argument + 1, godot::global::type_string(error.expected.into()));
                format!("argument {number} is not the {ty} that `{method}` of `{target}` takes")
            }
            _ => format!(
                "`{method}` of `{target}` takes another number of arguments than {}",
                arguments.len()
            ),
        };
        Err(message.into())
    }
}
