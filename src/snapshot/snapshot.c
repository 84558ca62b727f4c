/* The header, and the sections in their order. */
#include "base/checksum.h"
#include "bodies/load.h"
#include "snapshot/sections.h"

static bool save_hashed_sections(fc_saving *s) {
    fc_index_list *words = s->out.words;
    if (!FC_RESERVE(*words, FC_HEADER_WORDS)) return false;
    words->count = FC_HEADER_WORDS;
    return fc_survey_bodies(s) && fc_save_settings(s) && fc_save_bodies(s) && fc_save_shapes(s) &&
           fc_save_edits(s) && fc_save_disabled(s) && fc_save_touching(s) && fc_save_verdicts(s) &&
           fc_save_sweeps(s) && fc_save_characters(s) && fc_save_sleep(s) && fc_save_past(s) &&
           fc_save_result(s) && fc_save_manifolds(s) && fc_save_axes(s) && fc_save_forces(s) &&
           fc_save_drift(s);
}

static fc_saving start_saving(const fc_snapshot_context *context, const fc_live_columns *c) {
    fc_saving s = {
        .world = *context,
        .out = {&context->scratch->words, NULL},
        .live = {{c->position, c->rotation, c->scale, c->shape, c->layer, c->mask, c->flags,
                  c->velocity, c->angular_velocity, c->inverse_mass, c->restitution, c->friction,
                  c->linear_damping, c->angular_damping, c->gravity_scale}},
        .own = fc_table_of(fc_rows_at(context->scene, 0)),
        .slot_count = context->scene->end};
    for (int k = 0; k < FC_MOTION_COLUMNS; k++)
        s.own.columns[FC_BODY_COLUMNS + k] = context->motion->columns[k];
    for (int k = 0; k < FC_ALL_COLUMNS; k++) {
        if (!s.live.columns[k]) s.live.columns[k] = s.own.columns[k];
    }
    return s;
}

static uint64_t checksum_of(const uint32_t *words, uint32_t count) {
    return fc_checksum_of(words + FC_HEADER_SIZE, count - FC_HEADER_SIZE);
}

fc_status fc_snapshot_save(const fc_snapshot_context *context, const fc_live_columns *columns,
                           fc_snapshot *snapshot) {
    fc_saving s = start_saving(context, columns);
    if (!save_hashed_sections(&s) || !fc_save_seen(&s) || !fc_save_parking(&s))
        return FC_OUT_OF_MEMORY;
    uint32_t *words = s.out.words->items, count = s.out.words->count;
    words[FC_HEADER_MAGIC] = FC_SNAPSHOT_MAGIC;
    words[FC_HEADER_VERSION] = FC_FORMAT_VERSION;
    words[FC_HEADER_SIZE] = 4 * count;
    words[FC_HEADER_DIMENSION] = FC_DIM;
    words[FC_HEADER_SLOT_COUNT] = s.slot_count;
    words[FC_HEADER_REVISION] = FC_REPLAY_REVISION;
    uint64_t checksum = checksum_of(words, count);
    memcpy(words + FC_HEADER_CHECKSUM, &checksum, sizeof checksum);
    *snapshot = (fc_snapshot){(const uint8_t *)words, 4 * count};
    return FC_OK;
}

fc_status fc_snapshot_hash(const fc_snapshot_context *context, const fc_live_columns *columns,
                           uint32_t *hash) {
    fc_saving s = start_saving(context, columns);
    if (!save_hashed_sections(&s)) return FC_OUT_OF_MEMORY;
    const fc_index_list *words = s.out.words;
    *hash =
        (uint32_t)fc_checksum_of(words->items + FC_HEADER_WORDS, words->count - FC_HEADER_WORDS);
    return FC_OK;
}

fc_status fc_snapshot_peek(const fc_snapshot_context *context, const uint8_t *bytes, uint32_t size,
                           uint32_t *slot_count) {
    fc_error *error = context->error;
    uint32_t header[FC_HEADER_WORDS] = {FC_SNAPSHOT_MAGIC};
    if (size > 0) memcpy(header, bytes, fc_minu(size, sizeof header));
    if (header[FC_HEADER_MAGIC] != FC_SNAPSHOT_MAGIC)
        return fc_refuse(error, FC_SNAPSHOT_FOREIGN, FC_NONE);
    if (size < sizeof header) return fc_refuse(error, FC_SNAPSHOT_WRONG_SIZE, FC_NONE);
    if (header[FC_HEADER_VERSION] > FC_FORMAT_VERSION)
        return fc_refuse(error, FC_SNAPSHOT_LATER_FORMAT, FC_NONE);
    if (header[FC_HEADER_SIZE] != size)
        return fc_refuse(error, FC_SNAPSHOT_WRONG_SIZE, header[FC_HEADER_SIZE]);

    uint32_t dimension = header[FC_HEADER_DIMENSION], slots = header[FC_HEADER_SLOT_COUNT];
    if (!header[FC_HEADER_VERSION] || size % 4 || dimension < 2 || dimension > 3 ||
        slots > FC_MAX_CAPACITY)
        return fc_refuse(error, FC_SNAPSHOT_DAMAGED, FC_NONE);
    if (dimension != FC_DIM) return fc_refuse(error, FC_SNAPSHOT_WRONG_DIMENSION, dimension);
    if (slots > context->scene->capacity)
        return fc_refuse(error, FC_SNAPSHOT_NEEDS_CAPACITY, slots);
    *slot_count = slots;
    return FC_OK;
}

