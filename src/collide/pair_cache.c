#include "collide/pair_cache.h"

#include "shapes/kind.h"

/* A copy of what fc_pair_cache_is_stale reads, which stays in registers through a loop. */
typedef struct staleness {
    const uint64_t *stamp;
    uint64_t tick;
    fc_margins now, before;
} staleness;

FC_INLINE bool has_stale_body(const staleness *s, uint32_t a, uint32_t b, bool uniform) {
    bool changed = (s->stamp[a] > s->tick) | (s->stamp[b] > s->tick);
    if (uniform || changed) return changed;
    return fc_body_margin(&s->now, a) != fc_body_margin(&s->before, a) ||
           fc_body_margin(&s->now, b) != fc_body_margin(&s->before, b);
}

FC_INLINE void keep_current(fc_manifold_list *list, uint32_t trusted, fc_pair_list *candidates,
                            staleness s, bool uniform) {
    fc_manifold *manifolds = list->items;
    uint32_t kept = trusted;
    for (uint32_t i = kept, count = list->count; i < count; i++) {
        if (has_stale_body(&s, manifolds[i].a, manifolds[i].b, uniform)) continue;
        if (kept != i) manifolds[kept] = manifolds[i];
        kept++;
    }
    list->count = kept;

    fc_pair *pairs = candidates->items;
    uint32_t stale = 0;
    for (uint32_t i = 0, count = candidates->count; i < count; i++) {
        fc_pair pair = pairs[i];
        pairs[stale] = pair;
        stale += has_stale_body(&s, pair.a, pair.b, uniform);
    }
    candidates->count = stale;
}

/* Whether this frame or the last has a margin for each body. */
static bool has_margins(const fc_pair_cache *cache, const fc_margins *margins) {
    return margins->by_slot || cache->margins.count;
}

/* Looking for still pairs pays once one moving body in this many is still. */
#define STILL_SHARE 8u

/* Whether to look for pairs to keep. Every pair has a body that is not static, so the answer lies
 * with those. A convex pair that a kernel settled with no axis would come out of a second test with
 * the same bits, so only for such pairs is it a matter of speed alone. */
static bool should_keep(const fc_pair_cache *cache, const fc_scene *scene,
                        const fc_margins *margins) {
    bool is_repeatable =
        !has_margins(cache, margins) && !(scene->kinds_seen >> FC_KIND_CONCAVE & 1);
    uint32_t too_few = is_repeatable ? scene->role_count[FC_ROLE_MOVING] / STILL_SHARE : 0,
             still = 0;
    const uint64_t *stamp = scene->stamp, tick = cache->tick;
    const uint32_t *slot = scene->active, *end = slot + scene->active_count;
    for (; slot < end; slot++) {
        if (stamp[*slot] > tick || scene->role[*slot] != FC_ROLE_MOVING) continue;
        if (++still > too_few || stamp[*slot] <= cache->last_axis_tick) return true;
    }
    return false;
}

bool fc_pair_cache_keep_current(fc_pair_cache *cache, const fc_scene *scene,
                                const fc_margins *margins, uint32_t trusted,
                                fc_pair_list *candidates) {
    FC_ASSERT(trusted <= cache->manifolds.count && (cache->tick || !trusted));
    if (has_margins(cache, margins) && !FC_RESERVE(cache->margins, scene->end)) return false;
    if (!cache->tick || !(trusted || should_keep(cache, scene, margins))) {
        cache->manifolds.count = 0;
        cache->tick = 0; /* in case the frame fails */
        return true;
    }
    fc_margins before = {margins->uniform, cache->margins.count ? cache->margins.items : NULL};
    staleness s = {scene->stamp, cache->tick, *margins, before};
    if (has_margins(cache, margins)) {
        keep_current(&cache->manifolds, trusted, candidates, s, false);
    } else {
        keep_current(&cache->manifolds, trusted, candidates, s, true);
    }
    return true;
}

void fc_pair_cache_mark_current(fc_pair_cache *cache, fc_scene *scene, const fc_margins *margins,
                                bool found_axes) {
    uint32_t count = margins->by_slot ? scene->end : 0;
    if (count) memcpy(cache->margins.items, margins->by_slot, count * sizeof(float));
    cache->margins.count = count;
    cache->tick = fc_scene_tick(scene);
    if (found_axes) cache->last_axis_tick = cache->tick;
}

void fc_pair_cache_abandon(fc_pair_cache *cache, const fc_scene *scene, const fc_margins *margins,
                           uint32_t kept) {
    cache->manifolds.count = kept;
    if (!has_margins(cache, margins)) return;
    /* The next frame may bring back the old margins, and NaN equals none. */
    for (uint32_t slot = 0; slot < scene->end; slot++) {
        bool is_stale = fc_pair_cache_is_stale(cache, scene, margins, slot);
        cache->margins.items[slot] = is_stale ? NAN : fc_body_margin(margins, slot);
    }
    cache->margins.count = scene->end;
}

void fc_pair_cache_forget(fc_pair_cache *cache) {
    cache->tick = 0;
    fc_axis_cache_clear(&cache->axes);
}

void fc_pair_cache_free(fc_pair_cache *cache) {
    FC_FREE_ALL(cache->manifolds.items, cache->axes.entries.items, cache->axes.table.items,
                cache->margins.items);
}
