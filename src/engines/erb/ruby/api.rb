# frozen_string_literal: true

module Bosh
  module Common
    # The classes that templates can name, under the director's names.
    module Template
      class EvaluationFailed < StandardError; end
      class InvalidPropertyType < StandardError; end

      # Raised by `p`. Its name is the list of all that were tried.
      class UnknownProperty < StandardError
        attr_reader :name, :receiver

        def initialize(name, receiver = nil)
          super("Can't find property '#{name}'")
          @name = name
          @receiver = receiver
        end
      end

      # Raised by `link`.
      class UnknownLink < StandardError
        attr_reader :name

        def initialize(name)
          super("Can't find link '#{name}'")
          @name = name
        end
      end

      # Dotted names in nested maps.
      module PropertyHelper
        def lookup_property(collection, name)
          name.split(".") { |key| collection = collection&.[](key) }
          collection
        end

        def set_property(target, name, value)
          *parents, last = name.split(".")
          parents.reduce(target) { |map, key| map[key] ||= {} }[last] = value
        end

        def copy_property(target, source, name, default = nil)
          value = lookup_property(source, name)
          set_property(target, name, value.nil? ? default : value)
        end

        def sort_property(value)
          value.is_a?(Hash) ? value.sort.to_h.transform_values { |inner| sort_property(inner) } : value
        end
      end

      # `p` and `if_p`, over `@properties`.
      module PropertyAccess
        include PropertyHelper

        def p(*args)
          names = Array(args.first)
          names.each do |name|
            value = find_property!(name)
            return value unless value.nil?
          end
          args.size == 2 ? args.last : raise(UnknownProperty.new(names, self))
        end

        def if_p(*names)
          values = []
          names.each do |name|
            values << find_property!(name)
            return EvaluationContext::ActiveElseBlock.new(self) if values.last.nil?
          end
          yield(*values)
          EvaluationContext::InactiveElseBlock.new
        end

        private

        def find_property!(name) = Jobsmith::Trace.watch(lookup_property(@properties, name))
      end

      # One instance behind a link.
      class EvaluationLinkInstance
        include PropertyAccess

        attr_reader :index, :bootstrap

        def initialize(data)
          @name, @index, @id, @az, @address, @properties, @bootstrap =
            data.values_at("name", "index", "id", "az", "address", "properties", "bootstrap")
        end

        def name = Jobsmith::Trace.watch(@name)
        def id = Jobsmith::Trace.watch(@id)
        def az = Jobsmith::Trace.watch(@az)
        def address = Jobsmith::Trace.watch(@address)
        def properties = Jobsmith::Trace.watch(@properties)
      end

      # What `link` returns.
      class EvaluationLink
        include PropertyAccess

        def initialize(name, data)
          @link_name = name
          @properties = data["properties"]
          @members = data["instances"] or raise EvaluationFailed, "the manual link '#{name}' has no instances"
        end

        def instances = @instances ||= @members.map { |data| EvaluationLinkInstance.new(data) }
        def properties = Jobsmith::Trace.watch(@properties)
        def address(criteria = {}) = Jobsmith::Scope.current.job.address(@link_name, criteria)
        def inspect = "#<link #{@link_name}>"
      end

      # A template's own methods. They are not on the class, so that a template may replace one and
      # removing what it defined brings the original back.
      module ContextAccess
        include PropertyAccess

        def index = defined?(@index) ? @index : spec.index
        def spec = defined?(@spec) ? @spec : Jobsmith::Scope.current.spec
        def properties = defined?(@properties) ? @properties : Jobsmith::Scope.current.properties
        def inspect = "#<#{self.class}>"

        def name
          return @name if defined?(@name)

          Jobsmith::Scope.current.job.create_env? ? spec.job&.name : spec.name
        end

        def raw_properties
          defined?(@raw_properties) ? @raw_properties : Jobsmith::Trace.watch(Jobsmith::Scope.current.raw_properties)
        end

        def link(name)
          raise "`bosh create-env` has no links" if Jobsmith::Scope.current.job.create_env?

          find_link!(name) || raise(UnknownLink, name)
        end

        def if_link(name)
          return false if Jobsmith::Scope.current.job.create_env?

          found = find_link!(name) or return EvaluationContext::ActiveElseBlock.new(self)
          yield found
          EvaluationContext::InactiveElseBlock.new
        end

        def extend(*) = super.tap { Jobsmith::Scope.current.extended }

        private

        def singleton_method_added(_name) = super.tap { Jobsmith::Scope.current.extended }

        def find_property!(name)
          source = defined?(@raw_properties) ? @raw_properties : Jobsmith::Scope.current.raw_properties
          Jobsmith::Trace.watch(lookup_property(source, name))
        end

        def find_link!(name)
          data = lookup_property(defined?(@links) ? @links : Jobsmith::Scope.current.job, name)
          EvaluationLink.new(name, data) if data&.key?("instances")
        end

        def openstruct(value, kind = OpenStruct) = Jobsmith::Structs.build(value, kind)
      end

      # `self` in a template.
      class EvaluationContext
        include ContextAccess

        # `spec` and the structs inside it, whose `methods(false)` lists their fields.
        class BackCompatOpenStruct < OpenStruct
          def methods(regular = true) = regular ? super : to_h.keys # rubocop:disable Style/OptionalBooleanParameter
        end

        # What follows an `if_p` or `if_link` that did not run its block.
        class ActiveElseBlock
          def initialize(subject)
            @subject = subject
          end

          def else = yield
          def else_if_p(...) = @subject.if_p(...)
          def else_if_link(...) = @subject.if_link(...)
        end

        # What follows one that did.
        class InactiveElseBlock
          def else = nil
          def else_if_p(*) = self
          def else_if_link(_name) = self
        end

        def get_binding = binding # rubocop:disable Naming/AccessorMethodName
      end
    end
  end
end
