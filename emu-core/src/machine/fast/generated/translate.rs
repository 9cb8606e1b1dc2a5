//! From a stretch's ops to a block: its paths, and where each leads.

use std::collections::BTreeMap;

use host_code::{Block, Flag, Width, Word};

use super::executor::{Effects, Emitter};
use super::session::{Exit, OtherExit};
use super::state::{self, Slot, State};
use super::time::{Ending, Passage, Timekeeper, has_time_for};
use crate::cpu::Instruction;
use crate::cpu::meaning::Value;
use crate::machine::Core;
use crate::machine::fast::op::{OpId, Ops};
use crate::{Address, TransferKind};

/// What the stretches of one region share.
pub(super) struct Translator<'t, T> {
    pub core: &'t Core,
    pub ops: &'t Ops,
    /// The number of the block that starts at each address.
    pub blocks: BTreeMap<Address, usize>,
    pub time: &'t mut T,
    pub state: &'t mut State,
    pub exits: &'t mut Vec<Exit>,
    /// The most that any path of the present stretch may take.
    pub longest: u32,
}

impl<T: Timekeeper> Translator<'_, T> {
    /// Gives the block of the stretch with this `number`, and the time that it needs.
    pub fn translate(&mut self, number: usize, stretch: &[OpId]) -> (Block, u32) {
        let at = self.ops[stretch[0].index()].address;
        let give_up = OtherExit::GiveUp { stretch: number as u32, at };
        let block = Block::new(self.add_exit(Exit::Other(give_up)));
        self.longest = 0;
        match T::IS_68000 {
            true => self.emit::<true>(&block, stretch),
            false => self.emit::<false>(&block, stretch),
        }
        block.require_first(has_time_for(block.carried(), self.longest));
        (block, self.longest)
    }

    fn emit<const IS_68000: bool>(&mut self, block: &Block, stretch: &[OpId]) {
        let mut emitter = Emitter::<IS_68000>::new(block, self.core);
        let mut path = Vec::new();
        let mut next = Address::default();
        for &id in stretch {
            let instruction = *self.core.dispatch.blocks.instruction(id);
            let at = self.ops[id.index()].address;
            next = self.ops[id.index() + 1].address;
            let effects = emitter.emit(instruction, next);
            block.require(T::has_usual_time(instruction, effects.facts));

            for (is_taken, ending) in early_endings(instruction, &effects) {
                let passage = Passage { instruction, at, next, effects: effects.clone(), ending };
                let mut leave = || {
                    path.push(passage.clone());
                    let carried = self.finish_path(block, &emitter, &path);
                    path.pop();
                    self.pass_control(block, id, ending, carried);
                };
                match is_taken.constant() {
                    Some(true) => return leave(),
                    Some(false) => {}
                    None => block.when(is_taken, leave),
                }
            }
            path.push(Passage { instruction, at, next, effects, ending: Ending::Straight });
        }
        let carried = self.finish_path(block, &emitter, &path);
        self.go_on(block, next, carried);
    }

    /// Gives the word to carry on.
    fn finish_path<'a, const IS_68000: bool>(
        &mut self,
        block: &'a Block,
        emitter: &Emitter<'a, IS_68000>,
        path: &[Passage<'a>],
    ) -> Word<'a> {
        emitter.commit();
        let (carried, longest) = self.time.charge(block, self.state, path);
        self.longest = self.longest.max(longest);
        carried
    }

    fn pass_control(&mut self, block: &Block, id: OpId, ending: Ending, carried: Word) {
        let (from, next) = (self.ops[id.index()].address, self.ops[id.index() + 1].address);
        match ending {
            Ending::Straight | Ending::ConditionMet => self.go_on(block, next, carried),
            Ending::Branch(to) => self.branch(block, id, to, carried),
            Ending::Jump(flow, target) => {
                let kind = TransferKind::of(flow).expect("a jump is a transfer");
                state::PC.place(block).store(target);
                block.leave(self.add_exit(Exit::Transfer { kind, from, next }), carried);
            }
        }
    }

    fn go_on(&mut self, block: &Block, to: Address, carried: Word) {
        match self.blocks.get(&to) {
            Some(&number) => block.go_to(number, carried),
            None => block.leave(self.add_exit(Exit::Other(OtherExit::Straight { to })), carried),
        }
    }

    /// Stays in the region, unless a plugin wants the branch or its loop is due for a trial.
    fn branch(&mut self, block: &Block, op: OpId, to: Address, carried: Word) {
        let exit = self.add_exit(Exit::Other(OtherExit::Branch { op, to }));
        let Some(&number) = self.blocks.get(&to) else { return block.leave(exit, carried) };
        let (from, slot) = (self.ops[op.index()].address, Slot::of_unwanted(op));
        self.state.set_unwanted(op, self.ops[op.index()].is_unwanted());
        let unwanted = slot.place(block).load();
        if to > from {
            block.when(unwanted.is_zero(), || block.leave(exit, carried));
        } else {
            let gap = block.window(state::LOOP_GAPS, from.get().into()).at(0, Width::Half);
            let passes = gap.load();
            block.when((unwanted & passes).is_zero(), || block.leave(exit, carried));
            gap.store(passes.minus(1_u32));
        }
        block.go_to(number, carried);
    }

    fn add_exit(&mut self, exit: Exit) -> u32 {
        self.exits.push(exit);
        self.exits.len() as u32 - 1
    }
}

/// The ways in which an instruction may leave its stretch, each with whether it does.
fn early_endings<'a>(
    instruction: Instruction,
    effects: &Effects<'a>,
) -> Vec<(Flag<'a>, Ending<'a>)> {
    let jump = effects.jump.map(|(flow, target)| (true.into(), Ending::Jump(flow, target)));
    let branch = effects.branch.map(|(is_taken, to)| (is_taken, Ending::Branch(to)));
    let condition_met = matches!(instruction, Instruction::DecrementAndBranch(..))
        .then_some((effects.facts.condition, Ending::ConditionMet));
    [jump, branch, condition_met].into_iter().flatten().collect()
}
