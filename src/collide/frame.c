#include "collide/frame.h"

#include "collide/report.h"

bool fc_frame_widen(fc_world *world, uint32_t slot, const fc_aabb *box) {
    fc_aabb *bounds = world->scene.bounds + slot;
    if (!FC_PUSH(world->frame.widened, (fc_saved_bounds){*bounds, slot})) return false;
    *bounds = fc_aabb_union(bounds, box);
    return true;
}

void fc_frame_restore_bounds(fc_world *world) {
    fc_frame *frame = &world->frame;
    while (frame->widened.count > 0) {
        const fc_saved_bounds *saved = frame->widened.items + --frame->widened.count;
        world->scene.bounds[saved->slot] = saved->box;
    }
}

static bool may_reuse(const fc_world *world) {
    return world->frame.moment && !world->narrow.general;
}

fc_status fc_frame_find_pairs(fc_world *world) {
    fc_frame *frame = &world->frame;
    fc_scene *scene = &world->scene;
    if (may_reuse(world) && scene->last_change <= frame->moment && frame->widened.count == 0) {
        frame->candidates.count = 0; /* every manifold is kept, and there can be no new one */
        return FC_OK;
    }
    fc_status status =
        fc_broad_find_pairs(&world->broad, scene, world->max_pairs, &frame->candidates);
    fc_frame_restore_bounds(world);
    if (status == FC_OK) world->stats.candidates = frame->candidates.count;
    return status;
}

/* Looking for still pairs pays once an eighth of the movers can have kept their poses. */
static bool has_still_movers(const fc_scene *scene, const fc_frame *frame) {
    uint32_t movers = scene->role_count[FC_ROLE_MOVING];
    return scene->placements - frame->placements < movers - movers / 8;
}

/* A pair whose bodies are both bit for bit as they were keeps its manifolds, and is not tested. */
static void keep_still_pairs(fc_frame *frame, const uint64_t *stamp) {
    uint64_t moment = frame->moment;
    fc_manifold *manifolds = frame->manifolds.items;
    uint32_t kept = frame->parked;
    for (uint32_t i = kept; i < frame->manifolds.count; i++) {
        if (stamp[manifolds[i].a] > moment || stamp[manifolds[i].b] > moment) continue;
        if (kept != i) manifolds[kept] = manifolds[i];
        kept++;
    }
    frame->manifolds.count = kept;

    fc_pair *pairs = frame->candidates.items;
    uint32_t changed = 0;
    for (uint32_t i = 0; i < frame->candidates.count; i++) {
        fc_pair pair = pairs[i];
        pairs[changed] = pair;
        changed += (stamp[pair.a] > moment) | (stamp[pair.b] > moment);
    }
    frame->candidates.count = changed;
}

/* A sensor reports overlap alone: no gap within the margin, and no geometry. */
static void strip_sensors(fc_manifold_list *manifolds, uint32_t first, const uint32_t *flags) {
    uint32_t kept = first;
    for (uint32_t i = first; i < manifolds->count; i++) {
        fc_manifold *manifold = manifolds->items + i;
        if ((flags[manifold->a] | flags[manifold->b]) & FC_SENSOR) {
            if (manifold->depth < 0) continue;
            manifold->normal = FC_VEC_ZERO;
            manifold->depth = 0;
            manifold->point_count = 0;
        }
        if (kept != i) manifolds->items[kept] = *manifold;
        kept++;
    }
    manifolds->count = kept;
}

fc_status fc_frame_find_manifolds(fc_world *world) {
    fc_frame *frame = &world->frame;
    fc_scene *scene = &world->scene;
    if (world->broad.parked.marks.count || (may_reuse(world) && has_still_movers(scene, frame))) {
        keep_still_pairs(frame, scene->stamp);
    } else {
        frame->manifolds.count = 0;
    }
    frame->moment = 0;
    uint32_t kept = frame->manifolds.count;
    fc_narrow_input input = {scene->bodies,
                             scene->kind,
                             fc_count_bits(scene->kinds_seen) == 1,
                             frame->candidates.items,
                             frame->candidates.count,
                             world->max_pairs};
    fc_prefetch_all(scene->bodies, scene->end * sizeof(fc_body), 2 * (size_t)input.count);
    FC_TRY(fc_narrow_run(&world->narrow, &input, &frame->manifolds));
    if (scene->flags_seen & FC_SENSOR) strip_sensors(&frame->manifolds, kept, scene->columns.flags);
    frame->moment = fc_scene_tick(scene);
    frame->placements = scene->placements;
    return FC_OK;
}

fc_status fc_frame_sort(fc_world *world) {
    fc_frame *frame = &world->frame;
    uint32_t first = frame->parked, count = frame->manifolds.count - first;
    if (!FC_RESERVE(frame->order, count)) return FC_OUT_OF_MEMORY;
    const fc_manifold *manifolds = frame->manifolds.items;
    fc_sort_item *items = frame->order.items;
    uint32_t bits = fc_bits_below(world->scene.end);
    uint32_t points = 0;
    for (uint32_t i = 0; i < count; i++) {
        items[i] = (fc_sort_item){
            fc_short_pair_key(manifolds[first + i].a, manifolds[first + i].b, bits), first + i};
        points += manifolds[first + i].point_count;
    }
    frame->order.count = count;
    bool ready = fc_sort(&frame->order, &frame->spare, 2 * bits) &&
                 fc_axis_cache_reserve(&world->narrow.axes) &&
                 fc_report_reserve(world, count, points);
    return ready ? FC_OK : FC_OUT_OF_MEMORY;
}

void fc_frame_free(fc_frame *frame) {
    fc_free(frame->widened.items);
    fc_free(frame->candidates.items);
    fc_free(frame->manifolds.items);
    fc_free(frame->order.items);
    fc_free(frame->spare.items);
}
