//! The Mac's screen as a PNG file.

use std::path::Path;

use anyhow::Result;
use emu_core::timing::{SCREEN_HEIGHT, SCREEN_WIDTH};

use crate::destination;

pub fn write(path: &Path, screen: &[u8]) -> Result<()> {
    destination::write(path, |out| {
        let mut encoder = png::Encoder::new(out, SCREEN_WIDTH as u32, SCREEN_HEIGHT as u32);
        encoder.set_depth(png::BitDepth::One);
        // A set bit is black on a Mac and white in a PNG.
        let rows: Vec<u8> = screen.iter().map(|pixels| !pixels).collect();
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&rows)?;
        Ok(writer.finish()?)
    })
}
