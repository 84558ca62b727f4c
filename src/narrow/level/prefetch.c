/* A large mesh is not in the cache, and one walk of its tree waits for memory at every level.
 * Walking it for many bodies at once, before any is tested, lets those waits overlap. It changes no
 * result.
 */
#include "base/cache.h"
#include "narrow/level/concave.h"
#include "shapes/level/parts.h"

/* A mesh with fewer blocks than this, a megabyte's worth, stays in the cache. */
#define LEAST_BLOCKS 6000u

/* What this many bodies touch fits in the cache. So do this many blocks. */
#define MOST_BODIES 128u
#define MOST_BLOCKS 4096u

typedef struct fetching {
    const fc_facet_block *blocks;
    uint32_t count;
} fetching;

static bool fetch_blocks(void *context, const uint32_t *bodies, const uint32_t *items,
                         uint32_t count) {
    fetching *fetch = context;
    (void)bodies;
    for (uint32_t i = 0; i < count; i++) {
        const char *block = (const char *)(fetch->blocks + items[i]);
        FC_UNROLL for (size_t at = 0; at < sizeof *fetch->blocks; at += FC_CACHE_LINE) {
            fc_prefetch(block + at);
        }
        fc_prefetch(block + sizeof *fetch->blocks - 1);
    }
    fetch->count += count;
    return fetch->count < MOST_BLOCKS;
}

static fc_aabb in_frame_of(const fc_body *level, const fc_mat *unturn, const fc_aabb *box) {
    fc_vec center = fc_mat_apply(*unturn, fc_sub(fc_aabb_center(box), level->position));
    fc_vec half = fc_aabb_half(box), extent = FC_VEC_ZERO;
    FC_EACH_AXIS(j) FC_EACH_AXIS(k) extent.raw[k] += fabsf(unturn->raw[j][k]) * half.raw[j];
    return fc_aabb_around(fc_scale(center, 1 / level->scale), fc_scale(extent, 1 / level->scale));
}

void fc_concave_prefetch(const fc_body *bodies, const fc_aabb *bounds, const fc_pair *pairs,
                         uint32_t count) {
    if (count < 2) return;
    const fc_body *level = bodies + pairs[0].b;
    const fc_parts *parts = level->shape->parts;
    if (!parts->blocks || parts->count < LEAST_BLOCKS) return;
    fc_mat unturn = fc_mat_transpose(fc_rot_matrix(level->rotation));
    fc_aabb boxes[MOST_BODIES];
    uint32_t box_count = 0;
    for (uint32_t i = 0; i < fc_minu(count, MOST_BODIES); i++) {
        if (pairs[i].b != pairs[0].b) continue;
        boxes[box_count] = in_frame_of(level, &unturn, bounds + pairs[i].a);
        box_count += fc_vec_is_coordinate(boxes[box_count].min) &&
                     fc_vec_is_coordinate(boxes[box_count].max);
    }
    fc_bvh_query(&parts->tree, boxes, NULL, box_count, fetch_blocks, &(fetching){parts->blocks, 0});
}
