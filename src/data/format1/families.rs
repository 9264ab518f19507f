//! The metatables that were made for one *family*: the cells of a space, the living or the dead of
//! a Society, or the heirs of an Agent. Unlike those with a name, they are in the file.
//!
//! Their `__index` tells the importer what the members inherit. Where the model has replaced it, it
//! is put back, or made again if the model did not keep it.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::heap::{Heap, Packed};
use super::marks::{self, AGENT_GETTERS, CELL_GETTERS};
use super::names;
use super::value::Old;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Cells,
    Living,
    Dead,
    Heirs,
}

/// A kind, and the site, Society or Agent that has the family.
type Family = (Kind, Packed);

#[derive(Default)]
pub struct Families {
    pub metatables: FxHashSet<Packed>,
    /// The metatables of the families of agents, by their `__index`.
    pub of_agents: FxHashMap<Packed, Packed>,
    /// For each cell of a space and each agent in its Society, the metatable that it was made with.
    pub firsts: FxHashMap<Packed, Packed>,
    /// A metatable, a key, and what the model has set there.
    pub changes: Vec<[Packed; 3]>,
}

fn is_of_api(function: Old) -> bool {
    let is_inner = !function.name().is_empty() && names::public(function).is_none();
    is_inner || function.site().is_some_and(|site| site.module.is_some())
}

/// What the model has put in a metatable of the API or a copy of one, apart from an `__index`.
fn additions(meta: Old<'_>) -> impl Iterator<Item = (Old<'_>, Old<'_>)> {
    meta.pairs()
        .filter(|&(key, value)| !key.is_private() && !key.is_among("__index") && !is_of_api(value))
}

/// Whether a table has only what the API puts in a metatable.
pub fn is_untouched(meta: Old) -> bool {
    meta.get("object_").is_true() && additions(meta).next().is_none()
}

/// The family that an `__index` was made for.
fn served_by(index: Old) -> Option<Family> {
    if index.statement().0 != "base.object" {
        return None;
    }
    let class = index.upvalue("class");
    let kind = if class.get("dead_").is_true() { Kind::Dead } else { Kind::Living };
    let owners = [(Kind::Cells, "site_"), (Kind::Heirs, "base_"), (kind, "parent")];
    owners.into_iter().find_map(|(kind, key)| Some((kind, class.get(key).some()?.word)))
}

/// The family that a table has, with its metatable. A site did not keep that.
fn owned_by(owner: Old) -> Option<(Family, Option<Packed>)> {
    let (heirs, grave) = (owner.get("heirs_"), owner.get("grave_"));
    if owner.get("grid").engine().is_some() && owner.get("layers").is_table() {
        Some(((Kind::Cells, owner.word), None))
    } else if heirs.is_table() {
        let kind = if owner.get("roster_").is_true() { Kind::Living } else { Kind::Heirs };
        Some(((kind, owner.word), Some(heirs.word)))
    } else {
        grave.is_table().then(|| ((Kind::Dead, owner.get("parent").word), Some(grave.word)))
    }
}

/// The members that were made for a family, without those that were added to it.
fn natives((kind, owner): Family, heap: &Heap) -> impl Iterator<Item = Old<'_>> {
    let owner = heap.value(owner);
    let (list, newcomers_key) = match kind {
        Kind::Cells => (owner.get("cells"), "site_"),
        Kind::Living => (owner.get("roster_").get("list"), "parent"),
        Kind::Dead | Kind::Heirs => (owner.nil(), ""),
    };
    list.items().filter(move |member| !member.get(newcomers_key).is_table())
}

/// The metatable of a space's cells. A changed one looks like a copy, so the commonest is taken.
fn shared_by_cells(family: Family, heap: &Heap) -> Option<Packed> {
    let mut counts = BTreeMap::new();
    for id in natives(family, heap).filter_map(|cell| cell.meta().id()) {
        *counts.entry(id).or_insert(0_usize) += 1;
    }
    let rank = |(id, count)| {
        let meta = heap.object(id);
        let served = served_by(meta.get("__index"));
        let is_possible = meta.get("rawset_").is_true() && served.is_none_or(|it| it == family);
        is_possible.then(|| (served.is_some() && is_untouched(meta), count, id))
    };
    counts.into_iter().filter_map(rank).max().map(|(_, _, id)| Packed::object(id))
}

/// An `__index` in place of one that is not in the file. Nothing can call that any more, so this
/// need only tell whose the members are.
fn new_index((kind, owner): Family, space: Packed, heap: &mut Heap) -> Packed {
    let class = match kind {
        Kind::Cells => heap.add_table(Packed::NIL, &[("site_", owner), ("parent", space)]),
        Kind::Living => heap.value(owner).get("instance").word,
        Kind::Dead => heap.add_table(Packed::NIL, &[("dead_", Packed::TRUE), ("parent", owner)]),
        Kind::Heirs => heap.add_table(Packed::NIL, &[("base_", owner)]),
    };
    heap.add_index(class, if kind == Kind::Cells { CELL_GETTERS } else { AGENT_GETTERS })
}

/// Finds the families, and gives each one's metatable the API's `__index` back.
pub fn restore(heap: &mut Heap) -> Families {
    let (mut owned, mut indexes, mut spaces) = (vec![], FxHashMap::default(), FxHashMap::default());
    for old in heap.all() {
        indexes.extend(served_by(old).map(|family| (family, old.word)));
        owned.extend(owned_by(old));
        if marks::has_all(old, marks::OF_SPACE) {
            spaces.insert(old.get("site_").word, old.word);
        }
    }
    let mut found = Families::default();
    for (family, meta) in owned {
        let space = spaces.get(&family.1).copied().unwrap_or(Packed::NIL);
        let index = indexes.get(&family).copied().unwrap_or_else(|| new_index(family, space, heap));
        let meta = meta.or_else(|| shared_by_cells(family, heap));
        let meta = meta.filter(|meta| !found.metatables.contains(meta));
        let meta = meta.unwrap_or_else(|| heap.add_metatable(index));
        found.metatables.insert(meta);
        found.of_agents.extend((family.0 != Kind::Cells).then_some((index, meta)));
        found.firsts.extend(natives(family, heap).map(|member| (member.word, meta)));

        let old = heap.value(meta);
        found.changes.extend(additions(old).map(|(key, value)| [meta, key.word, value.word]));
        let present = old.get("__index").word;
        if present != index {
            found.changes.push([meta, heap.add_text("__index"), present]);
            heap.set(meta, "__index", index);
        }
    }
    found
}
