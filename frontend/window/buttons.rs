//! The mouse button.
//!
//! `minifb` gives only its present state, so a tap that falls between two looks would be lost.
//! Under X11 we ask the server for the presses themselves.

use minifb::{MouseButton, MouseMode, Window};

/// Whether the button went down, and where in the window.
type Change = (bool, (f32, f32));

#[derive(Default)]
pub struct Button {
    #[cfg(all(unix, not(target_os = "macos")))]
    presses: Option<x11::Presses>,
    is_down: bool,
}

impl Button {
    #[cfg(all(unix, not(target_os = "macos")))]
    pub fn of(window: &Window) -> Self {
        Self {
            presses: x11::Presses::in_window(window.get_window_handle() as u32),
            ..Self::default()
        }
    }

    #[cfg(not(all(unix, not(target_os = "macos"))))]
    pub fn of(_: &Window) -> Self {
        Self::default()
    }

    pub fn changes(&mut self, window: &Window) -> Vec<Change> {
        #[cfg(all(unix, not(target_os = "macos")))]
        if let Some(presses) = &self.presses {
            return presses.take();
        }
        let is_down = window.get_mouse_down(MouseButton::Left);
        let has_changed = std::mem::replace(&mut self.is_down, is_down) != is_down;
        let place = window.get_unscaled_mouse_pos(MouseMode::Pass).filter(|_| has_changed);
        place.map(|place| (is_down, place)).into_iter().collect()
    }
}

#[cfg(all(unix, not(target_os = "macos")))]
mod x11 {
    use x11rb::connection::Connection;
    use x11rb::protocol::Event;
    use x11rb::protocol::xinput::{ConnectionExt, Device, EventMask, XIEventMask};
    use x11rb::rust_connection::RustConnection;

    use super::Change;

    const LEFT_BUTTON: u32 = 1;
    const FIXED_POINT_ONE: f32 = 65536.0;

    pub struct Presses(RustConnection);

    impl Presses {
        pub fn in_window(window: u32) -> Option<Self> {
            let (server, _) = RustConnection::connect(None).ok()?;
            server.xinput_xi_query_version(2, 0).ok()?.reply().ok()?;
            let mask = vec![XIEventMask::BUTTON_PRESS | XIEventMask::BUTTON_RELEASE];
            let wanted = EventMask { deviceid: Device::ALL_MASTER.into(), mask };
            server.xinput_xi_select_events(window, &[wanted]).ok()?.check().ok()?;
            Some(Self(server))
        }

        pub fn take(&self) -> Vec<Change> {
            let events = std::iter::from_fn(|| self.0.poll_for_event().ok()?);
            let change = |event| {
                let (is_down, press) = match event {
                    Event::XinputButtonPress(press) => (true, press),
                    Event::XinputButtonRelease(press) => (false, press),
                    _ => return None,
                };
                let place =
                    [press.event_x, press.event_y].map(|fixed| fixed as f32 / FIXED_POINT_ONE);
                (press.detail == LEFT_BUTTON).then_some((is_down, place.into()))
            };
            events.filter_map(change).collect()
        }
    }
}
