//! Names from ELF files, link maps and lists.

use profiler_plugin::Recording;

use crate::programs::{NOP, RTS, application, bytes};
use crate::support::{Folder, figure, project_file};

/// A routine at offset 4 that calls one at offset 8, with no names.
fn nameless() -> Folder {
    const BSR_PAST_RTS: u16 = 0x6102;
    Folder::with("app.bin", application(&bytes(&[BSR_PAST_RTS, RTS, NOP, RTS])))
}

fn bounce() -> Folder {
    let folder = Folder::with("Game.bin", project_file("roms/samples/bounce/bounce.bin"));
    folder.write("Bounce.code.bin.gdb", project_file("roms/samples/bounce/bounce.code.bin.gdb"));
    folder
}

fn recording(folder: &Folder) -> Recording {
    folder.run("Game.bin --headless --frames 30 -o run.vblp");
    Recording::read(&folder.bytes("run.vblp")).unwrap()
}

#[test]
fn with_no_names_routines_are_places() {
    assert_eq!(figure(&nameless().profile("app.bin"), "CODE1+0x8", "calls"), 1);
}

#[test]
fn lists_and_link_maps_name_the_same_routines() {
    for text in [
        "# Version 2,3\nCODE1+0x4 Start\nCODE1+0x8  Do nothing\n",
        "\u{FEFF}code1+$4,Start\r\nCODE1+0X8;\"Do nothing\"\r\n",
        "Segment \"Main\" size=$00000C rsrcid=1 JTindex=$0000 #JTEnts=$0001\r\
         Start $000000 size=$000004 extern JT=$000022(A5) file=\"a.c.o\"\r\
         Nothing $000004 size=$000004 file=\"a.c.o\"\r",
        "seg Main 1\nStart Main 1,4 @22\nNothing Main 1,8\nsize Main C\n",
    ] {
        let folder = nameless();
        folder.write("names", text);
        let profile = folder.profile("app.bin --machine ideal --symbols names");
        let inner = if text.contains("Do nothing") { "Do nothing" } else { "Nothing" };
        // NOP takes 4 cycles, BSR 18 and RTS 16.
        assert_eq!(
            [inner, "Start"].map(|name| figure(&profile, name, "self_cycles")),
            [20, 34],
            "{text}"
        );
    }
}

#[test]
fn names_of_another_build_are_refused_with_the_reason() {
    let elf = project_file("roms/samples/bounce/bounce.code.bin.gdb");
    for (file, reason) in [
        (&b"CODE2+0x4 Start"[..], "the program has no CODE2"),
        (b"CODE1+0x40 Start", "CODE1 has only 12 bytes"),
        (b"Start Main 1,6\n", "the jump table enters CODE 1 at 0x4"),
        (&elf, "bytes of code, and CODE1 has 8"),
        (b"CODE1+0x4 Start\nStart at four", "line 2 is not like"),
        (&elf[..100], "it is damaged"),
    ] {
        let folder = nameless();
        folder.write("names", file);
        folder.fail(1, "app.bin --symbols names").says("cannot take names from names").says(reason);
    }
}

#[test]
fn an_elf_beside_the_application_is_found_unless_one_byte_of_its_code_differs() {
    let folder = bounce();
    assert_eq!(recording(&folder).run.symbols, "Bounce.code.bin.gdb");

    let mut elf = folder.bytes("Bounce.code.bin.gdb");
    elf[0x200] ^= 1;
    folder.write("Bounce.code.bin.gdb", elf);
    folder
        .run("Game.bin --headless --frames 1")
        .says("warning:")
        .says("its code differs at CODE1+0x");
    assert_eq!(recording(&folder).run.symbols, "MacsBug names");
}

#[test]
fn lines_lead_through_inlined_calls_and_never_into_a_discarded_function() {
    let source = String::from_utf8(project_file("roms/samples/bounce/bounce.c")).unwrap();
    let text_of = |line: u32| source.lines().nth(line as usize - 1).unwrap();
    let line_of =
        |text: &str| source.lines().position(|line| line.contains(text)).unwrap() as u32 + 1;
    let discarded = line_of("void ReverseBalls")..line_of("static void PlayFrame");

    let recording = recording(&bounce());
    let instructions = recording.routines.iter().flat_map(|routine| &routine.instructions);
    let mut inlined = 0;
    for lines in instructions.map(|instruction| &instruction.source) {
        let mut ours = lines.iter().filter(|line| line.file == "roms/samples/bounce/bounce.c");
        assert!(ours.all(|line| !discarded.contains(&line.line)), "{lines:?}");
        if let [inner, outer] = &lines[..]
            && inner.function.as_deref() == Some("Advance")
        {
            assert_eq!(outer.function.as_deref(), Some("MoveBall"));
            assert!(text_of(outer.line).contains("Advance(&ball"), "{outer:?}");
            inlined += 1;
        }
    }
    assert!(inlined > 10, "{inlined}");
}
