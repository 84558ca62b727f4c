#include "narrow/narrow.h"

#include "narrow/convex.h"
#include "narrow/fast/hulls.h"
#include "narrow/fast/primitives.h"

/* Pairs are binned and tested this many at a time: enough to fill the lanes of every bin, and few
 * enough that their bodies stay in cache. */
#define RANGE 2048u

#define BINS (FC_KIND_COUNT * FC_KIND_COUNT)

/* The fast paths multiply up to four lengths in float32. Past this size that could overflow. */
#define MAX_FAST_SIZE 1e7f

/* By the lower kind, then the higher. */
static fc_fast_path *const fast_paths[FC_KIND_COUNT][FC_KIND_COUNT] = {
    [FC_KIND_SPHERE][FC_KIND_SPHERE] = fc_collide_spheres,
    [FC_KIND_SPHERE][FC_KIND_CAPSULE] = fc_collide_sphere_box,
    [FC_KIND_SPHERE][FC_KIND_BOX] = fc_collide_sphere_box,
#if FC_DIM == 3
    [FC_KIND_SPHERE][FC_KIND_CYLINDER] = fc_collide_sphere_cylinder,
    [FC_KIND_CAPSULE][FC_KIND_CAPSULE] = fc_collide_capsules,
    [FC_KIND_CAPSULE][FC_KIND_BOX] = fc_collide_capsule_box,
    [FC_KIND_BOX][FC_KIND_BOX] = fc_collide_boxes,
#else
    [FC_KIND_SPHERE][FC_KIND_HULL] = fc_collide_polygons,
    [FC_KIND_CAPSULE][FC_KIND_CAPSULE] = fc_collide_polygons,
    [FC_KIND_CAPSULE][FC_KIND_BOX] = fc_collide_polygons,
    [FC_KIND_CAPSULE][FC_KIND_HULL] = fc_collide_polygons,
    [FC_KIND_BOX][FC_KIND_BOX] = fc_collide_polygons,
    [FC_KIND_BOX][FC_KIND_HULL] = fc_collide_polygons,
    [FC_KIND_HULL][FC_KIND_HULL] = fc_collide_polygons,
#endif
};

fc_kind fc_kind_of(const fc_body *body) {
    fc_shape_type type = body->shape->type;
    if (!fc_is_convex(body->shape)) return FC_KIND_CONCAVE;
    if (body->size > MAX_FAST_SIZE) return FC_KIND_CONVEX;
    if (type <= FC_BOX) return (fc_kind)type;
    if (type == FC_HULL && body->shape->hull->small) return FC_KIND_HULL;
    return type == FC_CYLINDER ? FC_KIND_CYLINDER : FC_KIND_CONVEX;
}

static fc_status run_general(fc_narrow *narrow, const fc_body *bodies, const fc_pair *pairs,
                             uint32_t count, fc_manifold_list *manifolds) {
    fc_axis_cache *axes = &narrow->axes;
    if (!FC_RESERVE(axes->found, axes->found.count + count)) return FC_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        const fc_body *a = bodies + pairs[i].a, *b = bodies + pairs[i].b;
        fc_axis_entry *entry = axes->found.items + axes->found.count++;
        *entry = (fc_axis_entry){pairs[i], fc_axis_cache_find(axes, pairs[i])};
        fc_manifold *manifold = manifolds->items + manifolds->count;
        if (!fc_collide_convex(manifold, a, b, a->margin + b->margin, &entry->axis)) continue;
        fc_manifold_name(manifold, pairs[i].a, pairs[i].b);
        manifolds->count++;
    }
    narrow->general_pairs += count;
    return FC_OK;
}

static fc_status run_concave(fc_narrow *narrow, const fc_body *bodies, const fc_pair *pairs,
                             uint32_t count, uint32_t max_manifolds, fc_manifold_list *manifolds) {
    for (uint32_t i = 0; i < count && manifolds->count <= max_manifolds; i++) {
        uint32_t a = fc_minu(pairs[i].a, pairs[i].b), b = fc_maxu(pairs[i].a, pairs[i].b);
        uint32_t first = manifolds->count;
        FC_TRY(fc_collide_concave(&narrow->concave, bodies + a, bodies + b,
                                  bodies[a].margin + bodies[b].margin, max_manifolds, manifolds));
        for (uint32_t k = first; k < manifolds->count; k++) {
            manifolds->items[k].a = a;
            manifolds->items[k].b = b;
        }
    }
    return FC_OK;
}

