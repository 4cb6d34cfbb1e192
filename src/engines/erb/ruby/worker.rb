# frozen_string_literal: true

module Jobsmith
  # Answers jobsmith's messages until it hangs up.
  class Worker
    def initialize
      @channel = Channel.new($stdin.dup.binmode, $stdout.dup.binmode)
      @templates = {}
      @link_texts = {}
      @links = Hash.new { |known, (id, name)| known[[id, name]] = Document.new(@link_texts[id]) }
    end

    def serve(output_limit)
      @output_limit = output_limit
      detach
      @channel.write("ready")
      loop do
        message, *fields = @channel.read
        send(:"on_#{message}", *fields)
      end
    end

    private

    # Leaves templates no standard stream that leads to jobsmith. What they print is lost, as it is on a director.
    def detach
      $stdin.reopen(File::NULL)
      [$stdout, $stderr].each { |stream| stream.reopen(File::NULL, "w") }
      ENV.keep_if { |name, _value| name == "TZ" }
      # jobsmith asks where a template is before it ends one that has run too long.
      trap("USR1") { @channel.write("line", line) }
      outlive_nothing unless RUBY_PLATFORM.include?("linux")
    end

    # On Linux the kernel does this.
    def outlive_nothing
      parent = Process.ppid
      Thread.new do
        sleep 0.2 while Process.ppid == parent
        exit!
      end
    end

    def line = @template&.line(caller)

    def on_substitute(gem, source) = Libraries.substitute(gem, source)

    # What jobsmith's own code requires does not count as a template's change to the process.
    def on_load(name, source)
      changed = Trace.process_changed
      TOPLEVEL_BINDING.dup.eval(source, "jobsmith:#{name}.rb")
      Trace.process_changed = changed
    end

    # Reads a template without running it. `reading` is `names` or `bare_code`.
    def on_read(reading, filename, source)
      @template = Template.new(filename, source, "")
      @channel.write("done", 0, "", false, false, *@template.public_send(reading))
    end

    def on_template(id, *fields)
      @templates[id] = Template.new(*fields)
    end

    def on_link(id, json)
      @link_texts[id] = json
    end

    # Two names for one link get separate objects, as in the director.
    def on_job(properties, links, keys, create_env)
      links = JSON.parse(links).to_h { |name, id| [name, @links[[id.to_s, name]]] }
      @job = Job.new(@channel, Document.new(properties), links, JSON.parse(keys).keys, create_env == "true")
    end

    def on_instance(spec)
      @scope&.close
      @scope = Scope.new(@job, spec)
    end

    def on_run(id, side_effects, mode)
      @template = @templates[id]
      Trace.reads = 0
      Trace.volatile = false
      Trace.process_changed = true if side_effects == "Process"
      @scope.expose(side_effects == "Context" ? @template.source.b : nil) unless side_effects == "None"
      @scope.prepare(@template.globals)
      report(*(mode == "Trace" ? @template.run { |line| @channel.write("line", line) } : @template.run))
    end

    def report(kind, line, *texts)
      kind, *texts = "output" if kind == "ok" && texts.first.bytesize > @output_limit
      reads = Trace.reads
      leftover = @scope.settle
      @channel.write("done", reads, leftover, Trace.volatile, Trace.process_changed, kind, line, *texts)
    end
  end
end
