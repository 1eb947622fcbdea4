#version 330 core

// One instance is one segment, drawn as a strip of four corners: the core profile has no wide lines.

layout(location = 0) in vec3 start;
layout(location = 1) in vec3 end;

uniform mat4 view_projection;
uniform vec2 half_size;  // of the viewport, in pixels
uniform float radius;
uniform float lift;      // towards the camera, so that an edge wins against its own faces

noperspective out vec2 place;  // in pixels from the start: along, and across
flat out float span;

void main() {
    vec4 from = view_projection * vec4(start, 1.0);
    vec4 to = view_projection * vec4(end, 1.0);
    float from_ahead = from.z + from.w, to_ahead = to.z + to.w;  // of the near plane
    if (from_ahead < 0.0 && to_ahead < 0.0) {
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
        return;
    }
    if (from_ahead < 0.0) from = mix(from, to, from_ahead / (from_ahead - to_ahead));
    else if (to_ahead < 0.0) to = mix(to, from, to_ahead / (to_ahead - from_ahead));

    vec2 line = (to.xy / to.w - from.xy / from.w) * half_size;
    span = length(line);
    vec2 along = span > 1e-3 ? line / span : vec2(1.0, 0.0);
    bool is_end = gl_VertexID >= 2;
    vec2 corner = vec2(is_end ? 1.0 : -1.0, gl_VertexID % 2 == 0 ? -1.0 : 1.0) * (radius + 1.0);
    place = corner + vec2(is_end ? span : 0.0, 0.0);
    vec4 at = is_end ? to : from;
    vec2 shift = (along * corner.x + vec2(-along.y, along.x) * corner.y) / half_size;
    gl_Position = vec4(at.xy / at.w + shift, max(at.z / at.w - lift, -1.0), 1.0);
}
