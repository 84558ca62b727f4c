#include "debug/lines.h"

#include "debug/outline.h"

/* A normal's line is this share of the smaller body's size, so that it suits any unit. */
#define NORMAL_SHARE 0.5f

static fc_status draw_partition(fc_pen *pen, fc_preview *preview, uint32_t max_pairs) {
    FC_TRY(fc_preview_find_pairs(preview, max_pairs));
    fc_aabb_list cells = {0};
    if (!fc_broad_list_cells(&preview->broad, &preview->scene, &cells)) pen->out_of_memory = true;
    for (uint32_t i = 0; i < cells.count; i++) fc_draw_aabb(pen, cells.items + i);
    fc_free(cells.items);
    return FC_OK;
}

/* A body may have been removed since it touched. */
static float size_of(const fc_scene *scene, uint32_t slot) {
    return fc_takes_part(scene, slot) ? scene->bodies[slot].size : INFINITY;
}

static void draw_contacts(fc_pen *pen, const fc_contacts *contacts, const fc_scene *scene) {
    for (size_t i = 0; i < contacts->count; i++) {
        float size =
            fc_minf(size_of(scene, contacts->body_a[i]), size_of(scene, contacts->body_b[i]));
        float length = size < INFINITY ? NORMAL_SHARE * size : 0;
        fc_vec normal = fc_vec_load(contacts->normal + FC_DIM * i);
        for (size_t k = 0; k < contacts->point_count[i]; k++) {
            fc_vec point = fc_vec_load(contacts->point + FC_DIM * (contacts->point_start[i] + k));
            fc_draw_line(pen, point, fc_add_scaled(point, normal, length));
        }
    }
}

fc_status fc_draw_world(fc_float_list *ends, uint32_t what, fc_preview *preview,
                        const fc_contacts *contacts, uint32_t max_pairs) {
    const fc_scene *scene = &preview->scene;
    fc_pen pen = {.ends = ends};
    pen.ends->count = 0;
    for (uint32_t slot = 0; slot < scene->end; slot++) {
        if (!fc_takes_part(scene, slot)) continue;
        if (what & FC_DRAW_SHAPES) fc_draw_body(&pen, scene->bodies + slot);
        if (what & FC_DRAW_BOUNDS) fc_draw_aabb(&pen, scene->bounds + slot);
    }
    if (what & FC_DRAW_PARTITION) FC_TRY(draw_partition(&pen, preview, max_pairs));
    if (what & FC_DRAW_CONTACTS) draw_contacts(&pen, contacts, scene);
    return pen.out_of_memory ? FC_OUT_OF_MEMORY : FC_OK;
}
