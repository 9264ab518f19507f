//! Edits of the heap, which put back what a model has taken from the API's objects.

use super::container::Site;
use super::heap::{Heap, Object, Packed};

impl Heap {
    fn add(&mut self, object: Object) -> Packed {
        self.objects.push(object);
        self.mentions.push(u8::MAX);
        Packed::object(self.objects.len() as u32 - 1)
    }

    pub fn add_text(&mut self, text: &str) -> Packed {
        let start = self.texts.len();
        self.texts.extend(text.as_bytes());
        self.add(Object::Text(start..self.texts.len()))
    }

    pub fn add_name(&mut self, name: &str) -> Packed {
        self.add(Object::Named(name.into()))
    }

    pub fn add_table(&mut self, meta: Packed, fields: &[(&str, Packed)]) -> Packed {
        let start = self.words.len();
        self.words.push(meta);
        for &(key, value) in fields {
            let key = self.add_text(key);
            self.words.extend([key, value]);
        }
        self.add(Object::Table { start, length: 0, others: fields.len() as u32, border: 0 })
    }

    pub fn add_metatable(&mut self, index: Packed) -> Packed {
        self.add_table(Packed::NIL, &[("object_", Packed::TRUE), ("__index", index)])
    }

    /// The `__index` of cells or agents that inherit from `class`. `getters` names which they are.
    pub fn add_index(&mut self, class: Packed, getters: &str) -> Packed {
        let (start, site) = (self.words.len(), self.header.sites.len());
        self.header.sites.push(Site {
            module: Some("base.object".into()),
            place: "object.metatable#2".into(),
            upvalues: vec!["class".into(), "getters".into()],
            ..Site::default()
        });
        self.words.push(Packed::NIL);
        for value in [class, self.add_name(getters)] {
            self.words.push(Packed::number(self.upvalues.len() as f64));
            self.upvalues.push(value);
        }
        self.add(Object::Closure { start, site })
    }

    pub fn set_meta(&mut self, table: Packed, meta: Packed) {
        if let Some(&Object::Table { start, .. }) = self.value(table).object() {
            self.words[start] = meta;
        }
    }

    /// Sets a field. The table's words move to the end, where there is room for a new one.
    pub fn set(&mut self, table: Packed, name: &str, value: Packed) {
        let old = self.value(table);
        let (Some(id), Some(&Object::Table { start, length, border, .. })) =
            (old.id(), old.object())
        else {
            return;
        };
        let kept = old.others().filter(|(key, _)| !key.is_among(name));
        let mut fields: Vec<_> = kept.map(|(key, value)| [key.word, value.word]).collect();
        fields.push([self.add_text(name), value]);
        let (moved, others) = (self.words.len(), fields.len() as u32);
        self.words.extend_from_within(start..=start + length as usize);
        self.words.extend(fields.as_flattened());
        self.objects[id as usize] = Object::Table { start: moved, length, others, border };
    }
}
