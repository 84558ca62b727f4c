#include "narrow/level/order.h"

#include "narrow/level/lanes.h"

/* Up to this many facets are put in order by counting, for each, those that go before it. That has
 * no branch to mispredict. A multiple of four. */
#define MOST_RANKED 24u

uint32_t fc_find_likely_face(const fc_concave *work, float *greatest_depth) {
    f4 greatest = f4_splat(-INFINITY), best_depth = greatest;
    i4 best_name = i4_splat(INT32_MAX), best_place = i4_splat(-1), place = {0, 1, 2, 3};
    FC_EACH_GROUP(group, work) {
        f4 depth = f4_select(group->state != FC_NEARBY_DONE, group->depth, f4_splat(-INFINITY));
        i4 name = (i4)fc_names_of(group);
        i4 leads = (depth > best_depth) | ((depth == best_depth) & (name < best_name));
        leads &= group->is_over_face & (group->state != FC_NEARBY_DONE);
        greatest = f4_max(greatest, depth);
        best_depth = f4_select(leads, depth, best_depth);
        best_name = i4_select(leads, name, best_name);
        best_place = i4_select(leads, place, best_place);
        place += 4;
    }
    *greatest_depth = f4_greatest(greatest)[0];
    i4 is_deepest = best_depth == f4_greatest(best_depth);
    best_name = i4_select(is_deepest, best_name, i4_splat(INT32_MAX));
    i4 least = i4_least(best_name);
    return (uint32_t)best_place[fc_lowest_bit(i4_bits(is_deepest & (best_name == least)) | 8)];
}

/* A face goes before its equals, since it is likely to cover them. */
FC_INLINE f4 sorted_depth(const fc_nearby_group *group, float tolerance) {
    return group->depth + f4_keep(group->state == FC_NEARBY_FACE, f4_splat(tolerance));
}

static fc_status sort_many(const fc_level_pair *pair) {
    fc_concave *work = pair->work;
    uint32_t count = 0, place = 0;
    FC_EACH_GROUP(group, work) {
        f4 depth = sorted_depth(group, pair->tolerance);
        u4 name = fc_names_of(group) ^ 0x80000000u; /* in the order of signed numbers */
        FC_UNROLL for (int lane = 0; lane < 4; lane++) {
            work->order.items[count] =
                (fc_sort_item){fc_depth_key(depth[lane]) | name[lane], place++};
            count += group->state[lane] != FC_NEARBY_DONE;
        }
    }
    work->order.count = count;
    return fc_sort(&work->order, &work->spare, 64) ? FC_OK : FC_OUT_OF_MEMORY;
}

fc_status fc_order_open_facets(const fc_level_pair *pair) {
    fc_concave *work = pair->work;
    if (!FC_RESERVE(work->order, 4 * (size_t)work->nearby.count + 1)) return FC_OUT_OF_MEMORY;
    float depths[MOST_RANKED + 4];
    int32_t names[MOST_RANKED + 4], places[MOST_RANKED + 4];
    uint32_t count = 0;
    i4 place = {0, 1, 2, 3};
    FC_EACH_GROUP(group, work) {
        uint32_t open = i4_bits(group->state != FC_NEARBY_DONE);
        i4_store(depths + count, i4_compress((i4)sorted_depth(group, pair->tolerance), open));
        i4_store(names + count, i4_compress((i4)fc_names_of(group), open));
        i4_store(places + count, i4_compress(place, open));
        count += fc_count_bits(open);
        if (count > MOST_RANKED) return sort_many(pair);
        place += 4;
    }
    for (uint32_t first = 0; first < count; first += 4) {
        f4 depth = f4_load(depths + first);
        i4 name = i4_load(names + first), own = i4_load(places + first), rank = i4_splat(0);
        for (uint32_t i = 0; i < count; i++) {
            i4 ties_before = (names[i] < name) | ((names[i] == name) & (places[i] < own));
            rank -= (depths[i] > depth) | (~(depths[i] < depth) & ties_before);
        }
        /* Spare lanes write past the end. */
        rank =
            i4_select((i4){0, 1, 2, 3} < (int32_t)(count - first), rank, i4_splat((int32_t)count));
        FC_UNROLL for (int lane = 0; lane < 4; lane++) {
            work->order.items[rank[lane]].value = (uint32_t)own[lane];
        }
    }
    work->order.count = count;
    return FC_OK;
}
