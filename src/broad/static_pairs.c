#include "broad/static_pairs.h"

enum {
    /* Past this, fat boxes are dropped for a while: they bound memory by nothing else, since they
     * hold pairs that do not overlap or that layers rule out. */
    MAX_NEIGHBOURS_PER_BODY = 32,
    SPARE_NEIGHBOURS = 4096,
    FRAMES_BEFORE_RETRY = 63
};

/* A fat box is larger on each side by this share of the body's longest side. */
#define FAT_SHARE 0.2f

/* It also reaches ahead, the way that the body has gone since the last one, by at most this. */
#define LEAD_SHARE 0.75f

static fc_aabb fatten(const fc_aabb *box, const fc_aabb *old) {
    f4 low = fc_aabb_low(box), high = fc_aabb_high(box), zero = f4_splat(0);
    f4 size = f4_greatest(high - low), most = size * LEAD_SHARE;
    f4 moved = (low + high) - (fc_aabb_low(old) + fc_aabb_high(old));
    f4 lead = f4_max(-most, f4_min(most, moved)); /* these skip the NaN that an empty box gives */
    fc_aabb fat;
    fc_aabb_store(&fat, low - size * FAT_SHARE + f4_min(lead, zero),
                  high + size * FAT_SHARE + f4_max(lead, zero));
    return fat;
}

/* Gives a new fat box to each moving body that has left its own, and lists them in kept->searches.
 */
static void renew_fat_boxes(fc_static_pairs *kept, const fc_scene *scene, const fc_aabb *bounds) {
    fc_aabb *fat = kept->fat.items;
    const uint32_t *active = scene->active;
    uint32_t *searches = kept->searches.items, count = scene->active_count, escaped = 0;
    uint8_t *renewed = kept->renewed.items;
    for (uint32_t place = kept->fat.count; place < count; place++) fat[place] = fc_aabb_empty();
    kept->fat.count = count;
    for (uint32_t place = 0; place < count; place++) {
        searches[escaped] = place;
        escaped += !fc_aabb_contains(&fat[place], &bounds[active[place]]);
    }
    memset(renewed, 0, count);
    kept->searches.count = 0;
    for (uint32_t i = 0; i < escaped; i++) {
        uint32_t place = searches[i];
        if (scene->role[active[place]] != FC_ROLE_MOVING) continue;
        fat[place] = fatten(&bounds[active[place]], &fat[place]);
        renewed[place] = 1;
        searches[kept->searches.count++] = place;
    }
}

static void forget_renewed(fc_static_pairs *kept, uint32_t places_before) {
    uint8_t *renewed = kept->renewed.items;
    for (uint32_t place = kept->fat.count; place < places_before; place++) renewed[place] = 1;
    if (kept->neighbours.count == 0) return;
    fc_neighbour *out = kept->neighbours.items;
    for (const fc_neighbour *at = out, *end = at + kept->neighbours.count; at < end; at++) {
        fc_neighbour neighbour = *at;
        *out = neighbour;
        out += !renewed[neighbour.place];
    }
    kept->neighbours.count = (uint32_t)(out - kept->neighbours.items);
}

static bool remember(void *context, const uint32_t *places, const uint32_t *slots, uint32_t count) {
    fc_static_pairs *kept = context;
    uint32_t total = kept->found.count + count;
    if (kept->neighbours.count + total >
            MAX_NEIGHBOURS_PER_BODY * kept->fat.count + SPARE_NEIGHBOURS ||
        !FC_RESERVE(kept->found, total))
        return false;
    fc_sort_item *out = kept->found.items + kept->found.count;
    for (uint32_t i = 0; i < count; i++) out[i] = (fc_sort_item){places[i], slots[i]};
    kept->found.count = total;
    return true;
}

