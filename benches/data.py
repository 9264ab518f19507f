"""Times loading beside GDAL, and rasters beside NumPy, in one run. Usage: data.py BINARY"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from osgeo import gdal, ogr

TERRARS = Path(sys.argv[1]).resolve()
REPEATS = 3


def ours(body, setup=""):
    """The least wall time of `body` in a new process, and the peak megabytes."""
    clock = (
        'local function now() local p = io.popen("date +%s.%N") local t = p:read("n") p:close() return t end'
    )
    Path("job.lua").write_text(f"{clock} {setup} local t0 = now() {body} print(now() - t0)")
    command = ["/usr/bin/time", "-f", "%M", TERRARS, "run", "job.lua", "--quiet"]
    runs = [subprocess.run(command, capture_output=True, text=True, check=True) for _ in range(REPEATS)]
    return min(float(run.stdout) for run in runs), int(runs[0].stderr) / 1024


def theirs(job):
    def once():
        started = time.perf_counter()
        job()
        return time.perf_counter() - started

    return min(once() for _ in range(REPEATS))


def row(name, measured, peer):
    seconds, megabytes = measured
    print(f"| {name} | {seconds:.3f} | {peer:.3f} | {peer / seconds:.1f} | {megabytes:.0f} |", flush=True)


def read_features(path):
    dataset = ogr.Open(path)
    return [(feature.items(), feature.geometry()) for feature in dataset.GetLayer()]


def life(world, steps):
    for _ in range(steps):
        padded = np.pad(world, 1, mode="wrap")
        columns = padded[:-2] + padded[1:-1] + padded[2:]
        around = columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:] - world
        world = ((around == 3) | ((around == 2) & world.view(bool))).view(np.uint8)


def diffuse(heat, steps):
    for _ in range(steps):
        padded = np.pad(heat, 1, mode="wrap")
        columns = padded[:-2] + padded[1:-1] + padded[2:]
        heat = 0.4375 * heat + 0.0625 * (columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:])


def main():
    rng = np.random.default_rng(1)
    print("| Job | terrars (s) | Peer (s) | Ratio | Peak MB |\n|---|---|---|---|---|")
    for path, side, options in [
        ("plain.tif", 10000, []),
        ("deflate.tif", 10000, ["COMPRESS=DEFLATE", "TILED=YES"]),
        ("grid.asc", 2000, []),
        ("grid.nc", 4000, ["FORMAT=NC"]),
    ]:
        source = gdal.GetDriverByName("MEM").Create("", side, side, 1, gdal.GDT_Byte)
        source.SetGeoTransform((0, 1, 0, side, 0, -1))
        source.GetRasterBand(1).WriteArray(rng.integers(0, 9, (side, side), np.uint8))
        source.GetRasterBand(1).SetNoDataValue(0)
        gdal.Translate(path, source, creationOptions=options)
        peer = theirs(lambda path=path: gdal.Open(path).ReadAsArray())
        row(f"{path}, {side}² bytes, beside GDAL", ours(f'Raster{{file = "{path}"}}'), peer)

    cells = "CellularSpace{xdim = 300, instance = Cell{a = Random{min = 0, max = 1}, b = Random{'x', 'y'}}}"
    for path in ["cells.shp", "cells.geojson", "cells.csv"]:
        ours("", f'{cells}:save("{path}")')
        peer = theirs(lambda path=path: read_features(path))
        row(f"{path}, 90,000 cells, beside GDAL", ours(f'CellularSpace{{file = "{path}"}}'), peer)

    for side, steps in [(500, 1000), (4000, 20)]:
        start = f"local r = Raster{{xdim = {side}, value = function() return math.random() end}}"
        step = 'local n = r:focal("sum", {wrap = true}) r = n:eq(3) | (n:eq(2) & r)'
        measured = ours(f"for _ = 1, {steps} do {step} end r:get(0, 0)", f"{start}:lt(0.3) r:get(0, 0)")
        soup = (rng.random((side, side)) < 0.3).view(np.uint8)
        row(f"Life, {side}², {steps} steps, beside NumPy", measured, theirs(partial(life, soup, steps)))
        measured = ours(f"for _ = 1, {steps} do r = r:diffuse(0.5, {{wrap = true}}) end", start)
        heat = rng.random((side, side))
        row(
            f"Diffusion, {side}², {steps} steps, beside NumPy",
            measured,
            theirs(partial(diffuse, heat, steps)),
        )


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    main()
