//! The metatables that a model has kept, copied, changed, replaced or borrowed.
//!
//! The rest of the importer knows an object by its metatable. So each object first gets back the
//! one that the API gave it, and the model's is noted here.
//!
//! A metatable that all objects of a type shared was stored by its name alone. What the model had
//! changed in one of those is not in the file.

use anyhow::{Result, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::families::{self, Families};
use super::heap::{Heap, Packed};
use super::marks::{self, AGENT, CELL, GROUP, NETWORK, SOCIETY, SPACE, TRAJECTORY};
use super::output::{List, Map, Output};
use super::value::Old;
use super::{Unrestorable, objects};
use crate::data::snapshot::{Node, Value, kind};

#[derive(Default)]
pub struct Metatables {
    families: Families,
    /// The metatables that have a name.
    named: FxHashMap<String, Packed>,
    /// What the model has given each object in place of the API's metatable.
    replaced: FxHashMap<Packed, Packed>,
    /// The model's own tables that have a metatable of the API.
    imitations: FxHashSet<Packed>,
    /// For each copy of a metatable of the API, the original.
    originals: FxHashMap<Packed, Packed>,
    /// For each metatable of the API, an object that has it. Likewise for each metamethod, with its key.
    owners: FxHashMap<Packed, (Packed, Option<String>)>,
}

fn is_name_of_metatable(name: &str) -> bool {
    ["meta", "Meta", ":CLASS", ".grave_"].iter().any(|ending| name.ends_with(ending))
}

/// The key of a metamethod that has a name, and the names of the metatables that had it.
fn metamethod(name: &str) -> Option<(&str, Vec<&str>)> {
    match name.rsplit_once('.')? {
        ("space.trajectory:", "count") => Some(("__len", vec![TRAJECTORY, SPACE])),
        ("agents", "social_network:count") => Some(("__len", vec![NETWORK])),
        (GROUP, key @ ("__len" | "__newindex")) => Some((key, vec![GROUP, SOCIETY])),
        (meta, key) => key.starts_with("__").then(|| (key, vec![meta])),
    }
}

/// Gives the objects their first metatables back.
pub fn restore(heap: &mut Heap) -> Result<Metatables> {
    let mut found = Metatables { families: families::restore(heap), ..Metatables::default() };
    let named = heap.all().filter(|old| is_name_of_metatable(old.name()));
    found.named = named.map(|meta| (meta.name().to_owned(), meta.word)).collect();
    for table in (0..heap.objects.len() as u32).map(Packed::object) {
        if let Some(first) = found.first_of(table, heap)? {
            found.replace(table, first, heap);
        }
    }
    found.find_owners(heap);
    Ok(found)
}

impl Metatables {
    fn is_of_api(&self, meta: Old) -> bool {
        self.families.metatables.contains(&meta.get("plain_").or(meta).word)
            || is_name_of_metatable(meta.name())
    }

    fn by_name(&mut self, name: &str, heap: &mut Heap) -> Packed {
        *self.named.entry(name.to_owned()).or_insert_with(|| heap.add_name(name))
    }

    /// The metatable that the API gave a table, if the model has replaced that. Notes an imitation.
    fn first_of(&mut self, table: Packed, heap: &mut Heap) -> Result<Option<Packed>> {
        let old = heap.value(table);
        let (meta, first) = (old.meta(), self.families.firsts.get(&table).copied());
        if !old.is_table() || first == Some(meta.word) {
            return Ok(None);
        }
        if first.is_some() && (old.get("index_").is_true() || !self.is_of_api(meta)) {
            return Ok(first);
        }
        let claimed = objects::type_of(old);
        if marks::is_imitation(old, claimed) {
            self.imitations.insert(table);
            return Ok(None);
        }
        let is_sheet = claimed.ends_with('_') && families::is_untouched(meta);
        if self.is_of_api(meta) || is_sheet || !old.others().any(|(key, _)| key.is_private()) {
            return Ok(None);
        }
        let name = marks::type_of(old);
        if name.is_none_or(|name| name == AGENT) && old.get("serial_").is_true() {
            let family_of = |lead: &Old| self.families.of_agents.get(&lead.word).copied();
            if let Some(first) = marks::leads(meta).iter().find_map(family_of) {
                return Ok(Some(first));
            }
        }
        ensure!(
            name.is_some() || !marks::has_all(old, marks::OF_SHEET),
            Unrestorable(
                "a TextScreen, VisualTable or Clock whose metatable the model has replaced"
            )
        );
        Ok(name.map(|name| {
            // These had a metatable each, and go by the name of their class.
            let class = name.ends_with('_').then(|| heap.add_name(name));
            class.map(|class| heap.add_metatable(class)).unwrap_or_else(|| self.by_name(name, heap))
        }))
    }

    fn replace(&mut self, table: Packed, first: Packed, heap: &mut Heap) {
        let (meta, name) = (heap.value(table).meta(), heap.value(first).name());
        self.replaced.insert(table, meta.word);
        if meta.get("object_").is_true() && !self.is_of_api(meta) {
            self.originals.insert(meta.word, first);
        }
        // Two types that shared a metamethod may each have their own now, so it gets this owner.
        let shared = meta.others().filter_map(|(entry, method)| {
            let (key, metas) = metamethod(method.name())?;
            (entry.is_among(key) && metas.len() > 1 && metas.contains(&name))
                .then(|| key.to_owned())
        });
        let (meta, shared) = (meta.word, shared.take(2).collect::<Vec<_>>());
        for key in shared {
            let method = heap.add_name("");
            heap.set(meta, &key, method);
            self.owners.insert(method, (table, Some(key)));
        }
        heap.set_meta(table, first);
    }

    fn find_owners(&mut self, heap: &mut Heap) {
        // The file may hold the metatable of cells or agents and none of those, so each gets a spare one.
        let (zero, id) = (Packed::number(0.0), heap.add_text("C00L00"));
        let [cell, agent] = [CELL, AGENT].map(|name| self.by_name(name, heap));
        heap.add_table(cell, &[("serial_", zero), ("x", zero), ("y", zero), ("id_", id)]);
        for &meta in self.families.of_agents.values().chain([&agent]) {
            heap.add_table(meta, &[("serial_", zero)]);
        }

        for old in heap.all().filter(|old| !self.imitations.contains(&old.word)) {
            let meta = old.meta();
            let is_of_api = || self.is_of_api(meta) || objects::type_of(old).ends_with('_');
            if !meta.is_nil() && !self.owners.contains_key(&meta.word) && is_of_api() {
                self.owners.insert(meta.word, (old.word, None));
                if let Some(index) = Some(meta.get("__index")).filter(|it| it.site().is_some()) {
                    self.owners.insert(index.word, (old.word, Some("__index".into())));
                }
            }
        }
        for method in heap.all() {
            let Some((key, metas)) = metamethod(method.name()) else { continue };
            let owner = metas.iter().find_map(|&name| self.owners.get(self.named.get(name)?));
            if let Some(&(owner, _)) = owner {
                self.owners.insert(method.word, (owner, Some(key.into())));
            }
        }
    }

    pub fn is_replaced(&self, old: Old) -> bool {
        self.replaced.contains_key(&old.word)
    }

    /// Whether a table is the model's own, although it has a metatable of the API.
    pub fn is_imitation(&self, old: Old) -> Result<bool> {
        let (is_imitation, meta) = (self.imitations.contains(&old.word), old.meta());
        ensure!(
            !is_imitation || meta.is_table() || self.owners.contains_key(&meta.word),
            Unrestorable(
                "a table that has borrowed the metatable of an object that is not in the file"
            )
        );
        Ok(is_imitation)
    }

    /// The record of a metatable of the API, one of its metamethods, or a copy of it.
    pub fn convert<'a>(&self, to: &mut Output<'a>, old: Old<'a>) -> Option<Node> {
        if let Some(&original) = self.originals.get(&old.word) {
            let entries = old.pairs().filter(|(key, _)| !key.is_among("object_ rawset_ restored_"));
            let record = to.record("MetatableCopy").field("original", old.with(original));
            return Some(record.field("entries", Map(entries)).node());
        }
        let (owner, key) = self.owners.get(&old.word)?;
        let record = to.record("Metatable").field("owner", old.with(*owner));
        Some(record.field("key", key.as_deref()).node())
    }

    /// Adds the field `metatable` to the record of an object, if the model has given it one.
    pub fn add_replacement<'a>(&self, to: &mut Output<'a>, old: Old<'a>, node: &mut Node) {
        if let Some(&meta) = self.replaced.get(&old.word)
            && let Node::Values(kind::RECORD, values) = node
        {
            let meta = old.with(meta).some().map_or(Value::Boolean(false), |meta| to.put(meta));
            values.extend([to.put("metatable"), meta]);
        }
    }

    /// The part `MetatableChanges`, if there are any.
    pub fn changes(&self, to: &mut Output) -> Option<Node> {
        let (heap, mut changes) = (to.heap, Vec::new());
        for change in &self.families.changes {
            let [meta, key, value] = change.map(|word| heap.value(word));
            let change = to.record("MetatableChange").field("changed", meta);
            changes.push(change.field("key", key).field("value", value).node());
        }
        (!changes.is_empty())
            .then(|| to.record("MetatableChanges").field("changes", List(changes)).node())
    }
}
