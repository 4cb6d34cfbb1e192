# frozen_string_literal: true

module Jobsmith
  # Properties or a link. Every template gets the same objects, until one changes them.
  class Document
    def self.parse(json)
      value = JSON.parse(json.valid_encoding? ? json : json.b, allow_nan: true, max_nesting: false)
      strings(value).reject(&:valid_encoding?).each { _1.force_encoding("BINARY") } unless json.valid_encoding?
      value
    end

    def self.strings(value, found = [])
      case value
      when String then found << value
      when Array then value.each { |item| strings(item, found) }
      when Hash then value.each_value { |item| strings(item, found) }
      end
      found
    end

    def initialize(json)
      @json = json
    end

    def value = @value ||= copy.tap { |parsed| @strings = Document.strings(parsed) }
    def copy = Document.parse(@json)
    def altered? = @value && @value != copy
    def strings_altered? = @value && @strings != Document.strings(copy)

    def reset
      @value = nil
    end
  end

  # `bosh create-env` dumps a string or a number as Ruby would write it.
  module CreateEnvDump
    def dump(value, ...)
      Scope.current.job.create_env? && (value.is_a?(String) || value.is_a?(Numeric)) ? value.inspect : super
    end
  end

  # What the instances of a job share.
  class Job
    attr_reader :properties, :links, :bits

    # `links` maps names to documents, and `keys` are those of `spec`, in order.
    def initialize(channel, properties, links, keys, create_env)
      @create_env = create_env
      JSON.singleton_class.prepend(CreateEnvDump) if create_env
      @channel = channel
      @properties = properties
      @links = links
      @bits = keys.each_with_index.to_h { |key, index| [key.to_sym, 1 << [index, 61].min] }
      @addresses = {}
    end

    # Whether `bosh create-env` renders it, whose context has no links.
    def create_env? = @create_env

    # The data of a link.
    def [](name) = @links[name]&.value

    def reset = [@properties, *@links.values].each(&:reset)

    # DNS names are jobsmith's business. The director ignores a criterion that is not a string.
    def address(link, criteria)
      query = criteria.slice(:status, :initial_health_check, :uuid).select { |_key, value| value.is_a?(String) }
      query[:azs] = criteria[:azs].map { |az| az.is_a?(Symbol) ? az.inspect : az.to_s } if criteria[:azs]
      json = JSON.generate(query)
      outcome, text = @addresses["#{json}#{link}"] ||= @channel.ask("address", link, json)
      outcome == "error" ? raise(text.dup) : text&.dup
    end
  end
end
