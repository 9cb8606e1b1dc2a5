use super::*;

/// The time of one instruction, with D0 and D1 as given and the flags clear.
fn time(code: &[u16], d0: u32, d1: u32) -> (u32, u32, u32) {
    let mut bench = Bench::new(code);
    bench.cpu.registers.d[..2].copy_from_slice(&[d0, d1]);
    bench.step();
    bench.time()
}

#[test]
fn instructions_print_and_take_the_time_that_the_manual_says() {
    #[rustfmt::skip]
    let table: &[(&[u16], &str, _)] = &[
        (&[0x4E71], "NOP", (4, 1, 0)),
        (&[0x70FF], "MOVEQ #-$1,D0", (4, 1, 0)),
        (&[0x22D8], "MOVE.L (A0)+,(A1)+", (20, 3, 2)),
        (&[0x3320], "MOVE.W -(A0),-(A1)", (14, 2, 1)),
        (&[0x1030, 0x10FE], "MOVE.B -$2(A0,D1.W),D0", (14, 3, 0)),
        (&[0x23F9, 0, 0x4000, 0, 0x5000], "MOVE.L ($00004000).L,($00005000).L", (36, 7, 2)),
        (&[0x2078, 0x016A], "MOVEA.L ($016A).W,A0", (16, 4, 0)),
        (&[0x48E7, 0x1F30], "MOVEM.L D3-D7/A2-A3,-(A7)", (8 + 8 * 7, 2, 14)),
        (&[0x4C9F, 0x0181], "MOVEM.W (A7)+,D0/D7/A0", (12 + 4 * 3, 6, 0)),
        (&[0x01C8, 2], "MOVEP.L D0,$2(A0)", (24, 2, 4)),
        (&[0x0108, 2], "MOVEP.W $2(A0),D0", (16, 4, 0)),
        (&[0x41FB, 0x9804], "LEA $001006(PC,A1.L),A0", (12, 2, 0)),
        (&[0x487A, 0x0010], "PEA $001012(PC)", (16, 2, 2)),
        (&[0xC189], "EXG D0,A1", (6, 1, 0)),
        (&[0x4E56, 0xFFF0], "LINK A6,#-$10", (16, 2, 2)),
        (&[0x4E5E], "UNLK A6", (12, 3, 0)),
        (&[0xD081], "ADD.L D1,D0", (8, 1, 0)),
        (&[0xD090], "ADD.L (A0),D0", (14, 3, 0)),
        (&[0x9190], "SUB.L D0,(A0)", (20, 3, 2)),
        (&[0xB081], "CMP.L D1,D0", (6, 1, 0)),
        (&[0xD0C0], "ADDA.W D0,A0", (8, 1, 0)),
        (&[0x0C80, 1, 2], "CMPI.L #$10002,D0", (14, 3, 0)),
        (&[0x0A10, 0xFF80], "EORI.B #$80,(A0)", (16, 3, 1)),
        (&[0x508F], "ADDQ.L #8,A7", (8, 1, 0)),
        (&[0xD189], "ADDX.L -(A1),-(A0)", (30, 5, 2)),
        (&[0xC101], "ABCD.B D1,D0", (6, 1, 0)),
        (&[0xB149], "CMPM.W (A1)+,(A0)+", (12, 3, 0)),
        (&[0x4250], "CLR.W (A0)", (12, 2, 1)),
        (&[0x48C0], "EXT.L D0", (4, 1, 0)),
        (&[0xE188], "LSL.L #8,D0", (8 + 2 * 8, 1, 0)),
        (&[0xE4D0], "ROXR.W (A0)", (12, 2, 1)),
        (&[0x0880, 31], "BCLR #31,D0", (14, 2, 0)),
        (&[0x0110], "BTST D0,(A0)", (8, 2, 0)),
        (&[0x56C0], "SNE D0", (6, 1, 0)),
        (&[0x4AD0], "TAS (A0)", (14, 2, 1)),
        (&[0x60FE], "BRA.S $001000", (10, 2, 0)),
        (&[0x6702], "BEQ.S $001004", (8, 1, 0)),
        (&[0x6700, 0x0100], "BEQ.W $001102", (12, 2, 0)),
        (&[0x6100, 0xFF00], "BSR.W $000F02", (18, 2, 2)),
        (&[0x51C8, 0xFFFE], "DBF D0,$001000", (14, 3, 0)),
        (&[0x56C8, 0xFFFE], "DBNE D0,$001000", (12, 2, 0)),
        (&[0x4ED0], "JMP (A0)", (8, 2, 0)),
        (&[0x4EAD, 0x0022], "JSR $22(A5)", (18, 2, 2)),
        (&[0x4E75], "RTS", (16, 4, 0)),
        (&[0x4E73], "RTE", (20, 5, 0)),
        (&[0x40C0], "MOVE SR,D0", (6, 1, 0)),
        (&[0x007C, 0x0700], "ORI #$700,SR", (20, 3, 0)),
        (&[0x023C, 0x00FE], "ANDI #$FE,CCR", (20, 3, 0)),
        (&[0x4E68], "MOVE USP,A0", (4, 1, 0)),
        (&[0x4E70], "RESET", (132, 1, 0)),
        (&[0x4E72, 0x2000], "STOP #$2000", (4, 0, 0)),
        (&[0x4181], "CHK.W D1,D0", (10, 1, 0)),
        (&[0x4E76], "TRAPV", (4, 1, 0)),
        (&[0x4E4F], "TRAP #15", (34, 4, 3)),
        (&[0x4AFC], "ILLEGAL", (34, 4, 3)),
        (&[0xA9F4], "DC.W $A9F4", (34, 4, 3)),
        (&[0x80C1], "DIVU.W D1,D0", (38, 4, 3)),
    ];
    for &(code, text, expected) in table {
        let decoded = decoding::decode_words(code);
        assert_eq!(decoded.to_string(), text);
        assert_eq!(decoded.words(), code, "{text}");
        assert_eq!(time(code, 0, 0), expected, "{text}");
    }
}

#[test]
fn multiplication_takes_38_cycles_and_2_for_each_addition() {
    let (mulu, muls) = ([0xC0C1], [0xC1C1]);
    assert_eq!(time(&mulu, 7, 0).0, 38);
    assert_eq!(time(&mulu, 7, 0xFFFF).0, 70);
    assert_eq!(time(&muls, 7, 0xFFFF).0, 40);
    assert_eq!(time(&muls, 7, 0x5555).0, 70);
}

#[test]
fn a_shift_count_in_a_register_is_taken_modulo_64() {
    let lsl_word = [0xE368];
    assert_eq!(time(&lsl_word, 1, 63).0, 6 + 2 * 63);
    assert_eq!(time(&lsl_word, 1, 64).0, 6);
}
