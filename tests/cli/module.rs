//! `terrars module`, and simulations of modules on the command line.

use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use crate::support::{Folder, Ran, run};

/// What a server does with one request.
enum Reply {
    Body(Vec<u8>),
    /// Promises more than it sends.
    Half(Vec<u8>),
    Status(u16),
    /// Says that it is compressed.
    Encoded(Vec<u8>),
}

/// Serves on loopback. `reply` gets the path and how often it has been asked for.
fn serve(
    reply: impl Fn(&str, usize) -> Reply + Send + 'static,
) -> (String, Arc<Mutex<Vec<String>>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, log) = (
        format!("http://{}", listener.local_addr().unwrap()),
        Arc::<Mutex<Vec<String>>>::default(),
    );
    let asked = log.clone();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let path = head[0].split(' ').nth(1).unwrap().to_owned();
            let mut asked = asked.lock().unwrap();
            asked.push(path.clone());
            assert!(head.iter().any(|line| line.eq_ignore_ascii_case("accept-encoding: identity")));
            let reply = reply(&path, asked.iter().filter(|other| **other == path).count());
            let encoding = if matches!(reply, Reply::Encoded(_)) { "gzip" } else { "identity" };
            let (status, length, body) = match reply {
                Reply::Body(body) | Reply::Encoded(body) => (200, body.len(), body),
                Reply::Half(body) => (200, body.len(), body[..body.len() / 2].to_vec()),
                Reply::Status(status) => (status, 0, Vec::new()),
            };
            let head = format!(
                "HTTP/1.1 {status} X\r\nContent-Length: {length}\r\nContent-Encoding: {encoding}\r\nConnection: close\r\n\r\n"
            );
            let _ = stream.write_all(&[head.as_bytes(), &body].concat());
        }
    });
    (url, log)
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(contents).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn names(folder: &Folder, below: &str) -> Vec<String> {
    let entries =
        walkdir::WalkDir::new(folder.path(below)).sort_by_file_name().into_iter().flatten();
    entries
        .filter(|entry| entry.path().is_file())
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect()
}

/// A module whose one input is at `url`, and whose list has `abc.txt`.
fn with_source(url: &str) -> Folder {
    let folder = Folder::new();
    folder.write(
        "modules/m/m.lua",
        format!(
            "defineModule{{name = 'm', version = '1.0.0', doEvent = {{init = print}},\n\
             inputObjects = {{expectsInput{{name = 'x', class = 'string', sourceURL = '{url}'}}}}}}"
        ),
    );
    folder.write(
        "modules/m/data/CHECKSUMS.txt",
        "\"file\" \"checksum\"\n\"abc.txt\" \"44bc2cf5ad770999\"\n",
    );
    folder
}

#[test]
fn a_new_module_passes_its_check_and_its_test() {
    let folder = Folder::new();
    for line in [
        "new one",
        "new two",
        "new both --children one,two",
        "check one",
        "check both",
        "test both",
    ] {
        folder.terrars(&format!("module {line}")).output();
    }
    let files = "LICENSE.md NEWS.md README.md citation.bib CHECKSUMS.txt one.lua one.md run.lua";
    assert_eq!(names(&folder, "modules/one").join(" "), files);
    assert!(folder.path("modules/one/lua").is_dir());
    folder.terrars("module new one").says(2, &["already exists"]);
    folder.terrars("module new ../one").says(2, &["cannot name a module"]);
    folder.terrars("module check onee").says(2, &["did you mean 'one'"]);

    let opened = Ran::of(folder.command("module open one").env("VISUAL", "head -n 1"));
    assert!(opened.output().starts_with("-- one:"));
    std::fs::remove_file(folder.path("modules/one/LICENSE.md")).unwrap();
    folder.terrars("module check one").says(1, &["lacks LICENSE.md"]);
    folder.write(
        "modules/two/two.lua",
        folder.read("modules/two/two.lua").replace("min = 0", "min = 2"),
    );
    folder.terrars("module check two").says(1, &["'rate'", "from 2", "two.lua:10"]);
}

