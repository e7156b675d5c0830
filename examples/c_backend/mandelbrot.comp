#version 460
// Counts the steps to escape for a row of points, and sorts the counts.
layout(local_size_x = 1) in;
layout(std430, set = 0, binding = 0) buffer Results { uint steps[]; };
layout(std430, set = 0, binding = 1) readonly buffer Seed { uint seed; };

uint steps_to_escape(vec2 c) {
  vec2 z = vec2(0);
  for (uint i = 0; i < 50; ++i) {
    if (dot(z, z) > 4) return i;
    z = mat2(z.x, z.y, -z.y, z.x) * z + c;
  }
  return 50;
}

void main() {
  uint counts[16];
  for (int i = 0; i < min(steps.length(), 16); ++i) {
    uint count = steps_to_escape(vec2(float(i) / 6 - 2, float(seed % 8) / 8));
    int at = i;
    for (; at > 0 && counts[at - 1] > count; --at) counts[at] = counts[at - 1];
    counts[at] = count;
  }
  for (int i = 0; i < min(steps.length(), 16); ++i) steps[i] = counts[i];
}
