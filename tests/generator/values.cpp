// Values of any type: old ones, constants, and the operations on composites.
#include <bit>
#include <limits>

#include "generator/program_writer.hpp"

namespace nacre::test {

Value ProgramWriter::keep(Value kept) {
  if (!kept.is_constant()) values_.push_back(kept);
  return kept;
}

Value ProgramWriter::value(Type type) {
  if (random_.chance(constant_percent_)) return constant(type);
  const bool may_compute = expression_depth_ < (type.is_scalar() || type.is_vector() ? 3 : 2);
  if (may_compute && random_.chance(expression_depth_ < 2 ? 30 : 10)) return compute(type);
  if (const Value old = existing(type)) return keep(old);
  return may_compute ? compute(type) : constant(type);
}

// Mostly what was made or used last. That gives shapes such as (x + y) - x, which rules look for.
Value ProgramWriter::existing(Type type) {
  const unsigned percent = random_.pick({50U, 50U, 10U});
  Value found;
  for (auto candidate = values_.rbegin(); candidate != values_.rend(); ++candidate) {
    if (candidate->type() != type) continue;
    found = *candidate;
    if (random_.chance(percent)) break;
  }
  return found;
}

Value ProgramWriter::constant(Type type) {
  if (type.is_bool()) return shader_.boolean(random_.chance(50));
  if (type.is_int()) return shader_.constant(type, integer_bits(type.width()));
  if (type.is_float()) return float_constant();
  if (random_.chance(10)) return shader_.intern(Op::ConstantNull, type, {});
  const bool is_splat = type.is_vector() && random_.chance(50);
  std::vector<Value> parts;
  for (std::uint32_t i = 0; i < type.length(); ++i)
    parts.push_back(is_splat && i != 0 ? parts[0] : constant(type.element(i)));
  return shader_.composite(type, parts);
}

std::uint64_t ProgramWriter::integer_bits(std::uint32_t width) {
  const std::uint64_t power = std::uint64_t{1} << (random_.chance(30) ? width - 1 : random_.below(width));
  return random_.pick<std::uint64_t>({0, 0, 1, 1, ~std::uint64_t{0}, 2, random_.below(9), random_.below(40), power,
                                      power - 1, std::uint64_t{0} - random_.below(9), random_.bits()});
}

Value ProgramWriter::float_constant() {
  using Limits = std::numeric_limits<float>;
  if (uses_.special_floats && random_.chance(40))
    return shader_.f32(random_.pick({-0.0F, -0.0F, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN(),
                                     Limits::max(), 0.1F, 16777216.0F, 1e-20F}));
  const float halves = static_cast<float>(random_.below(41)) / 2 - 10;
  return shader_.f32(random_.pick({0.0F, 1.0F, -1.0F, 2.0F, 0.5F, halves, halves}));
}

Value ProgramWriter::compute(Type type) {
  ++expression_depth_;
  Value result;
  while (!result) result = try_compute(type);
  --expression_depth_;
  return keep(result);
}

// One way to make a value, or no value if that way does not suit the type.
Value ProgramWriter::try_compute(Type type) {
  const bool is_numeric = type.is_scalar() || type.is_vector();
  if (is_numeric && random_.chance(type.is_scalar() ? 62 : 40)) return operation(type);
  switch (random_.below(12)) {
    case 0:
    case 1: return load_from(place_of(type, false));
    case 2:
    case 3: return extract_part(type);
    case 4: return repeat_earlier(existing(type));
    case 5: {
      if (!is_numeric && shader_.spirv_version() < 0x10400) return {};
      const Value choice = type.is_vector() && random_.chance(50) ? value(with_lanes_of(bool_, type)) : condition();
      const Value if_true = value(type);
      return build_.select(choice, if_true, value(type));
    }
    case 6:
      return random_.chance(20) ? build_.emit(Op::CopyObject, type, {value(type)}) : repeat_earlier(existing(type));
    case 7:
    case 8: return type.is_scalar() ? Value() : compose(type);
    case 9: return type.is_scalar() ? Value() : insert_part(type);
    default: return type.is_vector() ? shuffle(type) : Value();
  }
}

// The same instruction again, or nearly: bait for value numbering and load forwarding.
Value ProgramWriter::repeat_earlier(Value earlier) {
  if (!earlier || earlier.is_global() || !(earlier.has(Trait::Pure) || earlier.is(Op::Load))) return {};
  if (earlier.is(Op::Load) && earlier.arg(0).type().storage_class() == StorageClass::Workgroup) return {};
  std::vector<Value> args = operands_of(earlier);
  const bool may_swap =
      earlier.has(Trait::Commutative) || earlier.is(Op::ISub, Op::ULessThan, Op::SLessThan, Op::FOrdLessThan);
  if (may_swap && random_.chance(50)) std::swap(args[0], args[1]);
  return build_.emit(earlier.op(), earlier.type(), args);
}

Value ProgramWriter::extract_part(Type type) {
  for (unsigned attempt = 0; attempt < 6; ++attempt) {
    const bool is_old = !values_.empty() && attempt % 2 == 0;
    Value whole = is_old ? random_.pick(values_) : Value();
    const Type whole_type = is_old ? whole.type() : any_type();
    std::vector<Value> args = {whole};
    Type part = whole_type;
    while (part != type && part.length() != 0) {
      args.push_back(shader_.literal(random_.below(part.length())));
      part = part.element(args.back().bits());
    }
    if (part != type || args.size() == 1) continue;
    if (!is_old) args[0] = whole = value(whole_type);
    if (whole_type.is_vector() && random_.chance(25))
      return build_.emit(Op::VectorExtractDynamic, type, {whole, index_below(whole_type.lanes())});
    if (random_.chance(60)) return build_.emit(Op::CompositeExtract, type, args);
    for (std::size_t i = 1; i < args.size(); ++i)
      whole = build_.extract(whole, static_cast<std::uint32_t>(args[i].bits()));
    return whole;
  }
  return {};
}

Value ProgramWriter::compose(Type type) {
  // Front ends take a composite apart and put it together again, with or without a change.
  const Value model = random_.chance(50) ? existing(type) : Value();
  const bool by_inserts = random_.chance(20);
  std::vector<Value> parts;
  for (std::uint32_t i = 0; i < type.length(); ++i) {
    if (model && random_.chance(85)) {
      const bool is_moved = !type.is_struct() && random_.chance(30);
      parts.push_back(build_.extract(model, is_moved ? random_.below(type.length()) : i));
    } else if (type.lanes() > 2 && i + 1 < type.lanes() && !by_inserts && random_.chance(25)) {
      parts.push_back(value(shader_.vector_type(type.scalar(), 2)));
      ++i;
    } else {
      parts.push_back(value(type.element(i)));
    }
  }
  if (!by_inserts) return build_.construct(type, parts);
  Value whole = shader_.undef(type);
  for (std::uint32_t i = 0; i < type.length(); ++i) whole = build_.insert(whole, i, parts[i]);
  return whole;
}

Value ProgramWriter::insert_part(Type type) {
  if (type.is_vector() && random_.chance(25))
    return build_.emit(Op::VectorInsertDynamic, type, {value(type), value(type.scalar()), index_below(type.lanes())});
  std::vector<Value> args = {{}, value(type)};
  Type part = type;
  do {
    args.push_back(shader_.literal(random_.below(part.length())));
    part = part.element(args.back().bits());
  } while (part.length() != 0 && random_.chance(65));
  args[0] = random_.chance(20) && args.size() == 3
                ? build_.extract(value(type), static_cast<std::uint32_t>(args[2].bits()))
                : value(part);
  return build_.emit(Op::CompositeInsert, type, args);
}

Value ProgramWriter::shuffle(Type type) {
  const auto source = [&] {
    return value(random_.chance(70) ? type : shader_.vector_type(type.scalar(), random_.between(2, 4)));
  };
  std::vector<Value> args = {source()};
  args.push_back(random_.chance(40) ? args[0] : source());
  const std::uint32_t choices = args[0].type().lanes() + args[1].type().lanes();
  const bool is_in_order = random_.chance(25);
  for (std::uint32_t i = 0; i < type.lanes(); ++i)
    args.push_back(shader_.literal(is_in_order && random_.chance(85) ? i : random_.below(choices)));
  return build_.emit(Op::VectorShuffle, type, args);
}

Value ProgramWriter::index_below(std::uint32_t length) {
  if (random_.chance(60)) {
    const Type type = random_.pick({u32_, i32_, i32_});
    return shader_.constant(type, random_.below(length));
  }
  ++expression_depth_;
  const Value any = value(u32_);
  --expression_depth_;
  if (std::has_single_bit(length)) return build_.alu(Op::BitwiseAnd, {any, shader_.u32(length - 1)});
  return build_.alu(Op::UMod, {any, shader_.u32(length)});
}

// Makes the program's output depend on `observed`, and on the order of what is observed.
void ProgramWriter::observe(Value observed) {
  const Value trace = private_trace_ ? private_trace_ : trace_pointer();
  build_.store(trace, hash_into(build_.load(trace), observed));
}

Value ProgramWriter::hash_into(Value hash, Value observed) {
  const Type type = observed.type();
  if (!type.is_scalar()) {
    const std::uint32_t first = random_.below(type.length());
    const std::uint32_t count = std::min(type.length(), type.element(first).is_scalar() ? 3U : 1U);
    for (std::uint32_t i = 0; i < count; ++i)
      hash = hash_into(hash, build_.extract(observed, (first + i) % type.length()));
    return hash;
  }
  if (type.is_bool()) observed = build_.select(observed, shader_.u32(5), shader_.u32(2));
  if (type.is_float()) observed = float_to_integer(observed);
  if (type.width() == 64) return hash_into(hash, build_.emit(Op::Bitcast, shader_.vector_type(u32_, 2), {observed}));
  if (observed.type().width() != 32) observed = convert_integer(observed, u32_);
  // An odd factor loses no bit of the hash.
  return build_.alu(Op::IAdd, {build_.alu(Op::IMul, {hash, shader_.u32(0x01000193)}), observed});
}

}  // namespace nacre::test
