#version 330 core
// Colours an ensemble's sums. Each is of the light, and of it times the members' positions in the
// ensemble and their squares, which give the mean and the variance of those positions at a pixel.

uniform sampler2D sums;
uniform sampler2D haze;  // the sums of many rods, at a lower resolution
uniform bool has_haze;
uniform sampler2D gradient;
uniform vec3 hottest;    // the colour that the densest light tends to
uniform bool is_on_dark;
uniform bool is_linear;  // whether to give linear light, for the cinema look
out vec4 pixel;

void main() {
    vec3 sum = texelFetch(sums, ivec2(gl_FragCoord.xy), 0).rgb;
    if (has_haze) sum += textureLod(haze, gl_FragCoord.xy / vec2(textureSize(sums, 0)), 0.0).rgb;
    float light = sum.x;
    vec2 means = sum.yz / max(light, 1e-20);
    // Opacity nears 1 slowly, as bunched members give a thousand times the light of scattered ones.
    float opacity = light / (light + 0.6);
    // Where members from all along the gradient meet, their mean colour would say nothing. There,
    // the colour shows how dense they are. Evenly mixed members have a variance of 1/12.
    float mixing = smoothstep(0.002, 0.04, means.y - means.x * means.x);
    vec3 color = textureLod(gradient, vec2(mix(means.x, opacity, mixing), 0.5), 0.0).rgb;
    if (is_on_dark) color *= 0.95 / max(max(color.r, color.g), max(color.b, 1e-3));
    float heat = light / (light + 60.0);
    if (is_linear) {
        pixel = vec4(color * color * (is_on_dark ? opacity * (1.6 + 9.0 * heat) : 1.0), opacity);
    } else {
        // A thin veil of colour would look grey, so it is given a purer colour and more weight.
        float thin = mixing * (1.0 - opacity);
        color = mix(color, color * color, thin);
        opacity = mix(opacity, sqrt(opacity), 0.7 * mixing);
        pixel = vec4(mix(color, hottest, 0.6 * heat), opacity);
    }
}
