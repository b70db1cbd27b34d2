//! Owning data, the first way: every closure gets the same `&mut Game`.
//!
//! The agent's key says which of the game's objects it drives.

use std::time::Duration;

use ethogram::{Cx, Error, Machine, Progress, World};

struct Game {
    guards: Vec<Guard>,
    player: Option<i32>,
    shouts: Vec<String>,
}

struct Guard {
    position: i32,
}

impl Game {
    fn guard(&mut self, cx: &Cx) -> &mut Guard {
        &mut self.guards[cx.key() as usize]
    }

    fn sees_player(&mut self, cx: &mut Cx) -> bool {
        self.player.is_some_and(|player| (player - self.guard(cx).position).abs() <= 1)
    }

    /// A host action: it is called in each tick until it is done.
    fn walk(&mut self, cx: &mut Cx) -> Progress {
        let (post, guard) = (cx.get::<i32>("Patrol.post"), self.guard(cx));
        guard.position += (post - guard.position).signum();
        if guard.position == post { Progress::Done(()) } else { Progress::Running }
    }
}

fn guard() -> Result<Machine<Game>, Error> {
    Machine::<Game>::builder("Guard")
        .state("Patrol", |s| {
            s.var("post", 0)
                .run(|l| {
                    l.forever(|l| {
                        l.for_each("Patrol.post", [3, 0], |l| {
                            l.action("walk", Game::walk).wait(Duration::from_secs(1))
                        })
                    })
                })
                .when(Game::sees_player, "Alert")
        })
        .state("Alert", |s| {
            s.enter(|game, cx| game.shouts.push(format!("{} at {:?}", cx.name(), cx.now())))
        })
        .build()
}

fn play() -> Result<Vec<String>, Error> {
    let guards = vec![Guard { position: 0 }, Guard { position: 9 }];
    let mut game = Game { guards, player: Some(4), shouts: Vec::new() };

    let (machine, mut world) = (guard()?, World::<Game>::new(0));
    for (key, name) in (0..).zip(["west", "east"]) {
        world.spawn(machine.agent().name(name).key(key), &mut game)?;
    }
    for _ in 0..8 {
        world.tick(Duration::from_millis(500), &mut game).check()?;
    }
    Ok(game.shouts)
}

fn main() -> Result<(), Error> {
    play()?.iter().for_each(|shout| println!("Halt! ({shout})"));
    Ok(())
}

#[test]
fn each_guard_shouts_when_its_own_body_nears_the_player() {
    assert_eq!(play().unwrap(), ["west at 1s", "east at 1.5s"]);
}
