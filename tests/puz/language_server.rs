//! `puz lsp`, over its protocol.

use serde_json::{Value as Json, json};

use crate::editor::{Editor, each, range};
use crate::folder::Folder;
use crate::program::puz;

const CANCELLED: i32 = -32800;

fn lenses(editor: &mut Editor) -> Vec<Json> {
    each(&editor.ask_at("codeLens", "a.puz", (0, 0), json!({})), "command")
}

fn run_lens(editor: &mut Editor, index: usize) -> u64 {
    let command = lenses(editor).remove(index);
    editor.request("workspace/executeCommand", command)
}

#[test]
fn it_ends_well_only_after_a_shutdown() {
    let mut editor = Editor::start(&[], &["--stdio"]);
    assert_eq!(editor.ask("textDocument/unheardOf", json!({}))["code"], -32601);
    assert_eq!(editor.ask_at("hover", "closed.puz", (0, 0), json!({}))["code"], -32602);
    assert_eq!(editor.ask("textDocument/hover", json!([1]))["code"], -32602);
    assert_eq!(editor.ask("shutdown", Json::Null), Json::Null);
    editor.tell("exit", Json::Null);
    assert_eq!(editor.leave(), Some(0));
    assert_eq!(Editor::start(&[], &[]).leave(), Some(1));
    Folder::with(&[]).pipe(&["lsp"], "hello\n").ends(1, "", &["no proper message"]);
}

#[test]
fn columns_count_utf16_units_whatever_the_line_ends() {
    for end in ["\n", "\r\n", "\r"] {
        let mut editor = Editor::start(&[], &[]);
        editor
            .open("é b.puz", &format!("{end}let größe = 1{end}print(\"😀é\", größe, gröse){end}"));
        let problems = editor.problems("é b.puz", 1);
        assert_eq!(problems[0]["range"], range(2, 20, 25));
        let definition = editor.ask_at("definition", "é b.puz", (2, 13), json!({}));
        assert_eq!(definition, json!([{ "uri": editor.uri("é b.puz"), "range": range(1, 4, 9) }]));
        let fixes =
            editor.ask_at("codeAction", "é b.puz", (0, 0), json!({ "range": range(2, 22, 22) }));
        let edits = &fixes[0]["edit"]["changes"][editor.uri("é b.puz")];
        assert_eq!(*edits, json!([{ "range": range(2, 20, 25), "newText": "größe" }]));
        // Inside an emoji, past the end of a line, and past the end of the text.
        for place in [(2, 8), (1, 99), (99, 0)] {
            assert_eq!(editor.ask_at("hover", "é b.puz", place, json!({})), Json::Null);
        }
    }
}

#[test]
fn a_hole_offers_its_kinds() {
    let mut editor = Editor::start(&[], &[]);
    editor.open("a.puz", "let f\"{w:word}\" = input\n");
    let offers = editor.ask_at("completion", "a.puz", (0, 13), json!({}));
    assert_eq!(offers[0]["textEdit"], json!({ "range": range(0, 9, 13), "newText": "word" }));
    assert!(!offers.to_string().contains("numerator"));
}

#[test]
fn a_half_typed_line_has_completion_hover_and_signature_help() {
    let mut editor = Editor::start(&[], &[]);
    editor.open("a.puz", "# The area.\nfn area(w, h) = w * h\nfn f(side) {\n  let a = area(side, si\n  let b = nope\n}\n");
    assert_eq!(editor.problems("a.puz", 2)[1]["range"], range(4, 10, 14));
    let offers = editor.ask_at("completion", "a.puz", (3, 23), json!({}));
    assert_eq!(offers[0]["textEdit"], json!({ "range": range(3, 21, 23), "newText": "side" }));
    let hover = editor.ask_at("hover", "a.puz", (3, 11), json!({}));
    assert_eq!(hover["contents"]["value"], "```puz\nfn area(w, h)\n```\n\nThe area.");
    let help = editor.ask_at("signatureHelp", "a.puz", (3, 23), json!({}));
    assert_eq!(
        (&help["signatures"][0]["parameters"][1]["label"], &help["activeParameter"]),
        (&json!([11, 12]), &json!(1))
    );
}

