#include "opt/variant_copier.hpp"

#include "eval/constant_folder.hpp"
#include "nacre/builder.hpp"
#include "nacre/clone.hpp"
#include "nacre/control_flow.hpp"
#include "nacre/specialize.hpp"

namespace nacre::opt {
namespace {

class VariantCopier final : Cloner {
 public:
  VariantCopier(const Shader& source, Shader& target)
      : Cloner(source, target), source_(source), target_(target), folder_(target) {}

  void run(const std::vector<SpecValue>& values) {
    target_.set_spirv_version(source_.spirv_version());
    target_.set_generator(source_.generator());
    for (unsigned i = 0; i < section_count; ++i)
      if (static_cast<Section>(i) != Section::Functions) copy_section(static_cast<Section>(i));
    for (const Function function : source_.functions())
      if (function.is_decorated()) lookup(function);  // it may be exported
    specialize(target_, values);
    for (std::size_t i = 0; i < functions_.size(); ++i)  // copying one may call for more
      clone_contents(functions_[i].body(), {Function(lookup(functions_[i])).body(), {}});
  }

 private:
  void copy_section(Section section) {
    const Cursor end{target_.section(section), {}};
    for (const Inst original : source_.section(section)) {
      if (original.is_interned()) {
        lookup(original).move_to(end);
      } else if (original.is(Op::TypeStruct)) {
        const Value copy = lookup(original);
        std::vector<Value> members;
        for (const Value member : original.args()) members.push_back(lookup(member));
        copy.set_args(members);
        clone_attributes(original, copy);
        copy.move_to(end);
      } else {
        const Value copy = clone(original, end);
        if (const Id early = placeholders_.get(original)) target_.at(early).replace_with(copy);
      }
    }
  }

  // What is named before its turn: a function, a physical pointer's struct, an interface variable.
  Value missing(Value original) override {
    if (original.is(Op::TypeStruct)) return target_.make(Op::TypeStruct, {}, {});
    if (!original.is(Op::Function))
      return target_.at(placeholders_[original] = target_.make(Op::Placeholder, {}, {}).id());
    const Function copy = target_.add_function(Type(lookup(original.type())));
    map(original, copy);
    for (const Value control : original.args()) copy.add_arg(lookup(control));
    clone_attributes(original, copy);
    clone_phis(Function(original).body(), copy.body());
    functions_.emplace_back(original);
    return copy;
  }

  void visit(Inst original, Cursor cursor) override {
    if (original.is(Op::If) && lookup(original.arg(0)).is(Op::Constant))
      return copy_arm(lookup(original.arg(0)).bits() != 0 ? original.first_region() : original.last_region(), cursor);
    if (original.is(Op::Switch) && lookup(original.arg(0)).is(Op::Constant))
      if (const Region taken = lone_case(original)) return copy_arm(taken, cursor);

    const Inst copy = clone(original, cursor);
    if (!copy.has(Trait::Pure) || copy.has(Trait::Convergent) || copy.arg_count() == 0 || !copy.arg(0).is_constant())
      return;
    if (const Value constant = folder_.fold(copy)) copy.replace_with(constant);
  }

  // The case that is taken, unless it falls through, which is left to the sweep.
  Region lone_case(Inst construct) {
    const Region taken = case_for(construct, lookup(construct.arg(0)).bits());
    return !taken.next() || exits_to(taken.next()).empty() ? taken : Region();
  }

  void copy_arm(Region arm, Cursor cursor) {
    const Inst construct = arm.owner();
    for (const Value param : arm.phis()) map(param, lookup(param.arg(0)));
    if (only_yields(arm) && !is_marked_non_uniform(construct)) {
      for (const Value phi : construct.phis()) map(phi, lookup(arm.first().passed(phi.phi_index())));
      return;
    }
    const Inst block = Builder(cursor).begin_construct(Op::Block, {}, 1);
    map(construct, block);
    clone_phis(construct, block);
    clone_contents(arm, {block.first_region(), {}});
  }

  static bool is_marked_non_uniform(Inst construct) {
    for (const Value phi : construct.phis())
      if (phi.has(Mark::NonUniform)) return true;
    return false;
  }

  const Shader& source_;
  Shader& target_;
  ConstantFolder folder_;
  std::vector<Function> functions_;
  SparseTable<Id> placeholders_;
};

}  // namespace

Shader copy_variant(const Shader& source, const std::vector<SpecValue>& values) {
  Shader variant;
  VariantCopier(source, variant).run(values);
  return variant;
}

}  // namespace nacre::opt
