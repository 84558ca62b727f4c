/* From contacts to the rows that the solver iterates on, and back. */
#include "dynamics/contact/batch.h"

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

/* An overlap is deep from so many times its spring's reach on. */
#define JOLTING_REACHES 4.0f

/* In radians. The chord of a longer turn than this in one step is not followed. */
#define GREATEST_CHORD_ANGLE 0.5f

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

/* A wide record has a whole vector for each word of the plain one. */
#define ASSERT_WIDENS(wide, plain, field)                                                          \
    _Static_assert(offsetof(wide, field) == 4 * offsetof(plain, field), "gather_rows transposes "  \
                                                                        "it")
ASSERT_WIDENS(wide_body, fc_solver_body, center);
ASSERT_WIDENS(wide_body, fc_solver_body, inverse_mass);
ASSERT_WIDENS(wide_body, fc_solver_body, spin_axes);
ASSERT_WIDENS(wide_body, fc_solver_body, thickness);
ASSERT_WIDENS(wide_point, fc_point, position);
ASSERT_WIDENS(wide_point, fc_point, depth);
_Static_assert(sizeof(wide_body) <= 16 * sizeof(f4), "gather_rows has room for four rows");

/* Fills a wide record of `size` bytes, from `offset` bytes into each of four records. */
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

FC_INLINE wspin jacobian_of(const wide_body *body, wvec point, wvec direction) {
    wspin jacobian;
#if FC_DIM == 3
    wvec moment = wvec_cross(wvec_sub(point, body->center), direction);
    FC_EACH_SPIN(k) jacobian.at[k] = wvec_dot(body->spin_axes.column[k], moment);
#else
    jacobian.at[0] = body->spin_axes * wvec_cross(wvec_sub(point, body->center), direction);
#endif
    return jacobian;
}

/* The speed that an impulse of 1 through one Jacobian causes through another. */
FC_INLINE f4 spin_response(const fc_contact_batch *batch, const fc_angular_jacobian *one,
                           const fc_angular_jacobian *other) {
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
    f4 impact_offset;               /* along the normal */
    f4 impulses[4 * FC_TWIST_ROWS]; /* the contacts' forces, over one sub-step */
} source;

FC_INLINE void read_contacts(source *from, fc_contact_batch *batch,
                             const fc_contact_solver *contacts, const fc_solver_bodies *bodies,
                             const fc_step_params *step, const fc_motion_store *motion, i4 spare) {
    const fc_manifold *m[4];
    FC_EACH_LANE(lane) {
        uint32_t at = batch->contact[lane];
        const fc_contact_constraint *contact =
            at == FC_NONE ? &contacts->no_contact : contacts->list.items + at;
        from->contacts[lane] = contact;
        m[lane] = &contact->manifold;
        batch->a[lane] = at == FC_NONE ? 0 : bodies->index.items[m[lane]->a];
        batch->b[lane] = at == FC_NONE ? 0 : bodies->index.items[m[lane]->b];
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
                offsetof(fc_contact_constraint, forces));
    FC_UNROLL for (int k = 0; k < 4 * FC_TWIST_ROWS; k++) from->impulses[k] *= step->h;

    from->a = gather_body(bodies->list.items, batch->a);
    from->b = gather_body(bodies->list.items, batch->b);
    wvec impact_offset;
    gather_rows(&impact_offset, sizeof impact_offset, from->contacts,
                offsetof(fc_contact_constraint, impact_offset));
    from->a.center = wvec_add(from->a.center, impact_offset);
    from->impact_offset = wvec_dot(impact_offset, batch->normal);
    batch->inverse_mass_a = from->a.inverse_mass;
    batch->inverse_mass_b = from->b.inverse_mass;
    i4_store(batch->to_a, (i4)f4_select(from->a.inverse_mass > 0, f4_load(batch->a), (f4)spare));
    i4_store(batch->to_b, (i4)f4_select(from->b.inverse_mass > 0, f4_load(batch->b), (f4)spare));
    batch->thickness = f4_select(used, f4_min(from->a.thickness, from->b.thickness), f4_splat(1));
    batch->total_impulse = f4_splat(0);

    const fc_body_load *loads = contacts->loads.items;
    FC_EACH_LANE(lane) {
        uint32_t count =
            fc_maxu(loads[batch->a[lane]].contact_count, loads[batch->b[lane]].contact_count);
        from->stiffness[lane] = count > TOWER_CONTACTS ? HEAP_STIFFNESS : TOWER_STIFFNESS;
        if (count > HEAP_CONTACTS) from->stiffness[lane] *= HEAP_CONTACTS / (float)count;
    }
    float of_spring = step->h / step->spring_h;
    from->stiffness *= of_spring * of_spring;
    batch->softness = from->stiffness / (from->stiffness + FC_SPRING_RATE);
}

