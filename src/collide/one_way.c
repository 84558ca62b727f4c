#include "collide/one_way.h"

#include "shapes/level/one_way.h"

/* How far the body has come since the last frame, where that is known. */
static fc_vec travel_of(const fc_one_way_input *input, uint32_t slot) {
    const fc_scene *scene = input->scene;
    if (scene->role[slot] != FC_ROLE_MOVING) return FC_VEC_ZERO;
    if (input->velocity) {
        fc_vec travel = fc_scale(fc_vec_load(input->velocity + (size_t)FC_DIM * slot), input->dt);
        return fc_vec_is_coordinate(travel) ? travel : FC_VEC_ZERO;
    }
    const fc_sweep_start *start = scene->sweep_starts + slot;
    bool is_swept = (scene->columns.flags[slot] & FC_FAST) && start->frame == scene->frame &&
                    !isnan(start->from.x);
    return is_swept ? fc_sub(scene->bodies[slot].position, start->from) : FC_VEC_ZERO;
}

/* Whether its verdicts are those of a body that was removed, or is somewhere else now. */
static bool has_no_past(const fc_one_way_input *input, uint32_t slot) {
    const fc_sweep_start *start = input->scene->sweep_starts + slot;
    return input->vacated[slot] || (start->frame == input->scene->frame && isnan(start->from.x));
}

FC_INLINE bool has_changed(const fc_one_way_input *input, uint32_t a, uint32_t b) {
    return fc_pair_cache_is_stale(input->cache, input->scene, input->margins, a) ||
           fc_pair_cache_is_stale(input->cache, input->scene, input->margins, b);
}

/* Goes through the old verdicts before a pair, and keeps those whose bodies have not changed. */
static bool keep_until(fc_one_way_stage *stage, const fc_one_way_input *input, uint32_t *cursor,
                       uint64_t key) {
    for (; *cursor < stage->verdicts.count; ++*cursor) {
        fc_verdict verdict = stage->verdicts.items[*cursor];
        if (fc_pair_key(verdict.a, verdict.b) >= key) break;
        if (!has_changed(input, verdict.a, verdict.b) && !FC_PUSH(stage->next, verdict))
            return false;
    }
    return true;
}

/* Appends the verdicts of one candidate, and those that are kept before it. */
static fc_status judge_pair(fc_one_way_stage *stage, const fc_one_way_input *input,
                            uint32_t *cursor, fc_pair pair, uint32_t *first) {
    uint64_t key = fc_pair_key(pair.a, pair.b);
    if (!keep_until(stage, input, cursor, key)) return FC_OUT_OF_MEMORY;
    uint32_t old = *cursor;
    *first = stage->next.count;
    if (!keep_until(stage, input, cursor, key + 1)) return FC_OUT_OF_MEMORY;
    if (!has_changed(input, pair.a, pair.b)) return FC_OK;
    const uint32_t *flags = input->scene->columns.flags;
    fc_one_way_pair heard = {input->scene->bodies,
                             pair.a,
                             pair.b,
                             fc_pair_margin(input->margins, pair),
                             fc_sub(travel_of(input, pair.b), travel_of(input, pair.a)),
                             .max_pairs = input->max_pairs,
                             .has_sensor = (flags[pair.a] | flags[pair.b]) & FC_SENSOR};
    if (*cursor > old && !has_no_past(input, pair.a) && !has_no_past(input, pair.b))
        heard.before = (fc_verdicts){stage->verdicts.items + old, *cursor - old, false};
    return fc_judge_pair(&stage->judge, &heard, &stage->next);
}

static bool has_solid(const fc_verdict_list *verdicts, uint32_t first) {
    while (first < verdicts->count && verdicts->items[first].kind == FC_PASSING) first++;
    return first < verdicts->count;
}

fc_status fc_one_way_judge(fc_one_way_stage *stage, const fc_one_way_input *input,
                           fc_pair_list *candidates) {
    const fc_body *bodies = input->scene->bodies;
    uint32_t bits = fc_bits_below(input->scene->end), cursor = 0, kept = 0;
    stage->pairs.count = stage->next.count = 0;
    for (uint32_t i = 0; i < candidates->count; i++) {
        fc_pair pair = candidates->items[i];
        if ((bodies[pair.a].shape->has_one_way || bodies[pair.b].shape->has_one_way) &&
            !FC_PUSH(stage->pairs, (fc_sort_item){fc_short_pair_key(pair.a, pair.b, bits), i}))
            return FC_OUT_OF_MEMORY;
    }
    if (!fc_sort(&stage->pairs, &stage->spare, 2 * bits)) return FC_OUT_OF_MEMORY;
    for (uint32_t i = 0, first; i < stage->pairs.count; i++) {
        fc_pair *pair = candidates->items + stage->pairs.items[i].value;
        FC_TRY(judge_pair(stage, input, &cursor, *pair, &first));
        /* The narrow phase sorts out the parts of the other pairs. */
        if ((fc_is_one_way(bodies[pair->a].shape) || fc_is_one_way(bodies[pair->b].shape)) &&
            !has_solid(&stage->next, first))
            pair->a = FC_NONE;
    }
    for (uint32_t i = 0; i < candidates->count; i++) {
        candidates->items[kept] = candidates->items[i];
        kept += candidates->items[i].a != FC_NONE;
    }
    candidates->count = kept;
    return keep_until(stage, input, &cursor, UINT64_MAX) ? FC_OK : FC_OUT_OF_MEMORY;
}

void fc_one_way_free(fc_one_way_stage *stage) {
    FC_FREE_ALL(stage->verdicts.items, stage->next.items, stage->pairs.items, stage->spare.items);
    fc_judge_free(&stage->judge);
}
