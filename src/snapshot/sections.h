/* What the sections share. Each has three functions:
 *
 *   save   writes it, or nothing if it would be empty. False when memory ran out.
 *   check  reads all of it, and makes room in the world for what it holds. It changes no state.
 *   apply  puts it in the world, once every section has been checked. It cannot fail.
 *
 * A body has up to three rows. The *live* one is in the caller's columns. The *seen* one is the
 * world's copy, which queries read. The *past* one is what the next frame compares with, to tell
 * whether the body has changed. Nearly always they are the same, and only the live one is stored.
 */
#pragma once

#include "snapshot/reader.h"
#include "snapshot/snapshot.h"
#include "snapshot/writer.h"

/* What is known of a slot, beside the motion store's dirty flags. Saving sets them all, and
 * restoring the first. */
enum {
    FC_MARK_DIRTY_BITS = FC_DIRTY | FC_DIRTY_MASS,
    FC_MARK_FILLED = 4,
    FC_MARK_CURRENT = 8, /* the pair cache has its manifolds */
    FC_MARK_MOVING = 16  /* its past role is FC_ROLE_MOVING */
};

typedef struct fc_saving {
    fc_snapshot_context world;
    fc_writer out;
    fc_table live, own;  /* by slot: the caller's columns, and the world's */
    uint32_t slot_count; /* no section so far needs a slot from here on */
} fc_saving;

/* The rows of some bodies, whose slots rise. */
typedef struct fc_stored_rows {
    uint32_t count;
    const uint32_t *slots;
    fc_table table;
} fc_stored_rows;

typedef struct fc_stored_result {
    uint32_t count, point_total, ended_count;
    const uint8_t *flags;
    fc_stored_column part_a, part_b, normal, depth, impulse, time, point, point_depth, point_id;
    const uint32_t *ended_a, *ended_b;
} fc_stored_result;

/* So many records, one after another. */
typedef struct fc_stored_list {
    uint32_t count;
    const uint32_t *words;
} fc_stored_list;

typedef struct fc_restoring {
    fc_snapshot_context world;
    fc_reader sections[FC_SECTION_COUNT];
    uint32_t slot_count;
    uint32_t old_end; /* no slot from here on had any state before */

    /* What the checks found, by section. */
    fc_vec gravity;
    float margin;
    uint32_t switches;
    fc_stored_column columns[FC_ALL_COLUMNS];
    fc_stored_list disabled, touching, verdicts, sweeps, characters;
    const uint8_t *dirty;
    fc_stored_column rest_time, island, sleep_margin, drift;
    fc_stored_list lost_sleepers;
    fc_stored_rows past, past_motion, seen;
    fc_stored_result result;
    const uint8_t *is_current;
    fc_stored_column found_margin;
    fc_stored_list axes[2];
    float spring_h;
    uint32_t awake_count, parking_debt;
    const uint8_t *parking_roles;
    fc_stored_column idle_force;
} fc_restoring;

FC_INLINE uint32_t fc_marks_of(const fc_snapshot_scratch *scratch, uint32_t slot) {
    return slot < scratch->marks.count ? scratch->marks.items[slot] : 0;
}

FC_INLINE bool fc_is_stored_body(const fc_restoring *r, uint32_t slot) {
    return fc_marks_of(r->world.scratch, slot) & FC_MARK_FILLED;
}

FC_INLINE bool fc_has_section(const fc_restoring *r, fc_section section) {
    return r->sections[section].at;
}

FC_INLINE fc_status fc_refuse(fc_error *error, fc_snapshot_fault fault, uint32_t number) {
    *error = (fc_error){FC_NONE, fault, number};
    return FC_INVALID_SNAPSHOT;
}

/* Ends the reading of a section. */
FC_INLINE fc_status fc_verdict_on(const fc_restoring *r, const fc_reader *in) {
    return fc_was_sound(in) ? FC_OK : fc_refuse(r->world.error, FC_SNAPSHOT_DAMAGED, FC_NONE);
}

/* Refuses a count of pairs or manifolds that is past the world's limit. */
FC_INLINE fc_status fc_check_pair_count(const fc_restoring *r, uint32_t count) {
    if (count <= r->world.pipeline->max_pairs) return FC_OK;
    return fc_refuse(r->world.error, FC_SNAPSHOT_NEEDS_PAIRS, count);
}

