//! Expressions give what ECMAScript gives.

use crate::rig::{errors, scxml, trace};

fn with_data(actions: &str) -> String {
    let data = "<data id='n' expr='7'/><data id='zero'>0</data><data id='h' expr='2.5'/><data id='yes' expr='true'/>";
    scxml(&format!(
        "<datamodel>{data}</datamodel><state id='a.1'><onentry>{actions}</onentry></state>"
    ))
}

fn log(expression: &str) -> String {
    let escaped = expression.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    with_data(&format!("<log expr=\"{escaped}\"/>"))
}

#[test]
fn values() {
    for (expression, value) in [
        ("n / 2", "3.5"),
        ("1 / 2", "0.5"),
        ("-n % 3", "-1"),
        ("n % zero", "NaN"),
        ("n % 0 ? 1 : 2", "2"),
        ("n / zero > 1e30", "true"),
        ("n - (2 - 1) - -1", "7"),
        ("- -n * (h + 1)", "24.5"),
        ("123456789 * 1000 + 1", "123456789001"),
        ("0x10 + .5 + 1e1", "26.5"),
        ("yes + yes", "2"),
        ("yes == 1", "true"),
        ("yes === 1", "false"),
        ("n === 7.0;", "true"),
        ("3 > 2 > 1", "false"),
        ("1 < 2 === yes", "true"),
        ("!n === !h", "true"),
        ("!(zero || n && h)", "false"),
        ("zero ? 1 : yes ? h : 3", "2.5"),
        ("Math.round(-h) + Math.floor(n / 2) + Math.ceil(n)", "8"),
        ("Math.pow(3, 3) === 27 && Math.sqrt(16) === 4", "true"),
        ("Math.max(n, h) + Math.min(Math.abs(-n), 2)", "9"),
        ("Math.floor(40000003 / 2) + 0", "20000001"),
        ("Math.round(20000001) + Math.abs(-20000001)", "40000002"),
        ("Math.floor(-n / 2) + Math.trunc(-n / 2)", "-7"),
        ("(n << 30 | 1) + (n >>> 1 ^ ~n)", "-1073741828"),
        ("(yes ? 'a' : 'b') + n === 'a7'", "true"),
        ("[n, h][1] + [n].concat([1], 2).length", "5.5"),
        ("['a', 'b'].includes('b')", "true"),
        ("1 + 2 + 'x' + 1 + 2", "3x12"),
        (r#"'{a} "\u00e9\\' + In("a.1") + '}}'"#, r#"{a} "é\true}}"#),
    ] {
        assert_eq!(trace(&log(expression), &[]), format!("+a.1 '{value}'"), "{expression}");
    }
}

#[test]
fn a_datum_is_a_float_if_any_assignment_can_make_it_one() {
    let actions = "<assign location='zero' expr='n'/><assign location='n' expr='n / 2'/>
        <assign location='zero' expr='zero + n'/><log expr='zero'/>";
    assert_eq!(trace(&with_data(actions), &[]), "+a.1 '10.5'");
}

#[test]
fn data_may_have_the_names_of_keywords_and_built_ins() {
    let ids =
        "none none_ pop all at $ $a _a dt self float log wait spawn await send has_history tick";
    for id in ids.split(' ') {
        let data: String = ids.split(' ').map(|id| format!("<data id='{id}' expr='1'/>")).collect();
        let body = format!(
            "<datamodel>{data}</datamodel><state id='s'><onentry><assign location='{id}' expr='{id} / 2'/>
             <if cond='{id}'><log expr='{}'/></if></onentry></state>",
            ids.replace(' ', " + ")
        );
        assert_eq!(trace(&scxml(&body), &[]), "+s '17.5'", "{id}");
    }
}

#[test]
fn what_has_no_translation_is_refused() {
    for (expression, reason) in [
        ("_event.origin", "`_event.origin` is not supported"),
        ("_sessionid", "`_sessionid` is not supported"),
        ("nn", "`nn` is not the id of any <data>"),
        ("n++", "`++` is not supported here"),
        ("n = 1", "`=` is not supported here"),
        ("[[1]]", "arrays of arrays are not supported"),
        ("{a: 1}", "objects are not supported"),
        ("010", "the number `010` is not supported"),
        ("1e99", "the number `1e99` is not supported"),
        ("n +", "it ends too soon"),
        ("'a", "a string is never closed"),
        ("'a'.indexOf('a')", "`.indexOf` of strings is not supported"),
        ("n || 1", "`&&` and `||` of other values than booleans are supported only as a condition"),
        ("Math.random()", "this call of `Math.random` is not supported"),
        ("In('b')", "no state has the id `b`"),
    ] {
        assert_eq!(errors(&log(expression)), [format!("1: in `{expression}`: {reason}")]);
    }
    assert_eq!(
        errors(&with_data("<assign location='n' expr='yes'/>")),
        ["1: in `yes`: `n` cannot hold both numbers and booleans"]
    );
}
