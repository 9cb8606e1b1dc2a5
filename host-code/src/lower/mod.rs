//! From blocks to a Cranelift function, whose type is [`Code`](crate::cache::Code).
//!
//! The safety of the crate rests on this module. An address is only ever made by [`Lowering::open`],
//! from a memory's start and an index that has been checked against its length.

mod needs;
mod values;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{
    self, AbiParam, BlockArg, Function, InstBuilder, JumpTableData, MemFlags, Value,
};

use crate::block::{Access, Bounds, Step};
use crate::graph::{Graph, Term};
use crate::{Block, Memory, Width};
use needs::Needs;
use values::Values;

/// How many memories have their starts kept in registers.
const QUICK_MEMORIES: usize = 2;

/// Fills in an empty `function`, for memories of these `lengths`.
pub fn lower(function: &mut Function, blocks: Vec<Block>, lengths: &[usize]) {
    function.signature.params.extend([I64, I32, I32].map(AbiParam::new));
    function.signature.returns.push(AbiParam::new(I64));
    let mut cursor = FuncCursor::new(function);
    let entry = new_block(&mut cursor, &[I64, I32, I32]);
    let starts: Vec<_> = blocks.iter().map(|_| new_block(&mut cursor, &[I32])).collect();
    let end = new_block(&mut cursor, &[I32, I32]);

    cursor.insert_block(entry);
    let [memories, first_block, carried] = parameters(&cursor, entry);
    let quick_starts = (0..QUICK_MEMORIES.min(lengths.len()))
        .map(|number| load_start(&mut cursor, memories, Memory(number)))
        .collect();
    dispatch(&mut cursor, first_block, &starts, carried);

    let frame = Frame { memories, quick_starts, lengths, starts, end };
    for (block, &start) in blocks.into_iter().zip(&frame.starts) {
        Lowering::run(&mut cursor, &frame, block, start);
    }

    cursor.insert_block(end);
    let [exit, carried] = parameters(&cursor, end).map(|half| cursor.ins().uextend(I64, half));
    let exit = cursor.ins().ishl_imm(exit, 32);
    let both = cursor.ins().bor(exit, carried);
    cursor.ins().return_(&[both]);
}

/// Jumps to the block with this number, or else to the last.
fn dispatch(cursor: &mut FuncCursor, number: Value, starts: &[ir::Block], carried: Value) {
    let dfg = &mut cursor.func.dfg;
    let calls: Vec<_> = starts.iter().map(|&to| dfg.block_call(to, &[carried.into()])).collect();
    match calls.split_last().expect("a function has a block") {
        (_, []) => cursor.ins().jump(starts[0], &[carried.into()]),
        (&last, others) => {
            let table = cursor.func.dfg.jump_tables.push(JumpTableData::new(last, others));
            cursor.ins().br_table(number, table)
        }
    };
}

fn new_block(cursor: &mut FuncCursor, parameters: &[ir::Type]) -> ir::Block {
    let block = cursor.func.dfg.make_block();
    for &parameter in parameters {
        cursor.func.dfg.append_block_param(block, parameter);
    }
    block
}

fn parameters<const N: usize>(cursor: &FuncCursor, block: ir::Block) -> [Value; N] {
    cursor.func.dfg.block_params(block).try_into().expect("the block was made with so many")
}

fn load_start(cursor: &mut FuncCursor, memories: Value, Memory(number): Memory) -> Value {
    cursor.ins().load(I64, MemFlags::trusted(), memories, 8 * number as i32)
}

/// What the blocks of one function share.
struct Frame<'a> {
    /// Points at the start of each memory.
    memories: Value,
    quick_starts: Vec<Value>,
    lengths: &'a [usize],
    starts: Vec<ir::Block>,
    end: ir::Block,
}

/// A host address: a value and a displacement.
type Pointer = (Value, i32);

/// What a side exit sets aside, to go on with after it.
struct MainLine {
    next: ir::Block,
    values: usize,
    windows: usize,
    stores: usize,
}

/// A store that may have to be taken back.
struct Undo {
    to: Pointer,
    old: Value,
    /// The code that takes back this and those before it, once that is needed.
    code: Option<ir::Block>,
}

