//! Bytes that are no save, or no longer the one that was written.

use ethogram::{ErrorKind, Save, TimeStep};

use super::generated::{assert_legal, observed, populated};
use super::{fixtures, running, sealed};
use crate::generate::seeds;
use crate::generate::{self, Dice, Edit, Script};
use crate::rig::Trace;

const HEADER: usize = 24;

#[test]
fn each_kind_of_bad_file_is_named() {
    let bytes = running("state A { }").world.save().unwrap().to_bytes();
    let refusal = |bytes: &[u8]| {
        let error = Save::from_bytes(bytes).unwrap_err();
        (error.kind(), error.to_string())
    };
    let bad = |message: &str| (ErrorKind::BadSave, message.to_owned());
    (0..bytes.len())
        .for_each(|end| assert_eq!(refusal(&bytes[..end]), bad("the save is cut short")));
    assert_eq!(refusal(b"machine M { }"), bad("this is not an Ethogram save"));
    assert_eq!(
        refusal(&[&bytes[..], b"\n"].concat()),
        bad("the save is damaged: there are bytes after its end")
    );
    assert_eq!(refusal(&[&bytes[..8], &[3, 0, 0, 0]].concat()).0, ErrorKind::NewerSave);
    for bit in 0..bytes.len() * 8 {
        let mut flipped = bytes.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        let found = refusal(&flipped);
        assert!(bit / 8 < HEADER || found == bad("the save is damaged: its checksum is wrong"));
    }
    // The seed, then a list of texts that claims to be as long as a list can be.
    let endless = [&[0][..], &[0xff; 9], &[1]].concat();
    assert_eq!(
        refusal(&sealed(&bytes, &endless)),
        bad("the save is damaged: its contents cannot be read")
    );
}

/// Mostly keeps the length, so that the rest is still read as what it was.
fn mutated(bytes: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut body = bytes[HEADER..].to_vec();
    for _ in 0..dice.pick(&[1, 1, 2, 3]) {
        // The agents come after the names.
        let at = dice.below(body.len()).max(dice.below(body.len()));
        match dice.below(8) {
            0 => _ = body.splice(at..=at, [0xff; 9].into_iter().chain([1])),
            1 => _ = body.splice(at..=at, [0xfe].into_iter().chain([0xff; 8]).chain([1])),
            2 => body[at] = dice.below(256) as u8,
            3 | 4 => body[at] = body[at].wrapping_add(dice.pick(&[1, 255])),
            _ => body[at] = dice.below(12) as u8,
        }
    }
    sealed(bytes, &body)
}

#[test]
fn behind_a_right_checksum_nothing_panics_and_no_states_are_illegal() {
    let (mut loaded, mut refused) = (0, 0);
    for seed in seeds(12) {
        let (script, trace) = (Script::new(seed), &mut Trace::new());
        let (machines, dice) = (script.link(), &mut Dice::new(seed, "damage"));
        let mut original = populated(seed, &machines);
        (0..15).for_each(|frame| generate::play(seed, frame, &mut original, &machines, trace));
        let bytes = original.save().unwrap().to_bytes();
        let patch = script.edited(Edit::Labels).edited(Edit::Numbers).link();
        for _ in 0..60 {
            let machines = dice.pick(&[&machines, &patch]);
            let Ok(save) = Save::from_bytes(&mutated(&bytes, dice)) else { continue };
            let mut world = observed();
            let outcome = match dice.percent(75) {
                true => world.load(&save, machines, trace),
                false => world.load_agents(&save, machines, trace),
            };
            if outcome.is_err() {
                assert!(world.save().unwrap().to_bytes() == observed().save().unwrap().to_bytes());
                refused += 1;
                continue;
            }
            loaded += 1;
            for event in ["e0", "e1", "e2", "e3"] {
                assert_legal(&world, &script);
                world.broadcast(event).unwrap();
                world.tick(TimeStep::hz(10), trace);
            }
            trace.clear();
        }
    }
    assert!(loaded > 100 && refused > 5, "{loaded} loaded, {refused} refused");
}

#[test]
fn the_same_holds_for_every_kind_of_run_state() {
    let (machines, bytes) = (fixtures::machines(), fixtures::read("world.save"));
    let (dice, mut loaded) = (&mut Dice::new(0, "damage"), 0);
    for _ in seeds(12).flat_map(|_| 0..40) {
        let (mut world, trace) = (fixtures::world(), &mut Trace::new());
        if Save::from_bytes(&mutated(&bytes, dice))
            .and_then(|it| world.load(&it, &machines, trace))
            .is_ok()
        {
            fixtures::go_on(&mut world, trace);
            loaded += 1;
        }
    }
    assert!(loaded > 40, "{loaded} loaded");
}
