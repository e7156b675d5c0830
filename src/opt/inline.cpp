// Replaces calls by the bodies of their callees. A body with early returns goes in a block:
//
//     %r = function_call @f, %a      =>      %r = block { if %c { break %x }; yield %y }
//
// A function's last call takes its body, and only the others copy it. A function with several calls
// has its own calls inlined first, so nothing is inlined twice.
#include <algorithm>

#include "nacre/builder.hpp"
#include "nacre/clone.hpp"
#include "nacre/control_flow.hpp"
#include "nacre/interface.hpp"
#include "nacre/optimize.hpp"
#include "nacre/rewrite.hpp"
#include "opt/call_graph.hpp"
#include "opt/debug_upkeep.hpp"
#include "opt/returns.hpp"

namespace nacre {
namespace opt {
namespace {

// A module whose calls would expand past this is inlined only where that shrinks it.
constexpr std::uint64_t least_budget = 1'000'000;
constexpr std::uint64_t budget_for_each_instruction = 32;

bool has_early_return(const CallGraph::Node& node) {
  return node.returns != 1 || !node.function.body().last().is(Op::Return, Op::ReturnValue);
}

bool passes_handles(Function function) {
  for (const Value param : function.params())
    if ((param.type().is_pointer() ? param.type().pointee() : param.type()).holds_handle()) return true;
  return !function.type().is_void() && function.type().holds_handle();
}

bool may_inline(const CallGraph::Node& callee) {
  const Function function = callee.function;
  if (!function.has_body() || callee.is_recursive || callee.names_functions ||
      has_flag(function.literal(0), FunctionControl::DontInline))
    return false;
  return !has_early_return(callee) || may_return_by_phi(function);
}

class Inliner {
 public:
  Inliner(Shader& shader, const InlineOptions& options)
      : shader_(shader),
        graph_(shader),
        has_debug_info_(has_debug_info(shader)),
        forces_handles_(options.force_handles) {
    if (!plan(options.only_to_shrink)) plan(true);
  }

  void run() {
    for (const Function function : shader_.functions())
      if (!graph_.reaches(function)) function.erase();
    for (const Function function : graph_.bottom_up()) {
      if (is_moved_whole(graph_.node(function))) continue;  // its one caller does its calls
      inline_calls_in(function);
    }
    forget_erased_globals(shader_);
  }

 private:
  struct Plan {
    std::uint64_t size;  // with its own calls inlined
    std::uint32_t depth;
    std::uint32_t calls_left;
    bool is_inlined;
  };

  // Returns whether the result stays within the budget.
  bool plan(bool only_to_shrink) {
    std::uint64_t before = 0;
    for (const Function function : graph_.bottom_up()) before += graph_.node(function).size;
    const std::uint64_t budget = least_budget + before * budget_for_each_instruction;

    std::uint64_t after = 0;
    for (const Function function : graph_.bottom_up()) {
      const CallGraph::Node& node = graph_.node(function);
      Plan own{.size = node.size, .depth = node.depth, .calls_left = node.callers, .is_inlined = false};
      for (const CallGraph::Call& call : graph_.calls_in(node)) {
        const Plan callee = plans_.get(call.inst.arg(0));
        if (!callee.is_inlined) continue;
        own.size += callee.size - 1;
        own.depth = std::max(own.depth, call.depth + callee.depth);
      }
      if (own.size > budget && !only_to_shrink) return false;
      if (has_early_return(node)) ++own.depth;
      const bool is_forced = forces_handles_ && function.has_body() && !node.is_recursive && !node.names_functions &&
                             passes_handles(function) && own.size <= budget;
      const bool is_wanted = may_inline(node) && (!only_to_shrink || shrinks(node, own.size));
      own.is_inlined = node.callers != 0 && (is_forced || is_wanted) && node.site_depth + own.depth <= deepest_nesting;
      if (!own.is_inlined || node.is_pinned) after += own.size;
      plans_[function] = own;
    }
    return after <= budget;
  }

  // A function costs a header, an end, a label and its parameters besides its body, and a call is
  // as long as its arguments.
  static bool shrinks(const CallGraph::Node& node, std::uint64_t size) {
    const std::uint64_t params = node.function.body().phi_count();
    const std::uint64_t copy = size - 1 + (has_early_return(node) ? 4 : 0);
    const std::uint64_t kept = node.is_pinned ? 0 : size + 4 + params;
    return copy * node.callers <= kept + node.callers * (1 + params / 4);
  }

  bool is_moved_whole(const CallGraph::Node& node) const {
    return plans_.get(node.function).is_inlined && node.callers == 1 && !node.is_pinned;
  }

  void inline_calls_in(Function caller) {
    pending_.push_back(caller);
    while (!pending_.empty()) {
      for (const CallGraph::Call& call : graph_.calls_in(graph_.node(pending_.pop_back()))) {
        const CallGraph::Node& callee = graph_.node(call.inst.arg(0));
        if (!plans_.get(callee.function).is_inlined) continue;
        if (is_moved_whole(callee)) pending_.push_back(callee.function);
        inline_call(call.inst, callee);
      }
    }
  }

  void inline_call(Inst call, const CallGraph::Node& callee) {
    const Function function = callee.function;
    const bool takes_body = --plans_[function].calls_left == 0 && !callee.is_pinned;
    Builder builder(Cursor::before(call));
    builder.location() = call.location();
    for (std::uint32_t i = 0; i < function.body().phi_count(); ++i) {
      const Value param = function.body().phi(i);
      const Value argument = keeping_mark(builder, param, call.arg(i + 1));
      takes_body ? param.replace_with(argument) : cloner_.map(param, argument);
    }

    const Inst before = call.prev();
    const Inst block = has_early_return(callee) ? builder.begin_construct(Op::Block, {}, 1) : Inst();
    const Cursor place = block ? Cursor{block.first_region(), {}} : builder.cursor();
    if (takes_body) {
      move_range(function.body().first(), {}, place);
      function.erase();
    } else {
      cloner_.clone_contents(function.body(), place);
    }
    const Value result = block ? break_instead_of_returning(block, call) : drop_return(call.prev());
    if (has_debug_info_) note_inlined(before ? before.next() : call.parent().first(), call);
    // Only a non-semantic instruction can name a void result, and any value will do for that.
    call.replace_with(call.type().is_void() ? shader_.u32(0) : keeping_mark(builder, call, result));
  }

  static Value drop_return(Inst last) {
    const Value result = last.is(Op::ReturnValue) ? last.arg(0) : Value();
    last.erase();
    return result;
  }

  // NonUniform on a parameter or a call must not go with it. A pointer's users carry their own.
  static Value keeping_mark(Builder& builder, Value old, Value value) {
    if (!loses_non_uniform(old, value) || value.type().is_pointer()) return value;
    const Value copy = builder.emit(Op::CopyObject, value.type(), {value});
    copy.set_marks(Mark::NonUniform);
    return copy;
  }

  Shader& shader_;
  CallGraph graph_;
  bool has_debug_info_;
  bool forces_handles_;
  SparseTable<Plan> plans_;
  Cloner cloner_{shader_};
  PodVector<Function> pending_;
};

}  // namespace
}  // namespace opt

bool inline_functions(Shader& shader, const InlineOptions& options) {
  const Region functions = shader.section(Section::Functions);
  if (functions.first() == functions.last()) return false;
  return track_progress(shader, [&] { opt::Inliner(shader, options).run(); });
}

}  // namespace nacre
