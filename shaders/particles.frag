#version 330 core
// What it writes is premultiplied by alpha.

in vec2 across;
flat in vec4 area;
flat in vec4 tint;

uniform sampler2D image;

out vec4 result;

void main() {
    // An edge sample can lie outside the quad, where the next picture of the atlas begins.
    vec4 texel = texture(image, area.xy + area.zw * clamp(across, 0.001, 0.999));
#ifdef ALPHA_TEST
    if (texel.a < 0.5) discard;
#endif
    result = vec4(texel.rgb * tint.rgb, 1.0);
#ifdef BLENDED
    result *= texel.a * tint.a;
#endif
#ifdef ADDITIVE
    // Light covers a transparent background only as far as it is bright.
    result.a = max(result.r, max(result.g, result.b));
#endif
}
