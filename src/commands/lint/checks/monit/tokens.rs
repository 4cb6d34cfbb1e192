//! Splits a monit file into [`Token`]s, as monit 5.2.5 does. That is the version on stemcells.
//!
//! monit ignores case, takes `;`, `,` and parentheses as white space, and drops filler words such as `with`.

use std::sync::LazyLock;

use foldhash::HashMap;

/// Words that monit drops, so that a statement can read like English.
const FILLER: &str = "is as are for on only with within without program programs and has using use the sum \
    than usage was times but of does";

/// Words that monit never takes as text. Other spellings of one word follow it after a `/`.
const KEYWORDS: &str = "if or then failed ssl enable disable set daemon delay logfile syslog facility httpd \
    address clientpemfile allowselfcertification certmd5 pemfile init allow readonly/read-only pidfile idfile \
    statefile path start stop port/portnumber unixsocket/unix type protocol/proto tcp tcpssl udp alert noalert \
    mail-format resource restart/restarts cycles/cycle timeout checksum mailserver every host hostheader system \
    default http apache-status ftp smtp postfix-policy pop imap clamav dns mysql nntp ntp3 ssh dwp ldap2 ldap3 \
    rdate lmtp rsync tns pgsql sip gps radius memcache target maxforward mode active passive manual uid gid \
    request secret loglimit closelimit dnslimit keepalivelimit replylimit requestlimit startlimit waitlimit \
    gracefullimit cleanuplimit memory/mem swap totalmemory/totalmem cpu totalcpu children timestamp changed \
    seconds/second minutes/minute hours/hour days/day sslv2 sslv3 tlsv1 sslauto inodes/inode space \
    permission/perm exec/execute size basedir slots/slot eventqueue matching/match not ignore connection \
    unmonitor action icmp echo send expect expectbuffer cleartext md5 sha1 crypt signature nonexist exist invalid \
    data recovered passed succeeded else mmonit url content pid ppid count reminder instance hostname username \
    password credentials register fsflags/fsflag fips b/byte kb/kilobyte mb/megabyte gb/gigabyte loadavg \
    >/gt/greater </lt/less =/==/eq/equal !=/ne/notequal %/percent include depends/depend check group";

/// What may follow `check`.
pub(super) const SERVICE_KINDS: [&str; 9] =
    ["process", "filesystem", "file", "device", "directory", "host", "system", "fifo", "status"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A keyword, in its first spelling.
    Keyword(&'static str),
    Number,
    Decimal,
    Text,
    Path,
    Mail,
    Url,
    /// The name of a service or of a group.
    Name,
    /// All of `{ … }`.
    Braces,
    /// A character that no statement has, or a quote that is never closed.
    Stray,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    /// Without its quotes.
    pub text: &'a str,
    pub offset: usize,
}

pub(super) fn split(file: &str) -> Vec<Token<'_>> {
    let mut lexer = Lexer { file, offset: 0, tokens: Vec::new() };
    while lexer.skip_blanks() {
        lexer.token();
    }
    lexer.tokens
}

