//! Whole outputs, a case to a file. `-- NAME --` starts an input file, the `command`, or what the
//! command gives: `stdout`, `stderr` and `status`.

use crate::support::{Run, Scratch};

#[test]
fn each_case_gives_its_recorded_output() {
    for path in crate::data_files("messages") {
        let (text, scratch) = (std::fs::read_to_string(&path).unwrap(), Scratch::new());
        let mut sections: Vec<(&str, String)> = vec![("about", String::new())];
        for line in text.split_inclusive('\n') {
            match line.strip_prefix("-- ").and_then(|rest| rest.strip_suffix(" --\n")) {
                Some(name) => sections.push((name, String::new())),
                None => sections.last_mut().unwrap().1 += line,
            }
        }
        for (name, text) in &sections {
            scratch.write(name, text);
        }
        let args = shlex::split(&scratch.read("command")).unwrap();
        let outcome = scratch.jobsmith(&[]).args(&args[1..]).run();
        let case = path.display();
        assert_eq!(outcome.stderr.trim_end(), scratch.read("stderr").trim_end(), "{case}");
        assert_eq!(outcome.stdout, scratch.read("stdout"), "{case}");
        assert_eq!(outcome.status, scratch.read("status").trim().parse().ok(), "{case}");
    }
}
