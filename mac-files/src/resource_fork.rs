//! The resource fork's format (Inside Macintosh I-128).

use std::collections::BTreeMap;

use crate::bytes::BigEndian;
use crate::{ResType, mac_roman};

/// The header, and the room after it that the system and the application once used.
const DATA_START: usize = 256;
const HEADER: usize = 16;
// Offsets in the map, which starts with a copy of the header.
const MAP_ATTRIBUTES: usize = 22;
const TYPE_LIST: usize = 24;
const NAME_LIST: usize = 26;
const MAP_HEADER: usize = 28;
const TYPE_ENTRY: usize = 8;
const REFERENCE: usize = 12;
const NO_NAME: u16 = 0xFFFF;
/// A reference holds its data's offset in three bytes.
const MAX_DATA_OFFSET: usize = 0xFF_FFFF;

/// One resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource {
    /// Its type.
    pub kind: ResType,
    /// Its number within the type.
    pub id: i16,
    /// Its name, if it has one.
    pub name: Option<String>,
    /// Purgeable, locked, preload and the other attribute bits.
    pub attributes: u8,
    /// Its contents, as stored.
    pub data: Vec<u8>,
}

impl Resource {
    /// A resource with no name and no attributes.
    pub fn new(kind: ResType, id: i16, data: Vec<u8>) -> Self {
        Self { kind, id, name: None, attributes: 0, data }
    }
}

/// Why a resource fork could not be read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ResourceForkError {
    /// The map is missing, cut short, or not a map.
    #[error("the resource map is damaged or cut short")]
    BadMap,
    /// The format's 16-bit and 24-bit offsets do not reach.
    #[error("the resources do not fit in a resource fork")]
    TooLarge,
}

/// The resources of one file, in the order of its map, which `GetIndResource` shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ResourceFork {
    /// The map's attribute word.
    pub attributes: u16,
    resources: Vec<Resource>,
    damaged: Vec<(ResType, i16)>,
}

impl ResourceFork {
    /// Reads a fork. An empty one holds no resources.
    ///
    /// As on a Mac, the header's lengths are not trusted, and one bad resource does not spoil the
    /// rest: it is left out, and listed by [`damaged`](Self::damaged).
    pub fn parse(fork: &[u8]) -> Result<Self, ResourceForkError> {
        if fork.is_empty() {
            return Ok(Self::default());
        }
        Self::read_map(fork).ok_or(ResourceForkError::BadMap)
    }

    fn read_map(fork: &[u8]) -> Option<Self> {
        let data = fork.get(fork.size32_at(0)?..)?;
        let map_offset = fork.size32_at(4).filter(|&offset| offset >= HEADER)?;
        let map = fork.get(map_offset..)?;
        let types = map.get(map.size16_at(TYPE_LIST)?..)?;
        let names = map.get(map.size16_at(NAME_LIST)?..).unwrap_or_default();
        let mut parsed = Self { attributes: map.u16_at(MAP_ATTRIBUTES)?, ..Self::default() };

        // References may overlap, so a small fork could otherwise claim any amount of memory.
        let mut references_left = map.len().min(1 << 20) / REFERENCE;
        let mut bytes_left = fork.len().saturating_mul(4);
        // Counts are stored less one, so -1 is none.
        let count_at = |at| Some(usize::from(types.u16_at(at)?.wrapping_add(1)));
        for entry in (0..count_at(0)?).map(|index| 2 + index * TYPE_ENTRY) {
            let kind = ResType(types.array_at(entry)?);
            let count = count_at(entry + 4)?;
            references_left = references_left.checked_sub(count)?;
            let references = types.slice_at(types.size16_at(entry + 6)?, count * REFERENCE)?;
            for reference in references.chunks_exact(REFERENCE) {
                let id = reference.u16_at(0)?.cast_signed();
                let start = reference.size32_at(4)? & MAX_DATA_OFFSET;
                let contents =
                    data.size32_at(start).and_then(|size| data.slice_at(start + 4, size));
                let Some(contents) = contents else {
                    parsed.damaged.push((kind, id));
                    continue;
                };
                bytes_left = bytes_left.checked_sub(contents.len())?;
                let name = reference.u16_at(2).filter(|&offset| offset != NO_NAME);
                parsed.resources.push(Resource {
                    kind,
                    id,
                    name: name.and_then(|at| names.pascal_at(at.into())).map(mac_roman::decode),
                    attributes: reference.u8_at(4)?,
                    data: contents.to_vec(),
                });
            }
        }
        Some(parsed)
    }

