//! The language server, as an editor meets it. The library's own tests have what each answer says.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use lsp_types::Url;
use serde_json::{Value, json};

use crate::folder::Folder;

struct Editor {
    folder: Folder,
    server: Child,
    output: BufReader<ChildStdout>,
    /// By the last part of each file's address, as `line:start-end message`.
    problems: BTreeMap<String, Vec<String>>,
    shown: Vec<String>,
}

impl Editor {
    fn on(files: &[(&str, &str)], capabilities: Value) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ethogram"));
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (folder, output) = (Folder::with(files), BufReader::new(server.stdout.take().unwrap()));
        let mut editor =
            Self { folder, server, output, problems: BTreeMap::new(), shown: Vec::new() };
        editor.ask(
            "initialize",
            json!({ "rootUri": editor.address(""), "capabilities": capabilities }),
        );
        editor.tell("initialized", json!({}));
        editor
    }

    fn address(&self, name: &str) -> String {
        Url::from_file_path(self.folder.path("").canonicalize().unwrap().join(name)).unwrap().into()
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn tell(&mut self, method: &str, parameters: Value) {
        self.send(Notification::new(method.into(), parameters));
    }

    /// Gives the result, or the error's message.
    fn ask(&mut self, method: &str, parameters: Value) -> Value {
        self.send(Request::new(1.into(), method.into(), parameters));
        loop {
            let message = json!(Message::read(&mut self.output).unwrap().unwrap());
            let told = &message["params"];
            match message["method"].as_str() {
                None => {
                    return message
                        .get("error")
                        .map_or(&message["result"], |it| &it["message"])
                        .clone();
                }
                Some("textDocument/publishDiagnostics") => {
                    let file = told["uri"].as_str().unwrap().rsplit('/').next().unwrap();
                    let line = |it: &Value| {
                        format!("{} {}", range(&it["range"]), it["message"].as_str().unwrap())
                    };
                    self.problems.insert(
                        file.into(),
                        told["diagnostics"].as_array().unwrap().iter().map(line).collect(),
                    );
                }
                Some(_) => self.shown.push(told["message"].as_str().unwrap().into()),
            }
        }
    }

    fn open(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.address(name), "languageId": "ethogram", "version": 1, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
    }

    fn change(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.address(name), "version": 2 });
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    /// Every field that any request about a place needs.
    fn ask_at(&mut self, method: &str, name: &str, line: u32, character: u32) -> Value {
        let position = json!({ "line": line, "character": character });
        let parameters = json!({
            "textDocument": { "uri": self.address(name) },
            "position": position,
            "range": { "start": position, "end": position },
            "context": { "includeDeclaration": false, "diagnostics": [], "triggerKind": 1, "isRetrigger": false },
            "options": { "tabSize": 4, "insertSpaces": true },
            "newName": "New",
        });
        self.ask(&format!("textDocument/{method}"), parameters)
    }

    /// Problems are sent when the server is idle, so this waits for them.
    #[track_caller]
    fn has_problems(&mut self, expected: &[(&str, &str)]) {
        let mut found = Vec::new();
        for _ in 0..1000 {
            self.ask("nothing", Value::Null);
            found = Vec::from_iter(
                self.problems
                    .iter()
                    .flat_map(|(file, all)| all.iter().map(move |it| (file.clone(), it.clone()))),
            );
            if found.iter().map(|it| (&*it.0, &*it.1)).eq(expected.iter().copied()) {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        panic!("{found:#?}");
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        _ = self.server.wait();
    }
}

fn range(range: &Value) -> String {
    format!(
        "{}:{}-{}",
        range["start"]["line"], range["start"]["character"], range["end"]["character"]
    )
}

fn edits(edits: &Value) -> Vec<String> {
    let edit = |it: &Value| format!("{} {}", range(&it["range"]), it["newText"].as_str().unwrap());
    edits.as_array().unwrap().iter().map(edit).collect()
}

#[test]
fn problems_follow_unsaved_text_across_imports_and_the_scene() {
    let scene = "machines = [\"a.fsm\", \"b.fsm\"]\n[[agent]]\nmachine = \"A\"\n";
    let (a, b) = ("import \"c.fsm\"\nmachine A { on e { log N } }", "event e");
    let files = [("scene.toml", scene), ("a.fsm", a), ("b.fsm", b), ("c.fsm", "const N = 1")];
    let mut editor = Editor::on(&files, json!({}));
    editor.open("a.fsm", a);
    editor.open("c.fsm", "const NN = 1");
    let unknown =
        "1:23-24 unknown name `N` (in machine `A`)\ndeclare it with `var`, `let` or `const`";
    editor.has_problems(&[("a.fsm", unknown)]);
    editor.tell(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": editor.address("c.fsm") } }),
    );
    editor.has_problems(&[]);

    editor.folder.write("c.fsm", "const N = 1 2");
    editor.tell("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    editor.has_problems(&[(
        "c.fsm",
        "0:12-13 expected the end of the line, found `2`\nstart a new line here, or write `;`",
    )]);
    editor.open("c.fsm", "const N = 1");
    editor.change("a.fsm", &a.replace("A {", "Aa {"));
    editor.has_problems(&[("scene.toml", "2:10-13 the library has no machine `A`")]);
}

