//! Map projections, in one form whichever of OGC, EPSG, ESRI, PROJ and GeoTIFF spelt them.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::wkt::plain;

pub const LATITUDE: &str = "latitude_of_origin";
pub const LONGITUDE: &str = "central_meridian";
pub const FIRST_PARALLEL: &str = "standard_parallel_1";
pub const SECOND_PARALLEL: &str = "standard_parallel_2";
pub const SCALE: &str = "scale_factor";
pub const EASTING: &str = "false_easting";
pub const NORTHING: &str = "false_northing";
pub const AZIMUTH: &str = "azimuth";
pub const GRID_ANGLE: &str = "rectified_grid_angle";

/// Each parameter's name in WKT 1, then its other names. Those of PROJ start with a plus.
const PARAMETERS: [(&str, &str); 10] = [
    (
        LATITUDE,
        "+lat_0 latitudeofcenter latitudeofnaturalorigin latitudeoffalseorigin latitudeofprojectioncentre",
    ),
    (
        LONGITUDE,
        "+lon_0 +lonc longitudeofcenter longitudeofnaturalorigin longitudeoffalseorigin longitudeofprojectioncentre longitudeoforigin",
    ),
    (FIRST_PARALLEL, "+lat_1 +lat_ts latitudeof1ststandardparallel latitudeofstandardparallel"),
    (SECOND_PARALLEL, "+lat_2 latitudeof2ndstandardparallel"),
    (
        SCALE,
        "+k +k_0 scalefactoratnaturalorigin scalefactoroninitialline scalefactoratprojectioncentre scalefactoronpseudostandardparallel",
    ),
    (EASTING, "+x_0 eastingatfalseorigin eastingatprojectioncentre"),
    (NORTHING, "+y_0 northingatfalseorigin northingatprojectioncentre"),
    (AZIMUTH, "+alpha azimuthofinitialline azimuthatprojectioncentre colatitudeofconeaxis"),
    (GRID_ANGLE, "+gamma anglefromrectifiedtoskewgrid xyplanerotation"),
    ("pseudo_standard_parallel_1", "latitudeofpseudostandardparallel"),
];

const CONFORMAL_CONIC: &str = "Lambert_Conformal_Conic";
const MERCATOR: &str = "Mercator";
const POLAR: &str = "Polar_Stereographic";
pub const WEB_MERCATOR: &str = "Mercator_Auxiliary_Sphere";

/// Each method's name in WKT 1, then its other names, with its numbers in GeoTIFF among them.
const METHODS: [(&str, &str); 44] = [
    ("Transverse_Mercator", "1 +tmerc +etmerc gausskruger"),
    (
        "Hotine_Oblique_Mercator",
        "3 hotineobliquemercatorvarianta hotineobliquemercatorazimuthnaturalorigin rectifiedskeworthomorphicnaturalorigin",
    ),
    (
        "Hotine_Oblique_Mercator_Azimuth_Center",
        "9815 +omerc hotineobliquemercatorvariantb rectifiedskeworthomorphiccenter",
    ),
    ("Laborde_Oblique_Mercator", "4"),
    (MERCATOR, "7 +merc mercator1sp mercator2sp mercatorvarianta mercatorvariantb"),
    (WEB_MERCATOR, "+webmerc popularvisualisationpseudomercator"),
    (
        CONFORMAL_CONIC,
        "8 9 +lcc lambertconformalconic1sp lambertconformalconic2sp lambertconicconformal1sp lambertconicconformal2sp",
    ),
    ("Lambert_Azimuthal_Equal_Area", "10 +laea lambertazimuthalequalareaspherical"),
    ("Albers_Conic_Equal_Area", "11 +aea albers albersequalarea"),
    ("Azimuthal_Equidistant", "12 +aeqd modifiedazimuthalequidistant"),
    ("Equidistant_Conic", "13 +eqdc"),
    ("Stereographic", "14 +stere"),
    (
        POLAR,
        "15 polarstereographicvarianta polarstereographicvariantb stereographicnorthpole stereographicsouthpole",
    ),
    ("Oblique_Stereographic", "16 +sterea doublestereographic"),
    (
        "Equirectangular",
        "17 +eqc platecarree equidistantcylindrical equidistantcylindricalspherical",
    ),
    ("Cassini_Soldner", "18 +cass cassini"),
    ("Gnomonic", "19 +gnom"),
    ("Miller_Cylindrical", "20 +mill"),
    ("Orthographic", "21 +ortho"),
    ("Polyconic", "22 +poly americanpolyconic"),
    ("Robinson", "23 +robin"),
    ("Sinusoidal", "24 +sinu"),
    ("VanDerGrinten", "25 +vandg vandergrinteni"),
    ("New_Zealand_Map_Grid", "26 +nzmg"),
    ("Transverse_Mercator_South_Orientated", "27"),
    (
        "Cylindrical_Equal_Area",
        "28 +cea behrmann lambertcylindricalequalarea lambertcylindricalequalareaspherical",
    ),
    ("Krovak", "krovaknorthorientated"),
    ("Mollweide", "+moll"),
    ("Eckert_I", "+eck1"),
    ("Eckert_II", "+eck2"),
    ("Eckert_III", "+eck3"),
    ("Eckert_IV", "+eck4"),
    ("Eckert_V", "+eck5"),
    ("Eckert_VI", "+eck6"),
    ("Equal_Earth", "+eqearth"),
    ("Gall_Stereographic", "+gall"),
    ("Natural_Earth", "+natearth"),
    ("Natural_Earth_II", "+natearth2"),
    ("Winkel_Tripel", "+wintri"),
    ("Aitoff", "+aitoff"),
    ("Bonne", "+bonne"),
    ("Patterson", "+patterson"),
    ("Goode_Homolosine", "+goode"),
    ("Interrupted_Goode_Homolosine", "+igh"),
];

