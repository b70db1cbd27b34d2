//! The working memory of kernels.

use std::array;

use crate::storage::top_bits;
use crate::value::{Agent, Symbol, Type, Word};

/// Agents in a block, whose flags fit a `u64`.
pub(crate) const BLOCK: usize = 64;

/// Blocks in a window. With fewer, choosing each step costs as much as running it; with more, a
/// kernel's strips no longer fit the fastest cache.
pub(crate) const BLOCKS: usize = 16;

/// The most agents that a kernel runs for at once.
pub(crate) const WINDOW: usize = BLOCK * BLOCKS;

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Block<T>(pub [T; BLOCK]);

impl<T: Copy + Default> Default for Block<T> {
    #[inline(always)]
    fn default() -> Self {
        Self([T::default(); BLOCK])
    }
}

/// A bit for each agent of a block.
#[inline(always)]
pub(crate) fn pack(flag: impl Fn(usize) -> bool) -> u64 {
    let (mut flags, mut bits) = ([0; BLOCK], 0);
    for (agent, byte) in flags.iter_mut().enumerate() {
        *byte = if flag(agent) { u8::MAX } else { 0 };
    }
    for (at, &sixteen) in flags.as_chunks().0.iter().enumerate() {
        bits |= u64::from(top_bits(sixteen)) << (16 * at);
    }
    bits
}

/// Names a strip. The first few are reserved, then comes one for each of the machine's columns, and
/// the rest are temporary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Strip {
    pub index: u32,
    /// Whether it is the same for everyone, and so is only one block long.
    pub uniform: bool,
}

impl Strip {
    /// The agents for whom the kernel runs.
    pub const ACTIVE: Self = Self::varying(0);
    /// Those who met something in the present hook or guard that a kernel cannot do.
    pub const STUCK: Self = Self::varying(1);
    /// How many random numbers each has drawn in it.
    pub const DRAWN: Self = Self::varying(2);

    pub const fn varying(index: u32) -> Self {
        Self { index, uniform: false }
    }

    /// Wide columns are numbered after the narrow ones.
    pub const fn of_column(column: u32) -> Self {
        Self::varying(Self::DRAWN.index + 1 + column)
    }
}

/// Each strip exists in both widths, and twice: for a whole window, and for a few of its agents
/// packed together. What is never touched costs no cache.
#[derive(Debug, Default)]
pub(crate) struct Strips {
    pub narrow: Vec<Block<u32>>,
    pub wide: Vec<Block<i64>>,
    /// Where the varying strips that are in use start, and how many blocks of each are.
    pub base: usize,
    pub blocks: usize,
}

/// Where a strip's blocks are.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    first: usize,
    /// No bits for a uniform strip, so that each of its blocks is the first.
    stride_mask: usize,
}

impl Cursor {
    #[inline(always)]
    pub fn at(self, block: usize) -> usize {
        self.first + (block & self.stride_mask)
    }
}

impl Strips {
    pub fn grow(&mut self, blocks: usize) {
        if self.narrow.len() < blocks {
            self.narrow.resize(blocks, Block::default());
            self.wide.resize(blocks, Block::default());
        }
    }

    #[inline(always)]
    pub fn cursor(&self, strip: Strip) -> Cursor {
        let index = strip.index as usize;
        match strip.uniform {
            true => Cursor { first: index, stride_mask: 0 },
            false => Cursor { first: self.base + index * BLOCKS, stride_mask: !0 },
        }
    }

    /// The blocks in use of a strip that is not uniform.
    #[inline]
    pub fn mask(&self, strip: Strip) -> &[Block<u32>] {
        &self.narrow[self.cursor(strip).first..][..self.blocks]
    }

    #[inline]
    pub fn mask_mut(&mut self, strip: Strip) -> &mut [Block<u32>] {
        let first = self.cursor(strip).first;
        &mut self.narrow[first..][..self.blocks]
    }

    #[inline(always)]
    pub fn get<N: Number>(&self, strip: Strip, position: usize) -> N {
        N::decode(N::blocks(self)[self.cursor(strip).at(position / BLOCK)].0[position % BLOCK])
    }

    #[inline(always)]
    pub fn set<N: Number>(&mut self, strip: Strip, position: usize, value: N) {
        let block = self.cursor(strip).at(position / BLOCK);
        N::blocks_mut(self)[block].0[position % BLOCK] = value.encode();
    }

