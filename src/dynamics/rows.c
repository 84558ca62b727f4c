/* From contacts to the rows that the solver iterates on, and back. */
#include "dynamics/contact_batch.h"

/* A spring's stiffness, as (its angular frequency times the sub-step)^2. Much past 2 a stack rings
 * ever louder. A tower, whose bodies have two contacts each, needs that much not to buckle; a
 * heap, with many springs to each body, needs the damping that comes with less. */
#define TOWER_STIFFNESS 2.0f
#define HEAP_STIFFNESS (FC_DIM == 3 ? 1.1f : 1.4f)
#define TOWER_CONTACTS 2

/* A body with more contacts than this, such as a laden tray, shares out the stiffness of so many.
 */
#define HEAP_CONTACTS 12

/* A spring pushes over this share of the thickness, and deeper only as far as its load needs.
 * The rest of an overlap is left to push-out, since a spring would turn it into speed. */
#define SPRING_SLOP (FC_DIM == 3 ? 0.0015f : 0.001f)
#define SPRING_HEADROOM 2.0f
#define SPRING_GREATEST_REACH 0.25f

/* A point this share of the thickness above the deepest has no say in where friction acts. */
#define FRICTION_BAND 0.02f

/* A change of speed below this share of the thickness in a sub-step is no impact. */
#define LEAST_JOLT 0.001f

/* A body is crushed when one so many times as heavy would sink into it by this share of the
 * thickness within the step, or has sunk in by the second share. */
#define CRUSHING_MASS_RATIO 10.0f
#define CRUSHING_TRAVEL 0.01f
#define CRUSHING_DEPTH 0.025f

/* Larger forces could overflow when they are summed. They are not carried over. */
#define GREATEST_FORCE 1e36f

typedef struct wide_body {
    wvec center;
    f4 inverse_mass;
#if FC_DIM == 3
    wmat spin_axes;
#else
    f4 spin_axes;
#endif
    f4 thickness;
} wide_body;

typedef struct wide_point {
    wvec position;
    f4 depth;
} wide_point;

/* Transposes `rows` rows of four numbers, from `offset` bytes into each of four records. */
FC_INLINE void gather_rows(void *wide, size_t size, const void *const from[4], size_t offset) {
    f4 at[16];
    FC_UNROLL for (size_t k = 0; k < size / sizeof(f4); k += 4) {
        size_t start = offset + k * sizeof(float);
        f4_gather(at + k, (const char *)from[0] + start, (const char *)from[1] + start,
                  (const char *)from[2] + start, (const char *)from[3] + start);
    }
    memcpy(wide, at, size);
}

FC_INLINE wide_body gather_body(const fc_solver_body *bodies, const uint32_t index[4]) {
    wide_body body;
    const void *from[4] = {bodies + index[0], bodies + index[1], bodies + index[2],
                           bodies + index[3]};
    gather_rows(&body, sizeof body, from, 0);
    return body;
}

FC_INLINE wspin lever_of(const wide_body *body, wvec point, wvec direction) {
    wspin lever;
#if FC_DIM == 3
    wvec moment = wvec_cross(wvec_sub(point, body->center), direction);
    FC_EACH_SPIN(k) lever.at[k] = wvec_dot(body->spin_axes.column[k], moment);
#else
    lever.at[0] = body->spin_axes * wvec_cross(wvec_sub(point, body->center), direction);
#endif
    return lever;
}

/* The speed that an impulse of 1 through one pair of levers causes through another. */
FC_INLINE f4 spin_response(const fc_contact_batch *batch, const fc_levers *one,
                           const fc_levers *other) {
    return batch->inverse_mass_a * wspin_dot(one->a, other->a) +
           batch->inverse_mass_b * wspin_dot(one->b, other->b);
}

FC_INLINE f4 mass_of(f4 response) {
    return f4_keep(response >= FC_LEAST_INVERSE_MASS, 1 / response);
}

/* Everything that one batch is built from. */
typedef struct source {
    const void *contacts[4];
    wide_body a, b;
    i4 point_count;
    wide_point points[FC_MAX_POINTS];
    f4 deepest;
    f4 stiffness;
    f4 lead;                        /* along the normal */
    f4 impulses[4 * FC_TWIST_ROWS]; /* fc_contact's forces, over one sub-step */
} source;

