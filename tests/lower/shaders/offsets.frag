#version 460
// Gathers are at the corners of texels, so that rounding cannot pick other ones.
// passes: lower-tex
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform sampler2DArray layers;
layout(binding = 2) uniform sampler2DShadow shadow;
layout(location = 0) in vec4 d;
layout(location = 0) out vec4 r[4];

void main() {
  vec2 uv = floor(d.xy * 4.0) / 4.0;
  ivec2 near = ivec2(fract(d.zw) * 2.0);
  r[0] = texelFetchOffset(image, near + 1, 0, ivec2(-1, 1)) + texelFetchOffset(layers, ivec3(near, 1), 0, ivec2(1, 0));
  r[1] = textureGatherOffset(image, uv, ivec2(-3, 2), 1) + textureGatherOffset(layers, vec3(uv, 1), near);
  r[2] = textureGatherOffsets(image, uv, ivec2[](ivec2(0, 1), ivec2(-2, 0), ivec2(3, 3), ivec2(1, -1)), 2);
  r[3] = textureGatherOffset(shadow, uv, fract(d.z), ivec2(1, 2));
}
