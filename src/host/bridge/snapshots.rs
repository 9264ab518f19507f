//! The nodes of a snapshot, one value at a time.
//!
//! A value crosses as a code: the number of a node, or one of the constants below.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::blocks::{self, Unpacked};
use super::convert::{Index, New, NewAny, Opaque};
use super::exchange;
use crate::data::snapshot::{Graph, Node, Value};

const NIL: i32 = 0;
const FALSE: i32 = -1;
const TRUE: i32 = -2;
const NUMBER: i32 = -3;

#[derive(Default)]
struct State {
    graph: Graph,
    /// The values of the node that is being written.
    pending: Vec<Value>,
    /// The objects in the blocks that have been read, by node.
    unpacked: FxHashMap<u32, Unpacked>,
}

/// A graph that is being written or read, by natives and by services.
#[derive(Clone, Default)]
pub struct Nodes(Rc<RefCell<State>>);

impl Nodes {
    /// Takes a graph that has been read, and checks its blocks.
    pub fn of(mut graph: Graph) -> Result<Self> {
        let mut unpacked = FxHashMap::default();
        for (number, node) in (1..).zip(&mut graph.nodes) {
            if let Node::Block { tag, version, bytes } = node {
                unpacked.insert(number, blocks::unpack(tag, *version, &std::mem::take(bytes))?);
            }
        }
        Ok(Self(Rc::new(State { graph, unpacked, pending: Vec::new() }.into())))
    }

    pub fn take_graph(&self) -> Graph {
        self.0.take().graph
    }

    #[inline(always)]
    fn value(&self, node: u32, at: Index) -> Value {
        let state = self.0.borrow();
        let values = state.graph.get(node).map_or(&[][..], Node::values);
        values.get(at.0 as usize).copied().unwrap_or_default()
    }
}

super::natives! {
    fn take_nodes() -> Option<New<Nodes>> {
        exchange::take()
    }

    fn nodes_put_code(nodes: &Nodes, code: i32) {
        nodes.0.borrow_mut().pending.push(match code {
            NIL => Value::Nil,
            FALSE | TRUE => Value::Boolean(code == TRUE),
            node => Value::Node(node as u32),
        });
    }

    fn nodes_put_number(nodes: &Nodes, number: f64) {
        nodes.0.borrow_mut().pending.push(Value::Number(number));
    }

    /// Changes one of the values that have been put, for a count that is known only afterwards.
    fn nodes_mend_number(nodes: &Nodes, at: Index, number: f64) {
        if let Some(value) = nodes.0.borrow_mut().pending.get_mut(at.0 as usize) {
            *value = Value::Number(number);
        }
    }

    /// Makes a node of the values that have been put.
    fn nodes_finish(nodes: &Nodes, node: u32, kind: u32) {
        let state = &mut *nodes.0.borrow_mut();
        state.graph.set(node, Node::Values(kind as u8, state.pending.drain(..).collect()));
    }

    /// Makes a node of an engine object, and says whether its type can be stored.
    fn nodes_put_block(nodes: &Nodes, node: u32, handle: Opaque) -> bool {
        blocks::pack(&handle).map(|block| nodes.0.borrow_mut().graph.set(node, block)).is_some()
    }

    fn nodes_kind(nodes: &Nodes, node: u32) -> u32 {
        nodes.0.borrow().graph.get(node).map_or(0, Node::kind).into()
    }

    fn nodes_count(nodes: &Nodes, node: u32) -> u32 {
        nodes.0.borrow().graph.get(node).map_or(0, |node| node.values().len() as u32)
    }

    fn nodes_code(nodes: &Nodes, node: u32, at: Index) -> i32 {
        match nodes.value(node, at) {
            Value::Nil => NIL,
            Value::Boolean(truth) => if truth { TRUE } else { FALSE },
            Value::Number(_) => NUMBER,
            Value::Node(number) => number as i32,
        }
    }

    fn nodes_number(nodes: &Nodes, node: u32, at: Index) -> f64 {
        match nodes.value(node, at) {
            // Lua keeps its own values in other NaNs, so none may come from a file.
            Value::Number(number) if !number.is_nan() => number,
            _ => f64::NAN,
        }
    }

    fn nodes_take_block(nodes: &Nodes, node: u32) -> NewAny {
        nodes.0.borrow_mut().unpacked.remove(&node).map_or(None::<()>.into(), |give| give())
    }
}
