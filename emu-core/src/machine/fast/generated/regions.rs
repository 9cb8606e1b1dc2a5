//! The cache of generated code.
//!
//! A region that is dropped only loses its entries. Its memory is freed with all the rest, once the
//! cache is full.

use std::hint::black_box;
use std::ops::Range;

use host_code::{Cache, Refused};

use super::plan::Plan;
use super::session::{Exit, Handover};
use super::state::{MEMORIES, State};
use super::time::Timekeeper;
use super::translate::Translator;
use crate::machine::Core;
use crate::machine::counts::Counts;
use crate::machine::fast::handlers::{self, Handler};
use crate::machine::fast::op::{OpId, Ops};
use crate::machine::plugins::Plugins;
use crate::word_map::WordMap;
use crate::{Address, Cycles};

const MOST_CODE_BYTES: usize = 8 << 20;
/// Address space for the tables, the code and the compiler, with some left for the rest of the run.
const ROOM_BYTES: usize = 64 << 20;

/// [`Regions`], whatever their timekeeper.
pub(super) trait Generated {
    fn is_full(&self) -> bool;

    fn add(&mut self, core: &Core, ops: &mut Ops, plan: Plan) -> Result<(), Refused>;

    /// Runs from an op that is compiled. None if the fast path must pause.
    fn run(
        &mut self,
        core: &mut Core,
        ops: &mut Ops,
        plugins: &mut Plugins,
        counts: &mut Option<Counts>,
        id: OpId,
        deadline: Cycles,
    ) -> Option<Handover>;

    /// Drops the regions that depend on `bytes`.
    fn invalidate(&mut self, ops: &mut Ops, bytes: &Range<u32>, counts: &mut Option<Counts>);

    fn collect_counts(&mut self, bytes: &Range<u32>, counts: &mut Option<Counts>);
    fn set_unwanted(&mut self, branch: OpId, is_unwanted: bool);
}

pub(super) struct Stretch {
    pub ops: Vec<OpId>,
    /// Its first op's own, which that op has given up for one that pauses.
    pub handler: Handler,
    /// The time that must be left for it to start.
    pub longest: u32,
    /// How often it has met something that it cannot do, and since how many instructions of the run.
    pub refusals: (u32, u64),
}

struct Region {
    /// The bytes of each block that it has ops of.
    extents: Vec<Range<u32>>,
    stretches: Range<usize>,
    /// Its numbers with the timekeeper.
    accounts: Range<usize>,
}

impl Region {
    fn depends_on(&self, bytes: &Range<u32>) -> bool {
        self.extents.iter().any(|extent| extent.start < bytes.end && bytes.start < extent.end)
    }
}

pub(super) struct Regions<T> {
    pub cache: Cache<MEMORIES>,
    pub state: State,
    pub time: T,
    /// One more than the number of the stretch that starts at each address, or 0. A stretch's number is
    /// also its block's in the cache.
    entries: WordMap<u32>,
    pub exits: Vec<Exit>,
    pub stretches: Vec<Stretch>,
    regions: Vec<Region>,
}

impl<T: Timekeeper + 'static> Regions<T> {
    /// None if no code can be generated for this host, or for this machine.
    pub fn boxed(core: &mut Core) -> Option<Box<dyn Generated>> {
        let ram_bytes = core.board.hardware.ram().bytes();
        // Under a cap such as `ulimit -v`, a run that the interpreter can finish must still finish.
        let room = ROOM_BYTES + ram_bytes as usize / 2 * size_of::<u32>();
        black_box(&mut Vec::<u8>::new()).try_reserve_exact(room).ok()?;
        let mut state = State::new();
        let lengths =
            state.lend(&mut core.board.memory.lend(), &mut core.loop_gaps).map(|it| it.len());
        Some(Box::new(Self {
            cache: Cache::new(lengths)?,
            state,
            time: T::new(core)?,
            entries: WordMap::new(Address::new(ram_bytes)),
            exits: Vec::new(),
            stretches: Vec::new(),
            regions: Vec::new(),
        }))
    }
}

