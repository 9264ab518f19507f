//! Shapes and georeferences as the fields of their records in a snapshot, which `docs/snapshots` lists.

use std::rc::Rc;

use anyhow::{Context, Result};
use mlua::{AnyUserData, BString, Table, UserDataRef};

use super::{Services, SharedShapes};
use crate::data::reference::{Crs, Reference, Transform};
use crate::data::shapes::Shapes;
use crate::engine::block::with_plain_nan;

fn bytes<T: bytemuck::Pod>(numbers: &[T]) -> BString {
    bytemuck::cast_slice::<T, u8>(numbers).into()
}

fn numbers<T: bytemuck::Pod>(bytes: &[u8]) -> Vec<T> {
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
}

fn reals(bytes: &[u8]) -> Vec<f64> {
    numbers(bytes).into_iter().map(with_plain_nan).collect()
}

fn put_system(fields: &Table, crs: &Crs) -> Result<()> {
    fields.set("epsg", crs.epsg)?;
    fields.set("wkt", crs.wkt.as_deref())?;
    if let Some((directory, doubles, text)) = crs.tags()? {
        fields.set("geoKeys", bytes(&directory))?;
        fields.set("geoDoubles", bytes(&doubles))?;
        fields.set("geoText", text)?;
    }
    Ok(())
}

fn take_system(fields: &Table) -> Result<Crs> {
    let part = |name| fields.get::<Option<BString>>(name).map(Option::unwrap_or_default);
    let tags =
        (numbers(&part("geoKeys")?), reals(&part("geoDoubles")?), part("geoText")?.to_string());
    Ok(Crs::of_parts(fields.get("epsg")?, fields.get("wkt")?, &tags))
}

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    services.add("isShapes", |_, object: AnyUserData| Ok(object.is::<SharedShapes>()))?;
    services.add("isReference", |_, object: AnyUserData| Ok(object.is::<Reference>()))?;
    services.add("countShapes", |_, shapes: UserDataRef<SharedShapes>| Ok(shapes.0.list.len()))?;

    services.add("saveShapes", |lua, shapes: UserDataRef<SharedShapes>| {
        let fields =
            lua.create_table_from([("outlines", BString::from(shapes.0.outline_bytes()))])?;
        let ordinates = Some(shapes.0.ordinate_bytes()).filter(|bytes| !bytes.is_empty());
        fields.set("ordinates", ordinates.map(BString::from))?;
        put_system(&fields, &shapes.0.crs)?;
        Ok(fields)
    })?;
    services.add("loadShapes", |_, fields: Table| {
        let (outlines, ordinates): (BString, Option<BString>) =
            (fields.get("outlines")?, fields.get("ordinates")?);
        let shapes =
            Shapes::from_bytes(&outlines, &ordinates.unwrap_or_default(), take_system(&fields)?);
        Ok(SharedShapes(Rc::new(shapes.context("its shapes are damaged")?)))
    })?;

    services.add("saveReference", |lua, reference: UserDataRef<Reference>| {
        let fields = lua.create_table_from([("nodata", reference.nodata)])?;
        fields.set("transform", reference.transform.map(|transform| bytes(&transform.0)))?;
        put_system(&fields, &reference.crs)?;
        Ok(fields)
    })?;
    services.add("loadReference", |_, fields: Table| {
        let six =
            |bytes: BString| reals(&bytes).try_into().ok().context("a raster's place is damaged");
        let transform =
            fields.get::<Option<BString>>("transform")?.map(six).transpose()?.map(Transform);
        Ok(Reference { transform, crs: take_system(&fields)?, nodata: fields.get("nodata")? })
    })
}
