//! Engine objects on their way between services and handles; and the cells of rasters.
//!
//! mlua and the FFI cannot read each other's objects. So a service lends its result here, and
//! Lua's next call takes it as a handle. In the other direction, [`Held`] looks behind a handle.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{FromLua, Lua, UserData};

use super::convert::{Argument, Header, Index, New, Opaque};
use super::lists::Indices;
use crate::engine::adjacency::Adjacency;
use crate::engine::block::{Block, Reader, Writer};
use crate::engine::raster::Raster;
use crate::engine::raster::expression::Expression;

thread_local! {
    static LENT: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
    static ALLOCATED: Cell<usize> = const { Cell::new(0) };
}

pub fn lend(object: impl Any) {
    LENT.set(Some(Box::new(object)));
}

/// A result that waits until Lua asks for it to be lent, so that a service can give several.
pub struct Parcel(Option<Box<dyn Any>>);

impl UserData for Parcel {}

impl Parcel {
    pub fn new(object: impl Any) -> Self {
        Self(Some(Box::new(object)))
    }
}

pub fn lend_parcel(parcel: &mut Parcel) {
    LENT.set(parcel.0.take());
}

/// The object behind a handle that Lua has passed to a service.
pub struct Held<T> {
    /// Keeps the object alive.
    _handle: mlua::Value,
    object: Opaque,
    kind: PhantomData<T>,
}

impl<T: 'static> FromLua for Held<T> {
    fn from_lua(handle: mlua::Value, _: &Lua) -> mlua::Result<Self> {
        let is_cdata = matches!(handle, mlua::Value::Other(_));
        // SAFETY: the only FFI objects that the API gives to services are handles, whose whole
        // content is a pointer to a live object.
        let object = is_cdata
            .then(|| unsafe { Opaque::from_raw(*handle.to_pointer().cast::<*mut Header>()) });
        match object.filter(|object| object.get::<T>().is_some()) {
            Some(object) => Ok(Self { _handle: handle, object, kind: PhantomData }),
            None => Err(mlua::Error::runtime("the model has changed a private field")),
        }
    }
}

impl<T: 'static> Deref for Held<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.object.get().expect("its type was checked when it was made")
    }
}

impl<T: 'static> Held<T> {
    /// The object, for a service that has no other `Held` of the same handle in use.
    pub fn get_mut(&mut self) -> &mut T {
        // SAFETY: its type was checked when it was made, and Lua waits for the service.
        unsafe { Argument::from_raw(self.object.address()) }
    }
}

/// What a native function gets for a handle.
pub fn address_of(handle: &mlua::Value) -> usize {
    // SAFETY: as in `Held::from_lua`. Anything else gives null, which every native function refuses.
    matches!(handle, mlua::Value::Other(_))
        .then(|| unsafe { *handle.to_pointer().cast::<usize>() })
        .unwrap_or(0)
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
pub struct SharedRaster(Rc<RefCell<Expression>>);

impl From<Expression> for SharedRaster {
    fn from(expression: Expression) -> Self {
        Self(Rc::new(RefCell::new(expression)))
    }
}

impl From<Arc<Raster>> for SharedRaster {
    fn from(raster: Arc<Raster>) -> Self {
        count(&raster);
        Expression::Raster(raster).into()
    }
}

impl SharedRaster {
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

impl Block for SharedRaster {
    const TAG: &'static str = Raster::TAG;

    fn write(&self, into: &mut Writer) -> anyhow::Result<()> {
        self.raster().write(into)
    }

    fn read(from: &mut Reader) -> anyhow::Result<Self> {
        <Raster as Block>::read(from).map(|raster| Arc::new(raster).into())
    }
}

super::natives! {
    fn take_indices() -> Option<New<Indices>> {
        take()
    }

    fn take_adjacency() -> Option<New<Adjacency>> {
        take()
    }

    fn take_raster() -> Option<New<SharedRaster>> {
        take()
    }

    fn raster_get(shared: &SharedRaster, index: Index) -> f64 {
        shared.with(|raster| raster.get(index.0 as usize))
    }

    fn raster_set(shared: &SharedRaster, index: Index, value: f64) {
        shared.with(|raster| {
            if Arc::strong_count(raster) > 1 {
                count(raster);
            }
            Arc::make_mut(raster).set(index.0 as usize, value);
        });
    }
}
