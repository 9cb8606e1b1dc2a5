//! The calls on volumes and working directories.

use super::{named_item, nth};
use crate::devices::{self, IoRequest, IoStatus, Request};
use crate::files::forks::OpenFork;
use crate::files::names::split_volume;
use crate::files::volumes::{self, Vcb, WorkingDirectory, folder_of};
use crate::files::{
    DIRECTORY_NOT_FOUND, FILE_BUSY, Item, NO_SUCH_VOLUME, children, default_folder, drive_of,
    entries, node, open_working_directory, roots, save,
};
use crate::prelude::*;

traps! {
    0xA007 GetVolInfo(request: A0<Ptr<VolumeRequest>>, word: D1<TrapWord>) -> IoStatus => get_vol_info;
    0xA060/11 SetVolInfo(request: A0<Ptr<VolumeRequest>>) -> IoStatus => set_vol_info;
    0xA060/0x30 GetVolParms(request: A0<Ptr<IoRequest>>) -> IoStatus => get_vol_parms;
    0xA014 GetVol(request: A0<Ptr<DirectoryRequest>>, word: D1<TrapWord>) -> IoStatus => get_vol;
    0xA015 SetVol(request: A0<Ptr<DirectoryRequest>>, word: D1<TrapWord>) -> IoStatus => set_vol;
    0xA013 FlushVol(request: A0<Ptr<Request>>) -> IoStatus => flush_vol;
    // A hard disk stays where it is, and comes back on line as soon as it is needed.
    0xA017 Eject(request: A0<Ptr<Request>>) -> IoStatus => flush_vol;
    0xA035 OffLine(request: A0<Ptr<Request>>) -> IoStatus => flush_vol;
    0xA00E UnmountVol(request: A0<Ptr<Request>>) -> IoStatus => unmount_vol;
    0xA00F MountVol(request: A0<Ptr<Request>>) -> IoStatus => mount_vol;

    0xA060/1 OpenWD(request: A0<Ptr<DirectoryRequest>>) -> IoStatus => open_wd;
    0xA060/2 CloseWD(request: A0<Ptr<Request>>) -> IoStatus => close_wd;
    0xA060/7 GetWDInfo(request: A0<Ptr<DirectoryRequest>>) -> IoStatus => get_wd_info;

    // These are for file servers and the Finder's database, and `GetVolParms` offers neither.
    0xA060/0x20 DTGetPath() -> IoStatus => unsupported;
    0xA060/0x21 DTCloseDown() -> IoStatus => unsupported;
    0xA060/0x22 DTAddIcon() -> IoStatus => unsupported;
    0xA060/0x23 DTGetIcon() -> IoStatus => unsupported;
    0xA060/0x24 DTGetIconInfo() -> IoStatus => unsupported;
    0xA060/0x25 DTAddAPPL() -> IoStatus => unsupported;
    0xA060/0x26 DTRemoveAPPL() -> IoStatus => unsupported;
    0xA060/0x27 DTGetAPPL() -> IoStatus => unsupported;
    0xA060/0x28 DTSetComment() -> IoStatus => unsupported;
    0xA060/0x29 DTRemoveComment() -> IoStatus => unsupported;
    0xA060/0x2A DTGetComment() -> IoStatus => unsupported;
    0xA060/0x2B DTFlush() -> IoStatus => unsupported;
    0xA060/0x2C DTReset() -> IoStatus => unsupported;
    0xA060/0x2D DTGetInfo() -> IoStatus => unsupported;
    0xA060/0x2F DTDelete() -> IoStatus => unsupported;
    0xA060/0x60 GetForeignPrivs() -> IoStatus => unsupported;
    0xA060/0x61 SetForeignPrivs() -> IoStatus => unsupported;
    0xA060/0x2E DTOpenInform() -> IoStatus => unsupported;
    0xA060/0x31 GetLogInInfo() -> IoStatus => unsupported;
    0xA060/0x32 GetDirAccess() -> IoStatus => unsupported;
    0xA060/0x33 SetDirAccess() -> IoStatus => unsupported;
    0xA060/0x34 MapID() -> IoStatus => unsupported;
    0xA060/0x35 MapName() -> IoStatus => unsupported;
    0xA060/0x36 CopyFile() -> IoStatus => unsupported;
    0xA060/0x37 MoveRename() -> IoStatus => unsupported;
    0xA060/0x38 OpenDeny() -> IoStatus => unsupported;
    0xA060/0x39 OpenRFDeny() -> IoStatus => unsupported;
    0xA060/0x3F GetVolMountInfoSize() -> IoStatus => unsupported;
    0xA060/0x40 GetVolMountInfo() -> IoStatus => unsupported;
    0xA060/0x41 VolumeMount() -> IoStatus => unsupported;
}

record! {
    /// `VolumeParam`.
    #[derive(Default)]
    struct VolumeRequest: 64 {
        header: Request,
        filler: u32,
        index: i16,
        created: u32,
        modified: u32,
        attributes: u16,
        files: u16,
        bitmap_start: u16,
        next_allocation: u16,
        blocks: u16,
        block_size: u32,
        clump_size: u32,
        first_block: u16,
        next_id: u32,
        free_blocks: u16,
    }

