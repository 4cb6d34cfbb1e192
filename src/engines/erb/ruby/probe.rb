# frozen_string_literal: true

# Says where this Ruby lives. It runs with the user's environment, which version managers need, and
# sees no template. The answer is pairs of a key and a value, each ended by a NUL.
require "rbconfig"

# Libraries that ship with Ruby, but as gems in some versions and distributions.
SHIPPED = %w[base64 bigdecimal csv erb json logger ostruct psych rexml/document].freeze

def bundled_paths(gem)
  home = File.join(RbConfig::CONFIG["rubylibprefix"], "gems", RbConfig::CONFIG["ruby_version"])
  found = Dir.glob("gems/#{gem}-[0-9]*/lib", base: home).max or return
  [found, *Dir.glob("extensions/*/*/#{found.split("/")[1]}", base: home)].map { |path| File.join(home, path) }
end

# Loading RubyGems takes longer than all the rest, so it is the last resort.
def installed_paths(gem)
  require "rubygems"
  Gem::Specification.find_by_name(gem).full_require_paths
rescue LoadError
  []
end

def say(key, values)
  values.uniq.each { |value| print key, "\0", value, "\0" }
end

def linked_directories
  mapped = File.readable?("/proc/self/maps") ? File.binread("/proc/self/maps").scan(%r{ (/.*\.so[.\d]*)$}) : []
  built = RbConfig::CONFIG.values_at("LDFLAGS", "configure_args").join(" ")
  say "loader", mapped.flatten.grep(%r{/ld[-.6][^/]*\z})
  mapped.flatten.map { |path| File.dirname(path) } + built.scan(%r{-L(/[^\s']+)}).flatten +
    built.scan(%r{--with-[\w-]+-dir=(/[^\s']+)}).flatten.flat_map { |list| list.split(":") }
         .flat_map { |prefix| ["#{prefix}/lib", "#{prefix}/lib64"] }
end

# A shim may have printed something already.
print "\0jobsmith\0"
say "version", [RUBY_VERSION]
if $LOAD_PATH.respond_to?(:resolve_feature_path)
  say "executable", [File.exist?("/proc/self/exe") ? File.readlink("/proc/self/exe") : RbConfig.ruby]
  standard = $LOAD_PATH.select { |path| File.directory?(path) }
  gems = SHIPPED.reject { |feature| $LOAD_PATH.resolve_feature_path(feature) }.map { |feature| feature[/\w+/] }
  say "load", standard + gems.flat_map { |gem| bundled_paths(gem) || installed_paths(gem) }
  say "linked", [RbConfig::CONFIG["libdir"], *linked_directories]
end
