#version 330 core
// Resizes a texture, taking a mean of the 4 x 4 texels around each point.

uniform sampler2D source;
uniform float offset;  // texels; 1 weighs them equally, and 0.75 as 1, 3, 3, 1
uniform bool keeps_alpha;
in vec2 fraction;
out vec4 pixel;

void main() {
    vec2 a = offset / vec2(textureSize(source, 0)), b = vec2(a.x, -a.y);
    pixel = 0.25 * (textureLod(source, fraction + a, 0.0) + textureLod(source, fraction - a, 0.0)
        + textureLod(source, fraction + b, 0.0) + textureLod(source, fraction - b, 0.0));
    pixel.a *= float(keeps_alpha);
}
