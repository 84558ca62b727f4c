/* The builders of meshes, heightfields, chains, tile maps, compounds, polygons and scaled shapes:
 * whatever one accepts can be collided with, cast at, walked on and drawn. */
#include "probe.h"

static void use_level(void *world, float margin, float unit) {
    body level = read_body(read_concave(world, unit), NULL);
    if (!is_valid(world, &level)) return;
    if (read_below(4) == 3) unit = read_unit();
    body other = read_body((read_below(8) == 7 ? read_concave : read_convex)(world, unit), &level);
    if (!is_valid(world, &other)) return;
    if (level.shape.type == FC_TILEMAP) MUST(set_tile, world, level.shape.id, 0, read_below(2));
    if (level.shape.type == FC_HEIGHTFIELD) MUST(set_height, world, level.shape.id, 0, 0);
    probe_pair(world, margin, &level, &other);
    probe_queries(world, &level, &other);
    probe_frames(world, &level, &other);
}

void run_case(void) {
    float unit = read_unit();
    float margin = unit * (float)read_below(3) / 8;
    show("margin", &margin, 1);
    void *world = open_world(margin, FC_NARROW_AUTO);
    use_level(world, margin, unit);
    CALL(destroy_world, world);
}