#[test]
fn places_count_utf_16_units_whatever_the_line_ends_and_the_path() {
    let name = "my game/狐 #1.fsm";
    for end in ["\n", "\r\n", "\r"] {
        let text =
            "// A den.\nconst DEN = 1\nfn f() { log \"🦊\"; log DEN + DENN }\n".replace('\n', end);
        let mut editor = Editor::on(&[], json!({}));
        editor.open(name, &text);
        let definition = editor.ask_at("definition", name, 2, 23);
        assert_eq!(
            (&definition["uri"], range(&definition["range"])),
            (&json!(editor.address(name)), "1:6-9".into())
        );
        let hover = editor.ask_at("hover", name, 2, 26);
        assert_eq!(range(&hover["range"]), "2:23-26");
        assert_eq!(hover["contents"]["value"], "```ethogram\n// A den.\nconst DEN = 1\n```");
        assert_eq!(range(&editor.ask_at("references", name, 1, 6)[0]["range"]), "2:23-26");
        assert_eq!(range(&editor.ask_at("documentSymbol", name, 0, 0)[1]["range"]), "2:0-35");

        let fix = &editor.ask_at("codeAction", name, 2, 0)[0];
        assert_eq!(fix["title"], "did you mean `DEN`?");
        assert_eq!(edits(&fix["edit"]["changes"][editor.address(name)]), ["2:29-33 DEN"]);
        let words = editor.ask_at("completion", name, 2, 31);
        assert_eq!(edits(&json!([words[0]["textEdit"]])), ["2:29-31 DEN"]);
    }
}

#[test]
fn a_comment_cannot_leave_its_hover() {
    let mut editor = Editor::on(&[("a.fsm", "// ``` ![x](y)\nevent e")], json!({}));
    let hover = editor.ask_at("hover", "a.fsm", 1, 6);
    assert_eq!(hover["contents"]["value"], "``````ethogram\n// ``` ![x](y)\nevent e\n``````");
}

#[test]
fn a_rename_reaches_files_that_are_not_open_and_offers_was_where_it_can() {
    let heir = "\u{feff}import \"../a.fsm\"\r\nmachine B extends A { extend state Old { } }";
    let files = [("a.fsm", "machine A { state Old { } }"), ("deep/b.fsm", heir)];
    let own = ["0:18-21 New", "0:21-21  was Old"];

    let mut editor = Editor::on(&files, json!({}));
    assert_eq!(editor.ask_at("prepareRename", "a.fsm", 0, 19)["placeholder"], "Old");
    let changes = &editor.ask_at("rename", "a.fsm", 0, 19)["changes"];
    assert_eq!(edits(&changes[editor.address("a.fsm")]), own);
    assert_eq!(edits(&changes[editor.address("deep/b.fsm")]), ["1:35-38 New"]);

    let can_ask = json!({ "workspace": { "workspaceEdit": { "changeAnnotationSupport": {} } } });
    let renaming = Editor::on(&files, can_ask).ask_at("rename", "deep/b.fsm", 1, 35);
    let found = &renaming["documentChanges"][0]["edits"];
    assert_eq!(edits(found), own);
    assert_eq!(
        [&found[0]["annotationId"], &found[1]["annotationId"]],
        [&Value::Null, &json!("was")]
    );
    assert_eq!(renaming["changeAnnotations"]["was"]["needsConfirmation"], true);
}

