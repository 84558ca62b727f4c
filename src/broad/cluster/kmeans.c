#include "broad/cluster/kmeans.h"

#include "base/sort.h"

/* Blocks that are compared with each centre together, so that no comparison waits for the last. */
enum { STRIDE = 2 };

/* Sums of squared distances move to float64 after this many blocks, long before they overflow. */
enum { SUM_BLOCKS = 64 };

/* Each trial for a centre costs as much as a round does. With more centres, one trial must do. */
enum { MAX_GREEDY_K = 256 };

/* From 0 up to 1. A Weyl sequence through MurmurHash3's finaliser. */
static double next_random(fc_kmeans *means) {
    uint32_t bits = means->random += 0x9e3779b9u;
    bits = (bits ^ bits >> 16) * 0x85ebca6bu;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
    return (bits ^ bits >> 16) * 0x1p-32;
}

FC_INLINE f4 distance2(wvec a, wvec b) {
    wvec offset = wvec_sub(a, b);
    return wvec_dot(offset, offset);
}

static bool load_points(fc_kmeans *means, fc_clustering *clustering) {
    uint32_t count = clustering->points.count;
    uint32_t blocks = (count + 4 * STRIDE - 1) / (4 * STRIDE) * STRIDE;
    if (!FC_RESERVE(means->blocks, blocks) || !FC_RESERVE(means->nearest, blocks) ||
        !FC_RESERVE(clustering->labels, 4 * (size_t)blocks))
        return false;
    means->blocks.count = blocks;
    for (uint32_t i = 0; i < 4 * blocks; i++) {
        fc_vec point = clustering->points.items[fc_minu(i, count - 1)];
        wvec_set_lane(&means->blocks.items[i / 4], i % 4, point);
    }
    return true;
}

/* Gives each point to the nearest centre from `first` on, if that beats those before. Ties go to
 * the lowest. */
static void assign(const fc_kmeans *means, uint32_t *labels, uint32_t first) {
    const fc_vec *centers = means->centers.items;
    uint32_t end = means->centers.count;
    for (size_t block = 0; block < means->blocks.count; block += STRIDE) {
        wvec points[STRIDE];
        f4 nearest[STRIDE];
        i4 label[STRIDE], candidate = i4_splat((int32_t)first);
        FC_UNROLL for (int i = 0; i < STRIDE; i++) {
            points[i] = means->blocks.items[block + i];
            nearest[i] = first == 0 ? f4_splat(INFINITY) : means->nearest.items[block + i];
            label[i] = first == 0 ? i4_splat(0) : i4_load(labels + 4 * (block + i));
        }
        for (uint32_t c = first; c < end; c++, candidate += 1) {
            wvec center = wvec_splat(centers[c]);
            FC_UNROLL for (int i = 0; i < STRIDE; i++) {
                f4 distance = distance2(points[i], center);
                label[i] = i4_max(label[i], candidate & (distance < nearest[i])); /* they rise */
                nearest[i] = f4_min(nearest[i], distance);
            }
        }
        FC_UNROLL for (int i = 0; i < STRIDE; i++) {
            means->nearest.items[block + i] = nearest[i];
            i4_store(labels + 4 * (block + i), label[i]);
        }
    }
}

FC_INLINE double sum_lanes(f4 v) { return (double)v[0] + v[1] + v[2] + v[3]; }

/* The sum of the squared distances to the nearest centre, were there one more at `point`. */
static double cost_with(const fc_kmeans *means, fc_vec point) {
    wvec center = wvec_splat(point);
    double cost = 0;
    for (uint32_t block = 0; block < means->blocks.count;) {
        f4 sum = {0};
        for (uint32_t end = fc_minu(block + SUM_BLOCKS, means->blocks.count); block < end; block++)
            sum +=
                f4_min(means->nearest.items[block], distance2(means->blocks.items[block], center));
        cost += sum_lanes(sum);
    }
    return cost;
}

/* The point at which the running sum of squared distances passes `target`; if rounding keeps it
 * short of that, the last that is not on a centre. There must be one. */
