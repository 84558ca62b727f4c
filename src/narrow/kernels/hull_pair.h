/* What the 3D kernels of small hulls share. Hull against hull has two steps, finding the axis
 * and clipping along it, and both work in world axes about A's position. */
#pragma once

#include "narrow/kernels/hulls.h"
#include "shapes/hull/small.h"

typedef enum fc_verdict { FC_APART, FC_TOUCHING, FC_IN_DOUBT } fc_verdict;

/* A small hull with its pose. Single vectors are rows: x, y, z and a lane of no meaning. */
typedef struct fc_posed_hull {
    const fc_small_hull *hull;
    float scale;
    f4 position;
    f4 axes[3];
} fc_posed_hull;

/* The axis of least overlap, and the features that give it. */
typedef struct fc_hull_axis {
    f4 normal; /* from A to B */
    float overlap;
    uint32_t owner;    /* 0 for a face of A, 1 for one of B, or FC_HULL_EDGES */
    uint32_t index[2]; /* the owner's face, or an edge of each */
} fc_hull_axis;

#define FC_HULL_EDGES 2

/* Two points of one hull in the frame of the other: the center of its inner ball, and a corner. */
typedef struct fc_hull_parts {
    fc_vec center, corner;
} fc_hull_parts;

/* `bound` is at least the overlap along some axis. The nearer that is to the least, and the farther
 * each part's corner reaches along it, the quicker the search. */
fc_verdict fc_find_hull_axis(fc_hull_axis *axis, const fc_posed_hull hulls[2],
                             const fc_hull_parts parts[2], float bound, float margin,
                             float tolerance);

/* How deep two parts of another shape lie under four faces: its inner ball's center, and a corner
 * or any other point. */
typedef struct fc_face_depths {
    f4 ball_center, corner;
} fc_face_depths;

/* The last is repeated three times, so that the list can be read in fours. */
typedef struct fc_edge_list {
    uint32_t count;
    uint16_t items[FC_SMALL_HULL_EDGES + 4];
} fc_edge_list;

/* A bit for each face. Only the words that the hull has faces for are set. */
typedef struct fc_face_set {
    uint64_t words[FC_SMALL_HULL_FACES / 64];
} fc_face_set;

void fc_list_edges_of(fc_edge_list *list, const fc_small_hull *hull, const fc_face_set *faces);

/* Lists the edges that each part could overlap by less than `limit`. `radius` is the ball's. */
void fc_list_hopeful_edges(fc_edge_list *list, const fc_small_hull *hull,
                           const fc_face_depths *depths, float radius, float limit);

/* Sets the manifold's normal, depth and points. False if no point of both surfaces is found at the
 * axis's depth: then a gap is wider than the axis shows, or rounding has misled the search. */
bool fc_clip_hulls(fc_manifold *manifold, const fc_posed_hull hulls[2], const fc_hull_axis *axis,
                   float margin, float tolerance);

FC_INLINE wvec row_splat(f4 row) {
    return (wvec){{F4_SHUFFLE(row, row, 0, 0, 0, 0), F4_SHUFFLE(row, row, 1, 1, 1, 1),
                   F4_SHUFFLE(row, row, 2, 2, 2, 2)}};
}

FC_INLINE f4 wvec_row(const wvec *v, uint32_t lane) {
    return (f4){v->at[0][lane], v->at[1][lane], v->at[2][lane], 0};
}

FC_INLINE float row_dot(f4 a, f4 b) {
    f4 product = a * b;
    return product[0] + product[1] + product[2];
}

FC_INLINE fc_vec row_vec(f4 row) { return (fc_vec){{row[0], row[1], row[2]}}; }

FC_INLINE f4 posed_turn(const fc_posed_hull *posed, f4 local) {
    wvec v = row_splat(local);
    return posed->axes[0] * v.at[0] + posed->axes[1] * v.at[1] + posed->axes[2] * v.at[2];
}

