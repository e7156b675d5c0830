#version 460
// The layer and the reference are not divided.
// passes: normalize-cubemap-coords
layout(binding = 0) uniform samplerCubeArray skies;
layout(binding = 1) uniform samplerCubeArrayShadow shadows;
layout(location = 0) in vec4 d;
layout(location = 0) out vec4 explicit_level;
layout(location = 1) out vec4 gradient;
layout(location = 2) out vec4 compared;

void main() {
  vec4 coord = vec4(d.xyz * 9.0, 1.0);
  explicit_level = textureLod(skies, coord, 0.5);
  gradient = textureGrad(skies, coord, vec3(2, 0.5, 0), vec3(0, 1.5, 0.5));
  compared = textureGather(shadows, coord, fract(d.w));
}
