//! An executor that emits code, for one stretch.
//!
//! Registers and flags are loaded when they are first read, and stay in host registers until an exit
//! stores those that have changed. So a flag that the next instruction sets again costs nothing.

mod memory;

use std::cell::OnceCell;
use std::convert::Infallible;

use host_code::{Block, Flag, Word};

use super::state::{self, Slot};
use crate::Address;
use crate::cpu::form::{Form, FormVisitor, LaterForm};
use crate::cpu::meaning::later::LaterExecutor;
use crate::cpu::meaning::{
    Checks, Executor, Fact, Facts, Flags, Series, SystemChange, Transfer, Value,
};
use crate::cpu::{Flow, Instruction, Operand, Register, Size, Space, Vector};
use crate::machine::Core;
use memory::{Location, Windows};

/// A jump's target must have so many bytes of RAM from it on, since any chip fetches them.
const FETCHED_BYTES: u32 = 8;

fn last_target(core: &Core) -> u32 {
    core.board.memory.ram().len() as u32 - FETCHED_BYTES
}

/// False for those that work on the chip itself, always raise an exception, or have a time that no
/// timekeeper knows.
pub(super) fn can_translate(instruction: Instruction, core: &Core) -> bool {
    use Instruction::*;
    let last = last_target(core);
    match instruction {
        _ if instruction.target().is_some_and(|it| it.is_odd() || it.get() > last) => false,
        MoveToStatus(size, _) | ImmediateToStatus(_, size, _) => size == Size::Byte,
        BitField(_, of, _) => matches!(of, Operand::Data(_)),
        MoveFromStatus(_) | MoveFromUserStack(_) | MoveToUserStack(_) | ReturnFromException => {
            false
        }
        Reset | Stop(_) | Trap(_) | LineA(_) | LineF(_) | Illegal(_) | Breakpoint(_) => false,
        CompareAndSwap(..) | CompareAndSwapTwo(..) | MoveFromSpace(..) | MoveToSpace(..) => false,
        MoveFromControl(..) | MoveToControl(..) | CallModule(..) | ReturnFromModule(_) => false,
        Mmu(_) | Float(_) => false,
        _ => true,
    }
}

/// A read or a write of the guest's memory.
#[derive(Clone, Copy)]
pub(super) struct OperandAccess<'a> {
    pub address: Word<'a>,
    pub size: Size,
    pub transfer: Transfer,
    /// Whether it is one of a `MOVEM` or a `MOVEP`.
    pub is_item: bool,
}

