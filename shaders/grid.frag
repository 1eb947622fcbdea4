#version 330 core

in vec2 place;
in float opacity;

uniform vec3 ink;
uniform float reach;

out vec4 colour;  // premultiplied

void main() {
    float alpha = opacity * (1.0 - smoothstep(0.25 * reach, reach, length(place)));
    colour = vec4(ink * alpha, alpha);
}
