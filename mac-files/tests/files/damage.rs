//! Whatever is done to a container, opening it ends in a volume or an error.

use mac_files::{MacFile, Volume};

use crate::build::hfs::{Image, ROOT};
use crate::build::{bin_hex, gzip, mfs, sit, zip};
use crate::stuffit_archives::varied;

/// `MUTATIONS=1000000` makes a fuzzer of this.
fn mutations() -> u64 {
    std::env::var("MUTATIONS").map_or(400, |count| count.parse().unwrap())
}

fn mutate(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    // Headers and catalogs come first.
    let span = bytes.len().min(1 << random.usize(6..14));
    let at = random.usize(..span);
    match random.u8(..8) {
        0 => bytes.truncate(at + 1),
        1 => bytes.insert(at, random.u8(..)),
        2 | 3 => bytes[at..].iter_mut().take(4).for_each(|byte| *byte = 0xFF),
        4 => bytes[at..].iter_mut().take(random.usize(..64)).for_each(|byte| *byte = 0),
        _ => bytes[at] ^= 1 << random.u8(..8),
    }
}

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
    let runs =
        |bytes| Volume::from_bytes("x", bytes).is_ok_and(|volume| volume.application(None).is_ok());
    for (index, intact) in formats.into_iter().enumerate() {
        assert!(runs(intact.clone()), "format {index}");
        let is_refused = |&seed: &u64| {
            let (mut bytes, mut random) = (intact.clone(), fastrand::Rng::with_seed(seed));
            (0..=seed % 3).for_each(|_| mutate(&mut bytes, &mut random));
            !runs(bytes)
        };
        assert!((0..mutations()).filter(is_refused).count() > 0, "format {index}");
    }
}

#[test]
fn noise_ends_every_stuffit_method() {
    let file = varied(5000);
    for seed in 0..mutations() {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut noise: Vec<u8> = std::iter::repeat_with(|| random.u8(..)).take(700).collect();
        noise[0] %= 0x60;
        for method in [1, 2, 3, 13, 15] {
            let opened =
                Volume::from_bytes("x", sit::classic(&[sit::entry(&file, method, &noise)]));
            // One checksum in 65,536 fits by chance.
            assert!(opened.is_err() || method < 15, "seed {seed}");
        }
    }
}