FC_INLINE void build_points(source *from, fc_contact_batch *batch, fc_point_row *rows,
                            fc_sides *warm_start, const fc_step_params *step) {
    f4 speed_borne = f4_splat(0), normal_impulse = f4_splat(0);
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

        fc_angular_jacobian jacobian = {jacobian_of(&from->a, point.position, batch->normal),
                                        jacobian_of(&from->b, point.position, batch->normal)};
        f4 response = batch->inverse_mass_a + batch->inverse_mass_b +
                      spin_response(batch, &jacobian, &jacobian);
        f4 impulse = from->impulses[k];
        rows[k].jacobian = jacobian;
        rows[k].mass = f4_keep(used, mass_of(response));
        rows[k].separation = from->impact_offset - point.depth;
        rows[k].impulse = impulse;
        speed_borne = f4_max(speed_borne, impulse * response);
        normal_impulse += impulse;
        fc_apply_spin(warm_start, batch, &jacobian, impulse);
    }
    fc_apply_linear(warm_start, batch, batch->normal, normal_impulse);

    f4 jolt = LEAST_JOLT * step->inverse_h * batch->thickness /
              (batch->inverse_mass_a + batch->inverse_mass_b);
    f4 sag = speed_borne * step->h / from->stiffness;
    batch->spring_reach = -f4_min(SPRING_GREATEST_REACH * batch->thickness,
                                  SPRING_SLOP * batch->thickness + SPRING_HEADROOM * sag);

    /* A deep overlap's spring pushes at its hardest in every sub-step, which counts too. */
    i4 is_deep = from->deepest > JOLTING_REACHES * -batch->spring_reach;
    batch->least_jolt =
        f4_select(from->point_count > 1, f4_keep(~is_deep, jolt), f4_splat(INFINITY));
    batch->sure_jolt = batch->least_jolt + FC_JOLT_OF_LOAD * normal_impulse;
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
                             wvec center, fc_sides *warm_start) {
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
    fc_apply_spin(warm_start, batch, &friction->turning, friction->impulse.about_normal);
}
#endif

/* A point of a turning body goes along a chord in a step, and not along its tangent: that is the
 * velocity at where it is halfway. Friction at the point itself lets a crate spiral off a
 * turntable. This is for kinematic bodies, on which a lever arm has no other effect. */
FC_INLINE wvec halfway_point(wvec point, const uint32_t index[4], f4 inverse_mass,
                             const fc_solver_bodies *bodies, float dt) {
    uint32_t lanes = i4_bits((inverse_mass == 0) & (i4_load(index) != 0));
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = fc_lowest_bit(lanes);
        const fc_solver_body *body = bodies->list.items + index[lane];
        fc_turn turn = fc_turn_of_spin(&body->spin_axes, bodies->velocity.items[index[lane]].spin);
        if (!(fc_turn_angle(turn) * dt < GREATEST_CHORD_ANGLE)) continue;
        fc_vec at = wvec_lane(&point, lane);
        wvec_set_lane(&point, lane,
                      fc_add_scaled(at, fc_turn_velocity(turn, fc_sub(at, body->center)), dt / 2));
    }
    return point;
}

