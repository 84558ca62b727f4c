#include "collide/report.h"

#include "base/cache.h"
#include "base/simd.h"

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

/* Vectors and points are written whole and then overwritten, which spares branches but runs past
 * the end: hence the items to spare. */
bool fc_report_reserve(fc_contacts *contacts, uint32_t manifolds, uint32_t points) {
    return reserve_manifolds(contacts, manifolds + 4) &&
           reserve_points(contacts, points + FC_MAX_POINTS + 1);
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

/* Writes a range of the result. `point_counts` has every bit that a point count in it has. */
static void write_range(fc_contacts *c, uint32_t first, const fc_manifold **sorted, uint32_t count,
                        uint32_t point_counts) {
    for (uint32_t i = count; i < count + 3; i++) sorted[i] = sorted[0];
    write_names(c, first, sorted, count);
    write_normals(c, first, sorted, count);
    if (point_counts <= 1) {
        write_points(c, first, sorted, count, 1);
    } else {
        fetch_last_points(sorted, count);
        write_points(c, first, sorted, count, FC_MAX_POINTS);
    }
    FC_ASSERT(c->point_total + FC_MAX_POINTS < c->point_capacity);
}

void fc_report_sorted(fc_contacts *c, const fc_manifold *manifolds, const fc_sort_list *order) {
    c->count = order->count;
    c->point_total = 0;
    for (uint32_t first = 0; first < c->count; first += RANGE) {
        const fc_manifold *sorted[RANGE + 3];
        const fc_sort_item *items = order->items + first;
        uint32_t count = fc_minu(RANGE, c->count - first), point_counts = 0;
        for (uint32_t i = 0; i < count; i++) {
            sorted[i] = manifolds + items[i].value;
            point_counts |= sorted[i]->point_count;
        }
        write_range(c, first, sorted, count, point_counts);
    }
    memset(c->impulse, 0, c->count * sizeof *c->impulse);
}

void fc_report_listed(fc_contacts *c, const fc_report_list *list) {
    c->count = list->entries.count;
    c->point_total = 0;
    for (uint32_t first = 0; first < c->count; first += RANGE) {
        const fc_manifold *sorted[RANGE + 3];
        const fc_report_entry *entries = list->entries.items + first;
        uint32_t count = fc_minu(RANGE, c->count - first), point_counts = 0;
        for (uint32_t i = 0; i < count; i++) {
            FC_ASSERT(first + i == 0 || (entries + i - 1)->key <= entries[i].key);
            sorted[i] = entries[i].manifold;
            point_counts |= sorted[i]->point_count;
        }
        write_range(c, first, sorted, count, point_counts);
        float *time = c->time + first, *impulse = c->impulse + first;
        for (uint32_t i = 0; i < count; i++) {
            time[i] = entries[i].time;
            impulse[i] = entries[i].impulse;
        }
    }
}

void fc_report_free(fc_contacts *c) {
    FC_FREE_ALL(c->body_a, c->body_b, c->part_a, c->part_b, c->normal, c->depth, c->point_start,
                c->point_count, c->began, c->impulse, c->time, c->point, c->point_depth,
                c->point_id, c->ended_a, c->ended_b);
}
