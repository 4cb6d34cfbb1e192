# frozen_string_literal: true

# The worker's command line: it reads the other files from standard input and runs them in turn.
$LOAD_PATH.replace(ARGV.slice!(0..))
loop do
  name, size = $stdin.binmode.gets.split
  TOPLEVEL_BINDING.dup.eval($stdin.read(size.to_i).force_encoding("UTF-8"), name)
end