#[test]
fn the_samples_meet_their_figures() {
    let folder = Folder::new();
    folder.terrars("module samples here").output();
    for name in ["sampleModules", "randomLandscapes", "fireSpread", "caribouMovement"] {
        folder.terrars(&format!("module check {name} --path here")).output();
        assert!(folder.terrars(&format!("module test here/{name}")).output().contains("... ok"));
    }
}

#[test]
fn checksums_are_written_sorted_and_verified() {
    let folder = with_source("");
    folder.write("modules/m/data/b c.txt", "");
    folder.write("modules/m/data/abc.txt", "abc");
    folder.terrars("module checksums m --write").output();
    assert_eq!(
        folder.read("modules/m/data/CHECKSUMS.txt"),
        "\"file\" \"checksum\" \"filesize\" \"algorithm\"\n\
         \"abc.txt\" \"44bc2cf5ad770999\" \"3\" \"xxhash64\"\n\
         \"b c.txt\" \"ef46db3751d8e999\" \"0\" \"xxhash64\"\n"
    );
    folder.write("modules/m/data/abc.txt", "abd");
    let ran = folder.terrars("module checksums m");
    assert_eq!((ran.status, ran.out.as_str()), (1, "abc.txt ... CHANGED\nb c.txt ... ok\n"));
}

#[test]
fn data_is_retried_verified_and_fetched_once() {
    let (url, log) = serve(|_, count| match count {
        1 => Reply::Status(503),
        2 => Reply::Half(b"abc".into()),
        _ => Reply::Body(b"abc".into()),
    });
    let folder = with_source(&format!("{url}/abc.txt?x=1"));
    folder.terrars("module data m").output();
    folder.terrars("module data m").says(0, &["already here"]);
    assert_eq!(
        (folder.read("modules/m/data/abc.txt").as_str(), log.lock().unwrap().len()),
        ("abc", 3)
    );
}

#[cfg(unix)]
#[test]
fn a_file_url_is_decoded() {
    let source = Folder::new();
    source.write("dados são/abc.txt", "abc");
    for start in ["file://", "file://localhost", "FILE:"] {
        let home = source.path("").display().to_string();
        let folder = with_source(&format!("{start}{home}dados%20s%C3%A3o/abc.txt"));
        folder.terrars("module data m").output();
        assert_eq!(folder.read("modules/m/data/abc.txt"), "abc");
    }
}