FC_INLINE fc_status fc_room(bool was_made) { return was_made ? FC_OK : FC_OUT_OF_MEMORY; }

/* A count, and then records of a fixed size. An absent section has none. */
FC_INLINE fc_stored_list fc_take_list(fc_reader *in, uint32_t record_words) {
    if (!in->at) return (fc_stored_list){0};
    uint32_t count = fc_take_count(in, record_words);
    return (fc_stored_list){count, fc_take(in, (uint64_t)count * record_words)};
}

/* bodies.c. The first of these fills the scratch's slots, runs and marks. */
bool fc_survey_bodies(fc_saving *s);
bool fc_save_settings(fc_saving *s);
bool fc_save_bodies(fc_saving *s);
bool fc_save_sweeps(fc_saving *s);
fc_status fc_check_settings(fc_restoring *r);
fc_status fc_check_stored_bodies(fc_restoring *r);
fc_status fc_check_sweeps(fc_restoring *r);
void fc_apply_settings(const fc_restoring *r);
void fc_apply_bodies(const fc_restoring *r, const fc_live_columns *columns);
void fc_apply_sweeps(const fc_restoring *r);

/* rows.c: past and seen. */
bool fc_save_past(fc_saving *s);
bool fc_save_seen(fc_saving *s);
fc_status fc_check_rows(fc_restoring *r);
void fc_apply_past(const fc_restoring *r);
void fc_apply_seen(const fc_restoring *r);

/* shapes.c */
bool fc_save_shapes(fc_saving *s);
bool fc_save_edits(fc_saving *s);
fc_status fc_check_shapes(fc_restoring *r);
fc_status fc_check_edits(fc_restoring *r);
void fc_apply_edits(const fc_restoring *r);

/* pairs.c */
bool fc_save_disabled(fc_saving *s);
bool fc_save_touching(fc_saving *s);
fc_status fc_check_disabled(fc_restoring *r);
fc_status fc_check_touching(fc_restoring *r);
void fc_apply_disabled(const fc_restoring *r);
void fc_apply_touching(const fc_restoring *r);

/* In a touching pair or a verdict: the body of that slot has been removed since. */
#define FC_WAS_VACATED 0x80000000u

FC_INLINE fc_pair fc_touching_pair(const fc_restoring *r, size_t i) {
    const uint32_t *words = r->touching.words + 2 * i;
    return (fc_pair){words[0] & ~FC_WAS_VACATED, words[1] & ~FC_WAS_VACATED};
}

/* one_way.c */
bool fc_save_verdicts(fc_saving *s);
fc_status fc_check_verdicts(fc_restoring *r);
void fc_apply_verdicts(const fc_restoring *r);

/* characters.c */
bool fc_save_characters(fc_saving *s);
fc_status fc_check_characters(fc_restoring *r);
void fc_apply_characters(const fc_restoring *r);

/* sleep.c: sleep and parking. */
bool fc_save_sleep(fc_saving *s);
bool fc_save_drift(fc_saving *s);
bool fc_save_parking(fc_saving *s);
fc_status fc_check_sleep(fc_restoring *r);
fc_status fc_check_drift(fc_restoring *r);
fc_status fc_check_parking(fc_restoring *r);
void fc_apply_sleep(const fc_restoring *r);

/* result.c */
bool fc_save_result(fc_saving *s);
fc_status fc_check_result(fc_restoring *r);
void fc_apply_result(const fc_restoring *r);

/* manifolds.c: the pair cache's. */
bool fc_save_manifolds(fc_saving *s);
fc_status fc_check_manifolds(fc_restoring *r);
void fc_apply_manifolds(const fc_restoring *r);

/* forces.c */
bool fc_save_forces(fc_saving *s);
fc_status fc_check_forces(fc_restoring *r);
void fc_apply_forces(const fc_restoring *r);

/* axes.c */
bool fc_save_axes(fc_saving *s);
fc_status fc_check_axes(fc_restoring *r);
void fc_apply_axes(const fc_restoring *r);

/* No stored unit vector or quaternion has a component past this. */
#define FC_UNIT_BOUND 1.01f

/* Nor is a stored margin wider than this, which is past what the greatest speed and size ask. */
#define FC_MARGIN_BOUND (16 * FC_MAX_COORDINATE)
