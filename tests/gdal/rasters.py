"""terrars reads each cell and the place of a raster as GDAL or netCDF4 does. Usage: rasters.py BINARY"""

import itertools
import unittest
from pathlib import Path

import netCDF4
import numpy as np
from osgeo import gdal
from support import Case, system, system_of, terrars

TRANSFORM = (190000.5, 30.0, 0.0, 8260000.25, 0.0, -30.0)
WIDTH, HEIGHT = 37, 21
TYPES = ["Byte", "UInt16", "Int16", "UInt32", "Int32", "UInt64", "Int64", "Float32", "Float64"]
TILES = ["TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=16"]
PRINT = """
    print(r.west, r.north, r.resolution)
    for y = r.ydim - 1, 0, -1 do
        for x = 0, r.xdim - 1 do io.write(r:get(x, y) and ("%.17g "):format(r:get(x, y)) or "nan ") end
        print()
    end"""


def numbers(seed):
    return np.random.default_rng(seed).integers(1, 90, (HEIGHT, WIDTH))


def holes(seed):
    return numbers(100 + seed) < 20


def create(kind="Int16", bands=1, options=(), transform=TRANSFORM, fill=True):
    driver = gdal.GetDriverByName("GTiff")
    dataset = driver.Create("in.tif", WIDTH, HEIGHT, bands, gdal.GetDataTypeByName(kind), list(options))
    if transform:
        dataset.SetGeoTransform(transform)
        dataset.SetSpatialRef(system("EPSG:32723"))
    for band in range(1, bands + 1 if fill else 0):
        dataset.GetRasterBand(band).WriteArray(numbers(band))
    return dataset


def by_gdal(path, band=0, scaled=True):
    dataset = gdal.OpenEx(path, open_options=["DATATYPE=Float64"] * path.endswith(".asc"))
    found = dataset.GetRasterBand(band + 1)
    values = found.ReadAsArray().astype(float)
    if scaled:
        values = values * (found.GetScale() or 1) + (found.GetOffset() or 0)
    return np.where(found.GetMaskBand().ReadAsArray() == 0, np.nan, values), dataset.GetGeoTransform()


class Reading(Case):
    def check(self, path, values, transform, options=""):
        """The file has these values and this place, and so has a copy in each format."""
        source = f'local r = Raster{{file = "{path}", {options}}} r:save("out.tif") r:save("out.asc")'
        place, *rows = [line.split() for line in terrars(source + PRINT).splitlines()]
        np.testing.assert_array_equal(np.array(rows, float), values)
        if transform is None:
            self.assertEqual(place, ["nil"] * 3)
        else:
            np.testing.assert_allclose(np.array(place, float), np.take(transform, [0, 3, 1]), rtol=1e-6)
        for copy in ["out.tif", "out.asc"]:
            found, where = by_gdal(copy)
            np.testing.assert_array_equal(found, values)
            np.testing.assert_allclose(where, transform or where, rtol=1e-6)

    def check_as_gdal(self, path="in.tif", bands=1):
        for band in range(bands):
            self.check(path, *by_gdal(path, band), f"band = {band}")


