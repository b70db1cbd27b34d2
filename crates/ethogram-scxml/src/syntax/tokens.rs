//! The tokens of ECMAScript, as far as they are supported.

use std::str::Chars;

use ethogram::quote_name;

use crate::problem::quoted;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Number(&'a str),
    Text(String),
    Sign(&'a str),
}

/// Longest first. Some are here only so that they are not mistaken for two that are supported.
const LONG_SIGNS: [&str; 18] = [
    "===", "!==", ">>>", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "**", "<<", ">>", "//",
    "/*", "??", "=>",
];

pub(super) fn tokens(text: &str) -> Result<Vec<Token<'_>>, String> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let is_number =
            rest.strip_prefix('.').unwrap_or(rest).starts_with(|it: char| it.is_ascii_digit());
        let (token, length) = if is_number {
            let is_exponent = |at: usize| rest[..at].ends_with(['e', 'E']);
            let length = span(rest, |at, it| {
                is_in_word(it) || it == '.' || "+-".contains(it) && is_exponent(at)
            });
            (Token::Number(&rest[..length]), length)
        } else if is_in_word(first) {
            let length = span(rest, |_, it| is_in_word(it));
            (Token::Word(&rest[..length]), length)
        } else if first == '"' || first == '\'' {
            let mut characters = rest[1..].chars();
            (Token::Text(string(&mut characters, first)?), rest.len() - characters.as_str().len())
        } else {
            let long = LONG_SIGNS.iter().find(|&sign| rest.starts_with(sign));
            let length = long.map_or(first.len_utf8(), |sign| sign.len());
            (Token::Sign(&rest[..length]), length)
        };
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || "_$".contains(character)
        // Beyond ASCII, both languages follow Unicode's rules for names.
        || !character.is_ascii() && !quote_name(&format!("_{character}")).starts_with('"')
}

fn span(text: &str, belongs: impl Fn(usize, char) -> bool) -> usize {
    text.char_indices().find(|&(at, it)| !belongs(at, it)).map_or(text.len(), |(at, _)| at)
}

fn string(characters: &mut Chars, quote: char) -> Result<String, String> {
    let mut text = String::new();
    loop {
        match characters.next().ok_or("a string is never closed")? {
            '\\' => text.push(escape(characters)?),
            character if character == quote => return Ok(text),
            character => text.push(character),
        }
    }
}

fn escape(characters: &mut Chars) -> Result<char, String> {
    let letter = characters.next().unwrap_or('\\');
    let mut code = |digits| {
        let digits: String = characters.take(digits).collect();
        char::from_u32(u32::from_str_radix(&digits, 16).ok()?)
    };
    let character = match letter {
        'n' => Some('\n'),
        'r' => Some('\r'),
        't' => Some('\t'),
        'x' => code(2),
        'u' => code(4),
        _ => Some(letter).filter(|it| !it.is_ascii_alphanumeric()),
    };
    character
        .ok_or_else(|| format!("this escape {} is not supported", quoted(&format!("\\{letter}"))))
}