#[test]
fn unsaved_buffers_stand_in_for_their_files() {
    let mut editor = Editor::start(&[("saved.puz", "fn old() = 1")], &[]);
    editor.open("a.puz", "use \"saved.puz\"\nuse \"./never.puz\"\nnew() + extra");
    editor.problems("a.puz", 1);
    editor.open("never.puz", "let extra = 1");
    assert_eq!(editor.problems("a.puz", 1)[0]["range"], range(2, 0, 3));
    editor.open("saved.puz", "\nfn new() = 2");
    editor.problems("a.puz", 0);
    let definition = editor.ask_at("definition", "a.puz", (2, 1), json!({}));
    assert_eq!(definition, json!([{ "uri": editor.uri("saved.puz"), "range": range(1, 3, 6) }]));
    assert_eq!(
        editor.ask_at("definition", "a.puz", (1, 8), json!({}))[0]["uri"],
        editor.uri("never.puz")
    );

    editor.change("never.puz", 2, "use \"a.puz\"\nlet extra = 1");
    let problems = editor.problems("a.puz", 1);
    assert!(problems[0]["message"].as_str().unwrap().contains("cycle"));
    assert_eq!(problems[0]["range"], range(1, 0, 17));
    assert_eq!(problems[0]["relatedInformation"][0]["location"]["uri"], editor.uri("never.puz"));
}

#[test]
fn references_and_rename_reach_files_that_are_not_open() {
    let files = [
        ("lib/helpers.puz", "\r\n\r\nfn twice(n) = 2 * n\r\n"),
        ("2024/b.puz", "use \"../lib/helpers.puz\"\npart 1 = 1.twice()"),
        ("other.puz", "fn twice(n) = n\ntwice(1)"),
    ];
    let mut editor = Editor::start(&files, &[]);
    editor.open("a.puz", "use \"lib/helpers.puz\"\ntwice(2)");
    let found = editor.ask_at(
        "references",
        "a.puz",
        (1, 0),
        json!({ "context": { "includeDeclaration": false } }),
    );
    assert_eq!(each(&found, "uri"), [editor.uri("2024/b.puz"), editor.uri("a.puz")]);
    let edit = |range| json!([{ "range": range, "newText": "double" }]);
    assert_eq!(
        editor.ask_at("rename", "a.puz", (1, 0), json!({ "newName": "double" }))["changes"],
        json!({
            editor.uri("a.puz"): edit(range(1, 0, 5)),
            editor.uri("2024/b.puz"): edit(range(1, 11, 16)),
            editor.uri("lib/helpers.puz"): edit(range(2, 3, 8)),
        })
    );
    assert_eq!(editor.ask_at("prepareRename", "a.puz", (1, 2), json!({})), range(1, 0, 5));
    assert_eq!(editor.ask_at("rename", "a.puz", (1, 0), json!({ "newName": "1" }))["code"], -32803);
}

#[test]
fn symbols_and_formatting() {
    let mut editor = Editor::start(&[], &[]);
    editor.open("a.puz", "let (b, a) = (1, 2)\r\nfn f( )=1\r\npart 1 = a\r\nexample \"e\" {}\r\n");
    let symbols = editor.ask_at("documentSymbol", "a.puz", (0, 0), json!({}));
    assert_eq!(each(&symbols, "name"), ["b", "a", "f", "part 1", "example e"]);
    assert_eq!((&symbols[4]["selectionRange"], &symbols[4]["kind"]), (&range(3, 0, 7), &json!(24)));
    let line =
        json!({ "start": { "line": 1, "character": 0 }, "end": { "line": 2, "character": 0 } });
    let edits = editor.ask_at("formatting", "a.puz", (0, 0), json!({}));
    assert_eq!(edits, json!([{ "range": line, "newText": "fn f() = 1\r\n" }]));
    editor.change("a.puz", 2, "fn f( =1");
    assert_eq!(editor.ask_at("formatting", "a.puz", (0, 0), json!({})), json!([]));
}