#[test]
fn formatting_and_signatures() {
    let mut editor = Editor::on(&[], json!({}));
    editor.open("a.fsm", "event  e(a: int,b: int)\r\n");
    assert_eq!(
        edits(&editor.ask_at("formatting", "a.fsm", 0, 0)),
        ["0:0-0 event e(a: int, b: int)\r\n"]
    );
    editor.change("a.fsm", "event e(a: int, b: int)\nmachine M { enter { send e(1, ");
    assert_eq!(editor.ask_at("formatting", "a.fsm", 0, 0), Value::Null);
    let help = editor.ask_at("signatureHelp", "a.fsm", 1, 30);
    assert_eq!(
        [&help["signatures"][0]["label"], &help["activeParameter"]],
        [&json!("e(a: int, b: int)"), &json!(1)]
    );
}

#[test]
fn a_lens_runs_its_test_on_the_unsaved_text() {
    let mut editor = Editor::on(&[("a.fsm", "")], json!({}));
    editor.open("a.fsm", "test \"sum\" { expect 1 + 1 == 2 }\ntest \"sums\" { expect 1 + 1 == 3 }");
    for lens in editor.ask_at("codeLens", "a.fsm", 0, 0).as_array().unwrap() {
        editor.ask("workspace/executeCommand", lens["command"].clone());
    }
    let shown = Vec::from_iter(editor.shown.iter().map(|it| it.lines().next().unwrap()));
    assert_eq!(shown, ["passed: sum", "error[E0610]: expected `1 + 1 == 3`"]);
}

#[test]
fn a_request_that_fails_does_not_end_the_server() {
    let mut editor = Editor::on(&[("a.fsm", "event e")], json!({}));
    assert_eq!(
        editor.ask("textDocument/hover", json!({})),
        "a malformed message: missing field `textDocument`"
    );
    assert_eq!(editor.ask("no/such", json!({})), "there is no `no/such`");
    assert!(editor.ask_at("hover", "gone.fsm", 0, 0).as_str().unwrap().starts_with("cannot read"));
    assert_eq!(editor.ask_at("rename", "a.fsm", 0, 0), "no name that a file declares is here");
    assert_eq!(
        editor.ask_at("definition", "a.fsm", u32::MAX, u32::MAX)["range"]["end"]["character"],
        7
    );
    editor.tell("textDocument/didOpen", json!(1));
    assert_eq!(editor.ask("shutdown", Value::Null), Value::Null);
    editor.tell("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn a_rename_reaches_a_machines_name_in_a_sense_and_minds_a_byte_order_mark() {
    let text = "\u{feff}machine Fox { when sees(\"Fox\") { log \"Fox\" } }\nimport stage";
    let mut editor = Editor::on(&[("a.fsm", text)], json!({}));
    editor.open("a.fsm", text);
    let place = json!({ "uri": editor.address("a.fsm") });
    let asked = json!({ "textDocument": place, "position": { "line": 0, "character": 9 }, "newName": "Cat" });
    let changes = editor.ask("textDocument/rename", asked);
    assert_eq!(
        edits(&changes["changes"][editor.address("a.fsm")]),
        ["0:9-12 Cat", "0:25-30 \"Cat\"", "0:12-12  was Fox"]
    );
}

#[test]
fn a_scene_that_cannot_be_read_says_so() {
    let scene = "machines = [\"a.fsm\"]";
    let mut editor = Editor::on(&[("scene.toml", scene), ("a.fsm", "machine A { }")], json!({}));
    editor.open("a.fsm", "machine A { }");
    editor.has_problems(&[(
        "scene.toml",
        "0:0-0 the scene has no agents\nadd an `[[agent]]` with its `machine`",
    )]);
}
