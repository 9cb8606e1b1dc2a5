//! Symbol files, told apart by their contents.

use super::{Symbols, elf, link_map, name_list};

/// Why a symbol file cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SymbolError {
    /// It does not describe this program's code, so its names would mislead.
    #[error(
        "it belongs to another build: {0}\n  Use the file that was linked with this application."
    )]
    OtherBuild(String),
    /// It is an ELF file, and of no use.
    #[error("it is an ELF file, but {0}")]
    Elf(String),
    /// A line of a name list has no place and name.
    #[error(
        "line {0} is not like `CODE2+0x1A4 Name`\n  A symbol file is an ELF file, an MPW link map, or such lines."
    )]
    Line(usize),
    /// It names nothing.
    #[error("it names no routine")]
    Empty,
}

impl Symbols {
    /// Takes the names, and any source lines, from an ELF file. `name` is for reports to cite.
    pub fn load_elf(&mut self, name: &str, file: &[u8]) -> Result<(), SymbolError> {
        elf::load(self, name, file)
    }

    /// Takes the names from an MPW link map, or from lines like `CODE2+0x1A4 Name`.
    pub fn load_text(&mut self, name: &str, text: &str) -> Result<(), SymbolError> {
        let symbols = match link_map::read(self, text)? {
            Some(symbols) => symbols,
            None => name_list::read(self, text)?,
        };
        if symbols.is_empty() {
            return Err(SymbolError::Empty);
        }
        self.replace(name, symbols);
        Ok(())
    }
}

/// Whether a file that starts with these bytes is for [`Symbols::load_elf`].
pub fn is_elf(bytes: &[u8]) -> bool {
    bytes.starts_with(&object::elf::ELFMAG)
}
