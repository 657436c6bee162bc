//! `puz show` on a pipe, and the files that it writes.

use std::fs;
use std::path::Path;

use crate::folder::Folder;
use crate::program::{Run, check_all, files, is_refreshing, project, puz, run};

fn show_in(folder: &Path, script: &str, args: &[&str]) -> Run {
    fs::write(folder.join("script.puz"), script).unwrap();
    run(puz(folder).args(["show", "script.puz"]).args(args))
}

fn show(script: &str, args: &[&str]) -> Run {
    show_in(tempfile::tempdir().unwrap().path(), script, args)
}

#[track_caller]
fn shown(script: &str, args: &[&str]) -> String {
    let ran = show(script, args);
    assert_eq!((ran.status, ran.err.as_str()), (Some(0), ""));
    ran.out
}

const FRAMES: [(&str, &str); 6] = [
    (
        "boards",
        r##"let clues = grid([["2e", none, none], [12, none, "#"]])
        let corner = [(1, 1), (1, 0), (2, 0)].windows(2)
        show "Frames" = [clues.draw(lines: corner), clues.draw(fences: corner)]
        show "Slanting" = filled(3, 3, ".").draw(lines: [((0, 0), (1, 2))], fences: [((2, 0), (3, 1))])
        show "Walked" = grid("^.").walk((0, 0), right).draw(borders: grid("ab"))"##,
    ),
    (
        "folding",
        r#"let folded = {(0, 0), (8, 1), (0, 6), (8, 4), (2, 2), (7, 6)}.folding([("y", 3), ("x", 4)])
        show "Folding" = folded
        show "Cropped" = folded.crop((0, 0), (1, 1))"#,
    ),
    (
        "large_sheet",
        r#"let dots = segment((0, 0), (1310, 0)) + segment((0, 0), (894, 894))
        show "Large" = dots.folding([("x", 655)])"#,
    ),
    (
        "walks",
        r##"let w = grid(".#...\n....#\n.^...\n...#.").walk((1, 2), up, ahead: {"#": turn_right})
        show "Patrol" = w
        show "Trapped" = w.what_if((0, 2), "#")"##,
    ),
    (
        "searches",
        r##"let maze = grid("..#.\n.#..\n....")
        fn ways(p) = maze.neighbors(p).filter(q => maze[q] != "#")
        show "Found" = bfs([(0, 0)], ways, goal: (3, 0)).draw({"gray": maze.points("#")})
        show "Not found" = bfs([(0, 0)], ways, goal: (9, 9))"##,
    ),
    (
        "stills",
        r#"show "Moving" = [{(0, 0)}, set(), [(2, 1)]]
        show "Numbers" = grid([[1, 20], [300, none]])
        show "Mixed" = ["two\n\tlines", grid("a.\n.#").draw({"green": {(1, 0)}})]
        show "\u{1b}[2J\n" = "\u{1b}[31m\r!""#,
    ),
];

#[test]
fn a_pipe_gets_the_frames_as_text() {
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        for (name, script) in FRAMES {
            insta::assert_snapshot!(name, shown(script, &[]));
        }
    });
}

#[test]
fn every_example_with_pictures_shows_them() {
    let mut scripts = files("examples", "puz");
    scripts.retain(|script| fs::read_to_string(script).unwrap().contains("\nshow "));
    check_all(&scripts, |script| {
        let ran = run(puz(project()).arg("show").arg(script));
        let has_shown = ran.status == Some(0) && ran.out.lines().count() > 2;
        has_shown.then_some(()).ok_or(format!("{}: {}", script.display(), ran.err))
    });
}

#[test]
fn parts_are_not_run_and_params_are_set() {
    let script = "param n = 1\npart 1 = fail(\"run\")\nshow \"N\" = str(n)";
    assert_eq!(shown(script, &["--set", "n=7"]), "N\n7\n");
}

