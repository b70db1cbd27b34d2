//! Owning data, the third way: the context borrows from the engine, and is rebuilt each frame.
//!
//! `Frame` has two lifetimes, as a Bevy system parameter does. The world has none, so it can be
//! kept in a resource that must be `Send + Sync + 'static`.

use std::any::Any;

use ethogram::{Borrowed, Borrows, Cx, Error, Machine, TimeStep, World};

struct Frame<'w, 's> {
    brightness: &'w [f32],
    lit: &'w mut [bool],
    switches: &'s mut u32,
}

impl Borrows for Frame<'static, 'static> {
    type Data<'w, 's> = Frame<'w, 's>;
}

type Engine = Borrowed<Frame<'static, 'static>>;

impl Frame<'_, '_> {
    fn is_dark(&self, cx: &Cx) -> bool {
        self.brightness[cx.key() as usize] < 0.3
    }

    fn switch(&mut self, cx: &Cx, on: bool) {
        self.lit[cx.key() as usize] = on;
        *self.switches += 1;
    }
}

fn lamp() -> Result<Machine<Engine>, Error> {
    Machine::<Engine>::builder("Lamp")
        .state("Off", |s| s.when(|frame, cx| frame.is_dark(cx), "On"))
        .state("On", |s| {
            s.enter(|frame, cx| frame.switch(cx, true))
                .exit(|frame, cx| frame.switch(cx, false))
                .when(|frame, cx| !frame.is_dark(cx), "Off")
        })
        .build()
}

/// A resource.
struct Behaviours(World<Engine>);

/// A system. It may not keep its parameter, and does not need to.
fn run_behaviours(Behaviours(world): &mut Behaviours, mut frame: Frame) -> Result<(), Error> {
    if world.is_empty() {
        let (lamp, keys) = (lamp()?, 0..frame.lit.len() as u64);
        world.spawn_all(keys.map(|key| lamp.agent().key(key)), &mut frame)?;
    }
    world.tick(TimeStep::hz(60), &mut frame).check()
}

/// Which lamps are lit after each frame, and how often one was switched.
fn dusk_to_dawn() -> Result<(Vec<[bool; 2]>, u32), Error> {
    let mut resource: Box<dyn Any + Send + Sync> = Box::new(Behaviours(World::new(0)));
    let (mut lit, mut switches, mut frames) = ([false; 2], 0, Vec::new());
    for brightness in [[0.9, 0.2], [0.1, 0.1], [0.8, 0.2]] {
        let behaviours = resource.downcast_mut().expect("it was stored above");
        let frame = Frame { brightness: &brightness, lit: &mut lit, switches: &mut switches };
        run_behaviours(behaviours, frame)?;
        frames.push(lit);
    }
    Ok((frames, switches))
}

fn main() -> Result<(), Error> {
    let (frames, switches) = dusk_to_dawn()?;
    println!("Lit: {frames:?}, after {switches} switches");
    Ok(())
}

#[test]
fn each_frame_lends_its_own_data() {
    assert_eq!(dusk_to_dawn().unwrap(), (vec![[false, true], [true, true], [false, true]], 3));
}
