# frozen_string_literal: true

module Jobsmith
  # Lists the properties and links that a template's code names. engines/names.rs describes the result.
  class Names
    Node = RubyVM::AbstractSyntaxTree::Node
    # Every child of these nodes runs whenever the node does.
    PLAIN = %i[BLOCK BEGIN CALL FCALL OPCALL LIST HASH DSTR EVSTR LASGN DASGN DASGN_CURR IASGN GASGN MASGN].freeze
    # Of these nodes, only the first child is sure to run.
    BRANCHING = %i[IF UNLESS CASE AND OR ITER QCALL].freeze
    CALLS = %i[CALL QCALL].freeze
    PROPERTY_ROOTS = %i[properties raw_properties @properties @raw_properties].freeze

    # `code` is what ERB makes of a template. Its first line is a pragma, so lines are one too high.
    def self.of(code) = new(RubyVM::AbstractSyntaxTree.parse(code)).to_h

    def initialize(root)
      @uses = []
      @strings = []
      @may_have_left = false
      visit(root.children.last, true)
    end

    def to_h = { uses: @uses, strings: @strings.uniq }

    private

    # `certain` says that every render reaches this node.
    def visit(node, certain)
      return if !node.is_a?(Node) || output_text?(node) || note_chain(node)

      note_call(node, certain && !@may_have_left)
      @strings << pattern(node) if %i[STR DSTR SYM LIT].include?(node.type)
      node.type == :DEFN ? visit_method(node) : visit_children(node, certain)
    end

    def visit_children(node, certain)
      node.children.each_with_index do |child, position|
        visit(child, certain && (PLAIN.include?(node.type) || (position.zero? && BRANCHING.include?(node.type))))
      end
      @may_have_left = true if node.type == :RETURN
    end

    # A `return` inside a method leaves only that method. A template may also bring its own `p`.
    def visit_method(node)
      before = @may_have_left
      visit(node.children.last, false)
      @may_have_left = before || %i[p link].include?(node.children.first)
    end

    # The text between tags, which ERB writes as `_erbout.<< "text".freeze`.
    def output_text?(node) = node.type == :CALL && node.children[1] == :freeze && node.children[0].type == :STR

    def note_call(node, certain)
      receiver, method, arguments = call_parts(node)
      return if arguments.nil? || arguments.empty?

      required = certain ? "always" : "if-reached"
      case method
      when :p then note_property(node, receiver, alternatives(arguments[0]), arguments[1] ? "optional" : required)
      when :if_p, :else_if_p then arguments.each { note_property(node, receiver, [pattern(_1)], "optional") }
      when :link then note(node, "link", [pattern(arguments[0])], own?(receiver) ? required : "unknown")
      when :if_link, :else_if_link then note(node, "link", [pattern(arguments[0])], "optional")
      end
    end

    def note_property(node, receiver, names, need)
      return if call_parts(receiver)&.[](1) == :link

      note(node, "property", names, own?(receiver) ? need : "unknown")
    end

    # Notes `properties.a.b`, and says whether the node is such a chain.
    def note_chain(node)
      methods = []
      while CALLS.include?(node.type) && node.children[2].nil? && !properties?(node)
        methods.unshift(node.children[1])
        node = node.children[0]
      end
      return false unless properties?(node)

      note(node, "property-chain", [methods.join(".")], "unknown")
      true
    end

    def properties?(node)
      return PROPERTY_ROOTS.include?(node.children[0]) if %i[VCALL IVAR].include?(node.type)

      receiver, method, = call_parts(node)
      method == :properties && receiver&.type == :VCALL && receiver.children[0] == :spec
    end

    def note(node, kind, names, need)
      @uses << { kind:, names:, line: [node.first_lineno - 1, 1].max, need: }
    end

    # Whether a call on this receiver asks the job. `else_if_p` asks whoever the chain began with.
    def own?(receiver)
      return true if receiver.nil? || receiver.type == :SELF

      inner, method, = call_parts(receiver.type == :ITER ? receiver.children[0] : receiver)
      %i[if_p else_if_p if_link else_if_link].include?(method) && own?(inner)
    end

    # The receiver, the method and the arguments of a call.
    def call_parts(node)
      case node&.type
      when :FCALL then [nil, node.children[0], items(node.children[1])]
      when *CALLS then [node.children[0], node.children[1], items(node.children[2])]
      end
    end

    def items(list) = list&.type == :LIST ? list.children.compact : [list].compact

    def alternatives(node) = items(node).map { pattern(_1) }

    # The text of a string, with `*` for what is computed.
    def pattern(node)
      case node.type
      when :STR, :SYM, :LIT then node.children[0].to_s.dup.force_encoding("UTF-8").scrub
      when :DSTR then interpolated(node)
      else "*"
      end
    end

    def interpolated(node)
      head, first, rest = node.children
      head.dup.force_encoding("UTF-8").scrub + [first, *items(rest)].compact.map { pattern(_1) }.join
    end
  end
end
