//! A recursive-descent parser of POSIX shell scripts, with bash's additions.
//!
//! It follows every construct that decides where a quote, a substitution or a word ends. It does
//! not match `if` with `fi`, which decides none of that. Where shells disagree, it stops with an error.

use std::ops::Range;

use super::script::{HereDocument, Place, Role, Script, SyntaxError, Word};
use crate::source::limits;

type Parsed<T = ()> = Result<T, SyntaxError>;

const KEYWORDS: [&str; 22] = [
    "!", "[[", "]]", "{", "}", "case", "coproc", "do", "done", "elif", "else", "esac", "fi", "for",
    "function", "if", "in", "select", "then", "time", "until", "while",
];

/// Whether a word has a meaning of its own as the first of a command.
pub(crate) fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(&word)
}

pub(crate) fn parse(text: &str) -> Script {
    let script = Script { places: vec![Place::Unread; text.len()], ..Script::default() };
    let mut parser = Parser {
        text: text.as_bytes(),
        at: 0,
        script,
        pending: Vec::new(),
        depth: 0,
        in_substitution: false,
    };
    parser.script.error = parser.commands(List::Script, 0).err();
    parser.script
}

struct Parser<'a> {
    /// The script, cut off at the end of the here-document that is being read.
    text: &'a [u8],
    at: usize,
    script: Script,
    /// The here-documents whose text starts on the next line.
    pending: Vec<Pending>,
    depth: usize,
    in_substitution: bool,
}

struct Pending {
    delimiter: Vec<u8>,
    expands: bool,
    strips_tabs: bool,
}

/// What a list of commands stands in.
#[derive(Clone, Copy, PartialEq)]
enum List {
    Script,
    Parentheses,
    CaseBranch,
}

/// What ended a list of commands.
#[derive(PartialEq)]
enum End {
    List,
    Esac,
}

/// What the next word of a command can be.
#[derive(Clone, Copy, PartialEq)]
enum Next {
    Keyword,
    /// An assignment or a redirection came first, so a keyword is an ordinary word.
    Command,
    /// The name after `for` or `function`.
    Name,
    Argument(Role),
}

fn error<T>(at: usize, message: &'static str) -> Parsed<T> {
    Err(SyntaxError { at, message })
}

/// Bytes outside ASCII count, so that the placeholder of a template's value can stand for a name.
fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// The length of the `name=`, `name+=` or `name[subscript]=` that a word starts with.
fn assignment_length(word: &[u8]) -> Option<usize> {
    let name = word.iter().take_while(|byte| is_in_name(**byte)).count();
    let ends_at = |at: usize| [&b"="[..], b"+="].into_iter().find(|sign| word[at..].starts_with(sign));
    if word.get(name) != Some(&b'[') {
        return if name == 0 { None } else { Some(name + ends_at(name)?.len()) };
    }
    (name + 1..word.len()).filter(|at| word[at - 1] == b']').find_map(|at| Some(at + ends_at(at)?.len()))
}

