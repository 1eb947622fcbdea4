#version 330 core

noperspective in vec2 place;
flat in float span;

uniform vec4 ink;
uniform float radius;

out vec4 colour;  // premultiplied

void main() {
    float away = length(vec2(place.x - clamp(place.x, 0.0, span), place.y));
    float alpha = ink.a * clamp(radius + 0.5 - away, 0.0, 1.0);
    colour = vec4(ink.rgb * alpha, alpha);
}
