//! The template syntax, and the parts of each node of the engine's syntax tree.

use minijinja::machinery::ast::{Call, CallArg, Expr, Stmt};
use minijinja::syntax::SyntaxConfig;

pub(super) fn syntax() -> SyntaxConfig {
    let mut syntax = SyntaxConfig::builder();
    syntax.keep_trailing_newline(true).trim_blocks(true).lstrip_blocks(true);
    syntax.build().unwrap_or_default()
}

/// The length of the byte order mark that a text starts with.
pub(super) fn mark_length(text: &str) -> usize {
    text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len()
}

/// The expressions that a statement evaluates itself. The call of a `call` or a `do` is not one of
/// them, since it cannot be replaced by another expression; its parts are.
pub(super) fn expressions<'n, 's>(statement: &'n Stmt<'s>) -> Vec<&'n Expr<'s>> {
    match statement {
        Stmt::EmitExpr(emit) => vec![&emit.expr],
        Stmt::ForLoop(each) => std::iter::once(&each.iter).chain(&each.filter_expr).collect(),
        Stmt::IfCond(branch) => vec![&branch.expr],
        Stmt::WithBlock(with) => with.assignments.iter().map(|(_, value)| value).collect(),
        Stmt::Set(set) => vec![&set.expr],
        Stmt::SetBlock(set) => set.filter.iter().collect(),
        Stmt::AutoEscape(block) => vec![&block.enabled],
        Stmt::FilterBlock(block) => vec![&block.filter],
        Stmt::Import(import) => vec![&import.expr],
        Stmt::FromImport(import) => vec![&import.expr],
        Stmt::Extends(extends) => vec![&extends.name],
        Stmt::Include(include) => vec![&include.name],
        Stmt::Macro(definition) => definition.defaults.iter().collect(),
        Stmt::CallBlock(block) => call_parts(&block.call).chain(&block.macro_decl.defaults).collect(),
        Stmt::Do(statement) => call_parts(&statement.call).collect(),
        Stmt::Template(_) | Stmt::EmitRaw(_) | Stmt::Block(_) | Stmt::Continue(_) | Stmt::Break(_) => {
            Vec::new()
        }
    }
}

/// The statements directly inside a statement.
pub(super) fn body<'n, 's>(statement: &'n Stmt<'s>) -> impl Iterator<Item = &'n Stmt<'s>> {
    let (first, second): (&[Stmt], &[Stmt]) = match statement {
        Stmt::Template(template) => (&template.children, &[]),
        Stmt::ForLoop(each) => (&each.body, &each.else_body),
        Stmt::IfCond(branch) => (&branch.true_body, &branch.false_body),
        Stmt::WithBlock(block) => (&block.body, &[]),
        Stmt::SetBlock(block) => (&block.body, &[]),
        Stmt::AutoEscape(block) => (&block.body, &[]),
        Stmt::FilterBlock(block) => (&block.body, &[]),
        Stmt::Block(block) => (&block.body, &[]),
        Stmt::Macro(definition) => (&definition.body, &[]),
        Stmt::CallBlock(block) => (&block.macro_decl.body, &[]),
        _ => (&[], &[]),
    };
    first.iter().chain(second)
}

/// The expressions directly inside an expression, in the order in which they are written.
pub(super) fn operands<'n, 's>(expression: &'n Expr<'s>) -> Vec<&'n Expr<'s>> {
    let first = std::iter::once;
    match expression {
        Expr::Var(_) | Expr::Const(_) => Vec::new(),
        Expr::Slice(slice) => {
            first(&slice.expr).chain(&slice.start).chain(&slice.stop).chain(&slice.step).collect()
        }
        Expr::UnaryOp(operation) => vec![&operation.expr],
        Expr::BinOp(operation) => vec![&operation.left, &operation.right],
        Expr::Compare(chain) => first(&chain.expr).chain(chain.ops.iter().map(|next| &next.expr)).collect(),
        Expr::IfExpr(choice) => {
            [&choice.true_expr, &choice.test_expr].into_iter().chain(&choice.false_expr).collect()
        }
        Expr::Filter(filter) => filter.expr.iter().chain(filter.args.iter().map(argument)).collect(),
        Expr::Test(test) => first(&test.expr).chain(test.args.iter().map(argument)).collect(),
        Expr::GetAttr(access) => vec![&access.expr],
        Expr::GetItem(access) => vec![&access.expr, &access.subscript_expr],
        Expr::Call(call) => call_parts(call).collect(),
        Expr::List(list) => list.items.iter().collect(),
        Expr::Tuple(tuple) => tuple.items.iter().collect(),
        Expr::Map(map) => map.keys.iter().zip(&map.values).flat_map(|(key, value)| [key, value]).collect(),
    }
}

fn call_parts<'n, 's>(call: &'n Call<'s>) -> impl Iterator<Item = &'n Expr<'s>> {
    std::iter::once(&call.expr).chain(call.args.iter().map(argument))
}

pub(super) fn argument<'n, 's>(argument: &'n CallArg<'s>) -> &'n Expr<'s> {
    let (CallArg::Pos(value)
    | CallArg::Kwarg(_, value)
    | CallArg::PosSplat(value)
    | CallArg::KwargSplat(value)) = argument;
    value
}
