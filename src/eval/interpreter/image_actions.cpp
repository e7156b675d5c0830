// An image lookup is a made-up function of its operands, but some operands say the same thing in
// different ways. Those are first brought to one form, so that the ways compare as equal: a
// projective coordinate is divided, a cube direction is scaled to reach its face, and an offset is
// added where the level is known.
#include <algorithm>
#include <cmath>

#include "eval/interpreter/machine.hpp"
#include "nacre/image.hpp"
#include "nacre/rewrite.hpp"
#include "support/bits.hpp"

namespace nacre::eval {
namespace {

// A scalar or vector operand.
struct Numbers {
  Slot slot;
  std::uint32_t width;
  FloatFormat format;

  Numbers(Machine& machine, Value value)
      : slot(machine.slot(value)), width(value.type().width()), format(machine.float_controls().format(width)) {
    Machine::expect(width != 0);
  }
  double real(std::uint32_t i, std::uint32_t lane) const { return format.decode(slot[i].bits[lane]); }
  double integer(std::uint32_t i, std::uint32_t lane) const {
    return static_cast<double>(sign_extend(slot[i].bits[lane], width));
  }
  double rounded(double number) const { return format.decode(format.encode(number)); }
  void divide(std::uint32_t i, std::uint32_t lane, double divisor, bool is_undefined) const {
    (slot[i] + lane)
        .set(format.encode(format.divide(real(i, lane), rounded(divisor))), is_undefined || slot[i].undefined[lane]);
  }
};

// It works on a copy of the lookup that is in no region, whose operands have slots of their own.
class Rewording {
 public:
  Rewording(Machine& machine, Inst inst)
      : machine_(machine), lookup_(inst.shader().make(inst.op(), inst.type(), operands_of(inst))) {}

  Action decode(Slot result) {
    if (lookup_.is_projective()) divide_by_projector();
    if (lookup_.uses_sampler() && lookup_.dim() == Dim::Cube) scale_direction();
    const ImageOperands four =
        lookup_.operand(ImageOperands::Offsets) ? ImageOperands::Offsets : ImageOperands::ConstOffsets;
    if (lookup_.has_known_level() && lookup_.operand(four) && lookup_.type().lanes() == 4) {
      for (std::uint32_t lane = 0; lane < 4; ++lane) gather_one(four, lane, result);
    } else {
      if (lookup_.has_known_level() && lookup_.offset()) add_offset();
      run(lookup_);
      if (lookup_.type())
        steps_.emplace_back([result, from = machine_.slot(lookup_)](Machine& m) { m.assign(result, from); });
    }
    return [steps = std::move(steps_)](Machine& m) {
      for (const Action& step : steps) step(m);
    };
  }

 private:
  template <class Step>
  void for_each_invocation(Step step) {
    steps_.emplace_back([step](Machine& m) { std::ranges::for_each(m.active(), step); });
  }

  Value run(Inst inst) {
    const Action action = decode_value(machine_, inst);
    steps_.push_back(action ? action : decode_unmodelled(machine_, inst));
    return inst;
  }

  // A new value of `type`, which starts as the lanes of `from` from `first` on.
  Value copy_of(Value from, Type type, std::uint32_t first = 0) {
    const Value copy = from.shader().make(Op::CopyObject, type, {from});
    const Slot source = machine_.slot(from);
    const Slot target = machine_.slot(copy);
    Machine::expect(first + target.lanes <= source.lanes);
    for_each_invocation([=](std::uint32_t i) { target[i].copy(source[i] + first, target.lanes); });
    return copy;
  }
  Value copy_of(Value from) { return copy_of(from, from.type()); }

  void divide_by_projector() {
    const std::uint32_t q = lookup_.position_lanes();
    const Numbers whole(machine_, lookup_.coord());
    Machine::expect(q < whole.slot.lanes);
    const auto divided = [&](Value value) {
      for_each_invocation([=, part = Numbers(machine_, value)](std::uint32_t i) {
        for (std::uint32_t lane = 0; lane < part.slot.lanes; ++lane)
          part.divide(i, lane, whole.real(i, q), whole.slot[i].undefined[q]);
      });
      return value;
    };
    lookup_.set_coord(
        divided(copy_of(lookup_.coord(), lookup_.shader().vector_type(lookup_.coord().type().scalar(), q))));
    if (lookup_.depth_reference()) lookup_.set_depth_reference(divided(copy_of(lookup_.depth_reference())));
    lookup_.remove_projection();
  }

