//! What is on the guest's screen, read from its memory without disturbing it.

mod buttons;

pub use buttons::{Button, buttons};
