#include "broad/sink.h"

FC_INLINE fc_pair ordered(uint32_t a, uint32_t b) {
    return (fc_pair){fc_minu(a, b), fc_maxu(a, b)};
}

/* Keeps the pairs that fc_may_pair allows, in place. Returns the new end. */
static fc_pair *keep_allowed(const fc_scene *scene, fc_pair *first, const fc_pair *end) {
    fc_pair *out = first;
    for (; first < end; first++) {
        fc_pair pair = *first;
        *out = pair;
        out += fc_may_pair(scene, pair.a, pair.b);
    }
    return out;
}

bool fc_sink_take(void *context, const uint32_t *a, const uint32_t *b, uint32_t count) {
    fc_pair_sink *sink = context;
    fc_pair_list *pairs = sink->pairs;
    if (sink->status == FC_OK && !FC_RESERVE(*pairs, (size_t)pairs->count + count))
        sink->status = FC_OUT_OF_MEMORY;
    if (sink->status != FC_OK || count == 0) return sink->status == FC_OK;

    const fc_scene *scene = sink->scene;
    const fc_box *bounds = scene->bounds;
    fc_pair *first = pairs->items + pairs->count, *out = first;
    if (sink->test_bounds) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t one = a[i], other = b[i];
            *out = ordered(one, other);
            out += fc_box_overlaps(&bounds[one], &bounds[other]);
        }
    } else {
        for (uint32_t i = 0; i < count; i++) *out++ = ordered(a[i], b[i]);
    }
    /* A settled body is only ever paired with an active one, so it takes a loose one to make a
     * pair of statics. */
    if (!scene->common_bits || scene->role_count[FC_ROLE_LOOSE])
        out = keep_allowed(scene, first, out);

    pairs->count += (uint32_t)(out - first);
    if (pairs->count > sink->max_pairs) sink->status = FC_TOO_MANY_PAIRS;
    return sink->status == FC_OK;
}

bool fc_sink_flush(fc_pair_sink *sink) {
    uint32_t count = sink->count;
    sink->count = 0;
    return fc_sink_take(sink, sink->a, sink->b, count);
}
