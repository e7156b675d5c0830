#version 450
// Moves a vertex by up to four joints.

layout(push_constant) uniform Camera { mat4 view_projection; } camera;
layout(set = 0, binding = 1, std430) readonly buffer Skeleton { mat4 joints[]; };

layout(location = 0) in vec3 rest_position;
layout(location = 1) in vec3 rest_normal;
layout(location = 2) in vec2 rest_uv;
layout(location = 3) in uvec4 joint;
layout(location = 4) in vec4 weight;
layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;

mat4 blend_joints() {
  mat4 sum = mat4(0.0);
  for (int i = 0; i < 4; ++i) {
    if (weight[i] == 0.0) continue;
    sum += joints[joint[i]] * weight[i];
  }
  return sum;
}

void main() {
  mat4 skin = blend_joints();
  vec4 world = skin * vec4(rest_position, 1.0);
  position = world.xyz;
  normal = mat3(skin) * rest_normal;
  uv = rest_uv;
  gl_Position = camera.view_projection * world;
}
