//! Where routines start.

use super::{Symbol, macsbug};
use crate::recording::Container;

pub(crate) struct Survey {
    pub named: Vec<Symbol>,
}

pub(crate) fn survey(container: Container, code: &[u8], _jump_table: Option<&[u8]>) -> Survey {
    let mut start = if container == Container::Memory { 0 } else { 4 };
    let named = macsbug::find(code).into_iter().map(|name| {
        Symbol::new(&name.text, std::mem::replace(&mut start, name.bytes.end)..name.bytes.start)
    });
    Survey { named: named.collect() }
}
