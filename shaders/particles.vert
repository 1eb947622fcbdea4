#version 330 core
// One quad for each instance, as a strip of four corners.

layout(location = 0) in vec3 centre;
layout(location = 1) in vec3 half_width;
layout(location = 2) in vec3 half_height;
layout(location = 3) in vec4 rectangle;
layout(location = 4) in vec4 colour;

uniform mat4 view_projection;

out vec2 across;
flat out vec4 area;
flat out vec4 tint;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 reach = corner * 2.0 - 1.0;
    gl_Position = view_projection * vec4(centre + half_width * reach.x + half_height * reach.y, 1.0);
    across = vec2(corner.x, 1.0 - corner.y);
    area = rectangle;
    tint = colour;
}
