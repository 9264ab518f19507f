//! The coordinate system of a variable, from its grid mapping, by appendix F of CF.

use netcdf3::{DataSet, Variable};

use super::{number, numbers, text};
use crate::data::reference::{Crs, Transform};

/// CF's names for projections, and PROJ's.
const METHODS: [(&str, &str); 15] = [
    ("latitude_longitude", "longlat"),
    ("albers_conical_equal_area", "aea"),
    ("azimuthal_equidistant", "aeqd"),
    ("geostationary", "geos"),
    ("lambert_azimuthal_equal_area", "laea"),
    ("lambert_conformal_conic", "lcc"),
    ("lambert_cylindrical_equal_area", "cea"),
    ("mercator", "merc"),
    ("oblique_mercator", "omerc"),
    ("orthographic", "ortho"),
    ("polar_stereographic", "stere"),
    ("sinusoidal", "sinu"),
    ("stereographic", "stere"),
    ("transverse_mercator", "tmerc"),
    ("vertical_perspective", "nsper"),
];

/// CF's names for parameters, and PROJ's.
const PARAMETERS: [(&str, &str); 14] = [
    ("latitude_of_projection_origin", "lat_0"),
    ("longitude_of_projection_origin", "lon_0"),
    ("longitude_of_central_meridian", "lon_0"),
    ("straight_vertical_longitude_from_pole", "lon_0"),
    ("scale_factor_at_projection_origin", "k"),
    ("scale_factor_at_central_meridian", "k"),
    ("azimuth_of_central_line", "alpha"),
    ("perspective_point_height", "h"),
    ("grid_north_pole_latitude", "o_lat_p"),
    ("north_pole_grid_longitude", "o_lon_p"),
    ("earth_radius", "R"),
    ("semi_major_axis", "a"),
    ("semi_minor_axis", "b"),
    ("inverse_flattening", "rf"),
];

/// The attribute names one variable, or lists several as in `crs: x y other: lat lon`.
pub fn of<'a>(file: &'a DataSet, variable: &Variable) -> Option<&'a Variable> {
    let (listed, dimensions) = (text(variable, "grid_mapping"), variable.dim_names());
    let mut name = listed.as_str();
    for word in listed.split(' ').take_while(|word| !dimensions.iter().any(|own| own == word)) {
        name = word.strip_suffix(':').unwrap_or(name);
    }
    file.get_var(name)
}

/// Where GDAL noted that the cells lie, with north up.
pub fn transform(mapping: &Variable) -> Option<Transform> {
    Transform(numbers(mapping, "GeoTransform").try_into().ok()?)
        .checked()
        .filter(|found| found.0[5] < 0.0)
}

/// `metres` is the size of the unit of the axes, which is also that of the false origin.
pub fn system(mapping: &Variable, metres: f64) -> Crs {
    let stated = |names: &[&str]| {
        let found = names.iter().map(|name| text(mapping, name)).find(|text| !text.is_empty());
        Crs::named(&found.unwrap_or_default())
    };
    stated(&["crs_wkt", "spatial_ref", "esri_pe_string", "epsg_code"])
        .or(Crs::named(&in_proj_notation(mapping, metres).unwrap_or_default()))
        .or(stated(&["proj4", "proj4_params", "proj4text"]))
}

fn in_proj_notation(mapping: &Variable, metres: f64) -> Option<String> {
    let name = text(mapping, "grid_mapping_name");
    let mut words = vec![match METHODS.iter().find(|method| method.0 == name) {
        Some((_, method)) => format!("+proj={method}"),
        None if name == "rotated_latitude_longitude" => {
            format!(
                "+proj=ob_tran +o_proj=longlat +lon_0={}",
                180.0 + number(mapping, "grid_north_pole_longitude")?
            )
        }
        None => return None,
    }];
    let mut add = |setting: &str, value: Option<f64>| {
        words.extend(value.map(|value| format!("+{setting}={value}")))
    };
    for (name, setting) in PARAMETERS {
        add(setting, number(mapping, name).filter(|value| *value != 0.0 || setting != "rf"));
    }
    add("pm", number(mapping, "longitude_of_prime_meridian").filter(|value| *value != 0.0));
    add("x_0", number(mapping, "false_easting").map(|value| value * metres));
    add("y_0", number(mapping, "false_northing").map(|value| value * metres));
    let parallels = numbers(mapping, "standard_parallel");
    if name.contains("conic") {
        add("lat_1", parallels.first().copied());
        add("lat_2", parallels.last().copied());
    } else {
        add("lat_ts", parallels.first().copied());
    }
    words.extend(
        Some(text(mapping, "sweep_angle_axis"))
            .filter(|axis| !axis.is_empty())
            .map(|axis| format!("+sweep={axis}")),
    );
    Some(words.join(" "))
}
