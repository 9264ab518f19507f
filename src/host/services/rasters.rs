//! Whole-raster operations for Lua. Single cells go through the bridge.

use std::sync::Arc;

use anyhow::{Context, ensure};
use mlua::{FromLua, IntoLua, Lua, LuaSerdeExt, UserData, UserDataRef, Value};
use serde::Deserialize;

use super::Services;
use crate::data::reference::{Crs, Reference, Transform};
use crate::engine::random::Generator;
use crate::engine::raster::expression::Expression;
use crate::engine::raster::focal::Window;
use crate::engine::raster::statistics::{self, Summary};
use crate::engine::raster::{Kind, Raster, distance, patches, spread};
use crate::host::bridge::exchange::{self, Held, SharedRaster};

impl UserData for SharedRaster {}

impl FromLua for SharedRaster {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        match value {
            Value::Integer(_) | Value::Number(_) => {
                Ok(Expression::Number(lua.unpack(value)?).into())
            }
            _ => Ok(UserDataRef::<Self>::from_lua(value, lua)?.clone()),
        }
    }
}

impl IntoLua for Summary {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        let known =
            [("mean", self.mean()), ("min", self.min), ("max", self.max), ("sd", self.deviation())];
        let fields = [("count", self.count), ("sum", self.sum)]
            .into_iter()
            .chain(known.into_iter().filter(|_| self.count > 0.0));
        lua.create_table_from(fields).map(Value::Table)
    }
}

fn kind_named(name: &str) -> anyhow::Result<Kind> {
    Kind::ALL
        .into_iter()
        .find(|kind| kind.name() == name)
        .context("there is no such type of raster")
}

fn same_size(a: &SharedRaster, b: &SharedRaster) -> anyhow::Result<()> {
    if let Some((a, b)) = a.expression().shape().zip(b.expression().shape()) {
        ensure!(
            a == b,
            "the rasters must have one size, not {} x {} and {} x {}",
            a.0,
            a.1,
            b.0,
            b.1
        );
    }
    Ok(())
}

fn window(lua: &Lua, value: Value, raster: &Raster) -> anyhow::Result<Window> {
    let window: Window = lua.from_value(value)?;
    let fits = 2 * window.radius < raster.width().min(raster.height());
    ensure!(fits || !window.wrap, "a window that wraps cannot be larger than the raster");
    Ok(window)
}

type ReferenceRef = UserDataRef<Reference>;

/// Some of the arguments of `Raster{}`.
#[derive(Deserialize)]
struct Placing {
    west: Option<f64>,
    north: Option<f64>,
    resolution: Option<f64>,
    crs: Option<String>,
    nodata: Option<f64>,
}

