# frozen_string_literal: true

# Templates compare versions with RubyGems' classes. The rest of it stays out, so that no template
# depends on the gems of one machine. Loaded on first use.
module Gem; end

require "rubygems/deprecate"
require "rubygems/version"
require "rubygems/requirement"
