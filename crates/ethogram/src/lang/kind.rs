//! The kinds of token and of node, in one enum because the tree stores both as one number.
//!
//! The lexer marks every word that could be a keyword. Where the parser finds that one is a name,
//! the tree holds it as a [`Kind::Word`].

use logos::Logos;

macro_rules! kinds {
    (
        tokens { $($(#[$attribute:meta])* $token:ident,)* }
        signs { $($sign:ident $sign_text:tt)* }
        keywords { $($keyword:ident $keyword_text:tt)* }
        nodes { $($(#[$note:meta])* $node:ident,)* }
    ) => {
        #[derive(Logos, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Kind {
            $($(#[$attribute])* $token,)*
            $(#[token($sign_text)] $sign,)*
            $($keyword,)*
            $($(#[$note])* $node,)*
        }

        impl Kind {
            /// Each kind at the index of its number.
            pub const ALL: &[Self] =
                &[$(Self::$token,)* $(Self::$sign,)* $(Self::$keyword,)* $(Self::$node,)*];

            pub fn of_word(word: &str) -> Self {
                match word {
                    $($keyword_text => Self::$keyword,)*
                    _ => Self::Word,
                }
            }

            pub fn is_keyword(self) -> bool {
                matches!(self, $(Self::$keyword)|*)
            }

            /// How a sign or a keyword is written. Empty for any other kind.
            pub fn spelling(self) -> &'static str {
                match self {
                    $(Self::$sign => $sign_text,)*
                    $(Self::$keyword => $keyword_text,)*
                    _ => "",
                }
            }
        }
    };
}

kinds! {
    tokens {
        #[regex(r"[\p{White_Space}\u{feff}&&[^\n]]+")]
        Space,
        #[token("\n")]
        LineEnd,
        #[regex(r"//[^\n]*", allow_greedy = true)]
        Comment,
        #[regex(r"[\p{XID_Start}_]\p{XID_Continue}*")]
        Word,
        /// With its unit, or whatever letters stand in the place of one.
        #[regex(r"[0-9][0-9_]*(\.[0-9][0-9_]*)?([eE][+-][0-9])?[0-9A-Za-z_µμ]*")]
        Number,
        /// A quoted name, or a text with no expression in it. The lexer finds its end.
        #[token("\"")]
        Quoted,
        /// `"..{`
        TextStart,
        /// `}..{`
        TextMiddle,
        /// `}.."`
        TextEnd,
        /// The `*` of `allow`, which unlike the operator may end a line.
        Any,
        /// Text that has been reported as a mistake.
        Unknown,
        End,
    }
    // The signs from `:` on continue a line, and those from `=` on assign.
    signs {
        OpenParen "(" CloseParen ")" OpenSquare "[" CloseSquare "]" OpenBrace "{" CloseBrace "}"
        Comma "," Semicolon ";" Dot "." Colon ":" DotDot ".." Arrow "->" FatArrow "=>" Bang "!"
        Plus "+" Minus "-" Star "*" Slash "/" Percent "%"
        Ampersand "&" Bar "|" Caret "^" ShiftLeft "<<" ShiftRight ">>" And "&&" Or "||"
        Equal "==" NotEqual "!=" Less "<" LessOrEqual "<=" Greater ">" GreaterOrEqual ">="
        Assign "=" PlusAssign "+=" MinusAssign "-=" StarAssign "*=" SlashAssign "/="
        PercentAssign "%=" AmpersandAssign "&=" BarAssign "|=" CaretAssign "^="
        ShiftLeftAssign "<<=" ShiftRightAssign ">>="
    }
    keywords {
        Action "action" Advance "advance" After "after" All "all" Allow "allow" Always "always"
        At "at" Await "await" Best "best" Blocks "blocks" Break "break" Broadcast "broadcast"
        By "by" Called "called" Cancel "cancel" Choose "choose" Clear "clear" Const "const"
        Continue "continue" Deep "deep" Defer "defer" Despawn "despawn" Drought "drought"
        Else "else" Enter "enter" Enum "enum" Event "event" Every "every" Except "except"
        Exit "exit" Expect "expect" Extend "extend" Extends "extends" Extern "extern" False "false"
        Final "final" Finish "finish" Fn "fn" For "for" Force "force" Given "given" Goto "goto"
        Group "group" History "history" Hold "hold" If "if" Import "import" In "in"
        Initial "initial" Jump "jump" KeepTime "keep_time" Label "label" Labels "labels" Let "let"
        Log "log" Loop "loop" Machine "machine" Match "match" Nobody "none" Observe "observe"
        On "on" Override "override" Parallel "parallel" Pause "pause" Pop "pop" Public "public"
        Push "push" Queue "queue" Race "race" Raise "raise" Rate "rate" Record "record"
        Repeat "repeat" Restart "restart" Resume "resume" Return "return" Run "run" Send "send"
        Shared "shared" Spawn "spawn" Stack "stack" State "state" Stop "stop" Streak "streak"
        Template "template" Test "test" Tick "tick" Ticks "ticks" To "to" True "true" Until "until"
        Update "update" Urgent "urgent" Var "var" Wait "wait" Waits "waits" Was "was" When "when"
        While "while"
    }
    // The nodes from `Literal` on are expressions.
    nodes {
        File,
        /// An item of a file, machine or state. Its first token says which.
        Declaration,
        /// Its first token says which, unless it is an expression or an assignment.
        Statement,
        /// Braces and all that is between them.
        Body,
        Name,
        /// A list of names, or `*`.
        Names,
        /// `was "Old"`
        FormerNames,
        /// `: type` or `-> type`. Those inside a list's or a map's are its children.
        Type,
        /// `public`, `override` or `extend`. In a node, it is not its declaration's first token.
        Prefix,
        /// `extends Machine`
        Base,
        /// `= Template(name: value)`
        Use,
        /// The names before the `=>` in a method's brackets.
        Bindings,
        Parameter,
        Variant,
        Pattern,
        Message,
        /// `if C`, `streak N`, `drought N`, `to A`, `for A` or `by A`
        Clause,
        Time,
        Target,
        Destination,
        Arm,
        /// `name: value` in a `spawn`, a record or a use
        Setting,
        /// Marks its parent as half read, and holds any text that was skipped.
        Error,
        Literal,
        Text,
        /// A list, or with colons a map.
        Collection,
        Reference,
        Parenthesized,
        Member,
        Index,
        Unary,
        Chain,
        Call,
        Method,
        Awaited,
        Conditional,
        Matched,
        /// `called f(..)`
        WasCalled,
        /// `in(State)`
        InState,
        /// `agent in State`
        AgentInState,
        Spawned,
    }
}

/// How tightly `==` and its kin bind. Alone among the operators, they do not chain.
pub(super) const COMPARISON: u8 = 3;

impl Kind {
    pub fn is_trivia(self) -> bool {
        matches!(self, Self::Space | Self::LineEnd | Self::Comment)
    }

    pub fn is_word(self) -> bool {
        self == Self::Word || self.is_keyword()
    }

    pub fn starts_name(self) -> bool {
        self.is_word() || matches!(self, Self::Quoted | Self::TextStart)
    }

    /// Whether the word has its own meaning wherever an expression may stand.
    pub fn is_reserved(self) -> bool {
        matches!(self, Self::If | Self::Else | Self::True | Self::False | Self::Nobody)
    }

    /// Whether the token can only begin something new when it comes after a name or a value.
    pub fn cannot_follow_name(self) -> bool {
        use Kind::*;
        let joins =
            matches!(self, After | At | Drought | For | If | In | Streak | Tick | Ticks | To | Was);
        self == Number || self.starts_name() && !joins
    }

    pub fn ends_item(self) -> bool {
        matches!(self, Self::LineEnd | Self::Semicolon | Self::CloseBrace | Self::End)
    }

    /// Whether a line that ends in this token goes on.
    pub fn continues_line(self) -> bool {
        (Self::Colon..=Self::ShiftRightAssign).contains(&self)
            || matches!(self, Self::Comma | Self::OpenParen | Self::OpenSquare)
    }

    pub fn is_assignment(self) -> bool {
        (Self::Assign..=Self::ShiftRightAssign).contains(&self)
    }

    pub fn is_expression(self) -> bool {
        self >= Self::Literal
    }

    /// How tightly a binary operator binds.
    pub fn precedence(self) -> Option<u8> {
        use Kind::*;
        Some(match self {
            Or => 1,
            And => 2,
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => COMPARISON,
            Bar => 4,
            Caret => 5,
            Ampersand => 6,
            ShiftLeft | ShiftRight => 7,
            Plus | Minus => 8,
            Star | Slash | Percent => 9,
            _ => return None,
        })
    }
}
