//! The languages that templates write, and how a template's is told from its name.

use minijinja::AutoEscape;

/// A language in which values are quoted. A template that has none writes them as they are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Language {
    Shell,
    Yaml,
    Json,
    Toml,
    Ini,
    Unit,
}

impl Language {
    const ALL: [Self; 6] = [Self::Shell, Self::Yaml, Self::Json, Self::Toml, Self::Ini, Self::Unit];

    /// The language of a template, by its `#!` line, else its name, else its destination.
    pub(crate) fn of(name: &str, destination: &str, text: &str) -> Option<Self> {
        if let Some(line) = text.strip_prefix("#!").and_then(|rest| rest.lines().next()) {
            return line.split_whitespace().any(|word| word.ends_with("sh")).then_some(Self::Shell);
        }
        let by_extension = |path: &str| match path.trim_end_matches(".j2").rsplit_once('.')?.1 {
            "sh" | "bash" | "env" => Some(Self::Shell),
            "yml" | "yaml" => Some(Self::Yaml),
            "json" => Some(Self::Json),
            "toml" => Some(Self::Toml),
            "ini" => Some(Self::Ini),
            "service" | "socket" | "timer" => Some(Self::Unit),
            _ => None,
        };
        let by_directory = destination.starts_with("bin/").then_some(Self::Shell);
        by_extension(name).or_else(|| by_extension(destination)).or(by_directory)
    }

    /// Its name in messages.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Shell => "a shell script",
            Self::Yaml => "YAML",
            Self::Json => "JSON",
            Self::Toml => "TOML",
            Self::Ini => "INI",
            Self::Unit => "a systemd unit",
        }
    }

    /// The escaping mode under which the engine keeps track of this language.
    pub(crate) fn mode(self) -> AutoEscape {
        AutoEscape::Custom(self.name().into())
    }

    pub(crate) fn of_mode(mode: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|language| language.name() == mode)
    }

    /// Whether text in the `other` language means the same in this one, wherever it is valid.
    pub(crate) fn reads(self, other: Self) -> bool {
        self == other || other == Self::Json && matches!(self, Self::Yaml | Self::Toml)
    }
}
