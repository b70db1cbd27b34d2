//! The manual says what is so.
//!
//! | block | must |
//! |---|---|
//! | `fsm` | compile and pass its tests, or not if it is marked `fsm failing` |
//! | any that starts with `$ ethogram` | show what its commands print. `UPDATE_DOCS=1` rewrites it |
//! | `sh`, on some pages | succeed in each line that runs the command |
//!
//! A first line such as `// guard.fsm` or `<!-- door.scxml -->` names a file, for later blocks of
//! the page to import or run. A page whose commands name `examples/` finds a copy of it.

use std::fs;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::folder::{Folder, ethogram, repository};

/// The pages whose `sh` blocks need no other files than the examples.
const SCRIPTS: [&str; 3] = ["README.md", "docs/cli.md", "docs/install.md"];

struct Block {
    language: String,
    text: String,
    range: Range<usize>,
}

fn blocks(page: &str) -> Vec<Block> {
    let (mut blocks, mut events) = (Vec::new(), Parser::new(page).into_offset_iter());
    while let Some((event, range)) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) = event {
            let text = events.by_ref().map_while(|(event, _)| match event {
                Event::Text(text) => Some(text.into_string()),
                _ => None,
            });
            blocks.push(Block { language: language.into_string(), text: text.collect(), range });
        }
    }
    blocks
}

fn page(name: &str) -> String {
    fs::read_to_string(repository().join(name)).unwrap()
}

fn texts(page: &str, language: &str) -> Vec<String> {
    blocks(page).into_iter().filter(|it| it.language == language).map(|it| it.text).collect()
}

fn with_examples() -> Folder {
    let (folder, entries) = (Folder::with(&[]), |path| fs::read_dir(path).unwrap());
    for example in entries(repository().join("examples")).map(Result::unwrap) {
        for file in entries(example.path()).map(Result::unwrap) {
            let (example, name) = (example.file_name(), file.file_name());
            let copy = format!("examples/{}/{}", example.display(), name.display());
            folder.write(&copy, fs::read(file.path()).unwrap());
        }
    }
    folder
}

fn file_name(block: &str) -> Option<&str> {
    let first = block.lines().next()?;
    let name = first.strip_prefix("// ").or(first.strip_prefix("<!-- "))?.trim_end_matches(" -->");
    Some(name).filter(|it| !it.contains(' ') && (it.ends_with(".fsm") || it.ends_with(".scxml")))
}

/// The arguments in a line of shell that runs the command.
fn arguments(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("ethogram ").or(line.strip_prefix("cargo run --release -- "))?;
    rest.split('#').next().map(str::trim_end)
}

/// What a terminal shows of a command, whose diagnostics come before its results.
fn replay(folder: &Folder, command: &str) -> String {
    let arguments = command.strip_prefix("$ ethogram ").unwrap().replace('\'', "");
    let output = folder.ethogram(&arguments).replace('\\', "/");
    let lines = || output.lines().filter(|line| !line.starts_with("exit "));
    let errors = lines().filter_map(|line| line.strip_prefix("! ").or(line.strip_prefix('!')));
    let shown =
        [command].into_iter().chain(errors).chain(lines().filter(|it| !it.starts_with('!')));
    shown.flat_map(|line| [line, "\n"]).collect()
}

/// Gives the number of blocks that were run.
fn check(name: &str, mistakes: &mut Vec<String>) -> usize {
    let (page, mut count, mut updates) = (page(name), 0, Vec::new());
    let folder = if page.contains(" examples/") { with_examples() } else { Folder::with(&[]) };
    for Block { language, text, range } in blocks(&page) {
        let place = format!("{name}:{}", page[..range.start].lines().count() + 1);
        let mut expect = |arguments: &str, last_line: Option<&str>| {
            let output = folder.ethogram(arguments);
            if output.lines().last().filter(|it| it.starts_with("exit ")) != last_line {
                mistakes.push(format!("{place} gives:\n{output}"));
            }
            count += 1;
        };
        let unnamed = if language.starts_with("fsm") { "block.fsm" } else { "block.txt" };
        let file = file_name(&text).unwrap_or(unnamed);
        folder.write(file, &text);
        match &*language {
            "fsm" => expect(&format!("test {file}"), None),
            "fsm failing" => expect(&format!("test {file}"), Some("exit 1")),
            "sh" if SCRIPTS.contains(&name) => {
                text.lines().filter_map(arguments).for_each(|it| expect(it, None));
            }
            _ if text.starts_with("$ ethogram ") => {
                let commands = text.lines().filter(|line| line.starts_with("$ "));
                let shown = String::from_iter(commands.map(|it| replay(&folder, it)));
                let block = format!("```{language}\n{shown}```");
                updates.extend((shown != text).then_some((place, range, block)));
                count += 1;
            }
            _ => {}
        }
    }
    if std::env::var_os("UPDATE_DOCS").is_none() {
        mistakes
            .extend(updates.iter().map(|(place, _, shown)| format!("{place} is now:\n{shown}")));
    } else if !updates.is_empty() {
        let mut page = page;
        for (_, range, shown) in updates.into_iter().rev() {
            page.replace_range(range, &shown);
        }
        fs::write(repository().join(name), page).unwrap();
    }
    count
}

#[test]
fn its_machines_compile_and_its_transcripts_are_real() {
    let docs = fs::read_dir(repository().join("docs")).unwrap();
    let docs = docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    let pages = docs.filter(|name| name.ends_with(".md")).chain(["README.md".to_owned()]);

    let mut mistakes = Vec::new();
    let count: usize = pages.map(|name| check(&name, &mut mistakes)).sum();
    assert!(count > 0);
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

#[test]
fn its_json_lines_are_real() {
    let output = ethogram(&repository().join("examples/fox-and-dog"), "run scene.toml --json");
    let shown = texts(&page("docs/cli.md"), "json").concat();
    let invented = shown.lines().filter(|line| output.lines().all(|it| it != *line));
    assert_eq!((shown.is_empty(), Vec::from_iter(invented)), (false, Vec::new()));
}

#[test]
fn its_tables_make_one_scene_in_which_the_cat_is_fed() {
    let page = page("docs/scenes.md");
    // What the later tables name, and the page leaves to its reader.
    let machines = texts(&page, "fsm").concat() + "event footstep(side: text); machine Bell { }";
    let scene = texts(&page, "toml").concat() + "[[agent]]\nname = 'bell'\nmachine = 'Bell'";
    let output = Folder::with(&[("cat.fsm", &machines), ("scene.toml", &scene)]).ethogram("run .");
    assert!(output.contains("the scene ended") && output.contains("1 Cat in Fed"), "{output}");
}