FC_INLINE f4 posed_unturn(const fc_posed_hull *posed, f4 world) {
    f4 products[4] = {posed->axes[0] * world, posed->axes[1] * world, posed->axes[2] * world};
    f4_transpose(products);
    return products[0] + products[1] + products[2];
}

FC_INLINE f4 posed_point(const fc_posed_hull *posed, const fc_vec *local) {
    return posed->position + posed_turn(posed, f4_load(local) * posed->scale);
}

FC_INLINE f4 posed_normal(const fc_posed_hull *posed, uint32_t face) {
    return posed_turn(posed, f4_load(posed->hull->planes + face));
}

FC_INLINE wmat posed_matrix(const fc_posed_hull *posed) {
    wmat turn;
    FC_EACH_AXIS(j) FC_EACH_AXIS(k) turn.column[j].at[k] = f4_splat(posed->axes[j][k]);
    return turn;
}

FC_INLINE wvec wvec_gather(const void *a, const void *b, const void *c, const void *d) {
    f4 columns[4];
    f4_gather(columns, a, b, c, d);
    return (wvec){{columns[0], columns[1], columns[2]}};
}

/* Takes four faces into a set. Call it for each block, from the last down, with one `word` that
 * starts as 0. The word is stored every time, which is quicker than to ask whether it is full. */
FC_INLINE void add_face_block(fc_face_set *set, uint64_t *word, uint32_t block, i4 faces) {
    set->words[block / 16] = *word = *word << 4 | i4_bits(faces);
}

/* The first lane that holds the least value. */
FC_INLINE uint32_t f4_least_lane(f4 a) { return fc_lowest_bit(i4_bits(a == f4_least(a)) | 8); }

typedef struct fc_choice {
    float value;
    uint32_t index;
} fc_choice;

/* The greatest of all four lanes. */
FC_INLINE fc_choice wchoice_best(wchoice best) {
    uint32_t lane = f4_least_lane(-best.value);
    return (fc_choice){best.value[lane], (uint32_t)best.index[lane]};
}

/* Each lane's farthest corner along a direction of the hull's own frame, and its unscaled reach. */
FC_INLINE wchoice farthest_corners(const wvec *blocks, uint32_t corner_count, wvec direction) {
    wchoice best = wchoice_none();
    i4 index = {0, 1, 2, 3};
    for (uint32_t i = 0; 4 * i < corner_count; i++, index += 4) {
        best = wchoice_offer(best, wvec_dot(blocks[i], direction), index);
    }
    return best;
}

/* How far a hull reaches along a direction of its own frame, unscaled, in four parts. */
FC_INLINE f4 small_hull_reach(const fc_small_hull *hull, wvec direction) {
    f4 best = f4_splat(-INFINITY);
    const wvec *block = hull->blocks, *end = block + (hull->corner_count + 3) / 4;
    do {
        best = f4_max(best,
                      f4_max(f4_max(wvec_dot(block[0], direction), wvec_dot(block[1], direction)),
                             f4_max(wvec_dot(block[2], direction), wvec_dot(block[3], direction))));
        block += 4;
    } while (block < end);
    return best;
}

typedef struct wedge_shape {
    wvec left, right, from, along;
} wedge_shape;

FC_INLINE wedge_shape gather_edge_shapes(const fc_small_hull *hull, const uint16_t edges[4]) {
    const float *lanes[4];
    FC_UNROLL for (int i = 0; i < 4; i++) lanes[i] = (const float *)(hull->edge_shapes + edges[i]);
    f4 f[12];
    FC_UNROLL for (int k = 0; k < 12; k += 4) {
        f4_gather(f + k, lanes[0] + k, lanes[1] + k, lanes[2] + k, lanes[3] + k);
    }
    return (wedge_shape){
        {{f[0], f[1], f[2]}}, {{f[3], f[4], f[5]}}, {{f[6], f[7], f[8]}}, {{f[9], f[10], f[11]}}};
}
