//! The types that ECMAScript's values are given.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Bool,
    Int,
    Float,
    Text,
    /// Of one of the above, or of what is not known yet.
    List(&'static Type),
    /// `&&` or `||` of other values than booleans, which gives one of them. The code tells only
    /// whether that is truthy.
    Truth,
    /// Not inferred yet.
    Unknown,
}

impl Type {
    /// That of a list of these.
    pub fn list(self) -> Option<Self> {
        let items = &[Self::Bool, Self::Int, Self::Float, Self::Text, Self::Unknown];
        items.iter().find(|&&it| it == self).map(Self::List)
    }

    /// One that holds the values of both.
    pub fn widen(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Truth, _) | (_, Self::Truth) => None,
            (Self::Unknown, ty) | (ty, Self::Unknown) => Some(ty),
            (Self::Int, Self::Float) | (Self::Float, Self::Int) => Some(Self::Float),
            (Self::List(one), Self::List(other)) => one.widen(*other)?.list(),
            _ => (self == other).then_some(self),
        }
    }

    /// With an `int` for what nothing has told.
    pub fn settled(self) -> Self {
        match self {
            Self::Unknown => Self::Int,
            Self::List(Self::Unknown) => Self::List(&Self::Int),
            _ => self,
        }
    }

    /// As `.fsm` spells it.
    pub fn name(self) -> String {
        match self {
            Self::Bool | Self::Truth => "bool".into(),
            Self::Int | Self::Unknown => "int".into(),
            Self::Float => "float".into(),
            Self::Text => "text".into(),
            Self::List(item) => format!("[{}]", item.name()),
        }
    }

    pub fn zero(self) -> &'static str {
        match self {
            Self::Bool | Self::Truth => "false",
            Self::Int | Self::Unknown => "0",
            Self::Float => "0.0",
            Self::Text => "\"\"",
            Self::List(_) => "[]",
        }
    }

    /// What a message calls its values.
    pub fn plural(self) -> &'static str {
        match self {
            Self::Bool | Self::Truth => "booleans",
            Self::Int | Self::Float | Self::Unknown => "numbers",
            Self::Text => "strings",
            Self::List(Self::Bool) => "arrays of booleans",
            Self::List(Self::Int) => "arrays of whole numbers",
            Self::List(Self::Float) => "arrays of fractions",
            Self::List(Self::Text) => "arrays of strings",
            Self::List(_) => "arrays",
        }
    }
}
