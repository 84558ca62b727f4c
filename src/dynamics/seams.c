/* The narrow phase sees one pair at a time. To it, the rim of the next piece of a floor is a wall
 * in the way of a body that slides toward it. But a contact that lies wholly under the plane of
 * another one, which already holds the body, cannot be reached. What the body will truly meet is
 * whatever stands above that plane, and a small ball that is cast along just above it finds that:
 * nothing on a flush floor, the slope of a ramp, or the very wall that the contact names. */
#include "dynamics/seams.h"

#include "narrow/convex.h"
#include "query/cast.h"
#include "shapes/level/piece.h"

/* Normals within 0.08 degrees are the same: at 15 m/s that is a bump of 2 cm/s. */
#define SAME_NORMAL 0.999999f

/* Within about 8 degrees, the plane of a contact near a round body's lowest point passes within a
 * lip of that point. */
#define NEAR_NORMAL 0.99f

/* What the ball hits within this many lips of the contact's plane is the contact's own surface. */
#define IN_PLANE 0.25f

/* In lips: the height of the ball's centre over the floor, and how far from the contact it
 * starts. Its radius is one lip. */
#define PROBE_HEIGHT 2.0f
#define PROBE_RUN_UP 4.0f

/* A floor counts if it is as deep as the ghost, less this many lips of rounding. */
#define DEPTH_SLACK 0.1f

/* A ramp's plane goes on under the floor, so a body that has sunk into that is up to this many lips
 * deeper in the plane than in the ramp. */
#define MOST_DEEPENING 4.0f

/* Of a body's contacts, only so many of the nearest are tried as its floor. */
#define MOST_FLOORS 32u

/* One dynamic body. Its contacts' normals are taken as leading toward it. */
typedef struct slider {
    uint32_t slot;
    const fc_scene *scene;
    float lip, reach;
    bool is_landing; /* the casts are done, so a contact across a gap holds it too */
    uint32_t floor_count, floors[MOST_FLOORS]; /* the contacts that hold it */
} slider;

FC_INLINE uint32_t other_body(const slider *body, const fc_manifold *m) {
    return m->a == body->slot ? m->b : m->a;
}

FC_INLINE fc_vec normal_toward(const slider *body, const fc_manifold *m) {
    return m->b == body->slot ? m->normal : fc_negate(m->normal);
}

/* Where a point is on the immovable body. A cast moves A, whichever that is. */
FC_INLINE fc_vec spot_of(const slider *body, const fc_contact_constraint *contact, uint32_t k) {
    const fc_manifold *m = &contact->manifold;
    const fc_point *point = m->points + k;
    fc_vec spot = fc_add_scaled(point->position, normal_toward(body, m), point->depth / 2);
    return m->a == body->slot ? spot : fc_sub(spot, contact->impact_offset);
}

static bool lies_under(const slider *body, const fc_contact_constraint *contact,
                       const fc_contact_constraint *floor) {
    const fc_manifold *m = &contact->manifold;
    fc_vec normal = normal_toward(body, m), up = normal_toward(body, &floor->manifold);
    bool is_farther = floor->manifold.depth < m->depth - DEPTH_SLACK * body->lip;
    if ((is_farther && !body->is_landing) || fc_dot(normal, up) < -SAME_NORMAL) return false;
    fc_vec on_floor = spot_of(body, floor, 0);
    for (uint32_t k = 0; k < m->point_count; k++) {
        if (fc_dot(up, fc_sub(spot_of(body, contact, k), on_floor)) > body->lip) return false;
    }
    return true;
}

/* Where the ball starts, and goes: in lips along the floor's normal and across it, into the
 * contact.
 */
typedef struct probe_path {
    float height, advance, rise, run;
} probe_path;

