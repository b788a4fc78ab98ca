// Finds the joints of the pendulum in a cell of a grid.

uniform sampler2D poses;  // the members' rows of joints, one after another, in lines of 2^shift
uniform int shift;
uniform int row_texels;
uniform ivec2 shape;      // columns and rows of cells
uniform int members;      // in the ensemble's buffers
uniform int skipped;      // 1 if the first cell holds the scene's own pendulum, and otherwise 0

// Return a cell's row in the poses, or -1 if it is empty. This inverts sampling_order().
int row_of(ivec2 cell) {
    int member = cell.y * shape.x + cell.x - skipped;
    int bits = int(log2(float(max(member & -member, 1))) + 1.5);
    int row = member == 0 ? 0 : ((members - 1) >> bits) + 1 + (member >> bits);
    return member < 0 ? members : member < members ? row : -1;
}

vec2 joint(int row, int number) {
    ivec2 texel = ivec2((row & ((1 << shift) - 1)) * row_texels + number, row >> shift);
    return texelFetch(poses, texel, 0).xy;
}
