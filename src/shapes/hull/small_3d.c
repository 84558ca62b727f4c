#include "shapes/hull/small.h"

/* Rounding bends a face by up to this share of the farthest coordinate. */
#define ROUNDING_WARP 4e-7f

/* Directions between the normals at a sharper edge, under 12 degrees, lose too many bits. */
#define LEAST_BEND 0.1f

/* Rounding moves the tip of a sharper face, under about half a degree, too far along it. */
#define LEAST_BLUNTNESS 0.005f

/* Each step moves the inner ball away from its nearest face. Any ball will do, a large one best. */
#define CENTERING_STEPS 48

static uint32_t count_edges(uint32_t corner_count, uint32_t face_count) {
    return corner_count + face_count - 2;
}

static uint32_t count_sets(uint32_t corner_count, uint32_t face_count) {
    bool fit = face_count <= FC_SET_FACES && count_edges(corner_count, face_count) <= FC_SET_EDGES;
    return fit ? face_count + corner_count : 0;
}

uint32_t fc_small_hull_size(uint32_t corner_count, uint32_t face_count) {
    if (face_count < 4 || corner_count > FC_SMALL_HULL_CORNERS) return 0;
    return sizeof(fc_small_hull) + (face_count + 3) / 4 * sizeof(fc_face_block) +
           count_sets(corner_count, face_count) * sizeof(i4) +
           count_edges(corner_count, face_count) *
               (sizeof(fc_edge_shape) + sizeof(fc_hull_edge) + 4 * sizeof(uint16_t)) +
           face_count * sizeof(bool);
}

static float depth_below(fc_plane plane, fc_vec point) {
    return plane.offset - fc_dot(plane.normal, point);
}

/* Infinite if a face has too many corners. */
static float warp_of(const fc_hull *hull) {
    float farthest = 0, warp = 0;
    for (uint32_t f = 0; f < hull->face_count; f++) {
        if (hull->face_start[f + 1] - hull->face_start[f] > FC_SMALL_HULL_FACE_CORNERS)
            return INFINITY;
        for (uint32_t i = hull->face_start[f]; i < hull->face_start[f + 1]; i++) {
            fc_vec corner = hull->vertices[hull->face_vertices[i]];
            FC_EACH_AXIS(k) farthest = fc_maxf(farthest, fabsf(corner.raw[k]));
            warp = fc_maxf(warp, fabsf(depth_below(hull->planes[f], corner)));
        }
    }
    return warp > ROUNDING_WARP * farthest ? warp : 0;
}

static float bluntness_of(const fc_hull *hull, uint32_t face) {
    float least = 1;
    const uint32_t *loop = hull->face_vertices + hull->face_start[face];
    uint32_t count = hull->face_start[face + 1] - hull->face_start[face];
    for (uint32_t i = 0; i < count; i++) {
        fc_vec tip = hull->vertices[loop[(i + 1) % count]];
        fc_vec back = fc_sub(hull->vertices[loop[i]], tip);
        fc_vec on = fc_sub(hull->vertices[loop[(i + 2) % count]], tip);
        if (!fc_normalize(&back) || !fc_normalize(&on)) return 0;
        least = fc_minf(least, fc_length(fc_sub(on, back)) / 2);
    }
    return least;
}

static void find_slivers(fc_small_hull *small, bool *is_sliver, const fc_hull *hull) {
    small->bluntness = 1;
    for (uint32_t f = 0; f < hull->face_count; f++) {
        float bluntness = bluntness_of(hull, f);
        is_sliver[f] = bluntness < LEAST_BLUNTNESS;
        if (is_sliver[f])
            small->is_sliver = is_sliver;
        else
            small->bluntness = fc_minf(small->bluntness, bluntness);
    }
}

static void find_inner_ball(fc_small_hull *small) {
    fc_vec center = FC_VEC_ZERO;
    for (uint32_t v = 0; v < small->corner_count; v++) {
        center = fc_add_scaled(center, small->corners[v], 1.0f / (float)small->corner_count);
    }
    small->inner_radius = -INFINITY;
    for (int step = 0; step < CENTERING_STEPS; step++) {
        fc_plane nearest = small->planes[0];
        for (uint32_t f = 1; f < small->face_count; f++) {
            if (depth_below(small->planes[f], center) < depth_below(nearest, center)) {
                nearest = small->planes[f];
            }
        }
        float radius = depth_below(nearest, center);
        if (radius > small->inner_radius) {
            small->center = center;
            small->inner_radius = radius;
        }
        center = fc_add_scaled(center, nearest.normal, -radius / (float)(step + 4));
    }
}

