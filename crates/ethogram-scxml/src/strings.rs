//! The strings that `eventexpr`, `delayexpr` and `sendidexpr` can give.
//!
//! `.fsm` names the event of a `send`, and reads no time from a text. So all that such an expression
//! can give is listed beforehand, from the literals that reach it, and an `if` picks among those.

use std::collections::{BTreeSet, HashMap};
use std::slice;

use crate::document::{Action, Document, Expression, Given};
use crate::limits;
use crate::problem::{BAD_EXPRESSION, Offset, Report, quoted};
use crate::syntax::Node;
use crate::time::UNITS;

/// By the place of each such expression. The empty string stands for `undefined`.
pub(crate) struct Strings(HashMap<Offset, Vec<String>>);

type Listed = Option<BTreeSet<String>>;

struct Lister<'a> {
    /// All that each datum is given. `None` is a value that cannot be followed.
    sources: HashMap<&'a str, Vec<Option<&'a Node>>>,
    known: HashMap<&'a str, Listed>,
    depth: usize,
}

static UNDEFINED: Node = Node::Text(String::new());

impl Strings {
    pub fn new(document: &Document, report: &mut Report) -> Self {
        let (mut lister, mut strings) = (Lister::new(document), HashMap::new());
        for action in document.actions() {
            let (name, delay) = match action {
                Action::Send(send) => (&send.event, send.delay.as_ref()),
                Action::Cancel(_, id) => (id, None),
                _ => continue,
            };
            let delay = delay.and_then(Given::computed).map(|it| (it, with_unit(it).is_some()));
            for (expression, is_optional) in
                name.computed().map(|it| (it, false)).into_iter().chain(delay)
            {
                match lister.list(&expression.tree) {
                    Some(listed) => _ = strings.insert(expression.at, Vec::from_iter(listed)),
                    None if is_optional => {}
                    None => {
                        let (text, most) = (quoted(&expression.text), limits::STRINGS);
                        let rule = "it must give one of the document's own strings";
                        let message = format!("in {text}: {rule}, of which there may be {most}");
                        report.error(BAD_EXPRESSION, expression.at, message);
                    }
                }
            }
        }
        Self(strings)
    }

    /// There are none if they could not be listed.
    pub fn of<'a>(&'a self, given: &'a Given) -> &'a [String] {
        match given {
            Given::Written(written) => slice::from_ref(&written.text),
            Given::Computed(expression) => self.0.get(&expression.at).map_or(&[], Vec::as_slice),
        }
    }
}

/// Of a delay such as `n * 2 + 's'`, the number, and the unit in nanoseconds.
pub(crate) fn with_unit(delay: &Expression) -> Option<(Expression, i64)> {
    let Node::Chain(first, rest) = &delay.tree else { return None };
    let (("+", Node::Text(unit)), rest) = rest.split_last()? else { return None };
    let &(_, unit) = UNITS.iter().find(|it| it.0 == unit)?;
    let tree = Node::Chain(first.clone(), rest.to_vec());
    Some((Expression { at: delay.at, text: delay.text.clone(), tree }, unit))
}

impl<'a> Lister<'a> {
    fn new(document: &'a Document) -> Self {
        let mut sources = HashMap::<_, Vec<_>>::new();
        let mut add = |id: &'a str, value| sources.entry(id).or_default().push(value);
        for datum in &document.data {
            add(&datum.id.text, Some(datum.value.as_ref().map_or(&UNDEFINED, |it| &it.tree)));
        }
        for action in document.actions() {
            match action {
                Action::Assign { id, value, .. } => add(&id.text, Some(&value.tree)),
                Action::Foreach { item, index, .. } => {
                    index.iter().chain([item]).for_each(|id| add(&id.text, None));
                }
                _ => {}
            }
        }
        Self { sources, known: HashMap::new(), depth: 0 }
    }

    fn list(&mut self, node: &'a Node) -> Listed {
        match node {
            Node::Text(text) => Some([text.clone()].into()),
            Node::Name(id) => self.datum(id),
            Node::Conditional(parts) => self.any_of(parts[1..].iter().map(Some)),
            Node::Chain(first, rest) => {
                rest.iter().try_fold(self.list(first)?, |starts, (sign, next)| {
                    let ends = self.list(next).filter(|_| *sign == "+")?;
                    let joined = |start| ends.iter().map(move |end| format!("{start}{end}"));
                    within_limits(starts.iter().flat_map(joined).collect())
                })
            }
            _ => None,
        }
    }

    fn any_of(&mut self, mut nodes: impl Iterator<Item = Option<&'a Node>>) -> Listed {
        nodes.try_fold(BTreeSet::new(), |all, node| within_limits(&all | &self.list(node?)?))
    }

    fn datum(&mut self, id: &'a str) -> Listed {
        if !self.known.contains_key(id) && self.depth < limits::HANDS {
            // One that is made from itself has no end of strings.
            self.known.insert(id, None);
            let sources = self.sources.remove(id)?;
            self.depth += 1;
            let listed = self.any_of(sources.into_iter());
            self.depth -= 1;
            self.known.insert(id, listed);
        }
        self.known.get(id)?.clone()
    }
}

fn within_limits(strings: BTreeSet<String>) -> Listed {
    let bytes: usize = strings.iter().map(String::len).sum();
    (strings.len() <= limits::STRINGS && bytes <= limits::EXPRESSION_BYTES).then_some(strings)
}
