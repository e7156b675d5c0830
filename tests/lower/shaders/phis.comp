#version 460
// Vectors that swap in a loop, are used in its continuing region, and fall through cases.
// passes: promote-variables,lower-phis-to-scalar
layout(binding = 0) buffer Data {
  ivec3 a, b;
  uint n;
};

void main() {
  ivec3 x = a, y = b;
  for (ivec2 i = ivec2(0, 5); i.x < i.y; i += ivec2(1, -1)) {
    ivec3 t = x;
    x = y.zxy + i.x;
    if (t.x > 2) continue;
    y = t;
  }
  switch (n % 3u) {
    case 0u: x += y;
    case 1u: y -= x.yzx; break;
    default: x = ivec3(7);
  }
  a = x;
  b = y;
}
