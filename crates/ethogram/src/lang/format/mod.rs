//! Tidies a file's spaces and indentation.
//!
//! Where lines break is mostly left to the author, since a line break can end an item. So the
//! formatter walks the tokens once and changes only what is between them.

mod atoms;
mod page;

use super::kind::Kind;
use super::load::Source;
use super::report::Report;
use super::{lower, parser};
use crate::chart::Chart;
use crate::diagnostic::Diagnostic;
use crate::source::Sources;
use atoms::Atom;
use page::{Page, WIDTH};

/// Formats the text of a `.fsm` file. `name` is only for the diagnostics.
///
/// Every comment is kept, the meaning is unchanged, and formatting the result changes nothing.
///
/// # Errors
/// The file's syntax errors, if it has any. Its imports, names and types are not looked at.
///
/// ```
/// let tidy = ethogram::format("door.fsm", "machine Door{\nstate Shut{on push->Shut}\n}");
/// assert_eq!(tidy.unwrap(), "machine Door {\n    state Shut { on push -> Shut }\n}\n");
/// ```
pub fn format(name: &str, text: &str) -> Result<String, Vec<Diagnostic>> {
    let (mut sources, mut report) = (Sources::default(), Report::default());
    let text = Source::new(name, text).open(&mut sources, &mut report);
    let tree = parser::file(text, &mut report);
    // Flaws in numbers and escapes come to light only when they are given values.
    lower::file(&tree, &mut Chart::default(), &mut report);
    if !report.problems.is_empty() {
        return Err(Diagnostic::all(report.problems, &sources));
    }
    Ok(lay_out(&atoms::flatten(&tree, text)))
}

/// An open bracket, or the file.
#[derive(Clone, Copy)]
struct Level {
    /// The indentation of the closing bracket, and of what is inside.
    outer: usize,
    inner: usize,
    /// Whether it is a body that has each item on its own line.
    spread: bool,
}

fn lay_out(atoms: &[Atom]) -> String {
    let mut page = Page::default();
    let mut level = Level { outer: 0, inner: 0, spread: true };
    let mut enclosing = Vec::new();
    // By atom: the indentation of its line, and whether the bodies that it owns are spread.
    let mut indents = vec![0; atoms.len()];
    let mut spreads = vec![None; atoms.len()];

    for (index, atom) in atoms.iter().enumerate() {
        // A line end does the job of `;`, unless the `{` after it would join the line before.
        if atom.kind == Kind::Semicolon && level.spread && atom.next_code != Kind::OpenBrace {
            continue;
        }
        let opened = index > 0 && atoms[index - 1].opens();
        let own_line = atom.starts_item || atom.kind == Kind::CloseBrace && !opened;
        if index == 0 || atom.breaks > 0 || own_line && level.spread {
            if atom.breaks > 1 && index > 0 && !opened && !atom.closes() {
                page.new_line(0);
            }
            page.new_line(match atom.closes() {
                true => level.outer,
                false => level.inner + usize::from(level.spread && atom.continues),
            });
        }
        page.write(atom);
        indents[index] = page.indent();

        if atom.opens() {
            let outer = indents[atom.owner];
            let spread = atom.kind == Kind::OpenBrace
                && *spreads[atom.owner].get_or_insert_with(|| {
                    let last = &atoms[atom.last_of_owner];
                    last.line != atom.line || page.column() + last.column - atom.column > WIDTH
                });
            enclosing
                .push(std::mem::replace(&mut level, Level { outer, inner: outer + 1, spread }));
        } else if atom.closes() {
            level = enclosing.pop().unwrap_or(level);
        }
    }
    page.finish()
}
