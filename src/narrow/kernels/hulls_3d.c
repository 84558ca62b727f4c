/* A hull or a box against a hull. Pairs whose bounding balls overlap try one axis, four at a time:
 * last frame's, or else the line between their inner balls. That parts most of those that are
 * apart, and for the rest it bounds the search. Those are searched and clipped one by one. */
#include "narrow/kernels/hulls.h"

#include "narrow/kernels/hull_pair.h"
#include "narrow/kernels/lanes.h"

/* A corner's index rides in the low bits of its reach, so that one maximum finds both. That may
 * change the reach by this share of itself. */
#define INDEX_BITS (FC_SMALL_HULL_CORNERS - 1)
#define INDEX_ERROR (FC_SMALL_HULL_CORNERS * 0x1p-22f)

/* One body of each of four pairs. Its vectors are in its own frame, and scaled. */
typedef struct wside {
    const fc_small_hull *hulls[4]; /* null for boxes */
    f4 scale;
    wmat turn;
    wvec center, corner;
} wside;

FC_INLINE void gather_hulls(wside *side, const fc_body *bodies, const uint32_t slots[4]) {
    const fc_small_hull **hulls = side->hulls;
    f4 scale = {0};
    FC_UNROLL for (int lane = 0; lane < 4; lane++) {
        hulls[lane] = bodies[slots[lane]].shape->hull->small;
        scale[lane] = bodies[slots[lane]].scale;
    }
    side->scale = scale;
    side->center = wvec_scale(wvec_gather(hulls[0], hulls[1], hulls[2], hulls[3]), scale);
}

/* Sets each hull's corner to its farthest along its lane's direction. Returns that reach, rounded
 * up. */
static f4 find_corners(wside *side, const wvec *directions) {
    f4 best[4];
    for (uint32_t lane = 0; lane < 4; lane++) {
        const fc_small_hull *hull = side->hulls[lane];
        const wvec *block = hull->blocks, *end = block + (hull->corner_count + 3) / 4;
        wvec direction = wvec_splat(wvec_lane(directions, lane));
        i4 index = {0, 1, 2, 3};
        f4 farthest = f4_splat(-INFINITY);
        for (; block < end; block += 4) {
            f4 reach[4];
            FC_UNROLL for (int k = 0; k < 4; k++, index += 4) {
                reach[k] = (f4)(((i4)wvec_dot(block[k], direction) | INDEX_BITS) ^ index);
            }
            farthest =
                f4_max(farthest, f4_max(f4_max(reach[0], reach[1]), f4_max(reach[2], reach[3])));
        }
        best[lane] = farthest;
    }
    f4_transpose(best);
    f4 reach = f4_max(f4_max(best[0], best[1]), f4_max(best[2], best[3]));
    i4 index = ~(i4)reach & INDEX_BITS;
    const fc_vec *corners[4];
    FC_UNROLL for (int lane = 0; lane < 4; lane++) {
        const fc_small_hull *hull = side->hulls[lane];
        corners[lane] = hull->corners + fc_minu((uint32_t)index[lane], hull->corner_count - 1);
    }
    side->corner =
        wvec_scale(wvec_gather(corners[0], corners[1], corners[2], corners[3]), side->scale);
    return (reach + INDEX_ERROR * f4_abs(reach)) * side->scale;
}

/* Fills both sides, and returns at least the overlap along `tried`, which is first made the line
 * between their centers where it is zero. A box's inner ball is the one nearest to the hull's. */
FC_INLINE f4 try_axis(wside *a, wside *b, wvec *tried, const fc_body *bodies, const wpair *w,
                      bool a_is_box) {
    const fc_pair *p = w->pairs;
    gather_hulls(b, bodies, (uint32_t[]){p[0].b, p[1].b, p[2].b, p[3].b});
    wvec axis = wmat_unapply(a->turn, wvec_add(w->offset, wmat_apply(b->turn, b->center)));
    wvec half = w->a.half;
    if (a_is_box) {
        f4 radius = f4_min(half.at[0], f4_min(half.at[1], half.at[2]));
        a->center = wvec_clamp(axis, wvec_sub(half, (wvec){{radius, radius, radius}}));
    } else {
        gather_hulls(a, bodies, (uint32_t[]){p[0].a, p[1].a, p[2].a, p[3].a});
    }
    axis = wvec_select(wvec_dot(*tried, *tried) > 0, wmat_unapply(a->turn, *tried),
                       wvec_sub(axis, a->center));
    axis.at[0] = f4_select(wvec_dot(axis, axis) > FC_LEAST_LENGTH2, axis.at[0], f4_splat(1));
    axis = wvec_scale(axis, 1 / f4_sqrt(wvec_dot(axis, axis)));
    wvec in_world = wmat_apply(a->turn, axis), in_b = wmat_unapply(b->turn, wvec_negate(in_world));
    *tried = in_world;

    f4 overlap = find_corners(b, &in_b) - wvec_dot(w->offset, in_world);
    if (!a_is_box) return overlap + find_corners(a, &axis);
    FC_EACH_AXIS(k) a->corner.at[k] = f4_flip(half.at[k], f4_sign(axis.at[k]));
    return overlap + wvec_dot(a->corner, axis);
}