struct Lexer<'a> {
    file: &'a str,
    offset: usize,
    tokens: Vec<Token<'a>>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.file[self.offset..]
    }

    /// Moves on to `rest`, which is an end of the file.
    fn move_to(&mut self, rest: &str) {
        self.offset = self.file.len() - rest.len();
    }

    fn take(&mut self, kind: Kind, length: usize) {
        self.tokens.push(Token { kind, text: &self.rest()[..length], offset: self.offset });
        self.offset += length;
    }

    /// Skips white space and comments. Returns `false` at the end of the file.
    fn skip_blanks(&mut self) -> bool {
        loop {
            let rest = self.rest().trim_start_matches([' ', '\t', '\r', '\n', ';', ',', '(', ')']);
            self.move_to(rest);
            if !rest.starts_with('#') && !rest.starts_with("\\\n") {
                return !rest.is_empty();
            }
            self.offset += rest.find('\n').unwrap_or(rest.len());
        }
    }

    fn token(&mut self) {
        let rest = self.rest();
        let word = word(rest);
        let after = &rest[word.len()..];
        if rest.starts_with(['"', '\'']) {
            self.quoted(if rest[1..].starts_with('/') { Kind::Path } else { Kind::Text });
        } else if let (true, Some(end)) = (rest.starts_with('{'), rest.find('}')) {
            self.take(Kind::Braces, end + 1);
        } else if rest.starts_with('%') {
            self.take(Kind::Keyword("%"), 1);
        } else if word.is_empty() {
            self.take(Kind::Stray, rest.chars().next().map_or(0, char::len_utf8));
        } else if after.starts_with("://") {
            self.take(Kind::Url, rest.find(char::is_whitespace).unwrap_or(rest.len()));
        } else if let Some(domain) = after.strip_prefix('@') {
            self.take(Kind::Mail, word.len() + 1 + self::word(domain).len());
        } else if is_filler(word) {
            self.offset += word.len();
        } else if let Some(keyword) = keyword(word) {
            self.take(Kind::Keyword(keyword), word.len());
            self.after_keyword(keyword);
        } else {
            self.take(classify(word), word.len());
        }
    }

    fn quoted(&mut self, kind: Kind) {
        let rest = self.rest();
        match rest[1..].find(&rest[..1]) {
            Some(length) => {
                self.offset += 1;
                self.take(kind, length);
                self.offset += 1;
            }
            None => self.take(Kind::Stray, 1),
        }
    }

    /// Some keywords change how the text after them is read.
    fn after_keyword(&mut self, keyword: &str) {
        match keyword {
            "start" | "stop" | "exec" => self.command(),
            "group" => self.name(),
            "check" => {
                self.move_to(blank(self.rest()));
                // Only `process` needs a space after it: `check filebeat` is a file called `beat`.
                let next = word(self.rest()).to_ascii_lowercase();
                let fits = |kind: &&str| next == *kind || (*kind != "process" && next.starts_with(kind));
                if let Some(kind) = SERVICE_KINDS.into_iter().find(fits) {
                    self.take(Kind::Keyword(kind), kind.len());
                }
                self.move_to(self.rest().trim_start());
                self.name();
            }
            "depends" => {
                self.move_to(skip_word(blank(self.rest()), "on"));
                loop {
                    self.move_to(self.rest().trim_start_matches([' ', '\t', '\r', '\n', ',']));
                    self.name();
                    if !self.rest().trim_start().starts_with(',') {
                        break;
                    }
                }
            }
            // `cpu usage (user)` and `loadavg (5min)` are each one word.
            "cpu" | "loadavg" => {
                let rest = blank(skip_word(blank(self.rest()), "usage"));
                if let Some((_, after)) = rest.strip_prefix('(').and_then(|inner| inner.split_once(')')) {
                    self.move_to(after);
                }
            }
            _ => {}
        }
    }

    fn name(&mut self) {
        self.move_to(blank(self.rest()));
        if self.rest().starts_with(['"', '\'']) {
            self.quoted(Kind::Name);
        } else if !word(self.rest()).is_empty() {
            self.take(Kind::Name, word(self.rest()).len());
        }
    }

    /// The words of a command in double quotes, if one follows.
    fn command(&mut self) {
        let rest = blank(skip_word(blank(self.rest()), "program"));
        let rest = rest.strip_prefix('=').filter(|rest| rest.starts_with([' ', '\t'])).map_or(rest, blank);
        let Some(inner) = rest.strip_prefix('"') else { return };
        self.move_to(inner);
        loop {
            let rest = self.rest().trim_start();
            self.move_to(rest);
            match rest.chars().next() {
                None => return,
                Some('"') => return self.offset += 1,
                Some('\'') => self.quoted(Kind::Text),
                Some(_) => {
                    let end = rest.find(|character: char| character.is_whitespace() || character == '"');
                    self.take(Kind::Text, end.unwrap_or(rest.len()));
                }
            }
        }
    }
}

/// The word that `text` starts with. It is empty if there is none.
fn word(text: &str) -> &str {
    let ends = |character: char| character <= '!' || "@:{}\"';(),%".contains(character);
    if text.starts_with("!=") { &text[..2] } else { &text[..text.find(ends).unwrap_or(text.len())] }
}

fn blank(text: &str) -> &str {
    text.trim_start_matches([' ', '\t', '\r'])
}

fn skip_word<'a>(text: &'a str, skipped: &str) -> &'a str {
    if word(text).eq_ignore_ascii_case(skipped) { &text[skipped.len()..] } else { text }
}

fn is_filler(word: &str) -> bool {
    static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| FILLER.split(' ').collect());
    WORDS.iter().any(|filler| filler.eq_ignore_ascii_case(word))
}

fn keyword(word: &str) -> Option<&'static str> {
    static BY_SPELLING: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let mut by_spelling = HashMap::default();
        for spellings in KEYWORDS.split(' ') {
            let first = spellings.split('/').next().unwrap_or(spellings);
            by_spelling.extend(spellings.split('/').map(|spelling| (spelling, first)));
        }
        by_spelling
    });
    BY_SPELLING.get(word.to_ascii_lowercase().as_str()).copied()
}

fn classify(word: &str) -> Kind {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match word.split_once('.') {
        _ if word.starts_with('/') => Kind::Path,
        None if is_digits(word) => Kind::Number,
        Some((whole, fraction)) if is_digits(whole) && is_digits(fraction) => Kind::Decimal,
        _ => Kind::Text,
    }
}
