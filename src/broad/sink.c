#include "broad/sink.h"

/* Writes the pairs in the lanes that `bits` names, lower slot first, and junk up to four. */
FC_INLINE fc_pair *put_lanes(fc_pair *out, i4 a, i4 b, uint32_t bits) {
    i4 lower = i4_compress(i4_min(a, b), bits), higher = i4_compress(i4_max(a, b), bits);
    f4_store(out, F4_SHUFFLE(lower, higher, 0, 4, 1, 5));
    f4_store(out + 2, F4_SHUFFLE(lower, higher, 2, 6, 3, 7));
    return out + fc_count_bits(bits);
}

/* Bit i is set if the boxes of a[i] and b[i] overlap. */
FC_INLINE uint32_t test_four(const fc_aabb *bounds, const uint32_t *a, const uint32_t *b) {
    f4 apart[4];
    FC_UNROLL for (int i = 0; i < 4; i++) {
        const fc_aabb *one = &bounds[a[i]], *other = &bounds[b[i]];
#if FC_DIM == 3
        apart[i] = (f4)((fc_aabb_low(one) > fc_aabb_high(other)) |
                        (fc_aabb_low(other) > fc_aabb_high(one)));
#else
        f4 p = f4_load(one), q = f4_load(other);
        apart[i] = (f4)(F4_SHUFFLE(p, q, 0, 4, 1, 5) > F4_SHUFFLE(q, p, 2, 6, 3, 7));
#endif
    }
    f4_transpose(apart);
    return i4_bits(((i4)apart[0] | (i4)apart[1]) | ((i4)apart[2] | (i4)apart[3])) ^ FC_ALL_LANES;
}

static fc_pair *put_pairs(const fc_pair_sink *sink, fc_pair *out, const uint32_t *a,
                          const uint32_t *b, uint32_t count) {
    const fc_aabb *bounds = sink->bounds;
    const uint32_t *end = a + count, *whole_end = end - count % 4;
    if (sink->test_bounds) {
        for (; a < whole_end; a += 4, b += 4)
            out = put_lanes(out, i4_load(a), i4_load(b), test_four(bounds, a, b));
    } else {
        for (; a < whole_end; a += 4, b += 4)
            out = put_lanes(out, i4_load(a), i4_load(b), FC_ALL_LANES);
    }
    for (; a < end; a++, b++) {
        *out = (fc_pair){fc_minu(*a, *b), fc_maxu(*a, *b)};
        out += !sink->test_bounds || fc_aabb_overlaps(&bounds[*a], &bounds[*b]);
    }
    return out;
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
    fc_pair *first = pairs->items + pairs->count, *out = put_pairs(sink, first, a, b, count);
    /* A settled body is only ever paired with an active one, so it takes a loose one to make a
     * pair of statics. */
    bool any_disabled = scene->disabled_pairs && scene->disabled_pairs->count;
    if (!scene->common_bits || scene->role_count[FC_ROLE_LOOSE] || any_disabled)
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
