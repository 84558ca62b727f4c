#include "ccd/one_way.h"

#include "narrow/convex.h"

/* An overlap is measured to this share of the lip. */
#define ROUGH 0.01f

/* A convex body is placed in the world, so the work is done about the mover instead. */
static dvec origin_of(const fc_sided_sweep *s, const fc_approach *approach) {
    return s->view ? DVEC_ZERO : approach->center;
}

static fc_body piece_of(const fc_sided_sweep *s, const fc_approach *approach) {
    fc_body piece = *s->piece;
    piece.position = dvec_round(dvec_sub(dvec_from(piece.position), origin_of(s, approach)));
    return piece;
}

static fc_body mover_at(const fc_sided_sweep *s, const fc_approach *approach, double time) {
    fc_body body = approach->body;
    dvec position = fc_approach_pose(approach, time, &body.rotation);
    body.position = dvec_round(dvec_sub(position, origin_of(s, approach)));
    return body;
}

bool fc_sided_sweep_begin(fc_sided_sweep *s, const fc_approach *approach, const fc_body *piece,
                          uint32_t part) {
    s->piece = piece;
    fc_body other = piece_of(s, approach), body = mover_at(s, approach, 0);
    uint32_t kind = fc_verdict_on_part(&s->filter, part, s->piece_number);
    if (kind == FC_NONE && fc_is_one_way(piece->shape) &&
        fc_is_being_passed(&s->verdicts, s->filter.is_b, part, s->piece_number))
        return false;
    float lip = fc_one_way_lip(&other, &body), allowed = kind == FC_PASSING ? 0 : lip;
    s->is_on_top = kind == FC_SUNK || fc_sinking_of(&other, &body).depth <= allowed;
    fc_separation found;
    fc_vec axis = FC_VEC_ZERO;
    return s->is_on_top || !fc_separate_convex(&found, &other, &body, 0, ROUGH * lip, &axis) ||
           -found.distance <= allowed;
}

bool fc_sided_sweep_stops(const fc_sided_sweep *s, const fc_approach *approach,
                          const fc_nearness *near, bool is_core, fc_vec *normal) {
    fc_body piece = piece_of(s, approach), body = mover_at(s, approach, near->time);

    if (is_core) return s->is_on_top && fc_meet_on_solid_sides(&piece, &body, *normal, true);
    fc_body from = mover_at(s, approach, 0);
    fc_vec point = fc_add(body.position, near->point);
    fc_first_touch touch = {&piece, s->view, &from, &body, dvec_round(approach->travel), point};
    return fc_one_way_stops(&touch, normal);
}
