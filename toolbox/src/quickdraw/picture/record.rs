//! Recording pictures, in version 1. A setting is recorded when something that uses it finds it changed.

use super::opcode;
use crate::memory;
use crate::prelude::*;
use crate::quickdraw::canvas::Transfer;
use crate::quickdraw::raster::packing;
use crate::quickdraw::regions::{append, overlook_bad_handle, rgn_bytes};
use crate::quickdraw::shapes::{Shape, Verb};
use crate::quickdraw::{
    BitMap, Bottleneck, GrafPort, PicHandle, Picture, RgnHandle, copy_rgn, current_port,
    custom_proc, dispose_rgn, get_port, hide_pen, new_rgn, show_pen,
};

traps! {
    0xA8F3 OpenPicture(frame: Rect) -> PicHandle => open_picture;
    0xA8F4 ClosePicture() => close_picture;
    0xA8F5 KillPicture(picture: PicHandle) => kill_picture;
    0xA8F2 PicComment(kind: i16, size: i16, data: Handle) => pic_comment;
    0xA8F1 StdComment(kind: i16, size: i16, data: Handle) => std_comment;
    0xA8F0 StdPutPic(data: Ptr, count: u16)
        => |mac: &mut Mac, data, count: u16| std_put_pic(mac, &mac.read_bytes(data, count.into()));
}

record! {
    /// What a port's `picSave` holds: the open picture, and the state that a player has at its end.
    struct Recording: 136 {
        picture: PicHandle,
        port: GrafPort,
        rect: Rect,
        oval_size: Point,
        text_location: Point,
        numerator: Point,
        denominator: Point,
    }
}

/// A value as a picture holds it.
trait Operand: PartialEq + Copy {
    fn put(self, bytes: &mut Vec<u8>);
}

macro_rules! operands {
    ($($kind:ty: |$value:ident| $bytes:expr;)*) => {$(
        impl Operand for $kind {
            fn put(self, bytes: &mut Vec<u8>) {
                let $value = self;
                bytes.extend($bytes);
            }
        }
    )*};
}

operands! {
    u8: |value| [value];
    i16: |value| value.to_be_bytes();
    i32: |value| value.to_be_bytes();
    Point: |point| point.to_bytes();
    Rect: |rect| [rect.top_left().to_bytes(), rect.bottom_right().to_bytes()].concat();
    crate::quickdraw::Pattern: |pattern| pattern.rows;
}

#[derive(Default)]
pub(in crate::quickdraw) struct Opcodes(Vec<u8>);

impl Opcodes {
    fn start(&mut self, opcode: u16) -> &mut Self {
        self.with(opcode as u8)
    }

    fn with(&mut self, operand: impl Operand) -> &mut Self {
        operand.put(&mut self.0);
        self
    }

    fn with_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend(bytes);
        self
    }

    fn set<T: Operand>(&mut self, opcode: u16, recorded: &mut T, now: T) {
        if std::mem::replace(recorded, now) != now {
            self.start(opcode).with(now);
        }
    }

    fn set_pen(&mut self, recorded: &mut GrafPort, port: &GrafPort) {
        self.set(opcode::PEN_MODE, &mut recorded.pn_mode, port.pn_mode);
        self.set(opcode::PEN_PATTERN, &mut recorded.pn_pat, port.pn_pat);
    }
}

/// Gives nil if the port has a picture open already.
pub(crate) fn open_picture(mac: &mut Mac, frame: Rect) -> Trap<PicHandle> {
    let port = get_port(mac);
    if !mac.read(port.pic_save()).is_nil() {
        return Ok(Handle::NIL);
    }
    let picture = memory::handle_with(mac, Picture { size: Picture::SIZE as u16, frame })?;
    let recording = Recording {
        picture,
        port: GrafPort {
            clip_rgn: new_rgn(mac)?,
            port_rect: mac.read(port.port_rect()),
            ..GrafPort::initial()
        },
        rect: Rect::default(),
        oval_size: Point::default(),
        text_location: Point::default(),
        numerator: Point::new(1, 1),
        denominator: Point::new(1, 1),
    };
    let recording = memory::handle_with(mac, recording)?;
    mac.write(port.pic_save(), recording);
    hide_pen(mac);
    put(mac, Opcodes::default().start(opcode::VERSION).with(1_u8)).map(|()| picture)
}

