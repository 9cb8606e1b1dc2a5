use super::*;

const NOP: u16 = 0x4E71;
const STOP: u16 = 0x4E72;
const RTE: u16 = 0x4E73;
const TST_WORD_AT_A0: u16 = 0x4A50;
const HERE: u16 = START as u16;

fn assert_raises(bench: &mut Bench, vector: Vector) {
    assert_eq!(bench.step(), Flow::Exception(vector));
    assert_eq!(bench.cpu.pc(), handler(vector));
}

#[test]
fn an_interrupt_takes_44_cycles_and_rte_undoes_it() {
    let mut bench = Bench::new(&[NOP]);
    let handler = handler(Vector(26));
    bench.bus.store(handler.get(), &[RTE]);
    bench.cpu.set_sr(0x8104);

    bench.cpu.interrupt(&mut bench.bus, 2);
    assert_eq!(bench.time(), (44, 4, 3));
    assert_eq!(bench.bus.acknowledged, [2]);
    assert_eq!((bench.cpu.pc(), bench.cpu.sr()), (handler, 0x2204));
    assert_eq!(bench.cpu.registers.a[7], STACK - 6);
    assert_eq!(bench.stack(), [0x8104, 0, HERE]);

    assert_eq!(bench.step(), Flow::ExceptionReturn);
    assert_eq!((bench.cpu.pc().get(), bench.cpu.sr()), (START, 0x8104));
    assert_eq!(bench.cpu.registers.a[7], USER_STACK);
}

#[test]
fn an_interrupt_ends_a_stop_and_returns_after_it() {
    let mut bench = Bench::new(&[STOP, 0x2000]);
    bench.step();
    assert_eq!((bench.cpu.state(), bench.cpu.interrupt_mask()), (State::Stopped, 0));
    bench.cpu.interrupt(&mut bench.bus, 1);
    assert_eq!(bench.cpu.state(), State::Running);
    assert_eq!(bench.stack(), [0x2000, 0, HERE + 4]);
}

#[test]
fn trace_follows_the_instruction_and_takes_34_cycles() {
    let mut bench = Bench::new(&[NOP]);
    bench.cpu.set_sr(0x8000);
    assert_raises(&mut bench, Vector::TRACE);
    assert_eq!((bench.bus.clock, bench.cpu.sr()), (4 + 34, 0x2000));
    assert_eq!(bench.stack(), [0x8000, 0, HERE + 2]);
}

#[test]
fn the_instruction_that_turns_tracing_on_is_not_traced() {
    let mut bench = Bench::new(&[0x007C, 0x8000, NOP]); // ORI #$8000,SR
    assert_eq!(bench.step(), Flow::Next);
    assert_raises(&mut bench, Vector::TRACE);
}

#[test]
fn a_traced_trap_stacks_both_frames() {
    let mut bench = Bench::new(&[0x4E41]);
    bench.cpu.set_sr(0x8000);
    assert_raises(&mut bench, Vector::TRACE);
    let trap_handler = handler(Vector(33)).get() as u16;
    assert_eq!(bench.stack(), [0x2000, 0, trap_handler, 0x8000, 0, HERE + 2]);
}

#[test]
fn a_traced_stop_does_not_wait() {
    let mut bench = Bench::new(&[STOP, 0x2000]);
    bench.cpu.set_sr(0xA700);
    assert_raises(&mut bench, Vector::TRACE);
    assert_eq!(bench.cpu.state(), State::Running);
}

#[test]
fn a_refused_instruction_stacks_its_own_address_and_is_not_traced() {
    let privileged = [0x007C, 0x027C, 0x0A7C, 0x46C0, 0x4E60, 0x4E68, 0x4E70, STOP, RTE];
    let undefined = [(0x4AFC, Vector(4)), (0xA000, Vector(10)), (0xF000, Vector(11))];
    for (opcode, vector) in
        privileged.map(|opcode| (opcode, Vector(8))).into_iter().chain(undefined)
    {
        let mut bench = Bench::new(&[opcode]);
        bench.cpu.set_sr(0x8000);
        assert_raises(&mut bench, vector);
        assert_eq!(bench.time(), (34, 4, 3));
        assert_eq!(bench.stack(), [0x8000, 0, HERE]);
    }
}

#[test]
fn user_mode_may_read_the_status_register() {
    let mut bench = Bench::new(&[0x40C0]);
    bench.cpu.set_sr(0x0315);
    assert_eq!(bench.step(), Flow::Next);
    assert_eq!(bench.cpu.registers.d[0], 0x0315);
}

#[test]
fn division_by_zero_returns_to_the_next_instruction() {
    for opcode in [0x80FC, 0x81FC] {
        let mut bench = Bench::new(&[opcode, 0]); // DIVU or DIVS #0,D0
        assert_raises(&mut bench, Vector::DIVISION_BY_ZERO);
        assert_eq!(bench.bus.clock, 38 + 4);
        assert_eq!(bench.stack::<3>()[1..], [0, HERE + 4]);
    }
}

#[test]
fn an_address_error_describes_the_access() {
    let mut bench = Bench::new(&[TST_WORD_AT_A0]);
    bench.cpu.registers.a[0] = 0x0012_3457;
    assert_raises(&mut bench, Vector::ADDRESS_ERROR);
    assert_eq!((bench.bus.reads, bench.bus.writes), (4, 7));
    let [status, rest @ ..] = bench.stack::<5>();
    assert_eq!(status & 0x1F, 0b1_0101, "a read, by an instruction, of supervisor data");
    assert_eq!(rest, [0x0012, 0x3457, TST_WORD_AT_A0, 0x2700]);
}

#[test]
fn a_jump_from_outside_to_an_odd_address_is_an_address_error() {
    let mut bench = Bench::new(&[]);
    bench.cpu.jump(&bench.bus, Address::new(START + 1));
    assert_raises(&mut bench, Vector::ADDRESS_ERROR);
}

#[test]
fn an_odd_handler_turns_an_exception_into_an_address_error() {
    let mut bench = Bench::new(&[0x4AFC]);
    bench.bus.store(0x10, &[0, 1]);
    assert_raises(&mut bench, Vector::ADDRESS_ERROR);
    assert_eq!(bench.cpu.state(), State::Running);
}

#[test]
fn an_odd_supervisor_stack_halts_the_processor() {
    let mut bench = Bench::new(&[0x4E40]);
    bench.cpu.registers.a[7] += 1;
    bench.step();
    assert_eq!(bench.cpu.state(), State::Halted);
}

#[test]
fn an_odd_address_error_handler_halts_the_processor() {
    let mut bench = Bench::new(&[TST_WORD_AT_A0]);
    bench.cpu.registers.a[0] = 1;
    bench.bus.store(0x0C, &[0, 1]);
    bench.step();
    assert_eq!(bench.cpu.state(), State::Halted);
}

#[test]
fn vectors_have_plain_names() {
    let names = [3, 5, 25, 47, 64].map(|number| Vector(number).to_string());
    assert_eq!(
        names,
        ["address error", "division by zero", "level 1 interrupt", "trap #15", "exception 64"]
    );
}
