#include "vulkan/compare.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "vulkan/rig.hpp"
#include "vulkan/variants.hpp"

namespace nacre::test {
namespace {

using enum DriverComparison::Verdict;

bool hold_close_floats(std::uint64_t a, std::uint64_t b, double tolerance) {
  const auto x = static_cast<float>(float_from_bits(a, 4));
  const auto y = static_cast<float>(float_from_bits(b, 4));
  return std::isnormal(x) && std::isnormal(y) && std::fabs(x - y) <= tolerance * std::max(std::fabs(x), 1.0F);
}

bool are_close(const Field& field, std::uint64_t a, std::uint64_t b, const DriverComparisonOptions& options) {
  const double tolerance = options.tolerance;
  if (field.kind == Field::Integer && field.size == 4)
    return options.integers_hold_floats && hold_close_floats(a, b, tolerance);
  if (field.kind == Field::Normalized) return std::max(a, b) - std::min(a, b) <= 1;
  if (field.kind != Field::Float) return false;
  const double x = float_from_bits(a, field.size);
  const double y = float_from_bits(b, field.size);
  if (!std::isfinite(x) || !std::isfinite(y)) return std::isnan(x) && std::isnan(y);
  // A half has so few bits that two roundings are already more than the usual tolerance.
  const double share = field.size == 2 ? std::max(tolerance, 0x1p-9) : tolerance;
  return std::fabs(x - y) <= share * std::max({std::fabs(x), std::fabs(y), 1.0});
}

// Describes the first difference beyond the tolerance, or gives an empty string.
std::string find_difference(const Port& port, const Bytes& a, Bytes b, const DriverComparisonOptions& options) {
  if (options.tolerance != 0)
    for (const Field& field : port.fields)
      if (field.fits(a) && are_close(field, field.read(a), field.read(b), options)) field.write(b, field.read(a));
  const auto offset = static_cast<std::uint32_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  if (offset == a.size()) return "";

  const auto holder =
      std::ranges::find_if(port.fields, [&](const Field& field) { return offset - field.offset < field.size; });
  const Field field = holder != port.fields.end() && holder->fits(a) ? *holder : Field{Field::Integer, 1, offset};
  std::ostringstream text;
  text.precision(9);
  text << port.name << ", byte " << field.offset << ": ";
  if (field.kind == Field::Float) {
    text << float_from_bits(field.read(a), field.size) << " became " << float_from_bits(field.read(b), field.size);
  } else {
    text << std::hex << std::showbase << field.read(a) << " became " << field.read(b);
  }
  return text.str();
}

// A difference outweighs agreement, which outweighs nothing seen, which outweighs nothing run.
void merge(DriverComparison& total, const DriverComparison& part) {
  const bool is_exact = total.is_exact && part.is_exact;
  if (part.verdict == Different || part.verdict < total.verdict || (total.verdict == NotJudged && total.reason.empty()))
    total = part;
  total.is_exact = is_exact;
}

class EntryComparison {
 public:
  EntryComparison(const Reflection& original, const Reflection& changed, Inst entry,
                  const DriverComparisonOptions& options)
      : rig_({&original, &changed}, entry), options_(options) {}

  DriverComparison compare(const DriverInputs& inputs) const {
    const Job original = rig_.job(0, inputs);
    const Job changed = rig_.job(1, inputs);
    const Outcome expected = run_job(original);
    if (!expected.failure.empty()) return {NotJudged, expected.failure};
    DriverComparison result = judge(expected, run_job(changed));
    if (result.verdict == Different) result = look_again(original, changed, expected);
    if (result.verdict == Different) result.reason += " (seed " + std::to_string(inputs.seed) + ")";
    return result;
  }

