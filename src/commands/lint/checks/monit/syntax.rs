//! Parses a monit file into its [`Service`]s, or finds the first place where monit 5.2.5 would refuse it.
//!
//! `set` and `include` statements belong to the stemcell's own file. They are skipped, not checked.

use super::tokens::{self, Kind, Token};
use crate::diagnostic::list;

/// A part of the file, and the byte at which it starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'a> {
    pub text: &'a str,
    pub offset: usize,
}

/// One `check` statement.
#[derive(Debug)]
pub(crate) struct Service<'a> {
    pub name: Word<'a>,
    pub pidfile: Option<Word<'a>>,
    pub depends_on: Vec<Word<'a>>,
    /// The words of each command that it starts, stops or executes.
    pub commands: Vec<Vec<Word<'a>>>,
}

#[derive(Debug)]
pub(crate) struct SyntaxError<'a> {
    /// Its text is empty if the file ends too early.
    pub found: Word<'a>,
    pub expected: String,
}

type Parsed<'a, T = ()> = Result<T, SyntaxError<'a>>;

const STATEMENTS: &[&str] = &["check", "set", "include"];
const OPERATORS: &[&str] = &[">", "<", "=", "!=", "changed"];
const PROTOCOLS: &[&str] = &[
    "default",
    "dns",
    "dwp",
    "ftp",
    "imap",
    "clamav",
    "ldap2",
    "ldap3",
    "mysql",
    "nntp",
    "ntp3",
    "postfix-policy",
    "pop",
    "smtp",
    "ssh",
    "rdate",
    "rsync",
    "tns",
    "pgsql",
    "lmtp",
    "gps",
    "memcache",
];

pub(crate) fn parse(file: &str) -> Parsed<'_, Vec<Service<'_>>> {
    let mut parser = Parser { tokens: tokens::split(file), position: 0, end: file.trim_end().len() };
    let mut services = Vec::new();
    while parser.peek().is_some() {
        if parser.expect_one(STATEMENTS)? == "check" {
            services.push(parser.service()?);
        } else {
            while !parser.is_between_statements() {
                parser.position += 1;
            }
        }
    }
    Ok(services)
}

/// The tests that may follow `if` in a kind of service, by their first keyword after `failed` or `changed`.
fn tests_of(kind: &str) -> &'static [&'static str] {
    match kind {
        "process" => &[
            "host",
            "port",
            "url",
            "unixsocket",
            "pid",
            "ppid",
            "cpu",
            "totalcpu",
            "memory",
            "totalmemory",
            "children",
            "loadavg",
        ],
        "file" => &["timestamp", "permission", "uid", "gid", "checksum", "md5", "sha1", "size", "matching"],
        "filesystem" | "device" => &["permission", "uid", "gid", "inodes", "space", "fsflags"],
        "directory" | "fifo" => &["timestamp", "permission", "uid", "gid"],
        "host" => &["host", "port", "url", "icmp"],
        "system" => &["loadavg", "memory", "totalmemory", "swap", "cpu"],
        _ => &[],
    }
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    position: usize,
    /// Where the file's text ends.
    end: usize,
}

impl<'a> Parser<'a> {
    fn service(&mut self) -> Parsed<'a, Service<'a>> {
        let kind = self.eat_one(&tokens::SERVICE_KINDS).unwrap_or("process");
        let name = self.value(&[Kind::Name], "a name")?;
        let mut service = Service { name, pidfile: None, depends_on: Vec::new(), commands: Vec::new() };
        match kind {
            "system" => {}
            "host" => self.setting("address", Kind::Text)?,
            "process" if self.eat("matching") => self.text_or_path()?,
            "process" if self.eat("path") => self.expect_value(Kind::Path)?,
            "process" => {
                self.expect("pidfile")?;
                service.pidfile = Some(self.value(&[Kind::Path], "an absolute path")?);
            }
            _ => self.setting("path", Kind::Path)?,
        }
        while !self.is_between_statements() {
            self.option(kind, &mut service)?;
        }
        Ok(service)
    }

