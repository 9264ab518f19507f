//! The header of format 2, which follows from the old header alone.

use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use super::container::{Header, Site};

fn is_models(site: &Site) -> bool {
    site.module.is_none()
}

/// For each site, how many of the model's there are up to it.
pub fn function_positions(header: &Header) -> Vec<usize> {
    let count = |count: &mut usize, site| {
        *count += usize::from(is_models(site));
        Some(*count)
    };
    header.sites.iter().scan(0, count).collect()
}

/// The upvalues that the script's variables share, by their positions. Their Variables are the
/// first nodes, in this order, and the root is the next.
pub fn shared_upvalues(header: &Header) -> Vec<usize> {
    let mut positions: Vec<_> =
        header.shared.values().map(|&number| (number as usize).wrapping_sub(1)).collect();
    positions.sort_unstable();
    positions.dedup();
    positions
}

pub fn convert(header: &Header) -> Json {
    let (mut sources, mut functions, mut positions) = (vec![], vec![], FxHashMap::default());
    for site in header.sites.iter().filter(|site| is_models(site)) {
        let source = *positions.entry((&site.path, &site.digest)).or_insert_with(|| {
            let (path, digest) = (&site.path, &site.digest);
            sources.push(json!({
                "path": path, "digest": digest, "isMain": site.is_main, "isBeside": site.is_beside
            }));
            sources.len()
        });
        functions.push(json!({
            "source": source, "place": site.place, "text": site.text, "upvalues": site.upvalues
        }));
    }
    let upvalues = shared_upvalues(header);
    let node_of = |number: u32| upvalues.partition_point(|&position| position < number as usize);
    let shared = header.shared.iter().map(|(key, &number)| (key.clone(), node_of(number).into()));
    let mut new = json!({
        "root": upvalues.len() + 1,
        "folder": header.folder,
        "sources": sources,
        "functions": functions,
        "shared": Json::Object(shared.collect()),
    });
    for (key, value) in [("run", &header.run), ("simulation", &header.simulation)] {
        if let Some(value) = value {
            new[key] = value.clone();
        }
    }
    new
}
