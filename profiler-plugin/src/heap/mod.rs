//! The heap profile: who made each block, and what the Memory Manager did to find room.

mod history;
mod listing;
mod peak;
mod requests;
mod sites;
mod stack;
mod zone;

use std::collections::BTreeMap;
use std::ops::Range;

use emu_core::{Address, HeapBlock, HeapNotice, HeapZone, Notice, Release, View, ZoneKind};

pub use listing::{LiveBlock, LiveHeap};

use crate::recording::{Container, HeapKind, MemoryProfile, Origin};
use crate::shadow::Shadow;
use history::History;
use peak::PeakFinder;
use requests::Requests;
use sites::{Loads, Sites};
use stack::StackGauge;
use zone::{Block, Zone};

/// Past this many, a new site is known by its stack alone.
const MOST_SITES: usize = 100_000;

/// Other blocks in the system heap are the Toolbox's own.
const ALLOCATING_TRAPS: [&str; 3] = ["_NewHandle", "_NewPtr", "_ReallocHandle"];

/// Follows every block of every zone for the whole run, and counts while the profiler measures.
#[derive(Default)]
pub(crate) struct HeapProfiler {
    zones: BTreeMap<Address, Zone>,
    /// The address of the application's zone, once it has one.
    application: Option<Address>,
    is_measuring: bool,
    sites: Sites,
    loads: Loads,
    requests: Requests,
    peak: PeakFinder,
    history: History,
    stack: StackGauge,
}

impl HeapProfiler {
    /// After each transfer of control, and as a trap begins.
    #[inline(always)]
    pub fn follow_stack(&mut self, view: View, shadow: &Shadow, sp: Address) {
        if self.stack.is_new_low(sp) {
            self.stack.measure(view, shadow);
        }
    }

    /// Whether [`follow_stack`](Self::follow_stack) would have anything to do.
    #[inline(always)]
    pub fn is_new_low(&self, sp: Address) -> bool {
        self.stack.is_new_low(sp)
    }

    /// A call has just been made that was never made from this stack, and may have large locals.
    pub fn note_new_call(&mut self, view: View, shadow: &Shadow) {
        self.stack.measure(view, shadow);
    }

    #[inline]
    pub fn set_measuring(&mut self, view: View, shadow: &Shadow, is_measuring: bool) {
        if std::mem::replace(&mut self.is_measuring, is_measuring) != is_measuring {
            self.peak.end();
            self.take_stock(view, shadow);
        }
    }

    /// After the shadow stack has had it.
    #[inline]
    pub fn notice(&mut self, view: View, shadow: &Shadow, notice: &Notice) {
        match *notice {
            Notice::TrapEntry { .. } => self.follow_stack(view, shadow, view.sp()),
            Notice::Heap(ref notice) => self.heap_notice(view, shadow, notice),
            Notice::Stack(ref bounds) => self.stack.set_bounds(bounds),
            Notice::ResourceLoaded { kind, id, ref bytes } => {
                self.load(shadow, Container::Resource { kind, id }, bytes.start);
            }
            _ => {}
        }
    }

    fn heap_notice(&mut self, view: View, shadow: &Shadow, notice: &HeapNotice) {
        match *notice {
            HeapNotice::ZoneMade(ref bounds) => self.add_zone(view, bounds),
            HeapNotice::ZoneChanged(ref bounds) => {
                self.zones.entry(bounds.address).and_modify(|zone| {
                    zone.bounds = HeapZone { kind: zone.bounds.kind, ..bounds.clone() };
                });
                self.take_stock(view, shadow);
            }
            HeapNotice::Allocated(ref at) => {
                self.allocate(shadow, at);
                self.take_stock(view, shadow);
            }
            HeapNotice::MasterPointers(ref at) => {
                self.block_to_change(view, at).into_iter().for_each(|it| it.has_masters = true);
            }
            HeapNotice::Resized { ref from, ref to } => {
                self.replace(view, shadow, from, to);
                self.take_stock(view, shadow);
            }
            HeapNotice::Moved { ref from, ref to } => self.replace(view, shadow, from, to),
            HeapNotice::Freed(ref at, why) => {
                self.free(view, at, why);
                if why != Release::Purged {
                    self.take_stock(view, shadow);
                }
            }
            HeapNotice::StateChanging(ref at, _) => _ = self.block_to_change(view, at),
            HeapNotice::RequestBegan { zone, bytes } => self.requests.begin(view, zone, bytes),
            HeapNotice::Compacting => self.requests.note_compacting(),
            HeapNotice::RequestEnded { has_failed, cycles } => {
                let request = self.requests.end(has_failed, cycles);
                let Some(request) = request.filter(|it| it.has_done_anything()) else { return };
                // What the System does as it starts is none of the program's business.
                let counts = self.is_measuring && self.application.is_some();
                if let Some(zone) = self.zones.get(&request.zone).filter(|_| counts) {
                    self.requests.count(view.memory(), request, origin(shadow), zone);
                }
                self.take_stock(view, shadow);
            }
            _ => {}
        }
    }

    /// Notes how full the application's heap is, when no block is on its way.
    fn take_stock(&mut self, view: View, shadow: &Shadow) {
        let Some(zone) = self.application.and_then(|it| self.zones.get(&it)) else { return };
        self.history.note(view.frames(), zone, self.is_measuring);
        if self.is_measuring {
            self.peak.consider(view, zone, || origin(shadow));
        }
    }

    fn add_zone(&mut self, view: View, bounds: &HeapZone) {
        self.drop_zones_in(view, bounds.address..bounds.limit);
        if bounds.kind == ZoneKind::Application {
            self.retire_application_zone(view);
            self.application = Some(bounds.address);
            self.stack.set_floor(bounds.address);
        }
        self.zones.insert(bounds.address, Zone::new(bounds.clone()));
    }