class Tiffs(Reading):
    def test_nodata_of_every_type(self):
        floats = [np.nan, -np.inf, -9999.9, 1e20, float(np.finfo("f4").min)]
        whole = [(kind, marker) for kind in TYPES for marker in [0, 99]]
        extreme = [("UInt32", 2**32 - 1), ("Int64", -(2**63)), ("Float64", np.finfo("f8").min)]
        for kind, marker in [*whole, *extreme, *itertools.product(TYPES[-2:], floats)]:
            with self.fresh(kind, marker):
                dataset = create(kind)
                dataset.GetRasterBand(1).WriteArray(np.where(holes(1), marker, numbers(1)))
                dataset.GetRasterBand(1).SetNoDataValue(marker)
                dataset = None
                self.check("in.tif", np.where(holes(1), np.nan, numbers(1)), TRANSFORM)

    def test_rounded_nodata(self):
        lowest = np.finfo("f4").min
        markers = [(lowest, -3.40282e38), (lowest, -3.4e38), (-lowest, 3.402823e38), (-9999.9, -9999.9)]
        for kind, (stored, marker) in itertools.product(TYPES[-2:], markers):
            with self.fresh(kind, marker):
                dataset = create(kind)
                dataset.GetRasterBand(1).WriteArray(np.where(holes(1), stored, numbers(1)).astype("f4"))
                dataset.GetRasterBand(1).SetNoDataValue(marker)
                dataset = None
                self.check("in.tif", np.where(holes(1), np.nan, numbers(1)), TRANSFORM)

    def test_packed_bits_and_compressions(self):
        for kind, options in [
            ("Byte", "NBITS=7"),
            ("Byte", "PIXELTYPE=SIGNEDBYTE"),
            ("Byte", "PHOTOMETRIC=MINISWHITE"),
            ("UInt16", "NBITS=12"),
            ("Float32", "COMPRESS=DEFLATE PREDICTOR=3 ENDIANNESS=BIG"),
            ("Float32", "COMPRESS=LERC_ZSTD"),
            ("Int16", "COMPRESS=LERC"),
        ]:
            with self.fresh(kind, options):
                dataset = create(kind, options=options.split())
                if kind == "Float32":
                    dataset.GetRasterBand(1).WriteArray(np.where(holes(1), np.nan, numbers(1)))
                dataset = None
                self.check_as_gdal()

    def test_each_band_has_its_own_scale_offset_and_nodata(self):
        for profile in ["GDALGeoTIFF", "GeoTIFF", "BASELINE"]:
            with self.fresh(profile):
                dataset = create(bands=3, options=[f"PROFILE={profile}"])
                for band, (scale, offset) in enumerate([(0.01, 5), (1, -273.15), (-2, 0)], 1):
                    dataset.GetRasterBand(band).SetScale(scale)
                    dataset.GetRasterBand(band).SetOffset(offset)
                    dataset.GetRasterBand(band).SetNoDataValue(7)
                dataset = None
                self.check_as_gdal(bands=3)
                self.check("in.tif", *by_gdal("in.tif", 1, scaled=False), "band = 1, scaled = false")

    def test_notes_beside_the_file(self):
        dataset = create("Float64", bands=2)
        dataset.GetRasterBand(1).SetNoDataValue(7)
        dataset.GetRasterBand(2).WriteArray(np.where(holes(1), 1 / 3, numbers(1)))
        dataset = None
        dataset = gdal.Open("in.tif")
        gdal.PushErrorHandler()
        self.addCleanup(gdal.PopErrorHandler)
        dataset.SetGeoTransform((5, 2, 0, 70, 0, -2))
        dataset.GetRasterBand(1).SetNoDataValue(8)
        dataset.GetRasterBand(2).SetNoDataValue(1 / 3)
        dataset.GetRasterBand(2).SetScale(0.5)
        dataset = None
        self.assertIn("le_hex_equiv", Path("in.tif.aux.xml").read_text())
        self.check_as_gdal(bands=2)
        gdal.Translate("in.asc", "in.tif", bandList=[2])
        self.check_as_gdal("in.asc")

    def test_masks(self):
        for inside, flags, options in [
            ("YES", gdal.GMF_PER_DATASET, []),
            ("YES", gdal.GMF_PER_DATASET, TILES),
            ("NO", gdal.GMF_PER_DATASET, []),
            ("NO", 0, []),
        ]:
            with self.fresh(inside, flags, options):
                gdal.SetConfigOption("GDAL_TIFF_INTERNAL_MASK", inside)
                dataset = create(bands=2, options=options)
                for band in [1] if flags else [1, 2]:
                    dataset.GetRasterBand(band).CreateMaskBand(flags)
                for band in [1, 2]:
                    dataset.GetRasterBand(band).GetMaskBand().WriteArray(255 * ~holes(band))
                dataset.BuildOverviews("NEAREST", [2] * bool(flags))
                dataset = None
                self.assertTrue(np.isnan(by_gdal("in.tif", 1)[0]).any())
                self.check_as_gdal(bands=2)
                if flags:
                    gdal.Translate("cog.tif", "in.tif", format="COG", creationOptions=["OVERVIEW_COUNT=1"])
                    self.check_as_gdal("cog.tif", 2)

    def test_alpha(self):
        for kind, bands, options in [
            ("Byte", 2, ["ALPHA=YES"]),
            ("Byte", 4, []),
            ("UInt16", 4, ["PHOTOMETRIC=RGB", "ALPHA=PREMULTIPLIED", "INTERLEAVE=BAND"]),
            ("Byte", 4, ["PHOTOMETRIC=MINISBLACK"]),
        ]:
            for nodata in [None, 7]:
                with self.fresh(kind, options, nodata):
                    dataset = create(kind, bands, options)
                    dataset.GetRasterBand(bands).WriteArray(255 * ~holes(1))
                    if nodata:
                        dataset.GetRasterBand(1).SetNoDataValue(nodata)
                    dataset = None
                    self.check_as_gdal(bands=bands)

    def test_the_alpha_that_gdalwarp_adds_to_floats(self):
        dataset = create("Float32")
        dataset.GetRasterBand(1).SetNoDataValue(7)
        gdal.Warp("warped.tif", dataset, dstAlpha=True)
        self.check("warped.tif", np.where(numbers(1) == 7, np.nan, numbers(1)), TRANSFORM)

    def test_a_colour_that_means_nodata(self):
        dataset = create("Byte", 3)
        dataset.SetMetadataItem("NODATA_VALUES", " ".join(str(numbers(band)[0, 0]) for band in [1, 2, 3]))
        dataset = None
        self.check_as_gdal(bands=3)

    def test_sparse_files(self):
        layouts = [TILES, ["BLOCKYSIZE=4"], [*TILES, "INTERLEAVE=BAND", "COMPRESS=LZW"]]
        for layout, nodata in itertools.product(layouts, [None, -9999, np.nan]):
            with self.fresh(layout, nodata):
                dataset = create("Float32", 2, ["SPARSE_OK=YES", *layout], fill=False)
                for band in [1, 2]:
                    if nodata:
                        dataset.GetRasterBand(band).SetNoDataValue(nodata)
                for band in [1, 2]:
                    dataset.GetRasterBand(band).WriteArray(numbers(band)[:3, :5] - 9, 16 * band, 8 * band)
                dataset = None
                self.check_as_gdal(bands=2)

    def test_world_files(self):
        for extension in ["tfw", "TFW", "tifw", "wld"]:
            with self.fresh(extension):
                create(transform=None)
                Path(f"in.{extension}").write_text("10\r\n0\r\n0\r\n-20\r\n505\r\n890\r\n")
                self.check_as_gdal()
        create()
        Path("in.tfw").write_text("1\n0\n0\n-1\n0\n0\n")
        self.check("in.tif", numbers(1), TRANSFORM)

    def test_grids_are_turned_north_up_and_east_right(self):
        west, east, north, south = 100, 100 + 2 * WIDTH, 900, 900 - 3 * HEIGHT
        for point, across, down in itertools.product(["Area", "Point"], [1, -1], [1, -1]):
            with self.fresh(point, across, down):
                x, y = west if across > 0 else east, north if down > 0 else south
                create(transform=(x, 2 * across, 0, y, 0, -3 * down)).SetMetadataItem("AREA_OR_POINT", point)
                self.check("in.tif", numbers(1)[::down, ::across], (west, 2, 0, north, 0, -3))

    def test_a_rotated_grid_keeps_its_place(self):
        create(transform=(100, 3, 4, 900, 4, -3))
        terrars('Raster{file = "in.tif"}:save("out.tif")')
        self.assertEqual(by_gdal("out.tif")[1], (100, 3, 4, 900, 4, -3))

    def test_a_save_removes_what_described_the_old_file(self):
        for name, imagine in itertools.product(["in.tif", "in.asc"], ["NO", "YES"]):
            with self.fresh(name, imagine):
                create(options=["TFW=YES"] * (name == "in.tif"))
                if name == "in.asc":
                    gdal.Translate(name, "in.tif")
                    gdal.GetDriverByName("GTiff").Delete("in.tif")
                gdal.SetConfigOption("GDAL_TIFF_INTERNAL_MASK", "NO")
                gdal.SetConfigOption("USE_RRD", imagine)
                dataset = gdal.Open(name)
                dataset.BuildOverviews("NEAREST", [2])
                gdal.SetConfigOption("USE_RRD", None)
                dataset.CreateMaskBand(gdal.GMF_PER_DATASET)
                dataset.GetRasterBand(1).SetScale(3)
                dataset = None
                terrars(f'Raster{{xdim = 2}}:save("{name}")')
                self.assertEqual([path.name for path in Path().glob("in*")], [name])


