//! The controls that a script can click by name.

use std::iter::successors;

use emu_core::View;

use crate::controls::{Control, ControlHandle};
use crate::prelude::*;
use crate::windows::{GHOST_WINDOW, WINDOW_LIST};

/// Ends the walk of a corrupt list.
const LONGEST_LIST: usize = 1000;

/// A control that has a title: a push button, a check box, a radio button, or one of the application's own.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Button {
    /// Its title.
    pub title: String,
    /// Its middle, from the left of the screen.
    pub x: i16,
    /// Its middle, from the top of the screen.
    pub y: i16,
    /// Whether it takes clicks.
    pub enabled: bool,
}

/// The visible buttons of the front window, the oldest first.
pub fn buttons(view: View) -> Vec<Button> {
    let ghost = read(view, GHOST_WINDOW);
    let windows = successors(read(view, WINDOW_LIST).non_nil(), |window| {
        read(view, window.next_window()).non_nil()
    });
    let Some(front) =
        windows.take(LONGEST_LIST).find(|&window| window != ghost && read(view, window.visible()))
    else {
        return Vec::new();
    };
    let origin = -read(view, front.port().port_bits().bounds()).top_left();
    let record = |control: ControlHandle| read(view, control.non_nil()?.master()).non_nil();
    let controls = successors(record(read(view, front.control_list())), |control| {
        record(read(view, control.next_control()))
    });

    let button = |control: Ptr<_>| {
        let (fields, title): (Control, Str255) = (read(view, control), read(view, control.after()));
        let middle = origin
            + fields.rect.top_left()
            + Point::new(fields.rect.width() / 2, fields.rect.height() / 2);
        let button = Button {
            title: title.to_string(),
            x: middle.h,
            y: middle.v,
            enabled: fields.is_active(),
        };
        (fields.vis != 0 && !title.is_empty()).then_some(button)
    };
    let mut buttons: Vec<Button> = controls.take(LONGEST_LIST).filter_map(button).collect();
    buttons.reverse();
    buttons
}

fn read<T: Stored>(view: View, from: Ptr<T>) -> T {
    T::load(view.memory(), from.address())
}