    fn drop_zones_in(&mut self, view: View, bytes: Range<Address>) {
        while let Some((&address, _)) = self.zones.range(bytes.start..).next()
            && address < bytes.end
        {
            if Some(address) == self.application {
                self.retire_application_zone(view);
            }
            self.zones.remove(&address);
        }
    }

    fn retire_application_zone(&mut self, view: View) {
        self.peak.end();
        if let Some(zone) = self.application.and_then(|it| self.zones.get_mut(&it)) {
            zone.blocks_mut().for_each(|block| self.peak.keep(view, block));
        }
    }

    fn allocate(&mut self, shadow: &Shadow, at: &HeapBlock) {
        let Some(zone) = self.zones.get_mut(&at.zone) else { return };
        let (origin, heap) = (origin(shadow), zone.kind());
        let is_asked_for = |node| ALLOCATING_TRAPS.contains(&&*shadow.routine_of(node).name);
        let is_programs = match heap {
            HeapKind::System => origin.node.is_some_and(is_asked_for),
            // Its first master pointers come before the application.
            HeapKind::Temporary => self.application.is_some(),
            HeapKind::Application | HeapKind::Private => true,
        };
        let block = Block {
            at: at.clone(),
            site: self.sites.row_of(origin, heap),
            is_counted: self.is_measuring && is_programs,
            has_masters: false,
            resource: None,
            changed_after: self.peak.number(),
        };
        if block.is_counted {
            let figures = &mut self.sites.rows[block.site].figures;
            figures.allocations += 1;
            figures.bytes += u64::from(block.size());
        }
        zone.insert(block);
    }

    fn block_to_change(&mut self, view: View, at: &HeapBlock) -> Option<&mut Block> {
        let block = self.zones.get_mut(&at.zone)?.get_mut(at)?;
        if Some(at.zone) == self.application {
            self.peak.keep(view, block);
        }
        Some(block)
    }

    /// A block moves, or changes its size.
    fn replace(&mut self, view: View, shadow: &Shadow, from: &HeapBlock, to: &HeapBlock) {
        let extent = |at: &HeapBlock| at.extent.end.bytes_from(at.extent.start);
        let Some(old) = self.take(view, from, extent(to) < extent(from)) else { return };
        let new = Block { at: to.clone(), ..old.clone() };
        if from.extent.start != to.extent.start {
            self.requests.note_move(&old);
        }
        if new.is_counted {
            self.sites.rows[new.site].figures.bytes +=
                u64::from(new.size().saturating_sub(old.size()));
        }
        let Some(zone) = self.zones.get_mut(&to.zone) else { return };
        zone.insert(new);
        // A block that moves may take in a scrap of free space.
        if self.is_measuring && Some(to.zone) == self.application {
            self.peak.consider(view, zone, || origin(shadow));
        }
    }

    fn free(&mut self, view: View, at: &HeapBlock, why: Release) {
        let Some(block) = self.take(view, at, true) else { return };
        if why == Release::Purged && self.is_measuring {
            self.requests.note_purge(view.memory(), &block);
            block.resource.into_iter().for_each(|resource| self.loads.note_purge(resource));
        }
        self.drop_zones_in(view, at.bytes.clone());
    }

    /// Takes a block out of its zone, which may be going to hold less.
    fn take(&mut self, view: View, at: &HeapBlock, holds_less: bool) -> Option<Block> {
        if holds_less && Some(at.zone) == self.application {
            self.peak.end();
        }
        self.block_to_change(view, at)?;
        self.zones.get_mut(&at.zone)?.remove(at.extent.start)
    }

    fn load(&mut self, shadow: &Shadow, resource: Container, contents: Address) {
        let mut zones = self.zones.range_mut(..contents).rev();
        let Some(block) = zones.find_map(|(_, zone)| zone.find_mut(contents)) else { return };
        // A load that a patch has seen is announced again.
        if block.resource.replace(resource).is_none() && self.is_measuring {
            self.loads.note_load(resource, block.size(), origin(shadow));
        }
    }

    pub fn reset(&mut self, view: View, shadow: &Shadow) {
        let blocks = self.zones.values_mut().flat_map(Zone::blocks_mut);
        blocks.for_each(|block| block.is_counted = false);
        self.sites.reset();
        self.loads = Loads::default();
        self.requests.reset();
        self.peak.reset();
        self.history.reset();
        self.take_stock(view, shadow);
    }

    /// None for a program that has no heap.
    pub fn profile(&mut self, view: View) -> Option<MemoryProfile> {
        let application = self.zones.get(&self.application?);
        let mut sites = self.sites.rows.clone();
        for block in self.zones.values().flat_map(Zone::blocks).filter(|block| block.is_counted) {
            let figures = &mut sites[block.site].figures;
            figures.live_blocks += 1;
            figures.live_bytes += u64::from(block.size());
        }
        let mut profile = MemoryProfile {
            heap_bytes: application.map_or(0, Zone::size).into(),
            peak: self.peak.result(view, application, &mut sites),
            sites,
            free_space: self.history.result(view.frames()),
            reloads: self.loads.repeated(),
            stack: self.stack.result(application),
            ..MemoryProfile::default()
        };
        self.requests.add_to(&mut profile);
        Some(profile)
    }
}

fn origin(shadow: &Shadow) -> Origin {
    let frames = shadow.stacks().running().frames();
    let call = frames.windows(2).rev().find(|pair| pair[0].role.is_routine());
    let place = call.and_then(|pair| shadow.code().place_in_program(pair[1].entry.site));
    Origin { node: Some(frames.top().node), place }
}