#[test]
fn a_lens_runs_its_example_on_the_unsaved_text() {
    let mut editor = Editor::start(&[("a.puz", "stale"), ("sample.txt", "4 5")], &[]);
    editor.open("helpers.puz", "fn total(text) = text.ints().sum()");
    let script = "use \"helpers.puz\"\nprint(1)\npart 1 = total(input)\n\
                  example { input = read(\"sample.txt\"); part 1 = 9 }\nexample { input = \"1\"; part 1 = 2 }";
    editor.open("a.puz", script);
    assert_eq!(each(&json!(lenses(&mut editor)), "title"), ["▶ Run example"; 2]);
    for index in 0..2 {
        let run = run_lens(&mut editor, index);
        editor.response(run);
    }
    editor.wait_for(|message| message["method"] == "workspace/codeLens/refresh");
    assert_eq!(
        each(&json!(lenses(&mut editor)), "title"),
        ["✓ part 1: 9", "✗ part 1: expected 2, got 1"]
    );
    assert_eq!(editor.problems("a.puz", 1)[0]["range"], range(4, 32, 33));
    editor.change("a.puz", 2, script);
    assert_eq!(each(&json!(lenses(&mut editor)), "title"), ["▶ Run example"; 2]);
}

const ENDLESS: &str = "part 1 { while true {} }\nexample { part 1 = 1 }";

#[test]
fn an_example_is_stopped_at_its_limits() {
    let hungry = "part 1 = list(0..10**9).len()\nexample { part 1 = 1 }";
    for (script, limit, word) in
        [(ENDLESS, "--timeout=0.2", "time"), (hungry, "--max-memory=50M", "memory")]
    {
        let mut editor = Editor::start(&[], &[limit]);
        editor.open("a.puz", script);
        let run = run_lens(&mut editor, 0);
        let told = editor.response(run);
        assert!(told["result"].as_str().unwrap().contains(word), "{told}");
    }
}

#[test]
fn the_server_answers_while_an_example_runs_and_a_cancel_or_an_edit_ends_it() {
    let mut editor = Editor::start(&[], &["--timeout=600"]);
    editor.open("a.puz", ENDLESS);
    let run = run_lens(&mut editor, 0);
    assert_eq!(lenses(&mut editor)[0]["title"], "Running…");
    editor.tell("$/cancelRequest", json!({ "id": run }));
    assert_eq!(editor.response(run)["error"]["code"], CANCELLED);

    let run = run_lens(&mut editor, 0);
    editor.change("a.puz", 2, "");
    assert_eq!(editor.response(run)["error"]["code"], CANCELLED);
}

#[test]
fn a_request_that_is_cancelled_while_it_waits_is_not_answered() {
    let mut editor = Editor::start(&[], &[]);
    editor.open("a.puz", &"print([1, 2].sum())\n".repeat(3000));
    let document = json!({ "textDocument": { "uri": editor.uri("a.puz") } });
    // A cancellation may come too late to count, though hardly while the server is kept busy.
    let mut is_cancelled = || {
        let busy = editor.request("textDocument/formatting", document.clone());
        let late = editor.request("textDocument/documentSymbol", document.clone());
        editor.tell("$/cancelRequest", json!({ "id": late }));
        assert_eq!(editor.response(busy)["result"], json!([]));
        editor.response(late)["error"]["code"] == CANCELLED
    };
    assert!((0..20).any(|_| is_cancelled()));
}

#[test]
fn a_used_file_that_changes_on_disk_is_noticed_untold() {
    let mut editor = Editor::start(&[("inner.puz", "fn one() = 1")], &[]);
    editor.open("a.puz", "use \"outer.puz\"\npart 1 = two()\nexample { part 1 = 2 }");
    editor.problems("a.puz", 1);
    editor.folder.write("outer.puz", "use \"inner.puz\"\nfn two() = 2 * one()");
    editor.problems("a.puz", 0);
    let run = run_lens(&mut editor, 0);
    assert_eq!(editor.response(run)["result"], "✓ part 1: 2");
    editor.folder.write("inner.puz", "fn other() = 1");
    assert_eq!(lenses(&mut editor)[0]["title"], "▶ Run example");
    assert_eq!(editor.problems("a.puz", 1)[0]["range"], range(0, 0, 15));
}

