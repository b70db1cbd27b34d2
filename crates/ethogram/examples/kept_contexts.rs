//! Owning data, the second way: each agent has a context of its own, which the world keeps.
//!
//! Machines with different contexts share one world, and reach each other by mail.

use std::time::Duration;

use ethogram::{Agent, Error, Kept, Machine, World};

const SECOND: Duration = Duration::from_secs(1);

struct Oven {
    orders: Vec<&'static str>,
    counter: Agent,
}

#[derive(Default)]
struct Counter {
    shelf: Vec<String>,
}

fn oven() -> Result<Machine<Kept<Oven>>, Error> {
    Machine::<Kept<Oven>>::builder("Oven")
        .valid_while(|oven, _| !oven.orders.is_empty())
        .state("Baking", |s| {
            s.after(2 * SECOND, "Baking")
                .then(|oven, cx| cx.send(oven.counter, ("baked", oven.orders.remove(0))))
        })
        .build()
}

fn counter() -> Result<Machine<Kept<Counter>>, Error> {
    Machine::<Kept<Counter>>::builder("Counter")
        .event::<String>("baked")
        .observe("baked", |counter, cx| counter.shelf.extend(cx.payload::<String>()))
        .build()
}

fn bake() -> Result<Vec<String>, Error> {
    let mut world = World::<()>::new(0);
    let (oven, counter) = (oven()?, world.spawn(counter()?.with(Counter::default()), &mut ())?);
    world.spawn(oven.with(Oven { orders: vec!["rye", "spelt"], counter }), &mut ())?;
    world.spawn(oven.with(Oven { orders: vec!["bun"], counter }), &mut ())?;

    // An oven with no orders left is invalid, so the world despawns it.
    while world.len() > 1 {
        world.tick(SECOND, &mut ()).check()?;
    }
    Ok(world.context::<Counter>(counter)?.shelf.clone())
}

fn main() -> Result<(), Error> {
    println!("On the shelf: {}", bake()?.join(", "));
    Ok(())
}

#[test]
fn each_oven_bakes_its_own_orders() {
    assert_eq!(bake().unwrap(), ["rye", "bun", "spelt"]);
}
