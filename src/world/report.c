#include "world/report.h"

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
    return reserve_manifolds(&world->contacts, manifolds + 1) &&
           reserve_points(&world->contacts, points + FC_MAX_POINTS + 1) &&
           reserve_ended(&world->contacts, fc_maxu(history->touching.count, manifolds) + 1) &&
           FC_RESERVE(history->touching, history->touching.count + 1) &&
           FC_RESERVE(history->spare, manifolds + 1);
}

FC_INLINE void write_point(const fc_contacts *c, size_t at, const fc_point *point) {
    f4_store(c->point + FC_DIM * at, f4_load(point));
    c->point_depth[at] = point->depth;
    c->point_id[at] = point->id;
}

static void write_manifolds(fc_contacts *contacts, const fc_frame *frame) {
    const fc_contacts c = *contacts; /* a copy, so that no store can alias the pointers */
    const fc_manifold *manifolds = frame->manifolds.items;
    const fc_sort_item *order = frame->order.items;
    uint32_t count = frame->order.count, points = 0;
    for (size_t i = 0; i < count; i++) {
        const fc_manifold *m = manifolds + order[i].value;
        uint32_t point_count = m->point_count;
        c.body_a[i] = m->a;
        c.body_b[i] = m->b;
        c.part_a[i] = m->part_a;
        c.part_b[i] = m->part_b;
        f4_store(c.normal + FC_DIM * i, f4_load(m));
        c.depth[i] = m->depth;
        c.time[i] = m->time;
        c.point_start[i] = points;
        c.point_count[i] = (uint8_t)point_count;
        write_point(&c, points, m->points);
        if (FC_DIM == 2 || point_count > 1) {
            FC_UNROLL for (int k = 1; k < FC_MAX_POINTS; k++) {
                write_point(&c, points + k, m->points + k);
            }
        }
        points += point_count;
    }
    memset(c.impulse, 0, count * sizeof *c.impulse);
    contacts->count = count;
    contacts->point_total = points;
}

FC_INLINE void write_ended(const fc_contacts *c, uint32_t at, uint64_t key) {
    c->ended_a[at] = (uint32_t)(key >> 32);
    c->ended_b[at] = (uint32_t)key;
}

/* Merges this frame's sorted pairs with the last one's. */
static void write_events(fc_contacts *contacts, fc_history *history) {
    const fc_contacts c = *contacts;
    const uint8_t *vacated = history->vacated_end ? history->vacated : NULL;
    uint64_t *before = history->touching.items, *now = history->spare.items;
    before[history->touching.count] = UINT64_MAX; /* stops every search */
    uint32_t ended = 0, touching = 0;
    uint64_t last_key = 0;
    for (uint32_t i = 0; i < c.count; i++) {
        uint32_t a = c.body_a[i], b = c.body_b[i];
        uint64_t key = fc_pair_key(a, b);
        if (key == last_key) {
            c.began[i] = 0;
            continue;
        }
        now[touching++] = last_key = key;
        while (*before < key) write_ended(&c, ended++, *before++);
        /* A refilled slot's old pair is not matched, and so ends with the next search. */
        bool lasts = (*before == key) & !(vacated && (vacated[a] | vacated[b]));
        before += lasts;
        c.began[i] = !lasts;
    }
    while (*before != UINT64_MAX) write_ended(&c, ended++, *before++);
    contacts->ended_count = ended;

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
