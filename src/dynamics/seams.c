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

/* A body that touches in more contacts than this has only so many of them tried as its floor. */
#define MOST_FLOORS 32u

/* One dynamic body. Its contacts' normals are taken as leading toward it. */
typedef struct slider {
    uint32_t slot;
    const fc_scene *scene;
    float lip, reach;
    uint32_t floor_count, floors[MOST_FLOORS]; /* the contacts that touch */
} slider;

FC_INLINE uint32_t other_body(const slider *body, const fc_manifold *m) {
    return m->a == body->slot ? m->b : m->a;
}

FC_INLINE fc_vec normal_toward(const slider *body, const fc_manifold *m) {
    return m->b == body->slot ? m->normal : fc_negate(m->normal);
}

/* Where a point is on the immovable body. */
FC_INLINE fc_vec spot_of(const fc_point *point, fc_vec normal) {
    return fc_add_scaled(point->position, normal, point->depth / 2);
}

static bool lies_under(const slider *body, const fc_manifold *m, const fc_manifold *floor) {
    fc_vec normal = normal_toward(body, m), up = normal_toward(body, floor);
    if (floor->depth < m->depth - DEPTH_SLACK * body->lip || fc_dot(normal, up) < -SAME_NORMAL)
        return false;
    fc_vec on_floor = spot_of(floor->points, up);
    for (uint32_t k = 0; k < m->point_count; k++) {
        if (fc_dot(up, fc_sub(spot_of(m->points + k, normal), on_floor)) > body->lip) return false;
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
static bool probe(fc_cast_hit *hit, const slider *body, const fc_manifold *m, uint32_t point,
                  const fc_manifold *floor, probe_path path) {
    fc_vec normal = normal_toward(body, m), up = normal_toward(body, floor);
    fc_vec ahead = fc_add_scaled(fc_negate(normal), up, fc_dot(normal, up));
    if (!fc_normalize(&ahead)) return false;
    fc_vec spot = spot_of(m->points + point, normal);
    fc_vec shift = fc_scale(up, fc_dot(up, fc_sub(spot_of(floor->points, up), spot)));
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
static bool continues_floor(const slider *body, const fc_manifold *m, const fc_manifold *floor) {
    const probe_path down = {PROBE_HEIGHT, PROBE_RUN_UP, -PROBE_HEIGHT, 0};
    fc_vec normal = normal_toward(body, m), up = normal_toward(body, floor);
    for (uint32_t k = 0; k < m->point_count; k++) {
        fc_cast_hit hit;
        if (!probe(&hit, body, m, k, floor, down)) continue;
        if (hit.at_start ||
            fc_length2(fc_sub(hit.normal, normal)) < fc_length2(fc_sub(up, normal)) / 4)
            return false;
    }
    return true;
}

typedef enum verdict { KEEP, FLUSH, TURN, DROP } verdict;

/* Judges a contact that lies under a floor. For TURN, `first` is what stands in the way instead. */
static verdict judge(fc_cast_hit *first, const slider *body, const fc_manifold *m,
                     const fc_manifold *floor) {
    fc_vec normal = normal_toward(body, m);
    float cosine = fc_dot(normal, normal_toward(body, floor));
    if (cosine > SAME_NORMAL) return FLUSH;
    if (cosine > NEAR_NORMAL) return continues_floor(body, m, floor) ? DROP : KEEP;
    const probe_path along = {PROBE_HEIGHT, -PROBE_RUN_UP, 0,
                              PROBE_RUN_UP + body->reach / body->lip};
    first->time = INFINITY;
    for (uint32_t k = 0; k < m->point_count; k++) {
        fc_cast_hit hit;
        if (!probe(&hit, body, m, k, floor, along)) continue;
        fc_vec to_spot = fc_sub(spot_of(m->points + k, normal), dvec_round(hit.point));
        if (fc_dot(normal, to_spot) < IN_PLANE * body->lip) return KEEP;
        if (hit.time < first->time) *first = hit;
    }
    return first->time == INFINITY ? DROP : TURN;
}

/* The floor of a contact is the deepest that it lies under, or of equals one that bears a load. */
static const fc_manifold *floor_over(const fc_contact_solver *contacts,
                                     const fc_constraint_graph *graph, const slider *body,
                                     const fc_manifold *m) {
    const fc_manifold *best = NULL;
    float best_rank = -INFINITY;
    for (const uint32_t *floors = body->floors; floors < body->floors + body->floor_count;
         floors++) {
        uint32_t i = *floors;
        const fc_contact_constraint *contact = contacts->list.items + i;
        const fc_manifold *floor = &contact->manifold;
        float rank =
            floor->depth + (fc_total_normal_force(contact) > 0 ? DEPTH_SLACK * body->lip : 0);
        if (rank > best_rank && other_body(body, floor) != other_body(body, m) &&
            graph->constraints.items[i].row_count && lies_under(body, m, floor)) {
            best = floor;
            best_rank = rank;
        }
    }
    return best;
}

static void smooth_for(const fc_seams *seams, fc_contact_solver *contacts,
                       fc_constraint_graph *graph, slider *body) {
    const uint32_t first = seams->first.items[body->slot], *next = seams->next.items;
    for (uint32_t i = first; i != FC_NONE && body->floor_count < MOST_FLOORS; i = next[i]) {
        if (contacts->list.items[i].manifold.depth >= -body->lip)
            body->floors[body->floor_count++] = i;
    }
    for (uint32_t i = first; i != FC_NONE; i = next[i]) {
        fc_contact_constraint *contact = contacts->list.items + i;
        fc_manifold *m = &contact->manifold;
        /* A ghost is dropped before it can bear a load. */
        if (fc_total_normal_force(contact) > 0 && m->depth >= -DEPTH_SLACK * body->lip) continue;
        const fc_manifold *floor = floor_over(contacts, graph, body, m);
        fc_cast_hit hit;
        verdict outcome = floor ? judge(&hit, body, m, floor) : KEEP;
        if (outcome == TURN && !turn_contact(body, m, &hit)) outcome = KEEP;
        if (outcome == DROP) {
            graph->constraints.items[i].row_count = 0;
            FC_EACH_ROW(r) contact->forces[r] = f4_splat(0);
        }
        seams->is_settled.items[i] = outcome != KEEP;
    }
}

bool fc_smooth_seams(fc_seams *seams, fc_contact_solver *contacts, fc_constraint_graph *graph,
                     const fc_scene *scene, const fc_motion_store *motion, const float *margins) {
    uint32_t count = graph->constraints.count;
    if (!FC_RESERVE(seams->first, scene->end) || !FC_RESERVE(seams->next, count) ||
        !FC_RESERVE(seams->bodies, count) || !FC_RESERVE(seams->is_settled, count + 1))
        return false;
    memset(seams->is_settled.items, 0, count);
    uint32_t *first = seams->first.items, *next = seams->next.items;
    for (; seams->first.count < scene->end; seams->first.count++)
        first[seams->first.count] = FC_NONE;
    seams->bodies.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const fc_constraint *edge = graph->constraints.items + i;
        bool a_moves = fc_inverse_mass(motion, scene, edge->a) > 0;
        if (a_moves == (fc_inverse_mass(motion, scene, edge->b) > 0) || !edge->row_count) continue;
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
            slider body = {
                .slot = slot, .scene = scene, .lip = lip, .reach = thickness + margins[slot]};
            smooth_for(seams, contacts, graph, &body);
        }
        first[slot] = FC_NONE;
    }
    uint32_t *unloaded = contacts->unloaded.items, kept = 0;
    for (uint32_t i = 0; i < contacts->unloaded.count; i++) {
        unloaded[kept] = unloaded[i];
        kept += !seams->is_settled.items[unloaded[i]];
    }
    contacts->unloaded.count = kept;
    return true;
}

void fc_seams_free(fc_seams *seams) {
    FC_FREE_ALL(seams->first.items, seams->next.items, seams->bodies.items,
                seams->is_settled.items);
}
