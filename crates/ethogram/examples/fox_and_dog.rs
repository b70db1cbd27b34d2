//! Shared definitions in groups: the quick brown fox and the lazy sleeping dog, on a line.
//!
//! Each animal has a typed context, which the world keeps. The application is a machine too: its
//! context owns that world, and its `update` senses for the animals and ticks their group.

use ethogram::{Agent, Error, Kept, Machine, TimeStep, World};

const STEP: TimeStep = TimeStep::hz(30);
const SIGHT: i32 = 3;
const FINISH: i32 = 10;

/// Where an animal is, and what it sensed of the other before anyone moved.
#[derive(Default)]
struct Body {
    position: i32,
    speed: i32,
    sees: Option<i32>,
    touches: Option<Agent>,
}

impl Body {
    fn advance(&mut self) {
        self.position += self.speed;
    }

    fn sense(&mut self, other: Agent, position: i32, on_the_ground: bool) {
        self.sees = ((position - self.position).abs() <= SIGHT).then_some(position);
        self.touches = (on_the_ground && position == self.position).then_some(other);
    }
}

#[derive(Default)]
struct Fox {
    body: Body,
    landing: i32,
}

struct Dog {
    body: Body,
}

fn fox() -> Result<Machine<Kept<Fox>>, Error> {
    Machine::<Kept<Fox>>::builder("Fox")
        .group("Update")
        .state("Walking", |s| {
            s.enter(|fox, _| fox.body.speed = 1)
                .update(|fox, _| fox.body.advance())
                .when(
                    |fox, _| fox.body.sees.is_some_and(|it| it - fox.body.position <= 2),
                    "Jumping",
                )
                .when(|fox, _| fox.body.touches.is_some(), "Fleeing")
        })
        .state("Jumping", |s| {
            s.enter(|fox, _| fox.landing = fox.body.position + 2)
                .update(|fox, _| fox.body.advance())
                .when(|fox, _| fox.body.position >= fox.landing, "Walking")
        })
        .state("Fleeing", |s| {
            s.enter(|fox, _| fox.body.speed = 2).update(|fox, _| fox.body.advance())
        })
        .state("Mangled", |s| s.update(|_, cx| cx.log("lies still")))
        .build()
}

fn dog() -> Result<Machine<Kept<Dog>>, Error> {
    Machine::<Kept<Dog>>::builder("Dog")
        .group("Update")
        .state("Sleeping", |s| {
            s.update(|_, cx| cx.log("snores")).when(|dog, _| dog.body.touches.is_some(), "Awake")
        })
        .state("Awake", |s| {
            s.update(|_, cx| cx.log("looks up")).when(|dog, _| dog.body.sees.is_some(), "Chasing")
        })
        .state("Chasing", |s| {
            s.enter(|dog, _| dog.body.speed = 3)
                .update(|dog, _| dog.body.advance())
                .when(|dog, _| dog.body.touches.is_some(), "Mangling")
        })
        .state("Mangling", |s| {
            s.enter(|dog, cx| {
                if let Some(fox) = dog.body.touches {
                    cx.force(fox, "Mangled");
                }
            })
            .update(|_, cx| cx.log("growls"))
        })
        .build()
}

struct Application {
    world: World,
    fox: Agent,
    dog: Agent,
    key_pressed: bool,
    /// The fox and the dog after each tick.
    table: Vec<[String; 2]>,
}

impl Application {
    fn new() -> Result<Self, Error> {
        let mut world = World::new(0);
        let sleeper = Dog { body: Body { position: 3, ..Body::default() } };
        let fox = world.spawn(fox()?.with(Fox::default()).name("fox"), &mut ())?;
        let dog = world.spawn(dog()?.with(sleeper).name("dog"), &mut ())?;
        Ok(Self { world, fox, dog, key_pressed: false, table: Vec::new() })
    }

    fn fox(&mut self) -> &mut Body {
        &mut self.world.context_mut::<Fox>(self.fox).expect("the fox is never despawned").body
    }

    fn dog(&mut self) -> &mut Body {
        &mut self.world.context_mut::<Dog>(self.dog).expect("the dog is never despawned").body
    }

    fn step(&mut self) -> Result<(), Error> {
        let (fox, fox_at) = (self.fox, self.fox().position);
        let (dog, dog_at) = (self.dog, self.dog().position);
        let on_the_ground = !self.world.agent(fox)?.is_in("Jumping");
        self.fox().sense(dog, dog_at, on_the_ground);
        self.dog().sense(fox, fox_at, on_the_ground);

        self.world.tick_group("Update", STEP, &mut ()).check()?;

        let (fox_at, dog_at) = (self.fox().position, self.dog().position);
        let state = |agent| self.world.agent(agent).map(|it| it.state().unwrap_or_default());
        self.table.push([format!("{} {fox_at}", state(fox)?), format!("{} {dog_at}", state(dog)?)]);
        Ok(())
    }

    fn run(&mut self) -> Result<(), Error> {
        let machine = Machine::<Self>::builder("Application")
            .group("Main")
            .state("Executing", |s| {
                s.update(|app, _| app.step())
                    .when(|app, _| app.key_pressed, "Shutdown")
                    .when(|app, _| app.fox().position >= FINISH, "Shutdown")
                    .when(|app, _| app.world.agents().any(|it| it.is_in("Mangled")), "Shutdown")
            })
            .final_state("Shutdown", |s| s)
            .build()?;

        let mut application = machine.start(self)?;
        while !application.is_in("Shutdown") {
            application.tick(STEP, self).check()?;
        }
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let mut application = Application::new()?;
    application.run()?;
    println!("tick  fox         dog");
    for (tick, [fox, dog]) in (1..).zip(&application.table) {
        println!("{tick:>4}  {fox:<10}  {dog}");
    }
    Ok(())
}

#[test]
fn the_dog_catches_the_fox_in_the_seventh_tick() {
    let mut application = Application::new().unwrap();
    application.run().unwrap();
    let expected = [
        ["Jumping 1", "Sleeping 3"],
        ["Jumping 2", "Sleeping 3"],
        ["Walking 3", "Sleeping 3"],
        ["Jumping 4", "Awake 3"],
        ["Jumping 5", "Chasing 3"],
        ["Walking 6", "Chasing 6"],
        ["Mangled 7", "Mangling 9"],
    ];
    assert_eq!(application.table, expected);
}

#[test]
fn a_key_press_shuts_it_down() {
    let mut application = Application { key_pressed: true, ..Application::new().unwrap() };
    application.run().unwrap();
    assert_eq!(application.table, [["Jumping 1", "Sleeping 3"]]);
}

#[test]
fn so_does_a_fox_that_gets_away() {
    let mut application = Application::new().unwrap();
    application.dog().position = 20;
    application.run().unwrap();
    assert_eq!(application.table.len(), 10);
    assert_eq!(application.table[9], ["Walking 10", "Sleeping 20"]);
}
