#include "collide/report.h"

static bool reserve_manifolds(fc_contacts *c, uint32_t needed) {
    if (needed <= c->capacity) return true;
    size_t old = c->capacity, room = fc_grown_capacity(needed);
    bool grown = FC_RESIZE(c->body_a, old, room) && FC_RESIZE(c->body_b, old, room) &&
                 FC_RESIZE(c->part_a, old, room) && FC_RESIZE(c->part_b, old, room) &&
                 FC_RESIZE(c->normal, FC_DIM * old, FC_DIM * room) &&
                 FC_RESIZE(c->depth, old, room) && FC_RESIZE(c->point_start, old, room) &&
                 FC_RESIZE(c->point_count, old, room) && FC_RESIZE(c->began, old, room) &&
                 FC_RESIZE(c->impulse, old, room) && FC_RESIZE(c->time, old, room);
    if (grown) c->capacity = (uint32_t)room;
    return grown;
}

static bool reserve_points(fc_contacts *c, uint32_t needed) {
    if (needed <= c->point_capacity) return true;
    size_t old = c->point_capacity, room = fc_grown_capacity(needed);
    bool grown = FC_RESIZE(c->point, FC_DIM * old, FC_DIM * room) &&
                 FC_RESIZE(c->point_depth, old, room) && FC_RESIZE(c->point_id, old, room);
    if (grown) c->point_capacity = (uint32_t)room;
    return grown;
}

static bool reserve_ended(fc_contacts *c, uint32_t needed) {
    if (needed <= c->ended_capacity) return true;
    size_t old = c->ended_capacity, room = fc_grown_capacity(needed);
    bool grown = FC_RESIZE(c->ended_a, old, room) && FC_RESIZE(c->ended_b, old, room);
    if (grown) c->ended_capacity = (uint32_t)room;
    return grown;
}

/* Vectors and points are written whole and then overwritten, which spares branches but runs past
 * the end: hence the items to spare. */
bool fc_report_reserve(fc_world *world, uint32_t manifolds, uint32_t points) {
    fc_history *history = &world->history;
    return reserve_manifolds(&world->contacts, manifolds + 4) &&
           reserve_points(&world->contacts, points + FC_MAX_POINTS + 1) &&
           reserve_ended(&world->contacts, fc_maxu(history->touching.count, manifolds) + 1) &&
           FC_RESERVE(history->touching, history->touching.count + 1) &&
           FC_RESERVE(history->spare, manifolds + 1);
}

/* Manifolds are fetched this many at a time by a short loop, which keeps many reads in flight, and
 * the longer loops then find them in cache. Short loops also keep their pointers in registers. */
#define RANGE 128u

typedef const fc_manifold *const *sorted_range;

static void write_names(const fc_contacts *c, uint32_t first, sorted_range m, uint32_t count) {
    uint32_t *columns[4] = {c->body_a + first, c->body_b + first, c->part_a + first,
                            c->part_b + first};
    for (uint32_t i = 0; i < count; i += 4) {
        f4 names[4];
        f4_gather(names, &m[i]->a, &m[i + 1]->a, &m[i + 2]->a, &m[i + 3]->a);
        FC_UNROLL for (int k = 0; k < 4; k++) f4_store(columns[k] + i, names[k]);
    }
}

static void write_normals(const fc_contacts *c, size_t first, sorted_range m, uint32_t count) {
    float *normal = c->normal + FC_DIM * first, *depth = c->depth + first, *time = c->time + first;
    for (size_t i = 0; i < count; i += 4) {
        f4 rows[4];
        FC_UNROLL for (int lane = 0; lane < 4; lane++) rows[lane] = f4_load(m[i + lane]);
        FC_UNROLL for (int lane = 0; lane < 4; lane++) {
            f4_store(normal + FC_DIM * (i + lane), rows[lane]);
        }
        f4_transpose(rows);
        f4_store(depth + i, rows[FC_DIM]);
        f4_store(time + i, f4_splat(1));
    }
}

/* In 3D, all points but the first lie in a manifold's second cache line. */
FC_INLINE void fetch_last_points(sorted_range m, uint32_t count) {
    for (uint32_t i = 0; FC_DIM == 3 && i < count; i++) {
        fc_prefetch(m[i]->points + (m[i]->point_count > 1 ? FC_MAX_POINTS - 1 : 0));
    }
}

/* Copies `most` points for each manifold, and keeps as many as it has. What follows a lone point is
 * junk, so it comes from a manifold that is in cache already. */
FC_INLINE void write_points(fc_contacts *c, uint32_t first, sorted_range m, uint32_t count,
                            int most) {
    float *position = c->point, *depth = c->point_depth;
    uint32_t *id = c->point_id, *starts = c->point_start + first;
    uint8_t *counts = c->point_count + first;
    size_t total = c->point_total;
    for (uint32_t i = 0; i < count; i++) {
        const fc_point *points = m[i]->points;
        uint32_t point_count = m[i]->point_count;
        FC_UNROLL for (int k = 0; k < most; k++) {
            if (FC_DIM == 3 && k == 1) points = point_count > 1 ? points : m[0]->points;
            f4_store(position + FC_DIM * (total + k), f4_load(points + k));
            depth[total + k] = points[k].depth;
            id[total + k] = points[k].id;
        }
        starts[i] = (uint32_t)total;
        counts[i] = (uint8_t)point_count;
        total += point_count;
    }
    c->point_total = (uint32_t)total;
}

