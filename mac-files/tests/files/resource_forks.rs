use mac_files::{ResType, Resource, ResourceFork, ResourceForkError, mac_roman};

const TEXT: ResType = ResType::new(b"TEXT");

/// One purgeable resource, laid out as Inside Macintosh I-128 to I-131 draws it.
fn documented() -> (Resource, Vec<u8>) {
    let header = [256u32, 262, 6, 53].map(u32::to_be_bytes).concat();
    let fork = [
        &header[..],
        &[0; 240],
        b"\0\0\0\x02hi",
        &header,
        b"\0\0\0\0\0\0\0\0\0\x1C\0\x32",
        b"\0\0TEXT\0\0\0\x0A",
        b"\xFF\xFE\0\0\x20\0\0\0\0\0\0\0",
        b"\x02N\x8E",
    ];
    let resource = Resource {
        name: Some("Né".into()),
        attributes: 0x20,
        ..Resource::new(TEXT, -2, b"hi".to_vec())
    };
    (resource, fork.concat())
}

#[test]
fn the_documented_layout_is_read_and_written() {
    let (resource, bytes) = documented();
    assert_eq!(ResourceFork::parse(&bytes).unwrap().get(TEXT, -2), Some(&resource));
    assert_eq!(ResourceFork::from_iter([resource]).to_bytes().unwrap(), bytes);
}

#[test]
fn order_within_a_type_survives_writing() {
    let fork: ResourceFork = [(TEXT, 9), (ResType::CODE, 1), (TEXT, 3)]
        .into_iter()
        .map(|(kind, id)| Resource::new(kind, id, vec![]))
        .collect();
    let read = ResourceFork::parse(&fork.to_bytes().unwrap()).unwrap();
    assert_eq!(read.iter().map(|resource| resource.id).collect::<Vec<_>>(), [9, 3, 1]);
}

#[test]
fn an_empty_fork_and_an_empty_map_hold_nothing() {
    for bytes in [Vec::new(), ResourceFork::default().to_bytes().unwrap()] {
        assert_eq!(ResourceFork::parse(&bytes).unwrap().iter().count(), 0);
    }
}

#[test]
fn a_resource_outside_the_fork_is_listed_as_damaged() {
    let (_, mut bytes) = documented();
    bytes[256] = 0x7F;
    let fork = ResourceFork::parse(&bytes).unwrap();
    assert_eq!((fork.get(TEXT, -2), fork.damaged()), (None, &[(TEXT, -2)][..]));
}

#[test]
fn a_map_cut_short_is_an_error() {
    assert_eq!(ResourceFork::parse(&documented().1[..300]), Err(ResourceForkError::BadMap));
}

#[test]
fn data_past_a_three_byte_offset_does_not_fit() {
    let fork = ResourceFork::from_iter([
        Resource::new(TEXT, 1, vec![0; 1 << 24]),
        Resource::new(TEXT, 2, vec![]),
    ]);
    assert_eq!(fork.to_bytes(), Err(ResourceForkError::TooLarge));
}

#[test]
fn every_mac_roman_byte_survives_the_trip_through_text() {
    let bytes: Vec<u8> = (0..=255).collect();
    assert_eq!(mac_roman::encode(&mac_roman::decode(&bytes)), bytes);
    assert_eq!(mac_roman::encode("e\u{301}語"), b"\x8E?");
}
