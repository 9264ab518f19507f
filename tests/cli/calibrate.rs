//! `terrars calibrate`.

use crate::support::Folder;

fn found(folder: &Folder, out: &str, name: &str) -> f64 {
    let json: serde_json::Value =
        serde_json::from_str(&folder.read(&format!("{out}/calibration.json"))).unwrap();
    json["parameters"][name].as_f64().or(json[name].as_f64()).unwrap()
}

#[test]
fn it_recovers_the_parameters_of_an_epidemic() {
    // Euler's method in small steps, apart from the model's own.
    let (mut observed, mut susceptible, mut infected) = ("Time;Infected\n".to_owned(), 9999.0, 1.0);
    for day in 1..=40 {
        for _ in 0..2000 {
            let infections = 0.7 * susceptible * infected / 1e4 / 2000.0;
            (susceptible, infected) =
                (susceptible - infections, infected + infections - 0.25 * infected / 2000.0);
        }
        observed += &format!("{day};{infected:.0}\n");
    }
    let folder = Folder::new();
    folder.write("cases.csv", observed);
    let line = "calibrate sir --vary contact=0.1:2 --vary recovery=0.05:1 --observed cases.csv --seed 1 --out c";
    folder.terrars(&format!("{line} --set finalTime=30")).says(2, &["ends before time 31"]);
    folder.terrars(&format!("{line} --set finalTime=40")).output();
    assert!((found(&folder, "c", "contact") / 0.7 - 1.0).abs() < 0.02);
    assert!((found(&folder, "c", "recovery") / 0.25 - 1.0).abs() < 0.02);
    assert_eq!(found(&folder, "c", "replicates"), 1.0);
    assert!(folder.read("c/report.html").contains("Convergence"));
}

#[test]
fn a_random_model_gets_replicates_and_one_result_on_any_number_of_workers() {
    let folder = Folder::with(
        "M = Model{n = Choice{min = 0, max = 40, step = 1}, finalTime = 1, init = function() end,
         execute = function(m) m.gain = math.random() - (m.n - 17) ^ 2 end}",
    );
    for jobs in [1, 3] {
        folder.terrars(&format!("calibrate model.lua --vary n=0:40 --maximize gain --seed 2 --jobs {jobs} --out c{jobs}")).output();
    }
    assert_eq!([found(&folder, "c1", "n"), found(&folder, "c1", "replicates")], [17.0, 10.0]);
    assert!(folder.tree("c1") == folder.tree("c3"));
    folder
        .terrars("calibrate model.lua --vary n=0:40 --minimize gian")
        .says(2, &["did you mean 'gain'?"]);
    folder.terrars("calibrate model.lua --vary n=0:50 --minimize gain").says(2, &["up to 40"]);
}