FC_INLINE void build_friction(const source *from, fc_contact_batch *batch, fc_point_row *rows,
                              fc_sides *warm_start, const fc_solver_bodies *bodies, float dt) {
    fc_friction *friction = &batch->friction;
    wide_point center = friction_center(from, batch);
#if FC_DIM == 3
    friction->tangent = tangent_to(batch->normal);
    build_turning(from, batch, rows, center.position, warm_start);
#else
    (void)rows;
#endif
    /* Each lever arm ends on its own body's surface, however wide the gap. */
    wvec to_surface = wvec_scale(batch->normal, 0.5f * center.depth);
    wvec on_a = wvec_add(center.position, to_surface), on_b = wvec_sub(center.position, to_surface);
    on_a = halfway_point(on_a, batch->a, batch->inverse_mass_a, bodies, dt);
    on_b = halfway_point(on_b, batch->b, batch->inverse_mass_b, bodies, dt);
    wvec tangents[FC_DIM - 1], before;
    fc_tangents(tangents, batch);
    FC_EACH_AXIS(k) before.at[k] = from->impulses[FC_MAX_POINTS + k];
    fc_angular_jacobian *jacobian = friction->jacobian;
    FC_EACH_ROW(t) {
        jacobian[t] = (fc_angular_jacobian){jacobian_of(&from->a, on_a, tangents[t]),
                                            jacobian_of(&from->b, on_b, tangents[t])};
        f4 impulse = friction->impulse.along[t] = wvec_dot(before, tangents[t]);
        fc_apply_linear(warm_start, batch, tangents[t], impulse);
        fc_apply_spin(warm_start, batch, jacobian + t, impulse);
    }
    f4 response = spin_response(batch, jacobian, jacobian);
#if FC_DIM == 3
    /* At least the larger eigenvalue, so that no direction overshoots. */
    response = f4_max(response, spin_response(batch, jacobian + 1, jacobian + 1)) +
               f4_abs(spin_response(batch, jacobian, jacobian + 1));
#endif
    friction->mass = mass_of(batch->inverse_mass_a + batch->inverse_mass_b + response);
}

/* Marks the bodies of the lanes in which one crushes the other. True if there is any. */
FC_INLINE bool mark_crushed(uint32_t *mark, const fc_contact_batch *batch, const fc_twist *velocity,
                            f4 deepest, float dt) {
    f4 of_heavy = f4_min(batch->inverse_mass_a, batch->inverse_mass_b);
    f4 of_light = f4_max(batch->inverse_mass_a, batch->inverse_mass_b);
    i4 lanes = (of_heavy > 0) & (of_light > CRUSHING_MASS_RATIO * of_heavy);
    if (!i4_any(lanes)) return false;
    fc_sides sides = fc_sides_gather(velocity, batch);
    f4 travel = f4_min(f4_splat(0), deepest) - fc_linear_speed(&sides, batch->normal) * dt;
    lanes &= (travel > CRUSHING_TRAVEL * batch->thickness) |
             (deepest > CRUSHING_DEPTH * batch->thickness);
    fc_batch_mark(batch, mark, lanes, 1);
    return i4_any(lanes);
}

static void list_crushed(fc_contact_solver *contacts) {
    for (uint32_t i = 0; i < contacts->batches.count; i++) {
        if (fc_batch_is_marked(contacts->batches.items + i, contacts->last_pass.items, 1)) {
            contacts->crushed.items[contacts->crushed.count++] = i;
        }
    }
}

typedef struct row_job {
    fc_contact_solver *contacts;
    fc_solver_bodies *bodies;
    const fc_step_params *step;
    const fc_motion_store *motion;
    bool any_bouncy[FC_MAX_THREADS], any_crushed[FC_MAX_THREADS]; /* by part */
} row_job;

