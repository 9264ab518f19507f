//! Coordinate systems as lists of settings: PROJ's `+proj=utm +zone=23`, and the `.prj` of Arc/Info.

use std::collections::BTreeMap;

use super::definition::{Definition, Geographic};
use super::projection::{Projection, method_named, parameter_named};
use super::registry;

/// PROJ's names for datums and ellipsoids, each with an EPSG system that uses it.
const DATUMS: [(&str, u16); 5] =
    [("WGS84", 4326), ("NAD83", 4269), ("NAD27", 4267), ("OSGB36", 4277), ("potsdam", 4314)];
const ELLIPSOIDS: [(&str, u16); 10] = [
    ("WGS84", 4326),
    ("GRS80", 4269),
    ("clrk66", 4267),
    ("airy", 4277),
    ("bessel", 4314),
    ("intl", 4230),
    ("krass", 4284),
    ("aust_SA", 4202),
    ("GRS67", 4237),
    ("WGS72", 4322),
];

pub fn code_of_datum(name: &str) -> Option<u16> {
    DATUMS.iter().find(|datum| datum.0.eq_ignore_ascii_case(name)).map(|datum| datum.1)
}

/// The settings that have not been used yet.
struct Settings<'a>(BTreeMap<&'a str, &'a str>);

impl Settings<'_> {
    /// Takes a setting if it is a number.
    fn number(&mut self, name: &str) -> Option<f64> {
        let number = self.0.get(name)?.parse().ok().filter(|number: &f64| number.is_finite())?;
        self.0.remove(name);
        Some(number)
    }

    fn base(&mut self) -> Option<Geographic> {
        let (datum, ellipsoid) = (self.0.remove("+datum"), self.0.remove("+ellps"));
        let mut base = if let Some(radius) = self.number("+R").or(self.number("+a")) {
            match self.number("+rf") {
                Some(inverse) => {
                    self.0.remove("+b");
                    Geographic::on(radius, inverse)
                }
                None => Geographic::with_axes(radius, self.number("+b").unwrap_or(radius)),
            }
        } else if let (None, Some(name)) = (datum, ellipsoid) {
            let like = registry::epsg(ELLIPSOIDS.iter().find(|known| known.0 == name)?.1)?.base;
            Geographic::on(like.radius, like.inverse_flattening)
        } else {
            registry::epsg(code_of_datum(datum.unwrap_or("WGS84"))?)?.base
        };
        if let Some(shift) = self.0.remove("+towgs84") {
            base.shift =
                shift.split(',').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        }
        base.meridian = self.number("+pm").unwrap_or(0.0);
        Some(base)
    }

    fn unit(&mut self) -> Option<f64> {
        match self.0.remove("+units") {
            None => Some(self.number("+to_meter").unwrap_or(1.0)),
            Some("m") => Some(1.0),
            Some("km") => Some(1000.0),
            Some("ft") => Some(0.3048),
            Some("us-ft") => Some(1200.0 / 3937.0),
            _ => None,
        }
    }

    /// Nothing if a setting is left that WKT 1 has no word for.
    fn projection(mut self, method: &str, unit: f64) -> Option<Projection> {
        if method == "utm" {
            let utm =
                Projection::utm(self.number("+zone")?, self.0.remove("+south").is_some(), unit);
            return self.0.is_empty().then_some(utm);
        }
        let parameters =
            self.0.iter().map(|(name, value)| parameter_named(name).zip(value.parse().ok()));
        Some(Projection::new(
            method_named(&format!("+{method}"))?,
            parameters.collect::<Option<Vec<_>>>()?,
            unit,
        ))
    }
}

pub fn parse(text: &str) -> Option<Definition> {
    let words =
        text.split_whitespace().filter(|word| !["+no_defs", "+type=crs", "+wktext"].contains(word));
    let mut settings =
        Settings(words.clone().map(|word| word.split_once('=').unwrap_or((word, ""))).collect());
    let (method, base) = (settings.0.remove("+proj")?, settings.base()?);
    if ["longlat", "latlong", "lonlat", "latlon"].contains(&method) {
        return settings.0.is_empty().then(|| Definition::new(base, None));
    }
    let unit = settings.unit().filter(|unit| *unit > 0.0 && !text.contains('"'))?;
    let whole = || Projection::of_proj(&words.collect::<Vec<_>>().join(" "), unit);
    let projection = settings.projection(method, unit).unwrap_or_else(whole);
    Some(Definition::new(base, Some(projection)))
}

/// Longitude and latitude, or UTM, in lines such as `Projection UTM` and `Zone 23`.
pub fn parse_arc_info(text: &str) -> Option<Definition> {
    let text = text.to_lowercase();
    let get =
        |key: &str| text.lines().find_map(|line| line.trim().strip_prefix(key)).map(str::trim);
    let shift = |key| get(key).map_or(Some(0.0), |value| value.parse::<f64>().ok());
    let projection = match (get("projection")?, get("units")?) {
        ("geographic", "dd") => None,
        ("utm", "meters") if shift("xshift")? == 0.0 && [0.0, 1e7].contains(&shift("yshift")?) => {
            let zone: f64 = get("zone")?.parse().ok()?;
            Some(Projection::utm(zone.abs(), zone < 0.0 || shift("yshift")? > 0.0, 1.0))
        }
        _ => return None,
    };
    Some(Definition::new(registry::epsg(code_of_datum(get("datum")?)?)?.base, projection))
}