    /// The resource with this type and number; the first, if the map lists two.
    pub fn get(&self, kind: ResType, id: i16) -> Option<&Resource> {
        self.iter().find(|resource| (resource.kind, resource.id) == (kind, id))
    }

    /// Every resource.
    pub fn iter(&self) -> std::slice::Iter<'_, Resource> {
        self.resources.iter()
    }

    /// The resources that the map lists, but whose data lies outside the fork.
    pub fn damaged(&self) -> &[(ResType, i16)] {
        &self.damaged
    }

    /// Adds a resource after the others.
    pub fn add(&mut self, resource: Resource) {
        self.resources.push(resource);
    }

    /// The fork as a file holds it. Names are cut to 255 characters.
    pub fn to_bytes(&self) -> Result<Vec<u8>, ResourceForkError> {
        let word = |value: usize| {
            u16::try_from(value).map(u16::to_be_bytes).or(Err(ResourceForkError::TooLarge))
        };
        let long = |value: usize| {
            u32::try_from(value).map(u32::to_be_bytes).or(Err(ResourceForkError::TooLarge))
        };
        let groups = self.by_type();
        let references_start = 2 + groups.len() * TYPE_ENTRY;
        let mut types = word(groups.len().checked_sub(1).unwrap_or(0xFFFF))?.to_vec();
        let (mut data, mut references, mut names) = (Vec::new(), Vec::new(), Vec::new());
        for group in groups {
            types.extend(group[0].kind.0);
            types.extend(word(group.len() - 1)?);
            types.extend(word(references_start + references.len())?);
            for resource in group {
                if data.len() > MAX_DATA_OFFSET {
                    return Err(ResourceForkError::TooLarge);
                }
                references.extend(resource.id.to_be_bytes());
                references.extend(word(if resource.name.is_some() {
                    names.len()
                } else {
                    NO_NAME.into()
                })?);
                references.extend(long(usize::from(resource.attributes) << 24 | data.len())?);
                references.extend([0; 4]);
                if let Some(name) = &resource.name {
                    let mut name = mac_roman::encode(name);
                    name.truncate(255);
                    names.push(name.len() as u8);
                    names.extend(name);
                }
                data.extend(long(resource.data.len())?);
                data.extend(&resource.data);
            }
        }

        let names_start = MAP_HEADER + types.len() + references.len();
        let header = [
            long(DATA_START)?,
            long(DATA_START + data.len())?,
            long(data.len())?,
            long(names_start + names.len())?,
        ]
        .concat();
        let mut fork = header.clone();
        fork.resize(DATA_START, 0);
        fork.extend(data);
        fork.extend(header);
        fork.extend([0; MAP_ATTRIBUTES - HEADER]);
        fork.extend(
            [self.attributes.to_be_bytes(), word(MAP_HEADER)?, word(names_start)?].concat(),
        );
        fork.extend([types, references, names].concat());
        Ok(fork)
    }

    /// The resources of each type, with types in order of first appearance.
    fn by_type(&self) -> Vec<Vec<&Resource>> {
        let mut groups: Vec<Vec<&Resource>> = Vec::new();
        let mut places = BTreeMap::new();
        for resource in self {
            let place = *places.entry(resource.kind).or_insert(groups.len());
            groups.resize_with(places.len(), Vec::new);
            groups[place].push(resource);
        }
        groups
    }
}

impl<'a> IntoIterator for &'a ResourceFork {
    type Item = &'a Resource;
    type IntoIter = std::slice::Iter<'a, Resource>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl FromIterator<Resource> for ResourceFork {
    fn from_iter<I: IntoIterator<Item = Resource>>(resources: I) -> Self {
        Self { resources: resources.into_iter().collect(), ..Self::default() }
    }
}
