#include "ir/validator.hpp"

#include <unordered_set>

#include "ir/grammar.hpp"
#include "ir/register_rules.hpp"
#include "ir/typing.hpp"
#include "nacre/control_flow.hpp"
#include "nacre/side_table.hpp"
#include "support/message.hpp"

namespace nacre {
namespace {

using grammar::Kind;

[[noreturn, gnu::noinline]] void fail(Value where, std::string_view what) { throw Fault{where, std::string(what)}; }

void require(bool holds, Value where, const char* what) {
  if (!holds) fail(where, what);
}

class Validator {
 public:
  explicit Validator(const Shader& shader) : shader_(shader), in_scope_(shader) {}

  void run() {
    for (const Section named : {Section::Imports, Section::Sources, Section::Functions})
      for (const Inst inst : shader_.section(named)) in_scope_[inst] = true;
    for (const Inst inst : shader_.globals()) check_global(inst, Section::Globals);
    all_declared_ = true;
    for (const Inst inst : shader_.section(Section::Trailer)) check_global(inst, Section::Globals);
    for (unsigned i = 0; i < static_cast<unsigned>(Section::Globals); ++i)
      for (const Inst inst : shader_.section(static_cast<Section>(i))) check_global(inst, static_cast<Section>(i));
    for (const Function function : shader_.functions()) check_function(function);
  }

 private:
  void check_global(Inst inst, Section section) {
    require(grammar::section_for(inst.op()) == section, inst, "it is in the wrong section");
    check_operands(inst, inst);
    if (const char* fault = find_declaration_fault(inst)) fail(inst, fault);
    in_scope_[inst] = true;
  }

  void check_function(Function function) {
    require(function.is(Op::Function), function, "it is among the functions, but is none");
    check_operands(function, function);
    open_phis(function.body(), 0);
    if (function.has_body()) check_region(function.body());
    close_phis(function.body());
  }

  void check_region(Region region) {
    require(region.last().has(Trait::Terminator), region.last() ? region.last() : region.owner(),
            "the region does not end with a terminator");
    for (const Inst inst : region) {
      check_instruction(inst, region);
      if (inst.has(Trait::Construct)) check_construct(inst);
      in_scope_[inst] = inst.has(Trait::Result);
    }
    for (const Inst inst : region) {
      in_scope_[inst] = false;
      if (inst.has(Trait::Construct)) close_phis(inst);
    }
  }

  [[gnu::noinline]] void check_instruction(Inst inst, Region region) {
    require(inst.parent() == region && inst.function() == region.function(), inst, "its links are broken");
    require(!inst.has(Trait::Internal, Trait::Header, Trait::Type, Trait::Constant), inst,
            "it cannot stand in a function");
    require(!inst.has(Trait::Terminator) || inst == region.last(), inst, "instructions follow this terminator");
    if (inst.has(Trait::Exit)) return check_exit(inst);
    check_operands(inst, inst);
    if (const char* fault = find_type_fault(inst)) fail(inst, fault);
  }

  void check_construct(Inst construct) {
    require(++depth_ <= limits::nesting, construct, nesting_fault);
    check_region_list(construct);
    const bool is_loop = construct.is(Op::Loop);
    in_scope_[construct] = true;  // as a target: check_use refuses it as an operand
    for (const Region region : construct.regions()) {
      const bool is_body = is_loop && !region.prev();
      require(is_loop || construct.is(Op::Switch) || region.phi_count() == 0, construct,
              "its regions take no parameters");
      open_phis(region, is_loop && !is_body ? 0 : 1);
      in_scope_[region] = true;
      check_region(region);
      in_scope_[region] = false;
      if (!is_body) close_phis(region);
    }
    if (is_loop) close_phis(construct.first_region());
    open_phis(construct, 0);
    --depth_;
  }

  [[gnu::noinline]] void check_region_list(Inst construct) {
    unsigned regions = 0;
    unsigned defaults = 0;
    std::unordered_set<std::uint64_t> cases;
    for (const Region region : construct.regions()) {
      ++regions;
      defaults += region.is_default() ? 1 : 0;
      if (!construct.is(Op::Switch)) continue;
      require(region.is_default() || region.arg_count() != 0, construct, "a case has no value");
      for (const Value selector : region.args()) {
        require(selector.is(Op::Constant) && selector.type() == construct.arg(0).type(), construct,
                "a case is not a constant of the selector's type");
        require(cases.insert(selector.bits()).second, construct, "two cases have the same value");
      }
    }
    require(defaults == (construct.is(Op::Switch) ? 1 : 0), construct, "a switch, and only a switch, has one default");
    const unsigned least = construct.is(Op::If) ? 2 : 1;
    const unsigned most = construct.is(Op::Block) ? 1 : construct.is(Op::Switch) ? regions : 2;
    require(regions >= least && regions <= most, construct, "it has the wrong number of regions");
  }

