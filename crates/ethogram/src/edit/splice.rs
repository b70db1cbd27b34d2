//! Puts items into a text and takes them out, in the manner of the lines around them.
//!
//! Nodes give places in the text as it was parsed. So several changes must go from the end of the
//! text toward its start.

use std::ops::Range;

use super::syntax::{is_state, range};
use crate::lang::kind::Kind;
use crate::lang::tree::{Node, Parts};

pub(super) struct Text(pub String);

impl Text {
    pub fn of(tree: &Node) -> Self {
        Self(tree.text().to_string())
    }

    pub fn replace(&mut self, range: Range<usize>, with: &str) {
        self.0.replace_range(range, with);
    }

    pub fn insert(&mut self, at: usize, text: &str) {
        self.0.insert_str(at, text);
    }

    fn line_start(&self, at: usize) -> usize {
        self.0[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    fn line_end(&self, at: usize) -> usize {
        self.0[at..].find('\n').map_or(self.0.len(), |length| at + length)
    }

    fn starts_line(&self, at: usize) -> bool {
        self.0[self.line_start(at)..at].trim().is_empty()
    }

    /// The end of the line, if only a `;` or a comment is left on it. `at` is between tokens.
    fn ends_line(&self, at: usize) -> Option<usize> {
        let end = self.line_end(at);
        let rest = self.0[at..end].trim_start_matches(is_filler);
        (rest.is_empty() || rest.starts_with("//")).then_some(end)
    }

    pub fn owns_lines(&self, node: &Node) -> bool {
        self.starts_line(range(node).start) && self.ends_line(range(node).end).is_some()
    }

    /// That of the line which holds `at`.
    fn indent(&self, at: usize) -> String {
        leading_space(&self.0[self.line_start(at)..at]).into()
    }

    /// One level of indentation, as this text has it.
    pub fn unit(&self) -> String {
        let code = self.0.lines().filter(|line| !line.trim().is_empty() && !is_comment(line));
        code.map(leading_space).find(|it| !it.is_empty()).unwrap_or("    ").into()
    }

    /// A node with the comments that speak of it: the lines just above, and the rest of its last.
    pub fn with_comments(&self, node: &Node) -> Range<usize> {
        let Range { mut start, end } = range(node);
        if !self.owns_lines(node) {
            return start..end;
        }
        let line_end = self.line_end(end);
        while let Some(above) = self.line_start(start).checked_sub(1) {
            let line = &self.0[self.line_start(above)..above];
            if !is_comment(line) {
                break;
            }
            start = above - line.trim_start().len();
        }
        start..if self.0[end..line_end].contains("//") { line_end } else { end }
    }

    /// A part of the text, as it would be with no indentation.
    pub fn lifted(&self, part: Range<usize>) -> String {
        let indent = self.indent(part.start);
        self.0[part].replace(&format!("\n{indent}"), "\n")
    }

    /// Adds an item on lines of its own to a `Body`, after another or else first. `item` is not
    /// indented, and may open with a line end to have a blank line above it.
    pub fn add(&mut self, body: &Node, after: Option<&Node>, item: &str) {
        let (whole, outer) = (range(body), self.indent(range(body).start));
        let own_line = body.children().map(|it| range(&it).start).find(|&at| self.starts_line(at));
        let indent = own_line.map_or_else(|| outer.clone() + &self.unit(), |at| self.indent(at));
        let lines = |item: &str| {
            let indented = |line: &str| match line {
                "" => "\n".into(),
                _ => format!("\n{indent}{line}"),
            };
            String::from_iter(item.split('\n').map(indented))
        };
        if !self.0[whole.clone()].contains('\n') {
            let mut items = Vec::from_iter(body.children().map(|it| it.text().to_string()));
            let place = body.children().position(|it| Some(&it) == after).map_or(0, |it| it + 1);
            items.insert(place, item.into());
            return self.replace(whole, &format!("{{{}\n{outer}}}", lines(&items.join("\n"))));
        }
        let at = after.map_or(whole.start + 1, |after| range(after).end);
        match self.ends_line(at) {
            Some(end) => self.insert(end, &lines(item)),
            None => {
                let rest = self.0[at..].trim_start_matches(is_filler);
                let next = if rest.starts_with('}') { &outer } else { &indent };
                self.replace(at..self.0.len() - rest.len(), &format!("{}\n{next}", lines(item)));
            }
        }
    }

    /// Adds a state as the last in a `Body`, with a blank line above unless its siblings are a list.
    pub fn add_state(&mut self, body: &Node, state: &str) {
        let last = body.children().last();
        let is_brief = |it: &Node| is_state(it) && !self.0[range(it)].contains('\n');
        let gap = if last.as_ref().is_none_or(is_brief) { "" } else { "\n" };
        self.add(body, last.as_ref(), &format!("{gap}{state}"));
    }

    /// Adds a line at the top level of the file, after an item.
    pub fn add_line(&mut self, after: &Node, line: &str) {
        let end = range(after).end;
        match self.ends_line(end) {
            Some(end) => self.insert(end, &format!("\n{line}")),
            None => self.insert(end, &format!("\n{line}\n")),
        }
    }

    /// Takes an item out, with the separator or the lines that it had. Its comments go too, or they
    /// would seem to speak of the next item.
    pub fn remove(&mut self, item: &Node) {
        let part = self.with_comments(item);
        let rest = self.0[part.end..].trim_start_matches(is_filler);
        let next = self.0.len() - rest.len();
        let ends_line = rest.is_empty() || rest.starts_with('\n');
        if self.starts_line(part.start) && ends_line {
            let start = self.line_start(part.start);
            self.replace(start..(next + 1).min(self.0.len()), "");
            self.close_gap(start);
        } else if !self.starts_line(part.start)
            && (ends_line || rest.starts_with('}') || rest.starts_with("//"))
        {
            self.replace(self.0[..part.start].trim_end_matches(is_filler).len()..part.end, "");
        } else {
            self.replace(part.start..next, "");
        }
        if let Some(body) = item.parent().filter(|it| it.kind() == Kind::Body) {
            let inside = range(&body).start + 1;
            let rest = self.0[inside..].trim_start_matches(|it| it == '\n' || is_filler(it));
            if rest.starts_with('}') {
                self.replace(inside..self.0.len() - rest.len(), " ");
            }
        }
    }

    /// Comments go with their items.
    pub fn swap(&mut self, upper: &Node, lower: &Node) {
        // On a line that they share with other things, a comment would swallow the rest.
        let has_lines = self.owns_lines(upper) && self.owns_lines(lower);
        let [above, below] =
            [upper, lower].map(|it| if has_lines { self.with_comments(it) } else { range(it) });
        // A closing brace needs no separator after it, but what takes its place may.
        let [first, second] = [(&above, &below), (&below, &above)].map(|(part, place)| {
            let next = self.0[place.end..].trim_start_matches([' ', '\t']);
            let is_ended =
                next.is_empty() || next.starts_with(['\n', ';', '}']) || next.starts_with("//");
            self.0[part.clone()].to_owned() + if is_ended { "" } else { ";" }
        });
        self.replace(below, &first);
        self.replace(above, &second);
    }

    /// Where lines have gone, leaves no blank line beside another, a brace or an end of the file.
    fn close_gap(&mut self, at: usize) {
        let above = at.checked_sub(1).map(|end| self.line_start(end)..at);
        let below = at..(self.line_end(at) + 1).min(self.0.len());
        let line_above = above.clone().map_or("", |line| self.0[line].trim());
        let line_below = self.0[below.clone()].trim();
        if !below.is_empty() && line_below.is_empty() {
            if line_above.is_empty() || line_above.ends_with('{') {
                self.replace(below, "");
            }
        } else if line_above.is_empty() && (below.is_empty() || line_below.starts_with('}')) {
            self.replace(above.unwrap_or_default(), "");
        }
    }

    /// Rewrites the `Name`s in a list to those that `keeps` passes, which must be at least one.
    pub fn thin(&mut self, list: &Node, keeps: impl Fn(&Node) -> bool) {
        let names = Vec::from_iter(list.all(Kind::Name));
        let kept = Vec::from_iter(names.iter().filter(|name| keeps(name)));
        // The kept names move up, as a list cannot start on the line after its keyword.
        for (index, name) in names.iter().enumerate().rev() {
            if let Some(kept) = kept.get(index) {
                self.replace(range(name), &kept.text().to_string());
                continue;
            }
            let (start, Range { start: own, end }) = (range(&names[index - 1]).end, range(name));
            let comments = self.0[start..own].find("//").map(|at| &self.0[start + at..own]);
            let comments = comments.map(|it| match self.0[end..].starts_with('\n') {
                true => format!(" {}", it.trim_end()),
                false => format!(" {it}"),
            });
            self.replace(start..end, &comments.unwrap_or_default());
        }
    }
}

/// What may stand between two items on a line.
fn is_filler(character: char) -> bool {
    character == ';' || character != '\n' && character.is_whitespace()
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with("//")
}

fn leading_space(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}
