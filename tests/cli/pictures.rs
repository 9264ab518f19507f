//! What a run leaves in its results folder, and the pictures that a model saves.

use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::support::Folder;

const TANK: &str = "
local tank = Cell{water = 6}
local chart = Chart{target = tank, title = '</svg><script>alert(1)</script>'}
Timer{Event{action = chart}, Event{action = function() tank.water = tank.water - 2.5 end}}:run(2)";

/// The colour at a point of the cells of a square Map with no title, in shares from the top left.
fn color_at(folder: &Folder, name: &str, [x, y]: [f32; 2]) -> [u8; 3] {
    let image = resvg::tiny_skia::Pixmap::load_png(folder.path(name)).unwrap();
    let [x, y] = [x, y].map(|share| ((20.0 + 480.0 * share) * 1.5) as u32);
    let pixel = image.pixel(x, y).unwrap();
    [pixel.red(), pixel.green(), pixel.blue()]
}

#[test]
fn each_run_gets_a_new_folder_with_pictures_data_and_a_report() {
    let folder = Folder::with(TANK);
    folder.terrars("run model.lua --out none").output();
    assert!(!folder.path("model.out").exists());
    folder.terrars("run model.lua").says(0, &["001"]);
    folder.terrars("run model.lua --seed 9").says(0, &["002"]);

    assert_eq!(folder.read("model.out/002/chart.csv"), "time,water\n0,6\n1,3.5\n2,1\n");
    assert!(folder.path("model.out/002/chart.png").exists());
    let report = folder.read("model.out/002/report.html");
    assert!(report.contains("terrars run model.lua --seed 9"));
    assert!(report.contains("&lt;script&gt;alert(1)") && !report.contains("<script>alert"));
}

#[test]
fn a_run_that_fails_keeps_what_it_recorded() {
    let folder = Folder::with(format!("{TANK} error('burst')"));
    folder.terrars("run model.lua").says(1, &["burst", "report.html"]);
    assert_eq!(folder.read("model.out/001/chart.csv").lines().count(), 4);
}

#[test]
fn the_origin_is_at_the_bottom_left_and_values_beyond_the_range_get_the_end_class() {
    let folder = Folder::with(
        "local space = CellularSpace{xdim = 2}
        space:get(0, 0).v, space:get(1, 0).v, space:get(0, 1).v, space:get(1, 1).v = -1, 11, 4.9, 0 / 0
        Map{target = space, select = 'v', min = 0, max = 10, slices = 2, color = {'red', 'blue'},
            background = 'black'}:save('cells.png')
        Map{target = Raster{target = space, select = 'v'}, min = 0, max = 10, slices = 2,
            color = {'red', 'blue'}, background = 'black'}:save('raster.png')",
    );
    folder.terrars("run model.lua --out none").output();
    for name in ["cells.png", "raster.png"] {
        let corners = [[0.25, 0.75], [0.75, 0.75], [0.25, 0.25], [0.75, 0.25]];
        let colors = corners.map(|at| color_at(&folder, name, at));
        assert_eq!(colors, [[255, 0, 0], [0, 0, 255], [255, 0, 0], [0, 0, 0]], "{name}");
    }
}

#[test]
fn a_long_run_keeps_a_bounded_film_from_start_to_end() {
    let folder = Folder::with(
        "local map = Map{target = CellularSpace{xdim = 2}}
        Timer{Event{action = map}}:run(100001)",
    );
    folder.terrars("run model.lua --out kept").output();
    let report = folder.read("kept/report.html");
    assert!((24..=49).contains(&report.matches("class=\"frame\"").count()));
    assert!(report.contains(">time 0<") && report.contains(">after time 100001<"));
}

/// The caption of each frame in the report, with the class of the Map's first cell.
fn film(script: &str) -> Vec<(String, u8)> {
    let folder = Folder::with(format!(
        "local space = CellularSpace{{xdim = 1, instance = Cell{{age = 0}}}}
        local map = Map{{target = space, select = 'age', min = 1, max = 256, slices = 255}}
        local cell = space.cells[1]
        cell.age = 1
        local grow = Event{{action = function() cell.age = cell.age + 1 end}}
        {script}"
    ));
    folder.terrars("run model.lua --out kept").output();
    let frame = |frame: &str| {
        let between = |from, to| frame.split_once(from).unwrap().1.split_once(to).unwrap().0;
        let bytes = BASE64_STANDARD.decode(between("base64,", "\"")).unwrap();
        let mut class = [0];
        png::Decoder::new(Cursor::new(bytes)).read_info().unwrap().next_frame(&mut class).unwrap();
        (between("<desc>", "<").to_owned(), class[0] - 1)
    };
    folder.read("kept/report.html").split("class=\"frame\"").skip(1).map(frame).collect()
}

