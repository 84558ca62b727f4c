/* Restitution. A contact bounces just before the sub-step in which it would close, while it still
 * has its whole speed. Contacts bounce one after another, each keeping exactly the energy that its
 * restitution says, so no number of bodies colliding at once gains or loses any. */
#include "dynamics/contact/batch.h"

/* A bounce may set off others. What is left after so many rounds is solved as inelastic. */
#define BOUNCE_PASSES 16u

/* For sharing one bounce among the points of a contact. */
#define SHARING_ITERATIONS 12

/* Looks a little past the sub-step, so that rounding cannot let a point arrive unbounced. */
#define SUBSTEPS_AHEAD 1.05f

/* Points that land within this share of the thickness of each other land together. */
#define LANDING_BAND 0.001f

typedef struct landing {
    i4 lanes;
    i4 points[FC_MAX_POINTS];
    f4 speeds[FC_MAX_POINTS];
    f4 restitution;
} landing;

/* False if no lane lands. */
FC_INLINE bool find_landing(landing *found, const fc_step_params *step,
                            const fc_contact_batch *batch, const fc_point_row *rows,
                            const fc_sides *sides, const float *gravity_scale) {
    f4 of_a = f4_splat(0), of_b = of_a;
    FC_EACH_LANE(lane) {
        of_a[lane] = gravity_scale[batch->a[lane]];
        of_b[lane] = gravity_scale[batch->b[lane]];
    }
    f4 downward = wvec_dot(wvec_splat(step->gravity), batch->normal);
    f4 pull = downward * (of_a - of_b);
    f4 resting = fc_resting_speed(step, 1) * f4_max(f4_abs(of_a), f4_abs(of_b));
    float h = step->h;
    f4 soonest = f4_splat(FLT_MAX), gap = f4_splat(0), speed = f4_splat(1);
    for (uint32_t k = 0; k < batch->row_count; k++) {
        found->speeds[k] = fc_point_speed(sides, batch, rows + k);
        f4 after = rows[k].separation + (found->speeds[k] - pull * h) * (SUBSTEPS_AHEAD * h);
        i4 closing = (found->speeds[k] < -resting) & (rows[k].mass > 0);
        found->points[k] = closing & (after < LANDING_BAND * batch->thickness);
        i4 sooner = closing & (after < soonest);
        soonest = f4_select(sooner, after, soonest);
        gap = f4_select(sooner, rows[k].separation, gap);
        speed = f4_select(sooner, found->speeds[k], speed);
    }
    found->lanes = (soonest < 0) & (batch->restitution > 0);
    if (!i4_any(found->lanes)) return false;

    /* It bounces short of the surface, so it leaves at the speed that a true bounce has there. */
    f4 e2 = batch->restitution * batch->restitution;
    f4 unfallen = 2 * pull * f4_max(f4_splat(0), gap) / (speed * speed);
    f4 corrected = e2 - f4_keep(pull != 0, unfallen) * (1 - e2);
    found->restitution = f4_sqrt(f4_min(f4_max(f4_splat(0), corrected), f4_max(f4_splat(1), e2)));
    return true;
}

/* Finds the impulses that would stop the landing points, and scales them to the bounce. Scaling by
 * the energy keeps that exact, however far the iterations got. */
static void reflect(const landing *found, fc_contact_batch *batch, const fc_point_row *rows,
                    fc_sides *sides) {
    f4 impulses[FC_MAX_POINTS] = {0};
    fc_sides stopped = *sides;
    for (int i = 0; i < (batch->row_count > 1 ? SHARING_ITERATIONS : 1); i++) {
        for (uint32_t k = 0; k < batch->row_count; k++) {
            f4 impulse = impulses[k] - rows[k].mass * fc_point_speed(&stopped, batch, rows + k);
            impulse = f4_keep(found->lanes & found->points[k], f4_max(f4_splat(0), impulse));
            fc_apply_at_point(&stopped, batch, rows + k, impulse - impulses[k]);
            impulses[k] = impulse;
        }
    }
    f4 before = f4_splat(0), after = f4_splat(0);
    for (uint32_t k = 0; k < batch->row_count; k++) {
        before += impulses[k] * found->speeds[k];
        after += impulses[k] * fc_point_speed(&stopped, batch, rows + k);
    }
    f4 scale = f4_keep(after > before, (1 + found->restitution) * (before / (before - after)));

    f4 normal_impulse = f4_splat(0), moment = f4_splat(0);
    for (uint32_t k = 0; k < batch->row_count; k++) {
        f4 impulse = impulses[k] * scale;
        fc_apply_at_point(sides, batch, rows + k, impulse);
        normal_impulse += impulse;
        moment += fc_friction_moment(rows + k, impulse);
    }
    batch->total_impulse += normal_impulse;
    fc_friction_impulse friction = {0};
    fc_solve_friction(sides, batch, &friction, normal_impulse, moment);
}

void fc_contacts_bounce(fc_contact_solver *contacts, fc_solver_bodies *bodies,
                        const fc_step_params *step) {
    if (!contacts->any_bouncy) return;
    fc_twist *velocity = bodies->velocity.items;
    uint32_t *mark = contacts->last_pass.items;
    fc_clear_marks(contacts);
    bool any = true;
    for (uint32_t pass = 0; any && pass < BOUNCE_PASSES; pass++) {
        any = false;
        for (uint32_t i = 0; i < contacts->batches.count; i++) {
            fc_contact_batch *batch = contacts->batches.items + i;
            if (!batch->bouncy || !fc_batch_is_marked(batch, mark, pass)) continue;
            const fc_point_row *rows = contacts->rows.items + batch->first_row;
            fc_sides sides = fc_sides_gather(velocity, batch);
            landing found;
            if (!find_landing(&found, step, batch, rows, &sides, bodies->gravity_scale.items))
                continue;
            reflect(&found, batch, rows, &sides);
            fc_sides_scatter(velocity, batch, &sides);
            fc_batch_mark(batch, mark, found.lanes, pass + 1);
            any = true;
        }
    }
}
