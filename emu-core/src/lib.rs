//! A 68000, 68020 or 68030 in a Macintosh, with hooks for plugins. The 68000 is exact to the cycle.
//!
//! A [`Hardware`] describes the machine, and a [`Model`] names a built-in description.
//!
//! A [`Machine`] has two seams. A [`Plugin`] watches, through a [`View`] that has no side effects.
//! A [`Host`] drives: it is called at each frame, and answers with input or a [`Stop`].
//!
//! ```
//! use emu_core::{Cycles, FrameLimit, Machine, Model, RamSize, Stop};
//!
//! // The reset vectors, then MOVEQ #42,D0 and STOP #$2700.
//! let image = [0, 0, 0x10, 0, 0, 0, 0, 8, 0x70, 42, 0x4E, 0x72, 0x27, 0];
//! let mut machine = Machine::new(Model::Ideal, RamSize::default(), FrameLimit(1));
//! assert_eq!(machine.run_bare(&image)?, Stop::Exit);
//! assert_eq!(machine.view().registers().d[0], 42);
//! assert_eq!(machine.view().clock(), Cycles(8));
//! # Ok::<(), emu_core::ImageError>(())
//! ```

mod bare;
mod board;
pub mod cpu;
mod hardware;
mod heap_notice;
mod host;
mod machine;
mod notice;
mod plugin;
mod stop;
mod units;
mod view;
mod watch;
mod word_map;

pub use bare::{ImageError, flat_image};
pub use board::{Contention, MeanWaits, Memory, via};
pub use hardware::{
    AbsentChips, Buffers, Clock, CpuModel, Disk, DiskBuffer, DiskMotor, FpuModel, FrameBuffer,
    Hardware, HardwareError, Model, Port, RamSize, RomVersion, Screen, UnfitRamSize, UnfitScreen,
    UnknownModel, UnknownRamSize,
};
pub use heap_notice::{BlockState, HeapBlock, HeapNotice, HeapZone, Release, ZoneKind};
pub use host::{Console, FrameLimit, Host, Input};
pub use machine::{Compilation, GeneratedCode, Handover, Machine};
pub use notice::{Explanation, Notice, TrapRoute};
pub use plugin::{InstructionCount, Plugin, Transfer, TransferKind};
pub use stop::Stop;
pub use units::{Address, AddressSpace, Cycles};
pub use view::{Counters, View};
pub use watch::{Access, Accesses, Accessor, Interest, Watcher};
