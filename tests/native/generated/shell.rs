//! Generated scripts, each of which prints one text, run by dash and bash.

use super::rendered;
use super::writer::{Literals, Text, Writer};
use crate::support::Run;

const UNQUOTED: Literals = Literals { inline: &["a", "-", "/", "=", "x#"], is_quoted: false };

/// Commands that run the one in their middle once, and print nothing themselves.
const POSIX: [(&str, &str); 13] = [
    ("case a in a) ", ";; esac"),
    ("case a in (b|c) :;; \"(\") :;; *) ", "\nesac"),
    ("case esac in\n# it's\nb) ;;\n(*) if :; then ", "; fi esac"),
    ("if [ case != in ]; then ", "; fi"),
    ("for x in case; do ", "; done"),
    ("( ", " )"),
    ("{ ", "; }"),
    ("f() { ", "; }; f"),
    (": \"it's\" ')' \\) $((1 << 2)) ${U:-)} \"${U#'}'}\"; ", ""),
    ("# it's ) \"\n", ""),
    // Inside `$(…)`, bash 5.2 drops the first `;` after a here-document.
    (": <<'X' <<Y\nit's (\nX\n\"$(: ')')\nY\n:; :\n", ""),
    (": `: ')'` a#'b' &&\n", ""),
    ("2>/dev/null : case; ", ""),
];

const BASH: [(&str, &str); 7] = [
    ("[[ a =~ ^(a|\"b)\")$ && ! ( b < a ) ]] && ", ""),
    ("a=( ')' # it's\n b ); ", ""),
    ("(( 1 << 2 )) && ", ""),
    (": <<<\"it's\" $'it\\'s'; ", ""),
    ("function f { case a in b) ;;& a) ", " ;& c) ;; esac; }; f"),
    ("for (( i = 0; i < 1; i++ )); do ", "; done"),
    ("cat <( ", "\n)"),
];

/// A command that prints a text and a full stop, which keeps `$(…)` from dropping line breaks.
fn command(writer: &mut Writer, wrappers: &[(&str, &str)], depth: usize) -> Text {
    let mut printed = match writer.random.u8(..12) {
        0..=3 if depth > 0 => {
            let (before, after) = writer.pick(wrappers);
            return command(writer, wrappers, depth - 1).between(before, after);
        }
        4 if depth > 0 => {
            let inner = command(writer, wrappers, depth - 1);
            return Text { code: writer.wrapped(&inner.code), reads: inner.reads };
        }
        5 | 6 => return here_document(writer),
        7 => word(writer, wrappers, depth).between("v=", "; printf %s. \"$v\""),
        8 => {
            let comment = format!("# {}\nprintf %s. ", writer.value().code);
            word(writer, wrappers, depth).between(&comment, "")
        }
        _ => word(writer, wrappers, depth).between("printf %s. ", writer.pick(&["", ">&1", " 2>&1"])),
    };
    printed.reads.push('.');
    printed
}

fn here_document(writer: &mut Writer) -> Text {
    let opening = writer.pick(&["<<END\n", "<<'END'\n", "<<\\END\n", "<<-END\n\t", "<< \"END\" | cat\n"]);
    let literals = Literals { inline: &["a", " ", "'", "\"", "#", "E", "ND"], is_quoted: true };
    let mut text = writer.text(literals, 2).between(&format!("{{ cat {opening}"), "\nEND\nprintf .; }");
    text.reads += "\n.";
    text
}

fn word(writer: &mut Writer, wrappers: &[(&str, &str)], depth: usize) -> Text {
    let mut word = Text::default();
    for _ in 0..writer.random.usize(1..3) {
        word.push(match writer.random.u8(..16) {
            0..=2 => writer.quoted("\"", &["a", " ", "'", "#", ")"]),
            3..=5 => writer.quoted("'", &["a", " ", "\"", "$x", ")"]),
            6..=9 if depth > 0 => command(writer, wrappers, depth - 1).between("\"$( ", "\n)\""),
            10 => writer.text(UNQUOTED, 1).between("${U:-", "}"),
            11 => {
                let places = [("\"${U:-", "}\""), ("\"$U", "\""), ("$U", ""), ("\"`printf %s ", "`\"")];
                let (before, after) = writer.pick(&places);
                writer.value().between(before, after)
            }
            _ => writer.text(UNQUOTED, 2),
        });
    }
    word
}

fn check(shells: &[&str], wrappers: &[(&str, &str)]) {
    let (job, cases) = rendered("sh", 30, |writer| {
        let command = command(writer, wrappers, 3);
        (command.code + "\n", command.reads)
    });
    for shell in shells {
        let mut run = job.scratch.command(shell);
        run.args(["-c", "for script; do (. \"$script\") 2>&1; printf '\\0'; done", "-"]);
        let printed = run.args(cases.iter().map(|case| &case.path)).run().succeeded().stdout;
        let printed: Vec<_> = printed.split_terminator('\0').collect();
        assert_eq!(printed.len(), cases.len());
        for (case, printed) in cases.iter().zip(printed) {
            case.assert_read_as(&printed.to_owned(), shell);
        }
    }
    assert!(!job.scratch.path("ran").exists());
}

#[test]
fn dash_and_bash_read_every_value_back() {
    check(&["dash", "bash"], &POSIX);
}

#[test]
fn bash_reads_every_value_back_among_its_own_syntax() {
    check(&["bash"], &[&POSIX[..3], &BASH].concat());
}
