//! The tools see only `\n`. A file keeps the line ends that it had.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

/// Past this, more lines than need be count as changed. That matters only if ends are mixed.
const PATIENCE: Duration = Duration::from_secs(1);

/// With each line end as `\n`.
pub fn plain(stored: &str) -> String {
    stored.replace("\r\n", "\n").replace('\r', "\n")
}

/// `text`, where each line that `stored` has keeps its end, and a new one ends as the one before.
pub fn restore(text: &str, stored: &str) -> String {
    let ends = Vec::from_iter(ends(stored));
    let (before, text) = (plain(stored), plain(text));
    let mut end = ends.first().copied().unwrap_or("\n");
    if ends.iter().all(|&it| it == end) {
        return text.replace('\n', end);
    }
    let mut restored = String::new();
    for change in
        TextDiff::configure().timeout(PATIENCE).diff_lines(&before, &text).iter_all_changes()
    {
        end = change.old_index().and_then(|line| ends.get(line)).unwrap_or(&end);
        // A lone `\r` and the `\n` of an empty line would read as one line end.
        if change.value() == "\n" && restored.ends_with('\r') {
            end = "\r";
        }
        if change.tag() != ChangeTag::Delete {
            restored += &change.value().replace('\n', end);
        }
    }
    restored
}

fn ends(stored: &str) -> impl Iterator<Item = &'static str> {
    stored.match_indices(['\r', '\n']).filter_map(|(at, found)| match found {
        "\r" if stored[at..].starts_with("\r\n") => Some("\r\n"),
        "\r" => Some("\r"),
        _ => (!stored[..at].ends_with('\r')).then_some("\n"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_keeps_its_one_sort_of_line_end() {
        assert_eq!(restore("a\nnew\nb", "a\r\nb"), "a\r\nnew\r\nb");
        assert_eq!(restore("a\nnew\n", "a\r"), "a\rnew\r");
        assert_eq!(restore("new\n", ""), "new\n");
    }

    #[test]
    fn each_line_of_a_mixed_file_keeps_its_own() {
        let stored = "a\r\nb\nc\r\nd\ne";
        assert_eq!(restore(&plain(stored), stored), stored);
        assert_eq!(restore("A\nb\nc\nnew\nd\nE", stored), "A\r\nb\nc\r\nnew\r\nd\nE");
    }
}
