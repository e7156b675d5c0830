// The interpreter. It runs all invocations of a workgroup in lock step, one instruction at a time.
//
// A region is decoded on first entry into actions: closures that hold the slots they work on. A slot
// has one value for each invocation, and says of each lane whether it is undefined. An invocation
// that leaves a region, or does not enter it, waits for its target while the others go on.
//
// Scope is lexical and exits copy what they pass, so no waiting invocation can see a result of the
// region that is running. An action may therefore write its own result for every invocation from
// first() to end(). It must write anything else only for those in active().
//
// To add operations, write a Decoder in a file of its own and add it to the list in machine.cpp.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>

#include "eval/interpreter/layout.hpp"
#include "eval/interpreter/memory.hpp"
#include "eval/interpreter/trace.hpp"
#include "nacre/interface.hpp"
#include "nacre/side_table.hpp"

namespace nacre::eval {

class Machine;
class Coverage;
using Action = std::function<void(Machine&)>;
/// Gives no action for an instruction that is not its own.
using Decoder = Action(Machine&, Inst);
Decoder decode_control, decode_value, decode_pointer, decode_access, decode_group, decode_register, decode_back_end,
    decode_image, decode_unmodelled;
/// As decode_value, for `op` on the operands of `inst` from `first` on.
Action decode_value_as(Machine& machine, Inst inst, Op op, std::uint32_t first);

/// One invocation's value.
struct Cells {
  Lane* bits;
  bool* undefined;

  Cells operator+(std::size_t lanes) const { return {bits + lanes, undefined + lanes}; }
  bool is_undefined(std::uint32_t lanes = 1) const {
    bool found = false;
    for (std::uint32_t i = 0; i < lanes; ++i) found |= undefined[i];
    return found;
  }
  void set(Lane value, bool is_undefined = false) const {
    *bits = value;
    *undefined = is_undefined;
  }
  void copy(Cells from, std::size_t lanes) const {
    for (std::size_t i = 0; i < lanes; ++i) (*this + i).set(from.bits[i], from.undefined[i]);
  }
  void undefine(std::size_t lanes) const {
    for (std::size_t i = 0; i < lanes; ++i) (*this + i).set(0, true);
  }
};

/// The values of all invocations, end to end.
struct Slot {
  Lane* bits;
  bool* undefined;
  std::uint32_t lanes;

  Cells operator[](std::size_t invocation) const { return Cells{bits, undefined} + invocation * lanes; }
};

/// What stays the same from run to run.
struct Setup {
  EntryPoint entry_point;
  std::array<std::uint32_t, 3> workgroup_size = {1, 1, 1};
  /// At most max_invocations.
  std::uint32_t invocations = 1;
  std::uint32_t subgroup_size = 1;

  static constexpr std::uint32_t max_invocations = 1024;
  ExecutionModel stage() const { return entry_point.stage(); }
  bool has_workgroups() const;
  /// The entry point's ExecutionMode or ExecutionModeId of this kind, or no value.
  Inst mode(ExecutionMode kind) const;
};

struct Launch {
  std::uint64_t step_limit = 0;
  /// How many of the setup's invocations run, and the first one's index in its workgroup.
  std::uint32_t invocations = 1;
  std::uint32_t first_index = 0;
  std::array<std::uint32_t, 3> group = {0, 0, 0};
  std::array<std::uint32_t, 3> groups = {1, 1, 1};
  /// Runs the regions of a divergent construct last to first.
  bool reverses_regions = false;
  bool notes_suspicion = true;
  /// If not null, hears of each instruction that has run.
  Coverage* coverage = nullptr;
};

/// The size of an entry point's workgroups under the world's specialisation. May throw a Stop.
std::array<std::uint32_t, 3> find_workgroup_size(EntryPoint entry_point, World& world);
/// Throws an Error unless `size` is one that subgroups may have.
void check_subgroup_size(std::uint32_t size);

class Machine {
 public:
  using Invocations = std::vector<std::uint16_t>;

  /// Specialises the shader. This and run() may throw a Stop.
  Machine(const Setup& setup, World& world);
  ~Machine();
  /// `world` must specialise as the first one did.
  Trace run(World& world, const Launch& launch);
  /// Of the last run, even one that stopped.
  std::uint64_t steps() const { return steps_; }

  // For decoders.

  const Setup& setup() const { return setup_; }
  World& world() const { return *world_; }
  FloatControls float_controls() const { return float_controls_; }
  const Layout& layout(Type type);
  /// Where a constant, a global variable's pointer, a phi or a result is kept.
  Slot slot(Value value);
  /// Refuses a value that has another number of lanes, as in an ill-typed module.
  Slot slot(Value value, std::uint32_t lanes);
  Slot allocate(std::uint32_t lanes);
  /// Refuses the instruction unless its operands pass this check.
  static void expect(bool are_well_typed);
  /// Whether memory of this class is in bytes that invocations share, or in lanes of their own.
  bool is_shared(StorageClass storage) const;
  /// Makes the cells of a variable that each invocation has to itself, and its pointer.
  Slot add_own_variable(Inst variable);

  // For actions.