static fc_section section_of(uint32_t tag) {
    fc_section section = 0;
    while (section < FC_SECTION_COUNT && fc_tag_of(section) != tag) section++;
    return section;
}

static fc_status find_sections(fc_restoring *r, const uint32_t *words, uint32_t count) {
    uint64_t checksum = checksum_of(words, count);
    fc_reader in = {words + FC_HEADER_WORDS, count - FC_HEADER_WORDS, false};
    fc_expect(&in, memcmp(words + FC_HEADER_CHECKSUM, &checksum, sizeof checksum) == 0);
    bool can_replay = words[FC_HEADER_REVISION] == FC_REPLAY_REVISION;
    while (in.left > 0 && !in.is_damaged) {
        uint32_t tag = fc_take_word(&in), size = fc_take_word(&in);
        const uint32_t *content = fc_take(&in, size / 4);
        if (!fc_expect(&in, size % 4 == 0) || (fc_is_replay_tag(tag) && !can_replay)) continue;
        fc_section section = section_of(tag);
        if (section < FC_SECTION_COUNT) {
            fc_expect(&in, !fc_has_section(r, section));
            r->sections[section] = (fc_reader){content, size / 4, false};
        } else if (!fc_is_replay_tag(tag)) {
            return fc_refuse(r->world.error, FC_SNAPSHOT_LATER_FORMAT, FC_NONE);
        }
    }
    return fc_verdict_on(r, &in);
}

/* A check may rely on those before it. */
static fc_status check_sections(fc_restoring *r) {
    FC_TRY(fc_check_settings(r));
    FC_TRY(fc_check_shapes(r));
    FC_TRY(fc_check_stored_bodies(r));
    FC_TRY(fc_check_edits(r));
    FC_TRY(fc_check_disabled(r));
    FC_TRY(fc_check_touching(r));
    FC_TRY(fc_check_verdicts(r));
    FC_TRY(fc_check_sweeps(r));
    FC_TRY(fc_check_characters(r));
    FC_TRY(fc_check_sleep(r));
    FC_TRY(fc_check_rows(r));
    FC_TRY(fc_check_result(r));
    FC_TRY(fc_check_manifolds(r));
    FC_TRY(fc_check_axes(r));
    FC_TRY(fc_check_forces(r));
    FC_TRY(fc_check_drift(r));
    return fc_check_parking(r);
}

/* The world is first made as its last frame left it, with the past rows. The seen ones are then
 * loaded as a sync would load them. */
static void apply_sections(fc_restoring *r, const fc_live_columns *columns) {
    r->old_end = fc_maxu(r->world.scene->end, r->world.dynamics->sleeping.slot_end);
    fc_originals_drop(r->world.originals, r->world.scene);
    fc_apply_settings(r);
    fc_apply_edits(r);
    fc_apply_bodies(r, columns);
    fc_apply_past(r);
    fc_apply_disabled(r);
    fc_apply_touching(r);
    fc_apply_verdicts(r);
    fc_apply_characters(r);
    fc_apply_result(r);
    fc_apply_manifolds(r);
    fc_apply_axes(r);
    fc_apply_forces(r);
    fc_apply_sleep(r);
    fc_apply_seen(r);
    fc_apply_sweeps(r);
}

fc_status fc_snapshot_restore(const fc_snapshot_context *context, const uint8_t *bytes,
                              uint32_t size, const fc_live_columns *columns) {
    fc_restoring r = {.world = *context};
    FC_TRY(fc_snapshot_peek(context, bytes, size, &r.slot_count));
    if (columns->slot_count < r.slot_count) return FC_INVALID_ARGUMENT;
    const void *words = bytes;
    if ((uintptr_t)bytes % sizeof(uint32_t)) {
        fc_index_list *aligned = &context->scratch->aligned;
        FC_TRY(fc_room(FC_RESERVE(*aligned, size / 4)));
        words = memcpy(aligned->items, bytes, size);
    }
    FC_TRY(find_sections(&r, words, size / 4));
    FC_TRY(check_sections(&r));
    apply_sections(&r, columns);
    return FC_OK;
}

void fc_snapshot_scratch_free(fc_snapshot_scratch *scratch) {
    FC_FREE_ALL(scratch->words.items, scratch->aligned.items, scratch->slots.items,
                scratch->runs.items, scratch->marks.items, scratch->differs.items,
                scratch->numbers.items, scratch->rows.items, scratch->order.items,
                scratch->spare.items, scratch->reported.items, scratch->kept.items,
                scratch->manifolds.items);
}
