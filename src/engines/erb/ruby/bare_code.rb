# frozen_string_literal: true

require "ripper"

module Jobsmith
  # A template's code as Ruby's parser reads it, without its comments and the text of its strings.
  module BareCode
    PROSE = %i[on_comment on_embdoc_beg on_embdoc on_embdoc_end].freeze
    # These methods take the name of another method or of a constant, which may be given as a string.
    BY_NAME = /\A(?:(?:__|public_)?send(?:__)?|const_get|constantize|to_sym|intern|try!?|(?:\w+_)?method)\z/
    NAME = /\A[\w:@$]+[?!=]?\z/
    # What ERB makes of the text between tags, once that is gone.
    OUTPUT = '_erbout.<< "".freeze'

    def self.of(code)
      tokens = Ripper.lex(code, raise_errors: true).map { |_place, kind, text| [kind, text.b] }
      keeps_names = tokens.any? { |kind, text| kind == :on_ident && BY_NAME.match?(text) }
      tokens.map { |kind, text| bare(kind, text, keeps_names) }.join.gsub(OUTPUT, "")
    end

    def self.bare(kind, text, keeps_names)
      return "\n" if PROSE.include?(kind)

      kind != :on_tstring_content || (keeps_names && NAME.match?(text)) ? text : ""
    end
  end
end
