//! Payloads, computed sends, `<cancel>` and `<foreach>`.

use ethogram_scxml::import;

use crate::rig::{errors, scxml, trace};

/// One state, with some data, what it does on entry, and its transitions.
fn chart(data: &str, entry: &str, transitions: &str) -> String {
    scxml(&format!(
        "<datamodel>{data}</datamodel><state id='s'><onentry>{entry}</onentry>{transitions}</state>"
    ))
}

const ECHO: &str = "<transition event='a b c'><log expr='_event.name'/></transition>";

#[test]
fn a_cancel_withdraws_only_the_send_with_its_id() {
    let sends = "<send id='first' event='a' delay='1ms'/><send id='second' event='a' delay='2ms'/>
        <send event='b' delay='3ms'/>";
    let after = |cancel: &str| {
        let data = "<data id='which' expr=\"'second'\"/>";
        trace(&chart(data, &format!("{sends}{cancel}"), ECHO), &["", "", ""])
    };
    assert_eq!(after("<cancel sendid='other'/>"), "+s | 'a' | 'a' | 'b'");
    assert_eq!(after("<cancel sendid='first'/>"), "+s | | 'a' | 'b'");
    assert_eq!(after("<cancel sendidexpr='which'/>"), "+s | 'a' | | 'b'");
}

#[test]
fn an_event_and_its_delay_may_be_computed() {
    let data = "<data id='n' expr='2'/><data id='late' expr=\"'3ms'\"/>";
    let entry = "<send eventexpr=\"n == 2 ? 'a' : 'b'\" delayexpr=\"n + 'ms'\"/>
        <send event='c' delayexpr='late'/><assign location='late' expr=\"'1ms'\"/>
        <send event='b' delayexpr='late'/>";
    assert_eq!(trace(&chart(data, entry, ECHO), &["", "", ""]), "+s | 'b' | 'a' | 'c'");
}

#[test]
fn a_payload_is_read_as_it_was_sent() {
    let data = "<data id='n' expr='1'/>";
    let entry = "<send event='a' namelist='n'><param name='who' expr=\"'me'\"/></send>
        <send event='b'><content>[1, 2.5]</content></send><assign location='n' expr='2'/>";
    let transitions = "
        <transition event='a' cond='_event.data.n == 1'><log expr='_event.data.who'/></transition>
        <transition event='b'><log expr='_event.data[1]'/></transition>";
    assert_eq!(trace(&chart(data, entry, transitions), &[]), "+s 'me' '2.5'");
}

#[test]
fn a_final_state_gives_its_data_to_the_done_event() {
    let document = scxml(
        "<state id='job'><transition event='done.state.job' target='paid'/>
            <final id='f'><donedata><param name='pay' expr='7'/></donedata></final></state>
        <state id='paid'><onentry><log expr='_event.data.pay'/></onentry></state>",
    );
    assert_eq!(trace(&document, &[]), "+job +f -f -job +paid '7'");
}

#[test]
fn what_the_game_sends_gets_its_type_from_its_use() {
    let transition =
        "<transition event='hit'><assign location='hp' expr='hp - _event.data.by'/></transition>";
    let imported = import("a.scxml", &chart("<data id='hp' expr='9.5'/>", "", transition), &[]);
    assert_eq!(imported.unwrap().text().lines().next(), Some("event hit(by: float)"));
}

#[test]
fn a_read_that_could_be_undefined_is_refused() {
    let transition = "<transition event='a'><log expr='_event.data.x'/></transition>";
    assert_eq!(
        errors(&chart("", "<raise event='a'/>", transition)),
        [
            "1: in `_event.data.x`: `_event.data.x` is not supported, since `a` is sent without that \
          field"
        ]
    );
}

#[test]
fn a_foreach_goes_over_a_copy() {
    let data = "<data id='all' expr='[5, 6]'/>";
    let entry = "<foreach array='all' item='it' index='at'><log expr=\"at + ':' + it\"/>
        <assign location='all' expr='all.concat(it * 2)'/></foreach>
        <assign location='all[0]' expr='it'/><log expr=\"all.length + ' ' + all[0] + all[3]\"/>";
    assert_eq!(trace(&chart(data, entry, ""), &[]), "+s '0:5' '1:6' '4 612'");
}