 private:
  // Rules out, one after another, the causes of a difference that are no fault of the second module.
  DriverComparison look_again(Job original, Job changed, const Outcome& first) const {
    // An access out of range may have read, or damaged, the driver's own memory.
    restart_driver();
    Outcome expected = run_job(original);
    Outcome actual = run_job(changed);
    const bool has_moved = !original.addresses.empty();  // each process has addresses of its own
    if (!expected.failure.empty() || expected.contents != run_job(original).contents ||
        (!has_moved && expected.contents != first.contents))
      return {NotJudged, "the results change from run to run"};
    DriverComparison result = judge(expected, actual);
    if (result.verdict != Different || !actual.failure.empty() || options_.tolerance == 0) return result;

    // A shader may magnify one rounding to any size.
    for (Job* job : {&original, &changed}) rig_.code_in(*job) = without_contraction(rig_.code_in(*job));
    expected = run_job(original);
    actual = run_job(changed);
    if (!expected.failure.empty()) return result;
    if (actual.failure.empty() && expected.contents != actual.contents) hide_undefined(original, expected, actual);
    result = judge(expected, actual);
    result.is_exact = false;
    return result;
  }

  // Puts the first contents back wherever the original's result depends on an undefined value.
  void hide_undefined(const Job& original, Outcome& expected, Outcome& actual) const {
    std::vector<Contents> variants;
    for (std::uint32_t choice = 0; choice < undefined_choices; ++choice) {
      Job variant = original;
      rig_.code_in(variant) = with_undefined_chosen(rig_.code_in(variant), choice);
      if (Outcome outcome = run_job(variant); outcome.failure.empty()) variants.push_back(std::move(outcome.contents));
    }
    for (std::size_t i = 0; i < rig_.ports().size(); ++i) {
      for (std::size_t element = 0; element < expected.contents[i].size(); ++element) {
        const Bytes& start = original.contents[i][element];
        for (const Field& field : rig_.ports()[i].fields) {
          const auto read = [&](const Contents& contents) { return field.read(contents[i][element]); };
          if (!field.fits(start) || std::ranges::adjacent_find(variants, std::not_equal_to(), read) == variants.end())
            continue;
          for (Outcome* outcome : {&expected, &actual}) field.write(outcome->contents[i][element], field.read(start));
        }
      }
      if (expected.contents[i] == original.contents[i]) expected.slot_changed[i] = 0;
    }
  }

  DriverComparison judge(const Outcome& expected, const Outcome& actual) const {
    if (!actual.failure.empty()) return {Different, "for the second module only, " + actual.failure};
    DriverComparison result = {Vacuous, "nothing was written"};
    for (std::size_t i = 0; i < rig_.ports().size(); ++i) {
      const Port& port = rig_.ports()[i];
      if (expected.slot_changed[i] != 0 && port.shows_work) result = {Same, "", result.is_exact};
      for (std::size_t element = 0; element < expected.contents[i].size(); ++element) {
        const Bytes& a = expected.contents[i][element];
        const Bytes& b = actual.contents[i][element];
        if (a == b) continue;
        if (std::string difference = find_difference(port, a, b, options_); !difference.empty())
          return {Different, std::move(difference)};
        result.is_exact = false;
      }
    }
    return result;
  }

  Rig rig_;
  const DriverComparisonOptions& options_;
};

DriverComparison compare_entry(const Reflection& original, const Reflection& changed, Inst entry,
                               const DriverComparisonOptions& options) {
  if (!changed.find_entry(entry)) return {Different, "an entry point is missing"};
  DriverComparison total;
  try {
    const EntryComparison comparison(original, changed, entry, options);
    DriverInputs inputs = options.inputs;
    for (std::uint32_t run = 0; run < options.runs && total.verdict != Different; ++run, ++inputs.seed) {
      inputs.varies_spec_values |= run != 0 && run + 1 == options.runs;
      const DriverComparison part = comparison.compare(inputs);
      merge(total, part);
      if (part.reason == out_of_time) break;
    }
  } catch (const CannotRun& error) {
    merge(total, {NotJudged, error.what()});
  }
  return total;
}

}  // namespace

DriverComparison compare_on_driver(const Module& original, const Module& changed,
                                   const DriverComparisonOptions& options) {
  const Reflection first(original);
  const Reflection second(changed);
  DriverComparison total;
  for (const Inst entry : first.shader().entry_points())
    if (total.verdict != Different) merge(total, compare_entry(first, second, entry, options));
  return total;
}

std::ostream& operator<<(std::ostream& stream, DriverComparison::Verdict verdict) {
  constexpr std::array names = {"same", "different", "vacuous", "not judged"};
  return stream << names.at(verdict);
}

}  // namespace nacre::test
