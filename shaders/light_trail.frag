#version 330 core
// A trail in the cinema look, as light that is added to what is there.

uniform sampler2D gradient;
uniform vec2 places;  // in the gradient, at the tail and at the bob
uniform float light;
in float across;
in float half_width;
in float age;
out vec4 pixel;

void main() {
    // It is brightest along its middle. A sharp edge to so bright a line would look jagged.
    float edge = min(abs(across) / (half_width + 1.0), 1.0);
    float cover = pow(1.0 - edge * edge, 3.0) * 2.0 * half_width / (half_width + 1.0);
    float fade = (1.0 - age) * (1.0 - age);
    vec3 color = texture(gradient, vec2(mix(places.y, places.x, age), 0.5)).rgb;
    pixel = cover * fade * vec4(light * color * color, min(light, 1.0));
}
