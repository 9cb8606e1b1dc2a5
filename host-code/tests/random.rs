//! Random blocks against a plain reading of the same steps. `SEEDS=100000` makes a longer search.

#![cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]

use fastrand::Rng;
use host_code::{Block, Cache, Memory, Width, Word};

const GAVE_UP: u32 = 1000;
const FINISHED: u32 = 1001;
const LENGTHS: [usize; 3] = [256, 61, 40];
/// Where the third memory starts, as the second's stand-in.
const THIRD_START: u32 = 100;
/// So many bytes lie on each side of a memory, and must never change.
const GUARD: usize = 64;
const WIDTHS: [Width; 5] =
    [Width::Byte, Width::Half, Width::Whole, Width::BigEndianHalf, Width::BigEndianWhole];

fn seeds() -> u64 {
    std::env::var("SEEDS").map_or(300, |count| count.parse().unwrap())
}

/// A word of the block, and what it must come to.
type Known<'a> = (Word<'a>, u32);

fn edgy(rng: &mut Rng) -> u32 {
    match rng.u8(..6) {
        0 => rng.u32(..3),
        1 => [16, 24, 31, 32, 63, 64][rng.usize(..6)],
        2 => (1_u32 << rng.u32(..32)).wrapping_sub(rng.u32(..2)),
        3 => u32::MAX << rng.u32(..32),
        4 => [0xFF, 0xFFFF, 0xFFFF_0000, 0xFF_FFFF][rng.usize(..4)],
        _ => rng.u32(..),
    }
}

/// Mostly one of the latest, so that calculations build on one another.
fn pick<'a>(rng: &mut Rng, words: &[Known<'a>]) -> Known<'a> {
    match rng.u8(..4) {
        0 => words[rng.usize(..words.len())],
        1 => Some(edgy(rng)).map(|bits| (bits.into(), bits)).unwrap(),
        _ => words[rng.usize(words.len().saturating_sub(4)..words.len())],
    }
}

fn calculate<'a>(rng: &mut Rng, words: &[Known<'a>]) -> Known<'a> {
    let [(a, x), (b, y), (c, z)] = [(); 3].map(|()| pick(rng, words));
    let (signed, wide) = (|bits: u32| i64::from(bits as i32), u64::from(x) << 32 | u64::from(z));
    let flag = |flag, truth: bool| (Word::from(flag), u32::from(truth));
    let (is_less, is_signed) = (signed(x) < signed(y), rng.bool());
    match rng.u8(..24) {
        0 => (a + b, x.wrapping_add(y)),
        1 => (a - b, x.wrapping_sub(y)),
        2 => (a * b, x.wrapping_mul(y)),
        3 | 4 => (a & b, x & y),
        5 => (a | b, x | y),
        6 => (a ^ b, x ^ y),
        7 => (!a, !x),
        8 => (a << b, x.checked_shl(y % 64).unwrap_or(0)),
        9 => (a >> b, x.checked_shr(y % 64).unwrap_or(0)),
        10 => (a.shifted_right_signed(b), (signed(x) >> (y % 64)) as u32),
        11 => ((a << 16.into()).shifted_right_signed(16.into()), x as i16 as u32),
        12 => flag(a.equals(b), x == y),
        13 => flag(!a.is_below(b), x >= y),
        14 => flag(a.equals(b) | a.is_less(b), signed(x) <= signed(y)),
        15 => flag(a.is_odd() ^ (a.is_odd() ^ a.is_less(b)), is_less),
        16 => (a.is_less(b).select(c, a), if is_less { z } else { x }),
        17 => flag(a.is_less(b).as_sign().is_less(0.into()), is_less),
        18 => flag(a.equals(b).as_zero().equals(0.into()), x == y),
        19 => (a.count_ones() + b.leading_zeros(), x.count_ones() + y.leading_zeros()),
        20 if is_signed => (a.times_high(b, true), ((signed(x) * signed(y)) >> 32) as u32),
        20 => (a.times_high(b, false), ((u64::from(x) * u64::from(y)) >> 32) as u32),
        21 => Some(a.base_and_offset()).map(|(base, offset)| (base + offset.into(), x)).unwrap(),
        _ => {
            let quotient = match is_signed {
                true => (wide as i64).wrapping_div(signed(y.max(1))) as u64,
                false => wide / u64::from(y.max(1)),
            };
            let (high, low) = c.quotient(a, b, is_signed);
            if rng.bool() { (high, (quotient >> 32) as u32) } else { (low, quotient as u32) }
        }
    }
}

fn read(bytes: &[u8], width: Width) -> u32 {
    let bytes = bytes[..width.bytes() as usize].iter().map(|&byte| u32::from(byte));
    match width {
        Width::BigEndianHalf | Width::BigEndianWhole => bytes.fold(0, |high, low| high << 8 | low),
        _ => bytes.rev().fold(0, |high, low| high << 8 | low),
    }
}

fn write(bytes: &mut [u8], width: Width, value: u32) {
    let bytes = &mut bytes[..width.bytes() as usize];
    bytes.copy_from_slice(&value.to_le_bytes()[..bytes.len()]);
    if let Width::BigEndianHalf | Width::BigEndianWhole = width {
        bytes.reverse();
    }
}

