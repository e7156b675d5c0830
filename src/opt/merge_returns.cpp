// Gives a function a single return, which some drivers and translators want.
//
//     if %c { return %x }; return %y      =>      %r = block { if %c { break %x }; yield %y }; return %r
#include "nacre/builder.hpp"
#include "nacre/control_flow.hpp"
#include "nacre/extra_passes.hpp"
#include "opt/call_graph.hpp"
#include "opt/returns.hpp"

namespace nacre {
namespace opt {
namespace {

void merge_returns_of(Function function) {
  // What comes before any construct stays in the first block, as some debug information must.
  Inst first = function.body().first();
  while (!first.has(Trait::Construct)) first = first.next();

  Builder builder(Cursor::before(first));
  const Inst block = builder.begin_construct(Op::Block, {}, 1);
  move_range(first, {}, {block.first_region(), {}});
  const Value result = break_instead_of_returning(block, function);
  builder.cursor() = Cursor::after(block);
  result ? builder.emit(Op::ReturnValue, {}, {result}) : builder.emit(Op::Return, {}, {});
}

}  // namespace
}  // namespace opt

bool merge_returns(Shader& shader) {
  return track_progress(shader, [&] {
    opt::CallGraph graph(shader);
    for (const Function function : graph.bottom_up()) {
      const opt::CallGraph::Node& node = graph.node(function);
      if (node.returns > 1 && node.depth < opt::deepest_nesting && opt::may_return_by_phi(function))
        opt::merge_returns_of(function);
    }
  });
}

}  // namespace nacre
