//! A table of permitted transitions: the game asks for each change, and the machine may refuse.

use ethogram::{Error, ErrorKind, Machine, StateBuilder, TimeStep};

ethogram::names! {
    enum Enemy { Idle, Chase, Attack }
}

use Enemy::{Attack, Chase, Idle};

type Log = Vec<String>;

fn logged(state: StateBuilder<Log>, doing: &'static str) -> StateBuilder<Log> {
    state
        .enter(move |log, _| log.push(format!("starts {doing}")))
        .update(move |log, _| log.push(format!("is {doing}")))
        .exit(move |log, _| log.push(format!("stops {doing}")))
}

fn play() -> Result<Log, Error> {
    let machine = Machine::<Log>::builder("Enemy")
        .state(Idle, |s| logged(s, "idling"))
        .state(Chase, |s| logged(s, "chasing"))
        .state(Attack, |s| logged(s, "attacking"))
        .allow([Idle, Attack], Chase)
        .allow(Chase, [Idle, Attack])
        .build()?;

    let mut log = Log::new();
    let mut enemy = machine.start(&mut log)?;
    for wanted in [Attack, Chase, Attack] {
        match enemy.goto(wanted, &mut log) {
            Err(refusal) if refusal.kind() == ErrorKind::Refused => log.push(refusal.to_string()),
            result => result?,
        }
        enemy.tick(TimeStep::hz(60), &mut log).check()?;
    }
    Ok(log)
}

fn main() -> Result<(), Error> {
    play()?.iter().for_each(|line| println!("{line}"));
    Ok(())
}

#[test]
fn the_enemy_must_chase_before_it_attacks() {
    let expected = [
        "starts idling",
        "refused goto Attack: from Idle the `allow` table leads to Chase",
        "is idling",
        "stops idling",
        "starts chasing",
        "is chasing",
        "stops chasing",
        "starts attacking",
        "is attacking",
    ];
    assert_eq!(play().unwrap(), expected);
}