/* Merges from the back, in place. */
static bool merge_found(fc_static_pairs *kept) {
    uint32_t old = kept->neighbours.count, added = kept->found.count;
    if (!FC_RESERVE(kept->neighbours, old + added) ||
        !fc_sort(&kept->found, &kept->spare, fc_bits_below(kept->fat.count)))
        return false;
    kept->neighbours.count = old + added;
    fc_neighbour *list = kept->neighbours.items;
    for (; added > 0; added--) {
        fc_sort_item last = kept->found.items[added - 1];
        for (; old > 0 && list[old - 1].place > last.key; old--)
            list[old + added - 1] = list[old - 1];
        list[old + added - 1] = (fc_neighbour){(uint32_t)last.key, last.value};
    }
    return true;
}

/* False if there are too many neighbours, or no memory for them. */
static bool update(fc_static_pairs *kept, const fc_scene *scene, const fc_aabb *bounds) {
    uint32_t count = scene->active_count, places_before = kept->fat.count;
    if (!FC_RESERVE(kept->fat, count) || !FC_RESERVE(kept->renewed, count) ||
        !FC_RESERVE(kept->searches, count))
        return false;
    renew_fat_boxes(kept, scene, bounds);
    if (kept->searches.count > 0 || count < places_before) forget_renewed(kept, places_before);
    kept->found.count = 0;
    return fc_bvh_query(&scene->static_tree, kept->fat.items, kept->searches.items,
                        kept->searches.count, remember, kept) &&
           merge_found(kept);
}

/* Passes on the pairs whose static is still settled. `sink` is an fc_pair_sink. */
static bool take_settled(void *sink, const uint32_t *a, const uint32_t *b, uint32_t count) {
    const uint8_t *role = ((fc_pair_sink *)sink)->scene->role;
    for (uint32_t i = 0; i < count; i++)
        if (role[b[i]] == FC_ROLE_SETTLED && !fc_sink_add(sink, a[i], b[i])) return false;
    return true;
}

static bool report_neighbours(const fc_static_pairs *kept, fc_pair_sink *sink) {
    const uint32_t *active = sink->scene->active;
    const uint8_t *role = sink->scene->role;
    fc_sink_fetch_bounds(sink, kept->neighbours.count);
    for (uint32_t first = 0; first < kept->neighbours.count; first += FC_SINK_BATCH) {
        const fc_neighbour *at = kept->neighbours.items + first;
        const fc_neighbour *end = at + fc_minu(kept->neighbours.count - first, FC_SINK_BATCH);
        uint32_t count = 0;
        for (; at < end; at++) {
            uint32_t slot = at->slot;
            sink->a[count] = active[at->place];
            sink->b[count] = slot;
            count += role[slot] == FC_ROLE_SETTLED;
        }
        if (!fc_sink_take(sink, sink->a, sink->b, count)) return false;
    }
    return true;
}

bool fc_static_pairs_find(fc_static_pairs *kept, fc_pair_sink *sink) {
    const fc_scene *scene = sink->scene;
    if (!scene->role_count[FC_ROLE_SETTLED] || !scene->role_count[FC_ROLE_MOVING]) return true;
    if (!fc_sink_flush(sink)) return false;
    sink->test_bounds = true;

    if (kept->tree_version != scene->static_version) {
        kept->tree_version = scene->static_version;
        kept->fat.count = kept->neighbours.count = 0;
    }
    if (kept->frames_to_wait == 0) {
        if (update(kept, scene, sink->bounds)) return report_neighbours(kept, sink);
        kept->fat.count = kept->neighbours.count = 0;
        kept->frames_to_wait = FRAMES_BEFORE_RETRY;
    }
    kept->frames_to_wait--;
    return fc_bvh_query(&scene->static_tree, sink->bounds, scene->active, scene->active_count,
                        take_settled, sink);
}

void fc_static_pairs_free(fc_static_pairs *kept) {
    FC_FREE_ALL(kept->fat.items, kept->renewed.items, kept->searches.items, kept->found.items,
                kept->spare.items, kept->neighbours.items);
    *kept = (fc_static_pairs){0};
}
