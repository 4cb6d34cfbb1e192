# frozen_string_literal: true

# What the director's own code and ActiveSupport add to Ruby's objects and collections.
class Object
  def blank? = respond_to?(:empty?) ? !!empty? : !self
  def present? = !blank?
  def presence = (self if present?)
  def in?(collection) = collection.is_a?(Range) ? collection.cover?(self) : collection.include?(self)
  def presence_in(collection) = (self if in?(collection))
  def deep_dup = dup
  def to_openstruct = self
  def to_param = to_s
  def to_query(key) = "#{CGI.escape(key.to_param)}=#{CGI.escape(to_param.to_s)}"

  ruby2_keywords def try(*args, &)
    try!(*args, &) if args.empty? || respond_to?(args.first)
  end

  ruby2_keywords def try!(*args, &block)
    return if nil?
    return public_send(*args, &block) unless args.empty?

    block.arity.zero? ? instance_eval(&block) : yield(self)
  end
end

# See Object.
module Enumerable
  def exclude?(item) = !include?(item)
  def many?(&) = count(&) > 1
  def index_by = to_h { |item| [yield(item), item] }
  def index_with(value = nil) = to_h { |item| [item, block_given? ? yield(item) : value] }
  def pluck(*keys) = map { |item| keys.size == 1 ? item[keys.first] : keys.map { |key| item[key] } }
  def excluding(*items) = to_a - items.flatten(1)
  def compact_blank = reject(&:blank?)
  alias without excluding
end

# See Object.
class Array
  def self.wrap(value) = value.nil? ? [] : try_convert(value) || [value]

  def deep_dup = map(&:deep_dup)
  def to_openstruct = map(&:to_openstruct)
  def to_param = map(&:to_param).join("/")
  def to_query(key) = (empty? ? [nil] : self).map { |item| item.to_query("#{key}[]") }.join("&")
  def extract_options! = last.instance_of?(Hash) ? pop : {}

  def to_sentence(words_connector: ", ", two_words_connector: " and ", last_word_connector: ", and ")
    return join(two_words_connector) if size < 3

    "#{self[..-2].join(words_connector)}#{last_word_connector}#{last}"
  end
end

# See Object.
class Hash
  def deep_dup = transform_values(&:deep_dup)
  def to_openstruct = OpenStruct.new(transform_values(&:to_openstruct))
  def compact_blank = reject { |_key, value| value.blank? }
  def stringify_keys = transform_keys(&:to_s)
  def symbolize_keys = transform_keys { |key| key.respond_to?(:to_sym) ? key.to_sym : key }
  def deep_stringify_keys = deep_transform_keys(&:to_s)
  def deep_symbolize_keys = deep_transform_keys { |key| key.respond_to?(:to_sym) ? key.to_sym : key }
  def reverse_merge(other) = other.merge(self)
  def recursive_merge(other) = deep_merge(other)
  def extract!(*keys) = slice(*keys).tap { except!(*keys) }
  def slice!(*keys) = except(*keys).tap { replace(slice(*keys)) }
  def without(*keys) = except(*keys.flatten(1))
  alias excluding without
  alias with_defaults reverse_merge

  def deep_merge(other, &block)
    merge(other) do |key, mine, theirs|
      next mine.deep_merge(theirs, &block) if mine.is_a?(Hash) && theirs.is_a?(Hash)

      block ? yield(key, mine, theirs) : theirs
    end
  end

  def assert_valid_keys(*valid)
    each_key { |key| raise ArgumentError, "Unknown key: #{key.inspect}" unless valid.flatten.include?(key) }
  end

  def deep_transform_keys(&)
    descend = lambda do |value|
      case value
      when Hash then value.transform_keys(&).transform_values(&descend)
      when Array then value.map(&descend)
      else value
      end
    end
    descend.call(self)
  end

  def to_query(namespace = nil)
    pairs = filter_map do |key, value|
      value.to_query(namespace ? "#{namespace}[#{key}]" : key) unless value.is_a?(Enumerable) && value.blank?
    end
    (namespace.to_s.include?("[]") ? pairs : pairs.sort).join("&")
  end
  alias to_param to_query

  %i[stringify_keys symbolize_keys deep_stringify_keys deep_symbolize_keys deep_transform_keys deep_merge
     recursive_merge reverse_merge except compact_blank].each do |name|
    define_method(:"#{name}!") { |*args, &block| replace(send(name, *args, &block)) }
  end
end

# ActiveSupport's inflections, without its tables of irregular words and acronyms.
class String
  def blank? = match?(/\A[[:space:]]*\z/)
  def squish = gsub(/[[:space:]]+/, " ").strip
  def dasherize = tr("_", "-")
  def demodulize = split("::").last.to_s
  def deconstantize = rpartition("::").first
  def constantize = Object.const_get(self)
  def classify = singularize.camelize
  def tableize = underscore.pluralize
  def remove(*patterns) = patterns.reduce(dup) { |text, pattern| text.gsub(pattern, "") }
  def upcase_first = sub(/\A./, &:upcase)
  def underscore = gsub("::", "/").gsub(/(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z\d])(?=[A-Z])/, "_").tr("-", "_").downcase
  def titleize = underscore.humanize.gsub(/\b(?<!\w['’`()])[a-z]/, &:upcase)
  alias titlecase titleize

  def camelize(first = :upper)
    head = first == :lower ? sub(/\A\w/, &:downcase) : sub(/\A[a-z\d]*/, &:capitalize)
    head.gsub(%r{[_/][a-z\d]*}i) { |word| "#{"::" if word.start_with?("/")}#{word[1..].capitalize}" }
  end
  alias camelcase camelize

  def humanize(capitalize: true)
    words = delete_suffix("_id").tr("_", " ").lstrip.downcase
    capitalize ? words.upcase_first : words
  end

  def parameterize(separator: "-", preserve_case: false)
    words = unicode_normalize(:nfd).gsub(/\p{Mn}/, "").gsub(/[^\w-]+/, separator)
    words = words.split(separator).reject(&:empty?).join(separator)
    preserve_case ? words : words.downcase
  end

  def pluralize(count = nil)
    return dup if count == 1 || empty?

    sub(/(?<=[^aeiouy])y\z/i, "ie").sub(/(?:x|ch|ss|sh|alias|status|bus)\z/i, '\0e').sub(/s?\z/i, "s")
  end

  def singularize
    sub(/(?<=[^aeiouy])ies\z|(?<=x|ch|ss|sh|alias|status|bus)es\z|(?<!s|alia|statu|bu)s\z/) do |ending|
      "y" if ending.size == 3
    end
  end

  def truncate(limit, omission: "...", separator: nil)
    return dup if size <= limit

    room = limit - omission.size
    self[0, (separator && rindex(separator, room)) || room] + omission
  end
end
