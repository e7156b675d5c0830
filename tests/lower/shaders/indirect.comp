#version 460
// Two dynamic indices on one path, a struct that is chosen whole, and lanes.
// passes: lower-indirect-derefs
// glslang: --target-env vulkan1.0
struct Pair {
  ivec2 lanes;
  int row[3];
};
layout(binding = 0) buffer Data {
  uint i, j, k;
  int values[12];
};
Pair pairs[4];

void main() {
  for (int n = 0; n < 4; ++n) pairs[n] = Pair(ivec2(values[n], n), int[](n, values[n + 4], 9));
  pairs[i % 4u].row[j % 3u] += 100;
  pairs[k % 4u].lanes[i % 2u] = -5;
  Pair chosen = pairs[j % 4u];
  for (int n = 0; n < 12; ++n) values[n] = pairs[n / 3].row[n % 3] + (chosen.lanes * 2)[n % 2];
}
