//! The values of one block. Equal calculations share a node, and none has a side effect.

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Constant(u32),
    Node(u32),
}

/// A comparison gives 1 or 0. A shift's count is taken modulo 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    MultiplyHigh { is_signed: bool },
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    Equal,
    Below,
    Less,
}

impl Operator {
    pub fn apply(self, a: u32, b: u32) -> u32 {
        let signed = |bits: u32| i64::from(bits as i32);
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::MultiplyHigh { is_signed: true } => ((signed(a) * signed(b)) >> 32) as u32,
            Self::MultiplyHigh { is_signed: false } => ((u64::from(a) * u64::from(b)) >> 32) as u32,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => u64::from(a).wrapping_shl(b) as u32,
            Self::ShiftRight => u64::from(a).wrapping_shr(b) as u32,
            Self::ShiftRightSigned => signed(a).wrapping_shr(b) as u32,
            Self::Equal => (a == b).into(),
            Self::Below => (a < b).into(),
            Self::Less => (signed(a) < signed(b)).into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Carried,
    /// What the block's load with this number gives.
    Loaded(u32),
    Binary(Operator, Term, Term),
    /// The second if the first is not 0, and else the third.
    Select(Term, Term, Term),
    /// From the low 8 or 16 bits.
    SignExtend(u32, Term),
    CountOnes(Term),
    LeadingZeros(Term),
    Quotient(Division),
}

/// One half of the 64-bit quotient of `high:low`. It wraps, and a divisor of 0 counts as 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Division {
    pub high: Term,
    pub low: Term,
    pub divisor: Term,
    pub is_signed: bool,
    pub gives_high_half: bool,
}

impl Node {
    pub fn operands(self) -> [Term; 3] {
        const NONE: Term = Term::Constant(0);
        match self {
            Self::Carried | Self::Loaded(_) => [NONE; 3],
            Self::SignExtend(_, a) | Self::CountOnes(a) | Self::LeadingZeros(a) => [a, NONE, NONE],
            Self::Binary(_, a, b) => [a, b, NONE],
            Self::Select(a, b, c) => [a, b, c],
            Self::Quotient(it) => [it.high, it.low, it.divisor],
        }
    }
}

#[derive(Default)]
pub struct Graph {
    /// Each comes after its operands.
    nodes: Vec<Node>,
    possible_bits: Vec<u32>,
    numbers: FxHashMap<Node, u32>,
}

impl Graph {
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn node(&self, term: Term) -> Option<Node> {
        match term {
            Term::Constant(_) => None,
            Term::Node(number) => Some(self.nodes[number as usize]),
        }
    }

    /// The bits that may be set. Bounds checks are left out on the strength of this.
    pub fn possible_bits(&self, term: Term) -> u32 {
        match term {
            Term::Constant(bits) => bits,
            Term::Node(number) => self.possible_bits[number as usize],
        }
    }

    /// The result of a new load of so many `bits`.
    pub fn add_load(&mut self, bits: u32) -> u32 {
        let number = self.nodes.len() as u32;
        self.nodes.push(Node::Loaded(number));
        self.possible_bits.push(u32::MAX >> (32 - bits));
        number
    }

    pub fn add(&mut self, node: Node) -> Term {
        let possible_bits = self.possible_bits_of(node);
        if possible_bits == 0 {
            return Term::Constant(0);
        }
        Term::Node(*self.numbers.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.possible_bits.push(possible_bits);
            self.nodes.len() as u32 - 1
        }))
    }

    fn possible_bits_of(&self, node: Node) -> u32 {
        use Operator::*;
        let bits = |term| self.possible_bits(term);
        match node {
            Node::Binary(Equal | Below | Less, ..) => 1,
            Node::Binary(And, a, b) => bits(a) & bits(b),
            Node::Binary(Or | Xor, a, b) | Node::Select(_, a, b) => bits(a) | bits(b),
            Node::Binary(shift @ (ShiftLeft | ShiftRight), a, Term::Constant(count)) => {
                shift.apply(bits(a), count)
            }
            Node::CountOnes(_) | Node::LeadingZeros(_) => 63,
            _ => u32::MAX,
        }
    }
}
