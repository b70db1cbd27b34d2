use std::collections::BTreeSet;

use ethogram::TimeStep;
use insta::assert_snapshot;

use crate::play::{level_in, observed, repository, take, tick};

fn trace(example: &str, ticks: u64) -> String {
    let mut stage = observed(level_in(&format!("examples/{example}")));
    stage.start().unwrap();
    take(&mut stage) + &String::from_iter((0..ticks).map(|_| tick(&mut stage, TimeStep::hz(60))))
}

fn third_words(trace: &str) -> BTreeSet<&str> {
    trace.lines().filter_map(|line| line.split(' ').nth(2)).collect()
}

#[test]
fn the_tour_raises_each_event_of_the_manual_for_its_receiver_in_its_tick() {
    let (trace, page) = (trace("tour", 360), repository("docs/stage.md"));
    let page = std::fs::read_to_string(page).unwrap();
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `")?.split(['`', '(']).next());
    let is_event = |name: &&str| *name == name.to_uppercase() && !name.contains(['[', '+']);
    let events = BTreeSet::from_iter(rows.filter(is_event));
    assert_eq!(events.len(), 38);
    assert_eq!(Vec::from_iter(events.difference(&third_words(&trace)).copied()), ["IN_EDITOR"]);
    assert_snapshot!("tour", trace);
}

#[test]
fn the_guard_patrols_suspects_searches_and_is_hurt_while_stunned() {
    assert_snapshot!("guard", trace("guard", 480));
}

#[test]
fn the_meadow_has_jumps_flights_chases_and_catches() {
    let trace = trace("meadow", 600);
    let count = |state| format!("{state} {}\n", trace.matches(state).count());
    let states = ["+Jumping", "+Fleeing", "+Chasing", "+Caught", "+Panting", "fault"];
    assert_snapshot!(states.map(count).concat(), @r"
    +Jumping 102
    +Fleeing 16
    +Chasing 21
    +Caught 10
    +Panting 16
    fault 0
    ");
}

#[test]
fn the_squad_fights_in_turns_until_the_mage_kneels() {
    let trace = trace("squad", 900);
    let is_news =
        |line: &&str| [" +", " slow", " recover", "fault"].iter().any(|it| line.contains(it));
    assert_snapshot!("squad", Vec::from_iter(trace.lines().filter(is_news)).join("\n"));
}