    /// What `HVolumeParam` adds.
    #[derive(Default)]
    struct MoreVolumeInfo: 58 {
        signature: u16,
        drive: i16,
        driver: i16,
        file_system: i16,
        backed_up: u32,
        backup_number: u16,
        write_count: u32,
        file_count: u32,
        folder_count: u32,
        finder_info: [u32; 8],
    }

    /// `WDPBRec`.
    #[derive(Default)]
    struct DirectoryRequest: 52 {
        header: Request,
        filler: u16,
        index: i16,
        owner: u32,
        real_volume: i16,
        more_filler: [u16; 7],
        folder: u32,
    }
}

const ALREADY_MOUNTED: OsErr = OsErr(-55);

fn unsupported(_: &Mac) -> Trap {
    Err(OsErr::PARAMETER.into())
}

/// The volume in a request's name, or else the folder that its number stands for.
fn named_volume(mac: &Mac, request: Ptr<Request>) -> Trap<Item> {
    match split_volume(mac, &request.read_name(mac))? {
        Some((root, _)) => Ok(root),
        None => folder_of(mac, mac.read(request.volume())),
    }
}

fn write_volume_name(mac: &mut Mac, request: Ptr<Request>, item: Item) -> Trap {
    request.write_name(mac, &node(mac, Item::root_of(item.volume))?.file.name.clone());
    Ok(())
}

fn get_vol_info(mac: &mut Mac, request: Ptr<VolumeRequest>, word: TrapWord) -> Trap {
    let (old, is_hierarchical) = (mac.read(request), word.has_bit(9));
    let folder = match old.index {
        1.. => nth(roots(mac), old.index).ok_or(NO_SUCH_VOLUME)?,
        0 => folder_of(mac, old.header.volume)?,
        ..0 => named_volume(mac, request.header())?,
    };
    volumes::refresh(mac, Item::root_of(folder.volume))?;
    let vcb = mac.read(volumes::vcb(mac, folder));
    // To a flat call, a working directory is a volume.
    let volume = match old.header.volume {
        _ if is_hierarchical || folder.is_root() => folder.volume_ref(),
        0 => volumes::default_ref_num(mac),
        directory => directory,
    };
    let new = VolumeRequest {
        header: Request { volume, ..old.header.clone() },
        created: vcb.created,
        modified: vcb.modified,
        attributes: vcb.attributes,
        files: children(mac, folder).filter(|(_, node)| !node.is_folder()).count() as u16,
        bitmap_start: vcb.bitmap_start,
        next_allocation: vcb.next_allocation,
        blocks: vcb.blocks,
        block_size: vcb.block_size,
        clump_size: vcb.clump_size,
        first_block: vcb.first_block,
        next_id: vcb.next_id,
        free_blocks: vcb.free_blocks,
        ..old
    };
    mac.write(request, new);
    if is_hierarchical {
        mac.write(request.after(), MoreVolumeInfo::from(vcb));
    }
    write_volume_name(mac, request.header(), folder)
}

impl From<Vcb> for MoreVolumeInfo {
    fn from(vcb: Vcb) -> Self {
        Self {
            signature: vcb.signature,
            drive: vcb.drive,
            driver: vcb.driver,
            file_system: vcb.file_system,
            backed_up: vcb.backed_up,
            backup_number: vcb.backup_number,
            write_count: vcb.write_count,
            file_count: vcb.file_count,
            folder_count: vcb.folder_count,
            finder_info: vcb.finder_info,
        }
    }
}

fn set_vol_info(mac: &mut Mac, request: Ptr<VolumeRequest>) -> Trap {
    let VolumeRequest { header, created, modified, clump_size, .. } = mac.read(request);
    let MoreVolumeInfo { backed_up, backup_number, finder_info, .. } = mac.read(request.after());
    let root = Item::root_of(folder_of(mac, header.volume)?.volume);
    if !header.name.is_nil() {
        entries::rename(mac, root, &mac.read(header.name))?;
    }
    mac.update(volumes::vcb(mac, root), |old| Vcb {
        created,
        modified,
        clump_size,
        backed_up,
        backup_number,
        finder_info,
        ..old
    });
    Ok(())
}

fn get_vol_parms(mac: &mut Mac, request: Ptr<IoRequest>) -> Trap {
    const VERSION: u16 = 2;
    const HAS_CAT_SEARCH: u32 = 1 << 7;
    const HAS_FILE_IDS: u32 = 1 << 6;
    const SIZE: i32 = 20;

    named_volume(mac, request.header())?;
    let mut parameters =
        [&VERSION.to_be_bytes()[..], &(HAS_CAT_SEARCH | HAS_FILE_IDS).to_be_bytes()].concat();
    parameters.resize(mac.read(request.requested()).clamp(0, SIZE) as usize, 0);
    mac.write_bytes(mac.read(request.buffer()), &parameters);
    mac.write(request.actual(), parameters.len() as i32);
    Ok(())
}

