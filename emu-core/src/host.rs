//! How the program around the machine drives it.

use std::ops::ControlFlow;

use crate::machine::Machine;
use crate::{Stop, View};

/// The outside world.
///
/// A native `ModalDialog` does not return each frame, so the host enters the machine once and is
/// called back. It answers with input, through the [`Console`], or with a stop.
pub trait Host {
    /// A frame has begun, and plugins have seen it.
    fn frame(&mut self, console: &mut Console) -> ControlFlow<Stop>;

    /// The application has asked for an event, and got one or not.
    fn event_request(&mut self, _console: &mut Console, _found: bool) -> ControlFlow<Stop> {
        ControlFlow::Continue(())
    }

    /// A plugin has called [`View::wake_host`], and no cycle has passed since.
    fn woken(&mut self, _console: &mut Console) -> ControlFlow<Stop> {
        ControlFlow::Continue(())
    }
}

/// A host that gives no input, and stops the run after this many frames.
#[derive(Clone, Copy, Debug)]
pub struct FrameLimit(pub u64);

impl Host for FrameLimit {
    fn frame(&mut self, console: &mut Console) -> ControlFlow<Stop> {
        if console.view().frames() >= self.0 {
            ControlFlow::Break(Stop::FrameLimit)
        } else {
            ControlFlow::Continue(())
        }
    }
}

/// Something that the user does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// The mouse goes to a point on the screen.
    MouseMove {
        /// From the left edge.
        x: i16,
        /// From the top edge.
        y: i16,
    },
    /// The button goes down.
    MouseDown,
    /// The button comes up.
    MouseUp,
    /// The key with this Macintosh virtual key code goes down.
    KeyDown(u8),
    /// It comes up.
    KeyUp(u8),
}

/// What a [`Host`] may do while it is called.
pub struct Console<'a>(pub(crate) &'a mut Machine);

impl Console<'_> {
    /// The machine as it stands.
    pub fn view(&self) -> View<'_> {
        self.0.view()
    }

    /// Queues input. Each frame delivers up to one change of a key or the button, so that a
    /// program that polls them sees even the quickest click.
    pub fn send(&mut self, input: Input) {
        self.0.queue_input(input);
    }

    /// Gives the plugins every [count](crate::Plugin::executed) that is outstanding, so that their
    /// results are whole up to this cycle.
    pub fn update_plugins(&mut self) {
        self.0.report_all_counts();
    }

    /// Names this moment to the plugins.
    pub fn mark(&mut self, name: &str) {
        self.0.mark(name);
    }
}
