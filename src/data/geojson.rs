//! GeoJSON. Coordinates stay in their own system, which the `crs` member names, as GDAL does it.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use geo::Geometry;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::Dataset;
use super::atomic::Batch;
use super::reference::Crs;
use super::shapes::Shapes;
use super::table::{Column, Table, Value};

/// A collection of features, or a single one.
#[derive(Deserialize)]
struct Document {
    crs: Option<Json>,
    features: Option<Vec<Feature>>,
    geometry: Option<geojson::Geometry>,
    properties: Option<Map<String, Json>>,
}

#[derive(Deserialize)]
struct Feature {
    id: Option<Json>,
    geometry: Option<geojson::Geometry>,
    properties: Option<Map<String, Json>>,
}

pub(super) fn read(path: &Path, options: &super::Options) -> Result<Dataset> {
    let document: Document =
        serde_json::from_str(&super::read_text(path, options.encoding.as_deref())?)
            .context("it is not valid GeoJSON")?;
    let single = document.geometry.map(|shape| Feature {
        id: None,
        geometry: Some(shape),
        properties: document.properties,
    });
    let features =
        document.features.or(single.map(|feature| vec![feature])).context("it has no features")?;

    let mut table = Table { columns: Vec::new(), rows: features.len() };
    let (mut places, mut list) = (HashMap::new(), Vec::new());
    for (row, feature) in features.into_iter().enumerate() {
        let geometry = feature.geometry.map(|shape| Geometry::try_from(&shape.value)).transpose();
        list.push(
            geometry.with_context(|| format!("feature {} has an invalid geometry", row + 1))?,
        );
        // A property named "id" comes later, and so replaces the feature's own.
        for (name, value) in feature
            .id
            .map(|id| ("id".to_owned(), id))
            .into_iter()
            .chain(feature.properties.unwrap_or_default())
        {
            let place = *places.entry(name).or_insert_with_key(|name: &String| {
                table
                    .columns
                    .push(Column { name: name.clone(), values: vec![Value::Null; table.rows] });
                table.columns.len() - 1
            });
            table.columns[place].values[row] = match value {
                Json::Null => Value::Null,
                Json::Bool(truth) => Value::Boolean(truth),
                Json::Number(number) => number.as_f64().unwrap_or(f64::NAN).into(),
                Json::String(text) => text.as_str().into(),
                nested => nested.to_string().as_str().into(),
            };
            ensure!(table.columns.len() <= 10_000, "it has more than 10,000 different properties");
        }
    }
    // Without the member, the specification says longitude and latitude on WGS 84.
    let name =
        document.crs.as_ref().map_or(Some("EPSG:4326"), |crs| crs["properties"]["name"].as_str());
    Ok(Dataset::Features(table, Shapes { list, crs: Crs::named(name.unwrap_or_default()) }))
}

pub(super) fn stage(
    path: &Path,
    table: &Table,
    shapes: &Shapes,
    warnings: &mut Vec<String>,
) -> Result<Batch> {
    let name = shapes
        .crs
        .epsg
        .map(|code| format!("urn:ogc:def:crs:EPSG::{code}"))
        .or(shapes.crs.wkt.clone());
    let name = shapes.crs.check_kept(name, warnings).filter(|_| shapes.crs.epsg != Some(4326));

    let mut batch = Batch::default();
    batch.add(path, |out| {
        write!(out, r#"{{"type":"FeatureCollection","#)?;
        if let Some(name) = name {
            write!(out, r#""crs":{},"#, json!({"type": "name", "properties": {"name": name}}))?;
        }
        write!(out, r#""features":["#)?;
        for (row, geometry) in shapes.list.iter().enumerate() {
            write!(
                out,
                r#"{}{{"type":"Feature","properties":{{"#,
                if row > 0 { ",\n" } else { "\n" }
            )?;
            for (at, Column { name, values }) in table.columns.iter().enumerate() {
                write!(out, "{}{}:", if at > 0 { "," } else { "" }, json!(name))?;
                match &values[row] {
                    Value::Null => write!(out, "null"),
                    Value::Text(text) => write!(out, "{}", json!(text)),
                    Value::Number(number) if number.is_infinite() => {
                        anyhow::bail!("'{name}' is infinite somewhere, which JSON cannot hold")
                    }
                    other => write!(out, "{other}"),
                }?;
            }
            write!(out, r#"}},"geometry":"#)?;
            serde_json::to_writer(
                &mut *out,
                &geometry.as_ref().map(|shape| geojson::Geometry::new(shape.into())),
            )?;
            write!(out, "}}")?;
        }
        Ok(writeln!(out, "\n]}}")?)
    })?;
    Ok(batch)
}