  void scale_direction() {
    const Numbers direction(machine_, lookup_.coord());
    const auto scaled = [&](Value value) {
      const Value copy = copy_of(value);
      Machine::expect(copy.type().lanes() >= 3);
      for_each_invocation([=, vector = Numbers(machine_, copy)](std::uint32_t i) {
        const std::array sizes = {std::fabs(direction.real(i, 0)), std::fabs(direction.real(i, 1)),
                                  std::fabs(direction.real(i, 2))};
        const double major = std::ranges::max(sizes);
        const bool names_no_face =
            major == 0 || !std::isfinite(sizes[0] + sizes[1] + sizes[2]) || direction.slot[i].is_undefined(3);
        for (std::uint32_t lane = 0; lane < 3; ++lane) vector.divide(i, lane, major, names_no_face);
      });
      return copy;
    };
    if (lookup_.gradient(0))
      lookup_.set_operand(ImageOperands::Grad, {scaled(lookup_.gradient(0)), scaled(lookup_.gradient(1))});
    lookup_.set_coord(scaled(lookup_.coord()));
  }

  void add_offset() {
    const Shader& shader = lookup_.shader();
    const std::uint32_t lanes = lookup_.position_lanes();
    std::optional<Numbers> size;
    if (!lookup_.counts_in_texels()) {
      const Value image = run(shader.make(Op::Image, lookup_.image_type(), {lookup_.image()}));
      const Type type = shader.vector_type(shader.int_type(), lanes + (lookup_.is_arrayed() ? 1 : 0));
      size.emplace(machine_, run(shader.make(Op::ImageQuerySizeLod, type, {image, shader.i32(0)})));
    }
    lookup_.set_coord(copy_of(lookup_.coord()));
    const Numbers coord(machine_, lookup_.coord());
    const Numbers offset(machine_, lookup_.offset());
    Machine::expect(lanes <= coord.slot.lanes && lanes <= offset.slot.lanes);
    for_each_invocation([=, is_float = lookup_.coord().type().scalar().is_float()](std::uint32_t i) {
      for (std::uint32_t lane = 0; lane < lanes; ++lane) {
        const Cells cell = coord.slot[i] + lane;
        Lane sum = (*cell.bits + static_cast<Lane>(sign_extend(offset.slot[i].bits[lane], offset.width))) &
                   low_mask(coord.width);
        if (is_float) {
          const double texels = coord.rounded(offset.integer(i, lane));
          const double step = size ? coord.format.divide(texels, coord.rounded(size->integer(i, lane))) : texels;
          sum = coord.format.encode(coord.format.add(coord.real(i, lane), step));
        }
        cell.set(sum, *cell.undefined || offset.slot[i].undefined[lane] || (size && size->slot[i].undefined[lane]));
      }
    });
    lookup_.remove_operand(ImageOperands::ConstOffset);
    lookup_.remove_operand(ImageOperands::Offset);
  }

  // With four offsets, each lane is the last lane of a gather at one of them.
  void gather_one(ImageOperands four, std::uint32_t lane, Slot result) {
    const Value offsets = lookup_.operand(four);
    Rewording single(machine_, lookup_);
    single.lookup_.remove_operand(four);
    single.lookup_.set_operand(ImageOperands::Offset, {copy_of(offsets, offsets.type().element(), 2 * lane)});
    const Slot gathered = machine_.allocate(4);
    steps_.push_back(single.decode(gathered));
    for_each_invocation([=](std::uint32_t i) { (result[i] + lane).copy(gathered[i] + 3, 1); });
  }

  Machine& machine_;
  ImageAccess lookup_;
  std::vector<Action> steps_;
};

}  // namespace

Action decode_image(Machine& machine, Inst inst) {
  const ImageAccess lookup(inst);
  if (lookup.kind() == ImageAccess::Kind::None || machine.world().is_real()) return {};
  Machine::expect(lookup.image().type().is(Op::TypeImage, Op::TypeSampledImage));
  return Rewording(machine, inst).decode(inst.type() ? machine.slot(inst) : Slot{});
}

}  // namespace nacre::eval
