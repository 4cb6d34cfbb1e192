//! Reads a template's code for what a worker cannot see it do.
//!
//! A false alarm costs time and never changes output, so strings and comments are not told from code.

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

/// What a template's code shows.
pub(super) struct Scanned {
    pub side_effects: SideEffects,
    /// The global variables that it names, separated by spaces.
    pub globals: Vec<u8>,
}

pub(super) fn scan(source: &[u8]) -> Scanned {
    static PATTERNS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        [TAG, PROCESS, CONTEXT, GLOBAL].map(|pattern| {
            let mut builder = RegexBuilder::new(pattern);
            builder
                .unicode(false)
                .multi_line(true)
                .ignore_whitespace(true)
                .build()
                .expect("the pattern is valid")
        })
    });
    let [tags, process, context, global] = &*PATTERNS;
    let code = tags.find_iter(source).map(|tag| &tag.as_bytes()[2..]).filter(|code| !code.starts_with(b"#"));
    let code = code.map(|code| code.strip_prefix(b"-").unwrap_or(code)).collect::<Vec<_>>().join(&b'\n');
    let side_effects = if process.is_match(&code) {
        SideEffects::Process
    } else if context.is_match(&code) {
        SideEffects::Context
    } else {
        SideEffects::None
    };
    Scanned {
        side_effects,
        globals: global.find_iter(&code).map(|name| name.as_bytes()).collect::<Vec<_>>().join(&b' '),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_templates_keep_their_worker() {
        for source in [
            "eval $(x) @@a <%= p('a').to_json %> Process",
            "<%# Thread %><% def helper; end; LIMIT = 3; class Own; end; extend Own %>",
            "<% options = '-Djava.io.tmpdir=/tmp' %>",
            "<% raise 'must include a CA' if Foo::BAR == JSON.parse(x)['a'] %>",
            "<%= spec.networks.send(name).ip %><% list.prepend('a') %>",
        ] {
            assert_eq!(scan(source.as_bytes()).side_effects, SideEffects::None, "{source}");
        }
    }

    #[test]
    fn changes_to_shared_classes_and_settings_are_seen() {
        for code in
            ["class ::Hash; end", "def JSON.x; end", "ENV['A'] = 'b'", "$, = '-'", "Object.include Mine"]
        {
            assert_eq!(scan(format!("<% {code} %>").as_bytes()).side_effects, SideEffects::Process, "{code}");
        }
    }
}
