//! Whether a studio lets a game's ticks run.

/// It is part of the journal, so a game goes on when its studio has gone.
#[derive(Debug, Default)]
pub(super) enum Pause {
    #[default]
    Free,
    Held,
    /// Each group may have one tick. These have had it, and `None` is all of them.
    Step(Vec<Option<String>>),
}

impl Pause {
    /// Whether the game should stand still, as it should once a step has begun.
    pub fn is_on(&self) -> bool {
        match self {
            Self::Free => false,
            Self::Held => true,
            Self::Step(ticked) => !ticked.is_empty(),
        }
    }

    /// Whether a tick of one group, or of all, may run now.
    pub fn admits(&mut self, group: Option<&str>) -> bool {
        match self {
            Self::Free => true,
            Self::Held => false,
            Self::Step(ticked) => {
                let overlaps =
                    |it: &Option<String>| it.is_none() || group.is_none() || it.as_deref() == group;
                let is_first = !ticked.iter().any(overlaps);
                ticked.extend(is_first.then(|| group.map(String::from)));
                is_first
            }
        }
    }
}