  const Launch& launch() const { return launch_; }
  /// In rising order, and never empty.
  const Invocations& active() const { return *active_; }
  std::uint32_t first() const { return active_->front(); }
  std::uint32_t end() const { return active_->back() + 1U; }
  bool is_active(std::uint64_t invocation) const {
    return invocation < launch_.invocations && waiting_[invocation] == 0;
  }
  /// Copies a value for each active invocation.
  void assign(Slot target, Slot source) const {
    for (const std::uint32_t i : active()) target[i].copy(source[i], target.lanes);
  }
  /// Notes that a GPU need not do as this run does from here on.
  void suspect(const char* reason, std::uint32_t invocation);
  [[noreturn]] void fail(std::uint32_t invocation, std::string message);

  // Control flow.

  struct Code;
  Code& code(Region region);
  void wait(std::uint32_t invocation, Value target) { waiting_[invocation] = target.id(); }
  /// Makes all active invocations wait for `target`.
  void leave_for(Value target);
  /// Runs a region for the active invocations that wait for it. Returns whether there were any.
  bool enter(Code& code);
  /// Goes on with only those active invocations that wait for `target`.
  void resume(Value target);
  void demote(std::uint32_t invocation) { is_helper_[invocation] = 1; }
  bool is_helper(std::uint32_t invocation) const { return is_helper_[invocation] != 0; }

  // Memory. `pointer` is an invocation's two lanes.

  void load(std::uint32_t invocation, Cells pointer, const Layout& type, Cells result, bool is_atomic = false);
  void store(std::uint32_t invocation, Cells pointer, const Layout& type, Cells value, bool is_atomic = false);
  /// The shared memory that a pointer points into, or null. A physical address becomes an offset.
  Memory* memory_of(Pointer& pointer);
  /// Earlier writes no longer race with later accesses.
  void pass_barrier() { ++epoch_; }

  // Effects: what an invocation does that only the outside sees.

  /// Starts the invocation's next effect, and returns its number.
  std::uint32_t begin_effect(std::uint32_t invocation);
  void observe(std::uint32_t invocation, const Place& place, Leaf leaf, Cells value, bool is_news = true);
  /// Observes the invocation's variables of a storage class, as part of its last effect.
  void observe_variables(std::uint32_t invocation, StorageClass storage);
  /// Sets each lane of those variables to a value made from `key`, or with none makes it undefined.
  void overwrite_variables(std::uint32_t invocation, StorageClass storage, std::optional<std::uint64_t> key);
  /// For the state of images and the like: a count that starts each run at 0.
  std::uint32_t& counter(std::uint64_t key) { return counters_[key]; }

 private:
  struct Object {
    Slot cells;
    Memory* memory;
  };
  struct Global {
    Inst variable;
    Slot cells;
    /// For a variable that the outside sees, each lane's name and type.
    std::vector<std::pair<Place, Leaf>> lanes;
  };

  void specialize();
  void write_constant(Value constant, Cells target, std::uint32_t lanes);
  void decode_region(Code& code);
  void run_code(Code& code);

  std::string describe_position(std::optional<std::uint32_t> invocation) const;

  Slot add_object(Inst variable, Object object);
  void add_global(Inst variable);
  void add_shared_variable(Inst variable);
  void initialize(const Global& global);
  void start_variables();
  void finish_variables();
  std::optional<Lane> built_in(BuiltIn which, std::uint32_t lane, std::uint32_t invocation) const;
  Memory& memory_at(const Place& place);
  bool can_access(std::uint32_t invocation, Cells pointer, const Layout& type);
  Byte* touch(Memory& memory, std::uint64_t offset, Leaf leaf, std::uint32_t index);

  Setup setup_;
  World* world_;
  FloatControls float_controls_;

  SideTable<const Layout*> layout_of_;
  SideTable<Slot> slot_of_;
  SideTable<Code*> code_of_;
  std::deque<Layout> layouts_;
  std::vector<std::unique_ptr<Code>> codes_;
  std::vector<std::unique_ptr<Lane[]>> bit_chunks_;
  std::vector<std::unique_ptr<bool[]>> flag_chunks_;
  Cells spare_ = {};
  std::size_t spare_lanes_ = 0;
  std::size_t allocated_lanes_ = 0;
  std::uint32_t widest_slot_ = 0;  // of the instruction being decoded
  std::vector<Object> objects_;
  std::vector<Global> globals_;
  std::vector<Inst> initialized_shared_;
  std::map<Place, Memory> memories_;

  Launch launch_;
  Trace trace_;
  Inst current_;
  std::optional<std::uint32_t> culprit_;  // the invocation that a Stop would be about
  Invocations everyone_;
  Invocations* active_ = &everyone_;
  std::vector<Id> waiting_;
  std::vector<std::uint8_t> is_helper_;
  std::vector<std::uint32_t> effects_;
  std::unordered_map<std::uint64_t, std::uint32_t> counters_;
  std::uint64_t steps_ = 0;
  std::uint32_t epoch_ = 0;
  std::uint32_t depth_ = 0;
  bool has_stopped_ = false;
};

/// What a variable holds, and its first value or no value.
Type held_type(Inst variable);
Value initializer_of(Inst variable);

}  // namespace nacre::eval
