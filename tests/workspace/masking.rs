//! Which values are secret, and two laws of what is shown, over seeded templates and values.

use camino::Utf8PathBuf;
use fastrand::Rng;
use jobsmith::{Diff, Explain, Format, Inputs, Lint, Render, Workspace};
use regex::Regex;

use crate::fixture::{MANIFEST, SETTINGS, WEB, replace, shop};
use crate::support::{Scratch, assert_mentions, assert_omits};

/// Lines of a template. `S` is the secret, `K` a word that the template spells out, and `N` a number that changes.
const LINES: [&str; 22] = [
    "plain text",
    "web",
    "end",
    "workers: <%= N %>",
    "<%= S %>",
    "password=<%= S %> workers=<%= N %>",
    "url: postgres://web:<%= S %>@db:<%= N %>/web",
    "<%= {'password' => S, 'workers' => N, 'kind' => K}.to_json %>",
    "<%= {'password' => S, 'workers' => N}.to_yaml %>",
    "auth=<%= Base64.strict_encode64('web:' + S) %> <%= N %>",
    "<%= Base64.encode64(S * 3) %>",
    "hash: <%= Digest::SHA256.hexdigest(S) %>",
    "length: <%= S.length %>",
    "first: <%= S[0] %>, last: <%= S[-1] %>",
    "bytes: <%= S.bytes %>",
    "<%= S.upcase %>/<%= S.reverse %>",
    "escaped: <%= Shellwords.escape(S) %> <%= CGI.escape(S) %>",
    "<% if K == 'postgres' %>pg_pool: <%= N %><% else %>mysql_pool: <%= N %><% end %>",
    "<% raise 'unknown' unless %w[mysql postgres].include?(K) %>kind: <%= K %>",
    "<% N.times do |n| %>worker <%= n %> <%= S %>\n<% end %>",
    "<%= p('title') %>",
    "",
];
/// Lines that take another path for some secrets, which nothing can keep from showing.
const BRANCHES: [&str; 3] = [
    "<% if S.length < 9 %>short <%= N %><% else %>long <%= N %><% end %>",
    "<% if S == 'web' %>same as the job\n<% end %>",
    "<%= S.split('e').join(\"\\n\") %>",
];
const PASSWORDS: [&str; 10] = [
    "web",
    "db",
    "password",
    "end",
    "postgres",
    "workers",
    "a b\"c: #d",
    "plain text",
    "Zq81kTw0pLm3vXc7",
    "s",
];

struct Trial {
    shop: Scratch,
    workspace: Workspace,
}

impl Trial {
    fn new() -> Self {
        let properties = "title: ((title))\n      k8s-args: {secret: ((pw)), kind: ((kind))}\n      titel: 1";
        let manifest =
            MANIFEST.replace("      k8s-args: {port: 80}\n", "").replace("title: Shop", properties);
        let shop = shop()
            .and(&[("shop.yml", &manifest), ("more.yml", &replace(&format!("{WEB}/server/workers?"), "6"))]);
        shop.write("release/jobs/web/templates/ctl.erb", "");
        Self { shop, workspace: Workspace::new() }
    }

    fn path(&self, name: &str) -> Utf8PathBuf {
        self.shop.path(name).try_into().unwrap()
    }

    fn set_template(&self, rng: &mut Rng, lines: &[&str]) -> String {
        let picked: Vec<_> = (0..rng.usize(1..8)).map(|_| lines[rng.usize(..lines.len())]).collect();
        let mut text = format!(
            "<% require 'shellwords'; require 'digest'; require 'cgi/escape' -%>\n{}\n<%= N %>\n",
            picked.join("\n")
        );
        for (letter, code) in
            [("S", "p('k8s-args.secret')"), ("K", "p('k8s-args.kind')"), ("N", "p('server.workers')")]
        {
            text = Regex::new(&format!(r"\b{letter}\b")).unwrap().replace_all(&text, code).into_owned();
        }
        self.shop.write("release/jobs/web/templates/web.yml.erb", &text);
        let spec = self.shop.read("release/jobs/web/spec");
        self.shop.write("release/jobs/web/spec", spec.replace("config/web.yml", "config/web.txt"));
        text
    }