#[test]
fn what_cannot_be_shown_is_an_error() {
    for (script, message) in [
        ("part 1 = 1", "this script has nothing to show"),
        (r#"show "A" = 5"#, "expected something to draw, found the int 5"),
        (r#"show "A" = {(0, 0), (99999, 99999)}"#, "100000 by 100000, past the limit"),
    ] {
        let ran = show(script, &[]);
        assert!(ran.status == Some(1) && ran.err.contains(message), "{script}: {}", ran.err);
    }
}

#[test]
fn a_file_is_replaced_only_by_a_run_that_succeeds() {
    let folder = tempfile::tempdir().unwrap();
    let page = || fs::read_to_string(folder.path().join("page.html")).unwrap();
    let write = |script| show_in(folder.path(), script, &["--html", "page.html"]).status;
    fs::write(folder.path().join("page.html"), "old").unwrap();
    assert_eq!(write("show \"A\" = \"a\"\nshow \"B\" = fail(\"no\")"), Some(1));
    assert_eq!(page(), "old");
    assert_eq!(write("show \"A\" = \"a\""), Some(0));
    assert!(page().starts_with("<!doctype html>"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn a_script_or_an_input_is_never_written_over() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("script.txt"), "kept").unwrap();
    for target in ["script.puz", "./script.txt", "missing/page.svg"] {
        let ran = show_in(folder.path(), "show \"A\" = input", &["--svg", target]);
        assert!(ran.status == Some(2) && ran.err.contains(target), "{}", ran.err);
    }
    assert_eq!(fs::read_to_string(folder.path().join("script.txt")).unwrap(), "kept");
}

#[test]
fn what_a_script_reads_is_never_written_over() {
    for script in [
        r#"show "A" = read("r.txt")"#,
        r#"show "A" = read("r" + ".txt")"#,
        r#"show "A" = "a"; part 1 = read("r.txt")"#,
        r#"show "A" = "a"; part 1 = 1; example { input = read("r.txt"); part 1 = 1 }"#,
        r#"use "lib/h.puz"; show "A" = "a"; part 1 = data()"#,
    ] {
        let library = ("lib/h.puz", r#"fn data() = read("../r.txt")"#);
        let folder = Folder::with(&[("a.puz", script), ("r.txt", "kept"), library]);
        for [html, svg] in [["r.txt", "other"], ["other", "./r.txt"]] {
            let ran = folder.run(&["show", "a.puz", "--html", html, "--svg", svg]);
            ran.ends(2, "", &["r.txt is left alone"]);
        }
        assert_eq!(folder.read("r.txt"), "kept");
        assert!(!folder.path().join("other").exists());
    }
}

#[test]
fn no_scripts_answers_or_input_are_written_over() {
    let files = [("s.puz", "show \"A\" = \"a\""), ("t.puz", "")];
    let kept = [("s.answers", "part 1: 7"), ("t.answers", "part 1: 8"), ("t.txt", "kept")];
    let folder = Folder::with(&[&files[..], &kept].concat());
    for (name, text) in kept {
        folder.run(&["show", "s.puz", "--html", name]).ends(2, "", &["is left alone"]);
        assert_eq!(folder.read(name), text);
    }
}

#[test]
fn the_file_behind_standard_input_is_never_written_over() {
    let folder = Folder::with(&[("a.puz", "show \"A\" = input"), ("in.txt", "kept\r\n")]);
    let args = ["show", "a.puz", "--html", "in.txt"];
    let file = fs::File::open(folder.path().join("in.txt")).unwrap();
    run(puz(folder.path()).args(args).stdin(file)).ends(2, "", &["in.txt is left alone"]);
    folder.pipe(&args, "kept\r\n").ends(2, "", &["in.txt is left alone"]);
    assert_eq!(folder.read("in.txt"), "kept\r\n");
}

#[test]
fn an_image_keeps_markup_as_text() {
    let svg = shown(r#"show "</title>&" = grid([["<b>"]])"#, &["--svg", "-"]);
    assert!(
        svg.contains("<title>&lt;/title&gt;&amp;</title>") && svg.contains(">&lt;b&gt;</text>")
    );
}

#[test]
fn an_image_of_a_board_has_square_cells_with_strokes_and_clues() {
    let script = r#"let edge = [((1, 0), (2, 1))]
        show "B" = grid([["<b>&", 1, 2], [3, 4, 5]]).draw({"red": {(0, 0)}}, lines: edge, fences: edge)"#;
    let svg = shown(script, &["--svg", "-"]);
    // Cells of 40 pixels, in a margin of 12.
    for part in ["viewBox=\"0 0 144 104\"", "\"M72 32L112 72\"", "\"M52 12L92 52\""] {
        assert!(svg.contains(part), "{part} in {svg}");
    }
    assert!(svg.find(">&lt;b&gt;&amp;</text>") > svg.rfind("<path"), "{svg}");
}

#[test]
fn a_vast_board_makes_a_small_file() {
    let script = r#"show "B" = grid("a").draw(lines: [((0, 0), (10 ** 15, 10 ** 15))])"#;
    for form in ["--svg", "--html"] {
        assert!(shown(script, &[form, "-"]).len() < 100_000);
    }
}

#[test]
fn a_page_grows_with_the_steps_and_not_with_steps_times_cells() {
    // Wrapping, this heading comes to every cell of the grid.
    let script =
        "param n = 1\nshow \"W\" = filled(n, n + 1, \".\").walk((0, 0), (1, 1), wrap: true)";
    let size = |n: &str| shown(script, &["--html", "-", "--set", n]).len();
    let (bare, small, large) = (size("n=1"), size("n=70"), size("n=222"));
    assert!((9..12).contains(&((large - bare) / (small - bare))), "{bare} {small} {large}");
    let patrol = run(puz(project()).args(["show", "examples/guard.puz", "--html", "-"]));
    assert!((50_000..1_000_000).contains(&patrol.out.len()));
}

/// `PUZ_REFRESH=1 cargo test` rewrites them.
#[test]
fn the_pictures_in_the_docs_are_current() {
    for image in files("docs", "svg") {
        let script = project().join("examples").join(image.file_name().unwrap());
        let ran =
            run(puz(project()).arg("show").arg(script.with_extension("puz")).args(["--svg", "-"]));
        if is_refreshing() {
            fs::write(&image, &ran.out).unwrap();
        }
        assert!(fs::read_to_string(&image).unwrap() == ran.out, "{} is stale", image.display());
    }
}

#[test]
fn a_graph_keeps_its_clusters_apart_and_its_labels_as_text() {
    let script = r#"let ends = [(a, b) for side in ["l", "r"]
          for [a, b] in combinations([f"{side}{i}" for i in 0..6], 2)]
        var g = graph(ends + [("l0", "r0")])
        g["<b>&"] = [("l1", 7), ("<b>&", 1)]
        show "Two" = g"#;
    let folder = Folder::with(&[("a.puz", script)]);
    let svg = folder.run(&["show", "a.puz", "--svg", "-"]).out;
    let labels = regex::Regex::new(r#"<text x="(.*?)" y="(.*?)">(.*?)</text>"#).unwrap();
    let nodes: Vec<(f64, f64, String)> = labels
        .captures_iter(&svg)
        .map(|it| (it[1].parse().unwrap(), it[2].parse().unwrap(), it[3].into()))
        .collect();
    assert_eq!((nodes.len(), &*nodes[12].2), (13, "&lt;b&gt;&amp; ↺"));
    assert_eq!(svg.matches("marker-end").count(), 1);
    for (x, y, label) in &nodes[..12] {
        let distance = |side: char| -> f64 {
            nodes
                .iter()
                .filter(|it| it.2.starts_with(side))
                .map(|it| (it.0 - x).hypot(it.1 - y))
                .sum()
        };
        assert_eq!(distance('l') < distance('r'), label.starts_with('l'), "{label}");
    }
    let text = folder.run(&["show", "a.puz"]).out;
    assert!(text.starts_with("Two: 13 nodes, 32 edges\n"), "{text}");
    assert!(nodes[..12].iter().all(|node| text.contains(&node.2)), "{text}");

    for (dict, said) in [("dict()", "0 nodes, 0 edges"), ("{(0, 0): (0, 1)}", "2 nodes, 1 edge\n")]
    {
        folder.write("a.puz", &format!("show \"G\" = {dict}"));
        assert!(folder.run(&["show", "a.puz"]).out.contains(said));
    }
    folder.write("a.puz", "show \"G\" = {\"a\": 1}");
    folder.run(&["show", "a.puz"]).ends(1, "", &["the neighbours of \"a\""]);
}

#[test]
fn a_caption_is_for_all_frames_or_worked_out_for_each() {
    let script = r#"let frames = [grid("a"), grid("b")]
        show "One" = frames.draw(caption: "alike\u{1b}")
        show "Two" = frames.draw(caption: n => f"round {n}")"#;
    let out = shown(script, &[]);
    let counts = ["alike␛", "round 0", "round 1"].map(|caption| out.matches(caption).count());
    assert_eq!(counts, [2, 1, 1], "{out}");
}
