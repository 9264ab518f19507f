//! Damage that the checksum does not show, because it was there before that was worked out.

use std::io::Read;
use std::sync::LazyLock;

use lz4_flex::frame::FrameDecoder;
use proptest::prelude::*;
use proptest::sample::Index;

use super::container::Sections;
use super::{Unrestorable, import};

/// The header and the three tracks of each stored file.
static FILES: LazyLock<Vec<[Vec<u8>; 4]>> = LazyLock::new(|| {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored");
    let paths = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let files = paths.filter_map(|entry| std::fs::read(entry.path()).ok());
    let sections_of = |bytes: Vec<u8>| {
        let mut sections =
            Sections(FrameDecoder::new(bytes.strip_prefix(b"terrars snapshot\x01\0\0\0")?));
        Some([(); 4].map(|()| sections.take().unwrap()))
    };
    files.filter_map(sections_of).collect()
});

fn frame(sections: &[Vec<u8>]) -> impl Read + use<> {
    let framed = |section: &Vec<u8>| [&(section.len() as u64).to_le_bytes()[..], section].concat();
    std::io::Cursor::new(sections.iter().flat_map(framed).collect::<Vec<_>>())
}

/// Why a file is refused that has some number of objects, and these tracks.
fn refusal(objects: u32, shapes: &[u8], contents: &[u8]) -> String {
    let header = format!(r#"{{"objects": {objects}, "sites": {{}}, "folder": "/", "value": 4}}"#);
    let sections = [header.into_bytes(), shapes.to_vec(), contents.to_vec(), Vec::new()];
    import(frame(&sections)).unwrap_err().to_string()
}

#[test]
fn sizes_that_a_file_only_claims_are_refused() {
    // A word is 0 and an object, or 1 and twice a whole number. These five bytes are 2^32 - 2.
    let huge = [0xfe, 0xff, 0xff, 0xff, 0x0f];
    let table = |length: &[u8], border: &[u8]| [&[1, 6, 1], length, &[1, 0, 1], border].concat();
    assert_eq!(refusal(u32::MAX, &table(&[0], &[0]), &[0, 1]), "a value is cut short");
    assert_eq!(refusal(4, &table(&huge, &[0]), &[0, 1]), "a value is cut short");
    assert_eq!(refusal(4, &table(&[0], &huge), &[0, 1]), "a table is longer than its contents");
    assert_eq!(refusal(4, &[&[1, 10, 8][..], &huge].concat(), &[]), "a value is cut short");
    assert!(refusal(4, &table(&[0], &[0]), &[0, 5]).contains("an object that it does not hold"));

    let collections = [&[1, 12, 2, 1, 1][..], &[7, 1].repeat(100_000)].concat();
    assert_eq!(refusal(4, &collections, &[]), "its shapes nest too deep");
}

#[test]
fn every_stored_file_but_the_unrestorable_one_is_imported_whole() {
    assert!(FILES.len() > 50);
    let results = FILES.iter().map(|sections| import(frame(sections)));
    let (imported, refused): (Vec<_>, Vec<_>) = results.partition(Result::is_ok);
    // That is `rare/ownerless_metatable.ck`.
    assert!(matches!(&refused[..], [Err(error)] if error.is::<Unrestorable>()));
    for snapshot in imported {
        let graph = snapshot.unwrap().graph;
        let lost = crate::data::snapshot::Node::Text(b"LostFunction".to_vec());
        assert!(!graph.nodes.contains(&lost));
    }
}

proptest! {
    #![proptest_config(crate::engine::seeded(600))]

    /// Small bytes mostly leave a track readable, and give a field another object or number.
    #[test]
    fn a_damaged_file_is_refused_or_stays_small(
        file: Index,
        edits in prop::collection::vec((0..4_usize, any::<Index>(), 0..=255_u8, any::<bool>()), 1..4),
    ) {
        let mut sections = file.get(&FILES).clone();
        for (section, at, byte, keeps_length) in edits {
            let old = at.get_mut(&mut sections[section]);
            *old = if keeps_length { *old & 0x80 | byte & 0x7f } else { byte };
        }
        if let Ok(snapshot) = import(frame(&sections)) {
            prop_assert!(snapshot.graph.nodes.len() < sections.concat().len());
        }
    }
}
