//! Help with a line that is half typed: the words that could come next, and the call that is open.
//!
//! Neither has any rules of its own. The word at the cursor is replaced by one that nothing declares,
//! and the line is finished so that it parses. The parser then tells which keywords it looked for
//! there, and the checker which names.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::Serialize;

use super::describing::{Describer, header};
use super::syntax::{self, name_of, range};
use super::{At, Category, Description, Draft};
use crate::check::Offer;
use crate::lang::kind::Kind::{self, *};
use crate::lang::report::{self, Report};
use crate::lang::tree::{Node, Parts};
use crate::lang::{parser, quote_name};
use crate::value::{Function, Signature};

const UNDECLARED: &str = "_at_the_cursor_";

/// What may be missing straight after the word.
const FOLLOWERS: [&str; 3] = ["", "()", ": 0"];

/// What may be missing at the end of the line, once its brackets are closed.
const ENDINGS: [&str; 4] = ["", " { }", " = 0", " => { }"];

const ONLY_IN_TESTS: [Kind; 5] = [Advance, Called, Expect, Finish, Given];

/// The words that could stand at a place.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Completions {
    /// The start of what has been typed of the word. They are not filtered by that.
    pub start: At,
    /// The likelier sorts come first.
    pub words: Vec<Completion>,
}

/// One of them.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[allow(missing_docs)]
pub struct Completion {
    pub category: Category,
    pub word: String,
    pub description: Description,
}

/// What the brackets around a place take.
#[derive(Debug)]
pub struct Call {
    /// Its code is a name, and then the parameters in brackets.
    pub description: Description,
    /// As the code has them.
    pub parameters: Vec<String>,
    /// The one at the place.
    pub active: Option<usize>,
}

/// A text with [`UNDECLARED`] at the cursor.
struct Attempt {
    text: String,
    mistakes: usize,
    keywords: Vec<Kind>,
    name: Option<Node>,
    is_in_test: bool,
}

impl Draft {
    /// The words that could stand at a place.
    pub fn complete(&self, at: At) -> Completions {
        let (word, mut words) = (self.word_at(at), BTreeSet::new());
        let (start, attempts) = (word.start, self.attempts(word));
        for Attempt { keywords, is_in_test, .. } in attempts.iter().take(1) {
            let fits = |it: &&Kind| *is_in_test || !ONLY_IN_TESTS.contains(it);
            words.extend(keywords.iter().filter(fits).map(|keyword| Completion {
                category: Category::Keyword,
                word: keyword.spelling().into(),
                description: Description::default(),
            }));
        }
        let mut offers = attempts.iter().map(|attempt| self.offers(attempt, start));
        words.extend(offers.find(|it| !it.is_empty()).into_iter().flatten());
        let start = self.spot(Report::default().span(start..start)).start;
        Completions { start, words: words.into_iter().collect() }
    }

    /// The innermost call, message, spawn, record or use whose brackets are open at a place.
    pub fn call_at(&self, at: At) -> Option<Call> {
        let word = self.word_at(at);
        let in_attempt = |it: Attempt| self.with_text(it.text).call_around(word.start);
        let as_typed = self.call_around(self.offset(at) as usize);
        as_typed.or_else(|| self.attempts(word.clone()).into_iter().find_map(in_attempt))
    }

    fn with_text(&self, text: String) -> Self {
        self.with(&[(self.name().into(), text)].into())
    }

    fn word_at(&self, at: At) -> Range<usize> {
        let (before, after) = self.text_of(0).split_at(self.offset(at) as usize);
        let is_letter = |it: char| it == '_' || it.is_alphanumeric();
        let rest = after.len() - after.trim_start_matches(is_letter).len();
        before.trim_end_matches(is_letter).len()..before.len() + rest
    }

    /// For each follower the best way to finish the line, if no other follower has a better one.
    fn attempts(&self, word: Range<usize>) -> Vec<Attempt> {
        let (before, after) = (&self.text_of(0)[..word.start], &self.text_of(0)[word.end..]);
        if self.text_of(0)[word].starts_with(|it: char| it.is_ascii_digit()) {
            return Vec::new();
        }
        let line = &before[before.rfind('\n').map_or(0, |it| it + 1)..];
        let (rest, below) =
            after.split_at(after.find(['\n', '{', '}', ';']).unwrap_or(after.len()));
        let closers = closers(line.chars().chain(rest.chars()));
        let mut attempts = Vec::from_iter(FOLLOWERS.iter().filter_map(|follower| {
            let mut best: Option<Attempt> = None;
            for ending in ENDINGS {
                let text = format!("{before}{UNDECLARED}{follower}{rest}{closers}{ending}{below}");
                let attempt = Attempt::new(text, before.len(), before.len() - line.len());
                best = best.into_iter().chain([attempt]).min_by_key(|it| it.mistakes);
                if best.as_ref()?.mistakes == 0 {
                    break;
                }
            }
            best
        }));
        let fewest = attempts.iter().map(|it| it.mistakes).min();
        attempts.retain(|it| Some(it.mistakes) == fewest);
        // `Stats(x)` parses too, but only a record has names in its brackets.
        attempts.sort_by_key(|it| {
            it.name.as_ref().and_then(Node::parent).is_none_or(|it| it.kind() != Setting)
        });
        attempts
    }