/* `offset` runs from the position of `to` to that of `from`. */
FC_INLINE void move_parts(wside *from, const wside *to, wvec offset) {
    from->center = wmat_unapply(to->turn, wvec_add(offset, wmat_apply(from->turn, from->center)));
    from->corner = wmat_unapply(to->turn, wvec_add(offset, wmat_apply(from->turn, from->corner)));
}

/* Each side's vectors have been moved to the other's frame. */
static void collide(fc_pair_batch *batch, const wpair *w, const wside sides[2], uint32_t lane,
                    float bound, fc_vec *found) {
    fc_pair pair = w->pairs[lane];
    const fc_body *a = batch->bodies + pair.a;
    fc_posed_hull hulls[2];
    fc_hull_parts parts[2];
    FC_UNROLL for (int i = 0; i < 2; i++) {
        hulls[i].hull = sides[i].hulls[lane];
        hulls[i].scale = sides[i].scale[lane];
        hulls[i].position = i ? wvec_row(&w->offset, lane) : f4_splat(0);
        FC_EACH_AXIS(k) hulls[i].axes[k] = wvec_row(sides[i].turn.column + k, lane);
        parts[i] =
            (fc_hull_parts){wvec_lane(&sides[i].center, lane), wvec_lane(&sides[i].corner, lane)};
    }
    fc_box_hull box;
    if (!hulls[0].hull) {
        fc_small_hull_of_box(&box, a->half);
        hulls[0].hull = &box.hull;
        hulls[0].scale = 1;
    }

    fc_hull_axis axis;
    float margin = w->margin[lane], tolerance = w->tolerance[lane];
    fc_verdict verdict = fc_find_hull_axis(&axis, hulls, parts, bound, margin, tolerance);
    if (verdict != FC_IN_DOUBT) *found = row_vec(axis.normal);
    if (verdict == FC_APART) return;
    fc_manifold *manifold = batch->manifolds;
    if (verdict == FC_IN_DOUBT || !fc_clip_hulls(manifold, hulls, &axis, margin, tolerance)) {
        *batch->deferred++ = pair;
        return;
    }
    for (uint32_t i = 0; i < manifold->point_count; i++) {
        manifold->points[i].position = fc_add(manifold->points[i].position, a->position);
    }
    fc_manifold_name(manifold, pair.a, pair.b);
    batch->manifolds += manifold->depth >= -margin;
}

/* Rounding in a reach and in a distance is far below this share of either. */
#define BALL_PADDING 1.0001f

/* Keeps the pairs whose balls about their positions are within the margin, padded as a batch is. */
static uint32_t keep_near(fc_pair *near, const fc_pair_batch *batch) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        const fc_pair *pair = batch->pairs + i;
        const fc_body *a = batch->bodies + pair->a, *b = batch->bodies + pair->b;
        float reach = a->shape->reach * a->scale + b->shape->reach * b->scale +
                      fc_pair_margin(&batch->margins, *pair);
        near[count] = *pair;
        count += fc_length2(fc_sub(b->position, a->position)) <= BALL_PADDING * reach * reach;
    }
    for (uint32_t i = count; i % 4; i++) near[i] = near[count - 1];
    return count;
}

void fc_collide_hulls(fc_pair_batch *batch) {
    bool a_is_box = batch->bodies[batch->pairs->a].shape->type == FC_BOX;
    fc_pair pairs[FC_MAX_BATCH] = {0};
    uint32_t count = keep_near(pairs, batch);
    fc_axis_entry *entries = fc_axis_cache_recall(batch->axes, batch->found_axes, pairs, count);
    wside sides[2] = {0};
    for (uint32_t i = 0; i < count; i += 4) {
        wpair w;
        wmat turns[2];
        fc_load_pairs(&w, turns, batch, pairs + i, count - i);
        sides[0].turn = turns[0];
        sides[1].turn = turns[1];
        fc_axis_entry *entry = entries + i;
        wvec tried = wvec_gather(&entry[0].axis, &entry[1].axis, &entry[2].axis, &entry[3].axis);
        f4 bound = try_axis(sides, sides + 1, &tried, batch->bodies, &w, a_is_box);
        uint32_t lanes = i4_bits(bound >= -w.margin) & w.live;
        FC_UNROLL for (uint32_t lane = 0; lane < 4; lane++) entry[lane].axis =
            wvec_lane(&tried, lane);
        if (!lanes) continue;
        move_parts(sides, sides + 1, wvec_negate(w.offset));
        move_parts(sides + 1, sides, w.offset);
        for (; lanes; lanes &= lanes - 1) {
            uint32_t lane = fc_lowest_bit(lanes);
            collide(batch, &w, sides, lane, bound[lane], &entry[lane].axis);
        }
    }
}
