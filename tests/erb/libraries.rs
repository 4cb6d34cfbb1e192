//! What the director has loaded, and templates use without `require`.

use crate::project::{Project, assert_values};

/// Each runs in a process of its own, so that no library is there thanks to another.
#[test]
fn libraries_load_on_first_use() {
    for case in [
        ("p('list').to_yaml", "---\n- 1\n- 2\n"),
        ("YAML.safe_load('a: 1').to_json", r#"{"a":1}"#),
        ("Base64.strict_encode64('a')", "YQ=="),
        ("IPAddr.new('10.0.0.9/24').to_range.last", "10.0.0.255"),
        ("URI('https://example.test/a').host", "example.test"),
        ("CGI.escape('a b') + 'a b'.shellescape", r"a+ba\ b"),
        ("Digest::SHA256.hexdigest('')[0, 8]", "e3b0c442"),
        ("OpenSSL::HMAC.hexdigest('SHA1', '', '')[0, 8]", "fbdb1d1b"),
        ("SecureRandom.hex(4).size", "8"),
        ("[1, 1].to_set.size", "1"),
        ("Time.parse('2020-01-02 03:04').iso8601", "2020-01-02T03:04:00+00:00"),
        ("Date.new(2020, 1, 2).next_day", "2020-01-03"),
        ("Zlib.crc32(StringIO.new('a').read)", "3904355907"),
        ("Pathname.new('/a/b').parent", "/a"),
        ("(BigDecimal('0.1') * 3).to_s('F')", "0.3"),
        ("Gem::Version.new('1.10') > Gem::Version.new('1.9')", "true"),
        ("Gem::Requirement.new('~> 1.2').satisfied_by?(Gem::Version.new('2'))", "false"),
        ("[Logger, Open3, FileUtils, Tempfile, Socket, Resolv, Net::HTTP].size", "7"),
        (
            "%w[json yaml base64 digest/sha1 openssl active_support/core_ext/hash].each { require _1 }.size",
            "6",
        ),
        ("(require 'csv'; %w[a b].to_csv)", "a,b\n"),
    ] {
        assert_values(Project::new(1), &[case]);
    }
}

#[test]
fn the_directors_extensions_are_there() {
    assert_values(
        Project::new(1),
        &[
            ("[nil, ' ', [], 0].map(&:blank?).inspect", "[true, true, true, false]"),
            ("[nil.try(:size), 'ab'.try(:size), 1.try(:none), 2.in?(1..3)].inspect", "[nil, 2, nil, true]"),
            ("{a: {b: 1}}.deep_merge(a: {c: 2}).to_json", r#"{"a":{"b":1,"c":2}}"#),
            ("p('tree').deep_symbolize_keys[:inner][:depth]", "2"),
            ("p('tree').with_indifferent_access.dig(:inner, :depth)", "2"),
            ("p('tree').to_openstruct.inner.depth", "2"),
            (
                "%w[HTTPServer a_b].flat_map { [_1.underscore, _1.camelize] }.join(' ')",
                "http_server HTTPServer a_b AB",
            ),
            ("[5.minutes, 1.hour.to_i, 2.days + 1].join(' ')", "300 3600 172801"),
        ],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn bcrypt_works_without_its_gem() {
    let known = "$2a$05$CCCCCCCCCCCCCCCCCCCCC.E5YPO9kmyuRGyh0XouQYb4YMJKvyOeW";
    assert_values(
        Project::new(1),
        &[
            ("BCrypt::Engine.hash_secret('U*U', '$2a$05$CCCCCCCCCCCCCCCCCCCCC.')", known),
            ("(require 'bcrypt'; BCrypt::Password.create('a', cost: 4) == 'a')", "true"),
        ],
    );
}