/* `pairs` has room for three more. */
static fc_status run_bin(fc_narrow *narrow, const fc_body *bodies, uint32_t bin, fc_pair *pairs,
                         uint32_t count, fc_manifold_list *manifolds) {
    if (!FC_RESERVE(*manifolds, manifolds->count + count + 4)) return FC_OUT_OF_MEMORY;
    fc_fast_path *fast_path = fast_paths[bin / FC_KIND_COUNT][bin % FC_KIND_COUNT];
    if (!fast_path || narrow->general) return run_general(narrow, bodies, pairs, count, manifolds);

    for (uint32_t i = count; i % 4; i++) pairs[i] = pairs[count - 1];
    fc_pair deferred[RANGE + 4];
    fc_batch batch = {bodies, pairs, count, manifolds->items + manifolds->count, deferred};
    fast_path(&batch);
    manifolds->count = (uint32_t)(batch.manifolds - manifolds->items);
    return run_general(narrow, bodies, deferred, (uint32_t)(batch.deferred - deferred), manifolds);
}

/* Groups a range of pairs by their kinds, each bin starting on a multiple of four. */
static void fill_bins(fc_pair *bins, uint32_t start[BINS], uint32_t size[BINS],
                      const uint8_t *kinds, const fc_pair *pairs, uint32_t count) {
    uint8_t bin_of[RANGE];
    fc_pair ordered[RANGE];
    for (uint32_t i = 0; i < count; i++) {
        fc_pair pair = pairs[i];
        uint32_t kind_a = kinds[pair.a], kind_b = kinds[pair.b];
        uint32_t swap = (pair.a ^ pair.b) & -(uint32_t)(kind_b < kind_a);
        ordered[i] = (fc_pair){pair.a ^ swap, pair.b ^ swap};
        bin_of[i] = (uint8_t)(fc_minu(kind_a, kind_b) * FC_KIND_COUNT + fc_maxu(kind_a, kind_b));
        size[bin_of[i]]++;
    }
    uint32_t cursor[BINS];
    for (uint32_t bin = 0, at = 0; bin < BINS; bin++) {
        start[bin] = cursor[bin] = at;
        at += (size[bin] + 3) & ~3u;
    }
    for (uint32_t i = 0; i < count; i++) bins[cursor[bin_of[i]]++] = ordered[i];
}

fc_status fc_narrow_run(fc_narrow *narrow, const fc_body *bodies, const uint8_t *kinds,
                        const fc_pair *pairs, uint32_t count, uint32_t max_manifolds,
                        fc_manifold_list *manifolds) {
    narrow->general_pairs = narrow->axes.found.count = 0;
    if (!FC_RESERVE(narrow->bins, fc_minu(count, RANGE) + 3 * BINS)) return FC_OUT_OF_MEMORY;
    fc_pair *bins = narrow->bins.items;
    for (uint32_t done = 0; done < count; done += RANGE) {
        uint32_t start[BINS], size[BINS] = {0};
        fill_bins(bins, start, size, kinds, pairs + done, fc_minu(RANGE, count - done));
        for (uint32_t bin = 0; bin < BINS; bin++) {
            if (size[bin] == 0) continue;
            fc_pair *binned = bins + start[bin];
            FC_TRY(bin % FC_KIND_COUNT == FC_KIND_CONCAVE
                       ? run_concave(narrow, bodies, binned, size[bin], max_manifolds, manifolds)
                       : run_bin(narrow, bodies, bin, binned, size[bin], manifolds));
            if (manifolds->count > max_manifolds) return FC_TOO_MANY_PAIRS;
        }
    }
    return FC_OK;
}

void fc_narrow_free(fc_narrow *narrow) {
    fc_free(narrow->axes.last.items);
    fc_free(narrow->axes.found.items);
    fc_free(narrow->bins.items);
    fc_concave_free(&narrow->concave);
}
