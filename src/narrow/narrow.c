#include "narrow/narrow.h"

#include "narrow/convex.h"
#include "narrow/kernels/table.h"

/* Pairs are sorted into bins by their two kinds, and a bin is tested whenever it is full. */
#define BINS (FC_KIND_COUNT * FC_KIND_COUNT)

static void run_general(fc_narrow_scratch *scratch, const fc_narrow_input *input,
                        const fc_pair *pairs, uint32_t count, fc_manifold_list *manifolds) {
    fc_axis_entry *entry = fc_axis_cache_recall(input->axes, &scratch->axes, pairs, count);
    for (uint32_t i = 0; i < count; i++, entry++) {
        const fc_body *a = input->bodies + pairs[i].a, *b = input->bodies + pairs[i].b;
        fc_manifold *manifold = manifolds->items + manifolds->count;
        float margin = fc_concave_margin(&input->margins, input->bodies, pairs[i]);
        if (!fc_collide_convex(manifold, a, b, margin, &entry->axis)) continue;
        fc_manifold_name(manifold, pairs[i].a, pairs[i].b);
        manifolds->count++;
    }
    scratch->general_pairs += count;
}

FC_INLINE bool has_sensor(const fc_narrow_input *input, fc_pair pair) {
    return input->flags && (input->flags[pair.a] | input->flags[pair.b]) & FC_SENSOR;
}

/* A sensor needs only the first parts that overlap. */
static fc_status sense_concave(const fc_body *a, const fc_body *b, fc_manifold_list *manifolds) {
    uint32_t part_a, part_b;
    if (!fc_concave_overlap(a, b, &part_a, &part_b)) return FC_OK;
    bool added = FC_PUSH(*manifolds, (fc_manifold){.part_a = part_a, .part_b = part_b});
    return added ? FC_OK : FC_OUT_OF_MEMORY;
}

/* With one-way parts, it needs the first that are solid too. */
static fc_status sense_solid(fc_concave *work, const fc_body *a, const fc_body *b,
                             fc_concave_options options, fc_manifold_list *manifolds) {
    uint32_t first = manifolds->count;
    options.margin = 0;
    options.with_details = false;
    FC_TRY(fc_collide_concave(work, a, b, &options, manifolds));
    if (manifolds->count == first) return FC_OK;
    manifolds->items[first].depth = 0;
    manifolds->count = first + 1;
    return FC_OK;
}

static fc_status run_pair(fc_concave *work, const fc_narrow_input *input, fc_pair pair,
                          fc_concave_options options, fc_manifold_list *manifolds) {
    const fc_body *a = input->bodies + pair.a, *b = input->bodies + pair.b;
    fc_verdicts verdicts;
    if (input->verdicts && (a->shape->has_one_way || b->shape->has_one_way)) {
        verdicts = fc_verdicts_of(input->verdicts, pair.a, pair.b);
        options.verdicts = &verdicts;
    }
    if (!has_sensor(input, pair)) return fc_collide_concave(work, a, b, &options, manifolds);
    return options.verdicts ? sense_solid(work, a, b, options, manifolds)
                            : sense_concave(a, b, manifolds);
}

/* Up to FC_MOST_LISTS pairs that have one concave body `b`. */
static fc_status run_on_concave(fc_narrow_scratch *scratch, const fc_narrow_input *input,
                                const fc_pair *pairs, uint32_t count, fc_manifold_list *manifolds) {
    fc_block_list lists[FC_MOST_LISTS];
    fc_aabb boxes[FC_MOST_LISTS];
    float margins[FC_MOST_LISTS];
    for (uint32_t i = 0; i < count; i++) {
        fc_body_prefetch(input->bodies + pairs[i].a);
        bool has_box = input->bounds && !has_sensor(input, pairs[i]);
        boxes[i] = has_box ? input->bounds[pairs[i].a] : fc_aabb_empty();
        margins[i] = fc_pair_margin(&input->margins, pairs[i]);
    }
    FC_TRY(
        fc_list_blocks(&scratch->concave, lists, input->bodies + pairs->b, boxes, margins, count));
    for (uint32_t i = 0; i < count && manifolds->count <= input->max_manifolds; i++) {
        uint32_t a = fc_minu(pairs[i].a, pairs[i].b), b = fc_maxu(pairs[i].a, pairs[i].b);
        uint32_t first = manifolds->count;
        /* Only a pair that is to be solved has more than the uniform margin. */
        fc_concave_options options = {lists + i,
                                      margins[i],
                                      input->max_manifolds,
                                      margins[i] > 2 * input->margins.uniform,
                                      input->general,
                                      NULL};
        FC_TRY(run_pair(&scratch->concave, input, (fc_pair){a, b}, options, manifolds));
        for (uint32_t k = first; k < manifolds->count; k++) {
            manifolds->items[k].a = a;
            manifolds->items[k].b = b;
        }
    }
    return FC_OK;
}

static fc_status run_concave(fc_narrow_scratch *scratch, const fc_narrow_input *input,
                             const fc_pair *pairs, uint32_t count, fc_manifold_list *manifolds) {
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < fc_minu(count, first + FC_MOST_LISTS) && pairs[end].b == pairs[first].b) end++;
        FC_TRY(run_on_concave(scratch, input, pairs + first, end - first, manifolds));
    }
    return FC_OK;
}

