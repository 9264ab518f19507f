use proptest::prelude::*;

use super::*;

const ESRI_UTM: &str = r#"PROJCS["SIRGAS_2000_UTM_Zone_23S",GEOGCS["GCS_SIRGAS_2000",DATUM["D_SIRGAS_2000",
    SPHEROID["GRS_1980",6378137.0,298.257222101]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],
    PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",10000000.0],
    PARAMETER["Central_Meridian",-45.0],PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0.0],
    UNIT["Meter",1.0]]"#;

fn agree(a: &str, b: &str) -> bool {
    Crs::named(a).agrees_with(&Crs::named(b))
}

#[test]
fn one_system_agrees_however_it_is_spelt() {
    for name in [
        "epsg:31983",
        "31983",
        "http://www.opengis.net/def/crs/EPSG/0/31983",
        "EPSG:31983+5773",
        "+proj=utm +zone=23 +south +ellps=GRS80",
        "",
    ] {
        assert!(agree(name, ESRI_UTM), "{name}");
    }
    assert!(agree("ESRI:54009", "+proj=moll +datum=WGS84") && agree("EPSG:900913", "EPSG:3857"));
    assert!(agree(
        "Projection UTM\r\nZone 23\r\nDatum WGS84\r\nUnits METERS\r\nYshift 10000000",
        "EPSG:32723"
    ));
}

#[test]
fn another_zone_datum_unit_or_height_is_another_system() {
    for name in [
        "EPSG:31982",
        "EPSG:32723",
        "EPSG:4674",
        "+proj=utm +zone=23 +south +ellps=GRS80 +units=ft",
        "my grid",
    ] {
        assert!(!agree(name, ESRI_UTM), "{name}");
    }
    assert!(
        !agree("EPSG:4149", "EPSG:4150")
            && !agree(ESRI_UTM, &ESRI_UTM.replace("SIRGAS_2000", "ETRS_1989"))
    );
    assert!(!agree("EPSG:32723+5773", "EPSG:32723+3855"));
}

#[test]
fn a_code_in_an_edited_text_is_not_believed() {
    let edited = Crs::named(&registry::text(32723).unwrap().replace("-45", "-44"));
    assert!(!edited.agrees_with(&Crs::named("EPSG:32723")));
    assert_eq!(edited.definition().unwrap().code, None);
}

#[test]
fn every_registered_system_means_the_same_once_written_out() {
    for known in (0..=u16::MAX).filter_map(registry::epsg) {
        let text = Definition { code: None, ..known.clone() }.to_wkt();
        assert!(Definition::from_wkt(&text).unwrap().matches(&known), "{text}");
    }
}

#[test]
fn keys_with_bars_in_a_citation_survive_a_checkpoint() {
    let citation = "GCS Name = Moon|Datum = Moon|";
    let directory =
        [1, 1, 0, 3, 1024, 0, 1, 2, 2049, 34737, citation.len() as u16, 0, 2057, 34736, 1, 0];
    let crs = Crs::of_keys(&GeoKeyDirectory::parse(&directory, &[1737400.0], citation).unwrap());
    let again = Crs::of_parts(crs.epsg, crs.wkt.clone(), &crs.tags().unwrap().unwrap());
    assert!(
        again
            .name()
            .unwrap()
            .starts_with(r#"GEOGCS["Moon",DATUM["Moon",SPHEROID["unknown",1737400,0]"#)
    );
}

#[test]
fn deep_nesting_is_no_definition() {
    assert!(Definition::from_wkt(&"PROJCS[".repeat(100_000)).is_none());
}

proptest! {
    #![proptest_config(crate::engine::seeded(500))]

    #[test]
    fn a_damaged_text_can_still_be_compared_and_saved(at in 0..ESRI_UTM.len(), cut in 0..9usize, new in r#"[\[\]",0é]{0,2}"#) {
        let crs = Crs::named(&format!("{}{new}{}", &ESRI_UTM[..at], &ESRI_UTM[ESRI_UTM.len().min(at + cut)..]));
        let whole = Crs::named(ESRI_UTM);
        prop_assert_eq!(crs.agrees_with(&whole), whole.agrees_with(&crs));
        prop_assert!(crs.for_geotiff().is_ok());
    }
}
