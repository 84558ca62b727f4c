/* Saving, restoring and hashing a world, and the sync that can be taken back. */
#include "api/world.h"

static fc_snapshot_context context_of(fc_world *world) {
    return (fc_snapshot_context){&world->shapes,         &world->scene,      &world->originals,
                                 &world->disabled_pairs, &world->motion,     &world->pipeline,
                                 &world->dynamics,       &world->characters, &world->snapshots,
                                 &world->error};
}

static fc_live_columns given_or_none(const fc_live_columns *columns) {
    return columns ? *columns : (fc_live_columns){.slot_count = FC_MAX_CAPACITY};
}

static fc_status enter_to_save(fc_world *world, const fc_live_columns *columns,
                               const void *result) {
    FC_TRY(fc_world_enter(world));
    if (!result || columns->slot_count < world->scene.end) return FC_INVALID_ARGUMENT;
    return fc_world_open_motion(world, 0);
}

fc_status FC_API(save)(fc_world *world, const fc_live_columns *columns, fc_snapshot *snapshot) {
    const fc_live_columns live = given_or_none(columns);
    FC_TRY(enter_to_save(world, &live, snapshot));
    const fc_snapshot_context context = context_of(world);
    return fc_snapshot_save(&context, &live, snapshot);
}

fc_status FC_API(hash)(fc_world *world, const fc_live_columns *columns, uint32_t *hash) {
    const fc_live_columns live = given_or_none(columns);
    FC_TRY(enter_to_save(world, &live, hash));
    const fc_snapshot_context context = context_of(world);
    return fc_snapshot_hash(&context, &live, hash);
}

fc_status FC_API(peek_snapshot)(fc_world *world, const uint8_t *header, uint32_t size,
                                uint32_t *slot_count) {
    FC_TRY(fc_world_enter(world));
    if ((size && !header) || !slot_count) return FC_INVALID_ARGUMENT;
    const fc_snapshot_context context = context_of(world);
    return fc_snapshot_peek(&context, header, size, slot_count);
}

fc_status FC_API(restore)(fc_world *world, const uint8_t *bytes, uint32_t size,
                          const fc_live_columns *columns) {
    FC_TRY(fc_world_enter(world));
    if (size && !bytes) return FC_INVALID_ARGUMENT;
    const fc_live_columns live = given_or_none(columns);
    const fc_snapshot_context context = context_of(world);
    FC_TRY(fc_snapshot_restore(&context, bytes, size, &live));
    fc_preview_close(&world->preview);
    world->stats.bodies = world->scene.active_count + world->scene.role_count[FC_ROLE_SETTLED];
    world->stats.awake = world->dynamics.sleeping.awake_count;
    return FC_OK;
}

fc_status FC_API(sync_bodies)(fc_world *world, uint32_t first, uint32_t count,
                              const fc_bodies *rows) {
    FC_TRY(fc_world_enter_range(world, first, count, rows));
    bool has_past = world->pipeline.cache.tick || world->dynamics.last_step_tick;
    if (has_past && !fc_originals_keep(&world->originals, &world->scene, first, count, rows))
        return FC_OUT_OF_MEMORY;
    return FC_API(write_bodies)(world, first, count, rows);
}
