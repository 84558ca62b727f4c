/* Builds a hull: reads the cloud, finds its outline, and lays that out in one block. */
#include "base/dvec.h"
#include "shapes/hull/cloud.h"
#include "shapes/hull/small.h"

/* Hands out parts of a block. With no block yet, it only adds up their sizes. */
typedef struct carver {
    char *block;
    uint64_t used;
} carver;

static void *carve(carver *from, uint32_t count, size_t item_size) {
    void *part = from->block ? from->block + from->used : NULL;
    from->used += ((uint64_t)count * item_size + 15) & ~(uint64_t)15;
    return part;
}

static uint32_t count_nodes(uint32_t vertex_count) {
    if (vertex_count <= FC_HULL_SCAN_VERTICES) return 0;
    uint32_t nodes = 0;
    while ((3 * nodes + 1) * 4 * FC_HULL_LEAF_BLOCKS < vertex_count) nodes = 4 * nodes + 1;
    return nodes;
}

static fc_hull lay_out(carver *from, const fc_outline *outline) {
    fc_hull hull = {.vertex_count = outline->corners.count, .face_count = outline->normals.count};
    hull.node_count = count_nodes(hull.vertex_count);
    carve(from, 1, sizeof hull);
    hull.blocks = carve(from, (hull.vertex_count + 15) / 16 * 4, sizeof *hull.blocks);
    hull.nodes = carve(from, hull.node_count, sizeof *hull.nodes);
    hull.vertices = carve(from, hull.vertex_count, sizeof *hull.vertices);
    hull.planes = carve(from, hull.face_count, sizeof *hull.planes);
#if FC_DIM == 3
    hull.face_start = carve(from, hull.face_count + 1, sizeof(uint32_t));
    hull.face_vertices = carve(from, outline->loops.count, sizeof(uint32_t));
    hull.vertex_start = carve(from, hull.vertex_count + 1, sizeof(uint32_t));
    hull.vertex_faces = carve(from, outline->loops.count, sizeof(uint32_t));
    hull.vertex_neighbors = carve(from, outline->loops.count, sizeof(uint32_t));
#endif
    return hull;
}

static void fill_blocks(fc_hull *hull) {
    for (uint32_t i = 0; i < (hull->vertex_count + 15) / 16 * 16; i++) {
        fc_vec vertex = hull->vertices[fc_minu(i, hull->vertex_count - 1)];
        wvec_set_lane(&hull->blocks[i / 4], i % 4, vertex);
    }
}

/* Boxes past the last corner hold just that corner. */
static fc_aabb node_bounds(const fc_hull *hull, uint32_t node) {
    fc_aabb box = fc_aabb_empty();
    bool stored = node < hull->node_count;
    for (uint32_t i = 0; i < (stored ? 4 : 4 * FC_HULL_LEAF_BLOCKS); i++) {
        fc_aabb part;
        if (stored) {
            part = fc_aabb_make(wvec_lane(&hull->nodes[node].min, i),
                                wvec_lane(&hull->nodes[node].max, i));
        } else {
            uint32_t index = (node - hull->node_count) * 4 * FC_HULL_LEAF_BLOCKS + i;
            fc_vec vertex = hull->vertices[fc_minu(index, hull->vertex_count - 1)];
            part = fc_aabb_make(vertex, vertex);
        }
        box = fc_aabb_union(&box, &part);
    }
    return box;
}

static void fill_nodes(fc_hull *hull) {
    for (uint32_t child = 4 * hull->node_count; child > 0; child--) {
        fc_aabb box = node_bounds(hull, child);
        fc_hull_node *parent = &hull->nodes[(child - 1) / 4];
        wvec_set_lane(&parent->min, (child - 1) % 4, box.min);
        wvec_set_lane(&parent->max, (child - 1) % 4, box.max);
    }
}

static fc_plane rounded_plane(fc_spot normal, fc_vec point) {
    const float rounded[] = {(float)normal.x, (float)normal.y, (float)normal.z};
    double offset = 0;
    FC_EACH_AXIS(k) offset += (double)rounded[k] * point.raw[k];
    return (fc_plane){fc_vec_load(rounded), (float)offset};
}

