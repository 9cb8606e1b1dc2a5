//! The `vblprof` command as a whole: applications, the survey, start-up and memory.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use emu_core::{Cycles, Model};
use nix::sys::resource::UsageWho;
use serde::Deserialize;
use serde_json::Value;

use crate::measure::{cpu_time, least, usage};

pub const SAMPLES: [&str; 3] = ["sample:life", "sample:bounce", "sample:sketch"];
const RUNS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed/runs");
const GUEST_MINUTE: &str = "3600";
const SURVEY_FRAMES: &str = "1200";

/// One application, and what it is to do.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Run {
    name: String,
    /// `FILE#NAME` picks one in an archive.
    file: String,
    script: Option<PathBuf>,
    open: Option<PathBuf>,
    needs_colour: bool,
}

impl Run {
    /// With no input.
    pub fn of(file: &str) -> Self {
        let name = file.rsplit(['/', '#']).next().unwrap_or(file);
        Self { name: name.into(), file: file.into(), ..Self::default() }
    }

    /// Those of `runs.toml`.
    pub fn in_corpus(corpus: &Path) -> Result<Vec<Self>> {
        #[derive(Deserialize)]
        struct List {
            run: Vec<Run>,
        }
        let List { mut run } = toml::from_str(include_str!("runs/runs.toml"))?;
        run.iter_mut().for_each(|run| run.file = corpus.join(&run.file).display().to_string());
        Ok(run)
    }

    fn arguments(&self, model: Model, frames: &str) -> Vec<OsString> {
        let (file, name) = self.file.split_once('#').unzip();
        let mut words = vec![file.unwrap_or(&self.file).into(), "--machine".into()];
        words.push(model.to_string().into());
        words.extend(name.iter().flat_map(|name| ["--app".into(), name.into()]));
        words.extend(match &self.script {
            Some(script) => ["--script".into(), Path::new(RUNS).join(script).into()],
            None => ["--frames".into(), frames.into()],
        });
        let document = self.open.iter().map(|it| Path::new(RUNS).join(it).into());
        words.extend(document.flat_map(|document| ["--open".into(), document]));
        words
    }
}

/// A run's JSON, or its error.
type Report = Result<Vec<u8>, String>;

/// The report of a headless run, and its CPU time.
fn profile(arguments: &[OsString], is_interpreted: bool) -> Result<(Report, f64)> {
    let folder = tempfile::tempdir()?;
    let report = folder.path().join("profile.json");
    let mut command = Command::new(env!("CARGO_BIN_EXE_vblprof"));
    command.arg("run").args(arguments).arg("--headless");
    command.args(is_interpreted.then_some("--interpret"));
    command.arg("--save-dir").arg(folder.path()).arg("-o").arg(&report);
    let (output, time) = cpu_time(UsageWho::RUSAGE_CHILDREN, || command.output());
    let output = output.context("cannot start vblprof")?;
    match output.status.success() {
        true => Ok((Ok(std::fs::read(report)?), time)),
        false => Ok((Err(String::from_utf8_lossy(&output.stderr).into()), time)),
    }
}

/// The report that both ways agree on, and their least times: the interpreter's, and the default's.
fn race(arguments: &[OsString], rounds: usize) -> Result<(Report, [f64; 2])> {
    let (mut times, mut report) = ([Vec::new(), Vec::new()], None);
    for is_interpreted in [true, false].repeat(rounds) {
        let (this, time) = profile(arguments, is_interpreted)?;
        let first = report.get_or_insert_with(|| this.clone());
        ensure!(first.as_ref().ok() == this.as_ref().ok(), "{arguments:?}: the reports differ");
        times[usize::from(!is_interpreted)].push(time);
    }
    Ok((report.context("no rounds")?, times.map(least)))
}

fn cycles(report: Report, kinds: [&str; 2]) -> Result<[u64; 2]> {
    let report: Value = serde_json::from_slice(&report.map_err(anyhow::Error::msg)?)?;
    Ok(kinds.map(|kind| report["cycles"][kind].as_u64().unwrap_or_default()))
}

pub fn report_applications(runs: &[Run], rounds: usize) -> Result<()> {
    println!(
        "| Application | Machine | Guest time | Idle | Interpreted | Default | Gain | × the real machine | While busy |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    let mut peak_on_plus = 0.0;
    for model in [Model::Plus, Model::Lc3] {
        for run in runs.iter().filter(|run| model == Model::Lc3 || !run.needs_colour) {
            let (report, [interpreted, default]) =
                race(&run.arguments(model, GUEST_MINUTE), rounds)?;
            let [total, idle] = cycles(report, ["total", "idle"]).context(run.name.clone())?;
            let guest = model.hardware().clock().seconds(Cycles(total));
            println!(
                "| {} | {model} | {guest:.1} s | {}% | {:.0} ms | {:.0} ms | {:.2} | {:.0} | {:.0} |",
                run.name,
                100 * idle / total.max(1),
                interpreted * 1e3,
                default * 1e3,
                interpreted / default,
                guest / default,
                model.hardware().clock().seconds(Cycles(total - idle)) / default
            );
        }
        if model == Model::Plus {
            peak_on_plus = peak_megabytes();
        }
    }
    println!(
        "\nPeak memory: {peak_on_plus:.0} MB on a Plus, and {:.0} MB in all",
        peak_megabytes()
    );
    Ok(())
}

fn peak_megabytes() -> f64 {
    let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    usage(UsageWho::RUSAGE_CHILDREN).max_rss() as f64 * unit / 1e6
}

/// Five frames are enough for the launch to reach the program, with no disk to wait for.
pub fn report_start(rounds: usize) -> Result<()> {
    let mut arguments = Run::of(SAMPLES[0]).arguments(Model::Plus, "5");
    arguments.extend(["--disk".into(), "none".into()]);
    let (report, times) = race(&arguments, 5 * rounds)?;
    ensure!(cycles(report, ["program"; 2])?[0] > 0, "five frames no longer reach the program");
    let [interpreted, default] = times.map(|time| time * 1e3);
    println!(
        "A run of five frames: {interpreted:.1} ms interpreted, and {default:.1} ms by default"
    );
    Ok(())
}

/// `list` is a table with the columns `id`, `path` and `app`. Each file is in the folder of its `id`.
pub fn report_survey(list: &Path, corpus: &Path) -> Result<()> {
    #[derive(Deserialize)]
    struct Row {
        id: String,
        path: PathBuf,
        app: String,
    }
    let table = csv::ReaderBuilder::new().delimiter(b'\t').quoting(false).from_path(list);
    let mut table = table.with_context(|| format!("cannot read {}", list.display()))?;
    let (mut count, mut sums) = (0, [0.0; 2]);
    for row in table.deserialize() {
        let Row { id, path, app } = row?;
        let file = corpus.join(id).join(path.file_name().unwrap_or_default());
        ensure!(file.exists(), "{} is missing", file.display());
        let name = if app.is_empty() { app } else { format!("#{app}") };
        let run = Run::of(&format!("{}{name}", file.display()));
        let (_, times) = race(&run.arguments(Model::Plus, SURVEY_FRAMES), 1)?;
        (count, sums) = (count + 1, [sums[0] + times[0], sums[1] + times[1]]);
    }
    let [interpreted, default] = sums;
    println!(
        "The survey of {count}: {interpreted:.1} s interpreted, and {default:.1} s by default"
    );
    Ok(())
}
