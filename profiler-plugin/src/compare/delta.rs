//! One figure on both sides.

use std::cmp::Ordering;

use crate::recording::Split;
use crate::report::table::{count, counted, marked, percent};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Delta {
    pub base: u64,
    pub new: u64,
}

impl Delta {
    pub fn of<T>(sides: [T; 2], figure: impl FnMut(T) -> u64) -> Self {
        let [base, new] = sides.map(figure);
        Self { base, new }
    }

    /// How far it moved, either way.
    pub fn size(self) -> u64 {
        self.base.abs_diff(self.new)
    }

    pub fn direction(self) -> Ordering {
        self.new.cmp(&self.base)
    }

    fn sign(self) -> &'static str {
        match self.direction() {
            Ordering::Less => "-",
            Ordering::Equal => "",
            Ordering::Greater => "+",
        }
    }

    /// `+1,234`, `-5` or `0`, and `+~1,234` if any of these cycles are modelled.
    pub fn difference(self, made_of: Split) -> String {
        format!("{}{}", self.sign(), marked(count(self.size()), made_of))
    }

    /// The size as a share of the base. Growth from nothing has none.
    pub fn share(self) -> Option<String> {
        (self.base > 0 || self.new == 0).then(|| format!("{:.2}%", percent(self.size(), self.base)))
    }

    /// `+12.50%`. A change that rounds to nothing keeps its sign.
    pub fn signed_share(self) -> String {
        self.share().map(|share| format!("{}{share}", self.sign())).unwrap_or_default()
    }

    /// `grew by 1,234 cycles (12.50%)`.
    pub fn in_words(self) -> String {
        let verb = match self.direction() {
            Ordering::Less => "fell",
            Ordering::Equal => return "did not change".into(),
            Ordering::Greater => "grew",
        };
        let share = self.share().map(|share| format!(" ({share})")).unwrap_or_default();
        format!("{verb} by {}{share}", counted(self.size(), "cycle"))
    }
}
