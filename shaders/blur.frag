#version 330 core
// Resizes a texture, taking the mean of the 4 x 4 texels around each point.

uniform sampler2D source;
in vec2 fraction;
out vec4 pixel;

void main() {
    vec2 a = 1.0 / vec2(textureSize(source, 0)), b = vec2(a.x, -a.y);
    pixel = 0.25 * (textureLod(source, fraction + a, 0.0) + textureLod(source, fraction - a, 0.0)
        + textureLod(source, fraction + b, 0.0) + textureLod(source, fraction - b, 0.0));
}
