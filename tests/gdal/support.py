"""What the tests against GDAL share. Each script takes the path of terrars as its first argument."""

import contextlib
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from osgeo import gdal, osr

gdal.UseExceptions()
osr.UseExceptions()
TERRARS = Path(sys.argv.pop(1)).resolve()


def terrars(source):
    """Runs a model in the current folder, and gives what it printed."""
    Path("model.lua").write_text(source)
    command = [TERRARS, "run", "model.lua", "--strict", "--quiet"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def system(name):
    found = osr.SpatialReference()
    found.SetFromUserInput(name)
    return found


def system_of(path):
    dataset = gdal.OpenEx(path)
    found = (dataset if dataset.RasterCount else dataset.GetLayer()).GetSpatialRef()
    return found and found.Clone()


class Case(unittest.TestCase):
    """Runs each test in an empty folder."""

    def setUp(self):
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))

    @contextlib.contextmanager
    def fresh(self, *label):
        """A subtest in an empty folder."""
        with self.subTest(label), tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            yield

    def assert_same_map(self, found, expected):
        """Both have one ellipsoid, and give some point the same coordinates."""
        self.assertIsNotNone(found)
        measures = []
        for own in [found.Clone(), expected.Clone()]:
            base, area = own.CloneGeogCS(), expected.GetAreaOfUse()
            point = (area.west_lon_degree + 1, area.south_lat_degree + 1) if area else (12, 34)
            for each in [base, own]:
                each.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
            place = osr.CoordinateTransformation(base, own).TransformPoint(*point)[:2]
            measures.append([own.GetSemiMajor(), own.GetSemiMinor(), *place])
        np.testing.assert_allclose(*measures, rtol=0, atol=0.01)
