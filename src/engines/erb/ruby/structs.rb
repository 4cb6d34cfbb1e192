# frozen_string_literal: true

module Jobsmith
  # Builds OpenStructs without defining two methods for every field, which is nearly all of their cost.
  # OpenStruct's own `method_missing` answers for the fields instead.
  module Structs
    # Fields such as `class` or `timeout` need a real method, or Ruby's would be called.
    TAKEN = Hash.new do |known, name|
      known[name] = OpenStruct.method_defined?(name) || OpenStruct.private_method_defined?(name)
    end

    def self.build(value, kind)
      case value
      when Hash then from_table(value.to_h { |key, inner| [key.to_sym, build(inner, kind)] }, kind)
      when Array then value.map { |item| build(item, kind) }
      else value
      end
    end

    def self.from_table(table, kind)
      struct = wrap({}, kind)
      table.each { |name, value| struct[name] = value if TAKEN[name] }
      wrap(table, kind, struct)
    end

    def self.wrap(table, kind, struct = kind.allocate)
      struct.instance_variable_set(:@table, table)
      struct
    end

    # Makes reflection see the methods that were not defined.
    module Reflection
      def methods(*) = super | singleton_methods
      def public_methods(*) = super | singleton_methods
      def singleton_methods(*) = @table.keys.flat_map { |name| [name, :"#{name}="] }
      def marshal_dump = @table.to_hash

      private

      def respond_to_missing?(name, _private) = !@table.nil? && @table.key?(name.to_s.chomp("=").to_sym)
    end
    OpenStruct.prepend(Reflection)
  end

  # Stands in for the map inside `spec`, to see which keys are read and to build each only then.
  class SpecTable < BasicObject
    undef_method :==, :!=

    # `bits` maps each key to its bit in {Trace.reads}, and the block gives a key's value.
    def initialize(bits, &build)
      @bits = bits
      @build = build
      @values = {}
    end

    def [](key)
      return whole[key] if @whole

      bit = @bits[key] or return
      Trace.reads |= bit
      Trace.watch(@values.fetch(key) { @values[key] = @build.call(key) })
    end

    def key?(key) = @whole ? whole.key?(key) : @bits.key?(key)
    def dig(key, *rest) = rest.empty? ? self[key] : self[key]&.dig(*rest)
    def nil? = false

    # Whether a template has changed a key or a value; the block gives the value that a key had.
    def altered?
      (@whole && @whole.keys != @bits.keys) || (@whole || @values).any? { |key, value| value != yield(key) }
    end

    private

    def whole
      @whole ||= @bits.to_h { |key, _bit| [key, self[key]] }
      @bits.each_value { |bit| Trace.reads |= bit }
      Trace.watch(@whole)
    end

    def method_missing(name, ...) = whole.__send__(name, ...)
    def respond_to_missing?(name, _private) = {}.respond_to?(name)
  end
end
