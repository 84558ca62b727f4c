#include "broad/broad.h"

#include "bodies/static_tree.h"

static const fc_broad_method *method_of(const fc_broad *broad) {
    return fc_broad_method_of(broad->def.type);
}

static fc_broad_input input_of(const fc_broad *broad, const fc_scene *scene,
                               const fc_aabb *bounds) {
    return (fc_broad_input){bounds, scene->active, scene->active_count, &broad->def};
}

/* The reference for the others, so it leans on no tree and keeps nothing. */
static bool search_by_brute_force(const fc_scene *scene, fc_pair_sink *sink) {
    const fc_aabb *bounds = sink->bounds;
    uint32_t end = scene->end;
    bool any_static = scene->role_count[FC_ROLE_SETTLED] || scene->role_count[FC_ROLE_LOOSE];
    for (uint32_t a = 0; a < end; a++) {
        if (scene->role[a] != FC_ROLE_MOVING) continue;
        fc_aabb box = bounds[a];
        for (uint32_t b = any_static ? 0 : a; b < end; b++) {
            if (!fc_aabb_overlaps(&box, &bounds[b]) || !fc_takes_part(scene, b)) continue;
            bool seen_from_b = b <= a && scene->role[b] == FC_ROLE_MOVING;
            if (!seen_from_b && !fc_sink_add(sink, a, b)) return false;
        }
    }
    return true;
}

/* The method gets the bodies that are not frozen, which also look for the others in their tree. */
static bool search_active(fc_broad *broad, const fc_frozen_bodies *frozen, fc_pair_sink *sink) {
    const fc_scene *scene = sink->scene;
    fc_broad_input input = input_of(broad, scene, sink->bounds);
    if (frozen->slot_end) {
        if (!FC_RESERVE(broad->unfrozen, scene->active_count)) return false;
        input.slots = broad->unfrozen.items;
        input.count = 0;
        for (uint32_t i = 0; i < scene->active_count; i++) {
            uint32_t slot = scene->active[i];
            if (slot >= frozen->slot_end || !frozen->is_frozen[slot])
                broad->unfrozen.items[input.count++] = slot;
        }
        if (!fc_bvh_query(frozen->tree, input.bounds, input.slots, input.count, fc_sink_take, sink))
            return false;
    }
    return method_of(broad)->find_pairs(broad->method_cache, &input, sink);
}

static bool search_by_method(fc_broad *broad, const fc_broad_search *search, fc_pair_sink *sink) {
    if (!broad->method_cache)
        broad->method_cache = fc_alloc_zeroed(1, method_of(broad)->cache_size);
    if (!broad->method_cache) return false;
    fc_scene_settle(search->scene, search->scene->role_count[FC_ROLE_LOOSE]);
    return search_active(broad, &search->frozen, sink) &&
           fc_static_pairs_find(&broad->statics, sink);
}

fc_status fc_broad_find_pairs(fc_broad *broad, const fc_broad_search *search, fc_pair_list *pairs) {
    fc_pair_sink sink = {.scene = search->scene,
                         .bounds = search->bounds,
                         .pairs = pairs,
                         .max_pairs = search->max_pairs};
    pairs->count = 0;
    bool searched = broad->def.type == FC_BROAD_BRUTE ? search_by_brute_force(search->scene, &sink)
                                                      : search_by_method(broad, search, &sink);
    if (searched && fc_sink_flush(&sink)) return FC_OK;
    return sink.status == FC_OK ? FC_OUT_OF_MEMORY : sink.status;
}

bool fc_broad_list_cells(const fc_broad *broad, const fc_scene *scene, fc_aabb_list *cells) {
    fc_broad_input input = input_of(broad, scene, scene->bounds);
    return !broad->method_cache || method_of(broad)->list_cells(broad->method_cache, &input, cells);
}

void fc_broad_free(fc_broad *broad) {
    if (broad->method_cache) method_of(broad)->release(broad->method_cache);
    fc_static_pairs_free(&broad->statics);
    FC_FREE_ALL(broad->method_cache, broad->unfrozen.items);
    *broad = (fc_broad){.def = broad->def};
}
