//! `--set`, `--params` and `--model`.

use crate::support::run;

const TANK: &str = r#"
    Tank = Model{
        water = 10, label = "a", open = false, pipe = {flow = Choice{min = 1, max = 3}}, finalTime = 2,
        init = function() end,
        execute = function(tank) print(tank.water, tank.label, tank.open, tank.pipe.flow) end,
    }
"#;

#[test]
fn a_model_that_the_file_does_not_run_is_run_with_the_given_values() {
    let flags =
        "--set water=2.5 --set label=007 --set open=true --set pipe.flow=3 --set finalTime=1";
    assert_eq!(run(TANK, flags).output(), "2.5\t007\ttrue\t3\n");
}

#[test]
fn values_also_reach_an_instance_that_the_file_runs_itself() {
    let source = format!("{TANK} Tank{{water = 1, label = 'b', finalTime = 1}}:run()");
    assert_eq!(run(&source, "--set water=4").output(), "4\tb\tfalse\t1\n");
}

#[test]
fn bad_values_stop_the_run_before_it_starts() {
    for source in [TANK.to_owned(), format!("{TANK} Tank:run()")] {
        let misspelt = run(&source, "--set watr=1");
        misspelt.says(2, &["no parameter 'watr'", "did you mean 'water'"]);
        assert_eq!(misspelt.out, "");
        run(&source, "--set pipe.flow=9").says(2, &["from 1 up to 3, not 9"]);
        run(&source, "--set water=deep").says(2, &["must be a number"]);
    }
    run(TANK, "--set water").says(2, &["NAME=VALUE"]);
    run("print(1)", "--set water=1").says(2, &["defines no Model"]);
}

#[test]
fn params_lists_without_running() {
    for source in [TANK.to_owned(), format!("{TANK} print('noise') Tank:run()")] {
        let listing = run(&source, "--params --set water=3").output();
        let rows: Vec<String> = listing
            .lines()
            .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
            .collect();
        assert_eq!(
            rows[3..],
            ["open false true or false", "pipe.flow 1 a number from 1 up to 3", "water 3 a number"]
        );
    }
}

#[test]
fn several_models_need_a_choice() {
    let source = format!(
        "{TANK} local Well = Model{{finalTime = 1, init = print, execute = function() end}}"
    );
    run(&source, "").says(2, &["Tank, Well", "--model"]);
    run(&source, "--model Wel").says(2, &["did you mean 'Well'"]);
    assert_eq!(run(&source, "--model Well").output(), "Well{finalTime = 1}\n");
}