static uint32_t draw_point(const fc_kmeans *means, double target) {
    uint32_t block = 0, found = 0;
    for (uint32_t next = 0; next < means->blocks.count; next += SUM_BLOCKS) {
        f4 sum = {0};
        uint32_t end = fc_minu(next + SUM_BLOCKS, means->blocks.count);
        for (uint32_t i = next; i < end; i++) sum += means->nearest.items[i];
        if (sum_lanes(sum) > 0) block = next;
        if (target < sum_lanes(sum)) break;
        target -= sum_lanes(sum);
    }
    const float *weights = (const float *)means->nearest.items;
    uint32_t end = 4 * fc_minu(block + SUM_BLOCKS, means->blocks.count);
    for (uint32_t i = 4 * block; i < end && target >= 0; i++) {
        if (weights[i] > 0) found = i;
        target -= weights[i];
    }
    return found;
}

/* Adds centres up to `k`. Each is the best of a few points, drawn by squared distance. */
static void add_centers(fc_kmeans *means, fc_clustering *clustering, uint32_t k) {
    const fc_vec *points = clustering->points.items;
    uint32_t trials = k > MAX_GREEDY_K ? 1 : 2 + 2 * fc_bits_below(k) / 3; /* about 2 + ln k */
    double cost = means->centers.count < k ? cost_with(means, means->centers.items[0]) : 0;
    while (means->centers.count < k && cost > 0) {
        double least = INFINITY;
        for (uint32_t trial = 0; trial < trials; trial++) {
            fc_vec point = points[draw_point(means, next_random(means) * cost)];
            double new_cost = cost_with(means, point);
            if (new_cost >= least) continue;
            least = new_cost;
            means->centers.items[means->centers.count] = point;
        }
        cost = least;
        assign(means, clustering->labels.items, means->centers.count++);
    }
}

/* Moves each centre to its points' mean and drops those with none. Returns whether any changed. */
static bool recenter(fc_kmeans *means, fc_clustering *clustering) {
    fc_cluster_sum *sums = means->sums.items;
    uint32_t *labels = clustering->labels.items, kept = 0;
    memset(sums, 0, means->centers.count * sizeof *sums);
    for (uint32_t i = 0; i < clustering->points.count; i++) {
        fc_cluster_sum *sum = &sums[labels[i]];
        FC_EACH_AXIS(k) sum->position[k] += clustering->points.items[i].raw[k];
        sum->size++;
    }
    bool moved = false;
    for (uint32_t c = 0; c < means->centers.count; c++) {
        if (sums[c].size == 0) continue;
        FC_EACH_AXIS(k) {
            float mean = (float)(sums[c].position[k] / sums[c].size);
            moved |= mean != means->centers.items[c].raw[k];
            means->centers.items[kept].raw[k] = mean;
        }
        sums[c].new_label = kept++;
    }
    if (kept == means->centers.count) return moved;
    means->centers.count = kept;
    for (uint32_t i = 0; i < clustering->points.count; i++) labels[i] = sums[labels[i]].new_label;
    return true;
}

bool fc_kmeans_run(fc_kmeans *means, fc_clustering *clustering, uint32_t k, uint32_t rounds) {
    uint32_t count = clustering->points.count;
    k = fc_minu(k, count);
    clustering->count = 0;
    means->centers.count = fc_minu(means->centers.count, k);
    if (k == 0) return true;
    if (!FC_RESERVE(means->centers, k) || !FC_RESERVE(means->sums, k) ||
        !load_points(means, clustering))
        return false;
    if (means->centers.count == 0) {
        uint32_t first = (uint32_t)(next_random(means) * count);
        means->centers.items[means->centers.count++] = clustering->points.items[first];
    }
    for (bool moved = true; moved && rounds > 0; rounds--) {
        assign(means, clustering->labels.items, 0);
        /* Spare lanes must weigh nothing in the draw. */
        float *nearest = (float *)means->nearest.items;
        for (uint32_t i = count; i < 4 * means->blocks.count; i++) nearest[i] = 0;
        add_centers(means, clustering, k);
        moved = recenter(means, clustering);
    }
    clustering->count = means->centers.count;
    return true;
}

void fc_kmeans_free(fc_kmeans *means) {
    FC_FREE_ALL(means->centers.items, means->blocks.items, means->nearest.items, means->sums.items);
}
