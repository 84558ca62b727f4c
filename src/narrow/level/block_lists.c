/* One walk of a mesh's tree waits for each node before it knows the next, and for memory too if the
 * mesh is large. Walking it for many bodies at once lets those waits overlap. The lists hold more
 * than each body needs, and change no result. */
#include <float.h>

#include "base/cache.h"
#include "narrow/level/concave.h"
#include "shapes/level/parts.h"

/* Fewer bodies than this on one level are quicker alone. */
#define LEAST_BODIES 4u

/* More blocks than this would not stay in the cache, and each body then walks for itself. */
#define MOST_BLOCKS 16384u

/* Turning a box into the level's frame in float32 is off by a few steps of its coordinates. */
#define BOX_ROUNDING (16 * FLT_EPSILON)

typedef struct listing {
    fc_pair_list *hits; /* a body of the run, and a block */
    fc_block_list *lists;
} listing;

static bool note_hits(void *context, const uint32_t *bodies, const uint32_t *blocks,
                      uint32_t count) {
    const listing *of = context;
    fc_pair_list *hits = of->hits;
    if (hits->count + count > MOST_BLOCKS) return false;
    for (uint32_t i = 0; i < count; i++) {
        hits->items[hits->count + i] = (fc_pair){bodies[i], blocks[i]};
        of->lists[bodies[i]].count++;
    }
    hits->count += count;
    return true;
}

static fc_aabb in_frame_of(const fc_body *level, const fc_mat *unturn, const fc_aabb *box,
                           float margin) {
    fc_vec offset = fc_sub(fc_aabb_center(box), level->position), half = fc_aabb_half(box);
    float rounding = BOX_ROUNDING * (fc_length(box->max) + fc_length(offset) + fc_length(half));
    fc_vec center = fc_mat_apply(*unturn, offset), extent = fc_fill(margin + rounding);
    FC_EACH_AXIS(j) FC_EACH_AXIS(k) extent.raw[k] += fabsf(unturn->raw[j][k]) * half.raw[j];
    fc_aabb own =
        fc_aabb_around(fc_scale(center, 1 / level->scale), fc_scale(extent, 1 / level->scale));
    return fc_vec_is_coordinate(own.min) && fc_vec_is_coordinate(own.max) ? own : fc_aabb_empty();
}

fc_status fc_list_blocks(fc_concave *work, fc_block_list *lists, const fc_body *level,
                         const fc_aabb *boxes, const float *margins, uint32_t count) {
    const fc_parts *parts = level->shape->parts;
    for (uint32_t i = 0; i < count; i++) lists[i] = (fc_block_list){fc_aabb_empty(), NULL, 0};
    if (!parts->blocks || count < LEAST_BODIES) return FC_OK;
    if (!FC_RESERVE(work->hits, MOST_BLOCKS) || !FC_RESERVE(work->listed, MOST_BLOCKS))
        return FC_OUT_OF_MEMORY;
    fc_mat unturn = fc_mat_transpose(fc_rot_matrix(level->rotation));
    fc_aabb own[FC_MOST_LISTS];
    for (uint32_t i = 0; i < count; i++)
        own[i] = in_frame_of(level, &unturn, boxes + i, margins[i]);
    work->hits.count = 0;
    if (!fc_bvh_query(&parts->tree, own, NULL, count, note_hits, &(listing){&work->hits, lists}))
        return FC_OK;

    uint32_t *next = work->listed.items;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t room = lists[i].count;
        lists[i] = (fc_block_list){own[i], next, 0};
        next += room;
    }
    for (const fc_pair *hit = work->hits.items; hit < work->hits.items + work->hits.count; hit++) {
        lists[hit->a].items[lists[hit->a].count++] = hit->b;
        const char *block = (const char *)(parts->blocks + hit->b);
        FC_UNROLL for (size_t at = 0; at < sizeof *parts->blocks; at += FC_CACHE_LINE) {
            fc_prefetch(block + at);
        }
        fc_prefetch(block + sizeof *parts->blocks - 1);
    }
    return FC_OK;
}
