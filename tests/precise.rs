//! Holds the fast path and generated code to the precise path on whole applications: the recording,
//! with every count of the profile, and the last screen.
//!
//! The samples always run. For a folder of other applications:
//!
//! ```text
//! PROBES_DIR=DIR cargo test --release --test precise -- --ignored
//! ```

use std::ffi::OsStr;
use std::fs;
use std::process::Command;

use profiler_plugin::Recording;

const MACHINES: [&str; 5] = ["plus", "se", "ideal", "mac2", "lc3"];

fn record(application: &OsStr, options: &[&str]) -> (Recording, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_vblprof"))
        .current_dir(&folder)
        .arg(application)
        .args(["--headless", "--save-dir", "saved", "-o", "run.vblp", "--screenshot", "last.png"])
        .args(options)
        .output()
        .unwrap();
    // A guest that crashes must crash alike.
    assert!(
        matches!(output.status.code(), Some(0 | 4)),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let read = |name| fs::read(folder.path().join(name)).unwrap();
    let mut recording = Recording::read(&read("run.vblp")).unwrap();
    recording.run.arguments.clear();
    (recording, read("last.png"))
}

fn assert_paths_agree(application: &OsStr, options: &[&str]) {
    let precise = record(application, &[options, &["--precise"]].concat());
    assert!(precise.0.split().program > 0, "{application:?} never ran");
    for way in ["--interpret", "--compile-after=0"] {
        let options = [options, &[way]].concat();
        let fast = record(application, &options);
        assert!(fast.0 == precise.0, "the recordings of {application:?} differ with {options:?}");
        assert!(fast.1 == precise.1, "the screens of {application:?} differ with {options:?}");
    }
}

#[test]
fn the_samples_are_recorded_alike() {
    for sample in ["sample:life", "sample:bounce", "sample:sketch"] {
        for machine in MACHINES {
            assert_paths_agree(sample.as_ref(), &["--machine", machine, "--frames", "60"]);
        }
    }
}

#[test]
fn a_machine_with_32_bit_addresses_is_recorded_alike() {
    let options = ["--machine", "lc3", "--ram", "32M", "--frames", "60"];
    assert_paths_agree("sample:aquarium".as_ref(), &options);
}

#[test]
#[cfg(target_os = "linux")]
fn a_cap_on_memory_that_the_interpreter_fits_is_enough() {
    let fits = |mebibytes: u32, way: &str| {
        let run = format!("exec \"$0\" sample:life --headless --frames 30 {way}");
        Command::new("sh")
            .args(["-c", &format!("ulimit -c 0 && ulimit -v {} && {run}", mebibytes << 10)])
            .arg(env!("CARGO_BIN_EXE_vblprof"))
            // Whether a second arena fits depends on where it happens to be mapped.
            .env("MALLOC_ARENA_MAX", "1")
            .output()
            .is_ok_and(|output| output.status.success())
    };
    let caps = Vec::from_iter((0..1024).step_by(4));
    let least = caps[caps.partition_point(|&cap| !fits(cap, "--interpret"))];
    assert!(fits(least + 4, "--compile-after=0"), "the interpreter runs in {least} MiB");
}

#[test]
#[ignore = "needs a folder of applications in PROBES_DIR"]
fn every_probe_is_recorded_alike() {
    let folder =
        fs::canonicalize(std::env::var_os("PROBES_DIR").expect("PROBES_DIR is not set")).unwrap();
    let mut probes: Vec<_> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    probes.retain(|path| path.extension().is_some_and(|extension| extension == "bin"));
    assert!(!probes.is_empty(), "{} holds no .bin file", folder.display());
    for probe in probes {
        for machine in MACHINES {
            assert_paths_agree(probe.as_ref(), &["--machine", machine, "--frames", "1200"]);
        }
        assert_paths_agree(probe.as_ref(), &["--frames", "1200", "--sample-hz", "997"]);
    }
}
