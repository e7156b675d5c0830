// Makes a local of each Private variable that one function uses, where no value can carry over from
// one call of that function to the next.
//
//     @v = variable Private;  fn @f() { store @v, 1u ... }   =>   fn @f() { %v = variable Function; store %v, 1u ... }
#include <algorithm>

#include "nacre/control_flow.hpp"
#include "nacre/interface.hpp"
#include "nacre/lower.hpp"
#include "nacre/pass.hpp"
#include "nacre/pointer.hpp"
#include "nacre/side_table.hpp"

namespace nacre {
namespace {

// Which functions run at most once in an invocation: an entry point, and what has one call, outside
// any loop, in such a function.
class CallCounts {
 public:
  explicit CallCounts(const Shader& shader) : records_(shader) {
    for (const EntryPoint entry : each_entry_point(shader)) records_[entry.main()].starts = 1;
    for (const Function function : shader.functions()) {
      if (function.decoration(Decoration::LinkageAttributes)) records_[function].starts += 2;
      scan(function.body(), false);
    }
  }

  bool runs_once(Function function) {
    std::vector<Value> callees;
    for (; records_[function].answer == Answer::Unknown;
         function = Function(function.shader().at(records_[function].caller))) {
      Record& record = records_[function];
      record.answer = record.starts <= 1 && record.caller == 0 ? Answer::Yes : Answer::No;
      if (record.starts != 1 || record.caller == 0) break;
      callees.push_back(function);
    }
    for (const Value callee : callees) records_[callee].answer = records_[function].answer;
    return records_[function].answer == Answer::Yes;
  }

 private:
  enum class Answer : std::uint8_t { Unknown, Yes, No };
  struct Record {
    std::uint32_t starts;  // two for what may start it any number of times
    Id caller;
    Answer answer;
  };

  void scan(Region region, bool in_loop) {
    for (const Inst inst : region) {
      if (inst.has(Trait::Construct))
        for (const Region inner : inst.regions()) scan(inner, in_loop || inst.is(Op::Loop));
      for_each_named_function(inst, [&](Function callee) {
        records_[callee].starts += inst.is(Op::FunctionCall) && !in_loop ? 1 : 2;
        records_[callee].caller = inst.function().id();
      });
    }
  }

  SideTable<Record> records_;
};

// Follows the accesses in program order, and notes the regions whose rest comes after a whole store.
class WriteOrder {
 public:
  bool is_written_before_read(const VariableUses& uses) {
    SparseTable<bool> is_written;
    for (const VariableUses::Access& access : uses.accesses) {
      if (!access.writes()) {
        Region region = access.user.parent();
        while (region && !is_written.get(region))
          region = region.owner().is(Op::Function) ? Region() : region.owner().parent();
        if (!region) return false;
      } else if (access.pointer() == uses.variable && !reads_too(access, uses)) {
        for (Region region = access.user.parent();; region = region.owner().parent()) {
          is_written[region] = true;
          const Inst construct = region.owner();
          if (!construct.is(Op::If) || !is_written.get(construct.first_region()) ||
              !is_written.get(construct.last_region()) || is_left_early(construct))
            break;
        }
      }
    }
    return true;
  }

 private:
  static bool reads_too(const VariableUses::Access& access, const VariableUses& uses) {
    return access.user.is(Op::CopyMemory) && pointer_root(access.user.arg(1)) == uses.variable;
  }

  // Whether an exit can reach the end of an if without passing all of an arm.
  bool is_left_early(Inst branch) {
    if (!left_early_.contains(branch))
      left_early_[branch] =
          std::ranges::any_of(exits_to(branch), [&](Inst exit) { return exit.parent().owner() != branch; });
    return left_early_.get(branch);
  }

  SparseTable<bool> left_early_;
};

}  // namespace

bool lower_global_vars_to_local(Shader& shader) {
  std::vector<VariableUses> movable = find_movable_variables(shader);
  if (movable.empty()) return false;
  CallCounts calls(shader);
  WriteOrder order;
  std::erase_if(movable, [&](const VariableUses& uses) {
    const std::vector<Function> users = uses.functions();
    return users.size() != 1 || !(calls.runs_once(users[0]) || order.is_written_before_read(uses));
  });
  return track_progress(shader, [&] { move_into_functions(movable); });
}

}  // namespace nacre