/// The reference of a new raster. What the arguments leave out is as in the one that it is `like`.
fn placed(given: Placing, height: usize, like: Option<&Reference>) -> anyhow::Result<Reference> {
    let (like, crs) =
        (like.cloned().unwrap_or_default(), Crs::named(&given.crs.unwrap_or_default()));
    like.crs.check_agrees(&crs)?;
    let size = given.resolution.unwrap_or(1.0);
    let mut transform =
        like.transform.unwrap_or(Transform::upright(0.0, height as f64 * size, (size, size)));
    let [west, _, _, north, ..] = transform.0;
    let (west, north) = (given.west.unwrap_or(west), given.north.unwrap_or(north));
    if given.resolution.is_some() {
        transform = Transform::upright(west, north, (size, size));
    }
    (transform.0[0], transform.0[3]) = (west, north);
    Ok(Reference {
        transform: Some(transform),
        crs: crs.or(like.crs),
        nodata: given.nodata.or(like.nodata),
    })
}

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    services.add(
        "placeRaster",
        |lua, (given, height, like): (Value, usize, Option<ReferenceRef>)| {
            placed(lua.from_value(given)?, height, like.as_deref())
        },
    )?;
    services.add(
        "joinReferences",
        |_, (a, b, size, names): (ReferenceRef, ReferenceRef, [f64; 2], Option<String>)| {
            names.into_iter().fold(a.join(&b, size.into()), Context::context)
        },
    )?;
    services.add("newRaster", |_, (width, height, kind, value): (usize, usize, String, f64)| {
        Ok(SharedRaster::from(Arc::new(Raster::filled(width, height, kind_named(&kind)?, value))))
    })?;
    services.add("lendRaster", |_, pixels: SharedRaster| {
        // A raster may be an expression that has not been evaluated yet. Evaluate it in this
        // service, where running out of memory is an error at the modeller's line.
        pixels.raster();
        exchange::lend(pixels);
        Ok(())
    })?;
    services.add("rasterOfHandle", |_, handle: Held<SharedRaster>| Ok(handle.clone()))?;
    services.add("rasterSize", |_, pixels: SharedRaster| {
        Ok(pixels.expression().shape().unwrap_or_default())
    })?;
    services.add("rasterKind", |_, pixels: SharedRaster| Ok(pixels.raster().kind().name()))?;
    services.add("rasterBytes", |_, ()| Ok(exchange::take_allocated()))?;
    services
        .add("copyRaster", |_, pixels: SharedRaster| Ok(SharedRaster::from(pixels.expression())))?;
    services.add("convertRaster", |_, (pixels, kind): (SharedRaster, String)| {
        let (raster, kind) = (pixels.raster(), kind_named(&kind)?);
        let Summary { min, max, .. } = statistics::of(&raster);
        let fits =
            !kind.is_whole() || min > max || kind.holds(min.trunc()) && kind.holds(max.trunc());
        ensure!(fits, "values from {min} to {max} do not fit in '{}'", kind.name());
        Ok(SharedRaster::from(Arc::new(raster.convert(kind))))
    })?;
    services.add("operate", |lua, (operator, a, b): (Value, SharedRaster, SharedRaster)| {
        same_size(&a, &b)?;
        Ok(SharedRaster::from(a.expression().apply(lua.from_value(operator)?, b.expression())))
    })?;

    services.add("focal", |lua, (pixels, statistic, around): (SharedRaster, Value, Value)| {
        let raster = pixels.raster();
        Ok(SharedRaster::from(
            window(lua, around, &raster)?.statistic(&raster, lua.from_value(statistic)?).evaluate(),
        ))
    })?;
    services.add("diffuse", |lua, (pixels, rate, around): (SharedRaster, f64, Value)| {
        let raster = pixels.raster();
        Ok(SharedRaster::from(window(lua, around, &raster)?.diffuse(&raster, rate).evaluate()))
    })?;
    services.add("distance", |_, (pixels, reference): (SharedRaster, Option<ReferenceRef>)| {
        let transform = reference.map(|reference| reference.clone()).unwrap_or_default().transform_for(0);
        let (Transform([_, xx, xy, _, yx, yy]), size) = (transform, transform.cell_size());
        ensure!(
            (xx * xy + yx * yy).abs() < 1e-6 * size.0 * size.1,
            "distance() needs cells that are rectangles\nhelp: resample the raster, in QGIS or with gdalwarp"
        );
        Ok(SharedRaster::from(Arc::new(distance::to_marked(&pixels.raster(), size))))
    })?;
    services.add("patches", |_, (pixels, corners): (SharedRaster, bool)| {
        let (labels, count) = patches::label(&pixels.raster(), corners);
        Ok((SharedRaster::from(Arc::new(labels)), count))
    })?;
    services.add(
        "spread",
        |_, (chances, starts, corners, rounds, seed): (SharedRaster, Vec<usize>, bool, u32, u64)| {
            let starts: Vec<usize> = starts.iter().map(|start| start.wrapping_sub(1)).collect();
            let result = spread::from(
                &starts,
                &chances.raster(),
                corners,
                rounds,
                &mut Generator::new(seed),
            );
            Ok((SharedRaster::from(Arc::new(result.origins)), SharedRaster::from(Arc::new(result.rounds))))
        },
    )?;
    // The cells, from one, that have data other than zero.
    services.add("markedCells", |_, raster: SharedRaster| {
        let raster = raster.raster();
        Ok((0..raster.size())
            .filter(|&cell| raster.is_set(cell))
            .map(|cell| cell + 1)
            .collect::<Vec<_>>())
    })?;
    services.add("statistics", |_, pixels: SharedRaster| Ok(statistics::of(&pixels.raster())))?;
    services.add("zonal", |lua, (pixels, zones): (SharedRaster, SharedRaster)| {
        same_size(&pixels, &zones)?;
        Ok(lua.create_table_from(statistics::zonal(&pixels.raster(), &zones.raster()))?)
    })
}