  void check_exit(Inst exit) {
    require(exit.arg_count() != 0 && (exit.target().is(Op::Region) || exit.target().has(Trait::Construct)), exit,
            "it has no target");
    const Value target = exit.target();
    const Inst construct = construct_of(target);
    require(construct.has(Trait::Construct) && in_scope_[construct], exit, "it is not inside its target");
    require(exit.op() == exit_op_for(target) && (exit.is(Op::Break) || construct.is(Op::Loop, Op::Switch)), exit,
            "it is the wrong kind of exit for its target");
    if (!exit.is(Op::Break)) {
      const Value source = exit.is(Op::Repeat) ? construct.last_region() : target.prev();
      require(in_scope_[source], exit,
              exit.is(Op::Repeat) ? "only a loop's last region may repeat it" : "its target is not the next region");
    }
    if (exit.arg_count() != target.phi_count() + 1)
      fail(exit, concat("it passes ", exit.arg_count() - 1, " values, but its target takes ", target.phi_count()));
    for (std::uint32_t i = 0; i < target.phi_count(); ++i) {
      check_phi_value(exit, exit.passed(i));
      require(exit.passed(i).type() == target.phi(i).type(), exit,
              "a value's type is not the one that its target takes");
    }
  }

  [[gnu::noinline]] void open_phis(Value target, std::uint32_t entry_values) {
    const Inst shown = construct_of(target);
    for (std::uint32_t i = 0; i < target.phi_count(); ++i) {
      const Value phi = target.phi(i);
      require(phi.is(Op::Phi) && phi.owner() == target && phi.phi_index() == i, shown, "it has a dead phi");
      require(phi.arg_count() == entry_values, shown,
              "parameters of a loop's body and of a case, and no others, have a first value");
      check_result_type(phi, shown);
      if (entry_values == 0) continue;
      check_phi_value(shown, phi.arg(0));
      require(phi.arg(0).type() == phi.type(), shown, "a parameter's first value has another type");
    }
    for (const Value phi : target.phis()) in_scope_[phi] = true;
  }

  void check_phi_value(Inst user, Value value) {
    require(!value.is(Op::Function), user, "a function is no value");
    check_use(user, value);
  }

  void close_phis(Value target) {
    for (const Value phi : target.phis()) in_scope_[phi] = false;
  }

  void check_result_type(Value value, Inst shown) {
    require(value.has(Trait::Typed) ? value.type().has(Trait::Type) : !value.type(), shown,
            value.type() ? "it cannot have this type" : "it has no type");
    if (value.type()) check_use(shown, value.type());
  }

  void check_operands(Inst inst, Inst shown) {
    require(inst.has(Trait::Known), shown, "the operation is not in the grammar that Nacre was built with");
    check_result_type(inst, shown);
    check_against_grammar(inst, shown, !all_declared_ && may_look_ahead(inst));
    for (const Value note : inst.notes()) {
      if (note.arg_count() != 0) check_against_grammar(note, shown, true);
      for (const Value arg : note.args())
        if (const char* fault = arg.has(Trait::Result) ? find_parameter_fault(arg) : nullptr) fail(shown, fault);
    }
    if (!inst.location()) return;
    require(inst.location().is(Op::Location), shown, "its location is none");
    for (const Value part : inst.location().args())
      if (part) check_against_grammar(part, shown, true);
  }

  void check_against_grammar(Inst inst, Inst shown, bool looks_ahead) {
    grammar::OperandWalk walk(inst.op());
    for (const Value arg : inst.args()) {
      require(walk.has_next(), shown, "it has too many operands");
      if (walk.next_kind() == Kind::Id) {
        require(!arg.is(Op::Function) || may_name_function(inst.op()) || inst != shown, shown,
                "a function is no value");
        const bool is_physical_pointee = inst.is(Op::TypePointer) && Type(inst).depth() == 1 && arg.is(Op::TypeStruct);
        const bool is_declared = arg.is_global() && arg.owner() && !arg.is_removed();
        if (!((looks_ahead || is_physical_pointee) && is_declared)) check_use(shown, arg);
      } else {
        require(arg.is(walk.next_kind() == Kind::String ? Op::Text : Op::Literal), shown,
                "an operand must be a literal");
      }
      walk.consume(arg);
    }
    require(!walk.needs_next(), shown, "it has too few operands");
  }

  void check_use(Inst user, Value value) {
    require(value.has(Trait::Result), user,
            value.is(Op::Erased) ? "it uses an erased value" : "an operand is not a value");
    if (value.has(Trait::Register)) [[unlikely]]
      require(names_only_as_register(user, value), user, "a register is no value: read it with read_register");
    require(!is_local_debug_info(value), user, debug_result_fault);
    if (in_scope_[value]) return;
    require(value.is_interned(), user, "it uses a value that is not in scope");
    require(++interned_depth_ <= 2 * limits::type_depth, user, "types or constants nest too deep");
    check_operands(value, user);
    if (const char* fault = find_declaration_fault(value)) fail(user, fault);
    --interned_depth_;
    in_scope_[value] = true;
  }

  const Shader& shader_;
  SideTable<bool> in_scope_;
  bool all_declared_ = false;
  std::uint32_t depth_ = 0;
  std::uint32_t interned_depth_ = 0;
};

}  // namespace

std::optional<Fault> find_fault(const Shader& shader) {
  try {
    Validator(shader).run();
    return std::nullopt;
  } catch (const Fault& fault) {
    return fault;
  }
}

}  // namespace nacre
