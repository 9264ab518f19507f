"""Shapefiles, GeoJSON and CSV files read and save as GDAL has them. Usage: vectors.py BINARY"""

import json
import struct
import subprocess
import unittest
from itertools import pairwise, permutations
from pathlib import Path

from osgeo import gdal, ogr, osr
from support import Case, system, system_of, terrars

SHOW = 'forEachCell(CellularSpace{file = "in.shp"}, function(cell) print(cell.v) end)'
SAVE = 'local cells = CellularSpace{file = "%s"} cells:save("out.shp") cells:save("out.geojson")'


def write(path, shapes, values=(), kind=ogr.OFTString, crs=None, options=()):
    """A feature for each well-known text, with its value as the attribute v."""
    shapes = [shape and ogr.CreateGeometryFromWkt(shape) for shape in shapes]
    driver = ogr.GetDriverByName("GeoJSON" if path.endswith("json") else "ESRI Shapefile")
    for old in Path().glob(f"{Path(path).stem}.*"):
        old.unlink()
    dataset = driver.CreateDataSource(path)
    layer = dataset.CreateLayer("in", crs, shapes[0].GetGeometryType(), list(options))
    layer.CreateField(ogr.FieldDefn("v", kind))
    for at, shape in enumerate(shapes):
        feature = ogr.Feature(layer.GetLayerDefn())
        feature.SetGeometry(shape)
        if values:
            feature["v"] = values[at]
        layer.CreateFeature(feature)


def read(path, describe):
    dataset = ogr.Open(path)
    return [describe(feature) for feature in dataset.GetLayer()]


def shapes(path):
    return read(path, lambda feature: feature.geometry() and feature.geometry().ExportToIsoWkt())


def values(path):
    return read(path, lambda feature: feature["v"])


