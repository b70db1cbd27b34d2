//! The sync test, over a game whose state is plain bytes.

use std::ffi::c_void;
use std::sync::{Mutex, PoisonError};
use std::{mem, ptr};

use ethogram::{SyncTest, World};

use super::EthoWorld;
use crate::call::Host;
use crate::handle::{self, Object};
use crate::input::required;
use crate::status::{ETHO_ERROR_INVALID, EthoStatus, Result, boundary, fail};
use crate::user::EthoUser;
use crate::value::EthoBytes;

/// Plays each frame several times over, to find what a rollback would get wrong.
pub struct EthoSyncTest {
    test: Mutex<SyncTest<Host, Aligned, Aligned>>,
    game_size: usize,
}

impl Object for EthoSyncTest {
    const KIND: &str = "sync test";
}

/// A copy of one of C's structs, at an address that suits any.
#[derive(Clone)]
struct Aligned(Vec<Block>);

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block(#[expect(dead_code, reason = "C reads it")] mem::MaybeUninit<[u8; 64]>);

impl Aligned {
    /// # Safety
    /// Unless `size` is 0, `start` points to that many bytes.
    unsafe fn copy_of(start: *const u8, size: usize) -> Self {
        let mut blocks = vec![Block(mem::MaybeUninit::uninit()); size.div_ceil(size_of::<Block>())];
        // SAFETY: the caller's promise, and the blocks have room.
        unsafe { ptr::copy_nonoverlapping(start, blocks.as_mut_ptr().cast(), size) };
        Self(blocks)
    }
}

/// Makes every change that one frame makes to the world and the game, by the usual calls. It must
/// return: no exception and no `longjmp`.
#[repr(C)]
pub struct EthoFrame {
    function: Option<unsafe extern "C" fn(data: *mut c_void, input: *const c_void)>,
    user: EthoUser,
}

/// Makes a sync test that goes back `depth` frames after each, and at least one. The game's own state
/// has `game_size` bytes, which may be 0.
#[unsafe(no_mangle)]
pub extern "C" fn etho_sync_test_new(
    depth: usize,
    game_size: usize,
    test: Option<&mut *mut EthoSyncTest>,
) -> EthoStatus {
    boundary(|| match game_size {
        ..=LARGEST_GAME => {
            handle::give(test, EthoSyncTest { test: SyncTest::new(depth).into(), game_size })
        }
        _ => fail(ETHO_ERROR_INVALID, format_args!("a game cannot have {game_size} bytes")),
    })
}

/// It is copied for each frame that is kept, and a greater size is surely a mistake.
const LARGEST_GAME: usize = 1 << 30;

/// Plays a frame, then rewinds the world and the bytes at `game`, and plays the last few frames again,
/// each with a copy of its `input`. `ETHO_ERROR_DESYNC` means that a replay went differently; the
/// message names the first agent and variable that differ.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn etho_sync_test_advance(
    test: *mut EthoSyncTest,
    world: *mut EthoWorld,
    game: *mut c_void,
    input: EthoBytes,
    frame: EthoFrame,
) -> EthoStatus {
    boundary(|| {
        let (test, world) = (handle::find(test)?, handle::find(world)?);
        let (function, size) = (required(frame.function, "the frame's function")?, test.game_size);
        let (game, input) = (game.cast::<u8>(), input.read("the input")?);
        required((size == 0 || !game.is_null()).then_some(()), "`game`")?;
        // SAFETY: C promises that `game` has the size that the test was made with.
        let (mut state, input) = unsafe {
            (Aligned::copy_of(game, size), Aligned::copy_of(input.as_ptr(), input.len()))
        };
        let play = |state: &mut Aligned, input: &Aligned| {
            // SAFETY: as above, and each state has that size. C made the frame for this call, and
            // promises that it returns.
            unsafe {
                ptr::copy_nonoverlapping(state.0.as_ptr().cast(), game, size);
                function(frame.user.data(), input.0.as_ptr().cast());
                *state = Aligned::copy_of(game, size);
            }
        };
        advance(
            &mut *handle::lock(&test.test, EthoSyncTest::KIND)?,
            &world,
            &mut state,
            input,
            play,
        )
    })
}

/// The test must hold the world from start to end, yet C reaches it through its handle. So it is taken
/// from there, and put back unlocked for the length of each frame.
fn advance(
    test: &mut SyncTest<Host, Aligned, Aligned>,
    home: &EthoWorld,
    game: &mut Aligned,
    input: Aligned,
    play: impl Fn(&mut Aligned, &Aligned),
) -> Result {
    let mut contents = handle::lock(&home.0, EthoWorld::KIND)?;
    let mut world = mem::replace(&mut contents.world, World::new(0));
    let mut held = Some(contents);
    let outcome = test.advance(&mut world, game, input, |world, game, input| {
        if let Some(mut contents) = held.take() {
            mem::swap(&mut contents.world, world);
        }
        play(game, input);
        let contents = held.insert(home.0.lock().unwrap_or_else(PoisonError::into_inner));
        mem::swap(&mut contents.world, world);
    });
    held.expect("each frame locks it again").world = world;
    Ok(outcome?)
}
