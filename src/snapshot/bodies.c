/* The settings, the bodies with their live columns, and where their sweeps start. */
#include "bodies/load.h"
#include "snapshot/sections.h"

/* The bits of the settings' last word. */
enum { SLEEP_IS_OFF = 1, ALL_ARE_TO_WAKE = 2, IS_GENERAL = 4, ALL_SWITCHES = 7 };

/* Loops over the runs, as `run`. */
#define EACH_RUN(scratch)                                                                          \
    for (const fc_run *run = (scratch)->runs.items;                                                \
         run < (scratch)->runs.items + (scratch)->runs.count; run++)

/* What the game has written since the last step is saved as the dirty flag that the next step would
 * make of it. */
static uint8_t marks_of(const fc_snapshot_context *world, uint32_t slot) {
    const fc_scene *scene = world->scene;
    const fc_pair_cache *cache = &world->pipeline->cache;
    const fc_original_block *block = fc_original_of(world->originals, scene, slot);
    uint64_t stamp = block ? block->stamp[slot - block->first] : scene->stamp[slot];
    uint8_t role = block ? block->role[slot - block->first] : scene->role[slot];
    uint8_t marks = FC_MARK_FILLED | world->motion->dirty[slot];
    if (stamp > world->dynamics->last_step_tick) marks |= FC_DIRTY;
    if (role == FC_ROLE_MOVING) marks |= FC_MARK_MOVING;
    bool is_current = role >= FC_ROLE_SETTLED && cache->tick && stamp <= cache->tick;
    if (is_current && !(cache->margins.count && isnan(cache->margins.items[slot])))
        marks |= FC_MARK_CURRENT;
    return marks;
}

bool fc_survey_bodies(fc_saving *s) {
    fc_snapshot_scratch *scratch = s->world.scratch;
    const fc_scene *scene = s->world.scene;
    uint32_t count = 0;
    for (int role = FC_ROLE_DISABLED; role < FC_ROLE_COUNT; role++)
        count += scene->role_count[role];
    if (!FC_RESERVE(scratch->slots, count + 1) || !FC_RESERVE(scratch->marks, scene->end + 1) ||
        !FC_RESERVE(scratch->runs, fc_minu(count, scene->end - count) + 1))
        return false;
    scratch->slots.count = count;
    scratch->marks.count = scene->end;
    scratch->runs.count = 0;
    memset(scratch->marks.items, 0, scene->end);
    uint32_t *next = scratch->slots.items;
    for (uint32_t slot = 0; slot < scene->end; slot++) {
        uint32_t first = slot;
        for (; slot < scene->end && scene->role[slot] != FC_ROLE_EMPTY; slot++) {
            scratch->marks.items[slot] = marks_of(&s->world, slot);
            *next++ = slot;
        }
        if (slot > first)
            scratch->runs.items[scratch->runs.count++] = (fc_run){first, slot - first};
    }
    return true;
}

bool fc_save_settings(fc_saving *s) {
    const fc_dynamics *dynamics = s->world.dynamics;
    if (!fc_begin_section(&s->out, FC_SECTION_SETTINGS, FC_DIM + 2)) return false;
    fc_put_words(&s->out, dynamics->gravity.raw, FC_DIM);
    fc_put_float(&s->out, s->world.pipeline->margin);
    fc_put(&s->out, (dynamics->sleeping.disabled ? SLEEP_IS_OFF : 0) |
                        (dynamics->sleeping.wake_all ? ALL_ARE_TO_WAKE : 0) |
                        (s->world.pipeline->general ? IS_GENERAL : 0));
    fc_end_section(&s->out);
    return true;
}

fc_status fc_check_settings(fc_restoring *r) {
    fc_reader in = r->sections[FC_SECTION_SETTINGS];
    FC_EACH_AXIS(k) r->gravity.raw[k] = fc_take_float(&in);
    r->margin = fc_take_float(&in);
    r->switches = fc_take_word(&in);
    fc_expect(&in, fc_vec_is_coordinate(r->gravity) && r->margin >= 0 &&
                       fc_is_coordinate(r->margin) && r->switches <= ALL_SWITCHES);
    return fc_verdict_on(r, &in);
}

void fc_apply_settings(const fc_restoring *r) {
    fc_dynamics *dynamics = r->world.dynamics;
    fc_scene *scene = r->world.scene;
    dynamics->gravity = r->gravity;
    dynamics->sleeping.disabled = r->switches & SLEEP_IS_OFF;
    dynamics->sleeping.wake_all = r->switches & ALL_ARE_TO_WAKE;
    r->world.pipeline->general = r->switches & IS_GENERAL;
    r->world.pipeline->margin = r->margin;
    bool bounds_hold = scene->padding == r->margin / 2;
    scene->padding = r->margin / 2;
    for (uint32_t slot = 0; !bounds_hold && slot < scene->end; slot++) {
        if (fc_takes_part(scene, slot)) fc_load_body(scene, r->world.shapes, slot);
    }
}

