//! The flags that commands share.

use camino::Utf8PathBuf;
use clap::builder::{NonEmptyStringValueParser, StringValueParser, TypedValueParser};
use clap::error::ErrorKind;
use jobsmith::vars::VarSources;

#[derive(clap::Args)]
#[command(next_help_heading = "Operations and variables")]
pub struct Layering {
    /// Apply an ops file; repeatable, in order
    #[arg(short, long = "ops-file", value_name = "PATH")]
    pub ops_files: Vec<Utf8PathBuf>,
    /// Set a variable; the value is read as YAML
    #[arg(short, long = "var", value_name = "NAME=VALUE", value_parser = Assignment)]
    vars: Vec<(String, String)>,
    /// Set a variable to text, exactly as given
    #[arg(long, value_name = "NAME=TEXT", value_parser = Assignment)]
    var_string: Vec<(String, String)>,
    /// Set a variable to the contents of a file
    #[arg(long, value_name = "NAME=PATH", value_parser = Assignment)]
    var_file: Vec<(String, String)>,
    /// Read variables from a YAML file
    #[arg(short = 'l', long, value_name = "PATH")]
    vars_file: Vec<Utf8PathBuf>,
    /// Read variables from the environment: PREFIX_name=value
    #[arg(long, value_name = "PREFIX", value_parser = NonEmptyStringValueParser::new())]
    vars_env: Vec<String>,
    /// Read variables from a YAML file, where `interpolate` and `render` save what they generate
    #[arg(long, value_name = "PATH", value_parser = NonEmptyStringValueParser::new())]
    vars_store: Option<String>,
}

impl Layering {
    pub fn add_to(&self, sources: &mut VarSources) {
        sources.vars.extend_from_slice(&self.vars);
        sources.strings.extend_from_slice(&self.var_string);
        sources.var_files.extend(self.var_file.iter().map(|(name, path)| (name.clone(), path.into())));
        sources.vars_files.extend_from_slice(&self.vars_file);
        sources.env_prefixes.extend_from_slice(&self.vars_env);
        sources.store = self.vars_store.as_ref().map(Into::into).or(sources.store.take());
    }
}

/// `NAME=VALUE`. clap's own error would quote the argument, which may be a secret.
#[derive(Clone)]
pub struct Assignment;

impl TypedValueParser for Assignment {
    type Value = (String, String);

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<Self::Value, clap::Error> {
        let text = StringValueParser::new().parse_ref(command, arg, value)?;
        match text.split_once('=') {
            Some((name, value)) if !name.is_empty() => Ok((name.to_owned(), value.to_owned())),
            _ => {
                let flag = arg.map(ToString::to_string).unwrap_or_default();
                Err(command.clone().error(
                    ErrorKind::InvalidValue,
                    format!("'{flag}' needs a name, then `=`, then the value"),
                ))
            }
        }
    }
}