FC_INLINE void read_contacts(source *from, fc_contact_batch *batch, const fc_solver *solver) {
    const fc_motion_store *motion = &solver->motion;
    const fc_manifold *m[4];
    FC_EACH_LANE(lane) {
        uint32_t at = batch->contact[lane];
        const fc_contact *contact =
            at == FC_NONE ? &solver->no_contact : solver->contacts.items + at;
        from->contacts[lane] = contact;
        m[lane] = &contact->manifold;
        batch->a[lane] = at == FC_NONE ? 0 : solver->bodies.index.items[m[lane]->a];
        batch->b[lane] = at == FC_NONE ? 0 : solver->bodies.index.items[m[lane]->b];
    }
#define OF_SIDE(column, side)                                                                      \
    ((f4){(column)[m[0]->side], (column)[m[1]->side], (column)[m[2]->side], (column)[m[3]->side]})
    from->point_count = (i4){(int32_t)m[0]->point_count, (int32_t)m[1]->point_count,
                             (int32_t)m[2]->point_count, (int32_t)m[3]->point_count};
    i4 used = from->point_count > 0;
    batch->friction.coefficient =
        f4_keep(used, f4_sqrt(OF_SIDE(motion->friction, a) * OF_SIDE(motion->friction, b)));
    batch->restitution =
        f4_keep(used, f4_min(OF_SIDE(motion->restitution, a), OF_SIDE(motion->restitution, b)));
    batch->bouncy = i4_any(batch->restitution > 0);
    batch->row_count = m[0]->point_count; /* no later lane has more */

    gather_rows(&batch->normal, sizeof batch->normal, from->contacts, 0);
    gather_rows(from->impulses, sizeof from->impulses, from->contacts,
                offsetof(fc_contact, forces));
    FC_UNROLL for (int k = 0; k < 4 * FC_TWIST_ROWS; k++) from->impulses[k] *= solver->timing.h;

    from->a = gather_body(solver->bodies.list.items, batch->a);
    from->b = gather_body(solver->bodies.list.items, batch->b);
    wvec lead;
    gather_rows(&lead, sizeof lead, from->contacts, offsetof(fc_contact, lead));
    from->a.center = wvec_add(from->a.center, lead);
    from->lead = wvec_dot(lead, batch->normal);
    batch->inverse_mass_a = from->a.inverse_mass;
    batch->inverse_mass_b = from->b.inverse_mass;
    batch->thickness = f4_select(used, f4_min(from->a.thickness, from->b.thickness), f4_splat(1));
    batch->total_impulse = f4_splat(0);

    const fc_solver_body *bodies = solver->bodies.list.items;
    FC_EACH_LANE(lane) {
        uint32_t contacts = fc_maxu(fc_count_bits(bodies[batch->a[lane]].colors),
                                    fc_count_bits(bodies[batch->b[lane]].colors));
        from->stiffness[lane] = contacts > TOWER_CONTACTS ? HEAP_STIFFNESS : TOWER_STIFFNESS;
        if (contacts > HEAP_CONTACTS) from->stiffness[lane] *= HEAP_CONTACTS / (float)contacts;
    }
    float of_spring = solver->timing.h / solver->timing.spring_h;
    from->stiffness *= of_spring * of_spring;
    batch->softness = from->stiffness / (from->stiffness + FC_SPRING_RATE);
}

FC_INLINE void build_points(source *from, fc_contact_batch *batch, fc_point_row *rows,
                            fc_sides *carry, const fc_timing *timing) {
    f4 speed_borne = f4_splat(0), push = f4_splat(0);
    from->deepest = f4_splat(-FLT_MAX);
    for (uint32_t k = 0; k < batch->row_count; k++) {
        i4 used = from->point_count > (int32_t)k;
        wide_point point;
        gather_rows(&point, sizeof point, from->contacts,
                    offsetof(fc_manifold, points) + k * sizeof(fc_point));
        FC_EACH_AXIS(axis) point.position.at[axis] = f4_keep(used, point.position.at[axis]);
        point.depth = f4_select(used, point.depth, f4_splat(-FC_MAX_COORDINATE));
        from->points[k] = point;
        from->deepest = f4_max(from->deepest, point.depth);

        fc_levers levers = {lever_of(&from->a, point.position, batch->normal),
                            lever_of(&from->b, point.position, batch->normal)};
        f4 response =
            batch->inverse_mass_a + batch->inverse_mass_b + spin_response(batch, &levers, &levers);
        f4 impulse = from->impulses[k];
        rows[k].levers = levers;
        rows[k].mass = f4_keep(used, mass_of(response));
        rows[k].separation = from->lead - point.depth;
        rows[k].impulse = impulse;
        speed_borne = f4_max(speed_borne, impulse * response);
        push += impulse;
        fc_apply_spin(carry, batch, &levers, impulse);
    }
    fc_apply_linear(carry, batch, batch->normal, push);

    f4 jolt = LEAST_JOLT * timing->inverse_h * batch->thickness /
              (batch->inverse_mass_a + batch->inverse_mass_b);
    batch->least_jolt = f4_select(from->point_count > 1, jolt, f4_splat(INFINITY));
    f4 sag = speed_borne * timing->h / from->stiffness;
    batch->spring_reach = -f4_min(SPRING_GREATEST_REACH * batch->thickness,
                                  SPRING_SLOP * batch->thickness + SPRING_HEADROOM * sag);
}