fn look_up(table: &[(&'static str, &str)], name: &str) -> Option<&'static str> {
    let name = if name.starts_with('+') { name.to_owned() } else { plain(name) };
    let is_own = |own: &str| {
        own.bytes()
            .filter(|&byte| byte != b'_')
            .map(|byte| byte.to_ascii_lowercase())
            .eq(name.bytes())
    };
    let is_named =
        |(own, others): &&(&str, &str)| is_own(own) || others.split(' ').any(|other| other == name);
    table.iter().find(is_named).map(|entry| entry.0)
}

pub fn method_named(name: &str) -> Option<&'static str> {
    look_up(&METHODS, name)
}

pub fn parameter_named(name: &str) -> Option<&'static str> {
    look_up(&PARAMETERS, name)
}

/// What a parameter measures.
#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Angle,
    Length,
    Other,
}

impl Measure {
    pub fn of(parameter: &str) -> Self {
        let name = parameter.to_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
        if has(&["scale"]) {
            Self::Other
        } else if has(&["easting", "northing", "height"]) {
            Self::Length
        } else if has(&[
            "latitude",
            "longitude",
            "meridian",
            "parallel",
            "azimuth",
            "angle",
            "rotation",
        ]) {
            Self::Angle
        } else {
            Self::Other
        }
    }
}

#[derive(Clone, Debug)]
pub struct Projection {
    pub method: String,
    /// In degrees and metres.
    parameters: BTreeMap<String, f64>,
    /// The metres in a unit of the map.
    pub unit: f64,
    /// The whole definition in PROJ's notation, for a method that has no name in WKT 1.
    pub proj: Option<String>,
}

impl Projection {
    /// Takes parameters in degrees and metres, and settles what dialects say in different ways.
    pub fn new<'a>(
        method: &str,
        parameters: impl IntoIterator<Item = (&'a str, f64)>,
        unit: f64,
    ) -> Self {
        let known = |name: &str, found: Option<&str>| found.unwrap_or(name).replace(' ', "_");
        let parameters =
            parameters.into_iter().map(|(name, value)| (known(name, parameter_named(name)), value));
        let mut new = Self {
            method: known(method, method_named(method)),
            parameters: parameters.collect(),
            unit,
            proj: None,
        };

        let first = new.parameters.get(FIRST_PARALLEL).copied();
        match new.method.as_str() {
            CONFORMAL_CONIC => {
                let first = first.unwrap_or(new.get(LATITUDE));
                new.set(FIRST_PARALLEL, first);
                if !new.parameters.contains_key(SECOND_PARALLEL) {
                    new.set(SECOND_PARALLEL, first);
                    new.parameters.entry(LATITUDE.into()).or_insert(first);
                }
            }
            // WKT 1 gives the latitude of true scale as that of the origin.
            name @ (POLAR | "Stereographic")
                if name == POLAR || (new.get(LATITUDE).abs() - 90.0).abs() < 1e-9 =>
            {
                new.method = POLAR.into();
                new.parameters.remove(FIRST_PARALLEL);
                new.set(LATITUDE, first.unwrap_or(new.get(LATITUDE)));
            }
            _ if method == "Behrmann" => new.set(FIRST_PARALLEL, 30.0),
            // ESRI gives the direction of the axes as parameters.
            "Krovak" => {
                new.parameters.retain(|name, _| name != GRID_ANGLE && !name.ends_with("_Scale"))
            }
            "Goode_Homolosine" if new.get("Option") == 1.0 => {
                new.method.insert_str(0, "Interrupted_");
                new.parameters.remove("Option");
            }
            name if name.starts_with("Hotine") && new.parameters.contains_key(AZIMUTH) => {
                let azimuth = new.get(AZIMUTH);
                new.parameters.entry(GRID_ANGLE.into()).or_insert(azimuth);
            }
            _ => {}
        }
        new
    }

