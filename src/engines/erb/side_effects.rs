//! Reads a template's code for what a worker cannot see it do.
//!
//! [`SideEffects::of`] is used twice. On the text in a template's tags it is a quick first look, which clears nearly
//! every template. For the rest it decides on the code as Ruby parsed it, without comments and strings.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

/// What a template may touch besides the template API.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SideEffects {
    None,
    /// The instance variables of the director's context, or whether values are frozen.
    Context,
    /// What the whole process shares, so the worker serves no later instance.
    Process,
}

const TAG: &str = r"(?s)<%% | <%\#.*?%> | <%[=-]? (?:%%>|.)*? %>";
const GLOBAL: &str = r"\$[A-Za-z_]\w*";
const CONTEXT: &str = r"@(?:name|index|spec|properties|raw_properties|links)\b | \.freeze\b";

/// The worker itself notices a library, and undoes a global variable of the template's own.
const PROCESS: &str = r"
      @@\w
    | \$(?: [,;/\\<>0] | -\w | std(?:in|out|err) | VERBOSE | DEBUG | PROGRAM_NAME ) \s* (?:\|\|)?=
    | \$(?: : | LOAD_PATH | LOADED_FEATURES ) \s* (?:\.|<<|\[)
    | \b(?: (?:class|module|instance)_(?:eval|exec) | (?:instance|class)_variable_[gs]et | remove_\w+_variable
          | const_set | define_(?:singleton_)?method | (?:alias|remove|undef)_method | remove_const
          | (?:public|private)_(?:class_method|constant) | singleton_class | set_trace_func | at_exit | srand
          | instance_variables | autoload | add_(?:\w+_)?(?:tag|type) | register_scheme
          | ObjectSpace | TracePoint | RubyVM | Thread | Fiber | Ractor | Signal | Process | GC | Timeout
          | Jobsmith | TOPLEVEL_BINDING | ARGV | STD(?:IN|OUT|ERR) )\b
    | \b(?: eval | trap | undef | refine ) \s* [\x20(] [^\x20=]
    | [.:] (?: include | extend | prepend ) [\x20(,]+ [A-Z:]
    | \b(?: ERB \s*\.\s* new | Kernel \s*\.\s* (?:require|load) | ENV \s*\.\s* (?:store|update|merge!|replace|delete|clear) )
    | \b(?: class | module ) \s* (?: << | \s \w*:: )
    | \bdef \s+ (?: [^s\s] | s[^e\s] ) [\w:]* \.
    | ::[A-Z]\w* \s* (?:\|\|)?= [^=~>]
    | (?: ^ | [^-\w$] ) [A-Z]\w* (?: \.\w+ | ::\w+ | \[[^\]\n]*\] )+ \s* (?: (?:\|\||\+)?= [^=~>] | << )
    | \b[A-Z]\w* (?: \.\w+ | ::\w+ )* \. (?: \w+! | attr_\w+ )
";

impl SideEffects {
    pub(super) fn of(code: &[u8]) -> Self {
        static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| [PROCESS, CONTEXT].map(pattern));
        let [process, context] = &*PATTERNS;
        if process.is_match(code) {
            Self::Process
        } else if context.is_match(code) {
            Self::Context
        } else {
            Self::None
        }
    }
}

/// The text inside a template's tags, with a line break between tags.
pub(super) fn code_in_tags(source: &[u8]) -> Vec<u8> {
    static TAGS: LazyLock<Regex> = LazyLock::new(|| pattern(TAG));
    let code = TAGS.find_iter(source).map(|tag| &tag.as_bytes()[2..]).filter(|code| !code.starts_with(b"#"));
    code.map(|code| code.strip_prefix(b"-").unwrap_or(code)).collect::<Vec<_>>().join(&b'\n')
}

/// The global variables that the code may name, separated by spaces.
pub(super) fn global_variables(code: &[u8]) -> Vec<u8> {
    static NAMES: LazyLock<Regex> = LazyLock::new(|| pattern(GLOBAL));
    NAMES.find_iter(code).map(|name| name.as_bytes()).collect::<Vec<_>>().join(&b' ')
}

fn pattern(text: &str) -> Regex {
    let mut builder = RegexBuilder::new(text);
    builder.unicode(false).multi_line(true).ignore_whitespace(true).build().expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(template: &str) -> SideEffects {
        SideEffects::of(&code_in_tags(template.as_bytes()))
    }

    #[test]
    fn ordinary_templates_keep_their_worker() {
        for source in [
            "eval $(x) @@a <%= p('a').to_json %> Process",
            "<%# Thread %><% def helper; end; LIMIT = 3; class Own; end; extend Own %>",
            "<% options = '-Djava.io.tmpdir=/tmp' %>",
            "<% raise 'must include a CA' if Foo::BAR == JSON.parse(x)['a'] %>",
            "<%= spec.networks.send(name).ip %><% list.prepend('a') %>",
        ] {
            assert_eq!(of(source), SideEffects::None, "{source}");
        }
    }

    #[test]
    fn changes_to_shared_classes_and_settings_are_seen() {
        for code in
            ["class ::Hash; end", "def JSON.x; end", "ENV['A'] = 'b'", "$, = '-'", "Object.include Mine"]
        {
            assert_eq!(of(&format!("<% {code} %>")), SideEffects::Process, "{code}");
        }
    }
}
