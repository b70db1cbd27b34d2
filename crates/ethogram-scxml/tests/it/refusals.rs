//! What is not supported is refused by name and line, all in one pass.

use ethogram_scxml::import;

use crate::rig::{errors, scxml};

#[test]
fn every_problem_is_reported_on_its_line_whatever_the_line_ends() {
    let document = scxml(
        "
        <script>go()</script>
        <datamodel><data id='a' src='a.json'/><data id='a' expr='1'/></datamodel>
        <state id='s' xmlns:game='urn:game'>
            <invoke type='scxml'/>
            <onentry><foreach array='a'/><cancel/><game:explode/></onentry>
            <onexit><send eventexpr='a' target='#_parent' delay='10'><param name='p'/></send></onexit>
            <transition evnt='go' target='nowhere'/>
            <transition event='go' target='s f'/>
            oops
        </state>
        <final id='f'><state/></final>
        <state id='s'/>",
    );
    let expected = [
        "2: <script> is not supported in <scxml>",
        "3: the attribute `src` of <data> is not supported",
        "3: an earlier <data> has the id `a`",
        "5: <invoke> is not supported in <state>",
        "6: <foreach> needs `item`",
        "6: <cancel> needs `sendid`",
        "6: <explode> is not supported in <onentry>",
        "7: in `a`: it must give one of the document's own strings, of which there may be 64",
        "7: the target `#_parent` is not supported; use `#_internal`",
        "7: the delay `10` is not a time such as `250ms` or `1.5s`",
        "7: <param> needs `expr`",
        "8: the attribute `evnt` of <transition> is not supported",
        "8: no state has the id `nowhere`",
        "9: `s` and `f` cannot be active together (in state `s` of machine `test`)",
        "10: stray text `oops` in <state>",
        "12: <state> is not supported in <final>",
        "13: an earlier state has the id `s`",
    ];
    for end in ["\n", "\r\n", "\r"] {
        assert_eq!(errors(&document.replace('\n', end)), expected, "{end:?}");
    }
}

#[test]
fn a_document_must_be_scxml() {
    let root = "1: the root must be <scxml>, in the namespace http://www.w3.org/2005/07/scxml";
    assert_eq!(errors("<svg/>"), [root]);
    assert_eq!(errors("<scxml xmlns='urn:other'/>"), [root]);
    assert_eq!(errors("<scxml/>"), ["1: <scxml> has no states"]);
    assert_eq!(
        errors("<scxml>\n<state>\n</scxml>"),
        ["3: not well-formed XML: expected 'state' tag, not 'scxml'"]
    );
    assert_eq!(
        errors(
            "<scxml datamodel='xpath'><state><transition event='e' cond='true'/></state></scxml>"
        ),
        ["1: the data model `xpath` is not supported; use `ecmascript` or `null`"]
    );
}

#[test]
fn entities_are_never_expanded() {
    let document = "<!DOCTYPE scxml [\n<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]><scxml name='&b;'/>";
    assert_eq!(
        errors(document),
        ["2: <!ENTITY> is not supported; write its text where it is used"]
    );
}

#[test]
fn depth_is_limited_and_overflows_no_stack() {
    let nest = |open: &str, inner: &str, close: &str, depth| {
        open.repeat(depth) + inner + &close.repeat(depth)
    };
    let states = |depth| scxml(&nest("<state>", "", "</state>", depth));
    let on_entry = |actions: String| scxml(&format!("<state><onentry>{actions}</onentry></state>"));
    let ifs = |depth| on_entry(nest("<if cond='true'>", "", "</if>", depth));
    let brackets = |depth| on_entry(format!("<log expr='{}'/>", nest("(", "1", ")", depth)));
    for document in [states(64), ifs(64), brackets(64)] {
        import("deep.scxml", &document, &[]).unwrap();
    }
    assert_eq!(errors(&states(20_000)), ["1: states are nested more than 64 deep"]);
    assert_eq!(errors(&ifs(20_000)), ["1: <if> is nested more than 64 deep"]);
    assert!(errors(&brackets(2_000))[0].ends_with("it is nested more than 64 deep"));
    assert!(errors(&brackets(3_000))[0].ends_with("it is longer than the limit of 4096 bytes"));
}

#[test]
fn lists_of_events_cannot_grow_without_bound() {
    let name = "e".repeat(20_000);
    let transitions =
        format!("<transition event='{name}'/>") + &"<transition event='*'/>".repeat(5_000);
    assert_eq!(
        errors(&scxml(&format!("<state>{transitions}</state>"))),
        ["1: the .fsm text would be past the limit of 16 MiB"]
    );
}

#[test]
fn a_problem_holds_no_control_characters() {
    let errors =
        import("a.scxml", "<scxml>\n <state>a&#10;&#x9b;b</state></scxml>", &[]).unwrap_err();
    assert_eq!(errors.place().unwrap().to_string(), "a.scxml:2:9");
    assert_eq!(errors.diagnostics()[0].message(), "stray text `a␊\u{fffd}b` in <state>");
}

#[test]
fn each_sort_of_problem_has_its_code() {
    let code = |document: &str| import("a.scxml", document, &[]).unwrap_err().code().to_owned();
    let deep = "<state>".repeat(65) + &"</state>".repeat(65);
    let bodies = ["<", "<state src='a'/>", "<state initial='b'/>", &deep];
    assert_eq!(bodies.map(|it| code(&scxml(it))), ["E1200", "E1201", "E1202", "E1203"]);
    assert_eq!(code(&scxml("<state><transition cond='{}'/></state>")), "E1204");
}

#[test]
fn a_slip_in_typing_is_named() {
    let odd = "cannot stand here; type plain spaces, quotes and signs";
    for (transition, reason) in [
        ("<transition event=“e”/>", &*format!("`“` (U+201C) {odd}")),
        ("<transition\u{a0}event='e'/>", &format!("`\u{a0}` (U+00A0) {odd}")),
        ("<transition cond='1 < 2'/>", "in a value, write `<` as `&lt;`"),
        ("<transition cond='1 && 2'/>", "write `&` as `&amp;`"),
        ("<transition cond='‘a’'/>", "`‘` is not supported here"),
        ("<transition cond='1 > −2'/>", "`−` is not supported here"),
    ] {
        let found = errors(&scxml(&format!("<state>{transition}</state>")));
        assert!(matches!(&found[..], [only] if only.ends_with(reason)), "{found:?}");
    }
    assert!(errors("\n<?xml version='1.0'?><scxml/>")[0].ends_with("delete what is before it"));
}
