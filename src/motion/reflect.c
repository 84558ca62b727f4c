#include "motion/reflect.h"

/* Changes a velocity by `speed` along `normal`, staying within what a column may hold. */
static void kick(fc_motion_store *motion, uint32_t slot, fc_vec normal, double speed) {
    if (speed == 0) return;
    float *velocity = motion->velocity + (size_t)FC_DIM * slot;
    FC_EACH_AXIS(k) {
        float sum = (float)(velocity[k] + speed * normal.raw[k]);
        velocity[k] = fc_clampf(sum, -FC_MAX_COORDINATE, FC_MAX_COORDINATE);
    }
    fc_motion_mark_dirty(motion, slot, FC_DIRTY);
}

static double speed_along(const fc_motion_store *motion, const fc_scene *scene, uint32_t slot,
                          fc_vec normal) {
    if (scene->columns.flags[slot] & FC_STATIC) return 0;
    return fc_dot(fc_velocity(motion, slot), normal);
}

void fc_reflect(fc_motion_store *motion, const fc_scene *scene, const uint8_t *vacated,
                fc_contacts *contacts) {
    for (size_t i = 0; i < contacts->count; i++) {
        uint32_t a = contacts->body_a[i], b = contacts->body_b[i];
        if (contacts->point_count[i] == 0 || contacts->depth[i] < 0) continue;
        if (vacated[a] || vacated[b] || !fc_takes_part(scene, a) || !fc_takes_part(scene, b))
            continue;
        if ((motion->faults[a] | motion->faults[b]) & FC_RESOLVE_FAULTS) continue;

        fc_vec normal = fc_vec_load(contacts->normal + FC_DIM * i);
        double parting =
            speed_along(motion, scene, b, normal) - speed_along(motion, scene, a, normal);
        double inverse_a = fc_inverse_mass(motion, scene, a);
        double inverse_b = fc_inverse_mass(motion, scene, b);
        if (parting >= 0 || inverse_a + inverse_b == 0) continue;

        double restitution = fc_minf(motion->restitution[a], motion->restitution[b]);
        double impulse = -(1 + restitution) * parting / (inverse_a + inverse_b);
        kick(motion, a, normal, -impulse * inverse_a);
        kick(motion, b, normal, impulse * inverse_b);
        double total = contacts->impulse[i] + impulse;
        contacts->impulse[i] = total < FLT_MAX ? (float)total : FLT_MAX;
    }
}