/* Casts the ball at the immovable body, from near one point of the contact. */
static bool probe(fc_cast_hit *hit, const slider *body, const fc_contact_constraint *contact,
                  uint32_t point, const fc_contact_constraint *floor, probe_path path) {
    const fc_manifold *m = &contact->manifold;
    fc_vec normal = normal_toward(body, m), up = normal_toward(body, &floor->manifold);
    fc_vec ahead = fc_add_scaled(fc_negate(normal), up, fc_dot(normal, up));
    if (!fc_normalize(&ahead)) return false;
    fc_vec spot = spot_of(body, contact, point);
    fc_vec shift = fc_scale(up, fc_dot(up, fc_sub(spot_of(body, floor, 0), spot)));
    up = fc_scale(up, body->lip);
    ahead = fc_scale(ahead, body->lip);
    shift = fc_add_scaled(fc_add_scaled(shift, up, path.height), ahead, path.advance);
    fc_shape shape = {
        .type = FC_SPHERE, .radius = body->lip, .size = 2 * body->lip, .reach = body->lip};
    fc_body ball = fc_body_make(&shape, spot, FC_ROT_IDENTITY, 1);
    fc_cast cast = {.body = &ball,
                    .shift = dvec_from(shift),
                    .translation =
                        dvec_from(fc_add_scaled(fc_scale(up, path.rise), ahead, path.run)),
                    .start = FC_TOUCH_HITS};
    return fc_cast_body(hit, &cast, body->scene->bodies + other_body(body, m), 1);
}

/* Makes the contact one with the plane that the ball has hit. False, with no change, if the body
 * is past that plane already: it is then beside the surface, and would be pushed by nothing. */
static bool turn_contact(const slider *body, fc_manifold *contact, const fc_cast_hit *hit) {
    fc_manifold turned = *contact, *m = &turned;
    fc_body solid = body->scene->bodies[body->slot];
    uint32_t child = (m->a == body->slot ? m->part_a : m->part_b) & ~FC_DETAIL_BIT;
    if (solid.shape->type == FC_COMPOUND) solid = fc_child_body(&solid, child);
    fc_vec was = normal_toward(body, m), normal = hit->normal, on_plane = dvec_round(hit->point);
    m->depth = -INFINITY;
    for (uint32_t k = 0; k < m->point_count; k++) {
        fc_point *point = m->points + k;
        fc_vec on_body = fc_add_scaled(point->position, was, -point->depth / 2);
        if (m->point_count == 1 && fc_is_convex(solid.shape))
            on_body = fc_add(solid.position, fc_convex_support(&solid, fc_negate(normal)));
        point->depth = fc_dot(normal, fc_sub(on_plane, on_body));
        point->position = fc_add_scaled(on_body, normal, point->depth / 2);
        m->depth = fc_maxf(m->depth, point->depth);
    }
    m->normal = m->b == body->slot ? normal : fc_negate(normal);
    if (m->depth > fc_maxf(contact->depth, 0) + MOST_DEEPENING * body->lip) return false;
    *contact = turned;
    return true;
}

/* Two contacts that differ by a few degrees lie under each other. The true one is that past which
 * the surface has its own normal. */
static bool continues_floor(const slider *body, const fc_contact_constraint *contact,
                            const fc_contact_constraint *floor) {
    const probe_path down = {PROBE_HEIGHT, PROBE_RUN_UP, -PROBE_HEIGHT, 0};
    const fc_manifold *m = &contact->manifold;
    fc_vec normal = normal_toward(body, m), up = normal_toward(body, &floor->manifold);
    for (uint32_t k = 0; k < m->point_count; k++) {
        fc_cast_hit hit;
        if (!probe(&hit, body, contact, k, floor, down)) continue;
        if (hit.at_start ||
            fc_length2(fc_sub(hit.normal, normal)) < fc_length2(fc_sub(up, normal)) / 4)
            return false;
    }
    return true;
}

typedef enum verdict { KEEP, FLUSH, TURN, DROP } verdict;

