//! Whatever is done to a container, opening it ends in a volume or an error.

use fuzzing::{mutate, pick};
use mac_files::{MacFile, Volume};

use crate::build::hfs::{Image, ROOT};
use crate::build::{bin_hex, gzip, mfs, sit, zip};
use crate::stuffit_archives::varied;

#[test]
fn no_mutation_of_any_format_panics_or_hangs() {
    let file = MacFile { name: "Game".into(), ..varied(600) };
    let disk = Image::default().file(ROOT, &file).finish("D");
    let mut map = vec![0; 1024];
    map[512..524].copy_from_slice(b"PM\0\0\0\0\0\x01\0\0\0\x02");
    map[560..569].copy_from_slice(b"Apple_HFS");
    let formats = [
        file.to_mac_binary(),
        file.to_apple_double(),
        file.resources.clone(),
        bin_hex(&file).into_bytes(),
        zip(&[("._Game", &file.to_apple_double())]),
        gzip(&file.to_mac_binary()),
        [&map[..], &disk].concat(),
        disk,
        mfs(&file, macfs::ImageFormat::Raw),
        mfs(&file, macfs::ImageFormat::DiskCopy42),
        sit::classic(&[sit::entry(&file, 2, &sit::lzw(&file.data))]),
        sit::version_5(&file, 13),
        sit::version_5(&file, 15),
    ];
    let runs = |bytes: Vec<u8>| {
        Volume::from_bytes("x", bytes).is_ok_and(|volume| volume.application(None).is_ok())
    };
    assert!(formats.iter().cloned().all(runs));
    let mut refused = 0;
    fuzzing::run(5000, |random, _| {
        let bytes = match random.u8(..16) {
            // A checksum would otherwise keep most damage from what it covers.
            0 => MacFile { resources: mutate(random, &file.resources), ..file.clone() }
                .to_mac_binary(),
            1 => {
                let inner = pick(random, &formats);
                zip(&[("Game", &mutate(random, &inner))])
            }
            2 => {
                let mut noise: Vec<u8> =
                    std::iter::repeat_with(|| random.u8(..)).take(700).collect();
                noise[0] %= 0x60;
                sit::classic(&[sit::entry(&file, pick(random, &[1, 2, 3, 13, 15]), &noise)])
            }
            _ => {
                let intact = &formats[random.usize(..formats.len())];
                mutate(random, intact)
            }
        };
        refused += usize::from(!runs(bytes));
    });
    assert!(refused > 0);
}
