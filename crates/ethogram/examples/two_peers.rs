//! Two peers play one duel under ggrs, over a link that delivers everything late.
//!
//! Each peer guesses the other's input, and rolls back when the guess was wrong. The fighters are in
//! the middle of their labels when that happens, and both peers still see the same duel.

use std::collections::{BTreeMap, VecDeque};
use std::error::Error;
use std::sync::{Arc, Mutex};

use ethogram::{Agent, Library, Snapshot, TimeStep, World};
use ggrs::{GgrsRequest, Message, P2PSession, PlayerType, SessionBuilder, SessionState};

const FIGHTER: &str = r#"
event attack
event struck(damage: int)

machine Fighter {
    var rival: agent = none
    var wounds = 0

    on struck(damage) { wounds += damage; push Reeling }

    state Ready { on attack -> Swinging }
    state Swinging {
        defer attack for 100ms
        run {
            let damage = random(1, 9)
            wait random(50ms, 150ms)
            send struck(damage) to rival
            wait 100ms
        }
        on FINISHED -> Ready
    }
    state Reeling { after 80ms -> pop }
}"#;

const FRAMES: i32 = 300;

/// How many times a peer looks at its socket before a message is there.
const LATENCY: u32 = 4;

struct Duel;

impl ggrs::Config for Duel {
    /// Whether the attack button is down.
    type Input = bool;
    type InputPredictor = ggrs::PredictRepeatLast;
    /// Each peer keeps its own ring of snapshots, so that their space is used again.
    type State = ();
    type Address = usize;
}

type Wire = Arc<Mutex<VecDeque<(u32, Message)>>>;

struct Socket {
    remote: usize,
    incoming: Wire,
    outgoing: Wire,
}

impl ggrs::NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, _: &usize) {
        self.outgoing.lock().unwrap().push_back((LATENCY, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let mut wire = self.incoming.lock().unwrap();
        wire.iter_mut().for_each(|(wait, _)| *wait -= 1);
        let arrived = wire.iter().take_while(|(wait, _)| *wait == 0).count();
        wire.drain(..arrived).map(|(_, message)| (self.remote, message)).collect()
    }
}

struct Peer {
    player: usize,
    session: P2PSession<Duel>,
    world: World,
    fighters: [Agent; 2],
    snapshots: Vec<Snapshot>,
    /// For each frame, as it was last played.
    checksums: BTreeMap<i32, u64>,
    rollbacks: u32,
}

impl Peer {
    fn new(player: usize, wires: &[Wire; 2]) -> Result<Self, Box<dyn Error>> {
        let remote = 1 - player;
        let (incoming, outgoing) = (wires[player].clone(), wires[remote].clone());
        let session = SessionBuilder::<Duel>::new()
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(remote), remote)?
            .start_p2p_session(Socket { remote, incoming, outgoing })?;

        let fighter = Library::<()>::parse("fighter.fsm", FIGHTER)?.link()?.get("Fighter")?;
        let mut world = World::new(7);
        let fighters = [world.spawn(&fighter, &mut ())?, world.spawn(&fighter, &mut ())?];
        world.set_each("rival", [(fighters[0], fighters[1]), (fighters[1], fighters[0])])?;
        let snapshots = vec![world.snapshot()?; session.max_prediction() + 1];
        Ok(Self {
            player,
            session,
            world,
            fighters,
            snapshots,
            checksums: BTreeMap::new(),
            rollbacks: 0,
        })
    }

    fn frame(&mut self) -> Result<(), Box<dyn Error>> {
        if self.session.current_state() != SessionState::Running {
            self.session.poll_remote_clients();
            return Ok(());
        }
        let presses = self.session.current_frame() % [23, 31][self.player] == 0;
        self.session.add_local_input(self.player, presses)?;
        let ring = self.snapshots.len();
        for request in self.session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    self.world.snapshot_into(&mut self.snapshots[frame as usize % ring])?;
                    let checksum = self.world.checksum();
                    self.checksums.insert(frame, checksum);
                    cell.save(frame, None, Some(checksum.into()));
                }
                GgrsRequest::LoadGameState { frame, .. } => {
                    self.world.restore(&self.snapshots[frame as usize % ring]);
                    self.rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    for (fighter, (attacks, _)) in self.fighters.into_iter().zip(inputs) {
                        if attacks {
                            self.world.send(fighter, "attack")?;
                        }
                    }
                    self.world.tick(TimeStep::hz(60), &mut ()).check()?;
                }
            }
        }
        Ok(())
    }

    fn confirmed(&self) -> Vec<u64> {
        self.checksums.range(..FRAMES).map(|(_, &checksum)| checksum).collect()
    }
}

fn duel() -> Result<[Peer; 2], Box<dyn Error>> {
    let wires = Default::default();
    let mut peers = [Peer::new(0, &wires)?, Peer::new(1, &wires)?];
    let is_behind =
        |peer: &Peer| peer.session.current_frame() < FRAMES + peer.snapshots.len() as i32;
    while peers.iter().any(is_behind) {
        peers.iter_mut().try_for_each(Peer::frame)?;
    }
    Ok(peers)
}

fn main() -> Result<(), Box<dyn Error>> {
    let peers = duel()?;
    for peer in &peers {
        let (player, rollbacks, checksum) =
            (peer.player, peer.rollbacks, peer.checksums[&(FRAMES - 1)]);
        println!("peer {player}: {rollbacks} rollbacks, checksum {checksum:016x}");
    }
    if peers[0].confirmed() != peers[1].confirmed() {
        return Err("the peers disagree".into());
    }
    println!("They agree on all {FRAMES} frames.");
    Ok(())
}

#[test]
fn the_peers_agree_on_every_frame_after_real_rollbacks() {
    let peers = duel().unwrap();
    assert_eq!(peers[0].confirmed().len(), FRAMES as usize);
    assert_eq!(peers[0].confirmed(), peers[1].confirmed());
    for peer in &peers {
        assert!(peer.rollbacks >= 10, "{} rollbacks", peer.rollbacks);
        assert!(peer.world.get::<i64>(peer.fighters[peer.player], "wounds").unwrap() > 0);
    }
}
