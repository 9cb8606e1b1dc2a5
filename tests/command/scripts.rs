//! Scripts, against `sample:sketch`, which writes down the events that reach it.

use crate::programs::{application, bytes};
use crate::support::{Folder, figure};

const SKETCH: &str = "sample:sketch --headless --script run.script --save-dir saved";

fn events(script: impl AsRef<[u8]>) -> Vec<String> {
    let folder = Folder::with("run.script", script);
    folder.run(SKETCH).says("Sketch quit.");
    folder.text("saved/Sketch Events").lines().map(str::to_owned).collect()
}

#[test]
fn clicks_drags_and_keys_arrive_as_events() {
    assert_eq!(
        events("wait idle\nclick 120 200\ndrag 50 60 300 250\ntype \"H\\n\"\nkey cmd-q"),
        [
            "mouse-down 120 200",
            "mouse-up 120 200",
            "mouse-down 50 60",
            "mouse-up 300 250",
            "key 72 512",
            "key 13 0",
            "key 113 256"
        ]
    );
}

#[test]
fn a_script_reads_the_same_however_it_was_saved() {
    let clean = "wait idle\ndouble-click 120 200\nmenu \"File\" \"Quit\"\n";
    let utf_16: Vec<u8> =
        format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = events(clean);
    assert_eq!(expected.iter().filter(|event| *event == "mouse-down 120 200").count(), 2);
    for variant in [
        format!("\u{FEFF}{}", clean.replace('\n', "\r\n")).into_bytes(),
        clean.replace('\n', "\r").into(),
        clean.to_uppercase().replace(' ', "\t").into(),
        utf_16,
    ] {
        assert_eq!(events(variant), expected);
    }
}

#[test]
fn a_mistake_is_reported_with_its_line_before_the_run() {
    for (script, complaint) in [
        ("screenshot a.png\n\nclick here", "run.script:3: this step is written: click X Y"),
        ("# screenshot a.png", "run.script has no steps"),
        ("screenshot a.png\nwait call Redrew", "run.script:2: no routine is called Redrew"),
    ] {
        let folder = Folder::with("run.script", script);
        folder.fail(1, SKETCH).says(complaint);
        assert!(!folder.path("a.png").exists());
    }
}

#[test]
fn what_is_not_there_is_reported_with_what_is() {
    for (script, complaint) in [
        ("menu Edit Undo", "run.script:1: there is no menu \"Edit\"\n  There are \"File\"."),
        (
            "wait idle\nmenu File Open",
            "run.script:2: there is no item \"Open\"\n  There are \"Quit\".",
        ),
        ("button OK", "run.script:1: there is no button \"OK\"\n  There are none."),
        ("wait call SaveHistory within 9 frames", "run.script:1: SaveHistory returned 0 of 1 time"),
    ] {
        let folder = Folder::with("run.script", script);
        folder.fail(1, SKETCH).says(complaint).says("a step that failed").prints("Grand Total");
    }
}

#[test]
fn waiting_for_calls_does_the_same_work_on_a_slower_machine() {
    let folder = Folder::with("run.script", "wait call PlayFrame 5\nreset\nwait call playframe 40");
    for machine in ["ideal", "plus"] {
        let profile =
            folder.profile(&format!("sample:bounce --script run.script --machine {machine}"));
        assert_eq!(profile["end"]["reason"], "script");
        assert_eq!(
            (figure(&profile, "PlayFrame", "calls"), figure(&profile, "MoveBall", "calls")),
            (40, 6 * 40)
        );
    }
}

#[test]
fn a_report_in_mid_run_is_the_profile_so_far() {
    let folder = Folder::with(
        "run.script",
        "wait 20 frames\nreport so-far.json\nwait 20 frames\nquit\nreset",
    );
    assert_eq!(folder.profile("sample:bounce --script run.script")["frames"], 40);
    let so_far = folder.json("so-far.json");
    assert_eq!(so_far["routines"], folder.profile("sample:bounce --frames 20")["routines"]);
}

#[test]
fn marks_bound_the_measured_span() {
    let script = "wait 10 frames\nmark go\nwait 25 frames\nmark stop\nwait 10 frames";
    let folder = Folder::with("run.script", script);
    assert_eq!(
        folder.profile("sample:bounce --script run.script --from go --to stop")["frames"],
        25
    );
    folder.fail(1, "sample:bounce --headless --script run.script --from og").says("og");
}

#[test]
fn steps_that_were_never_reached_are_pointed_out() {
    let folder =
        Folder::with("run.script", "wait idle\nkey cmd-q\nwait idle\nscreenshot after.png");
    folder.run(SKETCH).says("run.script:4: the run ended before this step");
}

#[test]
fn a_shut_down_leaves_steps_unreached_as_a_quit_does() {
    /// `MOVE.W #1,-(SP)`, `_ShutDown`.
    const POWER_OFF: [u16; 3] = [0x3F3C, 1, 0xA895];
    let folder = Folder::with("app.bin", application(&bytes(&POWER_OFF)));
    folder.write("run.script", "wait 100 frames\nmark late");
    folder.run("app.bin --script run.script").says("run.script:2: the run ended before this step");
}