    fn inputs(&self, password: &str) -> Inputs {
        let mut inputs = self.workspace.settings(&self.path("jobsmith.yml")).unwrap().inputs();
        inputs.ops_files.push(self.path("more.yml"));
        let strings = [("pw", password), ("kind", "postgres"), ("title", "Some text")];
        inputs.variables.strings = strings.map(|(name, text)| (name.into(), text.into())).into();
        inputs
    }

    fn diff(&self, inputs: &Inputs) -> jobsmith::Changes {
        let outcome = Diff { without: vec![self.path("more.yml")], ..Diff::default() }.run_in(
            &self.workspace,
            inputs,
            &(),
        );
        let report = outcome.report(Format::Text);
        outcome.value.unwrap_or_else(|| panic!("{report}"))
    }

    fn real_file(&self, inputs: &Inputs) -> String {
        Render::new(self.path("out")).run_in(&self.workspace, inputs, &()).value.unwrap();
        self.shop.read("out/web/0/jobs/web/config/web.txt")
    }

    fn all_output(&self, password: &str) -> String {
        let inputs = self.inputs(password);
        let lint = Lint::default().run_in(&self.workspace, &inputs, &());
        let mut printed =
            lint.report(Format::Text) + &lint.report(Format::Sarif) + &self.diff(&inputs).text();
        for subject in
            [Explain::Manifest, Explain::Path(WEB.into()), Explain::Job("web/web".into()), Explain::Links]
        {
            printed += &subject.run_in(&self.workspace, &inputs, &()).value.unwrap().text();
        }
        printed
    }
}

#[test]
fn every_line_that_diff_shows_is_a_line_of_the_real_file() {
    let (trial, mask) = (Trial::new(), Regex::new(r"\(\([^()]*\)\)").unwrap());
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let template = trial.set_template(&mut rng, &[&LINES[..], &BRANCHES].concat());
        let new =
            trial.inputs(rng.choice([&PASSWORDS[..], &["two\nlines", "key:\n  end\n"]].concat()).unwrap());
        let real = [Inputs { ops_files: Vec::new(), ..new.clone() }, new.clone()]
            .map(|inputs| trial.real_file(&inputs));
        let changes = trial.diff(&new).changes;
        let diff = changes[0].diff.as_ref().unwrap_or_else(|| panic!("{template}\n{changes:?}"));
        assert!(diff.contains("\n-4\n") && diff.contains("\n+6\n"), "{template}\n{diff}");
        for line in diff.lines().filter(|line| !line.starts_with("@@")) {
            let pattern = Vec::from_iter(mask.split(&line[1..]).map(regex::escape)).join(".*");
            let pattern = Regex::new(&format!("(?m)^{pattern}$")).unwrap();
            for (side, real) in ["+", "-"].iter().zip(&real) {
                assert!(
                    line.starts_with(side) || pattern.is_match(real),
                    "{line:?} of\n{template}\nis not in\n{real}"
                );
            }
        }
    }
}

#[test]
fn no_output_depends_on_the_value_of_a_password() {
    let trial = Trial::new();
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let template = trial.set_template(&mut rng, &LINES);
        let strong = trial.all_output("n7Gk2Lq9Xw4Rb8Ty1Vd5");
        assert_mentions(&strong, &["`titel` is not a property of the job `web`"]);
        for password in rng.choose_multiple(PASSWORDS, 3) {
            assert_eq!(trial.all_output(password), strong, "with {password:?} in\n{template}");
        }
    }
}