struct Lowering<'a, 'f> {
    cursor: &'a mut FuncCursor<'f>,
    frame: &'a Frame<'a>,
    graph: &'a Graph,
    values: Values,
    carried: Value,
    /// The origin of each window that is open here.
    windows: Vec<Option<Pointer>>,
    stores: Vec<Undo>,
    exit_on_giving_up: u32,
    /// The code that gives up with nothing to take back, once that is needed.
    last_resort: Option<ir::Block>,
    main_lines: Vec<MainLine>,
    has_ended: bool,
}

impl Lowering<'_, '_> {
    fn run(cursor: &mut FuncCursor, frame: &Frame, block: Block, start: ir::Block) {
        let (graph, steps) = (block.graph.into_inner(), block.steps.into_inner());
        let windows = block.windows.into_inner();
        let needs = Needs::of(&graph, &steps, &windows, frame.lengths);
        cursor.insert_block(start);
        let [carried] = parameters(cursor, start);
        let mut lowering = Lowering {
            cursor,
            frame,
            values: Values::new(&graph),
            graph: &graph,
            carried,
            windows: Vec::new(),
            stores: Vec::new(),
            exit_on_giving_up: block.exit_on_giving_up,
            last_resort: None,
            main_lines: Vec::new(),
            has_ended: false,
        };
        for (number, step) in steps.iter().enumerate() {
            assert!(!lowering.has_ended, "a step after the block's end");
            match *step {
                Step::Open(window) => lowering.open(window, &windows[window]),
                Step::Load(from, node) if needs.is_used(node) => lowering.load(from, node),
                Step::Load(..) => {}
                Step::Store { to, value } => lowering.store(to, value, needs.may_give_up(number)),
                Step::Require(flag) => {
                    let test = lowering.test(flag);
                    lowering.require(test);
                }
                Step::When(flag) => lowering.begin_side_exit(flag),
                Step::GoTo { block, carried } => lowering.end(frame.starts[block], None, carried),
                Step::Leave { exit, carried } => lowering.end(frame.end, Some(exit), carried),
            }
        }
        assert!(lowering.has_ended, "a block with no end");
    }

    fn open(&mut self, number: usize, bounds: &Bounds) {
        let length = |Memory(number)| self.frame.lengths[number];
        let start = self.start_of(bounds.memory);
        let origin = match (bounds.is_safe(self.graph, length(bounds.memory)), bounds.origin) {
            (true, Term::Constant(index)) if index < 1 << 30 => (start, index as i32),
            (is_safe, index) => {
                let index = self.word(index);
                let index = self.cursor.ins().uextend(I64, index);
                let mut origin = self.cursor.ins().iadd(start, index);
                if !is_safe {
                    let mut fits = self.fits(index, bounds, length(bounds.memory));
                    if let Some((second, first_index)) = bounds.second {
                        let index = self.cursor.ins().iadd_imm(index, -i64::from(first_index));
                        let start = self.start_of(second);
                        let other = self.cursor.ins().iadd(start, index);
                        origin = self.cursor.ins().select(fits, origin, other);
                        let other_fits = self.fits(index, bounds, length(second));
                        fits = self.cursor.ins().bor(fits, other_fits);
                    }
                    self.require((fits, true));
                }
                (origin, 0)
            }
        };
        self.windows.resize(number, None);
        self.windows.push(Some(origin));
    }

    /// Whether a memory of this `length` has all that is reached from the 64-bit `index`.
    fn fits(&mut self, index: Value, bounds: &Bounds, length: usize) -> Value {
        let Some(last) = length.checked_sub(bounds.reach.len()) else {
            return self.cursor.ins().iconst(I8, 0);
        };
        // A negative index becomes a huge one.
        let lowest = match bounds.reach.start {
            0 => index,
            offset => self.cursor.ins().iadd_imm(index, i64::from(offset)),
        };
        self.cursor.ins().icmp_imm(IntCC::UnsignedLessThanOrEqual, lowest, last as i64)
    }

    fn start_of(&mut self, memory: Memory) -> Value {
        assert!(memory.0 < self.frame.lengths.len(), "there is no {memory:?}");
        let quick = self.frame.quick_starts.get(memory.0).copied();
        quick.unwrap_or_else(|| load_start(self.cursor, self.frame.memories, memory))
    }

    fn pointer(&self, Access { window, offset, .. }: Access) -> Pointer {
        let origin = self.windows.get(window).copied().flatten();
        let (base, displacement) = origin.expect("a window of a side exit is used after it");
        (base, displacement + offset)
    }

