//! Coordinate systems as the keys of a GeoTIFF, by OGC's standard 19-008.

use geotiff_reader::geokeys::{
    GeoKey, GeoKeyDirectory as Keys, GeoKeySerializeError, GeoKeyValue as Value,
};

use super::definition::{Definition, Geographic, Vertical, degrees_in};
use super::projection::{self as named, Projection};
use super::{Crs, registry};

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const CITATION: u16 = 1026;
const GEOGRAPHIC: u16 = 2048;
const GEOGRAPHIC_CITATION: u16 = 2049;
const DATUM: u16 = 2050;
const MERIDIAN: u16 = 2051;
const ANGULAR_UNIT: u16 = 2054;
const ELLIPSOID: u16 = 2056;
const RADIUS: u16 = 2057;
const POLAR_RADIUS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const MERIDIAN_LONGITUDE: u16 = 2061;
const SHIFT: u16 = 2062;
const PROJECTED: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const CONVERSION: u16 = 3074;
const METHOD: u16 = 3075;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const VERTICAL: u16 = 4096;

/// The keys that may give each parameter of a projection.
const PARAMETERS: [(&str, &[u16]); 9] = [
    (named::FIRST_PARALLEL, &[3078]),
    (named::SECOND_PARALLEL, &[3079]),
    (named::LONGITUDE, &[3095, 3080, 3084, 3088]),
    (named::LATITUDE, &[3081, 3085, 3089]),
    (named::EASTING, &[3082, 3086, 3090]),
    (named::NORTHING, &[3083, 3087, 3091]),
    (named::SCALE, &[3092, 3093]),
    (named::AZIMUTH, &[3094]),
    (named::GRID_ANGLE, &[3096]),
];

const USER_DEFINED: u16 = 32767;

/// How ArcGIS and GDAL store a coordinate system as text.
const ESRI_TEXT: &str = "ESRI PE String = ";

/// GDAL reads no more of such a text.
const MAX_TEXT: usize = 2300;

/// The numbers of the directory, and the doubles and the text that it points into.
pub type Tags = (Vec<u16>, Vec<f64>, String);

pub fn to_tags(keys: &Keys) -> Result<Tags, GeoKeySerializeError> {
    // GDAL puts bars inside citations, but the library lets them only end one.
    const BAR: &str = "\u{1f}";
    let mut keys = keys.clone();
    for key in &mut keys.keys {
        if let Value::Ascii(text) = &mut key.value {
            *text = text.replace(|c: char| !c.is_ascii(), "_").replace('|', BAR);
        }
    }
    let (directory, numbers, text) = keys.serialize()?;
    Ok((directory, numbers, text.replace(BAR, "|")))
}

pub fn are_equal(a: &Option<Keys>, b: &Option<Keys>) -> bool {
    let [a, b] = [a, b].map(|keys| keys.as_ref().map_or(&[][..], |keys| &keys.keys));
    let is_equal = |(a, b): (&GeoKey, &GeoKey)| {
        a.id == b.id
            && match (&a.value, &b.value) {
                (Value::Short(a), Value::Short(b)) => a == b,
                (Value::Double(a), Value::Double(b)) => a == b,
                (Value::Ascii(a), Value::Ascii(b)) => a == b,
                _ => false,
            }
    };
    a.len() == b.len() && a.iter().zip(b).all(is_equal)
}

fn code(keys: &Keys, id: u16) -> Option<u16> {
    keys.get_short(id).filter(|&code| code != USER_DEFINED && code != 0)
}

fn number(keys: &Keys, id: u16) -> Option<f64> {
    keys.get_double(id)?.first().copied()
}

/// The size of the unit with a code, in metres or radians.
fn unit(keys: &Keys, id: u16) -> Option<f64> {
    match code(keys, id)? {
        9001 => Some(1.0),
        9036 => Some(1000.0),
        code => registry::part("UNIT", code, |unit| unit.number(1)),
    }
}