#if FC_DIM == 3
/* `vertex_of` is working room, with an entry for each spot. */
static void fill_topology(fc_hull *hull, const fc_outline *outline, uint32_t *vertex_of) {
    uint32_t *start = hull->vertex_start;
    for (uint32_t v = 0; v < hull->vertex_count; v++) vertex_of[outline->corners.items[v]] = v;
    for (uint32_t i = 0; i < outline->loops.count; i++) {
        hull->face_vertices[i] = vertex_of[outline->loops.items[i]];
        start[hull->face_vertices[i]]++;
    }
    /* Each vertex's range is filled from its end, which leaves `start` at its beginning. */
    for (uint32_t v = 0; v < hull->vertex_count; v++) start[v + 1] += start[v];
    hull->face_start[hull->face_count] = outline->loops.count;
    for (uint32_t f = hull->face_count; f-- > 0;) {
        uint32_t first = hull->face_start[f] = outline->loop_start.items[f];
        uint32_t end = hull->face_start[f + 1];
        for (uint32_t i = first; i < end; i++) {
            uint32_t entry = --start[hull->face_vertices[i]];
            hull->vertex_faces[entry] = f;
            hull->vertex_neighbors[entry] = hull->face_vertices[i + 1 < end ? i + 1 : first];
        }
    }
}
#endif

/* This uses the cloud up. */
static fc_hull *make_hull(const fc_outline *outline, fc_cloud *cloud, const float *points) {
    carver from = {0};
    lay_out(&from, outline);
    uint32_t small_size = fc_small_hull_size(outline->corners.count, outline->normals.count);
    carve(&from, small_size, 1);
    from = (carver){fc_alloc_zeroed((size_t)(from.used / 16), 16), 0};
    if (!from.block) return NULL;
    fc_hull *hull = (fc_hull *)from.block;
    *hull = lay_out(&from, outline);

    for (uint32_t v = 0; v < hull->vertex_count; v++) {
        size_t source = cloud->source[outline->corners.items[v]];
        hull->vertices[v] = fc_vec_load(points + FC_DIM * source);
    }
    fill_blocks(hull);
    fill_nodes(hull);
#if FC_DIM == 3
    fill_topology(hull, outline, cloud->source);
#endif
    for (uint32_t f = 0; f < hull->face_count; f++) {
#if FC_DIM == 3
        uint32_t corner = hull->face_vertices[hull->face_start[f]];
#else
        uint32_t corner = f;
#endif
        hull->planes[f] = rounded_plane(outline->normals.items[f], hull->vertices[corner]);
    }
    if (small_size > 0) hull->small = fc_small_hull_make(carve(&from, small_size, 1), hull);
    return hull;
}

static bool find_outline(fc_outline *outline, fc_cloud *cloud, uint32_t limit) {
    fc_cloud_span span = fc_cloud_find_span(cloud);
#if FC_DIM == 3
    if (span.count == 4 && limit >= 4) return fc_outline_solid(outline, cloud, limit);
    /* A solid cut down to a triangle: its other spots are not in that plane. */
    if (span.count == 4 && limit == 3) {
        for (uint32_t spot = 0; spot < cloud->count; spot++) {
            if (spot != span.corner[1] && spot != span.corner[2]) {
                cloud->spots[spot] = cloud->spots[span.corner[0]];
            }
        }
    }
#endif
    return fc_outline_flat(outline, cloud, &span, limit);
}

fc_vec fc_mean_of(const fc_vec *points, uint32_t count) {
    dvec sum = DVEC_ZERO;
    for (uint32_t i = 0; i < count; i++) sum = dvec_add(sum, dvec_from(points[i]));
    return dvec_round(dvec_scale(sum, 1.0 / count));
}

fc_status fc_hull_build(fc_hull **hull, const float *points, uint32_t count,
                        uint32_t max_vertices) {
    fc_cloud cloud;
    fc_outline outline = {0};
    bool found = fc_cloud_read(&cloud, points, count) &&
                 find_outline(&outline, &cloud, max_vertices ? max_vertices : UINT32_MAX);
    *hull = found ? make_hull(&outline, &cloud, points) : NULL;
    if (*hull) (*hull)->center = fc_mean_of((*hull)->vertices, (*hull)->vertex_count);
    fc_cloud_free(&cloud);
    FC_FREE_ALL(outline.corners.items, outline.normals.items, outline.loop_start.items,
                outline.loops.items);
    return *hull ? FC_OK : FC_OUT_OF_MEMORY;
}
