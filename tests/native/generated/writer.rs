//! Writes the Jinja of a generated template: values, and the macros, branches and blocks around them.

use serde_json::Value;

use crate::quoting::PIECES;

/// Values that are harmless in most places, and mean something in one.
const WORDS: [&str; 24] = [
    "",
    "no",
    "0123",
    "1e3",
    "12:30",
    "~",
    "2020-01-02",
    "esac",
    "done",
    "END",
    "\nEND\n",
    "END)",
    "---",
    "<<",
    "a,b",
    "2",
    ":a",
    "https://a.example",
    "a\nb\n",
    " a",
    "'''",
    "\"\"\"",
    "one; echo two",
    "\\\n",
];

/// A piece of a template, with the text that it stands for.
#[derive(Default)]
pub struct Text {
    pub code: String,
    pub reads: String,
}

impl Text {
    pub fn push(&mut self, other: Text) {
        self.code += &other.code;
        self.reads += &other.reads;
    }

    /// The same text between some syntax that adds nothing to it.
    pub fn between(self, before: &str, after: &str) -> Self {
        Self { code: format!("{before}{}{after}", self.code), reads: self.reads }
    }
}

/// What the template's own text may have at some place.
#[derive(Clone, Copy)]
pub struct Literals {
    /// Pieces that mean themselves there.
    pub inline: &'static [&'static str],
    /// Whether the place is inside quotes, where all of a macro's text is escaped.
    pub is_quoted: bool,
}

pub struct Writer {
    pub random: fastrand::Rng,
    /// The property `value`.
    pub values: Vec<Value>,
    definitions: String,
    names: usize,
}

impl Writer {
    pub fn new(seed: u64) -> Self {
        Self {
            random: fastrand::Rng::with_seed(seed),
            values: Vec::new(),
            definitions: String::new(),
            names: 0,
        }
    }

    /// The macros and `set` blocks that the template needs at its top.
    pub fn take_definitions(&mut self) -> String {
        std::mem::take(&mut self.definitions)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    pub fn string(&mut self) -> String {
        let text: String = match self.random.u8(..4) {
            0 => self.pick(&["a", "db.example.com", "/var/run"]).to_owned(),
            1 => self.pick(&WORDS).to_owned(),
            _ => (0..self.random.usize(1..5)).map(|_| self.pick(&PIECES)).collect(),
        };
        // Two opening parentheses would start a variable of the manifest.
        text.replace("((", "( (").replace("((", "( (")
    }

    /// An expression for a value that the operator gave.
    pub fn given(&mut self, value: impl Into<Value>) -> String {
        self.values.push(value.into());
        format!("p('value')[{}]", self.values.len() - 1)
    }

    pub fn value(&mut self) -> Text {
        let reads = self.string();
        Text { code: format!("{{{{ {} }}}}", self.given(reads.as_str())), reads }
    }

    /// Text with at least one value in it, written in any of the ways that Jinja has.
    pub fn text(&mut self, literals: Literals, depth: usize) -> Text {
        let (mut text, parts) = (Text::default(), self.random.usize(1..4));
        let has_value = self.random.usize(..parts);
        for number in 0..parts {
            if number == has_value || self.random.bool() {
                text.push(self.part(literals, depth));
            } else {
                let literal = self.pick(literals.inline).to_owned();
                text.push(Text { code: literal.clone(), reads: literal });
            }
        }
        text
    }

    fn part(&mut self, literals: Literals, depth: usize) -> Text {
        if depth == 0 || self.random.bool() {
            return self.value();
        }
        let inner = self.text(literals, depth - 1);
        if literals.is_quoted && self.random.u8(..5) == 0 {
            let (piece, name) = (self.pick(&["\"", "'", "$HOME", "\\", "`", " # "]), self.name());
            let value = self.value();
            self.definitions += &format!("{{% macro {name}() %}}{piece}{}{{% endmacro %}}", value.code);
            return Text { code: format!("{{{{ {name}() }}}}"), reads: format!("{piece}{}", value.reads) };
        }
        if self.random.u8(..6) == 0 {
            let (captured, value) = (self.captured(&inner.code), self.string());
            let code = format!("{{{{ {captured} ~ {} }}}}", self.given(value.as_str()));
            return Text { code, reads: inner.reads + &value };
        }
        Text { code: self.wrapped(&inner.code), reads: inner.reads }
    }

    /// Code that writes the same as `code` does, through a macro, a branch, a loop or a block.
    pub fn wrapped(&mut self, code: &str) -> String {
        match self.random.u8(..8) {
            0 => format!("{{%+ if spec.index == 0 +%}}{code}{{%+ else +%}}\"'({{%+ endif +%}}"),
            1 => format!("{{%+ if spec.index == 1 +%}}x-'{{%+ endif +%}}{code}"),
            2 => format!("{{%+ for _ in [1] +%}}{code}{{%+ endfor +%}}"),
            3 => {
                let name = self.name();
                self.definitions += &format!("{{% macro {name}() %}}{{{{ caller() }}}}{{% endmacro %}}");
                format!("{{%+ call {name}() +%}}{code}{{%+ endcall +%}}")
            }
            4 => format!("{{{{ [{}] | join }}}}", self.captured(code)),
            _ => format!("{{{{ {} }}}}", self.captured(code)),
        }
    }

    /// An expression for the text of a macro or a `set` block that has this code.
    pub fn captured(&mut self, code: &str) -> String {
        let name = self.name();
        if self.random.bool() {
            self.definitions += &format!("{{% set {name} +%}}{code}{{%+ endset %}}");
            return name;
        }
        self.definitions += &format!("{{% macro {name}() +%}}{code}{{%+ endmacro %}}");
        name + "()"
    }

    /// Text between two quotes, the first of which a branch or a macro may write.
    pub fn quoted(&mut self, quote: &str, inline: &'static [&'static str]) -> Text {
        let opening = if self.random.u8(..5) == 0 { self.wrapped(quote) } else { quote.to_owned() };
        self.text(Literals { inline, is_quoted: true }, 2).between(&opening, quote)
    }

    pub fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }
}
