#include "narrow/level/merge.h"

#include "narrow/level/level.h"
#include "narrow/level/reduce.h"

/* Manifolds within 3.6 degrees of a deeper one join it. */
#define MERGE_COSINE 0.998f

/* One manifold keeps the points that span the most, but on uneven ground it may be others that bear
 * the load, and a body would rock between the two sets. So a solver gets one more manifold from the
 * points within each of these many tolerances of touching. */
#define TOUCHING_BAND 1.0f
#define NEARLY_TOUCHING_BAND 16.0f

/* Points this many tolerances apart hold a body alike. */
#define SAME_POINT 4.0f

/* Two bands and the manifold that they follow. */
#define MOST_FOUND 3

FC_INLINE fc_manifold *next_found(fc_concave *work, fc_vec normal, uint32_t part) {
    fc_manifold *manifold = work->found.items + work->found.count;
    manifold->normal = normal;
    manifold->part_a = part;
    return manifold;
}

fc_status fc_add_found(fc_concave *work, fc_vec normal, uint32_t part, float tolerance) {
    if (!FC_RESERVE(work->found, work->found.count + MOST_FOUND)) return FC_OUT_OF_MEMORY;
    fc_manifold *first = next_found(work, normal, part);
    work->found.count++;
    fc_manifold_start(first, work->points.items);
    if (work->points.count == 1) return FC_OK;
    if (!fc_open_points(work)) return FC_OUT_OF_MEMORY;
    fc_reduce_points(first, work, -INFINITY, tolerance);
    if (!work->with_details || first->point_count == work->points.count) return FC_OK;

    const float bands[] = {TOUCHING_BAND, NEARLY_TOUCHING_BAND}, top = fc_minf(first->depth, 0);
    for (size_t i = 0; i < sizeof bands / sizeof *bands; i++) {
        fc_close_points(work, work->found.items + work->found.count - 1, SAME_POINT * tolerance);
        work->found.count += fc_reduce_points(next_found(work, normal, part), work,
                                              top - bands[i] * tolerance, tolerance);
    }
    return FC_OK;
}

/* Chains to the manifold at this place of the order all later ones that are nearly parallel to it,
 * and takes those out of the order. */
static void chain_parallel(fc_concave *work, uint32_t place) {
    uint32_t last = work->order.items[place].value, kept = place + 1;
    fc_vec normal = work->found.items[last].normal;
    for (uint32_t i = kept; i < work->order.count; i++) {
        uint32_t other = work->order.items[i].value;
        if (fc_dot(work->found.items[other].normal, normal) < MERGE_COSINE) {
            work->order.items[kept++] = work->order.items[i];
        } else {
            last = work->next_merged.items[last] = other;
        }
    }
    work->next_merged.items[last] = FC_NONE;
    work->order.count = kept;
}

FC_INLINE fc_manifold *append(fc_manifold_list *manifolds, const fc_manifold *manifold) {
    fc_manifold *to = manifolds->items + manifolds->count++;
    FC_UNROLL for (size_t k = 0; k < sizeof *manifold / sizeof(f4); k++) {
        f4_store((f4 *)to + k, f4_load((const f4 *)manifold + k));
    }
    return to;
}

static fc_status append_merged(fc_concave *work, uint32_t leader, float tolerance,
                               fc_manifold_list *manifolds) {
    const uint32_t *next = work->next_merged.items;
    fc_manifold *merged = append(manifolds, work->found.items + leader);
    if (next[leader] == FC_NONE) return FC_OK;
    work->points.count = 0;
    for (uint32_t i = leader; i != FC_NONE; i = next[i]) {
        const fc_manifold *member = work->found.items + i;
        if (!FC_RESERVE(work->points, work->points.count + FC_MAX_POINTS)) return FC_OUT_OF_MEMORY;
        for (uint32_t k = 0; k < member->point_count; k++) {
            work->points.items[work->points.count++] = member->points[k];
        }
        if (work->with_details) append(manifolds, member)->part_a |= FC_DETAIL_BIT;
    }
    if (!fc_open_points(work)) return FC_OUT_OF_MEMORY;
    fc_reduce_points(merged, work, -INFINITY, tolerance);
    return FC_OK;
}

fc_status fc_merge_found(fc_concave *work, float tolerance, fc_manifold_list *manifolds) {
    uint32_t count = work->found.count;
    if (!FC_RESERVE(*manifolds, manifolds->count + 2 * (size_t)count)) return FC_OUT_OF_MEMORY;
    if (count == 1) {
        append(manifolds, work->found.items);
        return FC_OK;
    }
    if (!FC_RESERVE(work->order, count) || !FC_RESERVE(work->next_merged, count))
        return FC_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        work->order.items[i] = (fc_sort_item){fc_depth_key(work->found.items[i].depth), i};
    }
    work->order.count = count;
    if (!fc_sort(&work->order, &work->spare, 64)) return FC_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < work->order.count; i++) {
        chain_parallel(work, i);
        const fc_manifold *leader = work->found.items + work->order.items[i].value;
        work->order.items[i].key = (uint64_t)leader->part_a << 32 | leader->part_b;
    }
    if (!fc_sort(&work->order, &work->spare, 64)) return FC_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < work->order.count; i++) {
        FC_TRY(append_merged(work, work->order.items[i].value, tolerance, manifolds));
    }
    return FC_OK;
}