FC_INLINE wide_point friction_center(const source *from, const fc_contact_batch *batch) {
    wide_point center = from->points[0];
    if (batch->row_count == 1) return center;
    f4 band = FRICTION_BAND * batch->thickness;
    f4 weights = f4_max(f4_splat(0), band + (center.depth - from->deepest));
    wvec offset = wvec_splat(FC_VEC_ZERO);
    for (uint32_t k = 1; k < batch->row_count; k++) {
        f4 weight = f4_max(f4_splat(0), band + (from->points[k].depth - from->deepest));
        offset =
            wvec_add_scaled(offset, wvec_sub(from->points[k].position, center.position), weight);
        weights += weight;
    }
    return (wide_point){wvec_add_scaled(center.position, offset, 1 / weights), from->deepest};
}

#if FC_DIM == 3
/* A unit vector at right angles to the normal, after Duff and others (2017). */
FC_INLINE wvec tangent_to(wvec n) {
    f4 sign = f4_flip(f4_splat(1), f4_sign(n.at[2]));
    f4 scaled_x = n.at[0] / (sign + n.at[2]);
    return (wvec){{sign - n.at[0] * scaled_x, -n.at[1] * scaled_x, -n.at[0]}};
}

FC_INLINE void build_turning(const source *from, fc_contact_batch *batch, fc_point_row *rows,
                             wvec center, fc_sides *carry) {
    fc_friction *friction = &batch->friction;
    friction->impulse.about_normal = rows[0].radius = f4_splat(0);
    if (batch->row_count == 1) return;
    for (uint32_t k = 0; k < batch->row_count; k++) {
        wvec arm = wvec_sub(from->points[k].position, center);
        rows[k].radius = f4_sqrt(wvec_dot(arm, arm));
    }
    FC_EACH_SPIN(k) {
        friction->turning.a.at[k] = wvec_dot(from->a.spin_axes.column[k], batch->normal);
        friction->turning.b.at[k] = wvec_dot(from->b.spin_axes.column[k], batch->normal);
    }
    f4 response = spin_response(batch, &friction->turning, &friction->turning);
    friction->turning_mass = f4_keep(response >= FLT_MIN, 1 / response);
    friction->impulse.about_normal = from->impulses[FC_MAX_POINTS + FC_DIM];
    fc_apply_spin(carry, batch, &friction->turning, friction->impulse.about_normal);
}
#endif

FC_INLINE void build_friction(const source *from, fc_contact_batch *batch, fc_point_row *rows,
                              fc_sides *carry) {
    fc_friction *friction = &batch->friction;
    wide_point center = friction_center(from, batch);
#if FC_DIM == 3
    friction->tangent = tangent_to(batch->normal);
    build_turning(from, batch, rows, center.position, carry);
#else
    (void)rows;
#endif
    /* Each lever ends on its own body's surface, however wide the gap. */
    wvec to_surface = wvec_scale(batch->normal, 0.5f * center.depth);
    wvec on_a = wvec_add(center.position, to_surface), on_b = wvec_sub(center.position, to_surface);
    wvec tangents[FC_DIM - 1], before;
    fc_tangents(tangents, batch);
    FC_EACH_AXIS(k) before.at[k] = from->impulses[FC_MAX_POINTS + k];
    fc_levers *levers = friction->levers;
    FC_EACH_ROW(t) {
        levers[t] = (fc_levers){lever_of(&from->a, on_a, tangents[t]),
                                lever_of(&from->b, on_b, tangents[t])};
        f4 impulse = friction->impulse.along[t] = wvec_dot(before, tangents[t]);
        fc_apply_linear(carry, batch, tangents[t], impulse);
        fc_apply_spin(carry, batch, levers + t, impulse);
    }
    f4 response = spin_response(batch, levers, levers);
#if FC_DIM == 3
    /* At least the larger eigenvalue, so that no direction overshoots. */
    response = f4_max(response, spin_response(batch, levers + 1, levers + 1)) +
               f4_abs(spin_response(batch, levers, levers + 1));
#endif
    friction->mass = mass_of(batch->inverse_mass_a + batch->inverse_mass_b + response);
}