    fn offers(&self, attempt: &Attempt, start: usize) -> Vec<Completion> {
        let Some(name) = &attempt.name else { return Vec::new() };
        let draft = self.with_text(attempt.text.clone()).asking(Some(Self::span(name)));
        let (describer, path) = (Describer::new(&draft), &attempt.text[range(name).start..start]);
        let completion = |offer: &Offer| {
            let rest = offer.name.strip_prefix(path).filter(|it| !it.contains(UNDECLARED))?;
            let described = offer.declared.and_then(|it| describer.describe(it));
            let (category, description) = described.unwrap_or_else(|| {
                let category = match &*offer.what {
                    "function" | "method" => Category::Function,
                    "type" => Category::Type,
                    "event" => Category::Event,
                    "component" => Category::Field,
                    _ => Category::Constant,
                };
                (category, Description::default())
            });
            let is_path =
                category == Category::State && rest.split('.').all(|it| quote_name(it) == it);
            let word = if is_path { rest.into() } else { quote_name(rest) };
            Some(Completion { category, word, description })
        };
        draft.index().scope.iter().filter_map(completion).collect()
    }

    fn call_around(&self, offset: usize) -> Option<Call> {
        let has_opened = |node: &Node| {
            let is_before = |kind| {
                node.leaves()
                    .any(|it| it.kind() == kind && usize::from(it.text_range().start()) < offset)
            };
            let is_call =
                matches!(node.kind(), Kind::Call | Awaited | Message | Pattern | Spawned | Use);
            is_call && is_before(OpenParen) && !is_before(CloseParen)
        };
        let leaf = self.tree().token_at_offset((offset as u32).into()).next()?;
        let call = leaf.parent_ancestors().find(has_opened)?;
        let name = Self::span(&call.child(Name)?);
        let commas = call.leaves().filter(|it| it.kind() == Comma);
        let position = commas.filter(|it| usize::from(it.text_range().start()) < offset).count();
        let Some(declared) = Some(self.declaration(name)).filter(|&it| it != name) else {
            return built_in(&name_of(&call), position).filter(|_| call.kind() == Kind::Call);
        };
        let owner = self.name_node(declared)?.parent()?;
        let written = owner.children().chain(syntax::items(&owner));
        let parameters = Vec::from_iter(written.filter(|it| it.kind() == Parameter));
        let active = match matches!(call.kind(), Spawned | Use) || owner.has(Record) {
            true => call.all(Setting).nth(position).and_then(|setting| {
                parameters.iter().position(|it| name_of(it) == name_of(&setting))
            }),
            false => Some(position).filter(|&it| it < parameters.len()),
        };
        let parameters = Vec::from_iter(parameters.iter().map(header));
        let result = owner.child(Type).map(|it| format!(" {}", header(&it))).unwrap_or_default();
        let code = format!("{}({}){result}", owner.child(Name)?, parameters.join(", "));
        let comment = Describer::new(self).describe(declared)?.1.comment;
        Some(Call { description: Description { code, comment }, parameters, active })
    }
}

/// A built-in function takes several sets of types, and each parameter shows all of its own.
fn built_in(name: &str, position: usize) -> Option<Call> {
    let function = Function::named(name)?;
    let any_of = |pick: &dyn std::ops::Fn(&Signature) -> crate::value::Type| {
        let mut types = Vec::from_iter(function.signatures().iter().map(|it| pick(it).to_string()));
        types.dedup();
        types.join(" | ")
    };
    let names = function.parameter_names().iter().enumerate();
    let parameters =
        Vec::from_iter(names.map(|(at, name)| format!("{name}: {}", any_of(&|it| it.0[at]))));
    let code = format!("{name}({}) -> {}", parameters.join(", "), any_of(&|it| it.1));
    let active = Some(position).filter(|&it| it < parameters.len());
    Some(Call { description: Description { code, comment: String::new() }, parameters, active })
}

impl Attempt {
    /// Only the mistakes on the cursor's line count.
    fn new(text: String, start: usize, line_start: usize) -> Self {
        let mut report = Report { asked: Some((start as u32, Vec::new())), ..Report::default() };
        let tree = parser::file(&text, &mut report);
        let line = line_start..=text[start..].find('\n').map_or(text.len(), |it| start + it);
        let mistakes = report.problems.iter().filter(|it| {
            it.code != report::UNCLOSED_BRACKET || !text[it.span.start as usize..].starts_with('{')
        });
        let mistakes = mistakes.filter(|it| line.contains(&(it.span.start as usize))).count();
        let leaf = tree.token_at_offset((start as u32).into()).right_biased();
        let mut around = leaf.iter().flat_map(|it| it.parent_ancestors()).peekable();
        let name = around.next_if(|it| it.kind() == Name && !it.has(Quoted));
        let is_in_test = around.any(|it| syntax::declares(&it, &[Test]));
        let keywords = report.asked.map(|it| it.1).unwrap_or_default();
        Self { text, mistakes, keywords, name, is_in_test }
    }
}

/// What closes the brackets that some code leaves open.
fn closers(code: impl Iterator<Item = char>) -> String {
    let mut open = Vec::new();
    for character in code {
        match character {
            '"' if open.last() == Some(&'"') => _ = open.pop(),
            '"' => open.push('"'),
            _ if open.last() == Some(&'"') => {}
            '(' => open.push(')'),
            '[' => open.push(']'),
            ')' | ']' => _ = open.pop(),
            _ => {}
        }
    }
    open.into_iter().rev().take_while(|&it| it != '"').collect()
}
