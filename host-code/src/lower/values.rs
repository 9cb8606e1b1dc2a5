//! The code of calculations, which is emitted where each is first needed. None can trap.

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{InstBuilder, Type, Value};

use super::Lowering;
use crate::graph::Operator::*;
use crate::graph::Term::Constant;
use crate::graph::{Division, Graph, Node, Operator, Term};

/// The nodes that have been calculated on the way to this point.
pub(super) struct Values {
    of_nodes: Vec<Option<Value>>,
    in_order: Vec<u32>,
}

impl Values {
    pub fn new(graph: &Graph) -> Self {
        Self { of_nodes: vec![None; graph.nodes().len()], in_order: Vec::new() }
    }

    pub fn define(&mut self, node: u32, value: Value) {
        self.of_nodes[node as usize] = Some(value);
        self.in_order.push(node);
    }

    pub fn mark(&self) -> usize {
        self.in_order.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        for node in self.in_order.drain(mark..) {
            self.of_nodes[node as usize] = None;
        }
    }
}

fn condition(comparison: Operator) -> Option<IntCC> {
    match comparison {
        Equal => Some(IntCC::Equal),
        Below => Some(IntCC::UnsignedLessThan),
        Less => Some(IntCC::SignedLessThan),
        _ => None,
    }
}

impl Lowering<'_, '_> {
    pub(super) fn word(&mut self, term: Term) -> Value {
        let value = self.any_size(term);
        self.resize(value, I32)
    }

    /// For a term that is 1 or 0.
    pub(super) fn flag(&mut self, term: Term) -> Value {
        let value = self.any_size(term);
        self.resize(value, I8)
    }

    /// A value to branch on. With it comes false if it is zero when `flag` is set.
    pub(super) fn test(&mut self, flag: Term) -> (Value, bool) {
        match self.graph.node(flag) {
            Some(Node::Binary(Xor, inverse, Constant(1))) if self.graph.is_flag(inverse) => {
                let (value, is_plain) = self.test(inverse);
                (value, !is_plain)
            }
            _ => (self.any_size(flag), true),
        }
    }

    /// Cuts a value short, or puts zeroes above it.
    pub(super) fn resize(&mut self, value: Value, to: Type) -> Value {
        match self.cursor.func.dfg.value_type(value).bits().cmp(&to.bits()) {
            std::cmp::Ordering::Less => self.cursor.ins().uextend(to, value),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.cursor.ins().ireduce(to, value),
        }
    }

    /// Comparisons and their combinations stay in a byte.
    fn any_size(&mut self, term: Term) -> Value {
        let number = match term {
            Constant(bits) => return self.cursor.ins().iconst(I32, i64::from(bits)),
            Term::Node(number) => number,
        };
        self.values.of_nodes[number as usize].unwrap_or_else(|| {
            let value = self.calculate(self.graph.nodes()[number as usize]);
            self.values.define(number, value);
            value
        })
    }

    fn calculate(&mut self, node: Node) -> Value {
        match node {
            Node::Carried => self.carried,
            Node::Loaded(_) => panic!("a load is used where it has not been made"),
            Node::Binary(operator @ (And | Or | Xor), a, b)
                if self.graph.is_flag(a) && self.graph.is_flag(b) =>
            {
                self.combine_flags(operator, a, b)
            }
            Node::Binary(shift @ (ShiftLeft | ShiftRight | ShiftRightSigned), a, count) => {
                self.shift(shift, a, count)
            }
            Node::Binary(operator, a, b) => {
                let (a, b) = (self.word(a), self.word(b));
                self.binary(operator, a, b)
            }
            Node::Select(flag, if_set, if_clear) => {
                let ((flag, is_plain), a, b) =
                    (self.test(flag), self.word(if_set), self.word(if_clear));
                let (if_set, if_clear) = if is_plain { (a, b) } else { (b, a) };
                self.cursor.ins().select(flag, if_set, if_clear)
            }
            Node::SignExtend(bits, a) => {
                let a = self.word(a);
                let low = self.resize(a, if bits == 8 { I8 } else { I16 });
                self.cursor.ins().sextend(I32, low)
            }
            Node::CountOnes(a) => {
                let a = self.word(a);
                self.cursor.ins().popcnt(a)
            }
            Node::LeadingZeros(a) => {
                let a = self.word(a);
                self.cursor.ins().clz(a)
            }
            Node::Quotient(division) => self.divide(division),
        }
    }