    /// The value of type `ty` in the first of `strips`, which then start after it.
    #[inline(always)]
    pub fn word(&self, ty: Type, strips: &mut &[Strip], position: usize) -> Word {
        let own;
        (own, *strips) = strips.split_at(ty.numbers());
        let float = |component: usize| self.get(own[component], position);
        let wide = || self.get::<i64>(own[0], position);
        match ty {
            Type::Float => Word::Float(float(0)),
            Type::Int => Word::Int(wide()),
            Type::Duration => Word::Duration(wide()),
            Type::Bool => Word::Bool(self.get(own[0], position)),
            Type::Vec2 => Word::Vec2(array::from_fn(float)),
            Type::Vec3 => Word::Vec3(array::from_fn(float)),
            Type::Text | Type::Enum(_) => Word::Text(Symbol(wide() as u64)),
            Type::Agent => Word::Agent(Agent::from_bits(wide() as u64)),
            Type::Nothing => Word::Nothing,
        }
    }

    #[inline(always)]
    pub fn set_word(&mut self, strips: &[Strip], position: usize, word: Word) {
        let mut floats = |components: &[f32]| {
            strips.iter().zip(components).for_each(|(&strip, &it)| self.set(strip, position, it));
        };
        match word {
            Word::Float(value) => floats(&[value]),
            Word::Vec2(components) => floats(&components),
            Word::Vec3(components) => floats(&components),
            Word::Bool(value) => self.set(strips[0], position, value),
            Word::Int(value) | Word::Duration(value) => self.set(strips[0], position, value),
            Word::Text(symbol) => self.set(strips[0], position, symbol.0 as i64),
            Word::Agent(it) => self.set(strips[0], position, it.map_or(0, Agent::to_bits) as i64),
            Word::Nothing => {}
        }
    }

    /// Gives every agent the word.
    pub fn splat(&mut self, strips: &[Strip], word: Word) {
        fn spread<T: Copy>(blocks: &mut [Block<T>]) {
            blocks.fill(Block([blocks[0].0[0]; BLOCK]));
        }
        self.set_word(strips, 0, word);
        for &strip in strips {
            let blocks = self.cursor(strip).at(0)..=self.cursor(strip).at(self.blocks - 1);
            match word.ty().is_wide() {
                true => spread(&mut self.wide[blocks]),
                false => spread(&mut self.narrow[blocks]),
            }
        }
    }
}

/// What a strip can hold, and how. The encodings are those of the columns.
pub(crate) trait Number: Copy {
    type Bits: Copy + Default;

    fn blocks(strips: &Strips) -> &[Block<Self::Bits>];
    fn blocks_mut(strips: &mut Strips) -> &mut [Block<Self::Bits>];
    fn decode(bits: Self::Bits) -> Self;
    fn encode(self) -> Self::Bits;

    /// With bits, since a condition would become a masked store, which AMD processors are slow at.
    fn blend(mask: u32, new: Self::Bits, old: Self::Bits) -> Self::Bits;
}

macro_rules! numbers {
    ($($number:ty => $field:ident: $bits:ty, $decode:expr, $encode:expr;)*) => {$(
        impl Number for $number {
            type Bits = $bits;

            #[inline(always)]
            fn blocks(strips: &Strips) -> &[Block<$bits>] {
                &strips.$field
            }

            #[inline(always)]
            fn blocks_mut(strips: &mut Strips) -> &mut [Block<$bits>] {
                &mut strips.$field
            }

            #[inline(always)]
            fn decode(bits: $bits) -> Self {
                $decode(bits)
            }

            #[inline(always)]
            fn encode(self) -> $bits {
                $encode(self)
            }

            #[inline(always)]
            fn blend(mask: u32, new: $bits, old: $bits) -> $bits {
                old ^ ((old ^ new) & mask as i32 as $bits)
            }
        }
    )*};
}

numbers! {
    f32 => narrow: u32, f32::from_bits, f32::to_bits;
    // Vector units select by the top bit.
    bool => narrow: u32, |bits| (bits as i32) < 0, |flag| if flag { !0 } else { 0 };
    u32 => narrow: u32, std::convert::identity, std::convert::identity;
    i64 => wide: i64, std::convert::identity, std::convert::identity;
}
