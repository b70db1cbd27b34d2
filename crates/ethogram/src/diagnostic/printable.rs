//! Makes a user's text fit for a terminal, which would obey its control characters.

/// Characters of a name in backticks that are shown.
const LONGEST_NAME: usize = 120;

/// Characters of a message that are shown. It may list many names, such as those of a cycle.
const LONGEST_MESSAGE: usize = 2_000;

/// One visible character for each character, so that columns stay where they are.
pub(super) fn visible(character: char) -> char {
    match character {
        '\t' => character,
        '\0'..' ' => char::from_u32(0x2400 + character as u32).unwrap_or('\u{fffd}'),
        // Other controls, line separators, and the marks that reorder what follows them.
        '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ => character,
    }
}

/// A message on one line, with any huge name in it cut short.
pub(crate) fn message(text: &str) -> String {
    let parts = text.split('`').enumerate().map(|(index, part)| {
        shorten(part, if index % 2 == 1 { LONGEST_NAME } else { LONGEST_MESSAGE })
    });
    shorten(&parts.take(LONGEST_MESSAGE).collect::<Vec<_>>().join("`"), LONGEST_MESSAGE)
}

fn shorten(text: &str, length: usize) -> String {
    let mut characters = text.chars().map(visible);
    let start: String = characters.by_ref().take(length).collect();
    if characters.next().is_some() { start + "..." } else { start }
}
