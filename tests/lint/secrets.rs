//! The rules that read rendered files quote nothing that a secret made.

use crate::fixture::{edit, lint, shop};
use crate::support::assert_omits;

#[test]
fn a_finding_in_a_rendered_file_shows_no_secret_however_the_template_changed_it() {
    let word = "<%= p('title').reverse %>";
    for (file, line) in [
        ("monit", format!("  every {word} cycles")),
        ("monit", format!("  depends on {word}")),
        ("monit", format!("check process {word} matching a\ncheck process {word} matching a")),
        ("monit", format!("  if 1 restart 2 cycles then exec \"/var/vcap/jobs/{word}/bin/{word}\"")),
        ("templates/bpm.erb", format!("  hooks: {{pre_start: /var/vcap/jobs/web/{word}}}")),
        ("templates/bpm.erb", format!("  limits: {{memory: {word}}}")),
    ] {
        let shop = shop();
        edit(&shop, "shop.yml", "title: Shop", "title: ((admin_password))");
        let file = format!("release/jobs/web/{file}");
        shop.write(&file, format!("{}{line}\n", shop.read(&file)));
        let found = lint(&shop, &["-v", "admin_password=correcthorse"]);
        assert_eq!(found.places.len(), 1, "{line}: {}", found.json);
        assert_omits(&found.json, &["correcthorse", "esrohtcerroc"]);
    }
}

#[test]
fn a_password_that_yaml_respells_is_reported_without_its_digits() {
    let shop = shop();
    edit(&shop, "shop.yml", "title: Shop", "title: ((admin_password))");
    let found = lint(shop.write("vars.yml", "admin_password: 01234567\n"), &["-l", "vars.yml"]);
    assert_eq!(found.places, ["warning surprising-scalar shop.yml:14"]);
    assert_omits(&found.json, &["1234567", "342391"]);
}
