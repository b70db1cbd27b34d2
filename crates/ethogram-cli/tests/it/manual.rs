//! The manual says what is so.
//!
//! Each `fsm` block must compile and pass its tests, or not if it is marked `fsm failing`. A first
//! line such as `// guard.fsm` names the file, for later blocks of the page to import or run.

use std::fs;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::folder::{Folder, repository};

/// The pages whose `console` blocks are replayed. With `UPDATE_DOCS=1`, they are rewritten.
const TRANSCRIPTS: [&str; 2] = ["docs/tutorial.md", "docs/testing.md"];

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

/// Gives the number of `fsm` blocks.
fn check(name: &str, mistakes: &mut Vec<String>) -> usize {
    let page = fs::read_to_string(repository().join(name)).unwrap();
    let (folder, mut machines, mut updates) = (Folder::with(&[]), 0, Vec::new());
    for Block { language, text, range } in blocks(&page) {
        let place = format!("{name}:{}", page[..range.start].lines().count() + 1);
        let first = text.lines().next().unwrap_or_default();
        if language.split(' ').next() == Some("fsm") {
            let named = first.strip_prefix("// ").filter(|it| !it.contains(' '));
            let file = named.filter(|it| it.ends_with(".fsm")).unwrap_or("block.fsm");
            folder.write(file, &text);
            let output = folder.ethogram(&format!("test {file}"));
            if output.ends_with("exit 1\n") != (language == "fsm failing")
                || output.contains("panicked")
            {
                mistakes.push(format!("{place} gives:\n{output}"));
            }
            machines += 1;
        } else if language == "console" && TRANSCRIPTS.contains(&name) {
            let shown = replay(&folder, first);
            updates.extend((shown != text).then_some((place, range, shown)));
        }
    }
    if std::env::var_os("UPDATE_DOCS").is_none() {
        mistakes
            .extend(updates.iter().map(|(place, _, shown)| format!("{place} is now:\n{shown}")));
    } else if !updates.is_empty() {
        let mut page = page;
        for (_, range, shown) in updates.into_iter().rev() {
            page.replace_range(range, &format!("```console\n{shown}```"));
        }
        fs::write(repository().join(name), page).unwrap();
    }
    machines
}

#[test]
fn its_machines_compile_and_its_transcripts_are_real() {
    let docs = fs::read_dir(repository().join("docs")).unwrap();
    let docs = docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    let readme = repository().join("README.md").exists().then(|| "README.md".to_owned());
    let pages = docs.filter(|name| name.ends_with(".md")).chain(readme);

    let mut mistakes = Vec::new();
    let machines: usize = pages.map(|name| check(&name, &mut mistakes)).sum();
    assert!(machines > 0);
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}
