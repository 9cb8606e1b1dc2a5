use std::fmt;

use crate::mac_roman;

/// A four-character code: a resource type, a file type or a creator.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ResType(pub [u8; 4]);

impl ResType {
    /// The file type of an application.
    pub const APPL: Self = Self::new(b"APPL");
    /// The resource type of 68000 code segments.
    pub const CODE: Self = Self::new(b"CODE");

    /// The code with these characters.
    pub const fn new(code: &[u8; 4]) -> Self {
        Self(*code)
    }
}

impl From<u32> for ResType {
    fn from(code: u32) -> Self {
        Self(code.to_be_bytes())
    }
}

impl From<ResType> for u32 {
    fn from(code: ResType) -> Self {
        Self::from_be_bytes(code.0)
    }
}

impl fmt::Display for ResType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&mac_roman::decode(&self.0).replace(char::is_control, "?"))
    }
}

impl fmt::Debug for ResType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "'{}'", mac_roman::decode(&self.0).escape_debug())
    }
}
