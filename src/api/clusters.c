/* The clusterings, offered to the game. Their working memory lasts for the one call. */
#include "api/world.h"
#include "broad/cluster/dbscan.h"
#include "broad/cluster/kmeans.h"

enum { MAX_KMEANS_ROUNDS = 300 };

/* The positions of the bodies that take part, in the order of their slots. */
static bool read_positions(fc_clustering *clustering, const fc_scene *scene) {
    if (!fc_clustering_resize(clustering, scene->end)) return false;
    uint32_t count = 0;
    for (size_t slot = 0; slot < scene->end; slot++) {
        if (fc_takes_part(scene, (uint32_t)slot))
            clustering->points.items[count++] =
                fc_vec_load(scene->columns.position + FC_DIM * slot);
    }
    clustering->points.count = count;
    return true;
}

static bool write_result(fc_clusters *clusters, fc_preview *preview,
                         const fc_clustering *clustering, const fc_vec *centers) {
    const fc_scene *scene = &preview->scene;
    size_t center_floats = centers ? (size_t)FC_DIM * clustering->count : 0;
    if (!FC_RESERVE(preview->result, scene->capacity + center_floats)) return false;
    uint32_t *labels = preview->result.items, *after_labels = labels + scene->capacity;
    memset(labels, 0xff, scene->capacity * sizeof *labels);
    for (uint32_t slot = 0, point = 0; point < clustering->points.count; slot++)
        if (fc_takes_part(scene, slot)) labels[slot] = clustering->labels.items[point++];
    if (centers) memcpy(after_labels, centers, center_floats * sizeof(float));
    *clusters = (fc_clusters){clustering->count, (const int32_t *)labels,
                              centers ? (const float *)after_labels : NULL};
    return true;
}

fc_status FC_API(dbscan_clusters)(fc_world *world, double eps, uint32_t min_points,
                                  fc_clusters *clusters) {
    FC_TRY(fc_world_enter(world));
    if (!clusters || !(eps > 0 && eps < 2.0 * FC_MAX_COORDINATE) || min_points == 0)
        return FC_INVALID_ARGUMENT;
    FC_TRY(fc_world_open_preview(world));
    fc_clustering clustering = {0};
    fc_dbscan scan = {0};
    bool done = read_positions(&clustering, &world->preview.scene) &&
                fc_dbscan_run(&scan, &clustering, eps, min_points) &&
                write_result(clusters, &world->preview, &clustering, NULL);
    fc_dbscan_free(&scan);
    fc_clustering_free(&clustering);
    return done ? FC_OK : FC_OUT_OF_MEMORY;
}

fc_status FC_API(kmeans_clusters)(fc_world *world, uint32_t k, uint32_t seed,
                                  fc_clusters *clusters) {
    FC_TRY(fc_world_enter(world));
    if (!clusters || k == 0) return FC_INVALID_ARGUMENT;
    FC_TRY(fc_world_open_preview(world));
    fc_clustering clustering = {0};
    fc_kmeans means = {.random = seed};
    bool done = read_positions(&clustering, &world->preview.scene) &&
                fc_kmeans_run(&means, &clustering, k, MAX_KMEANS_ROUNDS) &&
                write_result(clusters, &world->preview, &clustering, means.centers.items);
    fc_kmeans_free(&means);
    fc_clustering_free(&clustering);
    return done ? FC_OK : FC_OUT_OF_MEMORY;
}
