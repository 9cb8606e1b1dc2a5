use std::fs;
use std::path::Path;

use mac_files::Volume;

use crate::build::{application, paths};

fn write(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

#[test]
fn either_half_of_a_pair_opens_the_whole_file() {
    let mut file = application("App");
    file.data = b"data".to_vec();
    for companion in ["._App", "%App"] {
        let folder = tempfile::tempdir().unwrap();
        write(&folder.path().join("App"), &file.data);
        write(&folder.path().join(companion), &file.to_apple_double());
        for named in ["App", companion] {
            let volume = Volume::open(folder.path().join(named)).unwrap();
            assert_eq!(volume.application(None).unwrap().file, &file);
        }
    }
}

#[test]
fn an_unzipped_folder_brings_its_other_mac_files() {
    let top = tempfile::tempdir().unwrap();
    for name in ["Game", "Editor"] {
        write(&top.path().join("Fun").join(name), b"");
        write(
            &top.path().join(format!("__MACOSX/Fun/._{name}")),
            &application(name).to_apple_double(),
        );
    }
    write(&top.path().join("Fun/private.txt"), b"not a Mac file");
    let volume = Volume::open(top.path().join("Fun/Game")).unwrap();
    assert_eq!(paths(&volume), ["Editor", "Game"]);
    assert_eq!(volume.application(None).unwrap().path, "Game");
}

#[cfg(unix)]
#[test]
fn a_link_beside_an_application_is_not_followed() {
    let top = tempfile::tempdir().unwrap();
    write(&top.path().join("private"), b"not for the guest");
    write(&top.path().join("Fun/Game"), b"");
    std::os::unix::fs::symlink("../private", top.path().join("Fun/Link")).unwrap();
    for name in ["Game", "Link"] {
        write(&top.path().join(format!("Fun/._{name}")), &application(name).to_apple_double());
    }
    assert_eq!(paths(&Volume::open(top.path().join("Fun/Game")).unwrap()), ["Game"]);
}

#[test]
fn a_missing_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let message = Volume::open(folder.path().join("gone")).unwrap_err().to_string();
    assert!(message.starts_with("cannot read") && message.contains("gone"), "{message}");
}
