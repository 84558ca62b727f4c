#include "narrow/level/seams.h"

#include "narrow/level/ghosts.h"
#include "narrow/level/outline.h"
#include "shapes/level/tileset.h"

fc_vec fc_correct_normal(const fc_view *view, const fc_part *part, const fc_body *body,
                         fc_vec point, fc_vec normal) {
    if (!fc_is_level(view->shape) && !fc_is_region(view->shape)) return normal;
    fc_level_pair pair = {.view = *view, .body = *body, .has_rough_normals = true};
    fc_level_pair_init(&pair);
#if FC_DIM == 2
    if (part->tile_piece &&
        (fc_is_round(part->tile_piece->shape) || part->tile_piece->shape->has_one_way))
        return normal;
    if (fc_is_region(view->shape)) return fc_correct_region_normal(&pair, point, normal);
#endif
    fc_facet facet = fc_view_facet(view, part), lid;
    fc_touch touch = {&facet, point, normal};
    bool is_ghost = fc_is_near_face(&pair, &touch) ? fc_find_lid(&lid, &pair, &touch)
                                                   : fc_is_ghost(&pair, &touch);
    return is_ghost ? fc_exit_plane(&pair, &touch).normal : normal;
}
