#include "rules/checker/instances.hpp"

#include <algorithm>

#include "ir/typing.hpp"
#include "support/bits.hpp"
#include "support/message.hpp"

namespace nacre::test {
namespace {

using eval::Scalar;
using eval::Shape;

constexpr std::array<std::pair<Scalar, std::uint8_t>, 8> scalars = {{
    {Scalar::Bool, 1},
    {Scalar::Int, 8},
    {Scalar::Int, 16},
    {Scalar::Int, 32},
    {Scalar::Int, 64},
    {Scalar::Float, 16},
    {Scalar::Float, 32},
    {Scalar::Float, 64},
}};

class Enumerator {
 public:
  explicit Enumerator(const Rule& rule) : rule_(rule), current_{&rule, {}, {}} { choose_from(0); }

  std::vector<Instance> found;

 private:
  void choose_from(unsigned index) {
    while (index < rule_.replacement() && rule_.terms[index].like != index) ++index;
    if (index == rule_.replacement()) return keep_if_well_typed();
    for (const std::uint8_t rows : {1, 2}) {
      for (const auto& [scalar, width] : scalars) {
        current_.shapes[index] = {scalar, width, rows, 1};
        choose_from(index + 1);
      }
    }
  }

  // Backwards, so that an operation's operands have their shapes before it does.
  void keep_if_well_typed() {
    for (const auto& [first, end] : {std::pair(0U, rule_.replacement()), {rule_.replacement(), rule_.size}}) {
      for (unsigned i = end; i-- > first;) {
        const Term& term = rule_.terms[i];
        current_.shapes[i] = term.like != rules::no_term ? current_.shapes[term.like]
                                                         : Shape{Scalar::Bool, 1, current_.shapes[i + 1].rows, 1};
        if (term.is_operation() && !decode(i)) return;
      }
    }
    found.push_back(current_);
  }

  bool decode(unsigned index) {
    const Term& term = rule_.terms[index];
    const Shape result = current_.shapes[index];
    const Shape first = current_.shapes[index + 1];
    if (term.op == Op::CompositeConstruct) return result.rows > 1 && first == Shape{result.scalar, result.width, 1, 1};
    if (term.kind == Term::Kind::Widening && result.width <= first.width) return false;
    if (term.op == Op::Dot && first.rows == 1) return false;
    if (term.op == Op::Bitcast && (result.scalar == Scalar::Bool || first.scalar == Scalar::Bool)) return false;

    std::array<Value, rules::max_arity> args;
    for (unsigned i = 0; i < term.arity; ++i) args[i] = sample_of(current_.shapes[rule_.operand(index, i)]);
    trial_.rewrite(term.op, {args.data(), term.arity});
    trial_.set_type(sample_of(result).type());
    if (find_type_fault(trial_) != nullptr) return false;
    current_.operations[index] = eval::decode(trial_);
    return current_.operations[index].has_value();
  }

  Value sample_of(Shape shape) {
    Value& known = samples_[static_cast<unsigned>(shape.scalar)][shape.width / 8][shape.rows - 1];
    if (!known) known = shader_.undef(type_of(shader_, shape));
    return known;
  }

  const Rule& rule_;
  Instance current_;
  Shader shader_;
  Inst trial_ = shader_.make(Op::CopyObject, {}, {});
  Value samples_[4][9][2];
};

}  // namespace

std::vector<unsigned> Instance::variables() const {
  std::vector<unsigned> indices;
  for (unsigned i = 0; i < rule->replacement(); ++i)
    if (term(i).source == i) indices.push_back(i);
  return indices;
}

bool Instance::is_scalar() const {
  return std::ranges::all_of(shapes, [](Shape shape) { return shape.rows <= 1; });
}

eval::Lane Instance::number(unsigned index) const {
  if (term(index).kind == Term::Kind::Width) return shapes[term(index).source].width;
  const Shape shape = shapes[index];
  if (shape.scalar == Scalar::Float) return eval::nearest_float(term(index).number, shape.width);
  return static_cast<eval::Lane>(std::llround(term(index).number)) & low_mask(shape.width);
}

std::string Instance::describe() const {
  std::string text = rules::describe(*rule) + " with types";
  for (unsigned i = 0; i < rule->replacement(); ++i) {
    const Shape shape = shapes[i];
    text += concat(
        ' ', "?bif" [static_cast<unsigned>(shape.scalar)], unsigned { shape.width }, shape.rows > 1 ? "x2" : "");
  }
  return text;
}

std::vector<Instance> instances_of(const Rule& rule) { return Enumerator(rule).found; }

Type type_of(const Shader& shader, Shape shape, bool is_signed) {
  const Type scalar = shape.scalar == Scalar::Bool    ? shader.bool_type()
                      : shape.scalar == Scalar::Float ? shader.float_type(shape.width)
                      : is_signed                     ? shader.int_type(shape.width)
                                                      : shader.uint_type(shape.width);
  return shader.vector_type(scalar, shape.rows);
}

}  // namespace nacre::test