/// Some files have keys that say only whether pixels are areas or points.
pub fn describe_a_system(keys: &Keys) -> bool {
    let parts = [GEOGRAPHIC, DATUM, ELLIPSOID, RADIUS, PROJECTED, CONVERSION, METHOD];
    parts.iter().any(|&id| code(keys, id).is_some() || number(keys, id).is_some())
}

fn is_geographic(keys: &Keys) -> bool {
    keys.get_short(MODEL_TYPE).map_or(keys.get(PROJECTED).is_none(), |model| model == 2)
}

fn base(keys: &Keys) -> Option<Geographic> {
    if let Some(known) = code(keys, GEOGRAPHIC).and_then(registry::epsg) {
        return Some(known.base);
    }
    let datum =
        code(keys, DATUM).and_then(|code| registry::part("DATUM", code, Geographic::from_node));
    let by_size = || {
        let radius = number(keys, RADIUS)?;
        Some(match number(keys, INVERSE_FLATTENING) {
            Some(inverse) => Geographic::on(radius, inverse),
            None => Geographic::with_axes(radius, number(keys, POLAR_RADIUS).unwrap_or(radius)),
        })
    };
    let by_code = || {
        registry::part("SPHEROID", code(keys, ELLIPSOID)?, |node| {
            Some(Geographic::on(node.number(1)?, node.number(2)?))
        })
    };
    let mut base = datum.or_else(by_size).or_else(by_code)?;

    for part in keys.get_ascii(GEOGRAPHIC_CITATION).unwrap_or_default().split('|') {
        match part.split_once(" = ") {
            Some(("GCS Name", name)) => base.name = name.replace('"', "'"),
            Some(("Datum", name)) => base.datum = name.replace('"', "'"),
            _ => {}
        }
    }
    base.unit = unit(keys, ANGULAR_UNIT).map_or(1.0, degrees_in);
    let meridian =
        code(keys, MERIDIAN).and_then(|code| registry::part("PRIMEM", code, |node| node.number(1)));
    base.meridian = meridian
        .or(number(keys, MERIDIAN_LONGITUDE).map(|angle| angle * base.unit))
        .unwrap_or(base.meridian);
    base.shift = keys.get_double(SHIFT).map_or(base.shift, <[f64]>::to_vec);
    Some(base)
}

fn projection(keys: &Keys, unit: f64) -> Option<Projection> {
    let Some(method) = code(keys, METHOD) else {
        let zone =
            code(keys, CONVERSION).filter(|code| matches!(code, 16001..=16060 | 16101..=16160))?;
        return Some(Projection::utm(f64::from(zone % 100), zone > 16100, unit));
    };
    let parameters = PARAMETERS.iter().filter_map(|&(name, ids)| {
        let value = ids.iter().find_map(|&id| number(keys, id))?;
        Some((
            name,
            if named::Measure::of(name) == named::Measure::Length { value * unit } else { value },
        ))
    });
    Some(Projection::new(named::method_named(&method.to_string())?, parameters, unit))
}

/// What the keys say of the map, without heights.
pub fn definition(keys: &Keys) -> Option<Definition> {
    if is_geographic(keys) {
        return code(keys, GEOGRAPHIC)
            .map_or_else(|| Some(Definition::new(base(keys)?, None)), registry::epsg);
    }
    let unit =
        unit(keys, LINEAR_UNIT).or(number(keys, LINEAR_UNIT_SIZE)).filter(|unit| *unit > 0.0);
    if let Some(code) = code(keys, PROJECTED) {
        let mut known = registry::epsg(code)?;
        // A file may name a system, and then count in another unit.
        if let Some((projection, unit)) = known.projection.as_mut().zip(unit)
            && (projection.unit / unit - 1.0).abs() > 1e-7
        {
            (projection.unit, known.code) = (unit, None);
        }
        return Some(known);
    }
    let mut own = Definition::new(base(keys)?, Some(projection(keys, unit.unwrap_or(1.0))?));
    if let Some(name) = keys
        .get_ascii(CITATION)
        .filter(|name| !name.contains(['|', '"', '\n']) && *name != "unknown")
    {
        own.name = name.into();
    }
    Some(own)
}