fn write_directory(mac: &mut Mac, request: Ptr<DirectoryRequest>, directory: WorkingDirectory) {
    mac.write(request.owner(), directory.owner);
    mac.write(request.real_volume(), directory.folder.volume_ref());
    mac.write(request.folder(), directory.folder.id);
}

/// A number as a working directory. A volume's stands for its top folder.
fn as_directory(mac: &Mac, ref_num: i16) -> Trap<WorkingDirectory> {
    let (folder, ref_num) = (
        folder_of(mac, ref_num)?,
        if ref_num == 0 { volumes::default_ref_num(mac) } else { ref_num },
    );
    let owner = volumes::working_directory(mac, ref_num).map_or(0, |directory| directory.owner);
    Ok(WorkingDirectory { ref_num, folder, owner })
}

fn get_vol(mac: &mut Mac, request: Ptr<DirectoryRequest>, word: TrapWord) -> Trap {
    let default = as_directory(mac, 0)?;
    mac.write(request.header().volume(), default.ref_num);
    if word.has_bit(9) {
        write_directory(mac, request, default);
        return write_volume_name(mac, request.header(), default.folder);
    }
    let named = folder_of(mac, default.ref_num)?;
    request.header().write_name(mac, &node(mac, named)?.file.name.clone());
    Ok(())
}

fn named_folder(mac: &Mac, request: Ptr<DirectoryRequest>) -> Trap<Item> {
    let item = named_item(mac, request, mac.read(request.folder()))?;
    Ok(node(mac, item)?.is_folder().then_some(item).ok_or(DIRECTORY_NOT_FOUND)?)
}

fn set_vol(mac: &mut Mac, request: Ptr<DirectoryRequest>, word: TrapWord) -> Trap {
    let number = mac.read(request.header().volume());
    let folder = if word.has_bit(9) {
        named_folder(mac, request)?
    } else {
        named_volume(mac, request.header())?
    };
    let ref_num = match as_directory(mac, number) {
        Ok(directory) if directory.folder == folder && !folder.is_root() => directory.ref_num,
        _ => folder.volume_ref(),
    };
    volumes::set_default(mac, folder, ref_num);
    Ok(())
}

fn flush_vol(mac: &mut Mac, request: Ptr<Request>) -> Trap {
    named_volume(mac, request)?;
    save(mac);
    Ok(())
}

fn unmount_vol(mac: &mut Mac, request: Ptr<Request>) -> Trap {
    let root = Item::root_of(named_volume(mac, request)?.volume);
    if OpenFork::all(mac).any(|open| open.file.volume == root.volume) {
        return Err(FILE_BUSY.into());
    }
    volumes::detach(mac, root)
}

fn mount_vol(mac: &mut Mac, request: Ptr<Request>) -> Trap {
    const NOT_A_MAC_DISK: OsErr = OsErr(-57);
    let drive = mac.read(request.volume());
    devices::verify_disk(mac, drive)?;
    let mut disks = (0..=u8::MAX).map(Item::root_of).filter(|&root| node(mac, root).is_ok());
    let root = disks.find(|&root| drive_of(root) == drive).ok_or(NOT_A_MAC_DISK)?;
    if roots(mac).any(|mounted| mounted == root) {
        return Err(ALREADY_MOUNTED.into());
    }
    mac.write(request.volume(), root.volume_ref());
    volumes::attach(mac, root)
}

fn open_wd(mac: &mut Mac, request: Ptr<DirectoryRequest>) -> Trap {
    let ref_num =
        open_working_directory(mac, named_folder(mac, request)?, mac.read(request.owner()))?;
    mac.write(request.header().volume(), ref_num);
    Ok(())
}

fn close_wd(mac: &mut Mac, request: Ptr<Request>) -> Trap {
    let ref_num = mac.read(request.volume());
    let folder = folder_of(mac, ref_num)?;
    mac.state.files.volumes.working_directories.retain(|directory| directory.ref_num != ref_num);
    if ref_num == volumes::default_ref_num(mac) {
        volumes::set_default(mac, default_folder(mac), folder.volume_ref());
    }
    Ok(())
}

fn get_wd_info(mac: &mut Mac, request: Ptr<DirectoryRequest>) -> Trap {
    let DirectoryRequest { header, index, owner, .. } = mac.read(request);
    let directory = if index <= 0 {
        as_directory(mac, header.volume)?
    } else {
        let only = if header.volume == 0 { None } else { Some(folder_of(mac, header.volume)?) };
        let listed = mac.state.files.volumes.working_directories.iter().filter(|directory| {
            only.is_none_or(|only| only.volume == directory.folder.volume)
                && [0, directory.owner].contains(&owner)
        });
        let directory = *nth(listed, index).ok_or(NO_SUCH_VOLUME)?;
        mac.write(request.header().volume(), directory.ref_num);
        directory
    };
    write_directory(mac, request, directory);
    write_volume_name(mac, request.header(), directory.folder)
}
