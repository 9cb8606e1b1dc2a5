//! `vblprof info`.

use crate::programs::{self, application, calling};
use crate::support::Folder;

#[test]
fn info_lists_files_segments_names_and_missing_traps() {
    const GET_C_ICON: u16 = 0xAA1E;
    let folder = Folder::with("app.bin", application(&calling(&[GET_C_ICON])));
    let ran = folder.run("info app.bin");
    ran.prints("MacBinary III; 1 file").prints("Application Tiny").prints("2 MacsBug names");
    ran.prints("CODE 1").prints("Traps lacking  _GetCIcon");
}

#[test]
fn a_container_with_no_application_is_still_described() {
    let notes = mac_files::MacFile::plain("Notes", b"twelve bytes".into());
    Folder::with("notes.bin", notes.to_mac_binary())
        .run("info notes.bin")
        .prints("12          0  Notes");
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let hostile = programs::file("A\x1B[2JB", &calling(&[]));
    let folder = Folder::with("app.bin", hostile.to_mac_binary());
    for ran in [folder.run("info app.bin"), folder.run("app.bin --headless")] {
        let shown = ran.stdout + &ran.stderr;
        assert!(shown.contains("[2JB") && !shown.contains('\x1B'), "{shown}");
    }
}