def write_rings(rings):
    """One polygon with the rings just as given, which GDAL would put in order."""
    write("in.shp", ["POLYGON ((0 0,0 1,1 1,0 0))"])
    points = [number for ring in rings for point in ring for number in point]
    starts = [sum(map(len, rings[:at])) for at in range(len(rings))]
    layout = f"<i4d2i{len(starts)}i{len(points)}d"
    record = struct.pack(layout, 5, 0, 0, 99, 99, len(rings), len(points) // 2, *starts, *points)
    for name, first, rest in [("in.shp", 1, record), ("in.shx", 50, b"")]:
        data = bytearray(Path(name).read_bytes()[:100] + struct.pack(">2i", first, len(record) // 2) + rest)
        data[24:28] = struct.pack(">i", len(data) // 2)
        Path(name).write_bytes(data)


def square(low, high):
    """Clockwise, as a shell is."""
    return [(low, low), (low, high), (high, high), (high, low), (low, low)]


class Vectors(Case):
    def test_every_language_driver_that_gdal_knows(self):
        write("in.shp", ["POINT (0 0)"], ["<abcd>"])
        table, known = bytearray(Path("in.dbf").read_bytes().replace(b"abcd", b"\xe0\xe1\xe0\xe1")), 0
        for driver in range(1, 256):
            table[29] = driver
            Path("in.dbf").write_bytes(table)
            dataset = ogr.Open("in.shp")
            if dataset.GetLayer().GetMetadataItem("SOURCE_ENCODING", "SHAPEFILE"):
                known += 1
                with self.subTest(driver):
                    self.assertEqual(terrars(SHOW).split(), values("in.shp"))
        self.assertGreater(known, 50)
        self.assertRaisesRegex(AssertionError, "code page", terrars, SHOW)

    def test_code_pages_by_name(self):
        for names, text in [
            ("CP852 1250 8859-2 ISO-8859-16", "Łódź"),
            ("CP866 855 1251 88595 KOI8-R CP10007", "Москва"),
            ("775 1257 ISO-8859-13", "Šiaulių"),
            ("737 869 1253", "Αθηνα"),
            ("932 936 950 SJIS Big5 GBK UTF-8", "北京"),
            ("949 EUC-KR", "서울"),
        ]:
            for name in names.split():
                with self.subTest(name):
                    codec = {"88595": "8859-5"}.get(name, name)
                    codec = ("ISO-" if "8859-" in codec[:5] else "CP" * codec.isdigit()) + codec
                    write("in.shp", ["POINT (0 0)"], [text], options=[f"ENCODING={codec}"])
                    Path("in.cpg").write_text(name)
                    self.assertEqual(terrars(SHOW).split(), [text])
        Path("in.cpg").write_text("1299")
        self.assertRaisesRegex(AssertionError, "code page '1299'", terrars, SHOW)

    def test_utf8_that_is_not_declared(self):
        write("in.shp", ["POINT (0 0)"], ["Łódź"], options=["ENCODING=UTF-8"])
        Path("in.cpg").write_text("System")
        self.assertEqual(terrars(SHOW), "Łódź\n")
        Path("in.cpg").unlink()
        self.assertEqual(terrars(SHOW), "Łódź\n")

    def test_empty_values_and_long_codes(self):
        for kind, given, printed in [
            (ogr.OFTString, ["a", None], "a nil"),
            (ogr.OFTString, [None, None], "nil nil"),
            (ogr.OFTDate, ["2020/01/02", None], "2020-01-02 nil"),
            (ogr.OFTInteger64, [123456789012345679, 7], "123456789012345679 7"),
        ]:
            for source in ["in.shp", "in.geojson"]:
                with self.subTest(given=given, source=source):
                    write(source, ["POINT (0 0)", None], given, kind)
                    shown = terrars(SHOW.replace("in.shp", source) + SAVE % source)
                    self.assertEqual(shown.split(), printed.split())
                    for path in ["out.shp", "out.geojson"]:
                        self.assertEqual(list(map(str, values(path))), list(map(str, given)))
                        self.assertEqual(shapes(path), ["POINT (0 0)", None])

    def test_heights_and_measures(self):
        for name, body in [
            ("POINT", "(1 2#)"),
            ("MULTIPOINT", "((1 2#),(3 4#))"),
            ("LINESTRING", "(1 2#,3 4#)"),
            ("MULTILINESTRING", "((1 2#,3 4#),(5 6#,7 8#))"),
            ("POLYGON", "((0 0 @,0 9#,9 9#,9 0#,0 0 @),(1 1 @,2 1#,2 2#,1 1 @))"),
            ("MULTIPOLYGON", "(((0 0 @,0 1#,1 1#,0 0 @)),((5 5 @,5 6#,6 6#,5 5 @)))"),
        ]:
            for axes in ["Z", "M", "ZM"]:
                parts = body.replace(" @", " 0.5" * len(axes)).split("#")
                numbers = [f" {at} {-at}" if axes == "ZM" else f" {at}" for at in range(1, len(parts))]
                text = f"{name} {axes} " + "".join(map("".join, zip(parts, [*numbers, ""])))
                with self.subTest(text):
                    write("in.shp", [text, None, text])
                    terrars('CellularSpace{file = "in.shp"}:save("out.shp")')
                    self.assertEqual(shapes("out.shp"), shapes("in.shp"))
                    if "Z" in axes:
                        terrars(SAVE % "in.shp" + 'CellularSpace{file = "out.geojson"}:save("back.shp")')
                        self.assertEqual(shapes("back.shp"), shapes("in.shp"))

    def test_rings_in_any_order_and_either_winding(self):
        rings = [square(0, 10), square(1, 9)[::-1], square(2, 8), square(3, 4)[::-1]]
        for order in permutations(rings):
            for step in [1, -1]:
                write_rings([ring[::step] for ring in order])
                self.assertEqual(terrars(SAVE % "in.shp" + "print(cells.cells[1]:area())"), "71\n")
                for path in ["out.shp", "out.geojson"]:
                    found = read(path, lambda it: (it.geometry().IsValid(), it.geometry().Area()))
                    self.assertEqual(found, [(True, 71)])
                feature = json.loads(Path("out.geojson").read_text())["features"][0]
                for polygon in feature["geometry"]["coordinates"]:
                    areas = [sum(a[0] * b[1] - a[1] * b[0] for a, b in pairwise(it)) for it in polygon]
                    self.assertEqual([area > 0 for area in areas], [True, False])

    def test_a_file_edited_in_place(self):
        write("in.shp", ["LINESTRING (0 0,1 1)", "LINESTRING (2 2,3 3)"], ["a", "b"])
        dataset = gdal.OpenEx("in.shp", gdal.OF_UPDATE, open_options=["AUTO_REPACK=NO"])
        feature = dataset.GetLayer().GetFeature(0)
        feature.SetGeometry(ogr.CreateGeometryFromWkt("LINESTRING (0 0,1 1,5 0)"))
        dataset.GetLayer().SetFeature(feature)
        del dataset
        terrars(SAVE % "in.shp")
        self.assertEqual(shapes("out.shp"), ["LINESTRING (0 0,1 1,5 0)", "LINESTRING (2 2,3 3)"])

    def test_an_index_of_other_shapes(self):
        write("old.shp", ["LINESTRING (0 0,1 1,5 0)", "LINESTRING (2 2,3 3)"])
        write("in.shp", ["LINESTRING (0 0,1 1)", "LINESTRING (2 2,3 3,4 2)"])
        expected = shapes("in.shp")
        Path("old.shx").replace("in.shx")
        terrars(SAVE % "in.shp")
        self.assertEqual(shapes("out.shp"), expected)

    def test_any_coordinate_system_survives(self):
        for name in ["EPSG:4326", "EPSG:4674", "EPSG:5880", "ESRI:54009", "+proj=laea +lat_0=5 +lon_0=20"]:
            crs = system(name)
            crs.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
            for source in ["in.shp"] + ["in.geojson"] * ("EPSG" in name):
                write(source, ["POINT (1 2)"], crs=crs)
                terrars(SAVE % source + 'CellularSpace{file = "out.geojson"}:save("back.shp")')
                for path in ["out.shp", "out.geojson", "back.shp"]:
                    with self.subTest(name=name, source=source, path=path):
                        self.assert_same_map(system_of(path), crs)

    def test_a_csv_of_gdal_has_numbers_in_quotes(self):
        write("in.shp", ["POINT (0.5 1)", "POINT (2 3)"], [12, 30], ogr.OFTInteger)
        subprocess.run(["ogr2ogr", "in.csv", "in.shp", "-lco", "GEOMETRY=AS_XY"], check=True)
        self.assertEqual(terrars('print(Society{file = "in.csv", instance = Agent{}}:v())'), "42\n")


if __name__ == "__main__":
    unittest.main()
