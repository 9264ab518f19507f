//! `terrars sweep`.

use std::process::Stdio;

use crate::support::{Folder, Ran};

/// `total` gains `rate` at each step, and `luck` a random number.
const TANK: &str = "M = Model{rate = 1, name = 'a', finalTime = 4,
    init = function(m) m.total, m.luck = 0, 0 end,
    execute = function(m, event) m.total = m.total + m.rate m.luck = m.luck + math.random() STEP end}";

fn tank(step: &str) -> Folder {
    Folder::with(TANK.replace("STEP", step))
}

#[test]
fn the_tables_hold_each_run_and_their_summary() {
    let folder = tank("");
    folder.terrars("sweep model.lua --vary rate=0.1:0.3:0.1 --set name==1+1 --replicates 2 --record total,rate --every 2 --out s").output();
    assert_eq!(folder.column("s/runs.csv", "rate"), ["0.1", "0.1", "0.2", "0.2", "0.3", "0.3"]);
    assert_eq!(folder.numbers("s/summary.csv", "total_mean"), [0.4, 0.8, 1.2]);
    assert_eq!(folder.numbers("s/series.csv", "time")[..4], [0.0, 2.0, 4.0, 0.0]);
    assert_eq!(folder.numbers("s/series.csv", "total")[..3], [0.0, 0.2, 0.4]);
    assert_eq!(folder.column("s/runs.csv", "recorded_rate"), folder.column("s/runs.csv", "rate"));
    assert!(folder.read("s/runs.csv").contains("\"'=1+1\""), "a formula must stay text");
    assert!(folder.read("s/report.html").contains("total over time"));
}

#[test]
fn results_do_not_depend_on_workers_or_shards_and_run_repeats_a_row() {
    let folder = tank("print(m.luck)");
    let sweep = |more: &str| {
        let line = "sweep model.lua --vary rate=0:1 --vary name=a,b --sample sobol --samples 4 --replicates 2";
        folder.terrars(&format!("{line} --record luck --every 1 --seed 5 {more}")).output()
    };
    sweep("--out one --jobs 1");
    sweep("--out three --jobs 3");
    for shard in ["3/3", "1/3"] {
        sweep(&format!("--out parts --shard {shard}"));
        assert!(!folder.path("parts/runs.csv").exists());
    }
    sweep("--out parts --shard 2/3");
    for file in ["runs.csv", "series.csv", "summary.csv", "report.html"] {
        let [one, three, parts] =
            ["one", "three", "parts"].map(|name| folder.read(&format!("{name}/{file}")));
        assert!(one == three && one == parts, "{file} differs");
    }

    let [rate, seed] = ["rate", "seed"].map(|name| folder.column("one/runs.csv", name).remove(6));
    let again = folder.terrars(&format!("run model.lua --set rate={rate} --seed {seed}")).output();
    assert_eq!(again, folder.read("one/runs/07/output.txt"));
}

#[cfg(unix)]
#[test]
fn a_run_that_fails_hangs_or_crashes_leaves_the_others_alone() {
    let folder = tank(
        "if os.getenv('MENDED') then return end
         if m.rate == 2 then error('broken') end while m.rate == 3 do end
         if m.rate == 4 then os.execute('kill -9 $PPID') end if m.rate == 5 then os.exit(0) end",
    );
    let line = "sweep model.lua --vary rate=1:6 --record total --timeout 5 --out s";
    folder.terrars(line).says(1, &["3 of 6 runs failed"]);
    assert_eq!(folder.column("s/runs.csv", "total"), ["4", "", "", "", "5", "24"]);
    let errors = folder.column("s/runs.csv", "error").join("|");
    assert!(
        errors.starts_with("|model.lua:4: broken|timed out after 5 s|its worker crashed"),
        "{errors}"
    );

    folder.terrars(line).says(1, &["6 of 6 runs are already done"]);
    Ran::of(folder.command(&format!("{line} --retry")).env("MENDED", "1")).output();
    assert_eq!(folder.numbers("s/runs.csv", "total"), [4.0, 8.0, 12.0, 16.0, 5.0, 24.0]);
}

