//! `vblprof kit`. Neither Retro68 nor THINK C can run here, so Debian's cross-compiler checks what
//! it can of each folder.

use std::fs;
use std::process::Command;

use mac_files::{MacFile, ResType};

use crate::programs::{RTS, bytes};
use crate::support::{Folder, Ran, project_file};

const SHARED_C: [&str; 5] = ["file.c", "names.c", "report.c", "sampler.c", "stack.c"];

fn written() -> Folder {
    let folder = Folder::new();
    folder.run("kit .").says("README.txt");
    folder
}

fn think_c_sources() -> impl Iterator<Item = &'static str> {
    SHARED_C.into_iter().chain(["trampolines.c", "compiler.h", "kit.h", "profile.h"])
}

fn think_c_text(folder: &Folder, name: &str) -> String {
    folder.text(&format!("think-c/{name}")).replace('\r', "\n")
}

/// Runs one of the cross-compiler's programs, and returns what it prints.
#[track_caller]
fn cross(folder: &Folder, line: &str) -> String {
    let mut words = line.split_whitespace();
    let mut command = Command::new(format!("m68k-linux-gnu-{}", words.next().unwrap()));
    let output = command.args(words).current_dir(folder.path("")).output().unwrap();
    Ran::from(output).with_status(0).stdout
}

/// The code of an assembly file, with a fixed address for each name that it takes from the C.
fn assemble(folder: &Folder, arguments: &str) -> Vec<u8> {
    let names = ["block", "push_think", "push_mcount", "push_instrumented", "pop", "sample"];
    let addresses: Vec<_> =
        (1..).zip(names).map(|(n, name)| format!("--defsym vblp_{name}=0x{n}0000")).collect();
    let addresses = addresses.join(" ");
    cross(folder, &format!("as -m68000 --fatal-warnings {addresses} -o code.o {arguments}"));
    assert_eq!(cross(folder, "nm --undefined-only code.o"), "");
    cross(folder, "objcopy -O binary -j .text code.o code");
    folder.bytes("code")
}

/// Separates the insides of the `asm { }` blocks from the C around them.
fn split_asm(source: &str) -> (String, Vec<&str>) {
    let mut pieces = source.split("asm {");
    let mut c = pieces.next().unwrap().to_owned();
    let mut blocks = Vec::new();
    for piece in pieces {
        let (block, after) = piece.split_once('}').unwrap();
        blocks.push(block);
        c.push_str(after);
    }
    (c, blocks)
}

/// The name and the word of a line such as `pascal short Name(void) = 0xA000;`.
fn inline_routine(line: &str) -> Option<(&str, u16)> {
    let (declaration, word) = line.strip_prefix("pascal short ")?.split_once(" = 0x")?;
    Some((declaration.split_once('(')?.0, u16::from_str_radix(word.strip_suffix(';')?, 16).ok()?))
}

fn holds(code: &[u8], part: &[u8]) -> bool {
    code.windows(part.len()).any(|window| window == part)
}

#[test]
fn both_compilers_get_the_tested_c_and_are_told_what_is_untested() {
    let folder = written();
    for name in SHARED_C {
        let tested = String::from_utf8(project_file(&format!("roms/profile-kit/{name}"))).unwrap();
        assert_eq!(folder.text(&format!("retro68/{name}")), tested);
        assert_eq!(think_c_text(&folder, name), tested);
    }
    assert!(folder.text("retro68/README.txt").contains("Retro68 has never compiled"));
    assert!(folder.text("think-c/README.txt").contains("THINK C has never compiled"));
}

#[test]
fn think_cs_sources_are_mac_text_files() {
    let folder = written();
    for name in think_c_sources() {
        let text = folder.text(&format!("think-c/{name}"));
        assert!(text.is_ascii() && text.ends_with('\r') && !text.contains('\n'), "{name}");

        let mut file = MacFile::new(name);
        file.merge_apple_double(&folder.bytes(&format!("think-c/._{name}"))).unwrap();
        assert_eq!(file.info.file_type, ResType::new(b"TEXT"), "{name}");
    }
}

#[test]
fn writing_again_restores_a_missing_file() {
    let folder = written();
    let header = folder.bytes("retro68/kit.h");
    fs::remove_file(folder.path("retro68/kit.h")).unwrap();
    folder.run("kit .");
    assert_eq!(folder.bytes("retro68/kit.h"), header);
}

#[test]
fn a_changed_file_is_named_and_nothing_is_written() {
    let folder = written();
    folder.write("think-c/kit.h", "mine");
    fs::remove_file(folder.path("retro68/kit.h")).unwrap();

    folder.fail(1, "kit .").says("would replace 1 file").says("kit.h");

    assert_eq!(folder.text("think-c/kit.h"), "mine");
    assert!(!folder.path("retro68/kit.h").exists());
}