/* The kernels are too long to wait for more than a few bodies at a time. */
FC_STEP void fetch_bodies(const fc_body *bodies, const fc_pair *pairs, uint32_t count) {
    for (const fc_pair *pair = pairs; pair < pairs + count; pair++) {
        fc_body_prefetch(bodies + pair->a);
        fc_body_prefetch(bodies + pair->b);
    }
}

/* `pairs` has room up to a multiple of four. */
static fc_status run_convex(fc_narrow_scratch *scratch, const fc_narrow_input *input, uint32_t bin,
                            fc_pair *pairs, uint32_t count, fc_manifold_list *manifolds) {
    if (!FC_RESERVE(*manifolds, manifolds->count + count + 4) ||
        !FC_RESERVE(scratch->axes, scratch->axes.count + 2 * count + 4)) {
        return FC_OUT_OF_MEMORY;
    }
    fc_kernel *kernel = fc_kernel_for(bin / FC_KIND_COUNT, bin % FC_KIND_COUNT);
    fc_pair deferred[FC_MAX_BATCH + 4];
    fetch_bodies(input->bodies, pairs, count);
    if (kernel && !input->general) {
        for (uint32_t i = count; i % 4; i++) pairs[i] = pairs[count - 1];
        fc_pair_batch batch = {.bodies = input->bodies,
                               .margins = input->margins,
                               .axes = input->axes,
                               .pairs = pairs,
                               .count = count,
                               .manifolds = manifolds->items + manifolds->count,
                               .deferred = deferred,
                               .found_axes = &scratch->axes};
        kernel(&batch);
        manifolds->count = (uint32_t)(batch.manifolds - manifolds->items);
        pairs = deferred;
        FC_ASSERT(batch.deferred <= deferred + count);
        count = (uint32_t)(batch.deferred - deferred);
    }
    run_general(scratch, input, pairs, count, manifolds);
    return FC_OK;
}

static fc_status run_bin(fc_narrow_scratch *scratch, const fc_narrow_input *input, uint32_t bin,
                         fc_pair *pairs, uint32_t count, fc_manifold_list *manifolds) {
    FC_TRY(bin % FC_KIND_COUNT == FC_KIND_CONCAVE
               ? run_concave(scratch, input, pairs, count, manifolds)
               : run_convex(scratch, input, bin, pairs, count, manifolds));
    return manifolds->count > input->max_manifolds ? FC_TOO_MANY_PAIRS : FC_OK;
}

typedef struct bins {
    uint32_t size[BINS];
    fc_pair pairs[BINS][FC_MAX_BATCH];
} bins;

/* Takes pairs from *next on until a bin is full, and returns that bin; or BINS at the end. It is
 * kept out of its caller, whose many variables would crowd it out of the registers. */
FC_STEP uint32_t fill_bins(bins *b, const uint8_t *kinds, const fc_pair **next,
                           const fc_pair *end) {
    for (const fc_pair *pair = *next; pair < end; pair++) {
        uint32_t first = pair->a, second = pair->b;
        uint32_t kind_a = kinds[first], kind_b = kinds[second];
        uint32_t bin = fc_minu(kind_a, kind_b) * (FC_KIND_COUNT - 1) + kind_a + kind_b;
        uint32_t size = b->size[bin]++;
        b->pairs[bin][size] =
            (fc_pair){kind_b < kind_a ? second : first, kind_b < kind_a ? first : second};
        if (size + 1 < FC_MAX_BATCH) continue;
        *next = pair + 1;
        return bin;
    }
    return BINS;
}

/* The same where all bodies are of one kind, as long as there are pairs to fill its bin. */
static uint32_t fill_only_bin(bins *b, const uint8_t *kinds, const fc_pair **next) {
    uint32_t bin = kinds[(*next)->a] * (FC_KIND_COUNT + 1);
    memcpy(b->pairs[bin], *next, sizeof b->pairs[bin]);
    *next += FC_MAX_BATCH;
    return bin;
}

fc_status fc_narrow_append(fc_narrow_scratch *scratch, const fc_narrow_input *input,
                           fc_manifold_list *manifolds) {
    bins b;
    memset(b.size, 0, sizeof b.size);
    const fc_pair *pairs = input->pairs, *end = pairs + input->count;
    for (uint32_t bin; pairs < end; b.size[bin] = 0) {
        bin = input->has_one_kind && (size_t)(end - pairs) >= FC_MAX_BATCH
                  ? fill_only_bin(&b, input->kinds, &pairs)
                  : fill_bins(&b, input->kinds, &pairs, end);
        if (bin == BINS) break;
        FC_TRY(run_bin(scratch, input, bin, b.pairs[bin], FC_MAX_BATCH, manifolds));
    }
    for (uint32_t bin = 0; bin < BINS; bin++) {
        if (b.size[bin] > 0)
            FC_TRY(run_bin(scratch, input, bin, b.pairs[bin], b.size[bin], manifolds));
    }
    return FC_OK;
}

fc_status fc_narrow_run(fc_narrow_scratch *scratch, const fc_narrow_input *input,
                        fc_manifold_list *manifolds) {
    scratch->general_pairs = 0;
    /* A frame that is tried again keeps its manifolds, and must keep their axes with them. */
    if (input->count == 0) return FC_OK;
    scratch->axes.count = 0;
    return fc_narrow_append(scratch, input, manifolds);
}

void fc_narrow_scratch_free(fc_narrow_scratch *scratch) {
    fc_free(scratch->axes.items);
    fc_concave_free(&scratch->concave);
}
