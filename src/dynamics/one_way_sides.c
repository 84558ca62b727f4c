#include "dynamics/one_way_sides.h"

#include "narrow/level/one_way.h"
#include "shapes/level/sided_piece.h"

/* `normal` leads out of the body. Levels have no such sides: their ghosts are never made. */
static bool is_on_side(const fc_body *body, uint32_t part, fc_vec normal, const fc_body *other,
                       float depth) {
    if (!body->shape->has_one_way || fc_is_level(body->shape)) return false;
    fc_piece child;
    if (!fc_is_convex(body->shape)) body = fc_sided_child(&child, body, part & ~FC_DETAIL_BIT);
    return fc_is_one_way(body->shape) && fc_dot(fc_solid_side(body), normal) <= FC_LEAST_FACING &&
           depth <= fc_one_way_lip(body, other);
}

void fc_drop_one_way_sides(const fc_seam_input *input) {
    for (uint32_t i = 0; i < input->graph->constraints.count; i++) {
        const fc_manifold *m = &input->contacts->list.items[i].manifold;
        const fc_body *a = input->scene->bodies + m->a, *b = input->scene->bodies + m->b;
        if (is_on_side(a, m->part_a, m->normal, b, m->depth) ||
            is_on_side(b, m->part_b, fc_negate(m->normal), a, m->depth))
            fc_drop_contact(input, i);
    }
}