    fn combine_flags(&mut self, operator: Operator, a: Term, b: Term) -> Value {
        if let (Xor, Some(Node::Binary(comparison, x, y)), Constant(1)) =
            (operator, self.graph.node(a), b)
            && let Some(condition) = condition(comparison)
        {
            let (x, y) = (self.word(x), self.word(y));
            return self.cursor.ins().icmp(condition.complement(), x, y);
        }
        let (a, b) = (self.flag(a), self.flag(b));
        self.binary(operator, a, b)
    }

    fn binary(&mut self, operator: Operator, a: Value, b: Value) -> Value {
        let code = self.cursor.ins();
        match operator {
            Add => code.iadd(a, b),
            Subtract => code.isub(a, b),
            Multiply => code.imul(a, b),
            MultiplyHigh { is_signed: true } => code.smulhi(a, b),
            MultiplyHigh { is_signed: false } => code.umulhi(a, b),
            And => code.band(a, b),
            Or => code.bor(a, b),
            Xor => code.bxor(a, b),
            ShiftLeft => code.ishl(a, b),
            ShiftRight => code.ushr(a, b),
            ShiftRightSigned => code.sshr(a, b),
            Equal | Below | Less => code.icmp(condition(operator).expect("a comparison"), a, b),
        }
    }

    /// Cranelift takes a count modulo the value's size, so one that may reach 32 needs 64 bits.
    fn shift(&mut self, shift: Operator, a: Term, count: Term) -> Value {
        let is_short = self.graph.possible_bits(count) < 32;
        let (a, count) = (self.word(a), self.word(count));
        let a = if is_short { a } else { self.widen(a, shift == ShiftRightSigned) };
        let shifted = self.binary(shift, a, count);
        self.resize(shifted, I32)
    }

    fn divide(&mut self, division: Division) -> Value {
        let Division { high, low, divisor, is_signed, gives_high_half } = division;
        let [high, low] = [high, low].map(|half| {
            let half = self.word(half);
            self.widen(half, false)
        });
        let high = self.cursor.ins().ishl_imm(high, 32);
        let dividend = self.cursor.ins().bor(high, low);
        let divisor = self.word(divisor);
        let divisor = self.widen(divisor, is_signed);

        let one = self.cursor.ins().iconst(I64, 1);
        let mut quotient = if is_signed {
            // 0 would trap, and so would -1 under the lowest number.
            let next = self.cursor.ins().iadd(divisor, one);
            let is_harmless = self.cursor.ins().icmp(IntCC::UnsignedGreaterThan, next, one);
            let harmless = self.cursor.ins().select(is_harmless, divisor, one);
            let quotient = self.cursor.ins().sdiv(dividend, harmless);
            let negated = self.cursor.ins().ineg(dividend);
            self.cursor.ins().select(next, quotient, negated)
        } else {
            let harmless = self.cursor.ins().umax(divisor, one);
            self.cursor.ins().udiv(dividend, harmless)
        };
        if gives_high_half {
            quotient = self.cursor.ins().ushr_imm(quotient, 32);
        }
        self.resize(quotient, I32)
    }

    fn widen(&mut self, word: Value, is_signed: bool) -> Value {
        match is_signed {
            true => self.cursor.ins().sextend(I64, word),
            false => self.cursor.ins().uextend(I64, word),
        }
    }
}