pub(crate) fn close_picture(mac: &mut Mac) -> Trap {
    let Some(recording) = open_recording(mac) else { return Ok(()) };
    put(mac, Opcodes::default().start(opcode::END))?;
    mac.write(get_port(mac).pic_save(), Handle::NIL);
    show_pen(mac);
    dispose_rgn(mac, mac.read(mac.deref(recording).port().clip_rgn()))?;
    overlook_bad_handle(memory::dispose_handle(mac, recording))
}

pub(crate) fn kill_picture(mac: &mut Mac, picture: PicHandle) -> Trap {
    overlook_bad_handle(memory::dispose_handle(mac, picture))
}

fn open_recording(mac: &Mac) -> Option<Handle<Recording>> {
    mac.read(get_port(mac).pic_save()).non_nil()
}

fn put(mac: &mut Mac, opcodes: &Opcodes) -> Trap {
    let Some(routine) = custom_proc(mac, Bottleneck::PutPic) else {
        return std_put_pic(mac, &opcodes.0);
    };
    opcodes.0.chunks(super::SPOOL_BYTES).try_for_each(|chunk| {
        mac.with_variable([0_u8; super::SPOOL_BYTES], |mac, buffer| {
            mac.write_bytes(buffer, chunk);
            mac.call_pascal(routine, (buffer, chunk.len() as u16))
        })
    })
}

/// A picture that outgrows memory is cut back to its header, which shows it as empty with a size of -1.
fn std_put_pic(mac: &mut Mac, bytes: &[u8]) -> Trap {
    const FAILED: u16 = u16::MAX;
    let Some(recording) = open_recording(mac) else { return Ok(()) };
    let picture = mac.read(mac.deref(recording).picture());
    let Ok(length) = memory::get_handle_size(mac, picture).catch()? else { return Ok(()) };
    if length == Picture::SIZE && mac.read(mac.deref(picture).size()) == FAILED {
        return Ok(());
    }
    let header = match append(mac, picture, bytes).catch()? {
        Ok(()) => {
            Picture { size: (length as usize + bytes.len()) as u16, ..mac.read(mac.deref(picture)) }
        }
        Err(_) => memory::set_handle_size(mac, picture, Picture::SIZE)
            .map(|()| Picture { size: FAILED, frame: Rect::default() })?,
    };
    mac.write(mac.deref(picture), header);
    Ok(())
}

pub(crate) fn pic_comment(mac: &mut Mac, kind: i16, size: i16, data: Handle) -> Trap {
    match custom_proc(mac, Bottleneck::Comment) {
        Some(routine) => mac.call_pascal(routine, (kind, size, data)),
        None => std_comment(mac, kind, size, data),
    }
}

fn std_comment(mac: &mut Mac, kind: i16, size: i16, data: Handle) -> Trap {
    if open_recording(mac).is_none() {
        return Ok(());
    }
    let mut opcodes = Opcodes::default();
    if size > 0 {
        let data = mac.read_bytes(mac.deref(data), size as u32);
        opcodes.start(opcode::LONG_COMMENT).with(kind).with(size).with_bytes(&data);
    } else {
        opcodes.start(opcode::SHORT_COMMENT).with(kind);
    }
    put(mac, &opcodes)
}

