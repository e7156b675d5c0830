#version 460
// Both matrix orders, arrays of descriptors, atomics, a length and a physical pointer.
// passes: lower-explicit-io
// no-driver: SPIR-V has no byte addresses
#extension GL_EXT_buffer_reference : require
struct Item {
  vec3 position;
  float weight;
  mat2x3 frame;
};
layout(buffer_reference, std430) buffer Far { vec2 points[4]; };
layout(binding = 0, std140) uniform In {
  layout(row_major) mat3x2 rows[2];
  layout(row_major) Item item;
  float table[4];
} src;
layout(binding = 1, std430) coherent buffer Out {
  uint count;
  mat3x2 whole;
  Item items[];
} dst[2];
layout(push_constant) uniform Push {
  uint i;
  uint j;
  Far far;
};

void main() {
  uint n = atomicAdd(dst[i % 2u].count, 3u) % 4u;
  dst[0].whole = src.rows[j % 2u];
  dst[1].items[n] = src.item;
  dst[1].whole[j % 3u] = src.rows[i % 2u][n % 3u] * src.table[n];
  dst[0].items[0].frame[1][n % 3u] = src.rows[1][2][j % 2u] + float(dst[1].items.length()) + far.points[n].y;
}
