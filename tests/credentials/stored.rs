//! What `render` says and refuses about the credentials in the store.

use crate::site::{findings, rendered_site, save_store, set, set_expiry, site, store};
use crate::support::{assert_mentions, assert_omits};

#[test]
fn a_run_that_generates_credentials_says_so() {
    let site = site();
    let first = site.run(&["render"]).succeeded().stderr;
    assert_mentions(
        &first,
        &["generated 3 credentials into creds.yml, which had none: `ca`, `store_tls`, `app_tls`"],
    );
    assert_omits(&site.run(&["render"]).succeeded().stderr, &["generated"]);
}

#[test]
fn an_expired_certificate_is_never_shipped_and_one_that_soon_will_be_is_warned_of() {
    let site = rendered_site();
    let before = site.tree("rendered");
    set_expiry(&site, "store_tls", -2);
    assert_mentions(
        &site.run(&["render"]).refused(),
        &["`store_tls` expired", "jobsmith certs renew store_tls"],
    );
    assert_eq!(site.tree("rendered"), before);
    assert_eq!(findings(&site), ["error certificate-expired site.yml:28"]);
    set_expiry(&site, "store_tls", 10);
    assert_mentions(&site.run(&["render"]).succeeded().stderr, &["warning[certificate-expiring]"]);
}

#[test]
fn an_expired_certificate_that_nothing_uses_stops_no_render() {
    let site = rendered_site();
    let mut stored = store(&site);
    stored["retired"] = stored["store_tls"].clone();
    save_store(&site, &stored);
    set_expiry(&site, "retired", -2);
    assert_omits(&site.run(&["render"]).succeeded().stderr, &["retired"]);
}

#[test]
fn a_new_ca_is_not_made_beside_the_leaves_of_the_old() {
    let site = rendered_site();
    let mut stored = store(&site);
    stored.as_object_mut().unwrap().remove("ca");
    save_store(&site, &stored);
    assert_mentions(&site.run(&["render"]).refused(), &["lacks the CA `ca`", "`store_tls`, `app_tls`"]);
    assert_eq!(store(&site), stored);
}

#[test]
fn a_certificate_that_lacks_a_new_option_is_stale_until_it_is_renewed() {
    let site = rendered_site();
    set(&site, &[("/variables/name=store_tls/options/extended_key_usage?", "[server_auth, client_auth]")]);
    assert_mentions(
        &site.run(&["render"]).succeeded().stderr,
        &["lacks `client_auth`", "certs renew store_tls"],
    );
    site.run(&["certs", "renew", "store_tls"]).succeeded();
    assert_eq!(findings(&site), [""; 0]);
}
