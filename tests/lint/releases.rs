//! Packages, compiled releases and digests, with real tarballs.

use crate::fixture::{edit, lint, shop};
use crate::support::{Run, Scratch};

/// Makes `NAME.tgz`, whose job `NAME` needs the package `runtime`, and puts that job on the group `db`.
///
/// `package` is more of that package's entry in `release.MF`, and `entry` more of the release's in the manifest.
fn add_release(shop: &Scratch, name: &str, package: &str, entry: &str) {
    let section = if package.contains("stemcell") { "compiled_packages" } else { "packages" };
    let manifest = format!(
        "name: {name}\nversion: '1'\njobs: [{{name: {name}, fingerprint: j}}]\n{section}: [{{name: runtime, {package}}}]\n"
    );
    shop.write(&format!("{name}/release.MF"), manifest)
        .write(&format!("{name}/job/job.MF"), format!("name: {name}\npackages: [runtime]\n"))
        .write(&format!("{name}/job/monit"), "");
    let pack = format!(
        "cd {name}; mkdir jobs; tar -C job -czf jobs/{name}.tgz .; tar -czf ../{name}.tgz release.MF jobs"
    );
    shop.command("sh").args(["-ec", &pack]).run().succeeded();
    use_release(shop, name, entry);
    edit(shop, "jobsmith.yml", "releases: [", &format!("releases: [{name}.tgz, "));
}

fn use_release(shop: &Scratch, name: &str, entry: &str) {
    edit(shop, "shop.yml", "releases: [", &format!("releases: [{{name: {name}, version: '1', {entry}}}, "));
    edit(shop, "shop.yml", "variables:", &format!("  - {{name: {name}, release: {name}}}\nvariables:"));
}

#[test]
fn packages_of_one_name_must_have_one_fingerprint_and_the_same_dependencies() {
    let collision: &[&str] = &["error package-collision shop.yml:24"];
    for (second, expected) in [
        ("fingerprint: a, dependencies: [y, x]", &[][..]),
        ("fingerprint: b, dependencies: [x, y]", collision),
        ("fingerprint: a, dependencies: [x]", collision),
    ] {
        let shop = shop();
        add_release(&shop, "one", "fingerprint: a, dependencies: [x, y]", "");
        add_release(&shop, "two", second, "");
        assert_eq!(lint(&shop, &[]).places, expected, "{second}");
    }
}

#[test]
fn a_package_that_a_source_directory_vendors_is_compared_by_its_lock() {
    for (fingerprint, collides) in [("a", false), ("b", true)] {
        let shop = shop();
        add_release(&shop, "one", "fingerprint: a", "");
        shop.write("two/jobs/two/spec", "name: two\npackages: [runtime]\n")
            .write("two/jobs/two/monit", "")
            .write("two/packages/runtime/spec.lock", format!("name: runtime\nfingerprint: {fingerprint}\n"));
        use_release(&shop, "two", "");
        assert_eq!(lint(&shop, &["--release", "two=two"]).places.len(), usize::from(collides));
    }
}

#[test]
fn a_compiled_release_needs_its_stemcell_line() {
    let (source, compiled) = ("fingerprint: a", "fingerprint: a, stemcell: ubuntu-jammy/1.400");
    let exported = |version: &str| format!("exported_from: [{{os: ubuntu-jammy, version: '{version}'}}]");
    for (package, entry, expected) in [
        (compiled, String::new(), None),
        (
            "fingerprint: a, stemcell: ubuntu-noble/1.500",
            String::new(),
            Some("error compiled-stemcell shop.yml:3"),
        ),
        (
            "fingerprint: a, stemcell: ubuntu-jammy/2.500",
            String::new(),
            Some("error compiled-stemcell shop.yml:3"),
        ),
        (
            source,
            "stemcell: {os: ubuntu-noble, version: '1.5'}".into(),
            Some("warning compiled-stemcell shop.yml:3"),
        ),
        (compiled, exported("1.400"), None),
        (compiled, exported("1.300"), Some("error exported-from shop.yml:2")),
        (source, exported("1.300"), None),
        (source, exported("621.1"), Some("error exported-from shop.yml:3")),
    ] {
        let shop = shop();
        add_release(&shop, "one", package, &entry);
        assert_eq!(lint(&shop, &[]).places, Vec::from_iter(expected), "{package} {entry}");
    }
}

#[test]
fn a_digest_must_be_that_of_the_tarball_that_the_url_names() {
    let shop = shop();
    add_release(&shop, "one", "fingerprint: a", "url: ((url)), sha1: ((sum))");
    let sum = |program: &str, file: &str| {
        let printed = shop.command(program).arg(file).run().succeeded().stdout;
        printed.split(' ').next().unwrap().to_owned()
    };
    let (local, remote) = ("file://one.tgz", "https://releases.invalid/one.tgz");
    for (url, written, severity) in [
        (local, sum("sha1sum", "one.tgz"), None),
        (local, format!("sha256:{}", sum("sha256sum", "one.tgz")), None),
        (local, sum("sha1sum", "shop.yml"), Some("error")),
        (local, format!("sha256:{}", sum("sha256sum", "shop.yml")), Some("error")),
        (remote, sum("sha1sum", "shop.yml"), None),
        (remote, sum("sha256sum", "one.tgz"), Some("warning")),
    ] {
        let found =
            lint(&shop, &["--var-string", &format!("url={url}"), "--var-string", &format!("sum={written}")]);
        let expected = severity.map(|severity| format!("{severity} release-digest shop.yml:2"));
        assert_eq!(found.places, Vec::from_iter(expected), "{url} {written}");
    }
}
