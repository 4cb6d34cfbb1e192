# frozen_string_literal: true

module Jobsmith
  # One template, compiled on first use. Running it gives its kind of outcome, a line and texts.
  class Template
    Api = Bosh::Common::Template
    TEXT_BYTES = 4096
    RUBYS_GLOBALS = global_variables.map(&:name).freeze

    attr_reader :source, :globals

    def initialize(filename, source, globals)
      @globals = globals.split - RUBYS_GLOBALS
      @filename = filename
      @source = source
    end

    # Given a block, reports each line as it is reached.
    def run(&progress) = outcome { progress ? traced(&progress) : call }

    # Compiles the template, and gives the names that its code uses in place of its output.
    def names
      outcome do
        compile
        JSON.generate(Names.of(code))
      end
    end

    # Gives its code without comments and strings in place of its output.
    def bare_code = outcome { BareCode.of(code) }

    # The innermost line of this template in a backtrace.
    def line(backtrace)
      prefix = "#{@filename}:".b
      backtrace&.find { |frame| frame.b.start_with?(prefix) }&.byteslice(prefix.size..)&.to_i
    end

    private

    def outcome
      ["ok", 0, yield.to_s]
    rescue Exception => e # rubocop:disable Lint/RescueException
      kind, *texts = describe(e)
      [kind, line(e.backtrace) || line(e.message.b.lines(chomp: true)), *texts.map { _1.byteslice(0, TEXT_BYTES) }]
    end

    def code = Translator.code(@source)

    def traced
      last = nil
      lines = TracePoint.new(:line) do |point|
        yield(last = point.lineno) if point.lineno != last && point.path == @filename
      end
      lines.enable { call }
    end

    def call = (@compiled ||= compile).bind_call(Scope.current.context).call

    # A block, unlike a method, may define constants and classes. Made a method, the block around it
    # can be given any `self`. `$~` would outlive each call.
    def compile
      wrapped = code.b.sub(/\A(?:#.*\n)*/) { |pragmas| "#{pragmas}::Kernel.proc {|| ::Kernel.proc {|| $~ = nil; " }
      block = Context.new.get_binding.eval("#{wrapped}\n}}", @filename, 0)
      Module.new { define_method(:template, &block) }.instance_method(:template)
    rescue SyntaxError
      # Without the blocks around it, the message points at the right line.
      RubyVM::InstructionSequence.compile(code.b, @filename, nil, 0)
      raise
    end

    def describe(error)
      case error
      when Api::UnknownProperty
        [error.receiver.is_a?(Context) ? "property" : "link-property", *Array(error.name).first(16).map(&:to_s)]
      when Api::UnknownLink then ["link", error.name.to_s]
      when NoMemoryError then ["memory"]
      when SystemStackError then ["stack"]
      when SyntaxError then ["syntax", syntax_message(error.message.scrub)]
      when SystemExit then ["exit", error.message]
      when Errno::EACCES, Errno::EPERM then ["denied", error.message]
      else ["raised", error.instance_of?(RuntimeError) ? error.message : "#{error.message.scrub} (#{error.class})"]
      end
    end

    # Ruby quotes the generated code, which the author never wrote.
    def syntax_message(message) = message[/^\s*\| *\^~* (.+)/, 1] || message[/:\d+: (.+)/, 1] || message
  end
end
