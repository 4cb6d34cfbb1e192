//! `diff --rev` with files that are new, ignored, linked, filtered or outside the repository.

use std::os::unix::fs::symlink;

use crate::fixture::{MANIFEST, WEB, commit, git, replace, shop};
use crate::support::{Run, Scratch, assert_mentions, assert_omits};

fn diff(shop: &Scratch, more: &[&str]) -> String {
    shop.jobsmith(&["diff", "--rev", "HEAD"]).args(more).run().succeeded().stdout
}

fn workers(count: u32) -> String {
    replace(&format!("{WEB}/server/workers?"), &count.to_string())
}

#[test]
fn all_that_a_new_file_does_is_a_change() {
    let shop = shop();
    shop.write("shop.yml", MANIFEST.replace("drain_wait: 5", "drain_wait: ((wait))"))
        .write("a.yml", "wait: 5");
    commit(&shop);
    shop.write("b.yml", "wait: 50").write("new/more.yml", workers(9));
    let printed = diff(&shop, &["-l", "a.yml", "-l", "b.yml", "-o", "new/more.yml"]);
    assert_mentions(&printed, &["-drain_wait: 5", "+drain_wait: 50", "+workers: 9"]);
}

#[test]
fn what_git_does_not_keep_is_the_same_on_both_sides() {
    let (shop, outside) = (shop(), Scratch::with(&[("outside.yml", &workers(7))]));
    shop.write(".gitignore", "/ignored/\n/release/\n").write("ignored/ops.yml", workers(8));
    commit(&shop);
    shop.write("upstream/ops.yml", workers(9));
    git(&shop, &["init", "--quiet", "upstream"]);
    for ops in ["ignored/ops.yml", "upstream/ops.yml", outside.path("outside.yml").to_str().unwrap()] {
        assert_mentions(&diff(&shop, &["-o", ops]), &["No changes"]);
    }
}

#[test]
fn releases_that_were_only_downloaded_are_on_both_sides() {
    let shop = shop();
    shop.write("jobsmith.yml", "manifest: shop.yml\ncloud-configs: [cloud.yml]\nreleases-dirs: [releases]\n");
    std::fs::rename(shop.path("release"), shop.path("shop")).unwrap();
    shop.write(".gitignore", "/shop/\n").write("releases/README", "");
    commit(&shop);
    std::fs::rename(shop.path("shop"), shop.path("releases/shop")).unwrap();
    assert_mentions(&diff(&shop, &[]), &["No changes"]);
}

#[test]
fn a_symlink_leads_where_it_led_then() {
    let shop = shop();
    shop.write("sizes/small/ops.yml", workers(2)).write("sizes/large/ops.yml", workers(16));
    symlink("sizes/small", shop.path("size")).unwrap();
    commit(&shop);
    std::fs::remove_file(shop.path("size")).unwrap();
    symlink("sizes/large", shop.path("size")).unwrap();
    assert_mentions(&diff(&shop, &["-o", "size/ops.yml"]), &["-workers: 2", "+workers: 16"]);

    // A link from outside leads to the file as it was.
    let outside = Scratch::new();
    symlink(shop.path("sizes/large/ops.yml"), outside.path("ops.yml")).unwrap();
    shop.write("sizes/large/ops.yml", workers(32));
    let printed = diff(&shop, &["-o", outside.path("ops.yml").to_str().unwrap()]);
    assert_mentions(&printed, &["-workers: 16", "+workers: 32"]);
}

#[test]
fn a_file_is_read_through_the_filter_that_a_checkout_would_use() {
    let shop = shop();
    git(&shop, &["init", "--quiet"]);
    for direction in ["clean", "smudge"] {
        git(&shop, &["config", &format!("filter.scramble.{direction}"), "tr a-z n-za-m"]);
    }
    commit(shop.write(".gitattributes", "ops.yml filter=scramble\n").write("ops.yml", workers(2)));
    assert_omits(&git(&shop, &["show", "HEAD:ops.yml"]), &["workers"]);
    assert_mentions(
        &diff(shop.write("ops.yml", workers(3)), &["-o", "ops.yml"]),
        &["-workers: 2", "+workers: 3"],
    );
}

#[test]
fn a_pipe_is_read_once_for_both_sides() {
    let shop = shop();
    commit(shop.write("ops.yml", workers(2)));
    shop.write("ops.yml", workers(3));
    let script = format!(
        "cat shop.yml | '{}' diff - --settings jobsmith.yml --rev HEAD -o ops.yml -o <(echo '[]')",
        crate::support::BINARY
    );
    let printed = shop.command("bash").args(["-c", &script]).run().succeeded().stdout;
    assert_mentions(&printed, &["-workers: 2", "+workers: 3"]);
}
