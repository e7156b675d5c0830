#version 450
// Counts an image's pixels by brightness, in shared memory first.

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0, rgba8) readonly uniform image2D picture;
layout(set = 0, binding = 1, std430) buffer Histogram {
  uint mode;
  uint totals[64];
};

shared uint counts[64];

float brightness(vec3 colour) {
  float weights[3] = float[](0.2126, 0.7152, 0.0722);
  float sum = 0.0;
  switch (mode) {
    case 0u:
      return max(colour.r, max(colour.g, colour.b));
    case 1u:
      colour *= colour;  // and falls through
    case 2u:
      for (int i = 0; i < 3; ++i) sum += colour[i] * weights[i];
      break;
    default:
      sum = colour.g;
  }
  return sum;
}

void main() {
  uint own = gl_LocalInvocationIndex;
  counts[own] = 0u;
  barrier();
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(pixel, imageSize(picture)))) {
    uint bin = min(uint(brightness(imageLoad(picture, pixel).rgb) * 64.0), 63u);
    atomicAdd(counts[bin], 1u);
  }
  barrier();
  if (counts[own] != 0u) atomicAdd(totals[own], counts[own]);
}
