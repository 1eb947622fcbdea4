#version 330 core

// The material's defines pick the rules. `a` in a comment is a texel's alpha, which is often a mask.

in vec2 uv;
flat in vec4 uv_limits;
flat in float shade;

uniform sampler2D image0;
uniform sampler2D image1;
uniform sampler2D image2;
uniform sampler2D glow;    // its green is the emission of a texture set
uniform int slots;         // how many of the images are there
uniform vec4 uv_motion;    // offset, scale
uniform vec4 tint;
uniform vec4 second_tint;
uniform vec4 overlay;
uniform float light;
uniform bool shaded;
uniform float seconds;

out vec4 colour;

vec3 colour_masked(vec4 texel) {
    return mix(texel.rgb, texel.rgb * tint.rgb, texel.a);
}

bool is_cut_out(vec4 texel, vec4 second) {
#if defined(SOLID_ONLY)
    return texel.a < 1.0;
#elif !defined(ALPHA_TEST)
    return false;
#elif defined(USE_EMISSIVE) && defined(USE_ONLY_EMISSIVE)
    return texel.a == 0.0 || texel.a == 1.0;
#elif defined(USE_EMISSIVE)
    return texel == vec4(0.0);
#elif defined(MULTIPLICATIVE_TINT)
    return texel.a == 0.0 && second.a == 0.0;
#elif defined(USE_MULTITEXTURE)
    return texel.a < 0.5 && second.a == 0.0;
#elif defined(USE_COLOR_MASK)
    return texel.a == 0.0;
#else
    return texel.a < 0.5;
#endif
}

// Two copies of the second image, sliding across each other.
vec3 glint(vec2 at) {
    if (slots < 2) return vec3(0.0);
    vec2 first = mat2(0.94, -0.34, 0.34, 0.94) * at * 0.5 + vec2(seconds / 3.0, 0.0);
    vec2 other = mat2(0.17, 0.98, -0.98, 0.17) * at * 0.5 - vec2(seconds / 4.8, 0.0);
    vec3 streaks = texture(image1, fract(first)).rgb + texture(image1, fract(other)).rgb;
    return streaks * vec3(0.38, 0.19, 0.61) * 0.6;
}

void main() {
    vec2 at = clamp(uv, uv_limits.xy, uv_limits.zw);
    at = uv_motion.xy + at * uv_motion.zw;

#ifdef NO_TEXTURE
    vec4 texel = vec4(1.0);
#else
    vec4 texel = texture(image0, at);
#endif
    vec4 second = vec4(0.0);
#if defined(USE_MULTITEXTURE) || defined(MASKED_MULTITEXTURE) || defined(MULTIPLICATIVE_TINT)
    if (slots > 1) second = texture(image1, at);
#endif
#ifdef MASKED_MULTITEXTURE
    // The first image shows where the second is coloured but not opaque.
    bool lets_through = second.rgb != vec3(0.0) && second.a < 1.0;
    if (slots > 1 && !lets_through) texel = second;
#endif
    if (is_cut_out(texel, second)) discard;

    vec3 rgb = texel.rgb;
#if defined(MULTI_COLOR_TINT)
    rgb = texel.g > 0.0 ? texel.g * second_tint.rgb : texel.r * tint.rgb;
#elif defined(USE_COLOR_MASK)
    rgb = colour_masked(texel);
#endif
#ifdef MULTIPLICATIVE_TINT
    rgb = mix(rgb, second.rgb * second_tint.rgb, second.a);
#elif defined(USE_MULTITEXTURE)
    rgb = mix(rgb, second.rgb, second.a);
    vec4 third = slots > 2 ? texture(image2, at) : vec4(0.0);
#ifdef COLOR_SECOND_TEXTURE
    if (third.a > 0.0) rgb = colour_masked(third);
#else
    rgb = mix(rgb, third.rgb, third.a);
#endif
#endif
    rgb = mix(rgb, overlay.rgb, clamp(overlay.a, 0.0, 1.0));

    float brightness = light * (shaded ? shade : 1.0);
#ifdef USE_EMISSIVE
    brightness = mix(1.0, brightness, texel.a);  // low alpha glows
#endif
#ifdef GLOWS
    brightness = max(brightness, texture(glow, at).g);
#endif
    rgb *= brightness;
#ifdef GLINT
    rgb += glint(at);
#endif

    rgb = clamp(rgb, 0.0, 1.0);
#if defined(ADDITIVE)
    colour = vec4(rgb, max(rgb.r, max(rgb.g, rgb.b)));
#elif defined(BLENDED)
    colour = vec4(rgb, texel.a * clamp(tint.a, 0.0, 1.0));
    if (colour.a == 0.0) discard;
#else
    colour = vec4(rgb, 1.0);
#endif
}