pub fn vertical(keys: &Keys) -> Option<Vertical> {
    // Heights above the ellipsoid are given as the code of a geographic system.
    let code = code(keys, VERTICAL).filter(|&code| registry::text(code).is_none())?;
    let unnamed = Vertical {
        name: format!("EPSG:{code}"),
        datum: "unknown".into(),
        unit: 1.0,
        code: Some(code),
    };
    Some(registry::part("VERT_CS", code, |node| Some(Vertical::from_node(node))).unwrap_or(unnamed))
}

/// The keys for a system and its heights that both have a code.
pub fn of_codes(code: u16, heights: Option<u16>) -> Keys {
    let is_geographic = registry::epsg(code).is_some_and(|known| known.projection.is_none());
    let mut keys = Keys::new();
    keys.set(MODEL_TYPE, Value::Short(if is_geographic { 2 } else { 1 }));
    keys.set(if is_geographic { GEOGRAPHIC } else { PROJECTED }, Value::Short(code));
    heights.into_iter().for_each(|code| keys.set(VERTICAL, Value::Short(code)));
    keys
}

impl Crs {
    pub(in crate::data) fn of_keys(keys: &Keys) -> Self {
        let text = keys
            .get_ascii(PROJECTED_CITATION)
            .and_then(|citation| citation.strip_prefix(ESRI_TEXT));
        // A projection of the user's own may still name the code of the system that it starts from.
        let epsg = code(keys, if is_geographic(keys) { GEOGRAPHIC } else { PROJECTED });
        let is_changed = epsg.is_some_and(|code| code < USER_DEFINED)
            && definition(keys).is_some_and(|own| own.code.is_none());
        Self {
            epsg: epsg.filter(|_| !is_changed),
            wkt: text.map(str::to_owned),
            keys: (describe_a_system(keys) || text.is_some()).then(|| keys.clone()),
        }
    }

    /// The tags of a GeoTIFF, and a text for its `.aux.xml` if other programs need that too.
    pub(in crate::data) fn for_geotiff(&self) -> anyhow::Result<(Tags, Option<String>)> {
        let (mut keys, mut beside) = (Keys::new(), None);
        let definition = self.definition();
        let codes = definition.as_ref().and_then(|own| match &own.vertical {
            Some(heights) => Some((own.code?, Some(heights.code?))),
            None => Some((own.code?, None)),
        });
        if let Some(own) =
            self.keys.as_ref().filter(|_| self.epsg.is_none_or(|code| code < USER_DEFINED))
        {
            keys = own.clone();
        } else if let Some((code, heights)) = codes {
            keys = of_codes(code, heights);
        } else if let Some(name) = self.name() {
            let text = self.well_known_text().unwrap_or(name.clone());
            if let Some(code) = self.epsg.filter(|_| definition.is_none()) {
                keys = of_codes(code, None);
            } else if text.len() < MAX_TEXT {
                keys.set(MODEL_TYPE, Value::Short(USER_DEFINED));
                keys.set(PROJECTED_CITATION, Value::Ascii(format!("{ESRI_TEXT}{text}")));
            }
            // WKT 1 may leave out some of what another form says.
            let is_whole = text.len() < MAX_TEXT
                && super::is_first_version(&text)
                && !super::is_second_version(&name);
            beside =
                (!is_whole).then_some(if super::is_second_version(&name) { name } else { text });
        }
        // Our transform is always of corners, whatever the source's was of.
        keys.remove(RASTER_TYPE);
        if !keys.keys.is_empty() {
            keys.set(RASTER_TYPE, Value::Short(1));
        }
        Ok((to_tags(&keys)?, beside))
    }
}
