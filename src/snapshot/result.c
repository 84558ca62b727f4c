/* The last result, which resolve reads and returns. Its pairs are those that touch, and are not
 * stored again. */
#include "snapshot/sections.h"

/* A manifold's byte. */
enum { POINT_COUNT = 7, BEGAN = 8, STARTS_PAIR = 16, ALL_FLAGS = 31 };

bool fc_save_result(fc_saving *s) {
    const fc_contacts *c = &s->world.pipeline->contacts;
    fc_writer *out = &s->out;
    if (c->count == 0 && c->ended_count == 0) return true;
    const uint32_t counts_and_forms = 11;
    uint64_t most = counts_and_forms + (6 + FC_DIM) * (uint64_t)c->count +
                    (2 + FC_DIM) * (uint64_t)c->point_total + 2 * (uint64_t)c->ended_count;
    if (!fc_begin_section(out, FC_SECTION_RESULT, most)) return false;
    fc_put(out, c->count);
    uint8_t *flags = fc_put_bytes(out, c->count);
    const uint32_t *a = c->body_a, *b = c->body_b;
    const uint8_t *point_count = c->point_count, *began = c->began;
    for (uint32_t i = 0, count = c->count; i < count; i++) {
        bool starts_pair = i == 0 || (a[i] != a[i - 1]) | (b[i] != b[i - 1]);
        flags[i] = (uint8_t)(point_count[i] | began[i] * BEGAN | starts_pair * STARTS_PAIR);
    }
    fc_put_column(out, c->part_a, 1, c->count);
    fc_put_column(out, c->part_b, 1, c->count);
    fc_put_column(out, c->normal, FC_DIM, c->count);
    fc_put_column(out, c->depth, 1, c->count);
    fc_put_column(out, c->impulse, 1, c->count);
    fc_put_column(out, c->time, 1, c->count);
    fc_put_column(out, c->point, FC_DIM, c->point_total);
    fc_put_column(out, c->point_depth, 1, c->point_total);
    fc_put_column(out, c->point_id, 1, c->point_total);
    fc_put(out, c->ended_count);
    fc_put_words(out, c->ended_a, c->ended_count);
    fc_put_words(out, c->ended_b, c->ended_count);
    fc_end_section(out);
    return true;
}

/* Finds each manifold's pair and first point. One more entry has the points' total. */
static void list_reported(fc_restoring *r, fc_reader *in) {
    fc_sort_item *reported = r->world.scratch->reported.items;
    const uint8_t *flags = r->result.flags;
    const fc_stored_list touching = r->touching;
    uint32_t pairs = 0, points = 0, count = r->result.count, i = 0;
    for (; i < count; i++) {
        uint32_t point_count = flags[i] & POINT_COUNT;
        pairs += (flags[i] & STARTS_PAIR) != 0;
        if (flags[i] > ALL_FLAGS || point_count > FC_MAX_POINTS || pairs - 1 >= touching.count)
            break;
        const uint32_t *pair = touching.words + 2 * (size_t)(pairs - 1);
        reported[i] = (fc_sort_item){
            fc_pair_key(pair[0] & ~FC_WAS_VACATED, pair[1] & ~FC_WAS_VACATED), points};
        points += point_count;
    }
    r->result.point_total = reported[count].value = points;
    fc_expect(in, i == count && pairs == touching.count);
}

fc_status fc_check_result(fc_restoring *r) {
    if (!fc_has_section(r, FC_SECTION_RESULT)) return FC_OK;
    fc_reader in = r->sections[FC_SECTION_RESULT];
    fc_stored_result *result = &r->result;
    uint32_t count = result->count = fc_take_word(&in);
    result->flags = fc_take_bytes(&in, count);
    if (in.is_damaged) return fc_verdict_on(r, &in);
    FC_TRY(fc_check_pair_count(r, count));
    FC_TRY(fc_room(FC_RESERVE(r->world.scratch->reported, count + 1)));
    list_reported(r, &in);
    result->part_a = fc_take_column(&in, 1, count);
    result->part_b = fc_take_column(&in, 1, count);
    result->normal = fc_take_floats(&in, FC_DIM, count, -FC_UNIT_BOUND, FC_UNIT_BOUND);
    result->depth = fc_take_floats(&in, 1, count, -FLT_MAX, FLT_MAX);
    result->impulse = fc_take_floats(&in, 1, count, -FLT_MAX, FLT_MAX);
    result->time = fc_take_floats(&in, 1, count, 0, 1);
    result->point = fc_take_floats(&in, FC_DIM, result->point_total, -FLT_MAX, FLT_MAX);
    result->point_depth = fc_take_floats(&in, 1, result->point_total, -FLT_MAX, FLT_MAX);
    result->point_id = fc_take_column(&in, 1, result->point_total);
    result->ended_count = fc_take_count(&in, 2);
    result->ended_a = fc_take(&in, result->ended_count);
    result->ended_b = fc_take(&in, result->ended_count);
    for (uint32_t i = 0; !in.is_damaged && i < result->ended_count; i++)
        fc_expect(&in,
                  result->ended_a[i] < result->ended_b[i] && result->ended_b[i] < FC_MAX_CAPACITY);
    FC_TRY(fc_verdict_on(r, &in));
    FC_TRY(fc_check_pair_count(r, result->ended_count));
    fc_pipeline *pipeline = r->world.pipeline;
    return fc_room(fc_report_reserve(&pipeline->contacts, count, result->point_total) &&
                   fc_events_reserve(&pipeline->events, &pipeline->contacts, result->ended_count));
}

void fc_apply_result(const fc_restoring *r) {
    const fc_stored_result *result = &r->result;
    const fc_sort_item *reported = r->world.scratch->reported.items;
    fc_contacts *c = &r->world.pipeline->contacts;
    c->count = result->count;
    c->point_total = result->point_total;
    c->ended_count = result->ended_count;
    uint32_t *body_a = c->body_a, *body_b = c->body_b, *point_start = c->point_start;
    uint8_t *point_count = c->point_count, *began = c->began;
    const uint8_t *flags = result->flags;
    for (uint32_t i = 0, count = result->count; i < count; i++) {
        fc_sort_item item = reported[i];
        uint32_t bits = flags[i];
        body_a[i] = (uint32_t)(item.key >> 32);
        body_b[i] = (uint32_t)item.key;
        point_start[i] = item.value;
        point_count[i] = bits & POINT_COUNT;
        began[i] = (bits & BEGAN) != 0;
    }
    fc_unpack(c->part_a, &result->part_a, 0, c->count);
    fc_unpack(c->part_b, &result->part_b, 0, c->count);
    fc_unpack(c->normal, &result->normal, 0, c->count);
    fc_unpack(c->depth, &result->depth, 0, c->count);
    fc_unpack(c->impulse, &result->impulse, 0, c->count);
    fc_unpack(c->time, &result->time, 0, c->count);
    fc_unpack(c->point, &result->point, 0, c->point_total);
    fc_unpack(c->point_depth, &result->point_depth, 0, c->point_total);
    fc_unpack(c->point_id, &result->point_id, 0, c->point_total);
    if (c->ended_count == 0) return;
    memcpy(c->ended_a, result->ended_a, c->ended_count * sizeof *c->ended_a);
    memcpy(c->ended_b, result->ended_b, c->ended_count * sizeof *c->ended_b);
}
