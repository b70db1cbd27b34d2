//! Edits of a script's text that have no effect: new names with `was`, fields in another order,
//! logs, layout and comments.

use super::dice::Dice;

/// What a new name ends in, and what a new `log` says. No generated text has either.
const SUFFIX: &str = "_2";
const ADDED: &str = "added";

/// Those that are declared where they first stand, with no keyword before them.
const MEMBERS: [&str; 7] = ["Calm", "Angry", "Afraid", "worth", "amount", "from", "note"];
const DECLARING: &str = "event enum record shared fn action var state parallel final history label";
const NAMES: &str = "Mood alarm refuel hit sense walk turn twice slowly spend other \
    n x b span v w t mood buddy born fuel entries entry kept Loot bag threat share";

/// The default changes nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rewording(pub Option<u64>);

impl Rewording {
    fn has(self, edit: &str) -> bool {
        self.0.is_some_and(|seed| Dice::new(seed, edit).percent(60))
    }

    /// What a thing of the script is now called.
    pub fn name(self, name: &str) -> String {
        // Events, states and locals are numbered.
        let is_numbered =
            name.strip_prefix(['e', 'S', 'l']).is_some_and(|it| it.parse::<u8>().is_ok());
        let is_own = is_numbered || NAMES.split(' ').chain(MEMBERS).any(|it| it == name);
        format!("{name}{}", if is_own && self.has(name) { SUFFIX } else { "" })
    }

    pub fn reverses_fields(self) -> bool {
        self.has("the fields of hit")
    }

    pub(super) fn apply(self, text: String) -> String {
        let Some(seed) = self.0 else { return text };
        let text = if self.reverses_fields() { with_fields_reversed(&text) } else { text };
        let (dice, mut edited) = (&mut Dice::new(seed, "logs"), String::new());
        // For each open brace, whether it holds statements.
        let (mut is_code, mut is_quoted, mut is_text) = (Vec::new(), false, false);
        let (mut words, mut undeclared) = (["", ""], Vec::from(MEMBERS));
        for token in tokens(&text) {
            let is_component = (token == "x" && edited.ends_with('.')) || edited.ends_with("came_");
            let name = if is_text || is_component { token.into() } else { self.name(token) };
            let is_member = undeclared.extract_if(.., |it| *it == token).count() > 0;
            edited += &name;
            if name != token && (is_member || DECLARING.split(' ').any(|it| it == words[1])) {
                edited += &format!(" was {token}");
            }
            match token {
                "\"" => (is_quoted, is_text) = (!is_quoted, !is_quoted),
                "{" | "}" if is_quoted => is_text = token == "}",
                "{" => is_code.push(
                    !["choose", "best", "race"].contains(&words[1])
                        && !["enum", "record", "match", "state", "parallel", "final"]
                            .contains(&words[0])
                        && !edited.rsplit('\n').next().unwrap().starts_with("machine"),
                ),
                "}" => _ = is_code.pop(),
                _ => {}
            }
            if matches!(token, "{" | ";") && !is_quoted {
                edited += dice.pick(&["", "", "", "\n", " // Why not?\n\t"]);
                if is_code.last() == Some(&true) && dice.percent(20) {
                    edited += &format!(" log \"{ADDED}\";");
                }
            }
            if token != " " && !is_text {
                words = [words[1], token];
            }
        }
        edited
    }

    /// Lines of a trace or a summary, without all that a rewording may change in them.
    pub fn undone<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let undo = |line: &str| {
            let line = line.replace(SUFFIX, "");
            let line = line.split("generated.fsm").next().unwrap();
            let Some((head, rest)) = line.split_once("hit(") else { return line.to_owned() };
            let (values, tail) = rest.rsplit_once(')').unwrap();
            let mut values = Vec::from_iter(values.split(", "));
            values.sort();
            format!("{head}hit{values:?}{tail}")
        };
        lines.into_iter().filter(|line| !line.ends_with(ADDED)).map(undo).collect()
    }
}

/// Words, and every other character alone.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let words =
        text.as_bytes().chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
    words.map(|it| str::from_utf8(it).unwrap())
}

/// In the declaration of `hit`, and wherever it is sent or bound.
fn with_fields_reversed(text: &str) -> String {
    let reverse = |rest: &str| {
        let (mut depth, mut start, mut fields) = (0, 0, Vec::new());
        for (at, character) in rest.char_indices() {
            depth += i32::from(character == '(') - i32::from(character == ')');
            if depth < 0 || (depth, character) == (0, ',') {
                fields.push(rest[std::mem::replace(&mut start, at + 1)..at].trim());
            }
            if depth < 0 {
                break;
            }
        }
        fields.resize(3, "_");
        fields.reverse();
        format!("hit({}){}", fields.join(", "), &rest[start..])
    };
    let mut parts = text.split("hit(");
    parts.next().unwrap().to_owned() + &String::from_iter(parts.map(reverse))
}
