//! Passes the compiler's questions to `lua/compiler/world.lua`, each of them once.

use std::cell::RefCell;
use std::ffi::c_void;
use std::hash::Hash;
use std::rc::Rc;

use mlua::{
    FromLua, FromLuaMulti, IntoLuaMulti, Lua, LuaSerdeExt, LuaString, MultiValue, ObjectLike,
    Table, Value,
};
use rustc_hash::FxHashMap;

use super::sources;
use crate::compiler::syntax::Text;
use crate::compiler::world::{
    Answer, Attribute, Callee, Datum, Id, Neighborhood, Place, Weights, World,
};
use crate::engine::column::{self, Column, Kinds};
use crate::host::bridge::{self, exchange::Held};

/// The answers to one kind of question.
struct Memo<Key, T>(RefCell<FxHashMap<Key, Answer<T>>>);

impl<Key, T> Default for Memo<Key, T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<Key: Hash + Eq, T: Clone> Memo<Key, T> {
    fn get(&self, key: Key, work_out: impl FnOnce() -> mlua::Result<Answer<T>>) -> Answer<T> {
        if let Some(answer) = self.0.borrow().get(&key) {
            return answer.clone();
        }
        let answer =
            work_out().unwrap_or_else(|error| Err(format!("could not be read: {error}").into()));
        self.0.borrow_mut().insert(key, answer.clone());
        answer
    }
}

#[derive(Default)]
struct Memos {
    variables: Memo<(Id, Text), Place>,
    fields: Memo<(Id, Datum), Place>,
    lengths: Memo<Id, f64>,
    entries: Memo<Id, Rc<[(Datum, Datum)]>>,
    callees: Memo<Id, Callee>,
    helpers: Memo<&'static str, Datum>,
    attributes: Memo<(Text, bool), Attribute>,
    neighborhoods: Memo<Text, Neighborhood>,
    codes: Memo<Text, column::Value>,
}

pub struct LuaWorld<'a> {
    lua: &'a Lua,
    world: Table,
    /// The objects by their ids, and the ids by the objects' addresses.
    objects: RefCell<Vec<Value>>,
    ids: RefCell<FxHashMap<*const c_void, Id>>,
    memos: Memos,
}

impl<'a> LuaWorld<'a> {
    pub fn new(lua: &'a Lua, world: Table) -> Self {
        Self {
            lua,
            world,
            objects: RefCell::default(),
            ids: RefCell::default(),
            memos: Memos::default(),
        }
    }

    pub fn id(&self, object: Value) -> Id {
        *self.ids.borrow_mut().entry(object.to_pointer()).or_insert_with(|| {
            let mut objects = self.objects.borrow_mut();
            objects.push(object);
            objects.len() as Id - 1
        })
    }

    pub fn object(&self, id: Id) -> Value {
        self.objects.borrow()[id as usize].clone()
    }

    pub fn held<T: 'static>(&self, id: Id) -> mlua::Result<Held<T>> {
        Held::from_lua(self.object(id), self.lua)
    }

    pub fn datum(&self, value: Value) -> mlua::Result<Datum> {
        Ok(match value {
            Value::Nil => Datum::Nil,
            Value::Boolean(is_true) => Datum::Boolean(is_true),
            Value::Integer(number) => Datum::Number((number as f64).into()),
            Value::Number(number) => Datum::Number(number.into()),
            Value::String(text) => Datum::Text(text.as_bytes()[..].into()),
            Value::Function(_) => Datum::Function(self.id(value)),
            _ => match self.world.call_method("classify", &value)? {
                (Some(position), _) => Datum::Cell(u32::wrapping_sub(position, 1)),
                (None, true) => Datum::Function(self.id(value)),
                (None, false) if value.is_table() => Datum::Table(self.id(value)),
                (None, false) => Datum::Handle(self.id(value)),
            },
        })
    }

    fn text(&self, text: &[u8]) -> mlua::Result<LuaString> {
        self.lua.create_string(text)
    }

    /// Calls a method that gives false and a reason, or true and some values.
    fn ask<Values: FromLuaMulti, T>(
        &self,
        method: &str,
        arguments: impl IntoLuaMulti,
        read: impl FnOnce(Values) -> mlua::Result<T>,
    ) -> mlua::Result<Answer<T>> {
        let (is_answered, values): (bool, MultiValue) =
            self.world.call_method(method, arguments)?;
        if is_answered {
            return read(Values::from_lua_multi(values, self.lua)?).map(Ok);
        }
        Ok(Err(LuaString::from_lua_multi(values, self.lua)?.to_string_lossy().into()))
    }

    fn place(
        &self,
        (place, value, access, table): (Value, Value, Option<String>, Option<Table>),
    ) -> mlua::Result<Place> {
        let table = table.map(|table| self.id(Value::Table(table)));
        let takes = match access.as_deref() {
            Some("any") => Kinds::CODED | Kinds::NUMBER,
            Some(_) => (Kinds::CODED | Kinds::NUMBER) - Kinds::NIL,
            None => Kinds::NONE,
        };
        Ok(Place { id: self.id(place), value: self.datum(value)?, table, takes })
    }

    fn read_callee(&self, description: Table) -> mlua::Result<Option<Callee>> {
        if let Some(name) = description.get::<Option<String>>("builtin")? {
            return Ok(Some(Callee::Builtin(name.into())));
        }
        if let Some(name) = description.get::<Option<String>>("native")? {
            return Ok(bridge::for_compiled_code(&name).map(Callee::Native));
        }
        let (mark, name) = (
            self.lua.from_value(description.get("mark")?)?,
            description.get::<LuaString>("name")?.to_string_lossy(),
        );
        let (function, file) = match description.get::<Option<LuaString>>("source")? {
            Some(source) => (sources::in_model(&source.as_bytes(), &mark), Some(name.into())),
            None => (sources::in_api(&name, &mark), None),
        };
        let scope = self.id(description.get("scope")?);
        Ok(function.map(|function| Callee::Source { function, scope, file }))
    }
}

