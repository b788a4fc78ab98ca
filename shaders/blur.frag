#version 330 core
// Resizes a texture, taking the mean of four points at the corners of a square around each pixel.

uniform sampler2D source;
uniform vec2 corner;  // one of them, in texels
uniform vec4 weight;  // of the colour and the alpha
in vec2 fraction;
out vec4 pixel;

void main() {
    vec2 size = vec2(textureSize(source, 0)), a = corner / size, b = vec2(-corner.y, corner.x) / size;
    pixel = textureLod(source, fraction + a, 0.0) + textureLod(source, fraction - a, 0.0)
        + textureLod(source, fraction + b, 0.0) + textureLod(source, fraction - b, 0.0);
    pixel *= 0.25 * weight;
}
