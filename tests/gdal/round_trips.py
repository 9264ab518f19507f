"""GDAL reads what terrars writes, and terrars reads what GDAL writes. Usage: round_trips.py BINARY"""

import unittest
from pathlib import Path

import numpy as np
from osgeo import gdal, ogr, osr
from support import Case, terrars

TRANSFORM = (190000.5, 30.0, 0.0, 8260000.25, 0.0, -30.0)
CRS = osr.SpatialReference()
CRS.ImportFromEPSG(32723)


def image(kind=gdal.GDT_Float64, bands=1, nodata=99, transform=TRANSFORM):
    dataset = gdal.GetDriverByName("MEM").Create("", 37, 21, bands, kind)
    dataset.SetGeoTransform(transform)
    dataset.SetSpatialRef(CRS)
    for band in range(1, bands + 1):
        values = np.random.default_rng(band).uniform(0, 90, (21, 37))
        values[3, 5] = nodata
        dataset.GetRasterBand(band).WriteArray(values)
        dataset.GetRasterBand(band).SetNoDataValue(nodata)
    return dataset


def same_system(other):
    return other.ExportToProj4() == CRS.ExportToProj4()


class RoundTrips(Case):
    def assert_same_image(self, path, expected, band=1):
        found = gdal.OpenEx(path, open_options=["DATATYPE=Float64"] if path.endswith(".asc") else [])
        ours, theirs = found.GetRasterBand(1), expected.GetRasterBand(band)
        np.testing.assert_array_equal(ours.ReadAsArray(), theirs.ReadAsArray())
        np.testing.assert_allclose(found.GetGeoTransform(), expected.GetGeoTransform(), rtol=1e-12)
        self.assertEqual(ours.GetNoDataValue(), theirs.GetNoDataValue())
        self.assertTrue(same_system(found.GetSpatialRef()))

    def pass_through(self, source, expected, band=0):
        """Through a Raster and through cells, to both raster formats."""
        printed = terrars(f"""
            local raster = Raster{{file = "{source}", band = {band}}}
            local cells = CellularSpace{{file = "{source}"}}
            raster:save("a.tif") raster:save("a.asc") cells:save("b.tif", "b{band}")
            print(raster:count(), string.format("%.17g", cells:get(2, 20).b{band}))""").split()
        self.assertEqual(int(printed[0]), 37 * 21 - 1)
        self.assertEqual(float(printed[1]), expected.GetRasterBand(band + 1).ReadAsArray()[0, 2])
        for path in ["a.tif", "a.asc", "b.tif"]:
            self.assert_same_image(path, expected, band + 1)

    def test_every_type_of_geotiff(self):
        for name in ["Byte", "UInt16", "Int16", "UInt32", "Int32", "Float32", "Float64"]:
            with self.subTest(name):
                source = image(gdal.GetDataTypeByName(name))
                gdal.Translate("in.tif", source)
                self.pass_through("in.tif", source)

    def test_every_layout_of_geotiff(self):
        for options in [
            "COMPRESS=LZW PREDICTOR=2",
            "COMPRESS=DEFLATE TILED=YES BLOCKXSIZE=16 BLOCKYSIZE=16",
            "COMPRESS=PACKBITS INTERLEAVE=BAND",
            "COMPRESS=ZSTD BIGTIFF=YES ENDIANNESS=BIG",
        ]:
            with self.subTest(options):
                source = image(gdal.GDT_Int16, bands=3)
                gdal.Translate("IN.TIF", source, creationOptions=options.split())
                self.pass_through("IN.TIF", source, band=2)

    def test_a_palette_gives_its_indices(self):
        source, colors = image(gdal.GDT_Byte), gdal.ColorTable()
        colors.CreateColorRamp(0, (255, 0, 0), 255, (0, 0, 255))
        source.GetRasterBand(1).SetColorTable(colors)
        gdal.Translate("in.tif", source)
        self.pass_through("in.tif", source)

    def test_pixels_as_points_and_oblong_cells(self):
        source = image(transform=(100.0, 30.0, 0.0, 900.0, 0.0, -20.0))
        source.SetMetadataItem("AREA_OR_POINT", "Point")
        gdal.Translate("in.tif", source)
        self.pass_through("in.tif", source)

    def test_ascii_grid_and_netcdf(self):
        for path, options in [("in.asc", []), ("in.nc", ["FORMAT=NC"]), ("down.nc", ["WRITE_BOTTOMUP=NO"])]:
            for kind in [gdal.GDT_Float64, gdal.GDT_Byte]:
                with self.subTest(path=path, kind=kind):
                    gdal.Translate(path, image(kind), creationOptions=options)
                    self.pass_through(path, image(kind))

    def write_features(self, path, driver, options=()):
        dataset = ogr.GetDriverByName(driver).CreateDataSource(path)
        layer = dataset.CreateLayer("in", CRS, ogr.wkbMultiPolygon, list(options))
        for name, kind in [("town", ogr.OFTString), ("people", ogr.OFTInteger), ("share", ogr.OFTReal)]:
            layer.CreateField(ogr.FieldDefn(name, kind))
        shapes = [
            "(((0 0,0 9,9 9,9 0,0 0),(1 1,2 1,2 2,1 1)))",
            "(((9 0,9 1,10 1,9 0)),((20 0,20 1,21 1,20 0)))",
        ]
        for values, shape in zip([("São João", 12, 0.125), ("Açu", -3, 2.5)], shapes):
            feature = ogr.Feature(layer.GetLayerDefn())
            for index, value in enumerate(values):
                feature.SetField(index, value)
            feature.SetGeometry(ogr.CreateGeometryFromWkt("MULTIPOLYGON" + shape))
            layer.CreateFeature(feature)

    def test_vector_formats(self):
        for source, driver, options in [
            ("latin.shp", "ESRI Shapefile", []),
            ("utf.shp", "ESRI Shapefile", ["ENCODING=UTF-8"]),
            ("dos.shp", "ESRI Shapefile", ["ENCODING=CP850"]),
            ("mark.shp", "ESRI Shapefile", ["ENCODING=LDID/2"]),
            ("windows.shp", "ESRI Shapefile", ["ENCODING=CP1252"]),
            ("in.geojson", "GeoJSON", []),
        ]:
            self.write_features(source, driver, options)
            terrars(f"""
                local cells = CellularSpace{{file = "{source}"}}
                forEachCell(cells, function(cell) cell.tiny = cell:area() / 3e30 end)
                cells:save("out.shp") cells:save("out.geojson") cells:save("out.csv")""")
            for path in ["out.shp", "out.geojson", "out.csv"]:
                with self.subTest(source=source, path=path):
                    self.assert_same_features(path, source)

    def assert_same_features(self, path, source):
        found = gdal.OpenEx(
            path, gdal.OF_VECTOR, open_options=["AUTODETECT_TYPE=YES"] * path.endswith(".csv")
        )
        expected = ogr.Open(source)
        self.assertEqual(len(found.GetLayer()), 2)
        for ours, theirs in zip(found.GetLayer(), expected.GetLayer()):
            self.assertLessEqual(theirs.items().items(), ours.items().items())
            self.assertEqual(ours["tiny"], theirs.geometry().Area() / 3e30)
            if not path.endswith(".csv"):
                self.assertEqual(ours.geometry().SymDifference(theirs.geometry()).Area(), 0)
                self.assertTrue(same_system(found.GetLayer().GetSpatialRef()))

    def test_a_deleted_row_takes_its_shape_with_it(self):
        self.write_features("in.shp", "ESRI Shapefile")
        table = bytearray(Path("in.dbf").read_bytes())
        table[int.from_bytes(table[8:10], "little")] = ord("*")
        Path("in.dbf").write_bytes(table)
        printed = terrars(
            'forEachCell(CellularSpace{file = "in.shp"}, function(c) print(c.town, c:area()) end)'
        )
        self.assertEqual(printed, "Açu\t1\n")

    def test_a_raster_becomes_squares_and_back(self):
        source = image()
        gdal.Translate("in.tif", source)
        terrars("""
            CellularSpace{file = "in.tif", missing = 99}:save("squares.shp", "b0")
            CellularSpace{file = "squares.shp"}:save("out.tif", "b0")""")
        found, squares = gdal.Open("out.tif"), ogr.Open("squares.shp")
        np.testing.assert_array_equal(found.ReadAsArray(), source.ReadAsArray())
        self.assertEqual(found.GetGeoTransform(), TRANSFORM)
        self.assertTrue(
            same_system(found.GetSpatialRef()) and same_system(squares.GetLayer().GetSpatialRef())
        )


if __name__ == "__main__":
    unittest.main()
