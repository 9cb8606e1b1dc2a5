use super::*;

const X: u16 = 0x10;
const N: u16 = 0x08;
const Z: u16 = 0x04;
const V: u16 = 0x02;
const C: u16 = 0x01;

/// D0 and the condition codes after `opcode`, which starts with the codes clear.
fn result(opcode: u16, d0: u32, d1: u32) -> (u32, u16) {
    let mut bench = Bench::new(&[opcode]);
    bench.cpu.registers.d[..2].copy_from_slice(&[d0, d1]);
    assert_eq!(bench.step(), Flow::Next);
    (bench.cpu.registers.d[0], bench.cpu.sr() & 0xFF)
}

#[test]
fn arithmetic_keeps_to_its_size() {
    let (add_byte, sub_word, cmp_long) = (0xD001, 0x9041, 0xB081);
    assert_eq!(result(add_byte, 0x12FF, 1), (0x1200, X | Z | C));
    assert_eq!(result(add_byte, 0x127F, 1), (0x1280, N | V));
    assert_eq!(result(sub_word, 0x1_0000, 1), (0x1_FFFF, X | N | C));
    assert_eq!(result(cmp_long, 0x8000_0000, 1), (0x8000_0000, V));
}

#[test]
fn decimal_arithmetic_carries_at_one_hundred() {
    let (abcd, sbcd) = (0xC101, 0x8101);
    let packed = |n: u32| n / 10 % 10 * 16 + n % 10;
    for (a, b) in (0..100).flat_map(|a| [0, 1, 9, 50, 99].map(|b| (a, b))) {
        let (sum, flags) = result(abcd, packed(a), packed(b));
        assert_eq!((sum, flags & C != 0), (packed(a + b), a + b > 99));
        let (difference, flags) = result(sbcd, packed(a), packed(b));
        assert_eq!((difference, flags & C != 0), (packed(100 + a - b), a < b));
    }
}

#[test]
fn a_left_shift_overflows_if_the_sign_ever_changes() {
    let asl_byte = 0xE320;
    assert_eq!(result(asl_byte, 0x20, 3), (0, X | Z | V | C));
    assert_eq!(result(asl_byte, 0xF0, 3), (0x80, X | N | C));
}

#[test]
fn division_gives_the_remainder_the_sign_of_the_dividend() {
    let (divu, divs) = (0x80C1, 0x81C1);
    assert_eq!(result(divu, 3, 5), (0x0003_0000, Z));
    assert_eq!(result(divs, -7_i32 as u32, 2), (0xFFFF_FFFD, N));
    assert_eq!(result(divs, -32768_i32 as u32, 1), (0x0000_8000, N));
}

#[test]
fn a_quotient_too_large_leaves_the_register_alone() {
    let (divu, divs) = (0x80C1, 0x81C1);
    for (opcode, dividend, divisor) in
        [(divu, 0x5_0000, 5), (divs, 0x8000, 1), (divs, 0x8000_0000, 0xFFFF)]
    {
        let (d0, flags) = result(opcode, dividend, divisor);
        assert_eq!((d0, flags & (V | C)), (dividend, V));
    }
}

#[test]
fn each_transfer_of_control_reports_its_kind() {
    for (code, flow) in [
        (&[0x6002][..], Flow::Branch),
        (&[0x6702], Flow::Next),
        (&[0x4ED0], Flow::Jump),
        (&[0x4E90], Flow::Call),
        (&[0x6102], Flow::Call),
        (&[0x4E75], Flow::Return),
        (&[0x4E77], Flow::Return),
        (&[0x4E73], Flow::ExceptionReturn),
    ] {
        assert_eq!(Bench::new(code).step(), flow, "{code:04X?}");
    }
}

#[test]
fn a_write_to_a_word_already_prefetched_shows_only_on_the_next_pass() {
    // MOVE.W #$7002,(A0) turns MOVEQ #1,D0 into MOVEQ #2,D0. BRA.S goes back to it.
    let mut bench = Bench::new(&[0x30BC, 0x7002, 0x7001, 0x60FC]);
    bench.cpu.registers.a[0] = START + 4;
    let d0 = [(); 4].map(|()| {
        bench.step();
        bench.cpu.registers.d[0]
    });
    assert_eq!(d0, [0, 1, 1, 2]);
}

#[test]
fn a_change_to_the_last_word_of_an_instruction_is_seen() {
    let mut bench = Bench::new(&[]);
    for low in [1, 2] {
        bench.load(&[0x203C, 0, low]); // MOVE.L #low,D0
        bench.step();
        assert_eq!(bench.cpu.registers.d[0], low.into());
    }
}

#[test]
fn the_top_byte_of_the_program_counter_reaches_registers_but_not_the_bus() {
    let mut bench = Bench::new(&[0x4ED0, 0x43FA, 0xFFFC]); // JMP (A0); LEA START(PC),A1
    bench.cpu.registers.a[0] = 0xA000_0000 + START + 2;
    bench.step();
    bench.step();
    assert_eq!(bench.cpu.registers.a[1], 0xA000_0000 + START);
    assert_eq!(bench.cpu.pc().get(), START + 6);
}
