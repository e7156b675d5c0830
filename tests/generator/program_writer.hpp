// The generator's state. Its parts are in module.cpp, values.cpp, arithmetic.cpp, memory.cpp,
// statements.cpp and loops.cpp.
#pragma once

#include <vector>

#include "generator/generator.hpp"
#include "generator/random.hpp"
#include "nacre/builder.hpp"

namespace nacre::test {

inline std::vector<Value> operands_of(Inst inst) {
  std::vector<Value> operands;
  for (const Value arg : inst.args()) operands.push_back(arg);
  return operands;
}

class ProgramWriter {
 public:
  ProgramWriter(Shader& shader, std::uint64_t seed, const GeneratorOptions& options);
  void write();

 private:
  /// Memory that no other invocation writes: `base`, with `path` still to be applied.
  struct Place {
    Value base;
    std::vector<Value> path;
    Type type;
    bool is_writable = true;
  };
  struct Callee {
    Function function;
    unsigned cost;  // the most statements that a call runs
  };
  /// What ends a loop: it goes on while `test(counter, limit)`.
  struct Counter {
    Value start;
    Op step_op;
    Value step;
    Op test;
    Value limit;
    unsigned trips;  // at most
    Value variable;  // none if the counter is the loop's first parameter
  };
  struct Target {
    Value target;
    const Counter* counter = nullptr;  // for a loop's body
  };
  /// Builds in a region, and forgets what was defined there when it goes.
  class RegionScope {
   public:
    RegionScope(ProgramWriter& writer, Region region, bool is_synchronized = false);
    ~RegionScope();
    RegionScope(const RegionScope&) = delete;
    RegionScope& operator=(const RegionScope&) = delete;

   private:
    ProgramWriter& writer_;
    Cursor cursor_;
    std::size_t values_;
    std::size_t places_;
    std::size_t targets_;
    bool is_synchronized_;
  };
  using Statement = void (ProgramWriter::*)();

  // module.cpp
  void choose_features();
  void choose_types();
  void declare_buffers();
  void declare_globals();
  void declare_spec_constants();
  Value declare_variable(StorageClass storage, Type type, Value initializer = {});
  Type declare_struct(Values members, std::initializer_list<std::uint32_t> offsets = {});
  void write_callee(unsigned statements);
  void write_main(unsigned statements);
  void begin_function();
  void declare_entry_point();
  Type any_type() { return random_.pick(types_); }
  Type with_lanes_of(Type scalar, Type model) const { return shader_.vector_type(scalar, model.lanes()); }

  // values.cpp
  Value value(Type type);
  Value existing(Type type);
  Value constant(Type type);
  std::uint64_t integer_bits(std::uint32_t width);
  Value float_constant();
  Value compute(Type type);
  Value try_compute(Type type);
  Value repeat_earlier(Value earlier);
  Value extract_part(Type type);
  Value compose(Type type);
  Value insert_part(Type type);
  Value shuffle(Type type);
  Value index_below(std::uint32_t length);
  Value keep(Value kept);
  void observe(Value observed);
  Value hash_into(Value hash, Value observed);

  // arithmetic.cpp
  Value operation(Type type);
  Value integer_operation(Type type);
  Value integer_operand(Type type);
  Value division(Type type);
  Value shift(Type type);
  Value bit_operation(Type type);
  Value to_integer(Type type);
  Value convert_integer(Value from, Type type);
  Value float_to_integer(Value from);
  Value boolean_operation(Type type);
  Value float_comparison(Type compared);
  Value float_operation(Type type);
  Value special_float_from(Value integer);
  Value exact_sum(Type type);
  Value exact_product(Type type);
  Value matrix_product(Type column);
  Value near_identity();
  Value saturate(Value number);
  Value small_float_from(Value integer);
  Value subgroup_operation(Type type);
  Value condition();
  Value rare_condition();

  // memory.cpp
  Place own_data() const;
  Place any_place(bool to_write);
  Place place_of(Type type, bool to_write);
  Place any_part(bool to_write);
  void descend(Place& place, std::uint32_t member);
  Value pointer_to(const Place& place);
  Value load_from(const Place& place);
  Value own_index();
  Value uniform_input();
  Value trace_pointer();
  Value new_variable(Type type);
  void declare_local();
  void declare_table();
  void load();
  void probe();
  void disturb(const Place& place, Value pointer);
  Place seen_through_alias(const Place& place);
  void update_atomically(Value pointer);
  void store();
  void copy();
  void atomic();
  void barrier();
  void exchange();

  // statements.cpp
  void choose_statements();
  void statements(unsigned most);
  void observe_recent();
  void evaluate() { compute(any_type()); }
  void observe_arithmetic();
  void recompute();
  void rearrange();
  void call();
  void branch();
  void branch_on(Value choice, bool is_synchronized);
  void branch_with_twin_arms();
  void nested_guards();
  void switch_statement();
  void block();
  void early_exit();
  void end_construct(Inst construct);
  void add_phis(Value target, unsigned most);
  void fill_arm(Region region, Value usual_target, bool is_synchronized = false);
  void end_region(Value usual_target);
  void leave_anywhere();
  void leave_function();
  void leave(const Target& target);
  Value uniform_condition();
  bool stays_synchronized() { return is_synchronized_ && random_.chance(60); }
  bool may_nest() const { return nesting_ < max_nesting_; }

  // loops.cpp
  void loop();
  Counter choose_counter(bool is_uniform);
  bool try_constant_counter(Counter& counter);
  Inst begin_loop(Counter& counter, unsigned regions);
  void fill_loop(Inst loop, const Counter& counter, bool is_synchronized);
  Value read_counter(Inst loop, const Counter& counter);
  Value advance(Inst loop, const Counter& counter);
  void break_unless_test(Inst loop, const Counter& counter, Value tested);
  void repeat(Inst loop, const Counter& counter, Value next);

  Shader& shader_;
  Random random_;
  GeneratorOptions uses_;
  Builder build_;

  // The module.
  std::uint32_t invocations_ = 1;
  unsigned constant_percent_ = 0;
  unsigned max_nesting_ = 0;
  Type bool_, u32_, i32_, f32_, u32_pair_;
  std::vector<Type> integers_;
  std::vector<Type> types_;
  std::vector<Statement> statement_kinds_;  // each as often as it is likely
  std::vector<Callee> callees_;
  std::vector<Value> privates_;
  std::vector<Value> open_conditions_;  // specialisation constants
  Value invocation_index_, data_, alias_, input_, shared_cells_, shared_word_, private_trace_;
  Function main_, barrier_function_;

  // What is in scope.
  std::vector<Value> values_;
  std::vector<Place> places_;
  std::vector<Target> targets_;
  Value own_index_;

  unsigned statements_left_ = 0;
  unsigned nesting_ = 0;
  unsigned expression_depth_ = 0;
  unsigned runs_ = 1;  // how often the current statement may run in one call
  unsigned cost_ = 0;
  bool may_return_ = true;
  bool is_synchronized_ = false;  // whether all invocations get here together
  std::uint32_t rotation_ = 0;    // until the next barrier, invocation i owns shared cell i + rotation
};

}  // namespace nacre::test