    fn load(&mut self, from: Access, node: u32) {
        let ((base, offset), flags) = (self.pointer(from), access_flags());
        let value = match from.width {
            Width::Byte => self.cursor.ins().uload8(I32, flags, base, offset),
            Width::Half => self.cursor.ins().uload16(I32, flags, base, offset),
            Width::Whole => self.cursor.ins().load(I32, flags, base, offset),
            Width::BigEndianHalf | Width::BigEndianWhole => {
                let bytes = self.cursor.ins().load(type_of(from.width), flags, base, offset);
                let value = self.cursor.ins().bswap(bytes);
                self.resize(value, I32)
            }
        };
        self.values.define(node, value);
    }

    fn store(&mut self, to: Access, value: Term, may_give_up: bool) {
        let ((base, offset), flags) = (self.pointer(to), access_flags());
        let value = match to.width {
            Width::Byte if self.graph.is_flag(value) => self.flag(value),
            _ => self.word(value),
        };
        let mut value = self.resize(value, type_of(to.width));
        if let Width::BigEndianHalf | Width::BigEndianWhole = to.width {
            value = self.cursor.ins().bswap(value);
        }
        if may_give_up {
            let old = self.cursor.ins().load(type_of(to.width), flags, base, offset);
            self.stores.push(Undo { to: (base, offset), old, code: None });
        }
        self.cursor.ins().store(flags, value, base, offset);
    }

    fn require(&mut self, test: (Value, bool)) {
        let (next, otherwise) = (new_block(self.cursor, &[]), self.give_up(self.stores.len()));
        self.branch(test, next, otherwise);
        self.cursor.insert_block(next);
    }

    /// The code that takes back so many `stores`, the latest first, and returns.
    fn give_up(&mut self, stores: usize) -> ir::Block {
        let known = stores.checked_sub(1).map_or(self.last_resort, |last| self.stores[last].code);
        if let Some(code) = known {
            return code;
        }
        let rest = stores.checked_sub(1).map(|last| (last, self.give_up(last)));
        let (code, position) = (new_block(self.cursor, &[]), self.cursor.position());
        self.cursor.func.layout.append_block(code);
        self.cursor.func.layout.set_cold(code);
        self.cursor.goto_bottom(code);
        if let Some((last, rest)) = rest {
            let Undo { to: (base, offset), old, .. } = self.stores[last];
            self.cursor.ins().store(access_flags(), old, base, offset);
            self.cursor.ins().jump(rest, &[]);
            self.stores[last].code = Some(code);
        } else {
            let exit = self.cursor.ins().iconst(I32, i64::from(self.exit_on_giving_up));
            self.cursor.ins().jump(self.frame.end, &[exit.into(), self.carried.into()]);
            self.last_resort = Some(code);
        }
        self.cursor.set_position(position);
        code
    }

    fn begin_side_exit(&mut self, flag: Term) {
        let test = self.test(flag);
        let (side, next) = (new_block(self.cursor, &[]), new_block(self.cursor, &[]));
        self.branch(test, side, next);
        self.cursor.insert_block(side);
        let (values, windows, stores) = (self.values.mark(), self.windows.len(), self.stores.len());
        self.main_lines.push(MainLine { next, values, windows, stores });
    }

    fn branch(&mut self, (value, is_plain): (Value, bool), if_so: ir::Block, if_not: ir::Block) {
        let (if_set, if_clear) = if is_plain { (if_so, if_not) } else { (if_not, if_so) };
        self.cursor.ins().brif(value, if_set, &[], if_clear, &[]);
    }

    fn end(&mut self, to: ir::Block, exit: Option<u32>, carried: Term) {
        let exit = exit.map(|exit| self.cursor.ins().iconst(I32, i64::from(exit)));
        let arguments = exit.into_iter().chain([self.word(carried)]);
        self.cursor.ins().jump(to, &Vec::from_iter(arguments.map(BlockArg::from)));
        let Some(main_line) = self.main_lines.pop() else {
            self.has_ended = true;
            return;
        };
        self.values.forget_since(main_line.values);
        self.windows.truncate(main_line.windows);
        self.stores.truncate(main_line.stores);
        self.cursor.insert_block(main_line.next);
    }
}

/// Accesses have been checked, and may be unaligned.
fn access_flags() -> MemFlags {
    MemFlags::new().with_notrap()
}

fn type_of(width: Width) -> ir::Type {
    [I8, I16, I32][width.bytes().ilog2() as usize]
}
