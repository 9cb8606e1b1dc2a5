//! Values that may not be known until the code runs.

use std::cell::RefCell;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Shl, Shr, Sub};

use crate::graph::{Division, Graph, Node, Operator, Term};

/// 32 bits of one [`Block`](crate::Block), or a constant. Arithmetic wraps, and a shift's count is
/// taken modulo 64.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    term: Term,
    /// Only a constant may lack one.
    graph: Option<&'a RefCell<Graph>>,
}

/// A truth value, likewise.
#[derive(Clone, Copy, PartialEq)]
pub struct Flag<'a>(Word<'a>);

impl From<u32> for Word<'_> {
    fn from(bits: u32) -> Self {
        Self { term: Term::Constant(bits), graph: None }
    }
}

impl From<bool> for Flag<'_> {
    fn from(holds: bool) -> Self {
        Self(u32::from(holds).into())
    }
}

/// 1 or 0.
impl<'a> From<Flag<'a>> for Word<'a> {
    fn from(flag: Flag<'a>) -> Self {
        flag.0
    }
}

/// Whether two words of one block are known to be the same.
impl PartialEq for Word<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.term == other.term
    }
}

impl<'a> Word<'a> {
    pub(crate) fn new(graph: &'a RefCell<Graph>, term: Term) -> Self {
        Self { term, graph: Some(graph) }
    }

    /// # Panics
    ///
    /// If it belongs to another block.
    pub(crate) fn term_in(self, graph: &RefCell<Graph>) -> Term {
        assert!(self.graph.is_none_or(|own| std::ptr::eq(own, graph)), "a word of another block");
        self.term
    }

    /// Its bits, if they are known already.
    pub fn constant(self) -> Option<u32> {
        match self.term {
            Term::Constant(bits) => Some(bits),
            Term::Node(_) => None,
        }
    }

    /// A word and a constant whose sum this is.
    pub fn base_and_offset(self) -> (Self, u32) {
        match (self.term, self.node()) {
            (Term::Constant(bits), _) => (0.into(), bits),
            (_, Some(Node::Binary(Operator::Add, term, Term::Constant(offset)))) => {
                (Self { term, ..self }, offset)
            }
            _ => (self, 0),
        }
    }

    /// The high half of the product.
    pub fn times_high(self, other: Self, is_signed: bool) -> Self {
        self.binary(Operator::MultiplyHigh { is_signed }, other)
    }

    /// The high and low halves of the quotient of `high:self`, rounded towards zero. It wraps, and a
    /// divisor of 0 counts as 1.
    pub fn quotient(self, high: Self, divisor: Self, is_signed: bool) -> (Self, Self) {
        if let [Some(high), Some(low), Some(divisor)] = [high, self, divisor].map(Self::constant) {
            let (dividend, divisor) = (u64::from(high) << 32 | u64::from(low), divisor.max(1));
            let quotient = match is_signed {
                true => (dividend as i64).wrapping_div((divisor as i32).into()) as u64,
                false => dividend / u64::from(divisor),
            };
            return (((quotient >> 32) as u32).into(), (quotient as u32).into());
        }
        let half = |gives_high_half| {
            Self::combine([high, self, divisor], |graph, [high, low, divisor]| {
                graph.add(Node::Quotient(Division {
                    high,
                    low,
                    divisor,
                    is_signed,
                    gives_high_half,
                }))
            })
        };
        (half(true), half(false))
    }

    /// Shifts in copies of the sign.
    pub fn shifted_right_signed(self, count: Self) -> Self {
        self.binary(Operator::ShiftRightSigned, count)
    }

    /// How many of its bits are set.
    pub fn count_ones(self) -> Self {
        self.count(u32::count_ones, Node::CountOnes)
    }

    /// How many bits are clear above the highest that is set.
    pub fn leading_zeros(self) -> Self {
        self.count(u32::leading_zeros, Node::LeadingZeros)
    }

    /// Whether the two are equal when the code runs.
    pub fn equals(self, other: Self) -> Flag<'a> {
        Flag(self.binary(Operator::Equal, other))
    }

    /// Whether this is the smaller, without sign.
    pub fn is_below(self, other: Self) -> Flag<'a> {
        Flag(self.binary(Operator::Below, other))
    }

    /// Whether this is the smaller, with sign.
    pub fn is_less(self, other: Self) -> Flag<'a> {
        Flag(self.binary(Operator::Less, other))
    }

    /// Whether its lowest bit is set.
    pub fn is_odd(self) -> Flag<'a> {
        Flag(self & 1.into())
    }

    fn node(self) -> Option<Node> {
        self.graph?.borrow().node(self.term)
    }

    fn count(self, of_constant: fn(u32) -> u32, node: fn(Term) -> Node) -> Self {
        match self.constant() {
            Some(bits) => of_constant(bits).into(),
            None => Self::combine([self], |graph, [term]| graph.add(node(term))),
        }
    }

    #[inline(never)]
    fn binary(self, operator: Operator, other: Self) -> Self {
        Self::combine([self, other], |graph, [a, b]| graph.binary(operator, a, b))
    }

    /// `make` must fold operands that are all constants.
    fn combine<const N: usize>(
        operands: [Self; N],
        make: impl FnOnce(&mut Graph, [Term; N]) -> Term,
    ) -> Self {
        let Some(graph) = operands.iter().find_map(|word| word.graph) else {
            let term = make(&mut Graph::default(), operands.map(|word| word.term));
            return Self { term, graph: None };
        };
        let terms = operands.map(|word| word.term_in(graph));
        Self::new(graph, make(&mut graph.borrow_mut(), terms))
    }
}

impl<'a> Flag<'a> {
    /// Its truth, if that is known already.
    pub fn constant(self) -> Option<bool> {
        self.0.constant().map(|bit| bit != 0)
    }

    /// One word or the other.
    #[inline(never)]
    pub fn select(self, if_set: Word<'a>, if_clear: Word<'a>) -> Word<'a> {
        Word::combine([self.0, if_set, if_clear], |graph, [flag, a, b]| graph.select(flag, a, b))
    }

    /// A word that is negative just when this is set. It is free for a flag that tests a sign.
    pub fn as_sign(self) -> Word<'a> {
        match self.0.node() {
            Some(Node::Binary(Operator::Less, term, Term::Constant(0))) => Word { term, ..self.0 },
            _ => self.0 << 31.into(),
        }
    }

    /// A word that is zero just when this is set. It is free for a flag that tests a difference.
    pub fn as_zero(self) -> Word<'a> {
        match self.0.node() {
            Some(Node::Binary(Operator::Equal, a, b)) => {
                Word { term: a, ..self.0 } - Word { term: b, ..self.0 }
            }
            _ => (!self).0,
        }
    }
}

macro_rules! operators {
    ($($Trait:ident::$method:ident => $operator:ident),*) => {$(
        impl $Trait for Word<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.binary(Operator::$operator, other)
            }
        }
    )*};
}

operators!(
    Add::add => Add, Sub::sub => Subtract, Mul::mul => Multiply,
    BitAnd::bitand => And, BitOr::bitor => Or, BitXor::bitxor => Xor,
    Shl::shl => ShiftLeft, Shr::shr => ShiftRight
);

impl Not for Word<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self ^ u32::MAX.into()
    }
}

macro_rules! logic {
    ($($Trait:ident::$method:ident),*) => {$(
        impl $Trait for Flag<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}

logic!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl Not for Flag<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self ^ true.into()
    }
}
