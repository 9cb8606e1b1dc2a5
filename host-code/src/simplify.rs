//! Folds each calculation as it is made.
//!
//! Most of what a guest's instruction says is constant, or is never used. Cranelift's optimizer would
//! find that too, but it takes several times as long as these rules.

use crate::graph::Node::{Binary, SignExtend};
use crate::graph::Operator::*;
use crate::graph::Term::Constant;
use crate::graph::{Graph, Node, Operator, Term};

impl Graph {
    pub fn binary(&mut self, operator: Operator, a: Term, b: Term) -> Term {
        let commutes = matches!(operator, Add | Multiply | And | Or | Xor | Equal);
        let simpler = match (a, b) {
            (Constant(a), Constant(b)) => Some(Constant(operator.apply(a, b))),
            (Constant(_), _) if commutes => Some(self.binary(operator, b, a)),
            (_, Constant(b)) => self.with_constant(operator, a, b),
            _ if a == b => with_itself(operator, a),
            _ => self.with_node(operator, a, b).or_else(|| match commutes {
                true => self.with_node(operator, b, a),
                false => None,
            }),
        };
        simpler.unwrap_or_else(|| self.add(Binary(operator, a, b)))
    }

    pub fn select(&mut self, flag: Term, if_set: Term, if_clear: Term) -> Term {
        match (flag, if_set, if_clear) {
            (Constant(0), ..) => if_clear,
            (Constant(_), ..) => if_set,
            _ if if_set == if_clear => if_set,
            (_, Constant(1), Constant(0)) if self.is_flag(flag) => flag,
            _ => self.add(Node::Select(flag, if_set, if_clear)),
        }
    }

    /// `term`, or something simpler that agrees with it in the `wanted` bits.
    pub fn narrowed(&self, term: Term, wanted: u32) -> Term {
        let is_irrelevant = |term| self.possible_bits(term) & wanted == 0;
        match self.node(term) {
            Some(Binary(And, a, Constant(mask))) if wanted & !mask == 0 => self.narrowed(a, wanted),
            Some(Binary(Or, a, b)) if is_irrelevant(a) => self.narrowed(b, wanted),
            Some(Binary(Or, a, b)) if is_irrelevant(b) => self.narrowed(a, wanted),
            Some(SignExtend(bits, a)) if wanted >> bits == 0 => self.narrowed(a, wanted),
            _ => term,
        }
    }

    pub fn is_flag(&self, term: Term) -> bool {
        self.possible_bits(term) <= 1
    }

    fn with_constant(&mut self, operator: Operator, a: Term, b: u32) -> Option<Term> {
        let bits = self.possible_bits(a);
        Some(match (operator, self.node(a)?, b) {
            (Add | Subtract | Or | Xor, _, 0) | (Multiply, _, 1) => a,
            (Multiply | Below, _, 0) => Constant(0),
            (Multiply, ..) if b.is_power_of_two() => self.binary(ShiftLeft, a, Constant(b.ilog2())),
            (Subtract, ..) => self.binary(Add, a, Constant(b.wrapping_neg())),
            (Add | And | Xor, Binary(inner, x, Constant(c)), _) if inner == operator => {
                self.binary(operator, x, Constant(operator.apply(c, b)))
            }
            (And, ..) => return self.masked(a, b),
            (Or, ..) if bits & !b == 0 => Constant(b),
            (ShiftLeft | ShiftRight | ShiftRightSigned, ..) => return self.shifted(operator, a, b),
            (Equal, ..) if b & !bits != 0 => Constant(0),
            (Equal, _, 0) if bits == 1 => self.binary(Xor, a, Constant(1)),
            (Equal, Binary(Subtract, x, y), 0) => self.binary(Equal, x, y),
            (Equal, Binary(Add, x, Constant(c)), _) => {
                self.binary(Equal, x, Constant(b.wrapping_sub(c)))
            }
            (Below, ..) if bits < b => Constant(1),
            (Less, _, 0) if bits >> 31 == 0 => Constant(0),
            _ => return None,
        })
    }

    fn masked(&mut self, a: Term, mask: u32) -> Option<Term> {
        let narrow = self.narrowed(a, mask);
        // No carry reaches a bit from those above it.
        let low_bits = u32::MAX.checked_shr(mask.leading_zeros())?;
        Some(match self.node(a)? {
            _ if self.possible_bits(a) & !mask == 0 => a,
            _ if narrow != a => self.binary(And, narrow, Constant(mask)),
            Binary(Add, x, Constant(c)) if self.possible_bits(x) & low_bits == 0 => {
                Constant(c & mask)
            }
            Binary(Add, x, Constant(c)) if c & low_bits == 0 => self.binary(And, x, Constant(mask)),
            Binary(Or, x, y) if self.possible_bits(x) & !mask == 0 => {
                let y = self.binary(And, y, Constant(mask));
                self.binary(Or, x, y)
            }
            _ => return None,
        })
    }

    fn shifted(&mut self, shift: Operator, a: Term, count: u32) -> Option<Term> {
        Some(match (shift, self.node(a)?, count) {
            (_, _, 64..) => self.binary(shift, a, Constant(count % 64)),
            (_, _, 0) => a,
            (ShiftRightSigned, _, 32..) => self.binary(shift, a, Constant(31)),
            (_, _, 32..) => Constant(0),
            (ShiftRightSigned, Binary(ShiftLeft, x, Constant(up)), 16 | 24) if up == count => {
                self.add(SignExtend(32 - count, x))
            }
            (ShiftLeft, ..) => {
                let narrow = Some(self.narrowed(a, u32::MAX >> count)).filter(|&it| it != a)?;
                self.binary(shift, narrow, Constant(count))
            }
            _ => return None,
        })
    }

    /// These turn a guest's test of its flags back into one comparison.
    fn with_node(&mut self, operator: Operator, a: Term, b: Term) -> Option<Term> {
        match (operator, self.node(b)?) {
            (Xor, Binary(Xor, x, y)) if x == a => Some(y),
            (Or, Binary(order @ (Below | Less), x, y)) if self.binary(Equal, x, y) == a => {
                let is_greater = self.binary(order, y, x);
                Some(self.binary(Xor, is_greater, Constant(1)))
            }
            _ => None,
        }
    }
}

fn with_itself(operator: Operator, a: Term) -> Option<Term> {
    match operator {
        And | Or => Some(a),
        Subtract | Xor | Below | Less => Some(Constant(0)),
        Equal => Some(Constant(1)),
        _ => None,
    }
}