/* The place in a corner's lists of its edge to another. */
static uint32_t entry_of(const fc_hull *hull, uint32_t from, uint32_t to) {
    uint32_t entry = hull->vertex_start[from];
    while (hull->vertex_neighbors[entry] != to) entry++;
    return entry;
}

static void list_edges(fc_hull_edge *edges, uint16_t *corner_edges, uint16_t *face_edges,
                       const fc_hull *hull) {
    uint16_t count = 0;
    for (uint32_t from = 0; from < hull->vertex_count; from++) {
        for (uint32_t i = hull->vertex_start[from]; i < hull->vertex_start[from + 1]; i++) {
            uint32_t to = hull->vertex_neighbors[i], face = hull->vertex_faces[i];
            if (to > from) {
                uint32_t back = entry_of(hull, to, from);
                edges[count] = (fc_hull_edge){(uint16_t)from, (uint16_t)to, (uint16_t)face,
                                              (uint16_t)hull->vertex_faces[back]};
                corner_edges[i] = corner_edges[back] = count++;
            }
            uint32_t side = hull->face_start[face];
            while (hull->face_vertices[side] != from) side++;
            face_edges[side] = corner_edges[i];
        }
    }
}

const fc_small_hull *fc_small_hull_make(void *memory, const fc_hull *hull) {
    float warp = warp_of(hull);
    if (warp == INFINITY) return NULL;
    fc_small_hull *small = memory;
    uint32_t block_count = (hull->face_count + 3) / 4;
    fc_face_block *blocks = (fc_face_block *)(small + 1);
    uint32_t edge_count = count_edges(hull->vertex_count, hull->face_count);
    uint32_t set_count = count_sets(hull->vertex_count, hull->face_count);
    i4 *sets = (i4 *)(blocks + block_count);
    i4 *edges_of_face = set_count ? sets : NULL;
    i4 *edges_of_corner = set_count ? sets + hull->face_count : NULL;
    fc_edge_shape *shapes = (fc_edge_shape *)(sets + set_count);
    fc_hull_edge *edges = (fc_hull_edge *)(shapes + edge_count);
    uint16_t *corner_edges = (uint16_t *)(edges + edge_count);
    uint16_t *face_edges = corner_edges + 2 * (size_t)edge_count;
    list_edges(edges, corner_edges, face_edges, hull);
    *small = (fc_small_hull){.warp = warp,
                             .corner_count = hull->vertex_count,
                             .face_count = hull->face_count,
                             .corners = hull->vertices,
                             .blocks = hull->blocks,
                             .planes = hull->planes,
                             .face_blocks = blocks,
                             .face_start = hull->face_start,
                             .face_corners = hull->face_vertices,
                             .corner_start = hull->vertex_start,
                             .corner_edges = corner_edges,
                             .face_edges = face_edges,
                             .edges = edges,
                             .edge_shapes = shapes,
                             .stretch = fc_fill(1),
                             .edges_of_face = edges_of_face,
                             .edges_of_corner = edges_of_corner};
    find_inner_ball(small);
    find_slivers(small, (bool *)(face_edges + 2 * (size_t)edge_count), hull);

    for (uint32_t f = 0; f < 4 * block_count; f++) {
        fc_plane plane = f < hull->face_count ? hull->planes[f] : (fc_plane){.offset = INFINITY};
        FC_EACH_AXIS(k) blocks[f / 4].normal.at[k][f % 4] = plane.normal.raw[k];
        blocks[f / 4].offset[f % 4] = plane.offset;
        blocks[f / 4].bend[f % 4] = 1;
    }
    for (uint32_t e = edge_count; e-- > 0;) {
        fc_hull_edge edge = edges[e];
        fc_vec from = hull->vertices[edge.from];
        shapes[e] = (fc_edge_shape){hull->planes[edge.left].normal, hull->planes[edge.right].normal,
                                    from, fc_sub(hull->vertices[edge.to], from)};
        float bend = fc_length(fc_add(shapes[e].left, shapes[e].right)) / 2;
        if (bend < LEAST_BEND) return NULL;
        for (int side = 0; side < 2; side++) {
            uint32_t f = side ? edge.right : edge.left, corner = side ? edge.to : edge.from;
            blocks[f / 4].bend[f % 4] = fc_minf(blocks[f / 4].bend[f % 4], bend);
            if (!set_count) continue;
            edges_of_face[f][e / 32] |= (int32_t)(1u << e % 32);
            edges_of_corner[corner][e / 32] |= (int32_t)(1u << e % 32);
        }
    }
    return small;
}

/* Bit k of a box's corner is set on the positive side of axis k. Face k looks down axis k, and face
 * k + 3 up it. */
