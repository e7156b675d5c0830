#version 460
// The divisor is the lane after the position, and divides the reference too.
// passes: lower-tex
layout(binding = 0) uniform sampler2D flat_image;
layout(binding = 1) uniform sampler3D volume;
layout(binding = 2) uniform sampler2DShadow shadow;
layout(binding = 3) uniform sampler1D line;
layout(location = 0) in vec4 d;
layout(location = 0) out vec4 r[4];

void main() {
  vec4 p = vec4(d.xyz, 2.0 + abs(d.w));
  r[0] = textureProj(flat_image, p.xyw) + textureProjLod(flat_image, p, 1.5);
  r[1] = textureProjGrad(volume, p, vec3(0.25), vec3(0.125));
  r[2] = vec4(textureProjLod(shadow, p, 0.0), textureProj(line, p.xw).xyz);
  r[3] = textureProjOffset(flat_image, p, ivec2(1, -2));
}