/// What one instruction does that bears on its time, or on where control goes.
#[derive(Clone, Default)]
pub(super) struct Effects<'a> {
    pub facts: Facts<Word<'a>>,
    /// In order.
    pub accesses: Vec<OperandAccess<'a>>,
    /// With the whole program counter.
    pub jump: Option<(Flow, Word<'a>)>,
    pub branch: Option<(Flag<'a>, Address)>,
}

#[derive(Clone, Copy)]
pub(super) enum Checked<'a> {
    Data(Location<'a>),
    Target(Word<'a>),
}

pub(super) struct Emitter<'a, const IS_68000: bool> {
    block: &'a Block,
    core: &'a Core,
    windows: Windows<'a>,
    loaded: [OnceCell<Word<'a>>; 16],
    changed: [Option<Word<'a>>; 16],
    loaded_flags: Flags<Word<'a>>,
    flags: Flags<Word<'a>>,
    /// The bits of the program counter that the machine ignores. Only a jump changes them.
    high_bits: Word<'a>,
    /// The instruction after this one.
    next: Address,
    effects: Effects<'a>,
    /// Where the instruction is about to jump, on the bus.
    target: Option<Word<'a>>,
}

impl<'a, const IS_68000: bool> Emitter<'a, IS_68000> {
    pub fn new(block: &'a Block, core: &'a Core) -> Self {
        let load = |slot: Slot| slot.place(block).load();
        let flags = Flags {
            n: load(state::NEGATIVE).is_negative_as(Size::Long),
            z: load(state::ZERO).is_zero(),
            v: load(state::OVERFLOW).is_odd(),
            c: load(state::CARRY).is_odd(),
            x: load(state::EXTEND).is_odd(),
        };
        Self {
            block,
            core,
            windows: Windows::new(block, core),
            loaded: Default::default(),
            changed: [None; 16],
            loaded_flags: flags,
            flags,
            high_bits: load(state::PC).masked(!core.cpu.address(u32::MAX).get()),
            next: Address::default(),
            effects: Effects::default(),
            target: None,
        }
    }

    /// Emits one instruction, which [can be translated](can_translate).
    pub fn emit(&mut self, instruction: Instruction, next: Address) -> Effects<'a> {
        (self.next, self.target) = (next, None);
        instruction.accept(&mut *self);
        std::mem::take(&mut self.effects)
    }

    /// Stores the registers and flags that have changed.
    pub fn commit(&self) {
        let store = |slot: Slot, value| slot.place(self.block).store(value);
        for (number, (changed, loaded)) in (0..).zip(self.changed.iter().zip(&self.loaded)) {
            if let Some(value) = changed.filter(|value| loaded.get() != Some(value)) {
                store(Slot::of_register(Register(number)), value);
            }
        }
        let (new, old) = (self.flags, self.loaded_flags);
        let flags = [
            (state::NEGATIVE, new.n != old.n, new.n.as_sign()),
            (state::ZERO, new.z != old.z, new.z.as_zero()),
            (state::OVERFLOW, new.v != old.v, new.v.into()),
            (state::CARRY, new.c != old.c, new.c.into()),
            (state::EXTEND, new.x != old.x, new.x.into()),
        ];
        for (slot, _, value) in flags.into_iter().filter(|&(_, has_changed, _)| has_changed) {
            store(slot, value);
        }
    }

    /// Checks the place of an operand, or the first of several.
    fn locate(&mut self, size: Size, address: Word<'a>) -> Location<'a> {
        if IS_68000 && size != Size::Byte {
            self.windows.require_even(address);
        }
        // A5 leads to the globals, and A6 and A7 to the stack.
        let (base, _) = address.base_and_offset();
        let is_in_ram = IS_68000 || self.loaded[13..].iter().any(|it| it.get() == Some(&base));
        self.windows.locate(address, is_in_ram)
    }

    fn require_data(&mut self, at: Location<'a>, size: Size, bytes: u32) {
        self.windows.require_data(at, bytes, IS_68000 && size != Size::Byte);
    }

    fn load(&mut self, size: Size, at: Location<'a>, is_item: bool) -> Word<'a> {
        let (address, transfer) = (at.address(), Transfer::Read);
        self.effects.accesses.push(OperandAccess { address, size, transfer, is_item });
        at.place(size).load()
    }

    fn store(&mut self, size: Size, at: Location<'a>, is_item: bool, value: Word<'a>) {
        let (address, transfer) = (at.address(), Transfer::Write);
        self.effects.accesses.push(OperandAccess { address, size, transfer, is_item });
        at.place(size).store(value);
    }
}

impl<'a> Checked<'a> {
    fn location(self) -> Location<'a> {
        match self {
            Self::Data(location) => location,
            Self::Target(_) => unreachable!("no meaning reads or writes its target"),
        }
    }
}

impl<const IS_68000: bool> FormVisitor for &mut Emitter<'_, IS_68000> {
    type Output = ();

    fn visit(self, form: impl Form) {
        let Ok(()) = form.execute(Checks::new(self));
    }

    fn visit_later(self, form: impl LaterForm) {
        if !IS_68000 {
            let Ok(()) = form.execute(Checks::new(self));
        }
    }

    fn reject(self, _: Vector) {
        unreachable!("it cannot be translated")
    }
}

impl<'a, const IS_68000: bool> Executor for Emitter<'a, IS_68000> {
    type Value = Word<'a>;
    /// It is the code that refuses, by giving up.
    type Refusal = Infallible;
    type Checked = Checked<'a>;
    const IS_68000: bool = IS_68000;

    #[inline(never)]
    fn register(&self, register: Register) -> Word<'a> {
        let number = usize::from(register.0);
        let load = || Slot::of_register(register).place(self.block).load();
        self.changed[number].unwrap_or_else(|| *self.loaded[number].get_or_init(load))
    }

    fn flags(&self) -> &Flags<Word<'a>> {
        &self.flags
    }

    /// What can be translated uses only the condition codes.
    fn system_status(&self) -> Word<'a> {
        0.into()
    }

    fn user_stack_pointer(&self) -> Word<'a> {
        unreachable!("privileged instructions are not translated")
    }

    fn next_pc(&self) -> Word<'a> {
        self.high_bits.plus(self.next.get())
    }

    fn relative(&self, address: Address) -> Word<'a> {
        self.high_bits.plus(match IS_68000 {
            true => self.core.cpu.relative(self.next.get(), address),
            false => address.get(),
        })
    }

    fn note(&mut self, fact: Fact<Word<'a>>) {
        self.effects.facts.note(fact);
    }

    #[inline(never)]
    fn read(&mut self, size: Size, address: Word<'a>, _: Space) -> Result<Word<'a>, Infallible> {
        let at = self.locate(size, address);
        Ok(self.load(size, at, false))
    }

    #[inline(never)]
    fn claim(&mut self, size: Size, address: Word<'a>) -> Result<Checked<'a>, Infallible> {
        let at = self.locate(size, address);
        self.require_data(at, size, size.bytes());
        // A 68000's JSR fetches before it pushes, and would run the word that its push replaces.
        if let Some(target) = self.target.filter(|_| IS_68000) {
            self.block.require(!(target - at.address()).is_below(size.bytes().into()));
        }
        Ok(Checked::Data(at))
    }

    fn claim_series(&mut self, series: Series<Word<'a>>) -> Result<Checked<'a>, Infallible> {
        let Series { start, transfer, size, stride, count, .. } = series;
        let at = self.locate(size, start);
        match transfer {
            // The 68000 reads a word beyond the last register.
            Transfer::Read if IS_68000 => _ = at.after(count * stride).place(Size::Word),
            Transfer::Read => {}
            Transfer::Write => self.require_data(at, size, count * stride),
        }
        Ok(Checked::Data(at))
    }

    fn claim_target(&mut self, target: Word<'a>) -> Result<Checked<'a>, Infallible> {
        let address = self.windows.on_bus(target);
        // An odd address becomes a huge one.
        let halved = address.shifted_right(1_u32) | address.shifted_left(31_u32);
        self.block.require(halved.is_below((last_target(self.core) / 2 + 1).into()));
        self.target = Some(address);
        Ok(Checked::Target(target))
    }

    fn raise_if(&mut self, flag: Flag<'a>, _: Vector) -> Result<(), Infallible> {
        self.block.require(!flag);
        Ok(())
    }

    fn set_register(&mut self, register: Register, value: Word<'a>) {
        self.changed[usize::from(register.0)] = Some(value);
    }

    fn flags_mut(&mut self) -> &mut Flags<Word<'a>> {
        &mut self.flags
    }

    #[inline(never)]
    fn write(&mut self, size: Size, to: Checked<'a>, value: Word<'a>) {
        self.store(size, to.location(), false, value);
    }

    fn read_item(&mut self, size: Size, start: Checked<'a>, offset: u32) -> Word<'a> {
        self.load(size, start.location().after(offset), true)
    }

    fn write_item(&mut self, size: Size, start: Checked<'a>, offset: u32, value: Word<'a>) {
        self.store(size, start.location().after(offset), true, value);
    }

    fn jump(&mut self, flow: Flow, target: Checked<'a>) {
        let Checked::Target(target) = target else { unreachable!("a jump claims its target") };
        self.effects.jump = Some((flow, target));
    }

    fn branch_if(&mut self, flag: Flag<'a>, target: Address) {
        self.effects.branch = Some((flag, target));
    }

    fn change_system(&mut self, _: SystemChange<Word<'a>>) {
        unreachable!("privileged instructions are not translated")
    }
}

impl<'a, const IS_68000: bool> LaterExecutor for Emitter<'a, IS_68000> {
    fn read_bytes(&mut self, _: Word<'a>, _: Word<'a>) -> Result<Word<'a>, Infallible> {
        unreachable!("bit fields in memory are not translated")
    }

    fn claim_bytes(&mut self, _: Word<'a>, _: Word<'a>) -> Result<Checked<'a>, Infallible> {
        unreachable!("bit fields in memory are not translated")
    }

    fn write_bytes(&mut self, _: Word<'a>, _: Checked<'a>, _: Word<'a>) {
        unreachable!("bit fields in memory are not translated")
    }
}
