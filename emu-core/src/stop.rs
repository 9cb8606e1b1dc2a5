//! Why a run ended.

/// Why a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The program quit.
    Exit,
    /// The program ended in the way given, such as by launching another.
    ExitBy(String),
    /// The run reached its last frame.
    FrameLimit,
    /// The program did nothing but wait for input that was not coming.
    Idle,
    /// The script ended.
    Script,
    /// The user pressed Ctrl-C.
    Interrupted,
    /// The user closed the window.
    WindowClosed,
    /// The guest crashed, for the reason given.
    Crash(String),
    /// The guest needed this trap, or this selector of one, and the Toolbox lacks it.
    UnimplementedTrap(String),
}

impl Stop {
    /// The word for this ending in reports.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::Exit | Self::ExitBy(_) => "exit",
            Self::FrameLimit => "frame-limit",
            Self::Idle => "idle",
            Self::Script => "script",
            Self::Interrupted | Self::WindowClosed => "interrupted",
            Self::Crash(_) => "crash",
            Self::UnimplementedTrap(_) => "unimplemented-trap",
        }
    }

    /// What there is to add to [`reason`](Self::reason); often nothing.
    pub fn detail(&self) -> &str {
        match self {
            Self::ExitBy(detail) | Self::Crash(detail) | Self::UnimplementedTrap(detail) => detail,
            Self::WindowClosed => "the window was closed",
            _ => "",
        }
    }

    /// Whether the guest could not go on.
    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Crash(_) | Self::UnimplementedTrap(_))
    }
}