impl<T: Timekeeper> Regions<T> {
    #[inline(always)]
    pub fn stretch_at(&self, address: Address) -> Option<usize> {
        (self.entries.get(address)? as usize).checked_sub(1)
    }

    /// Leaves the stretch with this `number` to the interpreter. The rest of its region may be compiled
    /// again.
    #[cold]
    pub fn bar(
        &mut self,
        core: &mut Core,
        ops: &mut Ops,
        counts: &mut Option<Counts>,
        number: usize,
    ) {
        self.stretches[number].ops.iter().for_each(|&id| core.dispatch.blocks.bar(id));
        self.drop_regions(ops, counts, |region| region.stretches.contains(&number));
    }

    fn drop_regions(
        &mut self,
        ops: &mut Ops,
        counts: &mut Option<Counts>,
        is_dropped: impl Fn(&Region) -> bool,
    ) {
        for region in self.regions.extract_if(.., |region| is_dropped(region)) {
            self.time.collect(&mut self.state, region.accounts, counts);
            for stretch in &self.stretches[region.stretches] {
                let first = &mut ops[stretch.ops[0].index()];
                (self.entries[first.address], first.handler) = (0, stretch.handler);
                first.set_compiled(false);
            }
        }
    }
}

impl<T: Timekeeper> Generated for Regions<T> {
    fn is_full(&self) -> bool {
        self.cache.bytes() > MOST_CODE_BYTES || self.time.has_overflowed()
    }

    fn add(&mut self, core: &Core, ops: &mut Ops, plan: Plan) -> Result<(), Refused> {
        let (first_stretch, first_account) = (self.stretches.len(), self.time.accounts());
        let starts = plan.stretches.iter().map(|stretch| ops[stretch[0].index()].address);
        let Self { time, state, exits, .. } = self;
        let blocks = starts.zip(0..).collect();
        let mut translator = Translator { core, ops, blocks, time, state, exits, longest: 0 };
        let (blocks, longest): (Vec<_>, Vec<_>) = (first_stretch..)
            .zip(&plan.stretches)
            .map(|(number, stretch)| translator.translate(number, stretch))
            .unzip();
        if self.time.has_overflowed() {
            return Ok(());
        }
        self.cache.compile(blocks)?;

        let mut extents = Vec::from_iter(plan.ops().map(|id| core.dispatch.blocks.extent(ops, id)));
        extents.dedup();
        for (stretch, longest) in plan.stretches.into_iter().zip(longest) {
            let first = &mut ops[stretch[0].index()];
            let handler = std::mem::replace(&mut first.handler, handlers::rest);
            first.set_compiled(true);
            self.entries[first.address] = self.stretches.len() as u32 + 1;
            let refusals = (0, core.board.counters.instructions);
            self.stretches.push(Stretch { ops: stretch, handler, longest, refusals });
        }
        let stretches = first_stretch..self.stretches.len();
        let accounts = first_account..self.time.accounts();
        self.regions.push(Region { extents, stretches, accounts });
        Ok(())
    }

    fn run(
        &mut self,
        core: &mut Core,
        ops: &mut Ops,
        plugins: &mut Plugins,
        counts: &mut Option<Counts>,
        id: OpId,
        deadline: Cycles,
    ) -> Option<Handover> {
        self.run_session(core, ops, plugins, counts, id, deadline)
    }

    fn invalidate(&mut self, ops: &mut Ops, bytes: &Range<u32>, counts: &mut Option<Counts>) {
        self.drop_regions(ops, counts, |region| region.depends_on(bytes));
    }

    fn collect_counts(&mut self, bytes: &Range<u32>, counts: &mut Option<Counts>) {
        for region in self.regions.iter().filter(|region| region.depends_on(bytes)) {
            self.time.collect(&mut self.state, region.accounts.clone(), counts);
        }
    }

    fn set_unwanted(&mut self, branch: OpId, is_unwanted: bool) {
        self.state.set_unwanted(branch, is_unwanted);
    }
}
