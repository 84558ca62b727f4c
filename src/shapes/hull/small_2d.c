#include "shapes/hull/small.h"

uint32_t fc_small_hull_size(uint32_t corner_count, uint32_t face_count) {
    return face_count >= 3 && corner_count <= FC_SMALL_HULL_CORNERS ? sizeof(fc_small_hull) : 0;
}

const fc_small_hull *fc_small_hull_make(void *memory, const fc_hull *hull) {
    fc_small_hull *small = memory;
    small->corner_count = hull->vertex_count;
    for (uint32_t i = 0; i <= FC_SMALL_HULL_CORNERS; i++) {
        fc_vec corner = hull->vertices[i % hull->vertex_count];
        fc_vec normal = hull->planes[i % hull->vertex_count].normal;
        small->rows[i] = (f4){corner.x, corner.y, normal.x, normal.y};
    }
    return small;
}
