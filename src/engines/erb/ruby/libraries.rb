# frozen_string_literal: true

module Jobsmith
  # The libraries that the director has loaded before any template runs. Here each loads on first use.
  module Libraries
    CONSTANTS = {
      "base64" => %i[Base64], "bcrypt" => %i[BCrypt], "bigdecimal" => %i[BigDecimal], "cgi" => %i[CGI],
      "date" => %i[Date DateTime], "delegate" => %i[Delegator SimpleDelegator], "digest" => %i[Digest],
      "etc" => %i[Etc], "fileutils" => %i[FileUtils], "forwardable" => %i[Forwardable], "ipaddr" => %i[IPAddr],
      "logger" => %i[Logger], "monitor" => %i[Monitor MonitorMixin], "net/http" => %i[Net],
      "open3" => %i[Open3], "openssl" => %i[OpenSSL], "pathname" => %i[Pathname], "pp" => %i[PP],
      "psych" => %i[Psych], "resolv" => %i[Resolv], "securerandom" => %i[SecureRandom], "set" => %i[Set],
      "singleton" => %i[Singleton], "socket" => %i[Socket Addrinfo IPSocket TCPSocket UDPSocket SocketError],
      "stringio" => %i[StringIO], "strscan" => %i[StringScanner], "tempfile" => %i[Tempfile],
      "timeout" => %i[Timeout], "uri" => %i[URI], "yaml" => %i[YAML], "zlib" => %i[Zlib],
      "rubygems" => %i[Gem], "active_support" => %i[ActiveSupport HashWithIndifferentAccess]
    }.freeze

    # The methods that those libraries add to classes that are always there.
    METHODS = [
      ["yaml", Object, %i[to_yaml]], ["set", Enumerable, %i[to_set]], ["pp", Kernel, %i[pretty_inspect]],
      ["bigdecimal", Kernel, %i[BigDecimal]], ["uri", Kernel, %i[URI]], ["pathname", Kernel, %i[Pathname]],
      ["digest", Object, %i[Digest]], ["date", Time, %i[to_date to_datetime to_time]],
      ["time", Time, %i[iso8601 xmlschema rfc2822 rfc822 httpdate]],
      ["time", Time.singleton_class, %i[parse strptime iso8601 xmlschema rfc2822 rfc822 httpdate zone_offset]],
      *[String, Integer, Float, NilClass].map { |owner| ["bigdecimal/util", owner, %i[to_d]] },
      ["active_support", Hash, %i[with_indifferent_access]],
      ["active_support", Numeric, %i[second minute hour day week month year].flat_map { [_1, :"#{_1}s"] }]
    ].freeze

    # Loading any other feature would show in later templates.
    EXPECTED = %r{\A(?:#{Regexp.union(CONSTANTS.keys)}|erb|json|ostruct|shellwords|time|tmpdir|io/console|
                 (?:digest|unicode_normalize)/.*|cgi/(?:util|escape)|bigdecimal/util)(?:\.rb|\.so)?\z}x

    VOLATILE = {
      "date" => lambda {
        Trace.distrust(Date.singleton_class, :today)
        Trace.distrust(DateTime.singleton_class, :now)
      },
      "securerandom" => -> { Trace.distrust(SecureRandom.singleton_class, :gen_random, :bytes) },
      "openssl" => lambda {
        keys = OpenSSL::PKey
        Trace.distrust(OpenSSL::Random.singleton_class, :random_bytes, :pseudo_bytes)
        Trace.distrust(OpenSSL::BN.singleton_class, :rand, :rand_range, :generate_prime)
        Trace.distrust(OpenSSL::PKCS12.singleton_class, :create)
        Trace.distrust(OpenSSL::X509::Certificate, :sign)
        Trace.distrust(keys.singleton_class, :generate_key, :generate_parameters)
        Trace.distrust(keys::PKey, :sign, :sign_raw, :encrypt)
        Trace.distrust(keys::EC, :generate_key, :generate_key!)
        [keys::RSA, keys::DSA, keys::DH, keys::EC].each do |kind|
          Trace.distrust(kind.singleton_class, :generate)
          Trace.distrust(kind.singleton_class, :new) { |args| args.first.is_a?(Integer) }
          Trace.distrust(kind, :to_pem, :export, :private_to_pem, :sign_pss, &:any?)
        end
      }
    }.dup

    # Resolv reads the host's configuration as it loads, if there is one.
    module NoHostConfiguration
      def exist?(path) = path != "/etc/resolv.conf" && super
    end
    File.singleton_class.prepend(NoHostConfiguration)

    @depth = 0
    @substitutes = {}

    class << self
      # Offers a file of jobsmith's in place of a gem.
      def substitute(feature, source)
        @substitutes[feature] = source
      end

      def install
        CONSTANTS.each do |feature, names|
          names.each { |name| Object.autoload(name, feature) unless Object.const_defined?(name) }
        end
        METHODS.each { |feature, owner, names| names.each { |name| defer(feature, owner, name) } }
      end

      # Wraps `require`. What a library does while it loads says nothing about the template.
      def load(feature)
        volatile = Trace.volatile
        @depth += 1
        gem = feature[/\A\w+/] if @depth == 1 || !feature.include?("/")
        return load_substitute(gem) if @substitutes.key?(gem)

        loaded = yield
        Trace.process_changed = true if loaded && @depth == 1 && !EXPECTED.match?(feature)
        VOLATILE.delete(feature.delete_suffix(".rb"))&.call if loaded
        loaded
      ensure
        @depth -= 1
        Trace.volatile = volatile
      end

      private

      def load_substitute(gem)
        source = @substitutes[gem] or return false
        @substitutes[gem] = nil
        CONSTANTS[gem].each { |name| Object.send(:remove_const, name) }
        TOPLEVEL_BINDING.dup.eval(source, "jobsmith:#{gem}.rb")
        true
      end

      def defer(feature, owner, name)
        return if owner.method_defined?(name) || owner.private_method_defined?(name)

        owner.define_method(name) do |*args, &block|
          owner.remove_method(name)
          Object.new.send(:require, feature)
          __send__(name, *args, &block)
        end
        owner.send(:ruby2_keywords, name)
      end
    end

    # Sends every `require`, and every autoload, through {Libraries.load}.
    module Require
      private

      def require(feature)
        Libraries.load(feature.to_s) { super }
      end
    end
  end
end

Jobsmith::Libraries.install
Object.prepend(Jobsmith::Libraries::Require)
%w[erb json ostruct shellwords].each { |feature| require feature }