impl World for LuaWorld<'_> {
    fn variable(&self, scope: Id, name: &Text) -> Answer<Place> {
        let ask = || {
            self.ask("variable", (self.object(scope), self.text(name)?), |found| self.place(found))
        };
        self.memos.variables.get((scope, name.clone()), ask)
    }

    fn field(&self, table: Id, key: &Datum) -> Answer<Place> {
        self.memos.fields.get((table, key.clone()), || {
            let key = match key {
                Datum::Boolean(is_true) => Value::Boolean(*is_true),
                Datum::Number(number) if number.number().is_some_and(|number| !number.is_nan()) => {
                    Value::Number(f64::from_bits(number.bits()))
                }
                Datum::Text(text) => Value::String(self.text(text)?),
                Datum::Table(id) | Datum::Function(id) | Datum::Handle(id) => self.object(*id),
                _ => return Ok(Err("uses nil, NaN or a cell as a key".into())),
            };
            self.ask("field", (self.object(table), key), |found| self.place(found))
        })
    }

    fn length(&self, table: Id) -> Answer<f64> {
        self.memos.lengths.get(table, || self.ask("length", self.object(table), Ok))
    }

    fn entries(&self, table: Id) -> Answer<Rc<[(Datum, Datum)]>> {
        let read = |table: Table| {
            let entry = |pair: mlua::Result<_>| {
                pair.and_then(|(key, value)| Ok((self.datum(key)?, self.datum(value)?)))
            };
            table.pairs().map(entry).collect()
        };
        self.memos.entries.get(table, || self.ask("entries", self.object(table), read))
    }

    fn callee(&self, function: Id) -> Answer<Callee> {
        self.memos.callees.get(function, || {
            let found =
                self.ask("callee", self.object(function), |found| self.read_callee(found))?;
            Ok(found.and_then(|found| found.ok_or("calls a function that is not compiled".into())))
        })
    }

    fn helper(&self, name: &'static str) -> Answer<Datum> {
        self.memos.helpers.get(name, || self.ask("helper", name, |found| self.datum(found)))
    }

    fn attribute(&self, name: &Text, is_past: bool) -> Answer<Attribute> {
        let read = |(handle, inherited, is_computed): (Value, Value, bool)| {
            let id = (!handle.is_nil()).then(|| self.id(handle));
            let column =
                id.map(|id| self.held::<Column>(id).map(|mut held| (id, held.get_mut().kinds())));
            Ok(Attribute {
                column: column.transpose()?,
                inherited: self.datum(inherited)?,
                is_computed,
            })
        };
        self.memos.attributes.get((name.clone(), is_past), || {
            self.ask("attribute", (self.text(name)?, is_past), read)
        })
    }

    fn neighborhood(&self, name: &Text) -> Answer<Neighborhood> {
        let read = |(links, each, list): (Value, Option<f64>, Value)| {
            let weights = if list.is_nil() {
                each.map_or(Weights::Shared, Weights::Each)
            } else {
                Weights::Listed(self.id(list))
            };
            Ok(Neighborhood { links: self.id(links), weights })
        };
        self.memos
            .neighborhoods
            .get(name.clone(), || self.ask("neighborhood", self.text(name)?, read))
    }

    fn encode(&self, text: &Text) -> Answer<column::Value> {
        self.memos.codes.get(text.clone(), || {
            self.ask("encode", self.text(text)?, |code| Ok(column::Value::coded(code)))
        })
    }

    fn codes(&self) -> u32 {
        self.world.call_method("codes", ()).unwrap_or(u32::MAX)
    }
}