#[test]
fn the_dots_of_a_range_bring_up_no_list() {
    let mut editor = Editor::start(&[], &[]);
    editor.open("a.puz", "let r = 0..\nr.");
    let mut has_offers = |place, context| {
        editor.ask_at("completion", "a.puz", place, json!({ "context": context })) != json!([])
    };
    let dot = json!({ "triggerKind": 2, "triggerCharacter": "." });
    assert!(!has_offers((0, 11), dot.clone()));
    assert!(!has_offers((0, 11), Json::Null));
    assert!(has_offers((0, 11), json!({ "triggerKind": 1 })));
    assert!(has_offers((1, 2), dot));
}

#[test]
fn a_code_action_runs_the_example_at_the_cursor() {
    let mut editor = Editor::start(&[], &[]);
    editor.open("a.puz", "part 1 = 1\nexample { part 1 = 1 }\nexample \"b\" {\n  part 1 = 2\n}");
    let mut actions =
        |line| editor.ask_at("codeAction", "a.puz", (0, 0), json!({ "range": range(line, 3, 3) }));
    assert_eq!(actions(0), json!([]));
    let mut offered = actions(3);
    assert_eq!(each(&offered, "title"), ["Run example b"]);
    editor.ask("workspace/executeCommand", offered[0].take());
    assert_eq!(editor.shown(), "✗ part 1: expected 2, got 1");
    editor.ask("workspace/executeCommand", json!({ "command": "puz.runExample" }));
    assert!(editor.shown().contains("code actions"));
}

#[test]
fn code_actions_are_only_of_the_kinds_asked_for() {
    let mut editor = Editor::start(&[], &[]);
    editor.open("a.puz", "let total = 1\npart 1 = totl; example { part 1 = 1 }");
    for (only, titles) in [
        (Json::Null, &["Change to total", "Run example"][..]),
        (json!(["quickfix"]), &["Change to total"]),
        (json!(["source.fixAll"]), &[]),
    ] {
        let params = json!({ "range": range(1, 0, 30), "context": { "only": only } });
        assert_eq!(each(&editor.ask_at("codeAction", "a.puz", (0, 0), params), "title"), titles);
    }
}

#[test]
fn an_editor_with_no_capabilities_gets_the_plainest_shapes() {
    let folder = Folder::with(&[]);
    let mut command = puz(folder.path());
    let mut editor =
        Editor::launch(folder, command.arg("lsp")).greet(json!({ "capabilities": {} }));
    assert_eq!(editor.offered["renameProvider"], true);
    let script = "# w * h, not `\\d`.\nfn area(w, h) = w * h\npart 1 = area(1, aria)\nexample {}";
    editor.open("a.puz", script);
    let mut ask =
        |method| editor.ask_at(method, "a.puz", (2, 14), json!({ "range": range(2, 18, 18) }));
    let plain = |text| json!({ "kind": "plaintext", "value": text });

    let signature = &ask("signatureHelp")["signatures"][0];
    assert_eq!(each(&signature["parameters"], "label"), ["w", "h"]);
    assert_eq!(signature["documentation"], plain("w * h, not `\\d`."));
    let (offers, symbols) = (ask("completion"), ask("documentSymbol"));
    assert_eq!(offers[0]["documentation"], signature["documentation"]);
    assert_eq!(symbols[2]["location"]["range"], range(3, 0, 10));
    let kinds = [each(&offers, "kind"), each(&symbols, "kind")].concat();
    assert!(kinds.iter().all(|kind| kind.as_u64().unwrap() <= 18));
    assert_eq!(ask("codeAction"), json!([]));
    let hover = editor.ask_at("hover", "a.puz", (2, 10), json!({}));
    assert_eq!(hover["contents"], plain("fn area(w, h)\n\nw * h, not `\\d`."));
}