X, Y = 500 + 10.0 * np.arange(WIDTH), 900 - 10.0 * np.arange(HEIGHT)
PLACE = (495, 10, 0, 905, 0, -10)


def netcdf(kind="f4", order="yx", names="xy", x=X, y=Y, fill=None, **attributes):
    """A file with a variable `v` and its axes. Its dimensions are x, y, t and z, in some order."""
    file = netCDF4.Dataset("in.nc", "w", format="NETCDF3_CLASSIC")
    named = {"x": names[0], "y": names[1], "t": "t", "z": "z"}
    for letter in order:
        places = np.asarray({"x": x, "y": y, "t": [0.0, 1], "z": [5.0, 6, 7]}[letter])
        file.createDimension(named[letter], None if letter == order[0] == "t" else len(places))
        file.createVariable(named[letter], places.dtype, named[letter])[:] = places
    variable = file.createVariable("v", kind, [named[letter] for letter in order], fill_value=fill)
    variable.setncatts(attributes)
    variable.set_auto_maskandscale(False)
    return file


class NetCdfs(Reading):
    def test_missing_and_packed_values(self):
        short, single = np.int16, np.float32
        for kind, attributes in [
            *[(kind, {}) for kind in ["i2", "i4", "f4", "f8"]],
            ("i2", {"missing_value": short([7, 8, 9])}),
            ("i2", {"fill": -1, "missing_value": short(7)}),
            ("f4", {"fill": np.nan, "valid_min": single(10), "valid_max": single(80)}),
            ("f8", {"valid_range": [10.0, 80.0]}),
            ("i2", {"valid_range": short([10, 80]), "scale_factor": 0.1, "add_offset": 273.15}),
            ("i2", {"fill": 7, "scale_factor": single(0.1), "add_offset": single(273.15)}),
            ("i4", {"add_offset": 0.5}),
            ("i1", {"fill": -1, "_Unsigned": "true"}),
            ("i2", {"fill": -1, "_Unsigned": "true", "valid_range": short([10, -30]), "scale_factor": 2.0}),
        ]:
            with self.fresh(kind, attributes):
                with netcdf(kind, **attributes) as file:
                    # The last row is never written.
                    file["v"][:-1] = np.where(holes(1), -numbers(1), numbers(1))[:-1]
                with netCDF4.Dataset("in.nc") as file:
                    expected = file["v"][:].astype(float).filled(np.nan)
                self.check("in.nc", expected, PLACE)
                if attributes.get("scale_factor") == 2:
                    self.check("in.nc", expected / 2, PLACE, "scaled = false")

    def test_a_valid_range_of_unpacked_values(self):
        with netcdf("i2", scale_factor=0.5, add_offset=200.0, valid_range=[205.0, 240.0]) as file:
            file["v"][:] = numbers(1)
        self.check("in.nc", np.where(abs(numbers(1) - 45) > 35, np.nan, numbers(1) / 2 + 200), PLACE)

    def test_axes_in_any_order(self):
        marks = [
            ({"axis": "X"}, {"axis": "Y"}),
            ({"units": "degrees_east"}, {"units": "degreeN"}),
            ({"standard_name": "projection_x_coordinate"}, {"standard_name": "projection_y_coordinate"}),
        ]
        orders = ["xy", "tyx", "xyt", "ytx", "txzy", "yzxt"]
        for at, order in enumerate(orders):
            with self.fresh(order):
                across, down = [1, -1][at % 2], [1, -1][at // 2 % 2]
                with netcdf("f8", order, "ab", X[::across], Y[::down]) as file:
                    file["a"].setncatts(marks[at % 3][0])
                    file["b"].setncatts(marks[at % 3][1])
                    shape = [{"x": WIDTH, "y": HEIGHT, "t": 2, "z": 3}[letter] for letter in order]
                    file["v"][:] = values = np.random.default_rng(1).random(shape)
                bands = np.moveaxis(values, [order.index("y"), order.index("x")], [-2, -1])
                for band, expected in enumerate(bands.reshape(-1, HEIGHT, WIDTH)):
                    self.check("in.nc", expected[::down, ::across], PLACE, f"band = {band}")

    def test_packed_axes(self):
        with netcdf(x=np.arange(WIDTH, dtype="i2"), y=np.arange(HEIGHT, dtype="i2")) as file:
            file["x"].setncatts({"scale_factor": 10.0, "add_offset": 500.0})
            file["y"].setncatts({"scale_factor": -10.0, "add_offset": 900.0})
            file["v"][:] = numbers(1)
        self.check("in.nc", numbers(1), PLACE, "scaled = false")

    def test_longitudes_that_start_again(self):
        with netcdf(x=(350 + np.arange(WIDTH) / 2) % 360, y=10 - np.arange(HEIGHT) / 2) as file:
            file["x"].units = "degrees_east"
            file["v"][:] = numbers(1)
        self.check("in.nc", numbers(1), (349.75, 0.5, 0, 10.25, 0, -0.5))

    def test_uneven_axes_give_no_place(self):
        with netcdf(y=-(np.arange(HEIGHT) ** 2.0)) as file:
            file["v"][:] = numbers(1)
        self.check("in.nc", numbers(1), None)

    def test_one_row_is_as_high_as_its_bounds(self):
        with netcdf(y=Y[:1]) as file:
            file.createDimension("ends", 2)
            file.createVariable("edges", "f8", ["y", "ends"])[:] = [[895, 905]]
            file["y"].bounds = "edges"
            file["v"][:] = numbers(1)[:1]
        self.check("in.nc", numbers(1)[:1], PLACE)

    def test_grid_mappings_without_wkt(self):
        codes = [4326, 32723, 5070, 3035, 2154, 3413, 3031, 6933, 3395]
        for name, units in itertools.product(codes, ["m", "km"]):
            with self.fresh(name, units):
                dataset = create()
                dataset.SetSpatialRef(system(f"EPSG:{name}"))
                gdal.Translate(
                    "in.nc", dataset, creationOptions=["FORMAT=NC", "WRITE_LONLAT=NO"] * (name != 4326)
                )
                with netCDF4.Dataset("in.nc", "a") as file:
                    for attribute in ["spatial_ref", "crs_wkt"]:
                        file[file["Band1"].grid_mapping].delncattr(attribute)
                    for axis in "xy" * (name != 4326):
                        file[axis].units = units
                terrars('Raster{file = "in.nc"}:save("out.tif")')
                found, expected = system_of("out.tif"), system_of("in.nc")
                if units == "m":
                    self.assert_same_map(found, system(f"EPSG:{name}"))
                else:
                    self.assertEqual(found.GetLinearUnits(), expected.GetLinearUnits())


if __name__ == "__main__":
    unittest.main()
