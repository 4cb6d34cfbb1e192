//! What the parser learns about a script: a [`Place`] for each byte, and its words and
//! here-documents.

use std::ops::Range;

/// What a byte of a script is to the shell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    /// The parser stopped before it.
    Unread,
    Blank,
    Operator,
    Keyword,
    /// A quotation mark that opens or closes.
    Quote,
    /// A backslash that escapes.
    Escape,
    Escaped,
    /// The syntax of `$name`, `${…}`, `$(…)` and their like.
    Expansion,
    /// The word that ends a here-document, or its last line.
    Delimiter,
    /// Unquoted text of a word.
    Word,
    SingleQuoted,
    DoubleQuoted,
    Comment,
    /// Text of a here-document, which `expands` unless its delimiter is quoted.
    HereDocument {
        expands: bool,
    },
    /// Text in arithmetic, backquotes, `$'…'` or a quoted `${…}`, whose quoting differs between shells.
    Unquotable,
}

/// What a word is for, as far as that changes how it is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// The first word of a command or of a `case` pattern, where a keyword is one.
    First,
    Argument,
    /// An argument of `exec`, where a number before `>` is meant as a file descriptor.
    ArgumentOfExec,
    /// An assignment, the target of a redirection or the subject of `case`.
    Single,
    /// A word between `[[` and `]]`.
    Condition,
    /// The word after `=~`.
    Regex,
}

pub(crate) struct Word {
    pub bytes: Range<usize>,
    pub role: Role,
    /// Whether it has an unquoted `{`, after which bash expands `,` and `..`.
    pub has_brace: bool,
}

pub(crate) struct HereDocument {
    pub body: Range<usize>,
    /// Whether it began with `<<-`.
    pub strips_tabs: bool,
}

pub(crate) struct SyntaxError {
    /// Where the construct that was not understood begins.
    pub at: usize,
    pub message: &'static str,
}

/// A parsed script. What precedes an `error` is read all the same.
#[derive(Default)]
pub(crate) struct Script {
    pub places: Vec<Place>,
    /// In the order of their ends, so an inner word comes before the one that holds it.
    pub words: Vec<Word>,
    pub here_documents: Vec<HereDocument>,
    /// Subscripts and the like, which bash evaluates as arithmetic even after removing quotes.
    pub evaluated: Vec<Range<usize>>,
    pub error: Option<SyntaxError>,
}

impl Script {
    /// The innermost word that holds the byte.
    pub(crate) fn word_at(&self, offset: usize) -> Option<&Word> {
        let ended = self.words.partition_point(|word| word.bytes.end <= offset);
        self.words[ended..].iter().find(|word| word.bytes.start <= offset)
    }
}