impl Parser<'_> {
    fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    fn sees(&self, text: &str) -> bool {
        self.text[self.at..].starts_with(text.as_bytes())
    }

    /// Moves past `length` bytes, and gives them a place.
    fn take(&mut self, length: usize, place: Place) {
        let end = (self.at + length).min(self.text.len());
        self.script.places[self.at..end].fill(place);
        self.at = end;
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool, place: Place) {
        self.take(self.text[self.at..].iter().take_while(|byte| wanted(**byte)).count(), place);
    }

    /// Takes the first of `texts` that comes next, and returns it.
    fn take_one_of<'t>(&mut self, texts: &[&'t str], place: Place) -> Option<&'t str> {
        let found = texts.iter().find(|text| self.sees(text))?;
        self.take(found.len(), place);
        Some(found)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == limits::DEPTH {
            return error(self.at, "it is nested too deeply");
        }
        self.depth += 1;
        let parsed = parse(self)?;
        self.depth -= 1;
        Ok(parsed)
    }

    /// Skips blanks, continued lines and a comment.
    fn blanks(&mut self) {
        while self.take_one_of(&[" ", "\t", "\\\n"], Place::Blank).is_some() {}
        if self.sees("#") {
            self.take_while(|byte| byte != b'\n', Place::Comment);
        }
    }

    fn blank_lines(&mut self) -> Parsed {
        self.blanks();
        while self.sees("\n") {
            self.line_break()?;
            self.blanks();
        }
        Ok(())
    }

    fn line_break(&mut self) -> Parsed {
        self.take(1, Place::Operator);
        for document in std::mem::take(&mut self.pending) {
            self.here_document(&document)?;
        }
        Ok(())
    }

    /// Reads commands up to and with whatever closes the list, which opened at `start`.
    fn commands(&mut self, list: List, start: usize) -> Parsed<End> {
        let mut next = Next::Keyword;
        loop {
            self.blanks();
            let at = self.at;
            match (self.peek(), list) {
                (None, List::Script) => return Ok(End::List),
                (None, List::Parentheses) => return error(start, "a `(` is not closed"),
                (None, List::CaseBranch) => return error(start, "a `case` has no `esac`"),
                (Some(b')'), List::Parentheses) => {
                    self.take(1, Place::Operator);
                    return Ok(End::List);
                }
                (Some(b')'), _) => return error(at, "a `)` closes nothing"),
                (Some(b'\n'), _) => self.line_break()?,
                _ if self.take_one_of(&[";;&", ";;", ";&"], Place::Operator).is_some() => {
                    return match list {
                        List::CaseBranch => Ok(End::List),
                        _ => error(at, "a `;;` is outside `case`"),
                    };
                }
                _ if ["(\\\n", "<\\\n", "<<\\\n", ";\\\n;"].iter().any(|split| self.sees(split)) => {
                    return error(at, "a line is continued inside an operator");
                }
                _ if self.sees("((") => self.arithmetic("((", "))")?,
                (Some(b'('), _) => {
                    self.take(1, Place::Operator);
                    self.nested(|parser| parser.commands(List::Parentheses, at))?;
                }
                _ if self.sees_redirection() => {
                    self.redirection()?;
                    if next == Next::Keyword {
                        next = Next::Command;
                    }
                    continue;
                }
                (Some(b';' | b'&' | b'|'), _) => self.take(1, Place::Operator),
                _ => {
                    match self.command_word(next)? {
                        Some(after) => next = after,
                        None if list == List::CaseBranch => return Ok(End::Esac),
                        None => return error(at, "an `esac` is outside `case`"),
                    }
                    continue;
                }
            }
            next = Next::Keyword;
        }
    }

    /// Reads a word, and all of a `case` or `[[` that it begins. Returns `None` after `esac`.
    fn command_word(&mut self, next: Next) -> Parsed<Option<Next>> {
        let bytes = self.word(match next {
            Next::Keyword | Next::Command => Role::First,
            Next::Name => Role::Argument,
            Next::Argument(role) => role,
        })?;
        match next {
            Next::Name => return Ok(Some(Next::Keyword)),
            Next::Argument(_) => return Ok(Some(next)),
            Next::Keyword | Next::Command => {}
        }
        let word = String::from_utf8_lossy(&self.text[bytes.clone()]).replace("\\\n", "");
        if assignment_length(word.as_bytes()).is_some() {
            if let Some(assignment) = self.script.words.last_mut() {
                assignment.role = Role::Single;
            }
            return Ok(Some(Next::Command));
        }
        if next == Next::Command || !is_keyword(&word) {
            return Ok(Some(match word.as_str() {
                "exec" => Next::Argument(Role::ArgumentOfExec),
                // The option of the keyword `time`.
                "-p" => next,
                _ => Next::Argument(Role::Argument),
            }));
        }
        self.script.places[bytes.clone()].fill(Place::Keyword);
        match word.as_str() {
            "esac" => return Ok(None),
            "for" | "select" | "function" => return Ok(Some(Next::Name)),
            "in" => return Ok(Some(Next::Argument(Role::Argument))),
            "coproc" if self.in_substitution => return error(bytes.start, "a `coproc` is inside `$(…)`"),
            "case" => self.nested(|parser| parser.case(bytes.start))?,
            "[[" => self.condition(bytes.start)?,
            _ => {}
        }
        Ok(Some(Next::Keyword))
    }

    /// Marks a word as a keyword if it is this one.
    fn is(&mut self, word: &Range<usize>, keyword: &str) -> bool {
        let found = &self.text[word.clone()] == keyword.as_bytes();
        if found {
            self.script.places[word.clone()].fill(Place::Keyword);
        }
        found
    }

    fn case(&mut self, start: usize) -> Parsed {
        self.blanks();
        self.word(Role::Single)?;
        self.blank_lines()?;
        let word = self.word(Role::Argument)?;
        if !self.is(&word, "in") {
            return error(start, "a `case` has no `in`");
        }
        loop {
            self.blank_lines()?;
            let mut may_end = self.take_one_of(&["("], Place::Operator).is_none();
            loop {
                self.blanks();
                let pattern = self.word(Role::First)?;
                if std::mem::take(&mut may_end) && self.is(&pattern, "esac") {
                    return Ok(());
                }
                self.blanks();
                match self.take_one_of(&["|", ")"], Place::Operator) {
                    Some("|") => {}
                    Some(_) => break,
                    None => return error(pattern.start, "a pattern of `case` has no `)`"),
                }
            }
            if self.commands(List::CaseBranch, start)? == End::Esac {
                return Ok(());
            }
        }
    }

    /// What follows `[[`, where parentheses and `<` are operators of the condition.
    fn condition(&mut self, start: usize) -> Parsed {
        let (mut role, mut compares_numbers) = (Role::Condition, false);
        loop {
            self.blank_lines()?;
            if self.peek().is_none() {
                return error(start, "a `[[` is not closed");
            }
            if role != Role::Regex
                && self.take_one_of(&["(", ")", "<", ">", "&", "|"], Place::Operator).is_some()
            {
                continue;
            }
            let word = self.word(role)?;
            if self.is(&word, "]]") {
                if compares_numbers {
                    self.script.evaluated.push(start..self.at);
                }
                return Ok(());
            }
            let word = &self.text[word];
            compares_numbers |= matches!(word, b"-eq" | b"-ne" | b"-lt" | b"-le" | b"-gt" | b"-ge" | b"-v");
            role = if word == b"=~" { Role::Regex } else { Role::Condition };
        }
    }

    fn sees_redirection(&self) -> bool {
        (self.sees("<") || self.sees(">") || self.sees("&>")) && !self.sees("<(") && !self.sees(">(")
    }

    fn redirection(&mut self) -> Parsed {
        let operators = ["<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>", ">&", ">|", ">"];
        let operator = self.take_one_of(&operators, Place::Operator);
        self.blanks();
        let target = self.word(Role::Single)?;
        if !matches!(operator, Some("<<" | "<<-")) {
            return Ok(());
        }
        let places = &mut self.script.places[target.clone()];
        let is_quoting = |place: &Place| matches!(place, Place::Quote | Place::Escape);
        if places.contains(&Place::Expansion) && places.iter().any(is_quoting) {
            return error(target.start, "the delimiter of a here-document has both `$` and quotes");
        }
        let delimiter: Vec<u8> = (self.text[target.clone()].iter().zip(places.iter()))
            .filter(|(_, place)| !is_quoting(place))
            .map(|(byte, _)| *byte)
            .collect();
        places.fill(Place::Delimiter);
        let expands = delimiter.len() == target.len();
        self.pending.push(Pending { delimiter, expands, strips_tabs: operator == Some("<<-") });
        Ok(())
    }

    fn here_document(&mut self, document: &Pending) -> Parsed {
        let (whole, last_line) = (self.text, self.last_line_of(document)?);
        let (body, place) = (self.at..last_line.start, Place::HereDocument { expands: document.expands });
        self.script
            .here_documents
            .push(HereDocument { body: body.clone(), strips_tabs: document.strips_tabs });
        if document.expands {
            self.text = &whole[..body.end];
            while self.peek().is_some() {
                self.quoted_part(place, b"\\$`\n")?;
            }
            self.text = whole;
        } else {
            self.take(body.len(), place);
        }
        self.take(last_line.len(), Place::Delimiter);
        Ok(())
    }

    /// The line that ends a here-document, with its line break. It is empty if the script ends first.
    fn last_line_of(&self, document: &Pending) -> Parsed<Range<usize>> {
        let (mut start, mut continued) = (self.at, Vec::new());
        let mut is_continued = false;
        for whole in self.text[self.at..].split_inclusive(|byte| *byte == b'\n') {
            let line = whole.strip_suffix(b"\n").unwrap_or(whole);
            let tabs = line.iter().take_while(|byte| document.strips_tabs && **byte == b'\t').count();
            let line = &line[tabs..];
            let backslashes = line.iter().rev().take_while(|byte| **byte == b'\\').count();
            if document.expands && backslashes % 2 == 1 {
                continued.extend(&line[..line.len() - 1]);
                is_continued = true;
            } else if std::mem::take(&mut is_continued) {
                if [&std::mem::take(&mut continued), line].concat() == document.delimiter {
                    return error(start, "shells disagree on whether a continued line ends a here-document");
                }
            } else if line == document.delimiter {
                return Ok(start..start + whole.len());
            } else if self.in_substitution && line.starts_with(&document.delimiter) && line.contains(&b')') {
                return error(start, "shells disagree on whether a line with `)` ends a here-document");
            }
            start += whole.len();
        }
        Ok(start..start)
    }

    fn word(&mut self, role: Role) -> Parsed<Range<usize>> {
        let (start, mut has_brace) = (self.at, false);
        while let Some(byte) = self.peek() {
            let so_far = &self.text[start..self.at];
            match byte {
                b'(' if role == Role::Regex => self.nested(Self::group)?,
                b'(' if so_far != b"!" && so_far.last().is_some_and(|last| b"?*+@!".contains(last)) => {
                    self.nested(Self::group)?;
                }
                b'(' if assignment_length(so_far) == Some(so_far.len()) => self.nested(Self::array)?,
                b'|' if role == Role::Regex => self.take(1, Place::Word),
                b'<' | b'>' if self.text.get(self.at + 1) == Some(&b'(') => self.substitution()?,
                b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>' => break,
                _ => {
                    has_brace |= byte == b'{';
                    self.unquoted_part()?;
                }
            }
        }
        if self.at == start {
            return error(start, "a word is missing");
        }
        if let Some(length) = assignment_length(&self.text[start..self.at])
            && self.text[start..start + length].contains(&b'[')
        {
            self.script.evaluated.push(start..start + length);
        }
        self.script.words.push(Word { bytes: start..self.at, role, has_brace });
        Ok(start..self.at)
    }

    /// The parentheses of a pattern such as `@(a|b)`, or of a regular expression.
    fn group(&mut self) -> Parsed {
        let start = self.at;
        self.take(1, Place::Operator);
        while self.take_one_of(&[")"], Place::Operator).is_none() {
            match self.peek() {
                None => return error(start, "a `(` is not closed"),
                Some(b'(') => self.nested(Self::group)?,
                Some(_) => self.unquoted_part()?,
            }
        }
        Ok(())
    }

    /// The parentheses of `name=(a b)`.
    fn array(&mut self) -> Parsed {
        let start = self.at;
        self.take(1, Place::Operator);
        loop {
            self.blank_lines()?;
            if self.peek().is_none() {
                return error(start, "a `(` is not closed");
            }
            if self.take_one_of(&[")"], Place::Operator).is_some() {
                return Ok(());
            }
            self.word(Role::Argument)?;
        }
    }

    /// Reads some text, a quoted text or an expansion outside quotes.
    fn unquoted_part(&mut self) -> Parsed {
        match self.peek() {
            Some(b'\\') => self.escape(),
            Some(b'\'') => self.single_quoted(Place::SingleQuoted)?,
            Some(b'"') => self.double_quoted(Place::DoubleQuoted)?,
            Some(b'`') => self.unquotable(1, b'`', "a backquote is not closed")?,
            _ if self.sees("$'") => self.unquotable(2, b'\'', "a `$'` is not closed")?,
            _ if self.sees("$\"") => self.take(1, Place::Expansion),
            Some(b'$') => self.dollar(Place::Word)?,
            _ => self.ordinary_text(Place::Word),
        }
        Ok(())
    }

    /// Takes a byte, and the letters and digits after it.
    fn ordinary_text(&mut self, place: Place) {
        self.take(1, place);
        self.take_while(is_in_name, place);
    }

    /// Reads some text or an expansion, where a backslash escapes only the `escapable`.
    fn quoted_part(&mut self, place: Place, escapable: &[u8]) -> Parsed {
        match self.text[self.at..] {
            [b'\\', next, ..] if escapable.contains(&next) => self.escape(),
            [b'`', ..] => self.unquotable(1, b'`', "a backquote is not closed")?,
            [b'$', ..] => self.dollar(place)?,
            _ => self.ordinary_text(place),
        }
        Ok(())
    }

    fn escape(&mut self) {
        self.take(1, Place::Escape);
        self.take(1, Place::Escaped);
    }

    fn single_quoted(&mut self, place: Place) -> Parsed {
        let start = self.at;
        self.take(1, Place::Quote);
        self.take_while(|byte| byte != b'\'', place);
        match self.take_one_of(&["'"], Place::Quote) {
            Some(_) => Ok(()),
            None => error(start, "a `'` is not closed"),
        }
    }

    fn double_quoted(&mut self, place: Place) -> Parsed {
        let start = self.at;
        self.take(1, Place::Quote);
        while self.take_one_of(&["\""], Place::Quote).is_none() {
            if self.peek().is_none() {
                return error(start, "a `\"` is not closed");
            }
            self.quoted_part(place, b"\\$`\"\n")?;
        }
        Ok(())
    }

    /// Backquotes or `$'…'`. Both end at the first `closer` that has no backslash.
    fn unquotable(&mut self, opener_length: usize, closer: u8, unclosed: &'static str) -> Parsed {
        let start = self.at;
        self.take(opener_length, Place::Expansion);
        loop {
            match self.peek() {
                None => return error(start, unclosed),
                Some(b'\\') => self.escape(),
                Some(byte) if byte == closer => break,
                Some(_) => self.take(1, Place::Unquotable),
            }
        }
        self.take(1, Place::Expansion);
        Ok(())
    }

    /// Reads what starts with `$`, in text that has the given place.
    fn dollar(&mut self, place: Place) -> Parsed {
        match self.text[self.at + 1..] {
            [b'(', b'(', ..] => self.arithmetic("$((", "))")?,
            [b'\\', b'\n', ..] | [b'(', b'\\', b'\n', b'(', ..] => {
                return error(self.at, "a line is continued inside an operator");
            }
            [b'(', ..] => self.substitution()?,
            [b'[', ..] => self.arithmetic("$[", "]")?,
            [b'{', ..] => self.nested(|parser| parser.parameter(place != Place::Word))?,
            [first, ..] if first.is_ascii_alphabetic() || first == b'_' => {
                self.take(1, Place::Expansion);
                self.take_while(|byte| byte.is_ascii() && is_in_name(byte), Place::Expansion);
                while self.sees("\\\n") {
                    self.take(2, Place::Expansion);
                    self.take_while(|byte| byte.is_ascii() && is_in_name(byte), Place::Expansion);
                }
            }
            [b'0'..=b'9' | b'@' | b'*' | b'#' | b'?' | b'-' | b'$' | b'!', ..] => {
                self.take(2, Place::Expansion)
            }
            _ => self.take(1, place),
        }
        Ok(())
    }

    /// `$(…)`, `<(…)` or `>(…)`.
    fn substitution(&mut self) -> Parsed {
        let start = self.at;
        self.take(2, Place::Expansion);
        let outer_pending = std::mem::take(&mut self.pending);
        let was_in_substitution = std::mem::replace(&mut self.in_substitution, true);
        self.nested(|parser| parser.commands(List::Parentheses, start))?;
        self.in_substitution = was_in_substitution;
        match std::mem::replace(&mut self.pending, outer_pending).is_empty() {
            true => Ok(()),
            false => error(start, "a here-document begins inside `$(…)` and has its text outside"),
        }
    }

    fn arithmetic(&mut self, opener: &str, closer: &str) -> Parsed {
        let start = self.at;
        let (open, close) = if closer == "]" { (b'[', b']') } else { (b'(', b')') };
        self.take(opener.len(), Place::Expansion);
        let mut depth = 0_usize;
        loop {
            match self.peek() {
                None => return error(start, "arithmetic is not closed"),
                Some(byte) if byte == close && depth == 0 => break,
                Some(byte) if byte == close => depth -= 1,
                Some(byte) if byte == open => depth += 1,
                Some(_) => {}
            }
            self.nested(|parser| parser.quoted_part(Place::Unquotable, b"\\$`\"\n"))?;
        }
        match self.take_one_of(&[closer], Place::Expansion) {
            Some(_) => Ok(()),
            None => error(start, "shells disagree on a `((` that is not arithmetic; write `( (`"),
        }
    }

    /// `${…}`.
    fn parameter(&mut self, quoted: bool) -> Parsed {
        let start = self.at;
        self.take(2, Place::Expansion);
        if matches!(self.peek(), Some(b' ' | b'\t' | b'\n' | b'|')) {
            return error(start, "a `${` has no name");
        }
        self.take_one_of(&["#", "!"], Place::Expansion);
        if self.take_one_of(&["@", "*", "#", "?", "-", "$", "!"], Place::Expansion).is_none() {
            self.take_while(is_in_name, Place::Unquotable);
        }
        if self.sees("[") {
            let subscript = self.at;
            self.parameter_text(quoted, b"]}", true)?;
            self.take_one_of(&["]"], Place::Expansion);
            self.script.evaluated.push(subscript..self.at);
        }
        let defaults = [":-", ":=", ":?", ":+", "-", "=", "?", "+"];
        let is_default = self.take_one_of(&defaults, Place::Expansion).is_some();
        let others = [":", "//", "/", "##", "#", "%%", "%"];
        let operator = if is_default { None } else { self.take_one_of(&others, Place::Expansion) };
        if matches!(operator, Some("/" | "//")) {
            self.parameter_text(quoted, b"/}", true)?;
            self.take_one_of(&["/"], Place::Expansion);
        }
        let text = self.at;
        self.parameter_text(quoted, b"}", !is_default)?;
        if operator == Some(":") {
            self.script.evaluated.push(text..self.at);
        }
        match self.take_one_of(&["}"], Place::Expansion) {
            Some(_) => Ok(()),
            None => error(start, "a `${` is not closed"),
        }
    }

    /// Text inside `${…}`, up to one of the `ends`. In a pattern, `'` quotes even inside `"`.
    fn parameter_text(&mut self, quoted: bool, ends: &[u8], is_pattern: bool) -> Parsed {
        let mut open_apostrophe = None;
        while let Some(byte) = self.peek() {
            if let Some(at) = open_apostrophe
                && (byte == b'"' || ends.contains(&byte))
            {
                return error(at, "shells disagree on a `'` inside \"${…}\"");
            }
            match byte {
                _ if ends.contains(&byte) => break,
                _ if !quoted => self.unquoted_part()?,
                b'\\' => self.escape(),
                b'"' => self.double_quoted(Place::Unquotable)?,
                b'\'' if is_pattern => self.single_quoted(Place::Unquotable)?,
                b'\'' => {
                    open_apostrophe = open_apostrophe.xor(Some(self.at));
                    self.take(1, Place::Unquotable);
                }
                _ if is_pattern && self.sees("$'") => self.unquotable(2, b'\'', "a `$'` is not closed")?,
                _ => self.quoted_part(Place::Unquotable, b"")?,
            }
        }
        Ok(())
    }
}
