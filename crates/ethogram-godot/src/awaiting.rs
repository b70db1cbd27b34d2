//! Waiting for a signal or a coroutine, in a way that can be called off.
//!
//! GDScript cannot stop a coroutine, so an attack that was interrupted would still land. But a
//! coroutine goes on only because the signal that it awaits is connected to it. So this takes over
//! that connection at each `await`, and relays the signal for as long as the wait is wanted.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

/// To drop it is to stop waiting, and to stop the coroutine where it is.
pub struct Wait(Rc<Connections>);

#[derive(Default)]
struct Connections {
    open: RefCell<Vec<(Signal, Callable)>>,
    /// A coroutine announces its result through the object of its first `await`.
    first: Option<Gd<Object>>,
    is_over: Cell<bool>,
}

/// What GDScript returns from a function that has reached an `await`.
pub fn coroutine(answer: &Variant) -> Option<Gd<Object>> {
    let object = (answer.get_type() == VariantType::OBJECT).then(|| answer.try_to().ok());
    object.flatten().filter(is_coroutine)
}

fn is_coroutine(object: &Gd<Object>) -> bool {
    object.is_class("GDScriptFunctionState")
}

/// Stops a coroutine for good, with those that it is waiting for.
pub fn abandon(coroutine: &Gd<Object>) {
    take_over(&Weak::new(), coroutine);
}

impl Wait {
    pub fn is_possible(answer: &Variant) -> bool {
        answer.get_type() == VariantType::SIGNAL || coroutine(answer).is_some()
    }

    /// `done` gets the coroutine's result, or the signal's first argument.
    pub fn on(answer: &Variant, done: impl Fn(&Variant) + 'static) -> Self {
        let connections = Rc::new(Connections { first: coroutine(answer), ..Default::default() });
        let signal = match &connections.first {
            Some(coroutine) => Signal::from_object_signal(coroutine, "completed"),
            None => answer.to(),
        };
        connect(&connections, signal, move |given| done(given.first().unwrap_or(&&Variant::nil())));
        if let Some(coroutine) = &connections.first {
            take_over(&Rc::downgrade(&connections), coroutine);
        }
        Self(connections)
    }
}

impl Drop for Wait {
    fn drop(&mut self) {
        self.0.is_over.set(true);
        for (signal, relay) in self.0.open.take().iter().filter(|it| is_open(it)) {
            signal.disconnect(relay);
        }
    }
}

fn is_open((signal, relay): &(Signal, Callable)) -> bool {
    signal.object().is_some() && signal.is_connected(relay)
}

fn connect(wait: &Rc<Connections>, signal: Signal, heard: impl Fn(&[&Variant]) + 'static) {
    let weak = Rc::downgrade(wait);
    // A signal that is being emitted still calls what has just been disconnected from it.
    let relay = Callable::from_fn("ethogram_wait", move |given| {
        if weak.upgrade().is_some_and(|it| !it.is_over.get()) {
            heard(given);
        }
    });
    signal.connect_flags(&relay, ConnectFlags::ONE_SHOT);
    let mut open = wait.open.borrow_mut();
    open.retain(is_open);
    open.push((signal, relay));
}

fn take_over(wait: &Weak<Connections>, coroutine: &Gd<Object>) {
    for connection in coroutine.get_incoming_connections().iter_shared() {
        let signal = connection.at("signal").to::<Signal>();
        let resume = connection.at("callable").to::<Callable>();
        signal.disconnect(&resume);
        if let Some(inner) = signal.object().filter(is_coroutine) {
            take_over(wait, &inner);
        }
        let Some(connections) = wait.upgrade().filter(|it| !it.is_over.get()) else { continue };
        let wait = wait.clone();
        connect(&connections, signal, move |given| {
            let answer = resume.callv(&VarArray::from_iter(given.iter().copied().cloned()));
            if let Some(next) = self::coroutine(&answer) {
                take_over(&wait, &next);
            }
        });
    }
}
