# frozen_string_literal: true

# The two classes of ActiveSupport that templates meet. Loaded on first use.
module ActiveSupport
  # `5.minutes`: a number of seconds.
  class Duration < SimpleDelegator
    SECONDS = { second: 1, minute: 60, hour: 3600, day: 86_400, week: 604_800, month: 2_629_746,
                year: 31_556_952 }.freeze

    SECONDS.each do |unit, seconds|
      define_method(:"in_#{unit}s") { unit == :second ? to_i : fdiv(seconds) }
      [unit, :"#{unit}s"].each { |name| Numeric.define_method(name) { Duration.new(self * seconds) } }
    end

    def since(time = Time.now) = time + __getobj__
    def ago(time = Time.now) = time - __getobj__
    alias from_now since
  end

  # A map that takes a symbol for the string of that name.
  class HashWithIndifferentAccess < Hash
    def initialize(source = {})
      super()
      update(source)
    end

    %i[[] fetch dig key? has_key? include? member? delete].each do |name|
      define_method(name) { |key, *rest, &block| super(plain(key), *rest, &block) }
    end

    def []=(key, value)
      super(plain(key), nested(value))
    end

    def update(other, &) = super(other.to_h { |key, value| [plain(key), nested(value)] }, &)
    def merge(other, &) = dup.update(other, &)
    def values_at(*keys) = keys.map { |key| self[key] }
    def slice(*keys) = self.class.new(super(*keys.map { |key| plain(key) }))
    def except(*keys) = self.class.new(super(*keys.map { |key| plain(key) }))
    def to_hash = deep_stringify_keys
    alias merge! update

    private

    def plain(key) = key.is_a?(Symbol) ? key.name : key

    def nested(value)
      case value
      when Hash then self.class.new(value)
      when Array then value.map { |item| nested(item) }
      else value
      end
    end
  end
end

HashWithIndifferentAccess = ActiveSupport::HashWithIndifferentAccess
Hash.define_method(:with_indifferent_access) { HashWithIndifferentAccess.new(self) }
