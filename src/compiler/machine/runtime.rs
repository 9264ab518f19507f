//! The functions of our own that machine code calls.

use rustc_hash::FxHashMap;

use crate::compiler::ir::{CType, Native};
use crate::engine::column::Value;
use crate::engine::neighbors::Neighbors;

/// A function from a table and a key to the value, or to nil.
pub fn look_up() -> Native {
    extern "C" fn find(table: &FxHashMap<Value, Value>, key: u64) -> Value {
        let key = Value::from_bits(key);
        // Adding zero turns a negative zero into the key that Lua keeps.
        let key = key.number().map_or(key, |number| (number + 0.0).into());
        table.get(&key).copied().unwrap_or(Value::NIL)
    }
    let (parameters, result) = (vec![CType::Pointer, CType::Boxed], CType::Boxed);
    Native { address: find as *const () as usize, parameters, result, draws: false }
}

/// The links of one cell. Each neighbour is `base` and one of the `offsets`, added with wrapping.
#[repr(C)]
pub struct Row {
    pub offsets: *const u32,
    pub count: u64,
    pub base: u64,
    /// The position of its first link among all, where links have weights of their own.
    pub start: u64,
}

pub extern "C" fn find_row(links: &Neighbors, cell: u64, into: &mut std::mem::MaybeUninit<Row>) {
    let (base, offsets) = links.relative(cell as u32);
    let start = links.start(cell as u32).unwrap_or(0) as u64;
    into.write(Row {
        offsets: offsets.as_ptr(),
        count: offsets.len() as u64,
        base: base.into(),
        start,
    });
}