/// If a picture is open, records what all drawing depends on, and then what `write` adds.
fn record(
    mac: &mut Mac,
    write: impl FnOnce(&Mac, &mut Opcodes, &mut Recording, &GrafPort),
) -> Trap {
    let Some(handle) = open_recording(mac) else { return Ok(()) };
    let (port, mut recording, mut opcodes) =
        (current_port(mac), mac.read(mac.deref(handle)), Opcodes::default());
    // Hiding the pen again, as an open region or polygon does, keeps drawing out of the picture too.
    if port.pn_vis < -1 {
        return Ok(());
    }
    mac.charge(Work::PictureOpcode, 1);
    let recorded = &mut recording.port;
    opcodes.set(opcode::FORE_COLOR, &mut recorded.fg_color, port.fg_color);
    opcodes.set(opcode::BACK_COLOR, &mut recorded.bk_color, port.bk_color);
    let shift = port.port_rect.top_left()
        - std::mem::replace(&mut recorded.port_rect, port.port_rect).top_left();
    if shift != Point::default() {
        opcodes.start(opcode::ORIGIN).with(shift.h).with(shift.v);
    }
    let (clip, recorded_clip) = (rgn_bytes(mac, port.clip_rgn), recorded.clip_rgn);
    if clip != rgn_bytes(mac, recorded_clip) {
        opcodes.start(opcode::CLIP).with_bytes(&clip);
    }
    write(mac, &mut opcodes, &mut recording, &port);
    mac.write(mac.deref(handle), recording);
    copy_rgn(mac, port.clip_rgn, recorded_clip)?;
    put(mac, &opcodes)
}

pub(in crate::quickdraw) fn record_line(mac: &mut Mac, to: Point) -> Trap {
    record(mac, |_, opcodes, Recording { port: recorded, .. }, port| {
        opcodes.set(opcode::PEN_SIZE, &mut recorded.pn_size, port.pn_size);
        opcodes.set_pen(recorded, port);
        let (continues, step) =
            (std::mem::replace(&mut recorded.pn_loc, to) == port.pn_loc, to - port.pn_loc);
        let short = i8::try_from(step.h).is_ok() && i8::try_from(step.v).is_ok();
        opcodes.start(
            opcode::LINE
                + u16::from(continues) * opcode::FROM_PEN
                + u16::from(short) * opcode::SHORT,
        );
        if !continues {
            opcodes.with(port.pn_loc);
        }
        if short {
            opcodes.with(step.h as u8).with(step.v as u8)
        } else {
            opcodes.with(to)
        };
    })
}

pub(in crate::quickdraw) fn record_shape(mac: &mut Mac, verb: Verb, shape: Shape) -> Trap {
    record(mac, |mac, opcodes, recording, port| {
        let recorded = &mut recording.port;
        if verb == Verb::Frame {
            opcodes.set(opcode::PEN_SIZE, &mut recorded.pn_size, port.pn_size);
        }
        match verb {
            Verb::Frame | Verb::Paint => opcodes.set_pen(recorded, port),
            Verb::Erase => opcodes.set(opcode::BACK_PATTERN, &mut recorded.bk_pat, port.bk_pat),
            Verb::Fill => opcodes.set(opcode::FILL_PATTERN, &mut recorded.fill_pat, port.fill_pat),
            Verb::Invert => {}
        }
        let mut in_rect = |opcodes: &mut Opcodes, shape: u16, rect: Rect| {
            if std::mem::replace(&mut recording.rect, rect) == rect {
                opcodes.start(shape + opcode::SAME + verb as u16);
            } else {
                opcodes.start(shape + verb as u16).with(rect);
            }
        };
        match shape {
            Shape::Rect(rect) => in_rect(opcodes, opcode::RECT, rect),
            Shape::Oval(rect) => in_rect(opcodes, opcode::OVAL, rect),
            Shape::RoundRect(rect, width, height) => {
                opcodes.set(opcode::OVAL_SIZE, &mut recording.oval_size, Point::new(width, height));
                in_rect(opcodes, opcode::ROUND_RECT, rect);
            }
            Shape::Arc(rect, start, arc) => {
                in_rect(opcodes, opcode::ARC, rect);
                opcodes.with(start).with(arc);
            }
            Shape::Poly(polygon) => {
                let header = mac.deref(polygon);
                let bytes = mac.read_bytes(header, mac.read(header.size()).into());
                opcodes.start(opcode::POLY + verb as u16).with_bytes(&bytes);
            }
            Shape::Rgn(region) => {
                _ = opcodes.start(opcode::RGN + verb as u16).with_bytes(&rgn_bytes(mac, region))
            }
        }
    })
}