#[test]
fn after_a_kill_the_same_command_does_only_what_is_missing() {
    let folder = tank(
        "local f = io.open('steps', 'a') f:write('x') f:close() while m.rate == 3 and os.getenv('HANG') do end",
    );
    let line = "sweep model.lua --vary rate=1:4 --record luck --jobs 1";
    let mut child = folder
        .command(&format!("{line} --out s"))
        .env("HANG", "1")
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    folder.wait_for("s/runs/3/steps");
    folder.terrars(&format!("{line} --out s")).says(1, &["already running"]);
    child.kill().unwrap();
    child.wait().unwrap();

    folder.terrars(&format!("{line} --out s")).says(0, &["2 of 4 runs are already done"]);
    assert_eq!(folder.read("s/runs/3/steps"), "xxxx");
    let study: serde_json::Value = serde_json::from_str(&folder.read("s/study.json")).unwrap();
    folder.terrars(&format!("{line} --out whole --seed {}", study["seed"])).output();
    assert_eq!(folder.read("s/runs.csv"), folder.read("whole/runs.csv"));
}

#[test]
fn a_study_of_format_1_still_opens() {
    let folder = tank("");
    folder.write("s/study.json", include_str!("../stored/format1-study.json"));
    folder.write("s/journal/1-of-2.jsonl", include_str!("../stored/format1-journal.jsonl"));
    let line = "sweep model.lua --vary rate=1,2 --replicates 2 --record luck --every 2";
    folder.terrars(&format!("{line} --out s")).says(0, &["2 of 4 runs are already done"]);
    folder.terrars(&format!("{line} --out whole --seed 1")).output();
    assert_eq!(folder.read("s/series.csv"), folder.read("whole/series.csv"));
}

#[test]
fn another_study_and_slips_are_refused_before_they_cost_anything() {
    let folder = tank("");
    let sweep = |more: &str| folder.terrars(&format!("sweep model.lua --out s {more}"));
    sweep("--vary rat=1,2").says(2, &["did you mean 'rate'?"]);
    sweep("--vary rate=1,x").says(2, &["must be a number"]);
    sweep("--vary rate=1:9 --record totl").says(2, &["did you mean 'total'?"]);
    sweep("--vary rate=1:1e6 --replicates 11").says(2, &["limit"]);
    sweep("--vary rate=1,2 --seed 1").output();
    sweep("--vary rate=1,3").says(2, &["different study", "parameters"]);
    sweep("--vary rate=1,2 --seed 2").says(2, &["different study", "--seed"]);
    folder.write("model.lua", TANK.replace("STEP", "m.total = 0"));
    sweep("--vary rate=1,2").says(2, &["different study", "source"]);
    folder.terrars("sweep model.lua --out .").says(2, &["not empty"]);
}

#[test]
fn each_run_reads_the_shared_files_and_writes_its_own() {
    let folder = tank(
        "File('old.txt'):deleteIfExists() assert(not isFile('old.txt'))
         m.log = m.log or Log{target = m, select = 'total', file = 'data/log.csv'} m.log:update()
         m.rows = #File('data/log.csv'):read() + #File('data/in.csv'):read()
         m.files = #Directory('data'):list() m.first = io.lines('data/in.csv')()",
    );
    folder.write("data/in.csv", "a\n1\n2\n");
    folder.write("old.txt", "mine");
    folder.write("rows.csv", "My design\n\nRate;NAME\n0,5;x\n2;y\n");
    let before = folder.tree("");
    folder.terrars("sweep model.lua --design rows.csv --record rows,files,first --out s").output();
    assert_eq!(folder.read("s/runs/1/data/log.csv"), "total\n0.5\n1\n1.5\n2\n");
    assert!(folder.read("s/runs.csv").ends_with(",6,2,\"a\"\n"));
    std::fs::remove_dir_all(folder.path("s")).unwrap();
    assert!(folder.tree("") == before);
}

#[test]
fn a_simulation_of_modules_is_swept_in_its_own_unit() {
    let folder = Folder::new();
    let line = "sweep caribou --vary N=10,30 --set finalTime=2 --set nx=20 --set ny=20 --record '#caribou' --every 1 --out s";
    folder.terrars(line).output();
    assert_eq!(folder.numbers("s/series.csv", "time"), [0.0, 1.0, 2.0, 0.0, 1.0, 2.0]);
    assert_eq!(folder.numbers("s/runs.csv", "#caribou"), [10.0, 30.0]);
}

#[test]
fn a_sweep_finds_the_percolation_threshold() {
    let folder = Folder::new();
    let line = "sweep forest_fire --vary density=0.47:0.71:0.02 --set dim=32 --replicates 40 --record crossed --seed 1 --out s";
    folder.terrars(line).output();
    // The mean of the density at which fire first crosses is the area above the curve.
    let threshold =
        0.72 - 0.02 * folder.numbers("s/summary.csv", "crossed_mean").iter().sum::<f64>();
    assert!((threshold - 0.593).abs() < 0.012, "{threshold}");
}
