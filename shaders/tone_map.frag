#version 330 core
// Turns linear light and its bloom into colours for the screen, with premultiplied alpha.

uniform sampler2D source;
uniform sampler2D bloom;
uniform float strength;  // of the bloom
uniform float threshold;
in vec2 fraction;
out vec4 pixel;

float largest(vec3 color) {
    return max(max(color.r, color.g), color.b);
}

// Bayer's 4 x 4 matrix, from -0.5 to 0.5. A pattern that holds still costs a video few bits.
float dither(ivec2 at) {
    int mixed = at.x ^ at.y;
    int rank = (mixed & 1) << 3 | (at.y & 1) << 2 | (mixed & 2) | (at.y & 2) >> 1;
    return (float(rank) - 7.5) / 16.0;
}

void main() {
    vec4 direct = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    // They add in quadrature, so that the bloom does not wash out a wide bright area.
    vec3 glow = max(textureLod(bloom, fraction, 0.0).rgb - threshold, 0.0);
    glow *= strength * largest(glow) / (largest(glow) + 5.0 * threshold);  // so that it has no rim
    vec3 light = sqrt(direct.rgb * direct.rgb + glow * glow);
    // The curve keeps a colour's hue, until the colour is so bright that it burns out to white.
    float peak = largest(light), burn = peak * peak / (peak * peak + 60.0);
    light = mix(light, vec3(peak), burn) * inversesqrt(0.6 + peak * peak);
    vec3 color = light * inversesqrt(light + 0.01);  // a square root, but straight near black
    float alpha = max(min(direct.a, 1.0), largest(color));
    pixel = vec4(color + min(color, 1.0 / 255.0) * dither(ivec2(gl_FragCoord.xy)), alpha);
}
