//! The TOML reader's messages in a designer's words, with the likely cause of each.

pub(super) const SLASHES: &str = "write `/` between folders";

/// `at` is the offset that the message is about. A remedy follows a semicolon.
pub(super) fn explain(message: &str, text: &str, at: usize) -> String {
    let words = [
        (" field `", " key `"),
        ("type: map", "type: table"),
        ("type: sequence", "type: list"),
        ("expected a sequence", "expected a list"),
        ("expected f32", "expected a number"),
        ("expected u64", "expected a whole number from 0"),
    ];
    let message = words.iter().fold(message.to_owned(), |it, (from, to)| it.replace(from, to));
    let start = text.get(..at).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    // The keys and values of a file that is TOML may hold anything.
    let remedy = match text.parse::<toml::Table>() {
        Ok(_) => of_shape(&message).map(String::from),
        Err(_) => of_syntax(&message, line, line.get(at - start..).unwrap_or_default()),
    };
    remedy.map_or(message.clone(), |remedy| format!("{message}; {remedy}"))
}

fn of_shape(message: &str) -> Option<&'static str> {
    match message.strip_suffix(", expected a list")? {
        "invalid type: table" => Some("double the brackets of its header, as in `[[agent]]`"),
        _ => Some("put it in `[ ]`"),
    }
}

/// `rest` is the line from the place of the mistake.
fn of_syntax(message: &str, line: &str, rest: &str) -> Option<String> {
    let is_pasted = |it: char| {
        it.is_whitespace() && !it.is_ascii()
            || matches!(it, '\u{200b}'..='\u{201f}' | '−' | '、' | '！'..='～')
    };
    // What stands in quotes or in a comment is no cause.
    let code = String::from_iter(line.split(['"', '\'']).step_by(2));
    let code = code.split('#').next().unwrap_or_default();
    if let Some(odd) = code.chars().find(|&it| is_pasted(it)) {
        let plain = match odd {
            _ if odd.is_whitespace() => "a plain space",
            '‘'..='‟' => "a straight quote",
            '‐'..='―' | '−' => "a plain `-`",
            '、' | '！'..='～' => "a sign of plain ASCII",
            _ => return Some(format!("delete the invisible U+{:04X} from this line", odd as u32)),
        };
        return Some(format!("this line has U+{:04X} for {plain}", odd as u32));
    }
    let has_decimal_comma = (code.split('[').next().unwrap_or_default().as_bytes().windows(3))
        .any(|it| matches!(it, [b'0'..=b'9', b',', b'0'..=b'9']));
    let remedy = match () {
        () if line.contains('\\')
            && (message.contains("escape") || message.contains("unicode")) =>
        {
            SLASHES
        }
        () if line.starts_with("```") => "remove the marks of a code block",
        () if code.contains("//") => "a comment in a scene starts with `#`",
        () if has_decimal_comma => "a fraction has a point, as in `1.5`",
        () if rest.starts_with('.') => "write a digit before the point: `0.5`",
        () if message.contains("unquoted key") && !code.is_ascii() => "put this key in quotes",
        () => return None,
    };
    Some(remedy.into())
}
