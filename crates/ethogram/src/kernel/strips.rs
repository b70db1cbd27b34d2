//! The working memory of kernels.

use std::array;
use std::cell::Cell;

use crate::storage::{Aligned, LINE, prefetch, top_bits};
use crate::value::{Agent, Symbol, Type, Word};

/// Agents in a block, whose flags fit a `u64`.
pub(crate) const BLOCK: usize = 64;

/// Blocks in a window. With fewer, choosing each step costs as much as running it; with more, a
/// kernel's strips no longer fit the fastest cache.
pub(crate) const BLOCKS: usize = 16;

/// The most agents that a kernel runs for at once.
pub(crate) const WINDOW: usize = BLOCK * BLOCKS;

/// How many lines of the next window a sweep fetches with each block. Asked for all at once, they would
/// stall it.
pub(crate) const LINES_IN_A_BLOCK: usize = 2;

/// Its numbers are cells, since a step may read and write the same strip.
pub(crate) type Block<T> = [Cell<T>; BLOCK];

/// Stores numbers that were computed apart, where the compiler could see that nothing overlaps them.
#[inline(always)]
pub(crate) fn store<T: Copy, const COUNT: usize>(cells: &[Cell<T>], numbers: &[T; COUNT]) {
    for agent in 0..COUNT {
        cells[agent].set(numbers[agent]);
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

/// The strips of one width. Each exists twice: for a whole window, and for a few of its agents packed
/// together. What is never touched costs no cache.
#[derive(Clone, Copy)]
pub(crate) struct Bank<'a, T> {
    scratch: &'a [Block<T>],
    /// The table's columns of this width, and the number of the first.
    columns: &'a [&'a [Cell<T>]],
    first_column: u32,
}

impl<'a, T: Copy + Default> Bank<'a, T> {
    /// `scratch` grows to hold `blocks`.
    pub fn new(
        scratch: &'a mut Aligned<T>,
        blocks: usize,
        columns: &'a [&'a [Cell<T>]],
        first_column: u32,
    ) -> Self {
        scratch.grow_to(blocks * BLOCK);
        Self { scratch: cells(scratch).as_chunks().0, columns, first_column }
    }

    /// The column that a strip stands for, if it is one of this width.
    #[inline(always)]
    pub fn column(&self, strip: Strip) -> Option<&'a [Cell<T>]> {
        let first = Strip::of_column(self.first_column).index;
        self.columns.get(strip.index.wrapping_sub(first) as usize).copied()
    }
}

pub(crate) fn cells<T>(numbers: &mut [T]) -> &[Cell<T>] {
    Cell::from_mut(numbers).as_slice_of_cells()
}

/// Where a kernel finds its strips.
#[derive(Clone, Copy)]
pub(crate) struct Strips<'a> {
    pub narrow: Bank<'a, u32>,
    pub wide: Bank<'a, i64>,
    /// Where in the scratch the varying strips start, and how many blocks of each are in use.
    pub base: usize,
    pub blocks: usize,
    /// If the strip of a column is no copy but the column itself, the place there of the first agent.
    pub in_place: Option<usize>,
    /// The address of the memory that a sweep is to fetch as it goes.
    pub ahead: Option<usize>,
}

/// The blocks of a strip that may be uniform.
#[derive(Clone, Copy)]
pub(crate) struct Operand<'a, T> {
    blocks: &'a [Block<T>],
    /// No bits for a uniform strip, so that each of its blocks is the first.
    stride_mask: usize,
}

impl<'a, T> Operand<'a, T> {
    #[inline(always)]
    pub fn at(self, block: usize) -> &'a Block<T> {
        &self.blocks[block & self.stride_mask]
    }
}

impl<'a> Strips<'a> {
    /// The blocks in use of a strip. A uniform one has just one.
    ///
    /// Inlined, its choices would hide from the compiler that a sweep's results overlap no strip.
    #[inline(never)]
    pub fn of<N: Number>(&self, strip: Strip) -> &'a [Block<N::Bits>] {
        let (bank, index) = (N::bank(self), strip.index as usize);
        match (self.in_place, bank.column(strip)) {
            _ if strip.uniform => &bank.scratch[index..=index],
            (Some(first), Some(column)) => &column[first..].as_chunks().0[..self.blocks],
            _ => &bank.scratch[self.base + index * BLOCKS..][..self.blocks],
        }
    }

    #[inline(always)]
    pub fn fetch_ahead(&self, block: usize) {
        if let Some(start) = self.ahead {
            (0..LINES_IN_A_BLOCK)
                .for_each(|it| prefetch(start + (block * LINES_IN_A_BLOCK + it) * LINE));
        }
    }

    #[inline(always)]
    pub fn operand<N: Number>(&self, strip: Strip) -> Operand<'a, N::Bits> {
        Operand { blocks: self.of::<N>(strip), stride_mask: if strip.uniform { 0 } else { !0 } }
    }

    #[inline(always)]
    pub fn get<N: Number>(&self, strip: Strip, position: usize) -> N {
        N::decode(self.operand::<N>(strip).at(position / BLOCK)[position % BLOCK].get())
    }

    #[inline(always)]
    pub fn set<N: Number>(&self, strip: Strip, position: usize, value: N) {
        self.operand::<N>(strip).at(position / BLOCK)[position % BLOCK].set(value.encode());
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
            Type::Nothing | Type::List(_) | Type::Map(_) | Type::Record(_) => Word::Nothing,
        }
    }

    #[inline(always)]
    pub fn set_word(&self, strips: &[Strip], position: usize, word: Word) {
        let floats = |components: &[f32]| {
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
            Word::Nothing | Word::Collection(_) => {}
        }
    }

    /// Gives every agent the word.
    pub fn splat(&self, strips: &[Strip], word: Word) {
        fn spread<T: Copy>(blocks: &[Block<T>]) {
            let first = blocks[0][0].get();
            blocks.as_flattened().iter().for_each(|number| number.set(first));
        }
        self.set_word(strips, 0, word);
        for &strip in strips {
            match word.ty().is_wide() {
                true => spread(self.of::<i64>(strip)),
                false => spread(self.of::<u32>(strip)),
            }
        }
    }
}

/// What a strip can hold, and how. The encodings are those of the columns.
pub(crate) trait Number: Copy {
    type Bits: Copy + Default + 'static;

    fn bank<'s, 'a>(strips: &'s Strips<'a>) -> &'s Bank<'a, Self::Bits>;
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
            fn bank<'s, 'a>(strips: &'s Strips<'a>) -> &'s Bank<'a, $bits> {
                &strips.$field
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
