//! QuickDraw, for a black-and-white Macintosh. Text is in [`crate::text`].
//!
//! Every shape becomes a [`Region`], a `Canvas` clips that, and one blitter draws it. Each trap's body has its
//! Inside Macintosh name, and takes records by value where Pascal does.

mod art;
mod bits;
mod bottlenecks;
mod calculations;
mod canvas;
mod cursor;
mod pen;
mod picture;
mod polygons;
mod ports;
mod raster;
mod records;
mod region;
mod regions;
mod shapes;
mod utilities;

pub use cursor::screen_with_cursor;

pub(crate) use self::{
    bits::*, bottlenecks::*, calculations::*, cursor::*, pen::*, picture::record::*, polygons::*,
    ports::*, raster::image::Image, raster::rule::mode, records::*, region::Region, regions::*,
    shapes::*, utilities::*,
};

pub(crate) const MODULES: &[&[crate::trap::Routine]] = &[
    bits::TRAPS,
    bottlenecks::TRAPS,
    calculations::TRAPS,
    cursor::TRAPS,
    pen::TRAPS,
    picture::record::TRAPS,
    polygons::TRAPS,
    ports::TRAPS,
    regions::TRAPS,
    shapes::TRAPS,
    utilities::TRAPS,
];
