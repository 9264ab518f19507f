//! Objects that a service has made, on their way to becoming handles; and the cells of rasters.
//!
//! mlua and the FFI cannot read each other's objects. So a service lends its result here,
//! and Lua's next call takes it.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use super::convert::{Index, New, Opaque};
use crate::engine::adjacency::Adjacency;
use crate::engine::raster::Raster;
use crate::engine::raster::expression::Expression;

thread_local! {
    static LENT: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
    static ALLOCATED: Cell<usize> = const { Cell::new(0) };
}

pub fn lend(object: impl Any) {
    LENT.set(Some(Box::new(object)));
}

pub(super) fn take<T: Any>() -> Option<New<T>> {
    LENT.take()?.downcast().ok().map(|object| New(*object))
}

/// The bytes of raster made since the last call, which Lua's collector cannot see.
pub fn take_allocated() -> usize {
    ALLOCATED.take()
}

fn count(raster: &Raster) {
    ALLOCATED.set(ALLOCATED.get() + raster.size() * raster.kind().bytes());
}

/// What a Lua `Raster` holds. Expressions made from it keep the cells as they were then.
#[derive(Clone)]
pub struct Grid(Rc<RefCell<Expression>>);

impl From<Expression> for Grid {
    fn from(expression: Expression) -> Self {
        Self(Rc::new(RefCell::new(expression)))
    }
}

impl From<Arc<Raster>> for Grid {
    fn from(raster: Arc<Raster>) -> Self {
        count(&raster);
        Expression::Raster(raster).into()
    }
}

impl Grid {
    pub fn expression(&self) -> Expression {
        self.0.borrow().clone()
    }

    /// The cells, worked out now if they have not been.
    pub fn raster(&self) -> Arc<Raster> {
        self.with(|raster| raster.clone())
    }

    #[inline(always)]
    fn with<T>(&self, act: impl FnOnce(&mut Arc<Raster>) -> T) -> T {
        let mut expression = self.0.borrow_mut();
        loop {
            if let Expression::Raster(raster) = &mut *expression {
                return act(raster);
            }
            let raster = expression.evaluate();
            count(&raster);
            *expression = Expression::Raster(raster);
        }
    }
}

super::natives! {
    fn take_adjacency() -> Option<New<Adjacency>> {
        take()
    }

    fn take_raster() -> Option<New<Grid>> {
        take()
    }

    fn is_raster(handle: Opaque) -> bool {
        handle.get::<Grid>().is_some()
    }

    fn raster_get(grid: &Grid, index: Index) -> f64 {
        grid.with(|raster| raster.get(index.0 as usize))
    }

    fn raster_set(grid: &Grid, index: Index, value: f64) {
        grid.with(|raster| {
            if Arc::strong_count(raster) > 1 {
                count(raster);
            }
            Arc::make_mut(raster).set(index.0 as usize, value);
        });
    }
}