static const uint32_t box_face_start[] = {0, 4, 8, 12, 16, 20, 24};
static const uint32_t box_face_corners[] = {0, 4, 6, 2, 0, 1, 5, 4, 0, 2, 3, 1,
                                            1, 3, 7, 5, 2, 6, 7, 3, 4, 5, 7, 6};
static const uint32_t box_corner_start[] = {0, 3, 6, 9, 12, 15, 18, 21, 24};
static const uint16_t box_corner_edges[] = {0, 1, 2, 0, 3, 4,  1, 5, 6,  3, 5,  7,
                                            2, 8, 9, 4, 8, 10, 6, 9, 11, 7, 10, 11};
static const fc_hull_edge box_edges[] = {{0, 1, 1, 2}, {0, 2, 2, 0}, {0, 4, 0, 1}, {1, 3, 3, 2},
                                         {1, 5, 1, 3}, {2, 3, 2, 4}, {2, 6, 4, 0}, {3, 7, 3, 4},
                                         {4, 5, 5, 1}, {4, 6, 0, 5}, {5, 7, 5, 3}, {6, 7, 4, 5}};
/* The spare one at the end lets the last `along` be read as a whole row. */
static const fc_edge_shape box_edge_shapes[12 + 1] = {
    {{{0, -1, 0}}, {{0, 0, -1}}, {{-1, -1, -1}}, {{2, 0, 0}}},
    {{{0, 0, -1}}, {{-1, 0, 0}}, {{-1, -1, -1}}, {{0, 2, 0}}},
    {{{-1, 0, 0}}, {{0, -1, 0}}, {{-1, -1, -1}}, {{0, 0, 2}}},
    {{{1, 0, 0}}, {{0, 0, -1}}, {{1, -1, -1}}, {{0, 2, 0}}},
    {{{0, -1, 0}}, {{1, 0, 0}}, {{1, -1, -1}}, {{0, 0, 2}}},
    {{{0, 0, -1}}, {{0, 1, 0}}, {{-1, 1, -1}}, {{2, 0, 0}}},
    {{{0, 1, 0}}, {{-1, 0, 0}}, {{-1, 1, -1}}, {{0, 0, 2}}},
    {{{1, 0, 0}}, {{0, 1, 0}}, {{1, 1, -1}}, {{0, 0, 2}}},
    {{{0, 0, 1}}, {{0, -1, 0}}, {{-1, -1, 1}}, {{2, 0, 0}}},
    {{{-1, 0, 0}}, {{0, 0, 1}}, {{-1, -1, 1}}, {{0, 2, 0}}},
    {{{0, 0, 1}}, {{1, 0, 0}}, {{1, -1, 1}}, {{0, 2, 0}}},
    {{{0, 1, 0}}, {{0, 0, 1}}, {{-1, 1, 1}}, {{2, 0, 0}}},
};
static const i4 box_edges_of_face[] = {{0x246}, {0x115}, {0x02b}, {0x498}, {0x8e0}, {0xf00}};
static const i4 box_edges_of_corner[] = {{0x007}, {0x019}, {0x062}, {0x0a8},
                                         {0x304}, {0x510}, {0xa40}, {0xc80}};

void fc_small_hull_of_box(fc_box_hull *box, fc_vec half) {

    box->hull = (fc_small_hull){.inner_radius = fc_minf(half.x, fc_minf(half.y, half.z)),
                                .bluntness = sqrtf(0.5f),
                                .corner_count = 8,
                                .face_count = 6,
                                .corners = box->corners,
                                .planes = box->planes,
                                .face_blocks = box->face_blocks,
                                .face_start = box_face_start,
                                .face_corners = box_face_corners,
                                .corner_start = box_corner_start,
                                .corner_edges = box_corner_edges,
                                .edges = box_edges,
                                .edge_shapes = box_edge_shapes,
                                .stretch = half,
                                .edges_of_face = box_edges_of_face,
                                .edges_of_corner = box_edges_of_corner};
    FC_UNROLL for (int v = 0; v < 8; v++) {
        FC_EACH_AXIS(k) box->corners[v].raw[k] = v >> k & 1 ? half.raw[k] : -half.raw[k];
    }
    FC_UNROLL for (int f = 0; f < 6; f++) {
        box->planes[f] = (fc_plane){.offset = half.raw[f % 3]};
        box->planes[f].normal.raw[f % 3] = f < 3 ? -1 : 1;
    }
    f4 bend = f4_splat(sqrtf(0.5f));
    box->face_blocks[0] = (fc_face_block){
        {{{-1, 0, 0, 1}, {0, -1, 0, 0}, {0, 0, -1, 0}}}, {half.x, half.y, half.z, half.x}, bend};
    box->face_blocks[1] = (fc_face_block){
        {{{0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}}}, {half.y, half.z, INFINITY, INFINITY}, bend};
}
