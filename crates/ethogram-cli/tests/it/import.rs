//! SCXML files, in `import` and wherever a `.fsm` file would do.

use std::fs;

use crate::folder::{Folder, repository};

const LAMP: &str = "<scxml><state id='Off'><transition event='switch START' target='On'/></state>
<state id='On'><transition event='*' target='Off'/></state></scxml>";

#[test]
fn import_prints_what_the_manual_shows() {
    let page = fs::read_to_string(repository().join("docs/scxml.md")).unwrap().replace('\r', "");
    let block = |opening| page.split_once(opening).unwrap().1.split_once("```").unwrap().0;
    let folder = Folder::with(&[("door.scxml", block("```xml\n"))]);
    assert_eq!(folder.ethogram("import door.scxml"), block("```fsm\n"));
}

#[test]
fn a_file_may_be_utf_16() {
    let folder = Folder::with(&[("lamp.scxml", LAMP)]);
    let plain = folder.ethogram("import lamp.scxml --event switch.on");
    assert!(plain.contains(r#"state Off { on switch, "switch.on", START_ -> On }"#), "{plain}");
    let text = format!("\u{feff}<?xml version='1.0' encoding='UTF-16'?>{LAMP}");
    folder.write("lamp.scxml", Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes)));
    assert_eq!(folder.ethogram("import lamp.scxml --event switch.on"), plain);
}

#[test]
fn descriptors_match_the_events_that_run_sends() {
    let folder = Folder::with(&[("lamp.scxml", LAMP)]);
    let sends = "--send 1:switches --send 2:switch.on --send 3:FINISHED --send 4:START";
    let output = folder.ethogram(&format!("run lamp.scxml --json --ticks 4 {sends}"));
    let active =
        output.lines().filter_map(|line| line.split_once(r#""active":[""#)?.1.split('"').next());
    assert_eq!(Vec::from_iter(active), ["Off", "Off", "On", "Off", "On"]);
}

#[test]
fn every_subcommand_lists_all_that_is_refused() {
    let folder =
        Folder::with(&[("bad.scxml", "<scxml>\n<script/>\n<state><invoke/></state></scxml>")]);
    let errors = "! error[E1201]: <script> is not supported in <scxml>
!  --> bad.scxml:2:1
!   |
! 2 | <script/>
!   | ^^^^^^^
!
! error[E1201]: <invoke> is not supported in <state>
!  --> bad.scxml:3:8
!   |
! 3 | <state><invoke/></state></scxml>
!   |        ^^^^^^^
!\n";
    for subcommand in ["import", "run", "graph"] {
        assert_eq!(
            folder.ethogram(&format!("{subcommand} bad.scxml")),
            format!("{errors}exit 1\n")
        );
    }
    assert_eq!(
        folder.ethogram("check bad.scxml"),
        format!("{errors}! checked 1 file: 2 errors\nexit 1\n")
    );
}
