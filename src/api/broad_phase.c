/* Choosing the broad phase. */
#include "api/world.h"

static bool is_length_or_zero(float x) { return x >= 0 && fc_is_coordinate(x); }

static bool is_valid(const fc_broad_phase_def *def) {
    return def->type <= FC_BROAD_BRUTE && fc_broad_method_of(def->type) &&
           is_length_or_zero(def->cell_size) && is_length_or_zero(def->eps) &&
           def->leaf_size <= FC_MAX_CAPACITY && def->k <= FC_MAX_CAPACITY &&
           def->min_points <= FC_MAX_CAPACITY;
}

fc_status FC_API(set_broad_phase)(fc_world *world, const fc_broad_phase_def *def) {
    FC_TRY(fc_world_enter(world));
    const fc_broad_phase_def chosen = def ? *def : (fc_broad_phase_def){.type = FC_BROAD_AUTO};
    if (!is_valid(&chosen)) return FC_INVALID_ARGUMENT;
    fc_broad_free(&world->pipeline.broad);
    fc_broad_free(&world->preview.broad);
    world->pipeline.broad.def = world->preview.broad.def = chosen;
    return FC_OK;
}
