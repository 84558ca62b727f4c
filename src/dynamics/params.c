#include "dynamics/params.h"

#include <math.h>

/* Sag falls with the square of this. 2D heaps are deeper, and their sub-steps cheaper. */
#define LEAST_SUBSTEPS (FC_DIM == 3 ? 6u : 8u)
#define LEAST_SUBSTEP_RATE (49.0f * LEAST_SUBSTEPS) /* they serve down to 50 steps a second */

/* A body sinks into its support by about gravity * h^2 whatever its size. Small ones get shorter
 * sub-steps, so that this stays within such a share of their thickness. */
#define GREATEST_SAG 0.003f
#define MOST_SUBSTEPS_FOR_SAG 16.0f

/* Shorter steps move nothing: dividing by them could overflow. */
#define SHORTEST_STEP 1e-9f

/* After a long sub-step the springs stiffen again by this share a step, and they are never made for
 * one more than so many times the present. */
#define SPRING_RECOVERY 0.005f
#define SOFTEST_SPRING 3.0f

static void divide(fc_step_params *step, uint32_t substeps, float last_spring_h) {
    step->substeps = substeps;
    step->h = step->dt / (float)substeps;
    step->inverse_h = 1 / step->h;
    step->spring_h =
        fc_clampf((1 - SPRING_RECOVERY) * last_spring_h, step->h, SOFTEST_SPRING * step->h);
}

fc_step_params fc_step_params_of(fc_vec gravity, float dt, float last_spring_h) {
    fc_step_params step = {.gravity = gravity};
    if (dt < SHORTEST_STEP) return step;
    step.dt = fc_minf(dt, FC_MAX_STEP);
    uint32_t substeps = (uint32_t)ceilf(step.dt * LEAST_SUBSTEP_RATE);
    divide(&step, fc_maxu(LEAST_SUBSTEPS, substeps), last_spring_h);
    return step;
}

void fc_step_params_refine(fc_step_params *step, float thickness, float last_spring_h) {
    float rate = sqrtf(fc_length(step->gravity) / (GREATEST_SAG * thickness));
    uint32_t substeps = (uint32_t)ceilf(fc_minf(MOST_SUBSTEPS_FOR_SAG, step->dt * rate));
    if (substeps > step->substeps) divide(step, substeps, last_spring_h);
}