/* Marks the bodies of the lanes in which one crushes the other. True if there is any. */
FC_INLINE bool mark_crushed(fc_solver *solver, const fc_contact_batch *batch, f4 deepest) {
    f4 of_heavy = f4_min(batch->inverse_mass_a, batch->inverse_mass_b);
    f4 of_light = f4_max(batch->inverse_mass_a, batch->inverse_mass_b);
    i4 lanes = (of_heavy > 0) & (of_light > CRUSHING_MASS_RATIO * of_heavy);
    if (!i4_any(lanes)) return false;
    fc_sides sides = fc_sides_gather(solver->bodies.velocity.items, batch);
    f4 travel =
        f4_min(f4_splat(0), deepest) - fc_linear_speed(&sides, batch->normal) * solver->timing.dt;
    lanes &= (travel > CRUSHING_TRAVEL * batch->thickness) |
             (deepest > CRUSHING_DEPTH * batch->thickness);
    fc_batch_mark(batch, solver->bodies.mark.items, lanes, 1);
    return i4_any(lanes);
}

static void list_crushed(fc_solver *solver) {
    for (uint32_t i = 0; i < solver->batches.count; i++) {
        if (fc_batch_is_marked(solver->batches.items + i, solver->bodies.mark.items, 1)) {
            solver->crushed.items[solver->crushed.count++] = i;
        }
    }
}

void fc_build_rows(fc_solver *solver) {
    uint32_t row_count = 0;
    bool any_crushed = false;
    solver->any_bouncy = false;
    solver->crushed.count = 0;
    fc_clear_marks(&solver->bodies);
    for (uint32_t i = 0; i < solver->batches.count; i++) {
        fc_contact_batch *batch = solver->batches.items + i;
        fc_point_row *rows = solver->rows.items + row_count;
        source from;
        read_contacts(&from, batch, solver);
        batch->first_row = row_count;
        row_count += batch->row_count;
        solver->any_bouncy |= batch->bouncy != 0;

        fc_sides carry = fc_sides_gather(solver->bodies.carry.items, batch);
        build_points(&from, batch, rows, &carry, &solver->timing);
        build_friction(&from, batch, rows, &carry);
        fc_sides_scatter(solver->bodies.carry.items, batch, &carry);
        any_crushed |= mark_crushed(solver, batch, from.deepest - from.lead);
    }
    if (any_crushed) list_crushed(solver);
}

/* Returns the lanes that are deeper than their spring reaches. */
FC_INLINE i4 store_batch(fc_solver *solver, const fc_contact_batch *batch) {
    const fc_point_row *rows = solver->rows.items + batch->first_row;
    f4 forces[4 * FC_TWIST_ROWS] = {0};
    i4 deep = i4_splat(0);
    FC_UNROLL for (uint32_t k = 0; k < FC_MAX_POINTS; k++) {
        if (k >= batch->row_count) continue;
        forces[k] = rows[k].impulse;
        deep |= rows[k].separation < batch->spring_reach;
    }
    wvec tangents[FC_DIM - 1];
    fc_tangents(tangents, batch);
    FC_EACH_ROW(t) FC_EACH_AXIS(k) {
        forces[FC_MAX_POINTS + k] += tangents[t].at[k] * batch->friction.impulse.along[t];
    }
#if FC_DIM == 3
    forces[FC_MAX_POINTS + FC_DIM] = batch->friction.impulse.about_normal;
#endif
    FC_UNROLL for (int k = 0; k < 4 * FC_TWIST_ROWS; k++) {
        forces[k] *= solver->timing.inverse_h;
        forces[k] = f4_keep(f4_abs(forces[k]) <= GREATEST_FORCE, forces[k]);
    }
    FC_EACH_ROW(r) f4_transpose(forces + 4 * (size_t)r);
    f4 total = f4_min(f4_splat(FLT_MAX), batch->total_impulse);
    FC_EACH_LANE(lane) {
        if (batch->contact[lane] == FC_NONE) continue;
        fc_contact *contact = solver->contacts.items + batch->contact[lane];
        FC_EACH_ROW(r) contact->forces[r] = forces[4 * r + lane];
        contact->impulse = total[lane];
    }
    return deep;
}

bool fc_store_forces(fc_solver *solver) {
    uint32_t *mark = solver->bodies.mark.items;
    fc_clear_marks(&solver->bodies);
    bool any_deep = false;
    for (uint32_t i = 0; i < solver->batches.count; i++) {
        const fc_contact_batch *batch = solver->batches.items + i;
        i4 deep = store_batch(solver, batch);
        if (!i4_any(deep)) continue;
        fc_batch_mark(batch, mark, deep, 1);
        any_deep = true;
    }
    return any_deep;
}