bool fc_save_bodies(fc_saving *s) {
    const fc_snapshot_scratch *scratch = s->world.scratch;
    fc_writer *out = &s->out;
    uint64_t most = 1 + 2 * scratch->runs.count;
    for (int c = 0; c < FC_ALL_COLUMNS; c++) most += 1 + fc_column_width(c) * scratch->slots.count;
    if (!fc_begin_section(out, FC_SECTION_BODIES, most)) return false;
    fc_put(out, scratch->runs.count);
    EACH_RUN(scratch) {
        fc_put(out, run->first);
        fc_put(out, run->count);
    }
    for (int c = 0; c < FC_ALL_COLUMNS; c++) {
        size_t width = fc_column_width(c);
        uint32_t *start = fc_begin_column(out);
        EACH_RUN(scratch)
        fc_put_words(out, fc_table_cell(&s->live, c, run->first), width * run->count);
        fc_end_column(out, start, width);
    }
    fc_end_section(out);
    return true;
}

static void list_bodies(fc_snapshot_scratch *scratch, fc_stored_list runs, uint32_t slot_count) {
    memset(scratch->marks.items, 0, slot_count);
    scratch->marks.count = slot_count;
    scratch->runs.count = runs.count;
    uint32_t *next = scratch->slots.items;
    for (size_t i = 0; i < runs.count; i++) {
        fc_run run = scratch->runs.items[i] = (fc_run){runs.words[2 * i], runs.words[2 * i + 1]};
        memset(scratch->marks.items + run.first, FC_MARK_FILLED, run.count);
        for (uint32_t k = 0; k < run.count; k++) *next++ = run.first + k;
    }
    scratch->slots.count = (uint32_t)(next - scratch->slots.items);
}

/* Any value may be stored, as any may be written: an invalid one is refused when it is used. */
fc_status fc_check_stored_bodies(fc_restoring *r) {
    fc_snapshot_scratch *scratch = r->world.scratch;
    fc_reader in = r->sections[FC_SECTION_BODIES];
    fc_stored_list runs = fc_take_list(&in, 2);
    uint32_t count = 0, end = 0;
    for (size_t i = 0; i < runs.count; i++) {
        uint32_t first = runs.words[2 * i], length = runs.words[2 * i + 1];
        if (!fc_expect(&in,
                       first >= end && length > 0 && (uint64_t)first + length <= r->slot_count))
            break;
        end = first + length;
        count += length;
    }
    size_t uniform_words = 0;
    for (int c = 0; c < FC_ALL_COLUMNS; c++) {
        r->columns[c] = fc_take_column(&in, fc_column_width(c), count);
        if (c < FC_BODY_COLUMNS && !r->columns[c].stride) uniform_words += fc_column_width(c);
    }
    FC_TRY(fc_verdict_on(r, &in));
    FC_TRY(fc_room(FC_RESERVE(scratch->slots, count + 1) &&
                   FC_RESERVE(scratch->runs, runs.count + 1) &&
                   FC_RESERVE(scratch->marks, r->slot_count + 1) &&
                   FC_RESERVE(scratch->rows, uniform_words * count + 1) &&
                   fc_motion_reserve(r->world.motion, r->world.scene->capacity)));
    list_bodies(scratch, runs, r->slot_count);
    return FC_OK;
}

/* The columns that detection reads, with a row for each body. */
static fc_table unpacked_table(const fc_restoring *r) {
    const fc_snapshot_scratch *scratch = r->world.scratch;
    fc_table table = {{0}};
    uint32_t *spare = scratch->rows.items;
    for (int c = 0; c < FC_BODY_COLUMNS; c++) {
        table.columns[c] = r->columns[c].stride ? r->columns[c].words : spare;
        if (r->columns[c].stride) continue;
        fc_unpack(spare, r->columns + c, 0, scratch->slots.count);
        spare += fc_column_width(c) * scratch->slots.count;
    }
    return table;
}

/* Bodies that are as they were stay in the static tree and the queries' trees. */
static void load_scene(const fc_restoring *r) {
    fc_scene *scene = r->world.scene;
    for (uint32_t slot = scene->end; slot-- > 0;) {
        if (fc_is_stored_body(r, slot) || scene->role[slot] == FC_ROLE_EMPTY) continue;
        fc_scene_set_role(scene, slot, FC_ROLE_EMPTY);
    }
    const fc_table table = unpacked_table(r);
    size_t row = 0;
    EACH_RUN(r->world.scratch) {
        for (uint32_t first = run->first, end = first; first < run->first + run->count;
             first = end) {
            bool is_new = scene->role[first] == FC_ROLE_EMPTY;
            while (end < run->first + run->count && (scene->role[end] == FC_ROLE_EMPTY) == is_new)
                end++;
            fc_bodies rows = fc_table_rows(&table, row);
            (is_new ? fc_load_new_rows : fc_load_rows)(scene, r->world.shapes, first, end - first,
                                                       &rows);
            row += end - first;
        }
    }
}