static void build_batches(void *context, uint32_t first, uint32_t end, uint32_t part) {
    row_job *job = context;
    fc_contact_solver *contacts = job->contacts;
    fc_solver_bodies *bodies = job->bodies;
    const fc_constraint_graph *graph = contacts->graph;
    const fc_step_params *step = job->step;
    i4 spare = i4_splat((int32_t)fc_spare_twist(bodies, part));
    bool any_bouncy = false, any_crushed = false;
    for (size_t i = first; i < end; i++) {
        fc_contact_batch *batch = contacts->batches.items + i;
        i4_store(batch->contact, i4_load(graph->lanes.items + 4 * i));
        batch->first_row = graph->first_row.items[i];
        fc_point_row *rows = contacts->rows.items + batch->first_row;
        source from;
        read_contacts(&from, batch, contacts, bodies, step, job->motion, spare);
        FC_ASSERT(batch->row_count > 0 &&
                  batch->row_count == graph->constraints.items[batch->contact[0]].row_count);
        any_bouncy |= batch->bouncy != 0;

        fc_sides warm_start = fc_sides_gather(bodies->warm_start.items, batch);
        build_points(&from, batch, rows, &warm_start, step);
        build_friction(&from, batch, rows, &warm_start, bodies, step->dt);
        fc_sides_scatter(bodies->warm_start.items, batch, &warm_start);
        any_crushed |= mark_crushed(contacts->last_pass.items, batch, bodies->velocity.items,
                                    from.deepest - from.impact_offset, step->dt);
    }
    if (any_bouncy) job->any_bouncy[part] = true;
    if (any_crushed) job->any_crushed[part] = true;
}

void fc_contacts_build_rows(fc_contact_solver *contacts, fc_solver_bodies *bodies,
                            const fc_step_params *step, const fc_motion_store *motion) {
    row_job job = {contacts, bodies, step, motion, {false}, {false}};
    contacts->crushed.count = 0;
    fc_clear_marks(contacts);
    fc_for_batches_by_color(contacts->graph, build_batches, &job);
    contacts->any_bouncy = fc_any_part(contacts->graph->threads, job.any_bouncy);
    if (fc_any_part(contacts->graph->threads, job.any_crushed)) list_crushed(contacts);
}

/* Returns the lanes that are deeper than their spring reaches. */
FC_INLINE i4 store_batch(fc_contact_solver *contacts, const fc_contact_batch *batch,
                         float inverse_h) {
    const fc_point_row *rows = contacts->rows.items + batch->first_row;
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
        forces[k] *= inverse_h;
        forces[k] = f4_keep(f4_abs(forces[k]) <= GREATEST_FORCE, forces[k]);
    }
    FC_EACH_ROW(r) f4_transpose(forces + 4 * (size_t)r);
    f4 total = f4_min(f4_splat(FLT_MAX), batch->total_impulse);
    FC_EACH_LANE(lane) {
        if (batch->contact[lane] == FC_NONE) continue;
        fc_contact_constraint *contact = contacts->list.items + batch->contact[lane];
        FC_EACH_ROW(r) contact->forces[r] = forces[4 * r + lane];
        contact->impulse = total[lane];
    }
    return deep;
}

typedef struct store_job {
    fc_contact_solver *contacts;
    float inverse_h;
    bool any_deep[FC_MAX_THREADS]; /* by part */
} store_job;

static void store_batches(void *context, uint32_t first, uint32_t end, uint32_t part) {
    store_job *job = context;
    uint32_t any_deep = 0;
    for (uint32_t i = first; i < end; i++) {
        fc_contact_batch *batch = job->contacts->batches.items + i;
        any_deep |= batch->deep = i4_bits(store_batch(job->contacts, batch, job->inverse_h));
    }
    if (any_deep) job->any_deep[part] = true;
}

bool fc_contacts_store_forces(fc_contact_solver *contacts, float inverse_h) {
    store_job job = {contacts, inverse_h, {false}};
    fc_for_batches(contacts->graph, store_batches, &job);
    if (!fc_any_part(contacts->graph->threads, job.any_deep)) return false;
    fc_clear_marks(contacts);
    for (uint32_t i = 0; i < contacts->batches.count; i++) {
        const fc_contact_batch *batch = contacts->batches.items + i;
        if (!batch->deep) continue;
        i4 lanes = ((int32_t)batch->deep & (i4){1, 2, 4, 8}) != 0;
        fc_batch_mark(batch, contacts->last_pass.items, lanes, 1);
    }
    return true;
}