/// What `explain` shows of `k8s-args`.
fn explained(args: &str, vars: &str, settings: &str) -> String {
    let shop = shop().and(&[("o.yml", &replace(&format!("{WEB}/k8s-args"), args)), ("v.yml", vars)]);
    shop.write("jobsmith.yml", format!("{SETTINGS}{settings}"))
        .write("creds.yml", "stored: HIDDEN\nport: 5432");
    let explain = |subject: [&str; 2]| {
        shop.run(&[&["explain", "-o", "o.yml", "-l", "v.yml"][..], &subject].concat()).succeeded().stdout
    };
    explain(["--path", &format!("{WEB}/k8s-args")]) + &explain(["--job", "web/web"])
}

#[test]
fn a_credential_is_known_by_a_key_above_it_or_by_its_form() {
    for written in [
        "{password: 48151623}",
        "{PGPASSWORD: HIDDEN, password2: HIDDEN, secret_key_base: HIDDEN, adminPwd: HIDDEN}",
        "{private_key: /HIDDEN+A==, passwords: [HIDDEN], secrets: {one: {two: HIDDEN}}}",
        "{api_tokens: {HIDDEN7: deployer}}",
        "{a: 'jdbc:mysql://db/app?user=app&password=HIDDEN', b: 'app:HIDDEN@tcp(db:3306)/app'}",
        "{a: 'host=db password=HIDDEN', b: 'https://HIDDEN@git.example.com/a', c: 'amqp://u:HIDDEN/x@mq'}",
        "{a: --password=HIDDEN, b: [--db-password, HIDDEN], c: 'run --token HIDDEN'}",
        "{env: [{name: DB_PASSWORD, value: HIDDEN}]}",
        "{a: 'mysql://u:HIDDEN@((host))/db', password: ((number)), b: 'https://u:((other))@example.com'}",
        "{a: ((stored)), b: ((text)), c: ((api_tokens)), d: ((nested))}",
    ] {
        let vars = "{host: db.example.com, number: 48151623, other: 48151623, text: HIDDEN, api_tokens: {HIDDEN: me}, nested: {pin: 48151623}}";
        assert_omits(&explained(written, vars, ""), &["HIDDEN", "48151623"]);
    }
}

#[test]
fn what_anyone_can_read_is_shown() {
    let written = "{password: '*', encryption_keys: [{label: first}], token_ttl: 300, password_file: /etc/pw, a: ((host)), b: ((size)), c: ((job)), d: ((word))}";
    let shown = explained(written, "{host: db.example.com, size: 50, job: db, word: probe}", "");
    let values = [
        "password: '*'",
        "label: first",
        "token_ttl: 300",
        "/etc/pw",
        "a: db.example.com",
        "b: 50",
        "c: db ",
        "d: probe",
    ];
    assert_mentions(&shown, &values);
}

#[test]
fn the_lists_in_the_settings_win() {
    let settings = "public-vars: ['*_name', port]\nsecret-vars: [host, 'db_*']";
    let vars = "{site_name: Shown, db_name: HIDDEN, host: hidden.example.com}";
    let shown = explained("{a: ((site_name)), b: ((db_name)), c: ((host)), d: ((port))}", vars, settings);
    assert_mentions(&shown, &["a: Shown", "d: 5432"]);
    assert_omits(&shown, &["HIDDEN", "hidden.example.com"]);
}

#[test]
fn displaying_a_diagnostic_shows_no_secret() {
    let shop = shop().and(&[("release/jobs/db/monit", "<% raise p('password') + p('password').reverse %>")]);
    shop.write("o.yml", replace("/instance_groups/0/vm_type", "((db_password))"))
        .write("creds.yml", "db_password: HIDDEN");
    let path = |name| Utf8PathBuf::try_from(shop.path(name)).unwrap();
    let mut inputs = Workspace::new().settings(&path("jobsmith.yml")).unwrap().inputs();
    inputs.ops_files.push(path("o.yml"));
    let printed: String = Lint::default()
        .run(&inputs, &())
        .diagnostics
        .iter()
        .map(|found| format!("{found} {found:?}"))
        .collect();
    assert_mentions(&printed, &["VM type `((db_password))`", "failed: ((db_password))((hidden))"]);
    assert_omits(&printed, &["HIDDEN", "NEDDIH"]);
}
