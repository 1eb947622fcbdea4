#version 330 core

in vec2 uv;
flat in vec4 uv_limits;
flat in float shade;

uniform sampler2D image;
uniform bool shaded;

out vec4 colour;

void main() {
    vec4 texel = texture(image, max(min(uv, uv_limits.zw), uv_limits.xy));
    if (texel.a < 0.5) discard;
    colour = vec4(texel.rgb * (shaded ? shade : 1.0), 1.0);
}
