/* The threads that a world may use. */
#include "api/world.h"

fc_status FC_API(set_threads)(fc_world *world, const fc_threads *threads) {
    FC_TRY(fc_world_enter(world));
    if (threads && (threads->count == 0 || threads->count > FC_MAX_THREADS || !threads->run))
        return FC_INVALID_ARGUMENT;
    world->scene.threads = threads ? *threads : (fc_threads){0};
    return FC_OK;
}