/* Judges a contact that lies under a floor. For TURN, `first` is what stands in the way instead. */
static verdict judge(fc_cast_hit *first, const slider *body, const fc_contact_constraint *contact,
                     const fc_contact_constraint *floor) {
    const fc_manifold *m = &contact->manifold;
    fc_vec normal = normal_toward(body, m);
    float cosine = fc_dot(normal, normal_toward(body, &floor->manifold));
    if (cosine > SAME_NORMAL) return FLUSH;
    if (cosine > NEAR_NORMAL) return continues_floor(body, contact, floor) ? DROP : KEEP;
    const probe_path along = {PROBE_HEIGHT, -PROBE_RUN_UP, 0,
                              PROBE_RUN_UP + body->reach / body->lip};
    first->time = INFINITY;
    for (uint32_t k = 0; k < m->point_count; k++) {
        fc_cast_hit hit;
        if (!probe(&hit, body, contact, k, floor, along)) continue;
        fc_vec to_spot = fc_sub(spot_of(body, contact, k), dvec_round(hit.point));
        if (fc_dot(normal, to_spot) < IN_PLANE * body->lip) return KEEP;
        if (hit.time < first->time) *first = hit;
    }
    return first->time == INFINITY ? DROP : TURN;
}

/* A level has no seams of its own, and a compound has. */
static bool may_share_seam(const slider *body, const fc_manifold *m, const fc_manifold *floor) {
    uint32_t other = other_body(body, m);
    if (other != other_body(body, floor)) return true;
    uint32_t differing = m->a == other ? m->part_a ^ floor->part_a : m->part_b ^ floor->part_b;
    return body->scene->bodies[other].shape->type == FC_COMPOUND && (differing & ~FC_DETAIL_BIT);
}

/* The floor of a contact is the deepest that it lies under, or of equals one that bears a load. */
static const fc_contact_constraint *floor_over(const fc_seam_input *input, const slider *body,
                                               const fc_contact_constraint *contact) {
    const fc_contact_constraint *best = NULL;
    float best_rank = -INFINITY;
    for (const uint32_t *i = body->floors; i < body->floors + body->floor_count; i++) {
        const fc_contact_constraint *floor = input->contacts->list.items + *i;
        float rank = floor->manifold.depth +
                     (fc_total_normal_force(floor) > 0 ? DEPTH_SLACK * body->lip : 0);
        if (rank > best_rank && may_share_seam(body, &contact->manifold, &floor->manifold) &&
            input->graph->constraints.items[*i].row_count && lies_under(body, contact, floor)) {
            best = floor;
            best_rank = rank;
        }
    }
    return best;
}

static void add_floor(slider *body, const fc_contact_constraint *contacts, uint32_t index) {
    if (body->floor_count < MOST_FLOORS) {
        body->floors[body->floor_count++] = index;
        return;
    }
    uint32_t *farthest = body->floors;
    for (uint32_t *i = body->floors; i < body->floors + MOST_FLOORS; i++) {
        if (contacts[*i].manifold.depth < contacts[*farthest].manifold.depth) farthest = i;
    }
    if (contacts[index].manifold.depth > contacts[*farthest].manifold.depth) *farthest = index;
}

