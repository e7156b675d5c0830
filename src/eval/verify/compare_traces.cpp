#include "eval/verify/compare_traces.hpp"

#include <algorithm>
#include <charconv>
#include <tuple>

#include "support/message.hpp"

namespace nacre::eval {
namespace {

// A result, or with no value one that is undefined or was never given.
using Seen = std::optional<Lane>;

bool precedes(const Observation& a, const Observation& b) {
  return std::tie(a.invocation, a.effect, a.place) < std::tie(b.invocation, b.effect, b.place);
}

std::string show(Leaf leaf, Seen value) {
  if (!value) return "undefined";
  if (leaf.kind == Leaf::Bool) return *value != 0 ? "true" : "false";
  std::array<char, 32> text;
  char* const end = text.data() + text.size();
  if (leaf.kind == Leaf::Float) {
    const double number = float_value(*value, leaf.width);
    return {text.data(), leaf.width == 64 ? std::to_chars(text.data(), end, number).ptr
                                          : std::to_chars(text.data(), end, static_cast<float>(number)).ptr};
  }
  if (leaf.kind == Leaf::Int && *value < 1U << 20U) return concat(*value);
  return concat("0x", std::string(text.data(), std::to_chars(text.data(), end, *value, 16).ptr));
}

class Comparer {
 public:
  Comparer(const SeededWorld& world, double tolerance) : world_(world), tolerance_(tolerance) {}

  Comparison run(const Trace& first, const Trace& second) {
    result_.second_instructions = second.instructions;
    compare_observations(first.observations, second.observations);
    for (const Trace* trace : {&first, &second})
      for (const Memory& memory : trace->memories)
        if (memory.place().kind != Place::Kind::Workgroup && result_.difference.empty())
          compare_memory(memory, find(first, memory.place()), find(second, memory.place()));
    return std::move(result_);
  }

 private:
  bool agree(Leaf leaf, Lane first, Seen second) const {
    if (!second || first == *second || leaf.kind != Leaf::Float) return first == second;
    const double a = float_value(first, leaf.width);
    const double b = float_value(*second, leaf.width);
    if (std::isnan(a) && std::isnan(b)) return true;
    return tolerance_ > 0 && std::isfinite(a) && std::fabs(a - b) <= tolerance_ * std::max(1.0, std::fabs(a));
  }

  void report(const std::string& what, const std::string& first, const std::string& second) {
    result_.difference = concat(what, " is ", first, " in the first and ", second, " in the second");
  }

  void compare_observations(const std::vector<Observation>& first, const std::vector<Observation>& second) {
    auto twin = second.begin();
    for (const Observation& own : first) {
      while (twin != second.end() && precedes(*twin, own)) ++twin;
      const bool is_found = twin != second.end() && !precedes(own, *twin);
      // A variable that the second never names is not observed, and keeps what came in.
      if (own.is_undefined || (!is_found && !own.is_news && own.place.kind == Place::Kind::Payload)) continue;
      result_.values += own.is_news ? 1 : 0;
      const Seen other = is_found && !twin->is_undefined ? Seen(twin->bits) : Seen();
      const bool is_agreed = agree(own.leaf, own.bits, other);
      if (!is_agreed) return report_observation(own, is_found ? twin->op : Op::None, other);
      ++twin;
    }
  }

  void report_observation(const Observation& own, Op other_op, Seen other) {
    const std::string effect = concat("effect ", own.effect, " of invocation ", own.invocation);
    if (own.place.kind == Place::Kind::Operation) {
      const std::string_view other_name = other_op == own.op ? "one with other literals" : name_of(other_op);
      return report(effect, std::string(name_of(own.op)), other ? std::string(other_name) : "missing");
    }
    const std::string when = own.effect == Observation::at_end ? concat(" in invocation ", own.invocation)
                                                               : concat(" at ", name_of(own.op), ", ", effect, ',');
    report(own.place.describe() + when, show(own.leaf, own.bits), show(own.leaf, other));
  }

  static const Memory* find(const Trace& trace, const Place& place) {
    const auto found = std::partition_point(trace.memories.begin(), trace.memories.end(),
                                            [&](const Memory& memory) { return memory.place() < place; });
    return found != trace.memories.end() && found->place() == place ? &*found : nullptr;
  }

  Seen final_value(const Place& place, const Memory* memory, std::uint64_t offset, std::uint32_t size) const {
    Lane bits = 0;
    for (std::uint32_t i = 0; i < size; ++i) {
      Byte byte = memory != nullptr ? memory->get(offset + i) : Byte{};
      if (!byte.has(Byte::Present)) byte = world_.first_contents(place, offset + i);
      if (!byte.has(Byte::Present) || byte.has(Byte::Undefined)) return {};
      bits |= Lane{byte.value} << 8 * i;
    }
    return bits;
  }

  // The size of the scalar that starts at a written byte, 0 within one, and 1 where one is partly overwritten.
  static std::uint32_t whole_size(const Memory& memory, std::uint64_t offset, Byte byte) {
    std::uint32_t back = 0;
    while (byte.scalar_bytes == 0 && ++back < sizeof(Lane)) byte = memory.get(offset - back);
    if (back >= byte.scalar_bytes) return 1;
    for (std::uint32_t i = 1; i < byte.scalar_bytes; ++i)
      if (memory.get(offset - back + i).scalar_bytes != 0) return 1;
    return back == 0 ? byte.scalar_bytes : 0;
  }

  // Compares what was written in `written`, which is `first` or `second`. The lowest difference is reported.
  void compare_memory(const Memory& written, const Memory* first, const Memory* second) {
    const Place& place = written.place();
    std::uint64_t lowest = 0;
    written.for_each_written([&](std::uint64_t offset, Byte byte) {
      const bool is_first = &written == first;
      if (!is_first && first != nullptr && first->get(offset).has(Byte::Written)) return;
      const std::uint32_t size = is_first ? whole_size(written, offset, byte) : 1;
      const Seen own = size != 0 ? final_value(place, first, offset, size) : Seen();
      if (!own) return;
      result_.values += is_first ? 1 : 0;
      const Leaf leaf = {byte.has(Byte::Float) && size > 1 ? Leaf::Float : Leaf::Int,
                         static_cast<std::uint8_t>(8 * size)};
      const Seen other = final_value(place, second, offset, size);
      if (agree(leaf, *own, other) || (!result_.difference.empty() && offset > lowest)) return;
      lowest = offset;
      report(concat("the value at ", place.describe(offset)), show(leaf, own), show(leaf, other));
    });
  }

  const SeededWorld& world_;
  double tolerance_;
  Comparison result_;
};

}  // namespace

void sort_observations(Trace& trace) {
  std::stable_sort(trace.observations.begin(), trace.observations.end(), precedes);
}

Comparison compare_traces(const Trace& first, const Trace& second, const SeededWorld& world, double tolerance) {
  return Comparer(world, tolerance).run(first, second);
}

}  // namespace nacre::eval
