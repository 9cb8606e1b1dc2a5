//! A block: its accesses, requirements and exits, in order.

use std::cell::RefCell;
use std::ops::Range;

use crate::graph::{Graph, Node, Term};
use crate::{Flag, Word};

/// One of the slices that a [`Cache`](crate::Cache) is lent for each call, by its number. The first
/// two are the quickest to reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory(pub usize);

/// The size and byte order of an access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// 8 bits.
    Byte,
    /// 16 bits, in the host's order.
    Half,
    /// 32 bits, in the host's order.
    Whole,
    /// 16 bits, with the high byte first.
    BigEndianHalf,
    /// 32 bits, with the high byte first.
    BigEndianWhole,
}

impl Width {
    /// How many bytes it covers.
    pub fn bytes(self) -> u32 {
        match self {
            Self::Byte => 1,
            Self::Half | Self::BigEndianHalf => 2,
            Self::Whole | Self::BigEndianWhole => 4,
        }
    }

    fn mask(self) -> u32 {
        u32::MAX >> (32 - 8 * self.bytes())
    }
}

/// What one bounds check covers.
pub(crate) struct Bounds {
    pub memory: Memory,
    /// Another memory to try, and the origin that stands for its first byte.
    pub second: Option<(Memory, u32)>,
    pub origin: Term,
    /// From the origin, all the bytes that are accessed.
    pub reach: Range<i32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub window: usize,
    pub offset: i32,
    pub width: Width,
}

pub(crate) enum Step {
    /// Checks the bounds of the window with this number.
    Open(usize),
    /// Gives the node with this number its value.
    Load(Access, u32),
    Store {
        to: Access,
        value: Term,
    },
    Require(Term),
    /// The steps that follow run only if this is set, up to an exit.
    When(Term),
    GoTo {
        block: usize,
        carried: Term,
    },
    Leave {
        exit: u32,
        carried: Term,
    },
}

/// Straight-line code with side exits. It must end in [`go_to`](Self::go_to) or
/// [`leave`](Self::leave).
///
/// Values are calculated where they are first needed, and a load that nothing needs is left out.
pub struct Block {
    pub(crate) graph: RefCell<Graph>,
    pub(crate) steps: RefCell<Vec<Step>>,
    pub(crate) windows: RefCell<Vec<Bounds>>,
    pub(crate) exit_on_giving_up: u32,
}

impl Block {
    /// If the block gives up, the function returns this exit and the word that was carried in.
    pub fn new(exit_on_giving_up: u32) -> Self {
        let (graph, steps, windows) = Default::default();
        Self { graph, steps, windows, exit_on_giving_up }
    }

    /// The word that was carried into the block.
    pub fn carried(&self) -> Word<'_> {
        Word::new(&self.graph, self.graph.borrow_mut().add(Node::Carried))
    }

    /// The bytes around the index `origin`. The block gives up here unless `memory` has all those that
    /// are accessed through the window, whether or not control gets as far as each access.
    pub fn window<'a>(&'a self, memory: Memory, origin: Word<'a>) -> Window<'a> {
        self.open(memory, None, origin)
    }

    /// Likewise, but they may all lie in `second` instead, whose first byte has the index `start`.
    pub fn window_in_either<'a>(
        &'a self,
        memory: Memory,
        (second, start): (Memory, u32),
        origin: Word<'a>,
    ) -> Window<'a> {
        self.open(memory, Some((second, start)), origin)
    }

    /// The block gives up here unless `flag` is set.
    pub fn require(&self, flag: Flag) {
        if flag.constant() != Some(true) {
            self.push(Step::Require(self.term(flag.into())));
        }
    }

    /// The block gives up at its very start unless `flag` is set. The flag must depend on no load.
    pub fn require_first(&self, flag: Flag) {
        self.steps.borrow_mut().insert(0, Step::Require(self.term(flag.into())));
    }

    /// A side exit, taken if `flag` is set. `body` must end it, and nothing after it may use a load or
    /// a window that it has made.
    pub fn when(&self, flag: Flag, body: impl FnOnce()) {
        self.push(Step::When(self.term(flag.into())));
        body();
    }

    /// Goes on with the function's `block` of this number.
    pub fn go_to(&self, block: usize, carried: Word) {
        self.push(Step::GoTo { block, carried: self.term(carried) });
    }

    /// Returns from the function.
    pub fn leave(&self, exit: u32, carried: Word) {
        self.push(Step::Leave { exit, carried: self.term(carried) });
    }

    fn open(&self, memory: Memory, second: Option<(Memory, u32)>, origin: Word) -> Window<'_> {
        let mut windows = self.windows.borrow_mut();
        windows.push(Bounds { memory, second, origin: self.term(origin), reach: 0..0 });
        self.push(Step::Open(windows.len() - 1));
        Window { block: self, number: windows.len() - 1 }
    }

    fn term(&self, word: Word) -> Term {
        word.term_in(&self.graph)
    }

    fn push(&self, step: Step) {
        self.steps.borrow_mut().push(step);
    }
}

/// Bytes that share one bounds check.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    block: &'a Block,
    number: usize,
}

impl<'a> Window<'a> {
    /// The place `offset` bytes from the origin. The check grows to cover it.
    ///
    /// # Panics
    ///
    /// If that is more than a gigabyte.
    pub fn at(self, offset: i32, width: Width) -> Place<'a> {
        assert!(offset.unsigned_abs() < 1 << 30, "an offset of {offset}");
        let reach = &mut self.block.windows.borrow_mut()[self.number].reach;
        *reach = reach.start.min(offset)..reach.end.max(offset + width.bytes() as i32);
        Place { block: self.block, access: Access { window: self.number, offset, width } }
    }
}

/// A byte, a half or a whole word that has been checked.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    block: &'a Block,
    access: Access,
}

impl<'a> Place<'a> {
    /// What it holds now, with zeroes above its width.
    pub fn load(self) -> Word<'a> {
        let number = self.block.graph.borrow_mut().add_load(8 * self.access.width.bytes());
        self.block.push(Step::Load(self.access, number));
        Word::new(&self.block.graph, Term::Node(number))
    }

    /// Stores the low bits of `value`.
    pub fn store(self, value: Word) {
        let value = self.block.term(value);
        let value = self.block.graph.borrow().narrowed(value, self.access.width.mask());
        self.block.push(Step::Store { to: self.access, value });
    }

    /// Adds to what it holds.
    pub fn add(self, amount: Word<'a>) {
        if amount.constant() != Some(0) {
            self.store(self.load() + amount);
        }
    }
}
