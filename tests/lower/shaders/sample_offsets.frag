#version 460
// With a whole explicit level, the size of an offset is known.
// passes: lower-tex(sample-offsets)
// no-interpreter: its images have no levels
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec4 d;
layout(location = 0) out vec4 r;

void main() {
  r = textureLodOffset(image, d.xy, 0.0, ivec2(2, -1)) + textureLodOffset(image, d.zw, 1.0, ivec2(1, 1));
}
