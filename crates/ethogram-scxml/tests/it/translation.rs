//! What documents become, and how they run where `.fsm`'s defaults differ from SCXML's.

use ethogram_scxml::import;

use crate::rig::{scxml, trace};

const LIFT: &str = include_str!("../charts/lift.scxml");

#[test]
fn the_text_is_readable_however_the_file_was_saved() {
    let variants = [
        LIFT.into(),
        format!("\u{feff}{}", LIFT.replace('\n', "\r\n")),
        LIFT.replace("UTF-8", "UTF-16"),
        LIFT.replace("?>", "?><!DOCTYPE scxml>"),
        LIFT.replace(r#"xmlns="http://www.w3.org/2005/07/scxml""#, ""),
        LIFT.replace('<', "<sc:")
            .replace("<sc:/", "</sc:")
            .replace("<sc:?", "<?")
            .replace("xmlns", "xmlns:sc"),
        LIFT.replace(
            r#"id="Idle">"#,
            r#"id="Idle" xmlns:ed="urn:ed" ed:x="3"><ed:box><script/></ed:box>"#,
        ),
    ];
    for variant in variants {
        let imported = import("lift.scxml", &variant, &[]).unwrap();
        assert_eq!(imported.text(), include_str!("../charts/lift.fsm"), "{variant}");
        assert!(imported.warnings().is_empty());
    }
}

#[test]
fn only_an_internal_transition_keeps_its_source() {
    let document = scxml(
        "<state id='p'><transition event='out' target='b'/><transition event='in' target='b' type='internal'/>
         <transition event='none'><log label='stays'/></transition><state id='a'/><state id='b'/></state>",
    );
    assert_eq!(trace(&document, &["out", "in", "none"]), "+p +a | -a -p +p +b | -b +b | 'stays'");
}

#[test]
fn descriptors_match_whole_tokens_of_the_names_that_are_sent() {
    let document = scxml(
        "<state id='a'><transition event='foo.*'><log label='foo'/></transition>
         <transition event='START'><log label='start'/></transition>
         <transition event='*'><log label='other'/></transition></state>",
    );
    assert_eq!(
        trace(&document, &["foo", "foo.bar.baz", "foobar", "START", "START_", "FINISHED"]),
        "+a | 'foo' | 'foo' | 'other' | 'start' | 'other' | 'other'"
    );
}

#[test]
fn a_parallel_state_is_done_when_its_last_region_is() {
    let document = scxml(
        "<parallel id='p'><transition event='done.state.p' target='end'/>
           <state id='r'><final id='f'/></state>
           <state id='s'><state id='a'><transition event='go' target='g'/></state><final id='g'/></state>
         </parallel>
         <final id='end'><onexit><log label='bye'/></onexit></final>",
    );
    assert_eq!(trace(&document, &["go"]), "+p +r +f +s +a | -a +g -g -s -f -r -p +end 'bye'");
}

#[test]
fn the_content_of_a_default_runs_only_when_the_default_is_taken() {
    let document = scxml(
        "<state id='o'><transition event='h' target='h'/><transition event='p' target='p'/>
           <transition event='a' target='a'/></state>
         <state id='p'><onentry><log label='entry'/></onentry><transition event='o' target='o'/>
           <initial><transition target='a'><log label='initial'/></transition></initial>
           <history id='h'><transition target='b'><log label='default'/></transition></history>
           <state id='a'/><state id='b'/></state>",
    );
    assert_eq!(
        trace(&document, &["h", "o", "p", "o", "a", "o", "h"]),
        "+o | -o +p 'entry' 'default' +b | -b -p +o | -o +p 'entry' 'initial' +a | -a -p +o \
         | -o +p 'entry' +a | -a -p +o | -o +p 'entry' +a"
    );
}

#[test]
fn raised_events_come_before_sent_ones() {
    let document = scxml(
        "<state id='a'><transition event='go'><send event='late' delay='.002s'/><send event='sent'/>
           <send event='raised' target='#_internal'/></transition>
           <transition event='late'><log label='late'/></transition>
           <transition event='sent'><log label='sent'/></transition>
           <transition event='raised'><log label='raised'/></transition></state>",
    );
    assert_eq!(trace(&document, &["go", "", ""]), "+a | 'raised' 'sent' | | 'late'");
}

#[test]
fn states_without_ids_get_names_of_their_own() {
    let document = scxml("<parallel><state id='unnamed_1'/><parallel/></parallel>");
    assert_eq!(trace(&document, &[]), "+unnamed_2 +unnamed_1 +unnamed_3");
}

#[test]
fn what_may_not_run_as_meant_is_warned_of() {
    let document = scxml(
        "<datamodel><data id='x'/></datamodel>
         <state><transition event='e' xmlns:my='urn:my'><my:bend/></transition></state>",
    );
    let imported = import("a.scxml", &document, &[]).unwrap();
    let warnings = imported.warnings().iter().map(|it| (it.place().unwrap().line(), it.message()));
    let expected = [
        (1, "`x` has no value, and starts as 0, not `undefined`"),
        (2, "<bend> is taken for an annotation, and does not run"),
    ];
    assert_eq!(Vec::from_iter(warnings), expected);
}

#[test]
fn accents_entities_and_cdata_read_as_plain_text() {
    let plain = scxml(
        "<datamodel><data id='n' expr='1'/></datamodel>
         <state id='é'><transition event='é' cond='n > 0' target='é'/></state>",
    );
    let varied = scxml(
        "<datamodel><data id='n'><!-- one --><![CDATA[ 1 ]]></data></datamodel>
         <state id='e\u{301}'><transition event='&#xe9;' cond='n &gt; 0' target='é'/></state>",
    );
    let text = |document, sent| import("a.scxml", document, &[sent]).unwrap().text().to_owned();
    assert_eq!(text(&varied, "e\u{301}"), text(&plain, "é"));
}