static void write_manifolds(fc_contacts *c, const fc_frame *frame) {
    const fc_manifold *manifolds = frame->manifolds.items;
    c->count = frame->order.count;
    c->point_total = 0;
    for (uint32_t first = 0; first < c->count; first += RANGE) {
        const fc_manifold *sorted[RANGE + 3];
        const fc_sort_item *order = frame->order.items + first;
        uint32_t count = fc_minu(RANGE, c->count - first), point_counts = 0;
        for (uint32_t i = 0; i < count; i++) {
            sorted[i] = manifolds + order[i].value;
            point_counts |= sorted[i]->point_count;
        }
        for (uint32_t i = count; i < count + 3; i++) sorted[i] = manifolds;
        write_names(c, first, sorted, count);
        write_normals(c, first, sorted, count);
        if (point_counts <= 1) {
            write_points(c, first, sorted, count, 1);
        } else {
            fetch_last_points(sorted, count);
            write_points(c, first, sorted, count, FC_MAX_POINTS);
        }
    }
    memset(c->impulse, 0, c->count * sizeof *c->impulse);
}

/* The hits of fast bodies lie past the end of the frame's manifolds, in their own order. */
static void write_hit_times(float *time, const fc_frame *frame, const fc_sweeps *sweeps) {
    for (uint32_t i = 0; i < frame->order.count; i++) {
        uint32_t index = frame->order.items[i].value, first = frame->manifolds.count;
        if (index >= first)
            time[i] = sweeps->hits.items[sweeps->order.items[index - first].value].time;
    }
}

FC_INLINE void write_ended(fc_contacts *c, uint64_t key) {
    c->ended_a[c->ended_count] = (uint32_t)(key >> 32);
    c->ended_b[c->ended_count++] = (uint32_t)key;
}

/* Merges this frame's sorted pairs with the last one's. Returns how many pairs touch. */
FC_INLINE uint32_t merge_pairs(fc_contacts *c, const fc_history *history, const uint8_t *vacated) {
    const uint32_t *body_a = c->body_a, *body_b = c->body_b;
    uint8_t *began = c->began;
    uint64_t *before = history->touching.items, *now = history->spare.items, last_key = 0;
    before[history->touching.count] = UINT64_MAX; /* stops every search */
    c->ended_count = 0;
    for (uint32_t i = 0, count = c->count; i < count; i++) {
        uint64_t key = fc_pair_key(body_a[i], body_b[i]);
        while (__builtin_expect(*before < key, 0)) write_ended(c, *before++);
        /* A refilled slot's old pair is not matched, and so ends with the next search. */
        bool lasts = (*before == key) & !(vacated && (vacated[body_a[i]] | vacated[body_b[i]]));
        bool is_first = key != last_key;
        before += lasts;
        began[i] = is_first & !lasts;
        *now = last_key = key;
        now += is_first;
    }
    while (*before != UINT64_MAX) write_ended(c, *before++);
    return (uint32_t)(now - history->spare.items);
}

static void write_events(fc_contacts *c, fc_history *history) {
    uint32_t touching = history->vacated_end ? merge_pairs(c, history, history->vacated)
                                             : merge_pairs(c, history, NULL);
    fc_key_list old = history->touching;
    history->touching = history->spare;
    history->touching.count = touching;
    history->spare = old;
    memset(history->vacated + history->vacated_first, 0,
           history->vacated_end - history->vacated_first);
    history->vacated_first = history->vacated_end = 0;
}

void fc_report(fc_world *world) {
    write_manifolds(&world->contacts, &world->frame);
    if (world->scene.flags_seen & FC_FAST)
        write_hit_times(world->contacts.time, &world->frame, &world->sweeps);
    write_events(&world->contacts, &world->history);
    fc_axis_cache_commit(&world->narrow.axes);
    world->stats.bodies = world->scene.active_count + world->scene.role_count[FC_ROLE_SETTLED];
    world->stats.general_pairs = world->narrow.general_pairs;
}

void fc_report_free(fc_world *world) {
    const fc_contacts *c = &world->contacts;
    void *blocks[] = {c->body_a,      c->body_b,      c->part_a,   c->part_b,  c->normal, c->depth,
                      c->point_start, c->point_count, c->began,    c->impulse, c->time,   c->point,
                      c->ended_a,     c->point_depth, c->point_id, c->ended_b};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) fc_free(blocks[i]);
    fc_free(world->history.touching.items);
    fc_free(world->history.spare.items);
    fc_free(world->history.vacated);
}