    fn option(&mut self, kind: &str, service: &mut Service<'a>) -> Parsed<'a> {
        if kind == "file" && self.eat("ignore") {
            self.eat("not");
            self.expect("matching")?;
            return self.text_or_path();
        }
        let options = ["start", "stop", "group", "depends", "if", "mode", "every", "alert", "noalert"];
        match self.expect_one(&options)? {
            "start" | "stop" => {
                self.command(service)?;
                self.timeout()?;
            }
            "group" => self.expect_value(Kind::Name)?,
            "depends" => {
                service.depends_on.push(self.value(&[Kind::Name], "a name")?);
                while let Some(name) = self.eat_value(&[Kind::Name]) {
                    service.depends_on.push(name);
                }
            }
            "if" => self.test(kind, service)?,
            "mode" => _ = self.expect_one(&["active", "passive", "manual"])?,
            "every" => self.quantity("cycles")?,
            _ => self.recipient()?,
        }
        Ok(())
    }

    fn command(&mut self, service: &mut Service<'a>) -> Parsed<'a> {
        let mut words = vec![self.value(&[Kind::Text, Kind::Path], "a command in double quotes")?];
        while let Some(word) = self.eat_value(&[Kind::Text, Kind::Path]) {
            words.push(word);
        }
        service.commands.push(words);
        while self.eat_one(&["uid", "gid"]).is_some() {
            self.value(&[Kind::Text, Kind::Number], "a name or a number")?;
        }
        Ok(())
    }

    fn recipient(&mut self) -> Parsed<'a> {
        self.expect_value(Kind::Mail)?;
        self.eat("not");
        self.eat_value(&[Kind::Braces]);
        self.optional_setting("mail-format", Kind::Braces)?;
        if self.optional_setting("reminder", Kind::Number)? {
            self.eat("cycles");
        }
        Ok(())
    }

    /// All that follows `if`.
    fn test(&mut self, kind: &str, service: &mut Service<'a>) -> Parsed<'a> {
        if self.eat_value(&[Kind::Number]).is_some() {
            self.expect("restart")?;
            self.quantity("cycles")?;
            self.expect("then")?;
            return if self.eat("timeout") { Ok(()) } else { self.action(service) };
        }
        self.condition(tests_of(kind))?;
        self.consequence(service)?;
        if self.eat("else") {
            self.expect("if")?;
            self.expect_one(&["recovered", "passed", "succeeded"])?;
            self.consequence(service)?;
        }
        Ok(())
    }

    fn condition(&mut self, allowed: &[&'static str]) -> Parsed<'a> {
        let only = |these: &[&'static str]| -> Vec<&'static str> {
            these.iter().copied().filter(|test| allowed.contains(test)).collect()
        };
        if self.eat("failed") {
            let tests = [
                "host",
                "port",
                "url",
                "unixsocket",
                "icmp",
                "permission",
                "uid",
                "gid",
                "checksum",
                "md5",
                "sha1",
            ];
            let test = self.expect_one(&only(&tests))?;
            return self.failure(test);
        }
        if self.eat("changed") {
            let tests = ["pid", "ppid", "timestamp", "size", "fsflags", "checksum", "md5", "sha1"];
            if matches!(self.expect_one(&only(&tests))?, "md5" | "sha1") {
                self.expect("checksum")?;
            }
            return Ok(());
        }
        let is_negated = self.eat("not");
        if allowed.contains(&"matching") && self.eat("matching") {
            return self.text_or_path();
        }
        if is_negated {
            return self.expect("exist");
        }
        let measures = only(&[
            "memory",
            "totalmemory",
            "cpu",
            "totalcpu",
            "children",
            "loadavg",
            "swap",
            "timestamp",
            "size",
            "inodes",
            "space",
        ]);
        let mut measure = Some(self.expect_one(&[&["failed", "changed"], &measures[..]].concat())?);
        while let Some(measured) = measure {
            self.limit(measured)?;
            measure = self.eat_one(&measures);
        }
        Ok(())
    }

    /// What follows a measure, such as `> 100 MB`.
    fn limit(&mut self, measure: &str) -> Parsed<'a> {
        self.eat_one(OPERATORS);
        self.value(&[Kind::Number, Kind::Decimal], "a number, with a space on each side")?;
        match measure {
            "cpu" | "totalcpu" => self.expect("%")?,
            "timestamp" => _ = self.eat_one(&["seconds", "minutes", "hours", "days"]),
            "children" | "loadavg" => {}
            _ => _ = self.eat_one(&["%", "b", "kb", "mb", "gb"]),
        }
        Ok(())
    }

    /// What follows `if failed TEST`.
    fn failure(&mut self, test: &str) -> Parsed<'a> {
        match test {
            "permission" => return self.expect_value(Kind::Number),
            "uid" | "gid" => return self.value(&[Kind::Text, Kind::Number], "a name or a number").map(drop),
            "checksum" | "md5" | "sha1" => {
                if test != "checksum" {
                    self.expect("checksum")?;
                }
                return self.optional_setting("expect", Kind::Text).map(drop);
            }
            "url" => {
                self.expect_value(Kind::Url)?;
                if self.eat("content") {
                    self.expect_one(&["=", "!="])?;
                    self.expect_value(Kind::Text)?;
                }
            }
            "icmp" => {
                self.expect("type")?;
                self.expect("echo")?;
                self.optional_setting("count", Kind::Number)?;
            }
            _ => {
                if test == "host" {
                    self.expect_value(Kind::Text)?;
                    self.expect("port")?;
                }
                self.expect_value(if test == "unixsocket" { Kind::Path } else { Kind::Number })?;
                self.connection()?;
            }
        }
        self.timeout()
    }

    fn connection(&mut self) -> Parsed<'a> {
        if self.eat("type") && self.expect_one(&["tcp", "tcpssl", "udp"])? == "tcpssl" {
            self.eat_one(&["sslv2", "sslv3", "tlsv1", "sslauto"]);
            self.optional_setting("certmd5", Kind::Text)?;
        }
        if !self.eat("protocol") {
            while self.eat_one(&["send", "expect"]).is_some() {
                self.expect_value(Kind::Text)?;
            }
            return Ok(());
        }
        match self.expect_one(&[&["http", "sip", "radius", "apache-status"], PROTOCOLS].concat())? {
            "http" if self.optional_setting("request", Kind::Path)? => {
                self.optional_setting("checksum", Kind::Text)?;
                self.optional_setting("hostheader", Kind::Text)?;
            }
            "sip" => {
                if self.eat("target") {
                    self.value(&[Kind::Mail, Kind::Text], "an address")?;
                }
                self.optional_setting("maxforward", Kind::Number)?;
            }
            "radius" => self.setting("secret", Kind::Text)?,
            "apache-status" => {
                while self.eat_keyword(|keyword| keyword.ends_with("limit")).is_some() {
                    self.eat_one(OPERATORS);
                    self.quantity("%")?;
                    self.eat("or");
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// `for 3 cycles then restart`.
    fn consequence(&mut self, service: &mut Service<'a>) -> Parsed<'a> {
        if self.eat_value(&[Kind::Number]).is_some() {
            self.eat_value(&[Kind::Number]);
            self.expect("cycles")?;
        }
        self.expect("then")?;
        self.action(service)
    }

    fn action(&mut self, service: &mut Service<'a>) -> Parsed<'a> {
        match self.expect_one(&["restart", "alert", "exec", "start", "stop", "unmonitor"])? {
            "exec" => self.command(service),
            _ => Ok(()),
        }
    }

    fn timeout(&mut self) -> Parsed<'a> {
        if self.eat("timeout") { self.quantity("seconds") } else { Ok(()) }
    }

    fn quantity(&mut self, unit: &'static str) -> Parsed<'a> {
        self.expect_value(Kind::Number)?;
        self.expect(unit)
    }

    fn text_or_path(&mut self) -> Parsed<'a> {
        self.value(&[Kind::Text, Kind::Path], "a pattern").map(drop)
    }

    fn setting(&mut self, keyword: &'static str, kind: Kind) -> Parsed<'a> {
        self.expect(keyword)?;
        self.expect_value(kind)
    }

    /// Returns whether the setting is there.
    fn optional_setting(&mut self, keyword: &'static str, kind: Kind) -> Parsed<'a, bool> {
        let is_there = self.eat(keyword);
        if is_there {
            self.expect_value(kind)?;
        }
        Ok(is_there)
    }

    fn peek(&self) -> Option<Kind> {
        self.tokens.get(self.position).map(|token| token.kind)
    }

    fn is_between_statements(&self) -> bool {
        self.peek().is_none_or(|kind| matches!(kind, Kind::Keyword(keyword) if STATEMENTS.contains(&keyword)))
    }

    fn eat_keyword(&mut self, is_wanted: impl Fn(&'static str) -> bool) -> Option<&'static str> {
        match self.peek()? {
            Kind::Keyword(keyword) if is_wanted(keyword) => {
                self.position += 1;
                Some(keyword)
            }
            _ => None,
        }
    }

    fn eat_one(&mut self, keywords: &[&'static str]) -> Option<&'static str> {
        self.eat_keyword(|keyword| keywords.contains(&keyword))
    }

    fn eat(&mut self, keyword: &'static str) -> bool {
        self.eat_one(&[keyword]).is_some()
    }

    fn eat_value(&mut self, kinds: &[Kind]) -> Option<Word<'a>> {
        let token = self.tokens.get(self.position).filter(|token| kinds.contains(&token.kind))?;
        self.position += 1;
        Some(Word { text: token.text, offset: token.offset })
    }

    fn expect_one(&mut self, keywords: &[&'static str]) -> Parsed<'a, &'static str> {
        self.eat_one(keywords).ok_or_else(|| {
            self.error(match keywords {
                [] => "a test that this kind of service has".to_owned(),
                [only] => format!("`{only}`"),
                _ => format!("one of {}", list(keywords)),
            })
        })
    }

    fn expect(&mut self, keyword: &'static str) -> Parsed<'a> {
        self.expect_one(&[keyword]).map(drop)
    }

    fn value(&mut self, kinds: &[Kind], expected: &str) -> Parsed<'a, Word<'a>> {
        self.eat_value(kinds).ok_or_else(|| self.error(expected.to_owned()))
    }

    fn expect_value(&mut self, kind: Kind) -> Parsed<'a> {
        let expected = match kind {
            Kind::Number => "a whole number",
            Kind::Path => "an absolute path",
            Kind::Mail => "a mail address",
            Kind::Url => "a URL",
            Kind::Name => "a name",
            Kind::Braces => "`{ … }`",
            _ => "text",
        };
        self.value(&[kind], expected).map(drop)
    }

    fn error(&self, expected: String) -> SyntaxError<'a> {
        let found = match self.tokens.get(self.position) {
            Some(token) => Word { text: token.text, offset: token.offset },
            None => Word { text: "", offset: self.end },
        };
        SyntaxError { found, expected }
    }
}
