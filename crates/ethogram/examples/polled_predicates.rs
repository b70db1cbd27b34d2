//! Polled predicates: each tick runs the state's function, then takes the first transition whose
//! condition is true. The state's name is all that there is to save.

use ethogram::{Error, Instance, Machine, Target, TimeStep};

struct Truck {
    distance: i32,
    fuel: i32,
    cargo: i32,
}

fn delivery() -> Result<Machine<Truck>, Error> {
    Machine::<Truck>::builder("Delivery")
        .state("Loading", |s| {
            s.update(|truck, _| truck.cargo += 1).when(|truck, _| truck.cargo == 2, "Driving")
        })
        .state("Driving", |s| {
            s.update(|truck, _| (truck.distance, truck.fuel) = (truck.distance - 1, truck.fuel - 1))
                .when(|truck, _| truck.distance == 0, "Delivered")
                .then(|truck, _| truck.cargo = 0)
        })
        .state("Refuelling", |s| {
            s.update(|truck, _| truck.fuel = 2).when(|truck, _| truck.fuel > 0, "Driving")
        })
        // Nothing leaves this state, not even a transition from any state.
        .state("Delivered", |s| s.blocks_all())
        // The machine's own transitions apply in any state, after that state's.
        .when(|truck, _| truck.fuel == 0, Target::restart("Refuelling"))
        .build()
}

fn drive(
    task: &mut Instance<Truck>,
    truck: &mut Truck,
    log: &mut Vec<String>,
) -> Result<(), Error> {
    for _ in 0..4 {
        task.tick(TimeStep::hz(1), truck).check()?;
        let (state, Truck { distance, fuel, cargo }) = (task.state().unwrap_or_default(), &truck);
        log.push(format!("{state}: {distance} to go, {fuel} fuel, {cargo} cargo"));
    }
    Ok(())
}

fn play() -> Result<Vec<String>, Error> {
    let (machine, mut log) = (delivery()?, Vec::new());
    let mut truck = Truck { distance: 4, fuel: 2, cargo: 0 };

    let mut task = machine.start(&mut truck)?;
    drive(&mut task, &mut truck, &mut log)?;
    let saved = task.state().unwrap_or_default();

    let mut loaded = machine.start(&mut truck)?;
    loaded.set_state(saved, &mut truck)?;
    drive(&mut loaded, &mut truck, &mut log)?;
    Ok(log)
}

fn main() -> Result<(), Error> {
    play()?.iter().for_each(|line| println!("{line}"));
    Ok(())
}

#[test]
fn the_delivery_goes_on_from_its_saved_state() {
    let expected = [
        "Loading: 4 to go, 2 fuel, 1 cargo",
        "Driving: 4 to go, 2 fuel, 2 cargo",
        "Driving: 3 to go, 1 fuel, 2 cargo",
        "Refuelling: 2 to go, 0 fuel, 2 cargo",
        "Driving: 2 to go, 2 fuel, 2 cargo",
        "Driving: 1 to go, 1 fuel, 2 cargo",
        "Delivered: 0 to go, 0 fuel, 0 cargo",
        "Delivered: 0 to go, 0 fuel, 0 cargo",
    ];
    assert_eq!(play().unwrap(), expected);
}
