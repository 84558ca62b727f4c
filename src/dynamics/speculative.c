/* A speculative contact is the plane between the closest points. That is the wrong plane for
 * bodies that also move sideways: it would turn a ball aside before its touch, stop a bullet that
 * misses, and catch a sliding box on the lip of the next tile. A cast finds the true one. */
#include "dynamics/speculative.h"

#include "dynamics/seams.h"
#include "dynamics/sharing.h"
#include "narrow/convex.h"
#include "query/cast.h"

/* As shares of the thickness: the sideways travel in a step below which the first plane will do.
 * A bounce shows a wrong normal much more plainly. */
#define HARMLESS_TRAVEL 0.1f
#define HARMLESS_BOUNCY_TRAVEL 0.02f

/* Bodies that travel less than this share of the thickness in a step are at rest. */
#define RESTING_TRAVEL 0.0005f

/* The last sub-step already brakes for the one after it, so a cast looks a little past that. */
#define EXTRA_SUB_STEPS 1.25f

/* The cosine above which two normals count as the same. */
#define SAME_NORMAL 0.99995f

typedef struct meeting {
    const fc_body *a, *b;
    fc_vec travel; /* of A, as B sees it */
    float thickness, margin;
    bool has_immovable;
    bool was_cast, hits;
    fc_cast_hit hit;
} meeting;

FC_INLINE fc_vec velocity_of(const fc_speculation *input, uint32_t slot) {
    bool is_static = input->scene->role[slot] != FC_ROLE_MOVING;
    return is_static ? FC_VEC_ZERO : fc_velocity(input->motion, slot);
}

FC_INLINE float thickness_of(const fc_speculation *input, uint32_t slot) {
    bool is_dynamic = fc_inverse_mass(input->motion, input->scene, slot) > 0;
    return is_dynamic ? fc_solver_thickness(input->scene->bodies + slot) : INFINITY;
}

/* Whether the plane of a contact that is about to close may be wrong enough to matter. */
static bool is_in_doubt(const fc_speculation *input, const fc_manifold *m, meeting *pair) {
    float of_a = thickness_of(input, m->a), of_b = thickness_of(input, m->b);
    pair->thickness = fc_minf(of_a, of_b);
    pair->has_immovable = fc_maxf(of_a, of_b) == INFINITY;
    pair->margin = fc_pair_margin(&input->margins, (fc_pair){m->a, m->b});
    pair->a = input->scene->bodies + m->a;
    pair->b = input->scene->bodies + m->b;
    float closing = fc_dot(pair->travel, m->normal);
    if (m->depth > FC_LIP * pair->thickness || closing < RESTING_TRAVEL * pair->thickness)
        return false;
    bool may_have_lip = !fc_is_level(pair->a->shape) && !fc_is_level(pair->b->shape);
    if (may_have_lip && pair->has_immovable) return true;

    const float *restitution = input->motion->restitution;
    bool bouncy = restitution[m->a] > 0 && restitution[m->b] > 0;
    float harmless = (bouncy ? HARMLESS_BOUNCY_TRAVEL : HARMLESS_TRAVEL) * pair->thickness;
    return m->depth < 0 && fc_length2(pair->travel) - closing * closing > harmless * harmless;
}

static void aim_at_hit(fc_contact_constraint *contact, const meeting *pair, bool convex) {
    fc_manifold *m = &contact->manifold;
    float depth_now = m->depth;
    contact->impact_offset = fc_scale(pair->travel, (float)pair->hit.time);
    fc_body moved = *pair->a;
    moved.position = fc_add(moved.position, contact->impact_offset);
    fc_vec normal = fc_negate(pair->hit.normal);
    if (!convex || !fc_clip_convex(m, &moved, pair->b, normal, pair->margin)) {
        m->point_count = 1;
        m->points[0] = (fc_point){.position = dvec_round(pair->hit.point)};
    }
    m->normal = normal;
    m->depth = depth_now;
}

