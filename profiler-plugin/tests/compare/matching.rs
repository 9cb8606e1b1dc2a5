//! Which routine is which.

use crate::support::{json, rows, run, warning_codes};

#[test]
fn rows_go_by_the_size_of_their_change_and_say_where_they_ran() {
    let base = run(&[("Main", 10), ("Main/Old", 30), ("Main/Draw", 100), ("Main/idle", 900)]);
    let new = run(&[("Main", 10), ("Main/Draw", 150), ("Main/_CopyBits", 20), ("Main/idle", 5)]);
    assert_eq!(rows(&base, &new), ["Draw 100 150", "Old 30 0", "_CopyBits 0 20", "Main 10 10"]);
    let figures = json(&base, &new);
    let presence = [0, 1, 2].map(|row| figures["routines"][row]["presence"].as_str().unwrap());
    assert_eq!(presence, ["both", "vanished", "new"]);
    assert_eq!([&figures["base"]["busy_cycles"], &figures["new"]["busy_cycles"]], [140, 180]);
    assert!(warning_codes(&base, &new).is_empty());
}

#[test]
fn a_routine_is_found_in_another_segment() {
    assert_eq!(rows(&run(&[("Draw@CODE1+$4", 5)]), &run(&[("Draw@CODE7+$80", 6)])), ["Draw 5 6"]);
}

#[test]
fn a_routine_and_its_clones_are_one_row_and_one_call() {
    let base = run(&[("Draw.constprop.0", 100)]);
    let new = run(&[("Draw", 10), ("Draw/Draw.part.0", 70)]);
    assert_eq!(rows(&base, &new), ["Draw 100 80"]);
    let row = &json(&base, &new)["routines"][0];
    assert_eq!([&row["new_calls"], &row["new_total_cycles"]], [1, 80]);
}

#[test]
fn a_clone_that_is_a_whole_routine_is_called_and_its_part_is_not() {
    let base = run(&[("Sort", 1), ("Sort/Sort.constprop.0", 1)]);
    let new = run(&[("Sort.isra.0", 1), ("Sort.isra.0/Sort.part.0", 1)]);
    let row = &json(&base, &new)["routines"][0];
    assert_eq!([&row["base_calls"], &row["new_calls"]], [2, 1]);
}

#[test]
fn namesakes_are_told_apart_by_their_files_wherever_they_lie() {
    let base = run(&[("Init@CODE1+$4@old\\a.c", 10), ("Init@CODE1+$8@old\\b.c", 200)]);
    let new = run(&[("Init@CODE1+$4@new\\b.c", 203), ("Init@CODE2+$8@new\\a.c", 11)]);
    assert_eq!(rows(&base, &new), ["Init (b.c) 200 203", "Init (a.c) 10 11"]);
}

#[test]
fn namesakes_with_no_files_go_by_segment_only_while_the_segments_are_the_same() {
    let base = run(&[("Init@CODE1+$4", 10), ("Init@CODE2+$4", 200)]);
    let same = run(&[("Init@CODE1+$40", 11), ("Init@CODE2+$40", 203)]);
    let moved = run(&[("Init@CODE2+$4", 11), ("Init@CODE3+$4", 203)]);
    assert_eq!(rows(&base, &same), ["Init (CODE2) 200 203", "Init (CODE1) 10 11"]);
    assert_eq!(rows(&base, &moved), ["Init 210 214"]);
}

#[test]
fn places_match_only_in_a_segment_whose_bytes_agree() {
    let base = run(&[("CODE1+0x4", 10), ("CODE1+0x8", 20), ("CODE2+0x4", 30), ("_Line", 1)]);
    let mut new = run(&[("CODE1+0x4", 20), ("CODE1+0x8", 15), ("CODE2+0x4", 34), ("_Line", 3)]);
    assert_eq!(rows(&base, &new)[0], "CODE1+0x4 10 20");
    assert!(warning_codes(&base, &new).is_empty());

    new.routines[1].code[0] = 1;
    assert_eq!(rows(&base, &new), ["(unmatched in CODE1) 30 35", "CODE2+0x4 30 34", "_Line 1 3"]);
    assert_eq!(warning_codes(&base, &new), ["no-names"]);
}

#[test]
fn names_on_one_side_alone_do_not_make_every_routine_new() {
    let base = run(&[("CODE1+0x4", 10), ("CODE1+0x8", 20)]);
    let new = run(&[("Main@CODE1+0x40", 11), ("Draw@CODE1+0x80", 22)]);
    assert_eq!(rows(&base, &new), ["(unmatched in CODE1) 30 33"]);
    let warning = json(&base, &new)["warnings"][0]["message"].to_string();
    assert!(warning.contains("the base has no names") && warning.contains("can still be compared"));
}
