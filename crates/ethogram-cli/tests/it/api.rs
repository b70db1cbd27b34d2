//! `api/cli.txt` lists what the command promises. It is read off the real program: its help,
//! which clap writes, its exit statuses, and the JSON that it prints for the frozen clients.

#[path = "../../../../xtask/src/api/listing.rs"]
mod listing;

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::compat::{Line, Run};
use crate::folder::{Folder, repository};

type Entries = BTreeSet<String>;

/// Each item under a heading of the help, as what is typed and what is said of it.
fn items(help: &str, heading: &str) -> Vec<(String, String)> {
    let lines = help.lines().skip_while(|line| *line != heading).skip(1);
    let mut items = Vec::<(String, String)>::new();
    for line in lines.take_while(|line| !line.is_empty()) {
        // clap may put what it says on the next line, further in than any name.
        if line.starts_with("        ") {
            items.last_mut().unwrap().1 += line;
        } else {
            let (typed, said) = line.trim().split_once("  ").unwrap_or((line.trim(), ""));
            items.push((typed.into(), said.into()));
        }
    }
    items
}

fn command_line(folder: &Folder, words: &[&str], entries: &mut Entries) {
    let help = folder.ethogram(&[words, &["-h"]].concat().join(" "));
    let command = [&["ethogram"], words].concat().join(" ");
    for (typed, said) in [items(&help, "Arguments:"), items(&help, "Options:")].concat() {
        let note = |name: &str| Some(said.split_once(&format!("[{name}: "))?.1.split_once(']')?.0);
        // Each spelling and each value is an entry, so that one more changes no other.
        for typed in typed.split(", ") {
            let entry = format!("{command} {typed}");
            let values = note("possible values").into_iter().flat_map(|it| it.split(", "));
            entries.extend(values.map(|value| format!("{entry} takes {value}")));
            entries.extend(note("default").map(|default| format!("{entry} defaults to {default}")));
            entries.extend(said.contains("repeatable").then(|| format!("{entry} repeats")));
            entries.insert(entry);
        }
    }
    for (name, _) in items(&help, "Commands:") {
        entries.insert(format!("{command} {name}"));
        if name != "help" {
            command_line(folder, &[words, &[&name]].concat(), entries);
        }
    }
}

fn exit_statuses(entries: &mut Entries) {
    let folder = Folder::with(&[
        ("unused.fsm", "event unused\n"),
        ("bad.fsm", "machine"),
        ("untidy.fsm", "machine  M { }"),
        ("richer.fsm", "machine M { var gold = 0 }"),
        ("failing.fsm", "test \"it fails\" { expect false }"),
        ("faulty.fsm", "machine M(zero: int = 0) { enter { log 1 / zero } }"),
    ]);
    for (case, line) in [
        ("warnings alone", "check unused.fsm"),
        ("no tests", "test unused.fsm"),
        ("a bad file", "check bad.fsm"),
        ("a missing file", "run missing.fsm"),
        ("a file that fmt --check would change", "fmt --check untidy.fsm"),
        ("a diff with additions alone", "diff untidy.fsm richer.fsm"),
        ("a diff with a loss", "diff richer.fsm untidy.fsm"),
        ("a failed test", "test failing.fsm"),
        ("a faulted agent", "run faulty.fsm"),
        ("an unknown flag", "run faulty.fsm --no-such-flag"),
        ("an unknown --machine", "run faulty.fsm --machine N"),
        ("an unknown event in --send", "run faulty.fsm --send 1:e"),
    ] {
        let output = folder.ethogram(line);
        let exit = output.lines().last().filter(|it| it.starts_with("exit ")).unwrap_or("exit 0");
        entries.insert(format!("{exit} for {case}"));
    }
}

fn json(entries: &mut Entries) {
    for line in Run::frozen().iter().flat_map(|run| run.again().lines) {
        let kind = line["kind"].as_str().unwrap();
        entries.insert(format!("json {kind}"));
        keys(kind, &line, entries);
    }

    let folder = Folder::with(&[
        ("old.fsm", "machine M { var gold = 0 }"),
        ("new.fsm", "machine M { var coins = 0 }"),
    ]);
    folder.ethogram("run old.fsm --ticks 1 --save m.save");
    let findings = folder.ethogram("diff old.fsm new.fsm --save m.save --json");
    for line in findings.strip_suffix("exit 1\n").unwrap().lines() {
        keys("diff", &serde_json::from_str(line).unwrap(), entries);
    }
}

fn keys(sort_of_line: &str, line: &Line, entries: &mut Entries) {
    for (key, value) in line {
        let sort = match value {
            _ if key == "result" => "any value",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Array(_) => "array",
            Value::Object(_) => "object",
            Value::Bool(_) => "boolean",
            Value::Null => "null",
        };
        entries.insert(format!("json {sort_of_line} {key}: {sort}"));
    }
}

#[test]
fn the_command_is_as_listed() {
    let mut entries = Entries::new();
    command_line(&Folder::with(&[]), &[], &mut entries);
    exit_statuses(&mut entries);
    json(&mut entries);

    let (entries, update) = (Vec::from_iter(entries).join("\n"), std::env::var_os("UPDATE"));
    listing::compare(&repository().join("api/cli.txt"), &entries, update.is_some())
        .unwrap_or_else(|error| panic!("{error}"));
}

#[test]
fn the_manual_names_every_command_flag_and_key() {
    let mut entries = Entries::new();
    command_line(&Folder::with(&[]), &[], &mut entries);
    json(&mut entries);

    let manual = fs::read_to_string(repository().join("docs/cli.md")).unwrap();
    let needed = entries.iter().filter_map(|entry| match Vec::from_iter(entry.split(' '))[..] {
        ["ethogram", command] if !command.starts_with('-') => Some(format!("ethogram {command}")),
        ["ethogram", flag] | ["ethogram", _, flag, ..] if flag.starts_with("--") => {
            Some(flag.into())
        }
        ["json", word] | ["json", _, word, ..] => Some(format!("`{}`", word.trim_end_matches(':'))),
        _ => None,
    });
    let missing = Entries::from_iter(needed.filter(|it| !manual.contains(it)));
    assert!(missing.is_empty(), "docs/cli.md lacks {missing:?}");
}
