use mac_files::{ApplicationError, MacFile, Volume};

use crate::build::{application, with_resource, zip};

fn volume(files: impl IntoIterator<Item = (&'static str, MacFile)>) -> Volume {
    let mut volume = Volume::new("Disk");
    for (folder, file) in files {
        volume.add_file(folder, file);
    }
    volume
}

fn three() -> Volume {
    volume([
        ("Old:Games", application("Go")),
        ("Games", application("Go")),
        ("Games", application("Chess")),
    ])
}

#[test]
fn a_name_or_the_end_of_a_path_picks_and_an_exact_path_wins() {
    let volume = three();
    for (wanted, path) in
        [("chess", "Games:Chess"), ("Games:Go", "Games:Go"), ("Disk:Old:Games:Go", "Old:Games:Go")]
    {
        assert_eq!(volume.application(Some(wanted)).unwrap().path, path);
    }
}

#[test]
fn an_ambiguous_choice_lists_the_candidates() {
    assert_eq!(
        three().application(Some("Go")).unwrap_err().to_string(),
        "Disk holds several applications; choose one with --app NAME\n  Games:Go\n  Old:Games:Go"
    );
    assert!(
        matches!(three().application(None), Err(ApplicationError::Several { paths, .. }) if paths.len() == 3)
    );
}

#[test]
fn part_of_a_name_matches_nothing() {
    assert!(matches!(three().application(Some("hess")), Err(ApplicationError::NoMatch { .. })));
}

#[test]
fn only_applications_that_can_run_compete() {
    let volume = volume([
        ("", application("68K")),
        ("", with_resource("PPC", b"APPL", b"cfrg")),
        ("", with_resource("Tool", b"MPST", b"CODE")),
    ]);
    assert_eq!(volume.application(None).unwrap().path, "68K");
    assert!(matches!(volume.application(Some("PPC")), Err(ApplicationError::PowerPc { .. })));
}

#[test]
fn an_application_that_lost_its_type_is_known_by_its_code() {
    let volume =
        volume([("", with_resource("App", b"\0\0\0\0", b"CODE")), ("", MacFile::new("out"))]);
    assert_eq!(volume.application(None).unwrap().path, "App");
}

#[test]
fn a_lost_resource_fork_is_explained() {
    for bytes in [Vec::new(), zip(&[("Glider", b""), ("Read Me", b"text")])] {
        let error = Volume::from_bytes("Glider", bytes).unwrap().application(None).unwrap_err();
        assert!(error.to_string().starts_with("Glider has no resource fork"), "{error}");
    }
}

#[test]
fn an_apple_iigs_fork_is_not_called_damaged() {
    let mut file = MacFile::new("Teach");
    file.resources = vec![0; 600];
    let why = |file: &MacFile| volume([("", file.clone())]).application(None).unwrap_err();
    assert!(matches!(why(&file), ApplicationError::BadResourceFork { .. }));

    file.resources[4] = 140;
    assert_eq!(why(&file), ApplicationError::AppleIigs { name: "Teach".into() });
}

#[test]
fn documents_alone_are_no_application() {
    let volume =
        volume([("", with_resource("A", b"TEXT", b"styl")), ("", MacFile::plain("B", vec![1]))]);
    assert!(matches!(volume.application(None), Err(ApplicationError::None { .. })));
}
