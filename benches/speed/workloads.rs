//! Freestanding programs, beside the peers.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use emu_core::{Compilation, FrameLimit, Machine, Model, Stop};
use nix::sys::resource::UsageWho;
use profiler_plugin::{Options, Profiler, Program};

use crate::measure::{cpu_time, geometric_mean, least};
use crate::{peer, qemu};

/// Ten guest minutes.
const LAST_FRAME: u64 = 36_000;
const MODELS: [Model; 3] = [Model::Ideal, Model::Plus, Model::Lc3];
const STOP_BYTES: u32 = 4;

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Interpreted,
    Default,
    Unprofiled,
}

/// Builds a machine, runs `image` and makes its recording.
fn run(image: &[u8], model: Model, way: Way) -> Result<Machine> {
    let mut machine = Machine::with_hardware(model.hardware(), FrameLimit(LAST_FRAME));
    if way == Way::Interpreted {
        machine.set_compilation(Compilation::Never);
    }
    let profiler = (way != Way::Unprofiled)
        .then(|| Profiler::new(Program::bare("workload", image), Options::default()))
        .transpose()?
        .map(|profiler| Rc::new(RefCell::new(profiler)));
    profiler.iter().for_each(|profiler| machine.add_plugin(profiler.clone()));
    let stop = machine.run_bare(image)?;
    ensure!(stop == Stop::Exit, "it did not reach a STOP: {stop:?}");
    if let Some(profiler) = profiler {
        std::hint::black_box(profiler.borrow_mut().recording(machine.view()));
    }
    Ok(machine)
}

/// The least CPU times of one workload, in seconds.
struct Times {
    name: String,
    r68k: f64,
    qemu: Option<f64>,
    /// For each model, in each way.
    ours: [[f64; 3]; MODELS.len()],
    /// For each model.
    guest: [f64; MODELS.len()],
}

/// Every run must give the same checksum.
fn race(name: String, image: &[u8], rounds: usize) -> Result<Times> {
    // The peers have no frame limit, so first make sure that the program ends.
    let first = run(image, Model::Ideal, Way::Unprofiled)?;
    let (checksum, stop) = (first.view().registers().d[0], first.view().pc() - STOP_BYTES);
    let program = qemu::is_installed().then(|| qemu::program(image, stop)).transpose()?;

    let (mut r68k, mut qemu, mut guest) = (Vec::new(), Vec::new(), [0.0; MODELS.len()]);
    let mut ours = MODELS.map(|_| [(); 3].map(|()| Vec::new()));
    for _ in 0..rounds {
        let (d0, time) = cpu_time(UsageWho::RUSAGE_SELF, || peer::run(image));
        ensure!(d0 == checksum, "r68k gives {d0:08x}, and not {checksum:08x}");
        r68k.push(time);
        if let Some(program) = &program {
            let (byte, time) = cpu_time(UsageWho::RUSAGE_CHILDREN, || qemu::run(program));
            ensure!(byte? == checksum as u8, "qemu-m68k does not give {checksum:08x}");
            qemu.push(time);
        }
        for ((model, ours), guest) in MODELS.into_iter().zip(&mut ours).zip(&mut guest) {
            for (way, times) in [Way::Interpreted, Way::Default, Way::Unprofiled].iter().zip(ours) {
                let (machine, time) = cpu_time(UsageWho::RUSAGE_SELF, || run(image, model, *way));
                let machine = machine?;
                let (view, d0) = (machine.view(), machine.view().registers().d[0]);
                ensure!(d0 == checksum, "{model} gives {d0:08x}, and not {checksum:08x}");
                *guest = view.hardware().clock().seconds(view.clock());
                times.push(time);
            }
        }
    }
    let (qemu, ours) = (program.map(|_| least(qemu)), ours.map(|ways| ways.map(least)));
    Ok(Times { name, r68k: least(r68k), qemu, ours, guest })
}

/// Prints rows for each `.bin` file in `folder`.
pub fn report(folder: &Path, rounds: usize) -> Result<()> {
    let entries = folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "bin"));
    paths.sort();
    ensure!(!paths.is_empty(), "{} holds no .bin file", folder.display());
    let mut workloads = Vec::new();
    for path in paths {
        let name = path.file_stem().unwrap_or_default().display().to_string();
        workloads.push(race(name.clone(), &std::fs::read(&path)?, rounds).context(name)?);
    }

    let milliseconds = |time: f64| format!("{:.0} ms", time * 1e3);
    println!("\n| Workload | r68k | qemu-m68k |\n|---|---|---|");
    for Times { name, r68k, qemu, .. } in &workloads {
        let qemu = qemu.map_or("not installed".into(), milliseconds);
        println!("| {name} | {} | {qemu} |", milliseconds(*r68k));
    }
    println!(
        "\n| Workload | Machine | Interpreted | Default | Gain | × r68k | Profiler adds | × the real machine |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for (number, model) in MODELS.into_iter().enumerate() {
        let mut columns: [Vec<f64>; 4] = Default::default();
        for Times { name, r68k, ours, guest, .. } in &workloads {
            let [interpreted, default, unprofiled] = ours[number];
            let ratios = [
                interpreted / default,
                r68k / default,
                default / unprofiled,
                guest[number] / default,
            ];
            print_row(name, model, [interpreted, default].map(milliseconds), ratios);
            columns.iter_mut().zip(ratios).for_each(|(column, ratio)| column.push(ratio));
        }
        let means = columns.map(|column| geometric_mean(&column));
        print_row("Geometric mean", model, Default::default(), means);
    }
    Ok(())
}

fn print_row(name: &str, model: Model, [interpreted, default]: [String; 2], ratios: [f64; 4]) {
    let [gain, peer, profiled, real] = ratios;
    let added = (profiled - 1.0) * 100.0;
    println!(
        "| {name} | {model} | {interpreted} | {default} | {gain:.2} | {peer:.2} | {added:.0}% | {real:.0} |"
    );
}