#[test]
fn a_failed_download_leaves_nothing() {
    type Case = (fn() -> Reply, usize, &'static str);
    let cases: [Case; 6] = [
        (|| Reply::Body(b"abd".into()), 3, "checksum"),
        (|| Reply::Half(b"abc".into()), 3, "in 3 attempts"),
        (|| Reply::Status(404), 1, "404"),
        (|| Reply::Status(204), 1, "204"),
        (|| Reply::Status(206), 1, "206"),
        (|| Reply::Encoded(b"abc".into()), 1, "encoding 'gzip'"),
    ];
    for (reply, requests, message) in cases {
        let (url, log) = serve(move |_, _| reply());
        let folder = with_source(&format!("{url}/abc.txt"));
        folder.terrars("module data m").says(1, &[message]);
        assert_eq!(
            (names(&folder, "modules/m/data"), log.lock().unwrap().len()),
            (vec!["CHECKSUMS.txt".into()], requests)
        );
    }
}

#[test]
fn archives_unpack_only_inside_their_folder_and_their_limit() {
    let unpack = |files: &[(&str, &[u8])]| {
        let folder = with_source("pack.zip");
        folder.write("pack.zip", zip(files));
        (folder.terrars("module data m"), names(&folder, "modules").join(" "))
    };
    assert_eq!(unpack(&[("abc.txt", b"abc")]).1, "CHECKSUMS.txt abc.txt pack.zip m.lua");
    let zeros = vec![0; 257 << 20];
    let bad: [(&str, &[u8], &str); 4] = [
        ("../out.txt", b"", "leaves the folder"),
        ("a\\..\\..\\out.txt", b"", "leaves the folder"),
        ("abc.txt", b"abd", "checksum"),
        ("zeros", &zeros, "expands past"),
    ];
    for (name, contents, message) in bad {
        let (ran, left) = unpack(&[("first.txt", b"1"), (name, contents)]);
        ran.says(1, &[message]);
        assert_eq!(left, "CHECKSUMS.txt m.lua");
    }
}

#[test]
fn a_zipped_group_downloads_with_its_children() {
    let repo = Folder::new();
    for line in ["new one", "new both --children one", "zip both", "zip one"] {
        repo.terrars(&format!("module {line}")).output();
    }
    repo.write("modules/one/data/big.csv", "x");
    for version in ["0.9.0", "0.10.0"] {
        let source =
            repo.read("modules/one/one.lua").replace("0.9.0", "0.1.0").replace("0.1.0", version);
        repo.write("modules/one/one.lua", source);
        repo.terrars(if version == "0.9.0" { "module zip one --data" } else { "module zip one" })
            .output();
    }

    // This server lists no folders.
    let root = repo.path("");
    let (url, _) = serve(move |path, _| {
        std::fs::read(root.join(&path[1..])).map_or(Reply::Status(404), Reply::Body)
    });
    for address in [url, repo.path("").display().to_string()] {
        let folder = Folder::new();
        folder.terrars(&format!("module download both --repo {address}")).says(0, &["one 0.10.0"]);
        folder.terrars("module test both").output();
        assert!(
            !names(&folder, "modules/one")
                .iter()
                .any(|name| name.ends_with(".zip") || name == "big.csv")
        );
        folder
            .terrars(&format!("module download one --repo {address}"))
            .says(2, &["already exists"]);
        folder.terrars(&format!("module download one@0.9.0 --path old --repo {address}")).output();
        assert_eq!(folder.read("old/one/data/big.csv"), "x");
        folder
            .terrars(&format!("module download one@2.0.0 --path none --repo {address}"))
            .says(1, &["cannot fetch"]);
        assert!(names(&folder, "none").is_empty());
    }
}

#[test]
fn the_guide_simulation_runs_by_name_with_its_diagrams() {
    let folder = Folder::new();
    let out = folder
        .terrars("run caribou --seed 1 --out out --set fireSpread.spreadprob=0 --set N=20")
        .output();
    assert!(out.starts_with("cells burnt: 10, 10, 10\ncaribou: 20,"), "{out}");
    for title in
        ["Events", "Objects passed between modules", "Modules, in load order", "The latest fires"]
    {
        assert!(folder.read("out/report.html").contains(title));
    }
    folder.terrars("run caribou --set nFires=101").says(2, &["up to 100"]);
    folder.terrars("run caribou --set nFire=1").says(2, &["did you mean 'nFires'"]);
}

#[test]
fn progress_goes_to_standard_error() {
    let ran = run("spades(simInit{progress = {interval = 5}})", "--out none");
    ran.says(0, &["  0% year 0 of 10", "#-", " 50% year 5 of 10", "#] 100% year 10 of 10"]);
    assert_eq!(ran.out, "");
}

#[test]
fn the_repl_steps_through_a_simulation_in_its_own_unit() {
    let folder = Folder::new();
    folder.write("lines", ":step\n:run 0.5\n:events\n#caribou\nsim:time('month')\n");
    let lines = std::fs::File::open(folder.path("lines")).unwrap();
    let out = Ran::of(folder.command("repl caribou --seed 1").stdin(lines)).output();
    assert!(out.starts_with("time 0: randomLandscapes init\ntime 0.5: "), "{out}");
    assert!(
        out.contains("0.583333  once    5         caribouMovement move")
            && out.ends_with("100\n6\n"),
        "{out}"
    );
}
