//! Which key of the Mac's keyboard each of the user's stands for.

use minifb::Key;
use toolbox::keyboard::{self, CAPS_LOCK, COMMAND, CONTROL, OPTION, SHIFT};

#[rustfmt::skip]
const TYPING: &[(Key, char)] = &[
    (Key::Apostrophe, '\''), (Key::Backquote, '`'), (Key::Backslash, '\\'), (Key::Comma, ','),
    (Key::Equal, '='), (Key::LeftBracket, '['), (Key::Minus, '-'), (Key::Period, '.'),
    (Key::RightBracket, ']'), (Key::Semicolon, ';'), (Key::Slash, '/'), (Key::Space, ' '),
    (Key::Tab, '\t'), (Key::Enter, '\r'), (Key::Backspace, '\x08'), (Key::Escape, '\x1B'),
];

/// Desktops keep the Super key for themselves, so the left Control key is Command as well.
#[rustfmt::skip]
const OTHERS: &[(Key, u8)] = &[
    (Key::LeftCtrl, COMMAND), (Key::LeftSuper, COMMAND), (Key::RightSuper, COMMAND),
    (Key::LeftShift, SHIFT), (Key::RightShift, SHIFT), (Key::LeftAlt, OPTION),
    (Key::RightAlt, OPTION), (Key::RightCtrl, CONTROL), (Key::CapsLock, CAPS_LOCK),
    (Key::Left, 0x7B), (Key::Right, 0x7C), (Key::Down, 0x7D), (Key::Up, 0x7E),
    (Key::NumPad0, 0x52), (Key::NumPad1, 0x53), (Key::NumPad2, 0x54), (Key::NumPad3, 0x55),
    (Key::NumPad4, 0x56), (Key::NumPad5, 0x57), (Key::NumPad6, 0x58), (Key::NumPad7, 0x59),
    (Key::NumPad8, 0x5B), (Key::NumPad9, 0x5C), (Key::NumPadDot, 0x41), (Key::NumPadEnter, 0x4C),
    (Key::NumPadAsterisk, 0x43), (Key::NumPadPlus, 0x45), (Key::NumPadSlash, 0x4B),
    (Key::NumPadMinus, 0x4E), (Key::NumLock, 0x47),
];

pub fn mac_key(key: Key) -> Option<u8> {
    // `minifb` numbers the digits and then the letters, as base 36 does.
    let character = char::from_digit(key as u32, 36).or_else(|| find(TYPING, key));
    character
        .and_then(|character| keyboard::keys_for(character)?.pop())
        .or_else(|| find(OTHERS, key))
}

fn find<T: Copy>(table: &[(Key, T)], key: Key) -> Option<T> {
    table.iter().find(|&&(known, _)| known == key).map(|&(_, meaning)| meaning)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_have_the_codes_of_inside_macintosh() {
        let keys = [Key::Key0, Key::Key9, Key::A, Key::Z, Key::Enter, Key::F1];
        assert_eq!(keys.map(mac_key), [Some(0x1D), Some(0x19), Some(0), Some(6), Some(0x24), None]);
    }
}