    /// One that only PROJ's notation describes.
    pub fn of_proj(text: &str, unit: f64) -> Self {
        let is_web =
            ["=merc", "+a=6378137", "+b=6378137", "@null"].iter().all(|part| text.contains(part));
        if is_web {
            return Self::new(WEB_MERCATOR, [], unit);
        }
        Self { proj: Some(text.to_owned()), ..Self::new("custom_proj4", [], unit) }
    }

    /// A zone of the Universal Transverse Mercator grid.
    pub fn utm(zone: f64, is_south: bool, unit: f64) -> Self {
        let northing = if is_south { 1e7 } else { 0.0 };
        let parameters = [
            (LATITUDE, 0.0),
            (LONGITUDE, 6.0 * zone - 183.0),
            (SCALE, 0.9996),
            (EASTING, 5e5),
            (NORTHING, northing),
        ];
        Self::new("+tmerc", parameters, unit)
    }

    fn get(&self, name: &str) -> f64 {
        self.parameters.get(name).copied().unwrap_or(if name == SCALE { 1.0 } else { 0.0 })
    }

    fn set(&mut self, name: &str, value: f64) {
        self.parameters.insert(name.into(), value);
    }

    /// The same projection, with one choice made among parameters that have the same effect.
    fn comparable(&self, flattening: f64) -> Self {
        let (mut new, first, second) =
            (self.clone(), self.get(FIRST_PARALLEL), self.get(SECOND_PARALLEL));
        if self.method == MERCATOR {
            let (sin, cos) = first.to_radians().sin_cos();
            let scale = cos / (1.0 - flattening * (2.0 - flattening) * sin * sin).sqrt();
            new.set(SCALE, self.get(SCALE) * scale);
            new.set(FIRST_PARALLEL, 0.0);
        } else if self.method.contains("Conic") {
            new.set(FIRST_PARALLEL, first.min(second));
            new.set(SECOND_PARALLEL, first.max(second));
        }
        new
    }

    /// Whether the two give the same coordinates on an ellipsoid, to within the rounding in files.
    pub fn matches(&self, other: &Self, flattening: f64) -> bool {
        let (own, other) = (self.comparable(flattening), other.comparable(flattening));
        let is_close = |name: &String| {
            let gap = (own.get(name) - other.get(name)).abs();
            match Measure::of(name) {
                Measure::Angle => (gap % 360.0).min(360.0 - gap % 360.0) < 1e-5,
                Measure::Length => gap < 0.05,
                Measure::Other => gap < 1e-7,
            }
        };
        plain(&own.method) == plain(&other.method)
            && own.proj == other.proj
            && (own.unit / other.unit - 1.0).abs() < 1e-7
            && own.parameters.keys().chain(other.parameters.keys()).all(is_close)
    }

    /// The clauses of WKT 1 from `PROJECTION` on, with angles in units of so many degrees.
    pub fn to_wkt(&self, degrees: f64) -> String {
        let (latitude, first) = (self.get(LATITUDE), self.get(FIRST_PARALLEL));
        let is_tangent = latitude == first && latitude == self.get(SECOND_PARALLEL);
        let (suffix, unused): (_, &[&str]) = match self.method.as_str() {
            CONFORMAL_CONIC if is_tangent => ("_1SP", &[FIRST_PARALLEL, SECOND_PARALLEL]),
            CONFORMAL_CONIC if self.get(SCALE) == 1.0 => ("_2SP", &[SCALE]),
            MERCATOR if first == 0.0 => ("_1SP", &[FIRST_PARALLEL]),
            MERCATOR => ("_2SP", &[SCALE, LATITUDE]),
            _ => ("", &[]),
        };
        let mut text = format!(r#"PROJECTION["{}{suffix}"]"#, self.method);
        let mut parameters = self.parameters.clone();
        if self.proj.is_none() {
            // Other programs need these even when they have their usual values.
            let scale = (suffix == "_1SP" || self.method.contains("Transverse")).then_some(SCALE);
            let usual = [LONGITUDE, EASTING, NORTHING].into_iter().chain(scale);
            parameters.extend(usual.map(|name| (name.into(), self.get(name))));
        }
        for (name, value) in parameters.iter().filter(|(name, _)| !unused.contains(&name.as_str()))
        {
            let value = match Measure::of(name) {
                Measure::Angle => value / degrees,
                Measure::Length => value / self.unit,
                Measure::Other => *value,
            };
            let _ = write!(text, r#",PARAMETER["{name}",{value}]"#);
        }
        let unit = if self.unit == 1.0 { "metre" } else { "unknown" };
        let _ = write!(text, r#",UNIT["{unit}",{}]"#, self.unit);
        if let Some(proj) = &self.proj {
            let _ = write!(text, r#",EXTENSION["PROJ4","{proj}"]"#);
        }
        text
    }
}
