//! What keeps the interface safe.

#![cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]

use host_code::{Block, Cache, Memory, Width};

fn cache_of(block: Block) -> Cache<1> {
    let mut cache = Cache::new([8]).unwrap();
    cache.compile(vec![block]).unwrap();
    cache
}

/// Gives the word at the carried index.
fn reader() -> Block {
    let block = Block::new(0);
    block.leave(1, block.window(Memory(0), block.carried()).at(0, Width::BigEndianWhole).load());
    block
}

#[test]
fn an_index_is_checked_to_the_byte_and_cannot_wrap() {
    let (cache, bytes) = (cache_of(reader()), &mut [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    assert_eq!(cache.call(0, 4, [bytes]), (1, 0x0506_0708));
    for index in [5, 1 << 31, u32::MAX - 3, u32::MAX] {
        assert_eq!(cache.call(0, index, [bytes]), (0, index));
    }
}

#[test]
fn the_lowest_number_divides_by_minus_one_and_by_zero() {
    let block = Block::new(0);
    let (high, _) = host_code::Word::from(0).quotient((1 << 31).into(), block.carried(), true);
    block.leave(1, high);
    let cache = cache_of(block);
    for divisor in [u32::MAX, 0] {
        assert_eq!(cache.call(0, divisor, [&mut [0; 8]]), (1, 1 << 31));
    }
}

#[test]
#[should_panic = "out of range for slice of length 7"]
fn a_short_memory_is_refused() {
    cache_of(reader()).call(0, 0, [&mut [0; 7]]);
}

#[test]
#[should_panic = "a word of another block"]
fn blocks_do_not_share_words() {
    let (first, second) = (Block::new(0), Block::new(0));
    first.leave(1, second.carried());
}

#[test]
#[should_panic = "a window of a side exit is used after it"]
fn a_side_exit_keeps_its_checks_to_itself() {
    let block = Block::new(0);
    let mut window = None;
    block.when(block.carried().is_odd(), || {
        window = Some(block.window(Memory(0), block.carried()));
        block.leave(1, 0.into());
    });
    block.leave(1, window.unwrap().at(0, Width::Byte).load());
    cache_of(block);
}

#[test]
#[cfg(target_os = "linux")]
fn no_page_is_both_writable_and_executable() {
    let _cache = cache_of(reader());
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let fields = maps.lines().map(|line| Vec::from_iter(line.split_whitespace()));
    // A mapping of no file has five fields.
    let anonymous = Vec::from_iter(fields.filter(|it| it.len() == 5).map(|it| it[1]));
    assert!(anonymous.contains(&"r-xp") && !anonymous.contains(&"rwxp"), "{maps}");
}
