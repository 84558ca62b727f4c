#include "narrow/level/seams.h"

#include "narrow/level/ghosts.h"

fc_vec fc_correct_normal(const fc_view *view, const fc_part *part, const fc_body *body,
                         fc_vec point, fc_vec normal) {
    if (!fc_is_level(view->shape)) return normal;
    fc_level_pair pair = {.view = *view, .body = *body, .has_rough_normals = true};
    fc_level_pair_init(&pair);
    fc_facet facet = fc_view_facet(view, part), lid;
    fc_touch touch = {&facet, point, normal};
    bool is_ghost = fc_is_near_face(&pair, &touch) ? fc_find_lid(&lid, &pair, &touch)
                                                   : fc_is_ghost(&pair, &touch);
    return is_ghost ? fc_exit_plane(&pair, &touch).normal : normal;
}