#[test]
fn a_frame_bears_only_a_time_at_which_the_map_had_that_state() {
    let shows = |script, expected: &[(&str, u8)]| {
        let frames = film(script);
        let frames: Vec<_> = frames.iter().map(|(caption, age)| (&**caption, *age)).collect();
        assert_eq!(frames, expected, "{script}");
    };
    shows("map:update(0) Timer{grow}:run(19)", &[("time 0", 0), ("after time 19", 19)]);
    shows("map:update(0) cell.age = 8", &[("time 0", 0), ("latest state", 7)]);
    shows(
        "map:update(0) Timer{grow}:run(3) Timer{Event{action = print}}:run(9)",
        &[("time 0", 0), ("after time 3", 3)],
    );
    shows(
        "Timer{grow, Event{start = 0, period = 10, action = map}}:run(19)",
        &[("time 0", 0), ("time 10", 10), ("after time 19", 19)],
    );
    shows(
        "Timer{grow, Event{action = map}}:run(1) cell.age = 100",
        &[("time 0", 0), ("time 1", 1), ("after time 1", 99)],
    );
    shows("Timer{grow, Event{action = map}}:run(1)", &[("time 0", 0), ("time 1", 1)]);

    let long = film("Timer{grow, Event{start = 0, period = 2, action = map}}:run(203)");
    assert_eq!(long.last(), Some(&("after time 203".to_owned(), 203)));
    assert!(long[..long.len() - 1].iter().all(|(caption, age)| *caption == format!("time {age}")));
}

#[test]
fn the_film_of_a_field_that_starts_at_zero_has_one_legend_for_all_of_it() {
    let frames = film(
        "clean() cell.age = 0
        Timer{grow, Event{action = Map{target = space, select = 'age', slices = 3}}}:run(5)",
    );
    assert_eq!(frames.iter().map(|(_, class)| *class).collect::<Vec<_>>(), [0, 0, 1, 1, 2, 2]);
}

#[test]
fn bars_start_at_zero() {
    let folder = Folder::with(
        "Chart{target = DataFrame{a = {101, 103}}, style = 'sticks'}:save('bars.svg')",
    );
    folder.terrars("run model.lua --out none").output();
    assert!(folder.read("bars.svg").contains(">0</text>"));
}

#[test]
fn a_gif_has_its_frames_even_when_nothing_is_recorded() {
    let folder = Folder::with(
        "local map = Map{target = CellularSpace{xdim = 2}}
        Timer{Event{action = map}}:run(2)
        map:save('film.' .. ('fig'):reverse())",
    );
    folder.terrars("run model.lua --out none").output();
    let film = gif::Decoder::new(std::fs::File::open(folder.path("film.gif")).unwrap()).unwrap();
    assert_eq!(film.into_iter().count(), 3);
}

#[test]
fn an_experiment_films_a_map_only_when_told_to() {
    let folder = Folder::with(
        "M = Model{film = false, finalTime = 3, init = function(model)
            model.map = Map{target = CellularSpace{xdim = 2}, film = model.film or nil}
        end, execute = function(model) model.map:update() model.map:save('film.gif') end}",
    );
    let sweep = folder.terrars("sweep model.lua --vary film=false,true --record finalTime --out s");
    sweep.says(1, &["run 1 failed", "no frames for a GIF; give it film = true"]);
    let file = std::fs::File::open(folder.path("s/runs/2/film.gif")).unwrap();
    assert_eq!(gif::Decoder::new(file).unwrap().into_iter().count(), 3);
}

#[test]
fn observing_changes_no_result() {
    let source = |observers: &str| {
        format!(
            "local space = CellularSpace{{xdim = 3, instance = Cell{{noise = function() return math.random() end}}}}
            local timer = Timer{{Event{{action = function() print(math.random(1e9)) end}}}}
            {observers}
            timer:run(3)"
        )
    };
    let watched = source(
        "timer:add{action = Map{target = space, select = 'noise', slices = 3}}
        timer:add{action = Chart{target = space.cells[1], select = 'noise'}}",
    );
    let plain = crate::support::run(&source(""), "--seed 1").output();
    assert_eq!(crate::support::run(&watched, "--seed 1").output(), plain);
}
