#version 460
// Short and long copies between layouts, and a swap whose loads must be snapshots.
// passes: lower-var-copies
struct Item {
  vec3 position;
  mat2x3 frame;
  uint tags[3];
};
layout(binding = 0, std140, row_major) uniform In {
  Item item;
  float table[40];
} src;
layout(binding = 1, std430) buffer Out {
  Item a;
  Item b;
  float first[40];
  float second[40];
  float third[40];
} dst;

void main() {
  Item kept = dst.a;
  dst.a = src.item;
  dst.b = kept;
  float old[40] = dst.first;
  dst.first = dst.second;
  dst.second = old;
  dst.third = src.table;
}