/// The exit and the carried word, and the memories at that moment.
type End = ((u32, u32), [Vec<u8>; 3]);

/// What a block must do, as far as it has been built.
struct Expected {
    memories: [Vec<u8>; 3],
    end: Option<End>,
    on_giving_up: End,
}

impl Expected {
    fn give_up(&mut self) {
        self.end.get_or_insert_with(|| self.on_giving_up.clone());
    }

    fn leave(&mut self, exit: u32, carried: u32) {
        self.end.get_or_insert_with(|| ((exit, carried), self.memories.clone()));
    }
}

/// Opens a window, which may be out of bounds, and makes a few accesses through it.
fn access<'a>(rng: &mut Rng, block: &'a Block, words: &mut Vec<Known<'a>>, so: &mut Expected) {
    let ((word, bits), mask) = (pick(rng, words), [31, 31, 31, 63, u32::MAX][rng.usize(..5)]);
    let start = [4, 4, 4, 0, THIRD_START][rng.usize(..5)];
    let (origin, index) = ((word & mask.into()) + start.into(), (bits & mask).wrapping_add(start));
    let (memory, has_second) = (rng.usize(..2), rng.bool());
    let window = match has_second {
        true => block.window_in_either(Memory(memory), (Memory(2), THIRD_START), origin),
        false => block.window(Memory(memory), origin),
    };
    let places =
        Vec::from_iter((0..rng.u8(1..4)).map(|_| (rng.i32(-4..9), WIDTHS[rng.usize(..5)])));
    // The origin itself counts as reached.
    let lowest = places.iter().fold(0, |lowest, (offset, _)| lowest.min(*offset));
    let end = places.iter().fold(0, |end, (offset, width)| end.max(offset + width.bytes() as i32));
    let second = has_second.then_some((2, i64::from(index) - i64::from(THIRD_START)));
    let found = [(memory, i64::from(index))].into_iter().chain(second).find(|&(memory, index)| {
        index + i64::from(lowest) >= 0 && index + i64::from(end) <= LENGTHS[memory] as i64
    });
    let (memory, index) = found.unwrap_or_else(|| {
        so.give_up();
        (0, 4)
    });
    for (offset, width) in places {
        let bytes = &mut so.memories[memory][(index + i64::from(offset)) as usize..];
        if rng.bool() {
            words.push((window.at(offset, width).load(), read(bytes, width)));
        } else {
            let (word, bits) = pick(rng, words);
            window.at(offset, width).store(word);
            write(bytes, width, bits);
        }
    }
}

fn build(rng: &mut Rng, block: &Block, carried: u32, so: &mut Expected) {
    let mut words = vec![(block.carried(), carried)];
    let first = block.window(Memory(0), 0.into());
    for offset in (0..16).step_by(4) {
        let bits = read(&so.memories[0][offset as usize..], Width::Whole);
        words.push((first.at(offset, Width::Whole).load(), bits));
    }
    for exit in 0..rng.u32(1..40) {
        let (word, bits) = calculate(rng, &words);
        words.push((word, bits));
        first.at(64 + 4 * exit as i32, Width::Whole).store(word);
        write(&mut so.memories[0][64 + 4 * exit as usize..], Width::Whole, bits);

        let (is_rare, is_met) = ((word & 7.into()).equals(1.into()), bits & 7 == 1);
        match rng.u8(..16) {
            0 | 1 => access(rng, block, &mut words, so),
            2 => {
                block.require(!is_rare);
                is_met.then(|| so.give_up());
            }
            3 => block.when(is_rare, || {
                let (word, bits) = calculate(rng, &words);
                block.leave(exit, word);
                is_met.then(|| so.leave(exit, bits));
            }),
            _ => {}
        }
    }
    block.leave(FINISHED, 7.into());
    so.leave(FINISHED, 7);
}

#[test]
fn random_blocks_do_what_they_say_and_touch_nothing_else() {
    let mut endings = [0; 3];
    for seed in 0..seeds() {
        let rng = &mut Rng::with_seed(seed);
        let (carried, block) = (edgy(rng), Block::new(GAVE_UP));
        let mut bytes = || edgy(rng).to_le_bytes();
        let memories: [Vec<u8>; 3] =
            LENGTHS.map(|length| (0..length).flat_map(|_| bytes()).take(length).collect());
        let mut guarded =
            memories.clone().map(|it| [&[0xA5; GUARD], &*it, &[0xA5; GUARD]].concat());
        let on_giving_up = ((GAVE_UP, carried), memories.clone());
        let mut expected = Expected { memories, end: None, on_giving_up };
        build(rng, &block, carried, &mut expected);

        let mut cache = Cache::new(LENGTHS).unwrap();
        cache.compile(vec![block]).unwrap();
        let found = cache.call(0, carried, guarded.each_mut().map(|it| &mut it[GUARD..]));

        let (ending, memories) = expected.end.unwrap();
        assert_eq!(found, ending, "seed {seed}");
        let wanted = memories.map(|it| [&[0xA5; GUARD], &*it, &[0xA5; GUARD]].concat());
        assert_eq!(guarded, wanted, "seed {seed}");
        endings[found.0.saturating_sub(GAVE_UP - 1) as usize] += 1;
    }
    assert!(endings.iter().all(|&count| count > seeds() / 100), "{endings:?}");
}
