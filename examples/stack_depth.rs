//! A plugin that finds how much stack an application needs, and where it needs it.
//!
//! ```text
//! cargo run --example stack_depth [APPLICATION]
//! ```

use std::cell::RefCell;
use std::rc::Rc;

use emu_core::{
    Address, FrameLimit, Machine, Model, Notice, Plugin, RamSize, Transfer, TransferKind, View,
};
use mac_files::Volume;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/roms/samples/life/life.bin");

#[derive(Default)]
struct StackDepth {
    base: Address,
    /// The deepest call so far, and the frame in which it was made.
    deepest: Option<(Transfer, u64)>,
}

impl Plugin for StackDepth {
    fn notice(&mut self, _view: View, notice: &Notice) {
        if let Notice::Stack(bytes) = notice {
            self.base = bytes.end;
        }
    }

    fn transfer(&mut self, view: View, transfer: Transfer) {
        let is_deeper = self.deepest.is_none_or(|(deepest, _)| transfer.sp < deepest.sp);
        if transfer.kind == TransferKind::Call && is_deeper {
            self.deepest = Some((transfer, view.frames()));
        }
    }

    fn wants_branch(&self, _from: Address, _to: Address) -> bool {
        false
    }
}

fn main() -> anyhow::Result<()> {
    let volume = Volume::open(std::env::args_os().nth(1).unwrap_or(SAMPLE.into()))?;
    let application = volume.application(None)?;

    let plugin = Rc::new(RefCell::new(StackDepth::default()));
    let mut machine = Machine::new(Model::Plus, RamSize::default(), FrameLimit(120));
    machine.add_plugin(plugin.clone());
    let outcome = toolbox::run(machine, &volume, &application, &toolbox::Settings::default());
    anyhow::ensure!(!outcome.stop.is_failure(), "{}", outcome.stop.detail());

    let StackDepth { base, deepest } = plugin.take();
    let (call, frame) = deepest.ok_or_else(|| anyhow::anyhow!("the application made no call"))?;
    let depth = base.bytes_from(call.sp);
    println!(
        "{depth} bytes of stack, at the call from {} to {} in frame {frame}",
        call.from, call.to
    );
    Ok(())
}
