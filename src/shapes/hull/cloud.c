#include "shapes/hull/cloud.h"

#include "base/sort.h"

#define GRID_STEPS 0x1p29

/* As a share of the shape's size: a little more than rounding to float32 moves a point off the face
 * or the edge that it was meant to lie on. */
#define NOISE 1.5e-7

/* As a share of the cloud's own extent. It joins the faces of a model that was turned or scaled a
 * few times in float32, and stays within the least tolerance that any pair has. */
#define FLATNESS 1.5e-6

/* The search for two spots that are each other's farthest nearly always ends in two rounds. */
#define MAX_DIAMETER_ROUNDS 8

fc_spot fc_spot_unit(fc_spot a) {
    double length = sqrt(fc_spot_dot(a, a));
    return length > 0 ? fc_spot_scale(a, 1 / length) : a;
}

static fc_spot snap(const float *point, fc_vec origin, double steps_per_unit) {
    double at[3] = {0};
    FC_EACH_AXIS(k) at[k] = rint(((double)point[k] - origin.raw[k]) * steps_per_unit);
    return (fc_spot){at[0], at[1], at[2]};
}

/* Orders a large 3D cloud along a Z curve, which keeps the builder in cache and makes the boxes of
 * the support tree tight. A polygon's corners get such an order by running round it. */
static bool order_by_place(fc_cloud *cloud) {
    if (FC_DIM == 2 || cloud->count <= FC_HULL_SCAN_VERTICES) return true;
    fc_sort_list order = {0}, spare = {0};
    bool done = FC_RESERVE(order, cloud->count);
    for (uint32_t i = 0; done && i < cloud->count; i++) {
        fc_spot spot = cloud->spots[i];
        uint32_t x = (uint32_t)spot.x, y = (uint32_t)spot.y, z = (uint32_t)spot.z, key = 0;
        for (int bit = 29; bit >= 20; bit--) {
            key = key << 3 | (x >> bit & 1) << 2 | (y >> bit & 1) << 1 | (z >> bit & 1);
        }
        order.items[order.count++] = (fc_sort_item){key, i};
    }
    done = done && fc_sort(&order, &spare, 30);
    for (uint32_t i = 0; done && i < cloud->count; i++) cloud->source[i] = order.items[i].value;
    fc_free(order.items);
    fc_free(spare.items);
    return done;
}

bool fc_cloud_read(fc_cloud *cloud, const float *points, uint32_t count) {
    *cloud = (fc_cloud){.count = count,
                        .spots = fc_alloc(count, sizeof(fc_spot)),
                        .source = fc_alloc(count, sizeof(uint32_t)),
                        .weight = fc_alloc(count, sizeof(float))};
    if (!cloud->spots || !cloud->source || !cloud->weight) return false;

    fc_vec low = fc_vec_load(points), high = low;
    for (size_t i = 1; i < count; i++) {
        low = fc_min(low, fc_vec_load(points + FC_DIM * i));
        high = fc_max(high, fc_vec_load(points + FC_DIM * i));
    }
    fc_aabb box = fc_aabb_make(low, high);
    double extent = fc_aabb_longest_side(&box);

    /* A power of two, so that points of a lattice stay exactly in line. */
    int exponent;
    frexp(extent, &exponent);
    double steps_per_unit = ldexp(GRID_STEPS, -exponent);
    cloud->noise = NOISE * fc_aabb_size_with_origin(&box) * steps_per_unit;
    cloud->flatness = FLATNESS * extent * steps_per_unit + 2 * cloud->noise;

    for (uint32_t i = 0; i < count; i++) {
        cloud->spots[i] = snap(points + (size_t)FC_DIM * i, low, steps_per_unit);
        cloud->source[i] = i;
        cloud->weight[i] = 1;
    }
    if (!order_by_place(cloud)) return false;
    for (uint32_t i = 0; i < count; i++) {
        cloud->spots[i] = snap(points + (size_t)FC_DIM * cloud->source[i], low, steps_per_unit);
    }
    return true;
}

void fc_cloud_free(fc_cloud *cloud) {
    fc_free(cloud->spots);
    fc_free(cloud->source);
    fc_free(cloud->weight);
}

/* The spot farthest, by weight, from the point, line or plane through spot `from` along the unit
 * axes. FC_NONE if all are within the noise of it. */
static uint32_t farthest_from(const fc_cloud *cloud, uint32_t from, const fc_spot *axes,
                              uint32_t axis_count) {
    uint32_t best = FC_NONE;
    double best_score = 0;
    for (uint32_t i = 0; i < cloud->count; i++) {
        fc_spot away = fc_spot_sub(cloud->spots[i], cloud->spots[from]);
        for (uint32_t k = 0; k < axis_count; k++) {
            away = fc_spot_sub(away, fc_spot_scale(axes[k], fc_spot_dot(away, axes[k])));
        }
        double distance2 = fc_spot_dot(away, away), score = distance2 * cloud->weight[i];
        if (score <= best_score || distance2 <= cloud->noise * cloud->noise) continue;
        best = i;
        best_score = score;
    }
    return best;
}

fc_cloud_span fc_cloud_find_span(const fc_cloud *cloud) {
    fc_cloud_span span = {.count = 1, .normal = {0, 0, 1}};
    uint32_t *corner = span.corner;
    corner[1] = farthest_from(cloud, 0, NULL, 0);
    if (corner[1] == FC_NONE) return span;
    for (int round = 0; round < MAX_DIAMETER_ROUNDS; round++) {
        uint32_t next = farthest_from(cloud, corner[1], NULL, 0);
        if (next == corner[0] || next == FC_NONE) break;
        corner[0] = corner[1];
        corner[1] = next;
    }

    fc_spot axes[2], origin = cloud->spots[corner[0]];
    axes[0] = fc_spot_unit(fc_spot_sub(cloud->spots[corner[1]], origin));
    corner[2] = farthest_from(cloud, corner[0], axes, 1);
    span.count = corner[2] == FC_NONE ? 2 : 3;
    if (FC_DIM == 2 || span.count == 2) return span;

    span.normal =
        fc_spot_unit(fc_spot_cross(axes[0], fc_spot_sub(cloud->spots[corner[2]], origin)));
    axes[1] = fc_spot_cross(span.normal, axes[0]);
    corner[3] = farthest_from(cloud, corner[0], axes, 2);
    span.count += corner[3] != FC_NONE;
    return span;
}
