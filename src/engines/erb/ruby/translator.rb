# frozen_string_literal: true

module Jobsmith
  # ERB with a faster scanner, for trim mode `-`. ERB's own tries every tag at every character, which is a sixth of a
  # worker's time on Cloud Foundry.
  class Translator < ERB
    # The Ruby code of a template. Versions of ERB differ on `-%>` before a CR, so ERB itself scans such a template.
    def self.code(source) = (source.b.include?("\r") ? ERB : self).new(source, trim_mode: "-").src

    # Yields the same tokens as ERB's ExplicitScanner.
    class Scanner < ERB::Compiler::Scanner
      def scan(&)
        rest = StringScanner.new(@src)
        while (text = rest.scan_until(stag ? /[-%]?%>/ : /<%[-%=#]?/))
          tag = rest.matched
          tokens(text.delete_suffix(tag), tag, rest).each(&)
        end
        yield rest.rest
      end

      private

      def tokens(text, tag, rest)
        case tag
        when "<%-" then [text.sub(/^[ \t]+\z/, ""), "<%"]
        when "-%>" then [text, "%>", (:cr if rest.skip(/\n|\z/))]
        else [text, tag]
        end
      end
    end

    # ERB's compiler, with that scanner.
    class Compiler < ERB::Compiler
      def make_scanner(source) = Scanner.new(source, "-", false)
    end

    def make_compiler(trim_mode) = Compiler.new(trim_mode)
  end
end