/// Records up to 255 characters at the pen, if a picture is open. `StdText` calls this before it draws.
pub(crate) fn record_text(
    mac: &mut Mac,
    text: &[u8],
    numerator: Point,
    denominator: Point,
) -> Trap {
    record(mac, |_, opcodes, recording, port| {
        let recorded = &mut recording.port;
        opcodes.set(opcode::TEXT_FONT, &mut recorded.tx_font, port.tx_font);
        opcodes.set(opcode::TEXT_FACE, &mut recorded.tx_face, port.tx_face);
        opcodes.set(opcode::TEXT_MODE, &mut recorded.tx_mode, port.tx_mode);
        opcodes.set(opcode::TEXT_SIZE, &mut recorded.tx_size, port.tx_size);
        opcodes.set(opcode::SPACE_EXTRA, &mut recorded.sp_extra, port.sp_extra);
        if (recording.numerator, recording.denominator) != (numerator, denominator) {
            (recording.numerator, recording.denominator) = (numerator, denominator);
            opcodes.start(opcode::TEXT_RATIO).with(numerator).with(denominator);
        }
        let step = port.pn_loc - std::mem::replace(&mut recording.text_location, port.pn_loc);
        match (u8::try_from(step.h), u8::try_from(step.v)) {
            (Ok(dh), Ok(0)) => opcodes.start(opcode::TEXT + opcode::BY_DH).with(dh),
            (Ok(0), Ok(dv)) => opcodes.start(opcode::TEXT + opcode::BY_DV).with(dv),
            (Ok(dh), Ok(dv)) => {
                opcodes.start(opcode::TEXT + opcode::BY_DH + opcode::BY_DV).with(dh).with(dv)
            }
            _ => opcodes.start(opcode::TEXT).with(port.pn_loc),
        };
        opcodes.with_bytes(&Str255::new(text).to_bytes());
    })
}

/// The opcode for a transfer of bits, with just the bytes that it uses, if a picture is open.
pub(in crate::quickdraw) fn bits_opcode(
    mac: &mut Mac,
    source: BitMap,
    transfer: Transfer,
    mask: RgnHandle,
) -> Option<Opcodes> {
    open_recording(mac)?;
    let used = transfer.from.intersection(source.drawable());
    let image = source.image(mac.memory(), used);
    let row_bytes = usize::from(used.right.abs_diff(used.left)).div_ceil(16) * 2;
    let packed = row_bytes >= opcode::SHORTEST_PACKED_ROW;

    let mut opcodes = Opcodes::default();
    opcodes.start(
        opcode::BITS
            + u16::from(packed) * opcode::PACKED
            + u16::from(!mask.is_nil()) * opcode::MASKED,
    );
    opcodes
        .with(row_bytes as i16)
        .with(used)
        .with(transfer.from)
        .with(transfer.to)
        .with(transfer.mode);
    if !mask.is_nil() {
        opcodes.with_bytes(&rgn_bytes(mac, mask));
    }
    let rows = image.to_bytes(row_bytes);
    mac.charge(Work::PackedByte, rows.len());
    if !packed {
        opcodes.with_bytes(&rows);
        return Some(opcodes);
    }
    for row in rows.chunks(row_bytes).map(packing::pack) {
        let length = (row.len() as u16).to_be_bytes();
        opcodes
            .with_bytes(&length[usize::from(row_bytes <= opcode::LONGEST_BYTE_COUNTED_ROW)..])
            .with_bytes(&row);
    }
    Some(opcodes)
}

pub(in crate::quickdraw) fn record_bits(mac: &mut Mac, bits: &Opcodes) -> Trap {
    record(mac, |_, opcodes, _, _| _ = opcodes.with_bytes(&bits.0))
}