static void correct(fc_contact_constraint *contact, meeting *pair) {
    fc_manifold *m = &contact->manifold;
    float lip = FC_LIP * pair->thickness;
    if (!pair->was_cast) {
        float slop = pair->has_immovable ? lip : 0;
        fc_cast cast = {pair->a, DVEC_ZERO, dvec_from(pair->travel), slop, FC_MAY_LEAVE};
        pair->hits = fc_cast_body(&pair->hit, &cast, pair->b, 1);
    }
    if (!pair->hits) {
        m->point_count = 0;
        return;
    }
    if (pair->hit.at_start || -fc_dot(m->normal, pair->hit.normal) > SAME_NORMAL) return;

    /* Of a concave pair's contacts, those that close after the hit may be true as well. */
    bool convex = fc_is_convex(pair->a->shape) && fc_is_convex(pair->b->shape);
    if (convex || m->depth + (float)pair->hit.time * fc_dot(pair->travel, m->normal) > lip) {
        aim_at_hit(contact, pair, convex);
    }
}

/* Whether gravity would close what the velocity leaves of a gap to an immovable body. Casts leave
 * gravity out, since a floor may cancel it. */
static bool lands_by_falling(const fc_speculation *input, const fc_manifold *m, float gap,
                             float horizon) {
    float fall = fc_dot(input->step->gravity, m->normal) * horizon * horizon;
    const float *scale = input->motion->gravity_scale;
    bool a_falls = fall * scale[m->a] > gap, b_falls = -fall * scale[m->b] > gap;
    if (!a_falls && !b_falls) return false;
    float of_a = thickness_of(input, m->a), of_b = thickness_of(input, m->b);
    return m->depth < -FC_LIP * fc_minf(of_a, of_b) &&
           ((a_falls && of_b == INFINITY) || (b_falls && of_a == INFINITY));
}

typedef struct correction_job {
    fc_contact_solver *contacts;
    fc_constraint_graph *graph;
    const fc_speculation *input;
    uint8_t *marks;
} correction_job;

/* A pair whose contacts lie in two ranges is cast in each, with the same result. */
static void correct_range(void *context, uint32_t first, uint32_t end, uint32_t part) {
    (void)part;
    const correction_job *job = context;
    fc_contact_solver *contacts = job->contacts;
    const fc_speculation *input = job->input;
    meeting pair = {0};
    uint64_t cast_key = 0;
    float horizon = input->step->dt + EXTRA_SUB_STEPS * input->step->h;
    for (uint32_t i = first; i < end; i++) {
        uint32_t index = contacts->unloaded.items[i];
        fc_contact_constraint *contact = contacts->list.items + index;
        const fc_manifold *m = &contact->manifold;
        fc_vec velocity = fc_sub(velocity_of(input, m->a), velocity_of(input, m->b));
        pair.travel = fc_scale(velocity, horizon);
        float overlap = m->depth + fc_dot(pair.travel, m->normal);
        if (overlap <= 0) {
            if (lands_by_falling(input, m, -overlap, horizon)) job->marks[index] = FC_LANDS;
            continue;
        }
        bool lands;
        if (is_in_doubt(input, m, &pair)) {
            pair.was_cast = cast_key == fc_pair_key(m->a, m->b);
            cast_key = fc_pair_key(m->a, m->b);
            correct(contact, &pair);
            job->graph->constraints.items[index].row_count = m->point_count;
            lands = pair.hits;
        } else {
            lands = m->depth < -FC_LIP * pair.thickness;
        }
        if (lands && pair.has_immovable) job->marks[index] = FC_LANDS;
    }
}

#define UNLOADED_COST 25u

void fc_correct_speculative_contacts(fc_contact_solver *contacts, fc_constraint_graph *graph,
                                     const fc_speculation *input, uint8_t *marks) {
    fc_for_parts(graph->threads, contacts->unloaded.count, UNLOADED_COST, correct_range,
                 &(correction_job){contacts, graph, input, marks});
}
