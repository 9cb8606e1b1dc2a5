//! An op is one decoded instruction: its handler, its operands and what it has cost.

use super::fields::Fields;
use super::handlers::Handler;
use super::specialize::Selection;
use super::tally::Tally;
use super::timer::Cost;
use crate::Address;

pub(super) const CAPACITY: usize = 1 << u16::BITS;

/// Every op. With the spare at the end, no [`OpId`] and no step to the next needs a check.
pub(super) type Ops = [Op; CAPACITY + 1];

#[cold]
pub(super) fn allocate() -> Box<Ops> {
    let ops = vec![Op::new(Address::new(0), Selection::REFUSED); CAPACITY + 1].into_boxed_slice();
    ops.try_into().unwrap_or_else(|_| unreachable!("the length is the array's"))
}

/// A place in [`Ops`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::machine) struct OpId(u16);

impl OpId {
    #[inline(always)]
    pub fn new(number: u16) -> Self {
        Self(number)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline(always)]
    pub fn next(self) -> Self {
        Self(self.0.wrapping_add(1))
    }
}

const ONE_EXECUTION: u64 = 1 << 32;
const UNWANTED: u32 = 1;
const COMPILED: u32 = 2;
const ONE_BRANCH: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct Op {
    pub handler: Handler,
    pub fields: Fields,
    pub address: Address,
    /// How often it has branched, above the bits [`UNWANTED`] and [`COMPILED`]. Apart, they would make
    /// every op larger.
    branches: u32,
    /// Executions in the high half and steps in the low, so that one addition counts both.
    cost: u64,
}

impl Op {
    pub fn new(address: Address, Selection { handler, fields }: Selection) -> Self {
        Self { handler, fields, address, branches: 0, cost: 0 }
    }

    /// Whether it is a branch that no plugin wants to hear of.
    #[inline(always)]
    pub fn is_unwanted(&self) -> bool {
        self.branches & UNWANTED != 0
    }

    pub fn set_unwanted(&mut self, is_unwanted: bool) {
        self.branches = self.branches & !UNWANTED | u32::from(is_unwanted);
    }

    /// Whether generated code may be entered here.
    #[inline(always)]
    pub fn is_compiled(&self) -> bool {
        self.branches & COMPILED != 0
    }

    pub fn set_compiled(&mut self, is_compiled: bool) {
        self.branches = self.branches & !COMPILED | (COMPILED * u32::from(is_compiled));
    }

    /// How often it has run as an op since its counts were last taken.
    #[inline]
    pub fn executions(&self) -> u64 {
        self.cost / ONE_EXECUTION
    }

    /// How often it has branched, likewise.
    pub fn branches(&self) -> u64 {
        (self.branches / ONE_BRANCH).into()
    }

    #[inline(always)]
    pub fn count_branch(&mut self) {
        self.branches += ONE_BRANCH;
    }

    /// How often it has branched since the last call.
    pub fn take_branches(&mut self) -> u64 {
        let taken = self.branches();
        self.branches %= ONE_BRANCH;
        taken
    }

    /// Counts one execution, here and in the tally.
    #[inline(always)]
    pub fn charge(&mut self, mut tally: Tally, cost: Cost) -> Tally {
        self.count(cost.steps);
        tally.merge(cost.counts);
        tally.advance(cost.steps);
        tally
    }

    #[inline(always)]
    pub fn count(&mut self, steps: u64) {
        self.cost += ONE_EXECUTION + steps;
    }

    /// The executions and steps since the last call.
    pub fn take_cost(&mut self) -> (u64, u64) {
        let cost = std::mem::take(&mut self.cost);
        (cost / ONE_EXECUTION, cost % ONE_EXECUTION)
    }
}
