/* The pair routines: the kernels, the general path, either order and collide all agree, and
 * rays, casts and frames give sound results. */
#include "probe.h"

#include <float.h>

/* Each of two answers may be τ from the truth. */
static void check_agree(const fc_pair_contact *one, const fc_pair_contact *other, float margin,
                        double tolerance) {
    double slack = 2 * tolerance + 4 * FLT_EPSILON * margin;
    if (one->point_count && other->point_count) {
        CHECK(fabs((double)one->depth - other->depth) <= slack);
    } else if (one->point_count || other->point_count) {
        CHECK((one->point_count ? one : other)->depth <= slack - margin);
    }
}

static fc_pair_contact collide_once(void *world, const body *a, const body *b) {
    fc_bodies rows[] = {row_of(&a->place, NULL), row_of(&b->place, NULL)};
    for (uint32_t slot = 0; slot < 2; slot++) MUST(add_bodies, world, slot, 1, rows + slot);
    MUST(collide, world);
    const fc_contacts *all = CALL(contacts, world);
    check_contacts(all);
    fc_pair_contact first = {0};
    if (all->count) first = (fc_pair_contact){all->point_count[0], .depth = all->depth[0]};
    MUST(clear, world);
    return first;
}

static void check_inspection(void *world, const body *a, const body *b) {
    fc_inspection found;
    if (CALL(inspect, world, &a->place, &b->place, &found) != FC_OK) return;
    size_t rows = 0;
    for (int list = 0; list < FC_FOUND_LISTS; list++) rows += found.count[list];
    CHECK(is_unit(found.normal) && isfinite(found.depth));
    CHECK(are_finite(found.rows, rows * (dim + 1)));
}

/* Makes the same shape, with the same id, in both worlds. */
static shape read_twice(void *worlds[2], float unit) {
    shape (*read)(void *, float) = read_below(8) == 7 ? read_concave : read_convex;
    remember_place();
    read(worlds[0], unit);
    return_to_place();
    return read(worlds[1], unit);
}

static void check_pair(void *worlds[2], float margin, float unit) {
    body a = read_body(read_twice(worlds, unit), NULL);
    body b = read_body(read_twice(worlds, read_below(4) == 3 ? read_unit() : unit), &a);
    if (!is_valid(worlds[0], &a) || !is_valid(worlds[0], &b)) return;

    fc_pair_contact general = probe_pair(worlds[FC_NARROW_GENERAL], margin, &a, &b);
    fc_pair_contact others[] = {probe_pair(worlds[FC_NARROW_AUTO], margin, &b, &a),
                                collide_once(worlds[FC_NARROW_AUTO], &a, &b)};
    for (uint32_t i = 0; i < COUNT_OF(others) && is_promised(&a) && is_promised(&b); i++) {
        check_agree(&general, others + i, margin, tolerance_of(&a, &b));
    }
    void *world = worlds[read_below(2)];
    check_inspection(world, &a, &b);
    probe_queries(world, &a, &b);
    probe_frames(world, &a, &b);
}

void run_case(void) {
    float unit = read_unit();
    float margin = read_below(2) ? fabsf(read_number(unit)) : 0;
    if (!are_coordinates(&margin, 1)) return;
    show("margin", &margin, 1);
    void *worlds[] = {open_world(margin, FC_NARROW_AUTO), open_world(margin, FC_NARROW_GENERAL)};
    check_pair(worlds, margin, unit);
    for (int i = 0; i < 2; i++) CALL(destroy_world, worlds[i]);
}
