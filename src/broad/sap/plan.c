#include "broad/sap/plan.h"

enum {
    MAX_SAMPLES = 96,
    MIN_SAMPLES = 16,
    STEPS_PER_BODY_SIZE = 32,
    MAX_LENGTH_IN_BODIES = 16, /* along the sweep: a long body makes seven others scan as far */
    /* Two boxes that overlap touch up to three strips in a row, and those must be distinct. */
    MIN_STRIPS = 4,
    MAX_STRIPS = 1 << (16 - FC_STRIP_BITS)
};

/* In typical bodies. Wider strips hold fewer copies of bodies but make for longer scans; a third
 * more or less changes the time by a few percent. */
#define STRIP_WIDTH (FC_DIM == 3 ? 3.5f : 10.0f)

/* f4_round is exact below 2^22. */
#define MAX_QUANTISED 4e6f

/* Rounding adds at most one, and the body then still lies in two strips. */
#define MAX_QUANTISED_WIDTH ((1 << FC_STRIP_BITS) - 2)

/* The three greatest values seen, by lane. The third is a maximum that ignores two outliers. */
typedef struct podium {
    f4 place[3];
} podium;

FC_INLINE void podium_add(podium *p, f4 value) {
    FC_UNROLL for (int i = 0; i < 3; i++) {
        f4 lesser = f4_min(p->place[i], value);
        p->place[i] = f4_max(p->place[i], value);
        value = lesser;
    }
}

/* What nearly all bodies are like, by axis. */
typedef struct survey {
    f4 low, range, mean_size, large_size;
} survey;

static survey take_survey(const fc_broad_input *input) {
    uint32_t samples = fc_minu(fc_maxu(input->count / 8, MIN_SAMPLES), MAX_SAMPLES);
    f4 none = f4_splat(-INFINITY), sizes[MAX_SAMPLES];
    podium lowest = {{none, none, none}}, highest = lowest, largest = lowest;
    for (uint32_t i = 0; i < samples; i++) {
        const fc_aabb *box = &input->bounds[input->slots[fc_sample_index(i, input->count)]];
        sizes[i] = fc_aabb_high(box) - fc_aabb_low(box);
        podium_add(&lowest, -fc_aabb_low(box));
        podium_add(&highest, fc_aabb_high(box));
        podium_add(&largest, sizes[i]);
    }
    f4 sum = f4_splat(0);
    for (uint32_t i = 0; i < samples; i++) sum += f4_min(sizes[i], largest.place[2]);
    f4 mean = sum / (float)samples;
    f4 least_size = f4_max(f4_greatest(mean) / 16, f4_splat(FC_MIN_BOX_SIDE));
    return (survey){.low = -lowest.place[2],
                    .range = f4_max(highest.place[2] + lowest.place[2], least_size),
                    .mean_size = f4_max(mean, least_size),
                    .large_size = largest.place[2]};
}

static void count_strips(fc_sap_plan *plan, f4 wanted, uint32_t bodies) {
    plan->strips[1] = 1;
    for (uint32_t i = 0; i < FC_DIM - 1; i++) {
        uint32_t strips = MIN_STRIPS;
        float needed = wanted[(plan->axis + 1 + i) % FC_DIM];
        while (strips < MAX_STRIPS && (float)strips < needed) strips *= 2;
        plan->strips[i] = strips;
    }
    while (plan->strips[0] * plan->strips[1] > fc_most_strips(bodies)) {
        uint32_t *most = &plan->strips[plan->strips[1] > plan->strips[0]];
        *most /= 2;
    }
}

fc_sap_plan fc_sap_plan_for(const fc_broad_input *input) {
    survey seen = take_survey(input);
    f4 bodies_across = seen.range / seen.mean_size;
    fc_sap_plan plan = {.axis = 0};
    for (uint32_t k = 1; k < FC_DIM; k++)
        if (bodies_across[k] > bodies_across[plan.axis]) plan.axis = k;

    /* A body may lie in two strips each way, so they are wider than nearly all bodies. They start
     * just below the bodies, so that a flat crowd lies in one row of them. */
    f4 widths = f4_max(seen.mean_size * STRIP_WIDTH, seen.large_size * 1.25f);
    count_strips(&plan, seen.range / widths + 1, input->count);

    /* The survey leaves out the extremes, so a quarter is added at each end of the sweep. */
    float length = 1.5f * seen.range[plan.axis];
    float most_steps = (float)fc_most_steps(input->count);
    plan.steps =
        (uint32_t)fc_clampf(1.5f * STEPS_PER_BODY_SIZE * bodies_across[plan.axis], 2, most_steps);
    i4 along = (i4){0, 1, 2, 3} == (int32_t)plan.axis;
    f4 last_step = f4_splat((float)(plan.steps - 1));
    plan.origin = seen.low - f4_select(along, seen.range, seen.mean_size) / 4;
    plan.scale = f4_select(along, last_step / length, (float)(1 << FC_STRIP_BITS) / widths);
    plan.low = f4_keep(~along, f4_splat(-MAX_QUANTISED));
    plan.high = f4_select(along, last_step, f4_splat(MAX_QUANTISED));
    f4 longest_along = f4_max(MAX_LENGTH_IN_BODIES * seen.large_size * plan.scale, f4_splat(2));
    plan.longest = f4_select(along, longest_along, f4_splat(MAX_QUANTISED_WIDTH));
    plan.longest = f4_select((i4){0, 1, 2, 3} < FC_DIM, plan.longest, f4_splat(INFINITY));
    plan.permutation = i4_permutation(((i4){0, 1, 2, 3} + (int32_t)plan.axis) % FC_DIM);
    return plan;
}
