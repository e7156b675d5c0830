#include "driver/trap_models.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace nacre::test {
namespace {

using std::int32_t;
using std::uint32_t;

uint32_t bits(float value) { return std::isnan(value) ? 0x7fc00000 : std::bit_cast<uint32_t>(value); }
uint32_t flags(bool one, bool two = false) { return (one ? 1 : 0) + (two ? 2 : 0); }
int32_t as_signed(uint32_t word) { return static_cast<int32_t>(word); }
uint32_t as_word(int32_t number) { return static_cast<uint32_t>(number); }
void put(Words& d, std::ptrdiff_t first, const Words& words) { std::ranges::copy(words, d.begin() + first); }

void atomic_volatile(Words& d) {
  put(d, 64, {d[1] + 3, 1, d[1] + 3});
  d[0] *= 2;
}

void barrier_shared_load(Words& d) {
  for (uint32_t i = 0; i < 16; ++i) {
    d[64 + i] = d[(i + 1) % 16];
    d[80 + i] = ~d[64 + i];
  }
}

void block_layout(Words& d) {
  // Row 1 of column 0 is word 2 of a row-major matrix, and word 1 of a column-major one.
  put(d, 64, {d[5 + (d[4] & 1)], d[8 + 2] & 0xff, d[12 + 1] & 0xff, d[19], static_cast<uint32_t>(d.size() - 64)});
  put(d, 16, {d[18], d[16], d[17]});
}

void buffer_alias(Words& d) {
  const bool is_even = d[2] % 2 == 0;
  put(d, 64, {d[1], d[0], d[1], is_even ? d[0] : d[1], d[1]});
  d[is_even ? 68 : 69] = d[0];
}

void int_identities(Words& d) {
  const uint32_t u = d[0];
  const uint32_t w = d[1];
  const int32_t s = as_signed(d[2]);
  const uint32_t divisor = w | 2;
  put(d, 64,
      {0 - u / 7, (0 - u) / 7, 0 - u / 7, as_word(s / 8), u * 6 / 3, u & ~3U, 0, as_word(s >> 31),
       flags(u < 0x80000000, s < 0x40000000), flags(as_signed(u) < as_signed(w), u < w), 0,
       as_word(static_cast<std::int8_t>(s)), (u + w) & 0xffff, u * divisor / divisor, u - u % divisor});
}

void phi_swap(Words& d) {
  const uint32_t trips = 1 + d[0] % 7;
  put(d, 64,
      {d[1 + trips % 2], d[2 - trips % 2], d[3 + trips % 3], d[3 + (trips + 1) % 3], d[3 + (trips + 2) % 3],
       d[3 + (trips - 1) % 3]});
}

void precise_float(Words& d) {
  const auto one_to_two = [](uint32_t word) { return std::bit_cast<float>(0x3f800000 | (word & 0x7fffff)); };
  const float x = one_to_two(d[0]);
  const float y = one_to_two(d[1]);
  const float z = one_to_two(d[2]);
  put(d, 64, {bits(std::nearbyint(x)), bits(y - ((x * 4096 + y) - x * 4096)), 0, bits(x * y + x * z), bits(x * y)});
}

uint32_t find(Words& d, uint32_t key, uint32_t& steps) {
  for (uint32_t cell = 0; cell < 9; ++cell) {
    const uint32_t selector = (d[cell] + key) & 15;
    if (selector == 0) return cell / 3 * 16 + cell % 3;
    steps += selector == 1 ? 1001 : 1;
    if (cell % 3 == 2) ++d[80];
  }
  return 255;
}

void return_in_loop(Words& d) {
  d[81] = 0;
  for (uint32_t key = 0; key < 16; ++key) d[64 + key] = find(d, key, d[81]);
}

void signed_zero_nan(Words& d) {
  constexpr uint32_t nan = 0x7fc00000;
  const std::array<Words, 4> rows = {Words{0, 0x80000000, 0, 1, 0, 0},            // -0
                                     Words{0x7f800000, nan, nan, 1, 3, 0},        // infinity
                                     Words{nan, nan, nan, 0, 1, 1},               // NaN
                                     Words{0xbf800000, 0x80000000, 0, 1, 0, 0}};  // -1
  for (uint32_t k = 0; k < 4; ++k) put(d, 64 + k * 6, rows.at((d[0] + k) % 4));
}

void spec_const_array(Words& d, const DriverInputs& inputs) {
  const auto count = static_cast<uint32_t>(inputs.spec_values.at(0));
  const auto step = static_cast<uint32_t>(inputs.spec_values.at(1));
  put(d, 64,
      {(d[0] + step) ^ (d[2 * count - 1] + step), d[d[40] % (2 * count)] + step, 2 * count, count == step ? 1U : 2U});
  if (inputs.spec_values.at(2) != 0) d[68] = ~(d[0] + step);
}

void subgroup_divergence(Words& d, const Words& actual) {
  const uint32_t size = driver_info().subgroup_size;
  for (uint32_t i = 0; i < 8; ++i) {
    uint32_t whole = 0;
    uint32_t part = 0;
    for (uint32_t other = 0; other < 8; ++other) {
      if (other / size != i / size) continue;
      whole += d[other];
      part += d[other] % 2 == d[i] % 2 ? d[other] : 0;
    }
    d[64 + i] = part;
    if ((d[i] & 2) != 0) d[72 + i] = whole;
  }
  std::copy_n(actual.begin() + 80, 16, d.begin() + 80);
}

uint32_t chain(uint32_t selector, uint32_t v) {
  if (selector == 2) return v - 18;
  for (int round = 0; round < 2; ++round) {
    const bool multiplies = selector == 5 || selector == 1;
    if (multiplies) v = (v + (selector == 5 ? 7 : 0)) * 3;
    const bool leaves = selector == 3 || (multiplies && (v & 4) != 0);
    if (!leaves) v = (selector == 0 || selector == 6 ? v : v ^ 0x55) + 100;
    v ^= v >> 3;
  }
  return v;
}

void switch_fallthrough(Words& d) {
  for (uint32_t selector = 0; selector < 8; ++selector) d[64 + selector] = chain(selector, d[selector]);
  put(d, 72, {chain(5, d[8]), chain(2, d[9])});
}

void unroll_trip_count(Words& d) {
  const std::vector<Words> counters = {{0, 3, 6, 9},
                                       {0, 3, 6, 9},
                                       {5, 2, as_word(-1), as_word(-4)},
                                       {2, 1, 0},
                                       {},
                                       {0, 1, 2},
                                       {0x7ffffffe, 0x7fffffff, 0x80000000},
                                       {0, 1, 2},
                                       {0, 1, 2, 1, 2, 2}};
  for (std::size_t loop = 0; loop < counters.size(); ++loop)
    for (const uint32_t i : counters[loop]) d[64 + loop] = d[64 + loop] * 31 + d[0] + i;
  put(d, 73, {12, 4});
}

}  // namespace

Words expected_trap_buffer(const std::string& name, const DriverInputs& inputs, const Words& actual) {
  const std::map<std::string, void (*)(Words&)> models = {
      {"atomic_volatile.comp", atomic_volatile},    {"barrier_shared_load.comp", barrier_shared_load},
      {"block_layout.comp", block_layout},          {"buffer_alias.spvasm", buffer_alias},
      {"int_identities.comp", int_identities},      {"phi_swap.comp", phi_swap},
      {"precise_float.comp", precise_float},        {"return_in_loop.comp", return_in_loop},
      {"signed_zero_nan.comp", signed_zero_nan},    {"switch_fallthrough.comp", switch_fallthrough},
      {"unroll_trip_count.comp", unroll_trip_count}};
  Words d = inputs.buffers.at({0, 0});
  if (name == "spec_const_array.comp") {
    spec_const_array(d, inputs);
  } else if (name == "subgroup_divergence.comp") {
    subgroup_divergence(d, actual);
  } else {
    models.at(name)(d);
  }
  return d;
}

}  // namespace nacre::test
