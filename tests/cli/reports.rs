//! What the pages of runs, sweeps and calibrations tell their reader.

use crate::support::{Folder, Ran};

fn model(body: &str) -> Folder {
    Folder::with(format!(
        "M = Model{{a = 1, b = 1, kind = 'p', finalTime = 2, init = function() end, execute = function(m) {body} end}}"
    ))
}

/// The text of each element that starts with some tag, in the report in the folder `o`.
fn texts(folder: &Folder, tag: &str) -> Vec<String> {
    let text = |rest: &str| {
        html_escape::decode_html_entities(rest.split('<').next().unwrap()).into_owned()
    };
    folder.read("o/report.html").split(tag).skip(1).map(text).collect()
}

fn alerts(folder: &Folder) -> Vec<String> {
    let page = folder.read("o/report.html");
    assert!(page.rfind("class=\"alert\"") < page.find("<main>"), "alerts are at the top");
    texts(folder, "<p class=\"alert\">")
}

const CUBE: &str =
    "sweep model.lua --vary a=1:4 --vary b=1:4 --vary kind=p,q,r,s --record v --out o";

#[test]
fn every_parameter_of_a_sweep_has_a_plot_and_every_setting_a_row() {
    let folder = model("m.v = m.a + m.b + (m.kind == 'r' and 100 or 0)");
    let printed = folder.terrars(&format!("{CUBE} --every 1")).output();
    assert_eq!(printed.lines().count(), 1 + 64);
    assert_eq!(folder.read("o/report.html").matches("<tr>").count(), 1 + 64);

    // The mean over the other settings, then their highest and their lowest.
    assert_eq!(folder.column("o/v-by-kind.csv", "kind")[..4], ["p", "q", "r", "s"]);
    let expected = [[5.0, 5.0, 105.0, 5.0], [8.0, 8.0, 108.0, 8.0], [2.0, 2.0, 102.0, 2.0]];
    assert_eq!(folder.numbers("o/v-by-kind.csv", "v"), expected.concat());
    for name in ["a", "b"] {
        assert_eq!(
            folder.numbers(&format!("o/v-by-{name}.csv"), "v")[..4],
            [28.5, 29.5, 30.5, 31.5]
        );
    }
    let over_time = folder.read("o/v-over-time.svg");
    for part in ["8 of the 64", "a = 3", "b = 2", "kind = p", "kind = q", "kind = r", "kind = s"] {
        assert!(over_time.contains(part), "{part}");
    }
}

#[test]
fn settings_that_fail_at_some_values_do_not_bend_an_effect() {
    let folder = model("assert(m.a < 4 or m.b < 4) m.v = 10 * m.b");
    folder.terrars(CUBE).says(1, &["4 of 64 runs failed"]);
    assert_eq!(folder.numbers("o/v-by-a.csv", "v")[..4], [20.0; 4]);
    assert!(folder.read("o/v-by-a.svg").contains("12 of the 16"));
}

#[test]
fn failed_runs_are_listed_by_error_and_no_band_crosses_them() {
    let folder = model(
        "if m.a == 3 or m.a == 7 then error('dry at ' .. m.a, 0) end
        if m.a == 8 then error('flooded', 0) end
        m.v = math.random()",
    );
    folder.terrars("sweep model.lua --vary a=1:8 --replicates 2 --record v --out o").says(1, &[]);
    assert!(alerts(&folder)[0].starts_with("6 of 16 runs failed"));
    let headings = texts(&folder, "<h2>");
    assert!(headings[0].starts_with("4 runs failed") && headings[0].ends_with("dry at 3"));
    assert!(headings[1].starts_with("2 runs failed") && headings[1].ends_with("flooded"));
    let seed = &folder.column("o/runs.csv", "seed")[13];
    assert!(
        folder.read("o/report.html").contains(&format!("<td>14</td><td>7</td><td>{seed}</td>"))
    );
    assert_eq!(folder.read("o/v-by-a.svg").matches("class=\"band\"").count(), 2);
}

#[test]
fn the_command_in_a_sweeps_page_repeats_its_run() {
    let folder = Folder::new();
    let source = "A = Model{finalTime = 1, init = function() end, execute = function() end}
        B = Model{name = 'x', finalTime = 1, init = function() end,
            execute = function(m) print(m.name, Random():number()) end}";
    folder.write("my model.lua", source);
    let mut sweep = folder.command("sweep --model B --rng terrame --out o");
    Ran::of(sweep.args(["my model.lua", "--vary", "name=it's $5; <b>,other"])).output();

    let words = shlex::split(&texts(&folder, "<pre class=\"command\">")[0]).unwrap();
    assert_eq!(words[..2], ["terrars", "run"]);
    let again = Ran::of(folder.command("run").args(&words[2..])).output();
    assert_eq!(again, folder.read("o/runs/1/output.txt"));
}

#[test]
fn the_page_of_a_failed_run_says_so_first_and_keeps_what_can_still_be_read() {
    let folder = Folder::with(
        "local space = CellularSpace{xdim = 2, instance = Cell{v = function() return assert(not BAD) and 1 end}}
        Map{target = space, select = 'v', min = 0, max = 2}:update(0)
        Chart{target = Cell{a = 1}}:update()
        BAD = true error('burst')",
    );
    folder.terrars("run model.lua --out o").says(1, &["burst"]);
    assert!(alerts(&folder)[0].contains("unfinished (failed: model.lua:4: burst)"));
    assert!(folder.path("o/map.png").exists() && folder.path("o/chart.csv").exists());
}

#[test]
fn a_map_names_its_unit_of_time_if_that_is_not_the_simulations() {
    let folder = Folder::new();
    folder.terrars("run caribou --seed 1 --set finalTime=1 --out o").output();
    assert_eq!(texts(&folder, "<p class=\"moment\">").last().unwrap(), "month 12");
}

#[test]
fn the_page_of_a_calibration_explains_its_result() {
    let folder = model("assert(m.a > 0.2, 'too dry') m.v, m.w = m.a, m.b");
    folder.write("seen.csv", "time,v,w\n1,5,0.5\n2,5,0.5\n");
    let line = "calibrate model.lua --vary a=0:2 --vary b=0:1 --observed seen.csv --seed 1 --out o";
    folder.terrars(line).says(1, &["'a' is at the upper edge"]);

    let alerts = alerts(&folder);
    assert!(alerts.len() == 2 && alerts[0].contains("runs failed"), "{alerts:?}");
    assert!(alerts[1].contains("'a' is at the upper edge of its range, 0 to 2"));
    let page = folder.read("o/report.html");
    for part in ["<td>0 to 1</td>", "seen.csv", "root mean square", "too dry", "<th>seed</th>"] {
        assert!(page.contains(part), "{part}");
    }
}
