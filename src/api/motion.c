/* The motion columns, and resolve. */
#include "api/world.h"
#include "motion/reflect.h"

static fc_status find_fault(fc_world *world, uint32_t first, uint32_t faults) {
    const fc_motion_store *motion = &world->motion;
    if (motion->faulty_count == 0) return FC_OK;
    for (uint32_t slot = first; slot < fc_minu(world->scene.end, motion->capacity); slot++) {
        if (!(motion->faults[slot] & faults) || !fc_takes_part(&world->scene, slot)) continue;
        world->error.body = slot;
        world->error.column = FC_COLUMN_VELOCITY + fc_lowest_bit(motion->faults[slot] & faults);
        return FC_INVALID_BODY;
    }
    return FC_OK;
}

fc_status fc_world_open_motion(fc_world *world, uint32_t faults) {
    if (!fc_motion_reserve(&world->motion, world->scene.capacity)) return FC_OUT_OF_MEMORY;
    return world->skip_invalid || !faults ? FC_OK : find_fault(world, 0, faults);
}

fc_status FC_API(check_motion)(fc_world *world, uint32_t first, uint32_t stepping) {
    FC_TRY(fc_world_enter(world));
    return find_fault(world, first, stepping ? FC_STEP_FAULTS : FC_RESOLVE_FAULTS);
}

fc_status FC_API(write_motion)(fc_world *world, uint32_t first, uint32_t count,
                               const fc_motion *rows) {
    FC_TRY(fc_world_enter(world));
    uint32_t capacity = world->scene.capacity;
    if (!rows || first > capacity || count > capacity - first) return FC_INVALID_ARGUMENT;
    FC_TRY(fc_world_open_motion(world, 0));
    fc_motion_write(&world->motion, &world->scene, first, count, rows);
    return FC_OK;
}

fc_status FC_API(read_motion)(fc_world *world, fc_motion *columns) {
    FC_TRY(fc_world_enter(world));
    if (!columns) return FC_INVALID_ARGUMENT;
    FC_TRY(fc_world_open_motion(world, 0));
    const fc_motion_store *own = &world->motion;
    *columns = (fc_motion){own->velocity, own->angular_velocity, own->inverse_mass,
                           own->restitution, own->friction};
    return FC_OK;
}

fc_status FC_API(resolve)(fc_world *world) {
    FC_TRY(fc_world_enter(world));
    FC_TRY(fc_world_open_motion(world, FC_RESOLVE_FAULTS));
    fc_reflect(&world->motion, &world->scene, world->pipeline.events.vacated,
               &world->pipeline.contacts);
    return FC_OK;
}
