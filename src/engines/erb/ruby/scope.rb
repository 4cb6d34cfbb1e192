# frozen_string_literal: true

module Jobsmith
  Context = Bosh::Common::Template::EvaluationContext

  # One job on one instance: the state that carries from template to template, and ends with it.
  #
  # The director keeps its context object, with its instance variables and link data, until a template
  # changes `spec` or the properties. Methods and constants outlive that.
  class Scope
    VARIABLES = %i[@name @index @spec @raw_properties @properties @links].freeze
    CONSTANTS = Context.constants(false)
    # Each method that a template has defined, with its place.
    DEFINED = [] # rubocop:disable Style/MutableConstant

    # One line can hold several definitions of a name, so their columns count too.
    COLUMNS = Hash.new { |known, code| known[code] = code&.to_a&.dig(4, :code_location) }.compare_by_identity

    def Context.method_added(name)
      super
      method = instance_method(name)
      DEFINED << [name, method.original_name, method.source_location, COLUMNS[RubyVM::InstructionSequence.of(method)]]
    end

    class << self
      attr_accessor :current
    end

    attr_reader :job, :context

    def initialize(job, spec_json)
      @job = job
      @instance = Document.new(spec_json)
      @definitions = 0
      @globals = []
      renew
      Scope.current = self
    end

    def spec = @spec ||= Structs.wrap(@table = spec_table, Context::BackCompatOpenStruct)
    def properties = Trace.watch(@properties ||= Structs.build(@job.properties.public_send(view), OpenStruct))
    def raw_properties = @job.properties.value

    # Notes that the context object has methods of its own.
    def extended = @extended = true

    # Sets those instance variables of the director's context that a template's source names, or all.
    def expose(source)
      @wanted = [*@wanted, *VARIABLES.select { |name| !source || source.include?(name.name) }].uniq
    end

    # Begins a template, which may set these global variables.
    def prepare(globals)
      @globals |= globals
      @wanted&.each do |name|
        next if @exposed.key?(name)

        value = name == :@links ? Trace.watch(@job.links.transform_values(&:value)) : @context.__send__(name[1..])
        @context.instance_variable_set(name, @exposed[name] = value)
      end
    end

    # Ends a template, and says what it left for the next: nothing, a list of methods, or "?" for more.
    def settle
      carried = @carrying
      review_changes
      @carrying = @dirty || @extended || @wanted || variables? || !constants.empty?
      Trace.forget unless @carrying
      methods = DEFINED[@definitions..]
      @definitions = DEFINED.size
      carried || @carrying ? "?" : methods.join(" ")
    end

    def close
      @job.reset if @dirty || @wanted
      DEFINED.map(&:first).uniq.each { |name| Context.remove_method(name) }
      DEFINED.clear
      @globals.each { |name| TOPLEVEL_BINDING.eval("#{name} = nil") }
      constants.each { |name| Context.send(:remove_const, name) }
    end

    private

    def variables?
      !@context.instance_variables.empty? || @globals.any? { |name| !TOPLEVEL_BINDING.eval(name).nil? }
    end

    def constants = Context.constants(false) - CONSTANTS

    # The director builds its structs before any template runs, so they show no change to a map.
    def view = @dirty || Trace.changed? ? :copy : :value

    def spec_table = SpecTable.new(@job.bits) { |key| field(key, %i[properties links].include?(key) ? view : :value) }

    def field(key, view)
      value = case key
              when :properties then @job.properties.public_send(view)
              when :links then @job.links.transform_values(&view)
              else @instance.public_send(view)[key.name]
              end
      Structs.build(value, Context::BackCompatOpenStruct)
    end

    def review_changes
      @dirty ||= Trace.changed?
      return unless (@dirty && altered?) || @exposed.any? { |name, was| @context.instance_variable_get(name) != was }

      @job.reset
      @instance.reset
      renew
    end

    def renew
      Trace.forget
      @context = Context.new
      @exposed = {}
      @spec = @table = @properties = @dirty = @extended = nil
    end

    # `spec.links` has maps of its own but shares the links' strings.
    def altered?
      @job.properties.altered? || @job.links.each_value.any?(&:strings_altered?) ||
        @table&.altered? { |key| field(key, :copy) } ||
        (@properties && @properties != Structs.build(@job.properties.copy, OpenStruct))
    end
  end
end
