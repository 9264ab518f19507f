//! GeoJSON. Coordinates stay in their own system, which the `crs` member names, as GDAL does it.
//!
//! Rings are written as RFC 7946 winds them: shells anticlockwise and holes clockwise.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use geo::Geometry;
use geojson::{GeometryValue, Position};
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::Dataset;
use super::atomic::Batch;
use super::reference::Crs;
use super::shapes::{Ordinates, Role, Shapes, winding};
use super::table::{Column, Table, Value, is_held_exactly};

/// A collection of features, or a single one.
#[derive(Deserialize)]
struct Document {
    /// Null says that the system is not known.
    #[serde(default = "longitude_and_latitude")]
    crs: Json,
    id: Option<Json>,
    features: Option<Vec<Feature>>,
    geometry: Option<Shape>,
    properties: Option<Map<String, Json>>,
}

#[derive(Deserialize)]
struct Feature {
    id: Option<Json>,
    geometry: Option<Shape>,
    properties: Option<Map<String, Json>>,
}

/// The system of a file that names none.
fn longitude_and_latitude() -> Json {
    json!({"properties": {"name": "EPSG:4326"}})
}

/// Visits each run of positions of a geometry, in order.
fn visit(shape: &mut GeometryValue, act: &mut impl FnMut(&mut Vec<Position>, Role)) {
    let mut polygon = |rings: &mut Vec<Vec<Position>>| {
        for (at, ring) in rings.iter_mut().enumerate() {
            act(ring, if at == 0 { Role::Shell } else { Role::Hole });
        }
    };
    match shape {
        GeometryValue::Polygon { coordinates } => polygon(coordinates),
        GeometryValue::MultiPolygon { coordinates } => coordinates.iter_mut().for_each(polygon),
        GeometryValue::Point { coordinates } => {
            let mut points = vec![coordinates.clone()];
            act(&mut points, Role::Points);
            *coordinates = points.remove(0);
        }
        GeometryValue::MultiPoint { coordinates } => act(coordinates, Role::Points),
        GeometryValue::LineString { coordinates } => act(coordinates, Role::Line),
        GeometryValue::MultiLineString { coordinates } => {
            coordinates.iter_mut().for_each(|line| act(line, Role::Line));
        }
        GeometryValue::GeometryCollection { geometries } => {
            geometries.iter_mut().for_each(|part| visit(&mut part.value, act));
        }
    }
}

/// A shape with the Z and M of its vertices. One without vertices counts as none.
#[derive(Default, Deserialize)]
#[serde(try_from = "geojson::Geometry")]
struct Shape(Option<Geometry>, Vec<Ordinates>);

impl TryFrom<geojson::Geometry> for Shape {
    type Error = geojson::Error;

    fn try_from(mut json: geojson::Geometry) -> Result<Self, Self::Error> {
        let (mut ordinates, mut count) = (Vec::new(), 0);
        visit(&mut json.value, &mut |run, role| {
            let plane = |position: &Position| (position[0], position[1]);
            let is_ring = matches!(role, Role::Shell | Role::Hole);
            if is_ring && run.first().map(plane) != run.last().map(plane) {
                run.push(run[0].clone());
            }
            for position in run.iter().map(Position::as_slice) {
                if let [_, _, z, rest @ ..] = position {
                    ordinates.resize(count, [f64::NAN; 2]);
                    ordinates.push([*z, rest.first().copied().unwrap_or(f64::NAN)]);
                }
                count += 1;
            }
        });
        Ok(Self((count > 0).then(|| Geometry::try_from(&json.value)).transpose()?, ordinates))
    }
}

fn to_json(shape: &Geometry, mut ordinates: impl Iterator<Item = Ordinates>) -> geojson::Geometry {
    let mut json = GeometryValue::from(shape);
    visit(&mut json, &mut |run, role| {
        for (position, [z, m]) in run.iter_mut().zip(&mut ordinates) {
            if !z.is_nan() {
                let numbers = [position[0], position[1], z, m];
                *position = numbers[..if m.is_nan() { 3 } else { 4 }].to_vec().into();
            }
        }
        let turn = winding(run.iter().map(|position| (position[0], position[1])));
        if role == Role::Shell && turn < 0.0 || role == Role::Hole && turn > 0.0 {
            run.reverse();
        }
    });
    geojson::Geometry::new(json)
}

pub(super) fn read(path: &Path, options: &super::Options) -> Result<Dataset> {
    let document: Document =
        serde_json::from_str(&super::read_text(path, options.encoding.as_deref())?)
            .context("it is not valid GeoJSON")?;
    let single = document.geometry.map(|shape| Feature {
        id: document.id,
        geometry: Some(shape),
        properties: document.properties,
    });
    let features =
        document.features.or(single.map(|feature| vec![feature])).context("it has no features")?;

    let mut table = Table { rows: features.len(), ..Table::default() };
    let (mut places, mut shapes) = (HashMap::new(), Shapes::default());
    // The columns with a whole number that a double would round. They are codes, and so text.
    let mut codes = BTreeSet::new();
    for (row, feature) in features.into_iter().enumerate() {
        let Shape(shape, ordinates) = feature.geometry.unwrap_or_default();
        shapes.push(shape, ordinates);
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
                Json::Number(number) if is_code(&number) => {
                    codes.insert(place);
                    number.to_string().as_str().into()
                }
                Json::Number(number) => number.as_f64().unwrap_or(f64::NAN).into(),
                Json::String(text) => text.as_str().into(),
                nested => nested.to_string().as_str().into(),
            };
            ensure!(table.columns.len() <= 10_000, "it has more than 10,000 different properties");
        }
    }
    for value in table
        .columns
        .iter_mut()
        .enumerate()
        .filter(|(at, _)| codes.contains(at))
        .flat_map(|(_, column)| &mut column.values)
    {
        if let Value::Number(number) = value {
            *value = format!("{number:.0}").as_str().into();
        }
    }
    let system = &document.crs["properties"];
    shapes.crs = match &system["code"] {
        Json::Number(code) => Crs::named(&format!("EPSG:{code}")),
        _ => Crs::named(system["name"].as_str().unwrap_or_default()),
    };
    Ok(Dataset::Features(table, shapes))
}

fn is_code(number: &serde_json::Number) -> bool {
    number.as_f64().is_some_and(|number| number.abs() > 1e15)
        && !is_held_exactly(&number.to_string())
}

pub(super) fn stage(
    path: &Path,
    table: &Table,
    shapes: &Shapes,
    warnings: &mut Vec<String>,
) -> Result<Batch> {
    let crs = match shapes.crs.geojson_name() {
        Some(name) => Some(json!({"type": "name", "properties": {"name": name}})),
        // Without the member, the coordinates would pass for longitude and latitude.
        None => shapes.crs.check_kept(shapes.crs.name(), warnings).is_none().then_some(Json::Null),
    };
    if shapes.ordinates.iter().flatten().any(|[z, m]| z.is_nan() && !m.is_nan()) {
        warnings.push("GeoJSON cannot hold measures (M) without heights; a Shapefile can".into());
    }

    let mut batch = Batch::default();
    batch.add(path, |out| {
        write!(out, r#"{{"type":"FeatureCollection","#)?;
        if let Some(crs) = crs {
            write!(out, r#""crs":{crs},"#)?;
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
                &geometry.as_ref().map(|shape| to_json(shape, shapes.ordinates_of(row))),
            )?;
            write!(out, "}}")?;
        }
        Ok(writeln!(out, "\n]}}")?)
    })?;
    Ok(batch)
}
