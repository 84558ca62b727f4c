/* What the narrow phase found last, kept so that a pair which has not changed is not tested again.
 */
#pragma once

#include "bodies/scene.h"
#include "narrow/axis_cache.h"
#include "narrow/manifold.h"
#include "narrow/margins.h"

/* State, for all its name: a pair that is tested again starts from another axis, and may then
 * differ in its last bits. All zeros at first. */
typedef struct fc_pair_cache {
    fc_manifold_list manifolds; /* in no order, but those of one pair together and sorted by part */
    fc_axis_cache axes;
    fc_float_list margins; /* by slot, as the manifolds were found; empty if they were uniform */
    uint64_t tick;         /* of the scene's clock, when they were found; 0 if none may be kept */

    /* Cache: no pair has been searched from an axis since this tick. Too late a one costs time. */
    uint64_t last_axis_tick;
} fc_pair_cache;

/* Whether the body, or its margin, is no longer what the manifolds were found with. */
FC_INLINE bool fc_pair_cache_is_stale(const fc_pair_cache *cache, const fc_scene *scene,
                                      const fc_margins *margins, uint32_t slot) {
    if (scene->stamp[slot] > cache->tick) return true;
    float before = cache->margins.count ? cache->margins.items[slot] : margins->uniform;
    return fc_body_margin(margins, slot) != before;
}

/* True only if no body is stale. */
FC_INLINE bool fc_pair_cache_is_current(const fc_pair_cache *cache, const fc_scene *scene,
                                        const fc_margins *margins) {
    return cache->tick && scene->last_change <= cache->tick && !cache->margins.count &&
           !margins->by_slot;
}

/* Drops the manifolds that have a stale body, and the candidates that have none. The first
 * `trusted` manifolds are kept unchecked. False, with nothing changed, when memory ran out. */
bool fc_pair_cache_keep_current(fc_pair_cache *cache, const fc_scene *scene,
                                const fc_margins *margins, uint32_t trusted,
                                fc_pair_list *candidates);

/* One of these follows. Either the candidates' manifolds have been appended, so that all hold for
 * the scene as it is; or that failed, and the stale bodies stay so for whichever frame is next. */
void fc_pair_cache_mark_current(fc_pair_cache *cache, fc_scene *scene, const fc_margins *margins,
                                bool found_axes);
void fc_pair_cache_abandon(fc_pair_cache *cache, const fc_scene *scene, const fc_margins *margins,
                           uint32_t kept);

/* Every pair is then tested as if it were new. */
void fc_pair_cache_forget(fc_pair_cache *cache);

void fc_pair_cache_free(fc_pair_cache *cache);
