//! From the command's options to what a session is started with.

use std::path::Path;

use anyhow::{Context, Result};
use emu_core::{Compilation, Hardware, Model, UnfitScreen};
use mac_files::MacFile;
use toolbox::System;
use vblprof::{NamedMachine, Names, Origin, Script, Setup, Subject, text_file};

use crate::cli::{self, MachineName, Measuring, Misuse, Running};
use crate::terminal;

pub fn machine(name: &MachineName) -> Result<NamedMachine> {
    match name {
        MachineName::BuiltIn(model) => Ok((*model).into()),
        MachineName::File(path) => NamedMachine::read(path),
    }
}

/// That of a headless run with no saved files. Every input is read and found sound.
pub fn of(machine: NamedMachine, running: &Running, measuring: &Measuring) -> Result<Setup> {
    let Running { script, trap_costs, open, mount, .. } = running;
    let mut setup = Setup::default();
    setup.machine = machine;
    setup.machine.hardware = fitted(setup.machine.hardware, running)?;
    setup.disk = running.disk.map(Into::into);
    setup.check().map_err(|error| Misuse(format!("{error}; leave --disk out, or name another")))?;

    setup.script =
        script.as_ref().map(|path| Script::read(path, &setup.machine.hardware)).transpose()?;
    setup.system = if running.system == 6 { System::Six } else { System::Seven };
    (setup.partition, setup.scrambles_heap) = (running.partition, running.scramble_heap);
    setup.date = running.date.unwrap_or(setup.date);
    setup.documents = open.iter().map(MacFile::open).collect::<Result<_, _>>()?;
    setup.mounts = mount.iter().map(|path| Origin::of(path)?.volume()).collect::<Result<_>>()?;
    setup.mounts.iter().flat_map(|volume| volume.losses()).for_each(crate::terminal::warning);
    if let Some(path) = trap_costs {
        let text = text_file::read(path)?;
        setup.costs.replace(&text).with_context(|| format!("cannot use {}", path.display()))?;
    }
    setup.inputs = script.iter().chain(trap_costs).chain(open).chain(mount).cloned().collect();
    setup.is_precise = running.precise;
    setup.compilation = match running.compile_after {
        Some(executions) => Compilation::After(executions),
        None if running.interpret => Compilation::Never,
        None => Compilation::WhenHot,
    };
    setup.options = measuring.options();
    setup.last_frame = running.frames;
    setup.is_unattended = true;
    (setup.keeps_transcript, setup.maps_code) = (false, false);
    setup.arguments = cli::arguments().iter().map(|word| word.to_string_lossy().into()).collect();
    Ok(setup)
}

/// With the RAM and the screen that the options ask for.
fn fitted(mut hardware: Hardware, running: &Running) -> Result<Hardware, Misuse> {
    if let Some(size) = running.ram {
        hardware =
            hardware.with_ram(size).map_err(|error| Misuse(format!("--ram {size}: {error}")))?;
    }
    let with_depth = |hardware: Hardware| {
        let Some(depth) = running.depth else { return Ok(hardware) };
        hardware.with_depth(depth).map_err(|error| unfit(&format!("--depth {depth}"), &error))
    };
    let with_size = |hardware: Hardware| {
        let Some((width, height)) = running.screen else { return Ok(hardware) };
        let option = format!("--screen {width}x{height}");
        hardware.with_screen(width, height).map_err(|error| unfit(&option, &error))
    };
    // The frame buffer must hold the screen at each step, so the change that shrinks it comes first.
    if running.depth.is_some_and(|depth| depth < hardware.screen().depth) {
        with_size(with_depth(hardware)?)
    } else {
        with_depth(with_size(hardware)?)
    }
}

fn unfit(option: &str, error: &UnfitScreen) -> Misuse {
    let mut message = format!("{option}: {error}");
    if let UnfitScreen::Fixed = error {
        let others = Model::ALL.into_iter().filter(|model| model.hardware().has_color_quickdraw());
        let names: Vec<_> = others.map(|model| model.to_string()).collect();
        message += &format!("\n  Give --machine one that has it: {}.", names.join(", "));
    }
    Misuse(message)
}

pub fn subject(file: &Path, running: &Running, names: &Names) -> Result<Subject> {
    let subject = if running.bare {
        Subject::bare_with(file, names)?
    } else {
        Subject::application_with(file, running.app.as_deref(), names)?
    };
    subject.warnings().iter().for_each(terminal::warning);
    Ok(subject)
}
