# frozen_string_literal: true

# The bcrypt gem's interface over the system's `crypt`. Loaded on first use.
module BCrypt
  class Error < StandardError; end

  module Errors
    class InvalidHash < Error; end
    class InvalidSalt < Error; end
  end

  # Salts and hashes.
  class Engine
    DEFAULT_COST = 12
    MIN_COST = 4

    class << self
      def cost = DEFAULT_COST

      def generate_salt(cost = DEFAULT_COST)
        salt = [Random.urandom(16)].pack("m0")[0, 22].tr("A-Za-z0-9+/", "./A-Za-z0-9")
        format("$2a$%<cost>02d$%<salt>s", cost: [cost.to_i, MIN_COST].max, salt:)
      end

      def hash_secret(secret, salt, _cost = nil)
        raise Errors::InvalidSalt, "invalid salt" unless salt.match?(%r{\A\$\w\w\$\d\d\$[./A-Za-z0-9]{22,}\z})

        hashed = secret.to_s.byteslice(0, 72).crypt(salt)
        hashed.start_with?("$2") ? hashed.force_encoding("UTF-8") : raise(Error, "this system's crypt lacks bcrypt")
      end
    end
  end

  # A hash that compares equal to its secret.
  class Password < String
    def self.create(secret, options = {})
      new(Engine.hash_secret(secret, Engine.generate_salt(options[:cost] || Engine.cost)))
    end

    def self.valid_hash?(text) = %r{\A\$\w\w\$\d\d\$[./A-Za-z0-9]{53}\z}.match?(text)

    def initialize(text)
      raise Errors::InvalidHash, "invalid hash" unless self.class.valid_hash?(text)

      super
    end

    def version = self[1, 2]
    def cost = self[4, 2].to_i
    def salt = self[0, 29]
    def checksum = self[29..]
    def ==(other) = eql?(Engine.hash_secret(other, salt))
    alias is_password? ==
  end
end
