//! `jobsmith lsp`, spoken to as an editor would, and by a real one.

#[path = "../commands/fixture.rs"]
#[allow(dead_code)]
mod fixture;
#[path = "../support/mod.rs"]
mod support;

mod answers;
mod client;
mod findings;

use self::client::Client;
use self::support::{BINARY, Run, Scratch, assert_mentions};

fn serve(scratch: &Scratch) -> Client {
    Client::start(&mut scratch.jobsmith(&["lsp"]), scratch.root())
}

#[test]
fn neovim_completes_sees_a_finding_fixes_it_and_jumps_to_a_spec() {
    let shop = fixture::shop().and(&[("more.yml", "- type: replace\n  path: /instance_groups/\n")]);
    // The set-up is the manual's own.
    let manual = include_str!("../../docs/editors.md");
    shop.write("setup.lua", manual.split("```lua\n").nth(1).unwrap().split("```").next().unwrap());
    let directory = std::path::Path::new(BINARY).parent().unwrap();
    let mut nvim = shop.command("nvim");
    nvim.args(["--headless", "--clean", "-l", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lsp/neovim.lua")]);
    nvim.env("PATH", format!("{}:{}", directory.display(), std::env::var("PATH").unwrap()));
    let printed = nvim
        .env("XDG_STATE_HOME", shop.path(".state"))
        .env("XDG_CACHE_HOME", shop.path(".cache"))
        .run()
        .succeeded();
    assert_mentions(
        &printed.stdout,
        &["finding: undeclared-property", "jumped to: spec:  server.workers: {default: 4}"],
    );
    assert_eq!(
        shop.read("more.yml"),
        "- type: replace\n  path: /instance_groups/name=web/jobs/name=web/properties/server\n  value:\n    drain_wait: 1\n    workers: 2\n"
    );
}

#[test]
fn the_server_ends_as_the_protocol_says() {
    let scratch = Scratch::new();
    for (shuts_down, status) in [(true, 0), (false, 1)] {
        let mut client = serve(&scratch);
        assert_mentions(&client.request("workspace/symbol", serde_json::json!({})).unwrap_err(), &["has no"]);
        if shuts_down {
            client.request("shutdown", serde_json::Value::Null).unwrap();
        }
        client.notify("exit", serde_json::Value::Null);
        assert_eq!(client.server.wait().unwrap().code(), Some(status));
    }
}