static void smooth_for(const fc_seams *seams, const fc_seam_input *input, slider *body) {
    const uint32_t first = seams->first.items[body->slot], *next = seams->next.items;
    fc_contact_solver *contacts = input->contacts;
    bool lands = false;
    for (uint32_t i = first; i != FC_NONE; i = next[i]) lands |= seams->marks.items[i] == FC_LANDS;
    if (body->is_landing && !lands) return;
    for (uint32_t i = first; i != FC_NONE; i = next[i]) {
        if (body->is_landing || contacts->list.items[i].manifold.depth >= -body->lip)
            add_floor(body, contacts->list.items, i);
    }
    for (uint32_t i = first; i != FC_NONE; i = next[i]) {
        fc_contact_constraint *contact = contacts->list.items + i;
        fc_manifold *m = &contact->manifold;
        /* A ghost is dropped before it can bear a load. */
        bool is_loaded = fc_total_normal_force(contact) > 0;
        if (seams->marks.items[i] == FC_SETTLED ||
            (is_loaded && m->depth >= -DEPTH_SLACK * body->lip))
            continue;
        /* The last step has begun to brake for this one, and no cast will look at it. */
        if (is_loaded && m->depth < -body->lip) seams->marks.items[i] = FC_LANDS;
        const fc_contact_constraint *floor = floor_over(input, body, contact);
        fc_cast_hit hit = {0};
        verdict outcome = floor ? judge(&hit, body, contact, floor) : KEEP;
        if (outcome == TURN && body->is_landing) {
            /* The plane of a floor that is met near its own rim leans, so the ball may hit more
             * floor. */
            fc_vec up = normal_toward(body, &floor->manifold);
            outcome = fc_dot(hit.normal, up) > NEAR_NORMAL ? DROP : KEEP;
        }
        if (outcome == TURN && !turn_contact(body, m, &hit)) outcome = KEEP;
        if (outcome == DROP) fc_drop_contact(input, i);
        if (outcome != KEEP) seams->marks.items[i] = FC_SETTLED;
    }
}

static void smooth_all(fc_seams *seams, const fc_seam_input *input, bool is_landing) {
    const fc_scene *scene = input->scene;
    uint32_t *first = seams->first.items, *next = seams->next.items;
    seams->bodies.count = 0;
    for (uint32_t i = 0; i < input->graph->constraints.count; i++) {
        const fc_constraint *edge = input->graph->constraints.items + i;
        bool a_moves = fc_inverse_mass(input->motion, scene, edge->a) > 0;
        if (a_moves == (fc_inverse_mass(input->motion, scene, edge->b) > 0) || !edge->row_count)
            continue;
        uint32_t slot = a_moves ? edge->a : edge->b;
        if (first[slot] == FC_NONE) seams->bodies.items[seams->bodies.count++] = slot;
        next[i] = first[slot];
        first[slot] = i;
    }
    for (uint32_t i = 0; i < seams->bodies.count; i++) {
        uint32_t slot = seams->bodies.items[i];
        if (next[first[slot]] != FC_NONE) {
            const fc_body *solid = scene->bodies + slot;
            float thickness = fc_solver_thickness(solid);
            float lip = fc_maxf(FC_LIP * thickness, 2 * FLT_EPSILON * fc_length(solid->position));
            slider body = {slot, scene, lip, thickness + input->margins[slot],
                           .is_landing = is_landing};
            smooth_for(seams, input, &body);
        }
        first[slot] = FC_NONE;
    }
}

bool fc_smooth_seams(fc_seams *seams, const fc_seam_input *input) {
    uint32_t count = input->graph->constraints.count, end = input->scene->end;
    if (!FC_RESERVE(seams->first, end) || !FC_RESERVE(seams->next, count) ||
        !FC_RESERVE(seams->bodies, count) || !FC_RESERVE(seams->marks, count + 1))
        return false;
    memset(seams->marks.items, 0, count);
    for (; seams->first.count < end; seams->first.count++)
        seams->first.items[seams->first.count] = FC_NONE;
    smooth_all(seams, input, false);
    fc_index_list *unloaded = &input->contacts->unloaded;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < unloaded->count; i++) {
        unloaded->items[kept] = unloaded->items[i];
        kept += seams->marks.items[unloaded->items[i]] != FC_SETTLED;
    }
    unloaded->count = kept;
    return true;
}

void fc_smooth_landings(fc_seams *seams, const fc_seam_input *input) {
    if (memchr(seams->marks.items, FC_LANDS, input->graph->constraints.count))
        smooth_all(seams, input, true);
}

void fc_seams_free(fc_seams *seams) {
    FC_FREE_ALL(seams->first.items, seams->next.items, seams->bodies.items, seams->marks.items);
}
