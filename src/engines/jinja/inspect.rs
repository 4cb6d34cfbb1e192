//! Compiles a job's templates without running them, and lists the properties and links that they name.

use std::sync::Arc;

use foldhash::HashSet;
use minijinja::machinery::ast::{BinOpKind, Call, Expr, Stmt};
use minijinja::machinery::{self, Span};
use minijinja::{Environment, Error, ErrorKind, Value};

use super::environment::environment;
use super::explain::IMPORT_HELP;
use super::script::Scripts;
use super::syntax::{argument, body, expressions, mark_length, operands, syntax};
use crate::bosh::release::{Job, Template};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::engines::names::{NameKind, NameUse, Need, TemplateNames};
use crate::source::{Origin, Source};

/// What a template names. What the files that it imports name is listed as [`Need::Unknown`], since it
/// may not call the macros that do. It is an error if the template or one of those does not compile.
pub(crate) fn inspect(job: &Job, template: &Template) -> Result<TemplateNames> {
    let mut inspector = Inspector::new(job, format!("template `{}`", template.name));
    inspector.text(&Text::File(&template.source), Need::Always)?;
    Ok(inspector.names)
}

/// What the `process` of a job's spec names, in its strings and as the source of a section. Lines are
/// those of the spec.
pub(crate) fn inspect_process(job: &Job) -> Result<TemplateNames> {
    let mut inspector = Inspector::new(job, "the `process`".to_owned());
    let Some(process) = &job.process else { return Ok(inspector.names) };
    let mut strings = Vec::new();
    process.walk(&mut |node| strings.extend(node.as_str().map(|text| (text, &node.origin))));
    for (text, origin) in strings {
        inspector.text(&Text::InSpec(text, origin), Need::Always)?;
    }
    let sources = ["flags.from", "env.from", "volumes.from", "config.from", "version.from"];
    let named = sources.map(|path| (NameKind::Property, path, Need::Always));
    for (kind, path, need) in named.into_iter().chain([(NameKind::Link, "version.link", Need::Optional)]) {
        if let Some(node) = process.dig(path) {
            inspector.note(kind, vec![node.key_text().into_owned()], node.origin.line(), need);
        }
    }
    inspector.note(
        NameKind::Property,
        vec!["kubernetes-version".to_owned()],
        process.origin.line(),
        Need::Unknown,
    );
    Ok(inspector.names)
}

/// A text in Jinja.
enum Text<'a> {
    File(&'a Arc<Source>),
    InSpec(&'a str, &'a Origin),
}

impl Text<'_> {
    fn at_line(&self, line: usize) -> Origin {
        match self {
            Self::File(source) => source.at_line(line),
            Self::InSpec(_, origin) => (*origin).clone(),
        }
    }

    fn at(&self, span: Span) -> Origin {
        let Self::File(source) = self else { return self.at_line(0) };
        let start = mark_length(&source.text);
        source.at(start + span.start_offset as usize..start + span.end_offset as usize)
    }
}

struct Inspector<'a> {
    job: &'a Job,
    /// What is inspected, as messages name it.
    what: String,
    scripts: Arc<Scripts>,
    environment: Environment<'static>,
    imported: HashSet<String>,
    names: TemplateNames,
}

impl<'a> Inspector<'a> {
    fn new(job: &'a Job, what: String) -> Self {
        let scripts = Arc::new(Scripts::of(job));
        let environment = environment(&scripts);
        Self {
            job,
            what,
            scripts,
            environment,
            imported: HashSet::default(),
            names: TemplateNames::default(),
        }
    }

    fn problem(&self, cause: impl std::fmt::Display, origin: &Origin) -> Diagnostic {
        let message = format!("{} of job `{}` does not compile: {cause}", self.what, self.job.name);
        Diagnostic::new(Rule::TemplateError, message).at(origin)
    }

    /// Reads a text. `need` is that of a name without a fallback at its top.
    fn text(&mut self, text: &Text, need: Need) -> Result<()> {
        let code = match text {
            Text::File(source) => &source.text[mark_length(&source.text)..],
            Text::InSpec(code, _) => code,
        };
        let template = machinery::parse(code, "", syntax()).map_err(|error| {
            let cause = format!("{}: {}", error.kind(), error.detail().unwrap_or_default());
            self.problem(cause, &text.at_line(error.line().unwrap_or(1)))
        })?;
        self.statement(text, &template, need)
    }

    fn statement(&mut self, text: &Text, statement: &Stmt, need: Need) -> Result<()> {
        for expression in expressions(statement) {
            self.expression(text, expression, need)?;
        }
        match statement {
            Stmt::Import(import) => self.import(text, &import.expr, false)?,
            Stmt::FromImport(import) => self.import(text, &import.expr, false)?,
            Stmt::Extends(extends) => self.import(text, &extends.name, false)?,
            Stmt::Include(include) => self.import(text, &include.name, include.ignore_missing)?,
            _ => {}
        }
        let may_be_skipped =
            matches!(statement, Stmt::IfCond(_) | Stmt::ForLoop(_) | Stmt::Macro(_) | Stmt::CallBlock(_));
        for inner in body(statement) {
            self.statement(text, inner, if may_be_skipped { if_reached(need) } else { need })?;
        }
        Ok(())
    }

