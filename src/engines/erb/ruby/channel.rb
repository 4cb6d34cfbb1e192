# frozen_string_literal: true

module Jobsmith
  # The connection to jobsmith. A message is a list of strings; it and each string follow their length.
  class Channel
    def initialize(input, output)
      @input = input
      @output = output
      @output.sync = true
    end

    def read
      size = @input.read(4) or exit!
      message = @input.read(size.unpack1("N"))
      fields = []
      at = 0
      while at < message.bytesize
        size = message.unpack1("N", offset: at)
        fields << message.byteslice(at + 4, size).force_encoding(Encoding::UTF_8)
        at += 4 + size
      end
      fields
    end

    def write(*fields)
      fields.map!(&:to_s)
      parts = [fields.sum { |field| field.bytesize + 4 }]
      fields.each { |field| parts << field.bytesize << field }
      @output.write(parts.pack("N#{"Na*" * fields.size}"))
    end

    def ask(*fields)
      write(*fields)
      read
    end
  end
end
