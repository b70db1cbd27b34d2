//! The message for a name that is not there.

/// Says that there is no `sort` called `name`, and what there is instead.
pub(crate) fn unknown<'a>(sort: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    const LISTED: usize = 12;
    let mut known = Vec::from_iter(known.take(LISTED + 1));
    if let Some(last) = known.get_mut(LISTED) {
        *last = "...";
    }
    match known[..] {
        [] => format!("there is no {sort} `{name}`, nor any other"),
        _ => format!("there is no {sort} `{name}`; there are: {}", known.join(", ")),
    }
}
