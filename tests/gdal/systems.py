"""Coordinate systems survive a save and are told apart, as GDAL judges it. Usage: systems.py BINARY"""

import unittest
from pathlib import Path

from osgeo import gdal
from support import Case, system, system_of, terrars

EPSG = [4326, 4674, 4618, 4807, 32723, 31983, 29193, 3857, 3395, 3994, 2263, 2154, 27572, 27700, 3035, 5070]
EPSG += [
    3413,
    3031,
    5041,
    2056,
    3375,
    28992,
    5514,
    5880,
    6933,
    4087,
    2048,
    25832,
    26917,
    8857,
    2180,
    21781,
    9300,
]
ESRI = [54008, 54009, 54012, 54030, 54052, 102003, 102008, 102017, 102022, 102032, 102033]
PROJ = [
    "+proj=sinu +R=6371007.181",
    "+proj=longlat +ellps=intl +towgs84=-206,172,-6",
    "+proj=utm +zone=23 +south +ellps=intl +towgs84=-206,172,-6",
    "+proj=aea +lat_0=-12 +lon_0=-54 +lat_1=-2 +lat_2=-22 +x_0=5000000 +y_0=10000000 +ellps=GRS80",
    "+proj=lcc +lat_1=46.8 +lat_0=46.8 +lon_0=1 +k_0=0.9998 +x_0=600000 +datum=NAD83 +units=us-ft",
    "+proj=lcc +lat_1=30 +lat_2=60 +lat_0=40 +lon_0=-97 +a=6370000 +b=6370000 +units=km",
    "+proj=stere +lat_0=90 +lat_ts=71 +lon_0=-39 +datum=WGS84",
    "+proj=omerc +lat_0=4 +lonc=102 +alpha=30 +gamma=20 +k=0.9 +x_0=5 +datum=WGS84",
    "+proj=merc +lat_ts=20 +lon_0=3 +datum=WGS84",
    "+proj=eqc +lat_ts=20 +datum=WGS84",
    "+proj=laea +lat_0=45 +lon_0=-100 +R=6370997",
    "+proj=moll +lon_0=30 +datum=WGS84",
]
NAMES = [f"EPSG:{code}" for code in EPSG] + [f"ESRI:{code}" for code in ESRI] + PROJ
IGNORE_AXES = "IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES"
COPIES = ["out.tif", "grid.asc", "out.geojson", "shapes.shp"]


def write(path, name):
    dataset = gdal.GetDriverByName("MEM").Create("", 2, 2)
    dataset.SetGeoTransform((10, 1, 0, 20, 0, -1))
    dataset.SetSpatialRef(system(name))
    gdal.Translate(path, dataset)


def spellings(name, stem="in"):
    """Lua for a raster in one system, given in each way that GDAL can give it."""
    write(f"{stem}.tif", name)
    texts = [name, system(name).ExportToWkt(["FORMAT=WKT2_2019", "MULTILINE=YES"])]
    if name != "EPSG:8857":
        texts.append(system(name).ExportToWkt())
    texts.append(system(name).ExportToWkt(["FORMAT=WKT1_ESRI"]))
    made = [f"Raster{{xdim = 2, west = 10, north = 20, crs = [==[{text}]==]}}" for text in texts]
    return [f'Raster{{file = "{stem}.tif"}}', *made]


class Systems(Case):
    def save_all(self, source):
        """Saves in each format, and checks that terrars takes each copy to be in the same system."""
        terrars(f"""
            local r = {source}
            for _, name in ipairs{{"{'", "'.join(COPIES)}"}} do
                r:toCellularSpace():save(name, "b0")
                local _ = r + Raster{{target = CellularSpace{{file = name}}, select = "b0"}}
            end""")

    def test_every_spelling_survives_in_every_format(self):
        for name in NAMES:
            with self.fresh(name):
                for source in spellings(name):
                    self.save_all(source)
                    # GDAL takes long to open a Shapefile, as it searches for the system's code.
                    self.assertEqual(Path("shapes.prj").read_text(), Path("grid.prj").read_text())
                    for path in COPIES[:-1]:
                        with self.subTest(source=source[:80], path=path):
                            self.assert_same_map(system_of(path), system(name))

    def test_heights_survive(self):
        for name, code in [("EPSG:7415", "5709"), ("EPSG:32723+5773", "5773")]:
            with self.fresh(name):
                for source in spellings(name)[:-1]:
                    self.save_all(source)
                    for path in COPIES:
                        self.assertEqual(system_of(path).GetAuthorityCode("VERT_CS"), code, (source, path))

    def test_a_geotiff_keeps_systems_that_the_registry_lacks(self):
        rotated = "+proj=ob_tran +o_proj=longlat +o_lat_p=39 +lon_0=18 +R=6371229"
        for name in ["ESRI:102719", "EPSG:5515", rotated]:
            with self.fresh(name):
                write("in.tif", name)
                for source in ['file = "in.tif"', f'xdim = 2, crs = "{name}"']:
                    terrars(f'Raster{{{source}}}:save("out.tif")')
                    self.assertTrue(system_of("out.tif").IsSame(system(name), [IGNORE_AXES]), source)

    def test_a_tiff_with_a_world_file_may_have_a_prj(self):
        gdal.GetDriverByName("GTiff").Create("in.tif", 2, 2)
        Path("in.tfw").write_text("1\n0\n0\n-1\n5\n5\n")
        Path("in.prj").write_text(system("EPSG:31983").ExportToWkt(["FORMAT=WKT1_ESRI"]))
        terrars('Raster{file = "in.tif"}:save("out.tif")')
        self.assertTrue(system_of("out.tif").IsSame(system("EPSG:31983")))

    def test_spellings_of_one_system_combine_and_no_others(self):
        groups = [f"{{{', '.join(spellings(name, f'in{at}'))}}}" for at, name in enumerate(NAMES)]
        terrars(f"""
            local groups = {{{", ".join(groups)}}}
            for at, group in ipairs(groups) do
                for _, a in ipairs(group) do
                    for _, b in ipairs(group) do a:eq(b) end
                end
                for before = 1, at - 1 do
                    local a, b = group[#group], groups[before][1]
                    assert(not pcall(a.eq, a, b), a.crs .. " combines with " .. b.crs)
                end
            end""")


if __name__ == "__main__":
    unittest.main()