static void scatter(void *by_slot, const fc_restoring *r, int column) {
    size_t row = 0;
    EACH_RUN(r->world.scratch) {
        fc_unpack((char *)by_slot + 4 * fc_column_width(column) * run->first, r->columns + column,
                  row, run->count);
        row += run->count;
    }
}

static void load_motion(const fc_restoring *r) {
    fc_motion_store *motion = r->world.motion;
    size_t count = r->world.scratch->slots.count;
    bool are_valid = true;
    for (int c = FC_BODY_COLUMNS; c < FC_ALL_COLUMNS; c++) {
        const fc_stored_column *column = r->columns + c;
        scatter(motion->columns[c - FC_BODY_COLUMNS], r, c);
        are_valid &= fc_floats_lie_within(
            column->words, column->width * (column->stride ? count : 1),
            c < FC_COLUMN_INVERSE_MASS || c == FC_COLUMN_GRAVITY_SCALE ? -FC_MAX_COORDINATE : 0,
            FC_MAX_COORDINATE);
    }
    if (are_valid && motion->faulty_count == 0) return;
    for (uint32_t slot = 0; slot < fc_maxu(r->old_end, r->slot_count); slot++)
        fc_motion_find_faults(motion, r->world.scene, slot);
}

void fc_apply_bodies(const fc_restoring *r, const fc_live_columns *c) {
    load_scene(r);
    load_motion(r);
    void *live[FC_ALL_COLUMNS] = {c->position,       c->rotation,        c->scale,
                                  c->shape,          c->layer,           c->mask,
                                  c->flags,          c->velocity,        c->angular_velocity,
                                  c->inverse_mass,   c->restitution,     c->friction,
                                  c->linear_damping, c->angular_damping, c->gravity_scale};
    for (int k = 0; k < FC_ALL_COLUMNS; k++) {
        if (live[k]) scatter(live[k], r, k);
    }
    if (!c->is_filled) return;
    memset(c->is_filled, 0, c->slot_count);
    EACH_RUN(r->world.scratch) memset(c->is_filled + run->first, 1, run->count);
}

#define SWEEP_WORDS (1 + FC_DIM)

/* That of a disabled body is cancelled anyway when it is enabled. */
static bool has_sweep_start(const fc_scene *scene, uint32_t slot) {
    return scene->sweep_starts[slot].frame == scene->frame && scene->role[slot] > FC_ROLE_DISABLED;
}

bool fc_save_sweeps(fc_saving *s) {
    const fc_scene *scene = s->world.scene;
    const fc_index_list *slots = &s->world.scratch->slots;
    uint32_t count = 0;
    for (uint32_t i = 0; i < slots->count; i++) count += has_sweep_start(scene, slots->items[i]);
    if (count == 0) return true;
    if (!fc_begin_section(&s->out, FC_SECTION_SWEEPS, 1 + SWEEP_WORDS * count)) return false;
    fc_put(&s->out, count);
    for (uint32_t i = 0; i < slots->count; i++) {
        if (!has_sweep_start(scene, slots->items[i])) continue;
        fc_put(&s->out, slots->items[i]);
        fc_put_words(&s->out, scene->sweep_starts[slots->items[i]].from.raw, FC_DIM);
    }
    fc_end_section(&s->out);
    return true;
}

fc_status fc_check_sweeps(fc_restoring *r) {
    fc_reader in = r->sections[FC_SECTION_SWEEPS];
    r->sweeps = fc_take_list(&in, SWEEP_WORDS);
    for (size_t i = 0; i < r->sweeps.count; i++) {
        const uint32_t *record = r->sweeps.words + SWEEP_WORDS * i;
        fc_vec from = fc_stored_vec(record + 1);
        fc_expect(&in,
                  fc_is_stored_body(r, record[0]) && (isnan(from.x) || fc_vec_is_coordinate(from)));
    }
    return fc_verdict_on(r, &in);
}

void fc_apply_sweeps(const fc_restoring *r) {
    fc_scene *scene = r->world.scene;
    scene->frame++; /* voids them all */
    for (size_t i = 0; i < r->sweeps.count; i++) {
        const uint32_t *record = r->sweeps.words + SWEEP_WORDS * i;
        scene->sweep_starts[record[0]] = (fc_sweep_start){fc_stored_vec(record + 1), scene->frame};
    }
}
