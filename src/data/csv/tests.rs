use proptest::prelude::*;

use super::*;
use crate::data::table::Value;

/// The table with `|` between values and a space between rows.
fn shown(text: &str, dialect: &Dialect) -> Result<String> {
    let table = parse(text, dialect, &[])?;
    let names: Vec<_> = table.columns.iter().map(|column| column.name.as_str()).collect();
    let value = |value: &Value| match value {
        Value::Text(text) => format!("'{text}'"),
        other => other.to_string(),
    };
    let row = |row| table.columns.iter().map(|it| value(&it.values[row])).collect::<Vec<_>>();
    let rows = (0..table.rows).map(|at| row(at).join("|"));
    Ok([names.join("|")].into_iter().chain(rows).collect::<Vec<_>>().join(" "))
}

fn check(cases: &[(&str, &str)]) {
    let read = |text| shown(text, &Dialect::default()).unwrap_or_else(|error| error.to_string());
    let wrong = cases.iter().map(|(text, expected)| (text, expected, read(text)));
    let wrong: Vec<_> = wrong.filter(|(_, expected, found)| found != *expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn untidy_files_read_like_the_clean_one() {
    let texts = [
        "x,name,v\n0,a b,1.5\n1,c,1234.25\n",
        "x;name;v\r\n0;a b;1,5\r\n\r\n;;\r\n1;c;1.234,25",
        "sep=;\nx;name;v\n0;a b;1.5\n1;c;1234.25\n",
        "Soil survey, 2020\n\nx\tname\tv\n0\ta b\t1.5\n1\tc\t1,234.25\n",
        "Soil survey,,,\nx,name,v,\n0,a b,1.5,\n1,c,1234.25,\n,,,\n",
        "Soil survey, Pará, 2020\n\nx,name,v\n0,a b,1.5\n1,c,1234.25\n",
        "Survey\nSource:;IBGE;\nx;name;v\n0;a b;1,5\n1;c;1234,25\n",
        "# made by hand\nx,name,v\n0,a b,1.5\n1,c,1234.25\n",
        "\"x\",\"name\",\"v\"\n\"0\",\"a b\",\"1.5\"\n\"1\",\"c\",\"1234.25\"\n",
        "x, name, v\r0, \"a b\", 1.5\r1, c, 1.23425e3\r",
        "x,name,v\n0,a b,\"1,5\"\n1,c,\"1234,25\"\n",
        "\"x\" \"name\" \"v\"\n0 \"a b\" 1.5\n1 \"c\" 1234.25\n",
    ];
    check(&texts.map(|text| (text, "x|name|v 0|'a b'|1.5 1|'c'|1234.25")));
}

#[test]
fn a_column_has_one_type() {
    check(&[
        ("a,b,c\n1,,\"007\"\n2,NA,\"12\"\n3,4,x", "a|b|c 1||'007' 2||'12' 3|4|'x'"),
        ("a,b\nTRUE,true\nFalse,1\nNA,2\n", "a|b true|'true' false|'1' |'2'"),
        ("a,b\n01001,12E3\n10001,1A22\n", "a|b '01001'|'12E3' '10001'|'1A22'"),
        ("a,b\n1234567890123456,123456789012345\n", "a|b '1234567890123456'|123456789012345"),
        ("code\nA1\n12\n13\n", "code 'A1' '12' '13'"),
        ("land,care,n\nNA,none,-\nBR,none,2\n", "land|care|n 'NA'|'none'| 'BR'|'none'|2"),
        ("v\n1,5\n2,25\n", "v 1.5 2.25"),
        ("v\n1\n\"\"\n-Inf\n", "v 1  -inf"),
    ]);
}

#[test]
fn the_habits_of_r_pandas_and_gdal_are_known() {
    check(&[
        ("\"\",\"a\",\"b\"\n\"1\",\"12\",NA\n\"2\",NA,3\n", "column1|a|b '1'|'12'| '2'||3"),
        ("\"a\" \"b\"\n\"1\" \"x\" 2\n\"2\" \"y\" 3\n", "column1|a|b '1'|'x'|2 '2'|'y'|3"),
        ("\"a\"\n\"1\" 2\n\"2\" 3\n", "column1|a '1'|2 '2'|3"),
        ("\"a\",\"b\"\n\"1\",2020-01-02\n\"2\",NA\n", "a|b '1'|'2020-01-02' '2'|"),
        ("# a,b\n1,2\n", "a|b 1|2"),
        (",rain\n0,10.5\n1,3\n", "column1|rain 0|10.5 1|3"),
        (",,rain\na,1,2\nb,2,3\n", "column1|column2|rain 'a'|1|2 'b'|2|3"),
        (",0,1\n0,5,6\n", "column1|0|1 0|5|6"),
        ("id,area\n\"1\",2.5\n\"2\",3\n", "id|area 1|2.5 2|3"),
        ("town,2000,2010\nA,1,2\n", "town|2000|2010 'A'|1|2"),
        ("a,b\n1,\"x; y\nz; w\"\n", "a|b 1|'x; y\nz; w'"),
        ("a,b\n1,x; y\n2,z; w\n", "a|b 1|'x; y' 2|'z; w'"),
    ]);
}

#[test]
fn doubt_and_damage_are_named() {
    for (text, cause) in [
        ("a,b\n1,2\n3,4\n5\n", "line 4 has 1 values"),
        ("a,b\n1,2,3\n4,5,6\n", "line 2 has 3 values"),
        ("a\tb\n1\t1,234\n", "decimal ="),
        ("a;b\n1;1.234\n", "decimal ="),
        ("a;b\n1,5;2.5\n", "decimal ="),
        ("name;area, ha\nA;1,5\n", "sep ="),
        ("x y\n1 2\n", "sep ="),
        ("1 2\n3 4\n", "sep ="),
        ("1,2\n2,3\n", "header = false"),
        ("Ana,30\nRui,4\n", "header = false"),
        ("2020-01-01,a\n2020-01-02,b\n", "header = false"),
        ("01001,a\n01003,b\n", "header = false"),
        ("01001,5\n10001,6\n", "header = false"),
        ("Rainfall\nmm\n1\n2\n", "header = 1 or header = 2"),
        ("Survey,2020\nname,town\nAna,Rio\n", "header = 1 or header = 2"),
        ("1.5\n2.5\n", "header = false"),
        ("Soil survey,2020\nx,v\n1,2\n", "header = 1 or header = 2"),
        ("a,b\nAna,x,y\nRui,z,w\n", "header = 1 or header = 2"),
        ("note\noak; pine\nash; elm\n", "header = 1 or header = 2"),
        ("a,a\n1,2\n", "two columns"),
        ("a,b\n1,\"open\n2,3\n", "a quote on line 2"),
        ("\n\n", "no rows"),
    ] {
        let result = shown(text, &Dialect::default());
        assert!(
            result.as_ref().is_err_and(|it| it.to_string().contains(cause)),
            "{text}{result:?}"
        );
    }
}

#[test]
fn the_header_option_decides() {
    let read = |text, header| shown(text, &Dialect { header: Some(header), ..Dialect::default() });
    assert_eq!(read("1,2\n3,4", Header::Present(false)).unwrap(), "column1|column2 1|2 3|4");
    assert_eq!(read("1,2\n3,4", Header::Present(true)).unwrap(), "1|2 3|4");
    assert_eq!(read("\"a,b\n\nx,v\n3,4", Header::Line(3)).unwrap(), "x|v 3|4");
    assert_eq!(read("note\na; b\nc; d", Header::Line(1)).unwrap(), "note 'a; b' 'c; d'");
}

fn column(rows: usize) -> impl Strategy<Value = Vec<Value>> {
    let text = |pattern: &'static str| pattern.prop_map(|text| Value::from(text.as_str())).boxed();
    let thousandths = (-9999..9999).prop_map(|count| f64::from(count) / 1000.0);
    let numbers = prop_oneof![any::<f64>(), thousandths, 1e15..1e16].prop_map(Value::from).boxed();
    let kinds = [
        numbers.clone(),
        any::<bool>().prop_map(Value::Boolean).boxed(),
        text("[-='\",;#0-9a\n ]{0,5}"),
        text("[0-9]{1,2}|1,5|true|NA|"),
        prop_oneof![numbers, text("[a1]")].boxed(),
    ];
    prop::strategy::Union::new(
        kinds.map(|kind| {
            prop::collection::vec(prop_oneof![4 => kind, 1 => Just(Value::Null)], rows)
        }),
    )
}

proptest! {
    #![proptest_config(crate::engine::seeded(3000))]

    #[test]
    fn what_is_written_reads_back(
        columns in (1..5usize).prop_flat_map(|rows| prop::collection::vec(column(rows), 1..4)),
        name in "v|net v",
        separator in prop::sample::select(vec![',', ';', '\t']),
    ) {
        let named = |(values, at)| Column { name: format!("{name}{at}"), values };
        let table = Table { rows: columns[0].len(), columns: columns.into_iter().zip(1..).map(named).collect(), ..Table::default() };
        let mut out = Vec::new();
        let types = writing::write_to(&mut out, &table, separator).unwrap().unwrap_or_default();
        let text = String::from_utf8(out).unwrap();
        let found = parse(&text, &Dialect::default(), &split(&types, ',').unwrap());
        prop_assert_eq!(found.map_err(|error| error.to_string()), Ok(table), "{:?}", text);
    }

    #[test]
    fn any_text_gives_a_whole_table_or_an_error(text in "[,;\t\"\r\n1.aé \u{feff}]{0,40}") {
        if let Ok(table) = parse(&text, &Dialect::default(), &[]) {
            prop_assert!(table.columns.iter().all(|column| column.values.len() == table.rows));
        }
    }
}
