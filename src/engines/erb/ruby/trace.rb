# frozen_string_literal: true

module Jobsmith
  # What the running template has been seen to do, which decides whether its result can be reused.
  module Trace
    @reads = 0
    @snapshots = {}.compare_by_identity

    class << self
      # A bit for each key of `spec` that was read; whether the clock or randomness was; and whether
      # this process may differ from a new one in a way that cannot be undone.
      attr_accessor :reads, :volatile, :process_changed

      # Notes the state of a value that a template is about to get, and could change.
      def watch(value)
        case value
        when String then @snapshots[value] ||= value.dup
        when Array, Hash, OpenStruct then @snapshots[value] ||= Marshal.dump(value)
        end
        value
      end

      def changed?
        @snapshots.any? do |value, before|
          value.is_a?(String) ? value != before || value.encoding != before.encoding : Marshal.dump(value) != before
        end
      rescue TypeError, ArgumentError
        # Only a template can have added what Marshal refuses.
        true
      end

      def forget
        @snapshots.clear
      end

      # Makes each of the methods mark the result as volatile, if `test` accepts its arguments.
      def distrust(owner, *names, &test)
        wrapper = Module.new
        names.each do |name|
          next unless owner.method_defined?(name) || owner.private_method_defined?(name)

          wrapper.define_method(name) do |*args, &block|
            Trace.volatile = true if !test || test.call(args)
            super(*args, &block)
          end
          wrapper.send(:ruby2_keywords, name)
          wrapper.send(:private, name) if owner.private_method_defined?(name)
        end
        owner.prepend(wrapper)
      end
    end

    distrust(Object, :rand)
    distrust(Kernel.singleton_class, :rand)
    distrust(Random.singleton_class, :rand, :bytes, :random_number, :urandom, :new_seed, :seed)
    distrust(Random.singleton_class, :new, &:empty?)
    distrust(Array, :sample, :shuffle, :shuffle!) { |args| !(args.last.is_a?(Hash) && args.last[:random]) }
    distrust(Time.singleton_class, :now)
    distrust(Time.singleton_class, :new) { |args| args.all?(Hash) }
    distrust(Process.singleton_class, :clock_gettime, :pid, :times)
  end
end