    fn import(&mut self, text: &Text, name: &Expr, may_be_missing: bool) -> Result<()> {
        let (origin, constant) = (text.at(name.span()), name.as_const());
        let Some(name) = constant.as_ref().and_then(Value::as_str) else { return Ok(()) };
        let Some(source) = self.scripts.get(name).map(|script| script.source.clone()) else {
            let missing = self.problem(format!("there is no `{name}` to import"), &origin).help(IMPORT_HELP);
            return if may_be_missing {
                Ok(())
            } else {
                Err(missing.suggest(name, self.scripts.importable()))
            };
        };
        if self.imported.insert(name.to_owned()) {
            self.text(&Text::File(&source), Need::Unknown)?;
        }
        Ok(())
    }

    fn expression(&mut self, text: &Text, expression: &Expr, need: Need) -> Result<()> {
        let origin = text.at(expression.span());
        let is_unknown = |tried: Result<(), Error>, kind| tried.is_err_and(|error| error.kind() == kind);
        match expression {
            Expr::Filter(filter) => {
                let tried = self.environment.empty_state().apply_filter(filter.name, &[]).map(drop);
                if is_unknown(tried, ErrorKind::UnknownFilter) {
                    return Err(self.problem(format!("there is no filter `{}`", filter.name), &origin));
                }
            }
            Expr::Test(test) => {
                let tried = self.environment.empty_state().perform_test(test.name, &[]).map(drop);
                if is_unknown(tried, ErrorKind::UnknownTest) {
                    return Err(self.problem(format!("there is no test `{}`", test.name), &origin));
                }
            }
            Expr::Call(call) => self.call(call, origin.line(), need),
            Expr::GetAttr(_) | Expr::GetItem(_) if self.property_chain(expression, origin.line(), need) => {
                return Ok(());
            }
            Expr::Const(_) | Expr::BinOp(_) => {
                self.names.strings.extend(Some(pattern(expression)).filter(|pattern| pattern != "*"));
            }
            _ => {}
        }
        for (position, operand) in operands(expression).into_iter().enumerate() {
            let may_be_skipped = match expression {
                Expr::IfExpr(_) => position != 1,
                Expr::BinOp(operation) => {
                    position == 1 && matches!(operation.op, BinOpKind::ScAnd | BinOpKind::ScOr)
                }
                _ => false,
            };
            self.expression(text, operand, if may_be_skipped { if_reached(need) } else { need })?;
        }
        Ok(())
    }

    fn call(&mut self, call: &Call, line: usize, need: Need) {
        let kind = match &call.expr {
            Expr::Var(function) if function.id == "p" => NameKind::Property,
            Expr::Var(function) if function.id == "link" => NameKind::Link,
            _ => return,
        };
        let names = match call.args.first().map(argument) {
            Some(Expr::List(names)) => names.items.iter().map(pattern).collect(),
            Some(name) => vec![pattern(name)],
            None => return,
        };
        let has_fallback = call.args.len() > 1;
        self.note(
            kind,
            names,
            line,
            if has_fallback && need != Need::Unknown { Need::Optional } else { need },
        );
    }

    /// Notes a chain such as `spec.properties.tls.ca`, and returns whether the expression is one.
    fn property_chain(&mut self, mut expression: &Expr, line: usize, need: Need) -> bool {
        let mut parts = Vec::new();
        loop {
            let (part, inner) = match expression {
                Expr::GetAttr(access) => (access.name.to_owned(), &access.expr),
                Expr::GetItem(access) if access.subscript_expr.as_const().is_some() => {
                    (pattern(&access.subscript_expr), &access.expr)
                }
                Expr::Var(variable) if variable.id == "spec" => break,
                _ => return false,
            };
            parts.push(part);
            expression = inner;
        }
        if parts.pop().as_deref() != Some("properties") {
            return false;
        }
        parts.reverse();
        self.note(NameKind::PropertyChain, vec![parts.join(".")], line, if_reached(need));
        true
    }

    fn note(&mut self, kind: NameKind, names: Vec<String>, line: usize, need: Need) {
        self.names.uses.push(NameUse { kind, names, line, need });
    }
}

fn if_reached(need: Need) -> Need {
    if need == Need::Always { Need::IfReached } else { need }
}

/// A string with `*` for each part that is computed.
fn pattern(expression: &Expr) -> String {
    match expression {
        Expr::Const(constant) => constant.value.as_str().unwrap_or("*").to_owned(),
        Expr::BinOp(operation) if matches!(operation.op, BinOpKind::Concat | BinOpKind::Add) => {
            (pattern(&operation.left) + &pattern(&operation.right)).replace("**", "*")
        }
        _ => "*".to_owned(),
    }
}