#[test]
fn a_file_in_place_of_the_folder_is_refused() {
    let folder = Folder::with("notes", "mine");
    folder.fail(1, "kit notes").says("cannot make notes");
    assert_eq!(folder.text("notes"), "mine");
}

#[test]
#[ignore = "needs m68k-linux-gnu-gcc"]
fn the_retro68_folder_builds_alone() {
    let folder = written();
    let files = SHARED_C.map(|name| format!("retro68/{name}")).join(" ");
    // Retro68 reserves A5, and lets a routine change D2.
    let target = "-m68000 -ffixed-a5 -fcall-used-d2 -fno-pic --param=min-pagesize=0";
    let flags = "-O2 -pg -Wall -Wextra -Werror -nostdinc -nostdlib -r";
    cross(&folder, &format!("gcc {target} {flags} -o kit.o {files} retro68/trampolines.s"));

    let wanted = cross(&folder, "nm --undefined-only --format=just-symbols kit.o");
    for name in wanted.lines() {
        let is_arithmetic = name.starts_with("__") && name.ends_with("si3");
        assert!(is_arithmetic || name == "memset", "the kit needs {name}");
    }
    let given = cross(&folder, "nm --extern-only --defined-only --format=just-symbols kit.o");
    for name in ["mcount", "start_profile", "end_profile"] {
        assert!(given.lines().any(|symbol| symbol == name), "the kit lacks {name}");
    }
}

#[test]
#[ignore = "needs m68k-linux-gnu-gcc"]
fn think_cs_sources_are_c89_for_a_16_bit_int() {
    let folder = written();
    for name in think_c_sources() {
        let (c, _) = split_asm(&think_c_text(&folder, name));
        let plain = c.lines().map(|line| match inline_routine(line) {
            Some(_) => format!("{};\n", line.split_once(" = ").unwrap().0),
            None => format!("{line}\n"),
        });
        folder.write(name, plain.collect::<String>());
    }
    let dialect = "-m68000 -std=c89 -pedantic -mshort -Dpascal= -Wno-unknown-pragmas";
    let checks = "-Wall -Wextra -Wmissing-prototypes -Wno-unused-function -Werror -nostdinc";
    let files = SHARED_C.join(" ");
    cross(&folder, &format!("gcc {dialect} {checks} -nostdlib -r -o kit.o {files} trampolines.c"));

    let header = think_c_text(&folder, "compiler.h");
    let inline: Vec<_> = header.lines().filter_map(inline_routine).map(|(name, _)| name).collect();
    let wanted = cross(&folder, "nm --undefined-only --format=just-symbols kit.o");
    for name in wanted.lines().filter(|name| !name.ends_with("si3")) {
        assert!(inline.contains(&name), "the kit needs {name}");
    }
}

#[test]
#[ignore = "needs m68k-linux-gnu-gcc"]
fn think_cs_trampolines_assemble_to_the_tested_ones() {
    let folder = written();
    let tested = assemble(&folder, "retro68/trampolines.s");
    let translated = |block: &str| {
        // The control block's lock is at offset 20.
        folder.write("block.s", block.replace("vblp_block.lock", "vblp_block+20") + "\n");
        assemble(&folder, "--register-prefix-optional block.s")
    };
    let source = think_c_text(&folder, "trampolines.c");
    let [entry, exit, task] = split_asm(&source).1[..] else { panic!("not three asm blocks") };

    assert!(holds(&tested, &translated(entry)));
    assert!(holds(&tested, &translated(exit)));
    // MOVE.L A5,-(SP); MOVEA.L CurrentA5,A5; JSR vblp_sample; MOVEA.L (SP)+,A5; RTS
    assert_eq!(translated(task), bytes(&[0x2F0D, 0x2A78, 0x904, 0x4EB9, 6, 0, 0x2A5F, RTS]));
}

#[test]
#[ignore = "needs m68k-linux-gnu-gcc"]
fn think_cs_inline_traps_are_the_tested_ones() {
    let folder = written();
    let tested = assemble(&folder, "retro68/trampolines.s");
    let header = think_c_text(&folder, "compiler.h");
    let routines: Vec<_> = header.lines().filter_map(inline_routine).collect();
    assert_eq!(routines.len(), 11);

    for (name, word) in routines {
        let is_trap = word >> 12 == 0xA;
        // MOVE.L (SP)+,D2; EXT.L D0
        let after: &[u16] = if is_trap { &[0x241F, 0x48C0, RTS] } else { &[RTS] };
        let ending = [bytes(&[word]), bytes(after), vec![0x80 | name.len() as u8], name.into()];
        assert!(holds(&tested, &ending.concat()), "{name}");

        let argument = if is_trap { "(__A0)" } else { "" };
        assert!(header.contains(&format!("#pragma parameter __D0 {name}{argument}\n")), "{name}");
    }
}
