#include "broad/broad.h"

#include "bodies/static_tree.h"
#include "broad/method.h"

static const fc_broad_method *method_of(const fc_broad *broad) {
    switch (broad->def.type) {
    case FC_BROAD_BVH: return fc_bvh_method();
    case FC_BROAD_GRID: return fc_grid_method();
    case FC_BROAD_ORTHTREE: return fc_orthtree_method();
    case FC_BROAD_KMEANS: return fc_kmeans_method();
    case FC_BROAD_DBSCAN: return fc_dbscan_method();
    default: return fc_auto_method();
    }
}

static fc_broad_input input_of(const fc_broad *broad, const fc_scene *scene) {
    return (fc_broad_input){scene->bounds, scene->active, scene->active_count, &broad->def};
}

/* The reference for the others, so it leans on no tree and keeps nothing. */
static bool search_by_brute_force(const fc_scene *scene, fc_pair_sink *sink) {
    const fc_aabb *bounds = scene->bounds;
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

/* The method gets the bodies that are not parked, which then look for the others in their tree. */
static bool search_active(fc_broad *broad, const fc_scene *scene, fc_pair_sink *sink) {
    fc_parked *parked = &broad->parked;
    fc_broad_input input = input_of(broad, scene);
    if (parked->marks.count) {
        if (!FC_RESERVE(parked->slots, scene->active_count)) return false;
        input.slots = parked->slots.items;
        input.count = 0;
        for (uint32_t i = 0; i < scene->active_count; i++) {
            if (!fc_is_parked(parked, scene->active[i]))
                parked->slots.items[input.count++] = scene->active[i];
        }
        if (!fc_bvh_query(&parked->tree, input.bounds, input.slots, input.count, fc_sink_take,
                          sink))
            return false;
    }
    return method_of(broad)->find_pairs(broad->state, &input, sink);
}

static bool search_by_method(fc_broad *broad, fc_scene *scene, fc_pair_sink *sink) {
    if (!broad->state) broad->state = fc_alloc_zeroed(1, method_of(broad)->state_size);
    if (!broad->state) return false;
    fc_scene_settle(scene, scene->role_count[FC_ROLE_LOOSE]);
    return search_active(broad, scene, sink) && fc_static_pairs_find(&broad->statics, sink);
}

fc_status fc_broad_find_pairs(fc_broad *broad, fc_scene *scene, uint32_t max_pairs,
                              fc_pair_list *pairs) {
    fc_pair_sink sink = {.scene = scene, .pairs = pairs, .max_pairs = max_pairs};
    pairs->count = 0;
    bool searched = broad->def.type == FC_BROAD_BRUTE ? search_by_brute_force(scene, &sink)
                                                      : search_by_method(broad, scene, &sink);
    if (searched && fc_sink_flush(&sink)) return FC_OK;
    return sink.status == FC_OK ? FC_OUT_OF_MEMORY : sink.status;
}

bool fc_broad_list_cells(const fc_broad *broad, const fc_scene *scene, fc_aabb_list *cells) {
    fc_broad_input input = input_of(broad, scene);
    return !broad->state || method_of(broad)->list_cells(broad->state, &input, cells);
}

void fc_broad_free(fc_broad *broad) {
    if (broad->state) method_of(broad)->release(broad->state);
    fc_free(broad->state);
    broad->state = NULL;
    fc_static_pairs_free(&broad->statics);
}
