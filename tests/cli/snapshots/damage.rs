//! A file that is wrong inside, though its checksum is right, gets a message.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

const NUMBERS: [f64; 9] = [-1.0, 0.0, 0.5, 2.0, 1e3, 2e9, 1e300, f64::INFINITY, f64::NAN];

/// Makes one random change in a node or in the header.
fn spoil(contents: &mut Snapshot, random: &mut Xoshiro256PlusPlus) {
    let nodes = &mut contents.graph.nodes;
    let count = nodes.len();
    let stray = match random.random_range(0..6) {
        0 => Value::Nil,
        1 => Value::Boolean(random.random()),
        2 | 3 => Value::Number(*NUMBERS.choose(random).unwrap()),
        _ => Value::Node(random.random_range(1..=count as u32 + 1)),
    };
    // Blocks are few, and matter most.
    let wanted = *[
        kind::BLOCK,
        kind::BLOCK,
        kind::RECORD,
        kind::RECORD,
        kind::TABLE,
        kind::FUNCTION,
        kind::TEXT,
        0,
    ]
    .choose(random)
    .unwrap();
    let candidates: Vec<_> = (0..count).filter(|&at| nodes[at].kind() == wanted).collect();
    match candidates.choose(random).map(|&at| &mut nodes[at]) {
        Some(Node::Values(_, values)) => {
            let at = random.random_range(0..values.len());
            values[at] = stray;
        }
        Some(Node::Text(bytes) | Node::Block { bytes, .. }) if !bytes.is_empty() => {
            let at = random.random_range(0..bytes.len());
            match random.random_range(0..4) {
                0 => bytes.truncate(at),
                1 => bytes[at] = 0xff,
                _ => bytes[at] ^= 1 << random.random_range(0..8),
            }
        }
        _ => {
            let mut part = &mut contents.header;
            while part.as_object().is_some_and(|map| !map.is_empty()) && random.random_bool(0.9) {
                let map = part.as_object_mut().unwrap();
                let at = random.random_range(0..map.len());
                part = map.values_mut().nth(at).unwrap();
                if part.get(0).is_some() {
                    part = &mut part[0];
                }
            }
            let strays = serde_json::json!([null, -1, 1e18, "", [], {"a": 1}, true]);
            *part = strays.as_array().unwrap().choose(random).unwrap().clone();
        }
    }
}

/// How many spoilt copies of each file to try. `SPOILT` asks for more.
fn copies(default: usize) -> usize {
    std::env::var("SPOILT").map_or(default, |count| count.parse().unwrap())
}

/// Opens each file and uses what it holds. An error of the model's is fine there; an end of the process is not.
const USE_ALL: &str = "for file in io.lines('files') do
    io.stderr:write(file, '\\n')
    local opened, it = pcall(open, file)
    if not opened then
        assert(it:find(file, 1, true), it)
    elseif isTable(it) then
        for name in ('synchronize execute rebuild update sample getEvents getNeighborhood getCell sum'):gmatch('%S+') do
            pcall(function() it[name](it) end)
        end
        pcall(function() it:run(3) end)
        pcall(function() it:save('picture.svg') end)
        pcall(vardump, it)
    end
end
print('all')";

#[test]
fn a_spoilt_trs_file_is_refused_by_name_or_is_harmless() {
    let (folder, mut random) = (written_by(None), Xoshiro256PlusPlus::seed_from_u64(15));
    let mut files = String::new();
    for name in snapshots_in(&folder).iter().filter(|name| name.ends_with("_year0.trs")) {
        let whole = snapshot::read(&folder.path(name)).unwrap();
        for copy in 0..copies(12) {
            let (mut spoilt, name) = (whole.clone(), format!("{name}.{copy}.trs"));
            spoil(&mut spoilt, &mut random);
            snapshot::write(&folder.path(&name), &spoilt).unwrap();
            files += &format!("{name}\n");
        }
    }
    folder.write("files", files);
    // The stored functions are found by their text, so this script needs theirs.
    let definitions = &TYPES[..TYPES.find("forEachOrderedElement(TYPES").unwrap()];
    folder.write("types.lua", format!("{definitions}{SAVE_AND_OPEN}{USE_ALL}"));
    let ran = folder.terrars("run types.lua --out none --quiet");
    let last: Vec<_> = ran.err.lines().rev().take(12).collect();
    assert!(
        ran.status == 0 && ran.out.ends_with("all\n") && !ran.err.contains("panicked"),
        "{last:#?}"
    );
}

#[test]
fn a_spoilt_checkpoint_never_crashes() {
    let (folder, mut random) = (written_by(None), Xoshiro256PlusPlus::seed_from_u64(16));
    let whole = snapshot::read(&folder.path("model.ck")).unwrap();
    for copy in 0..copies(30) {
        let mut spoilt = whole.clone();
        spoil(&mut spoilt, &mut random);
        snapshot::write(&folder.path("spoilt.ck"), &spoilt).unwrap();
        let ran = folder.terrars("run model.lua --resume spoilt.ck --out none");
        let is_clean =
            ["panicked", "private field", "memory"].iter().all(|word| !ran.err.contains(word));
        assert!(ran.status <= 2 && is_clean, "copy {copy}: {}", ran.err);
    }
}

#[test]
fn a_refusal_by_the_engine_names_the_file() {
    let chart = "local chart = Chart{target = Cell{v = 1}} chart:update(1) save(chart)";
    let folder = Folder::with(format!("{SAVE_AND_OPEN}{chart}"));
    folder.terrars("run model.lua --out none").output();
    edit(&folder.path("x_year0.trs"), |contents| {
        let row = Node::Text([1.0_f64; 2].map(f64::to_le_bytes).concat());
        *contents.graph.nodes.iter_mut().find(|node| **node == row).unwrap() =
            Node::Text(vec![0; 8]);
    });
    folder.write("model.lua", format!("{SAVE_AND_OPEN}open()"));
    folder.terrars("run model.lua").says(1, &["x_year0.trs", "do not fill its rows"]);
}

#[test]
fn what_a_newer_terrars_has_written_is_named() {
    let folder = Folder::with(format!("{SAVE_AND_OPEN}save{{Timer(), math.floor}}"));
    folder.write("open.lua", format!("{SAVE_AND_OPEN}open()"));
    let path = folder.path("x_year0.trs");
    let refuses = |change: &dyn Fn(), what: &str| {
        folder.terrars("run model.lua").output();
        change();
        folder
            .terrars("run open.lua")
            .says(1, &["x_year0.trs", what, "needs a newer terrars", "open.lua:1"]);
    };
    refuses(&|| replace_text(&path, "Timer", "Comet"), "a 'Comet'");
    refuses(&|| replace_text(&path, "math.floor", "math.comet"), "math.comet");
    let raise = |wanted: u8| {
        edit(&path, |contents| {
            match contents.graph.nodes.iter_mut().find(|node| node.kind() == wanted) {
                Some(Node::Block { version, .. }) => *version = 7,
                Some(Node::Values(_, values)) => values[1] = Value::Number(7.0),
                _ => unreachable!(),
            }
        })
    };
    refuses(&|| raise(kind::RECORD), "version 7 of 'Timer'");
    refuses(&|| raise(kind::BLOCK), "version 7 of 'queue'");
}
