//! The metatables of cells and agents that a model has kept, copied, changed or replaced.
//!
//! The rest of the importer knows an object by its metatable. So each cell and agent first gets
//! back the one that its space or Society gave it, and the model's is noted here.

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;

use super::heap::{Heap, Object, Packed};
use super::output::{List, Map, Output};
use super::value::Old;
use crate::data::snapshot::{Node, Value, kind};

#[derive(Default)]
pub struct Metatables {
    /// What the model has given each object in place of the API's metatable.
    replaced: FxHashMap<u32, Packed>,
    /// For each copy of a metatable of the API, the original.
    originals: FxHashMap<Packed, Packed>,
    /// For each metatable of the API and each of its metamethods, an object that has it.
    owners: FxHashMap<Packed, u32>,
    /// The metatables of the API in which the model has put a function.
    changed: Vec<Packed>,
}

fn is_of_model(function: Old) -> bool {
    function.site().is_some_and(|site| site.module.is_none())
}

fn is_untouched(meta: Old) -> bool {
    !meta.name().is_empty()
        || meta.get("object_").is_true() && !meta.others().any(|(_, entry)| is_of_model(entry))
}

/// The metamethods that the API has put in a metatable, with their keys.
fn metamethods(meta: Old<'_>) -> impl Iterator<Item = (Old<'_>, Old<'_>)> {
    meta.others().filter(|(key, method)| {
        key.is_among("__index __newindex __len __call __tostring")
            && !method.is_table()
            && !is_of_model(*method)
    })
}

/// The members of a space's site or of a Society, and the metatable that they were made with.
fn family(owner: Old<'_>) -> Result<Option<(Old<'_>, Old<'_>)>> {
    if owner.get("grid").engine().is_none() || !owner.get("layers").is_table() {
        let members = owner.get("roster_").get("list").some();
        return Ok(members.zip(owner.get("heirs_").some()));
    }
    let cells = owner.get("cells");
    let native = || cells.items().filter(|cell| cell.class().get("site_") == owner).map(Old::meta);
    let meta = native().find(|meta| is_untouched(*meta)).or_else(|| native().next());
    let meta = meta.context("the model has replaced the `__index` of all the cells of a space")?;
    Ok(Some((cells, meta)))
}

/// Gives the members their first metatables back.
pub fn restore(heap: &mut Heap) -> Result<Metatables> {
    let (mut found, mut firsts) = (Metatables::default(), Vec::new());
    for id in 0..heap.objects.len() as u32 {
        let Some((members, first)) = family(heap.object(id))? else { continue };
        found.changed.extend((!is_untouched(first)).then_some(first.word));
        for (member, id) in members.items().filter_map(|member| Some((member, member.id()?))) {
            let meta = member.meta();
            if meta != first && !is_untouched(meta) && meta.get("plain_") != first {
                found.replaced.insert(id, meta.word);
                found.originals.extend(meta.get("object_").some().map(|_| (meta.word, first.word)));
                firsts.push((id, first.word));
            }
        }
    }
    for (id, first) in firsts {
        if let Object::Table { start, .. } = heap.objects[id as usize] {
            heap.words[start] = first;
        }
    }
    for id in 0..heap.objects.len() as u32 {
        let meta = heap.object(id).meta();
        let is_of_api = meta.name().ends_with("eta") || meta.get("object_").is_true();
        if is_of_api && !found.owners.contains_key(&meta.word) {
            let own = metamethods(meta).map(|(_, method)| method);
            found.owners.extend(own.chain([meta]).map(|part| (part.word, id)));
        }
    }
    Ok(found)
}

impl Metatables {
    /// The record of a metatable of the API, one of its metamethods, or a copy of it.
    pub fn convert<'a>(&self, to: &mut Output<'a>, old: Old<'a>) -> Option<Node> {
        if let Some(&original) = self.originals.get(&old.word) {
            let entries = old.pairs().filter(|(key, _)| !key.is_among("object_ rawset_"));
            let record = to.record("MetatableCopy").field("original", old.with(original));
            return Some(record.field("entries", Map(entries)).node());
        }
        let owner = to.heap.object(*self.owners.get(&old.word)?);
        let key = metamethods(owner.meta()).find(|(_, entry)| *entry == old).map(|(key, _)| key);
        Some(to.record("Metatable").field("owner", owner).field("key", key).node())
    }

    /// Adds the field `metatable` to the record of an object, if the model has given it one.
    pub fn add_replacement<'a>(&self, to: &mut Output<'a>, old: Old<'a>, node: &mut Node) {
        if let Some(&meta) = old.id().and_then(|id| self.replaced.get(&id))
            && let Node::Values(kind::RECORD, values) = node
        {
            let meta = old.with(meta).some().map_or(Value::Boolean(false), |meta| to.put(meta));
            values.extend([to.put("metatable"), meta]);
        }
    }

    /// The part `MetatableChanges`, if there are any.
    pub fn changes(&self, to: &mut Output) -> Option<Node> {
        let (nil, mut changes) = (to.heap.object(0), Vec::new());
        for meta in self.changed.iter().map(|&word| nil.with(word)) {
            for (key, value) in meta.others().filter(|(_, entry)| is_of_model(*entry)) {
                let change = to.record("MetatableChange").field("changed", meta);
                changes.push(change.field("key", key).field("value", value).node());
            }
        }
        (!changes.is_empty())
            .then(|| to.record("MetatableChanges").field("changes", List(changes)).node())
    }
}
