/* From a 3D cloud to its corners and faces: picks the corners, then merges the shell's triangles.
 */
#include "base/sort.h"
#include "shapes/hull/shell.h"

/* Quickhull may take a spot in the middle of a face or an edge before the corners around it, and
 * then keeps it. So the shell is grown again with this weight on all but the clear corners: by the
 * time their turn comes, such spots are noise. */
#define LAST_TURN 1e-14f

/* A shell with more corners is a curved surface, which would gain little from growing again. */
#define MAX_CORNERS_TO_REGROW 4096

/* A sliver can lie close to a face's plane and still look another way. */
#define LEAST_MERGE_COSINE 0.9

/* Lists the shell's corners, in the cloud's order, and gives the other spots the last turn. */
static bool list_corners(fc_index_list *corners, fc_cloud *cloud, const fc_shell *shell) {
    for (uint32_t spot = 0; spot < cloud->count; spot++) cloud->weight[spot] = LAST_TURN;
    for (uint32_t t = 0; t < shell->count; t++) {
        if (shell->items[t].area == 0) continue;
        for (int k = 0; k < 3; k++) cloud->weight[shell->items[t].corner[k]] = 1;
    }
    corners->count = 0;
    for (uint32_t spot = 0; spot < cloud->count; spot++) {
        if (cloud->weight[spot] == 1 && !FC_PUSH(*corners, spot)) return false;
    }
    return true;
}

/* Whether the start of an edge fails to stand clear of all its neighbours. The direction to measure
 * in is the sum of its triangles' normals, each weighted by its angle there. */
static bool is_blunt(const fc_cloud *cloud, const fc_shell *shell, uint32_t first) {
    fc_spot tip = cloud->spots[fc_shell_edge_start(shell, first)], inward = {0};
    for (int pass = 0; pass < 2; pass++) {
        uint32_t edge = first;
        do {
            uint32_t second = fc_shell_next_edge(edge), third = fc_shell_next_edge(second);
            fc_spot u = fc_spot_sub(cloud->spots[fc_shell_edge_start(shell, second)], tip);
            fc_spot v = fc_spot_sub(cloud->spots[fc_shell_edge_start(shell, third)], tip);
            if (pass == 0) {
                fc_spot chord = fc_spot_sub(fc_spot_unit(u), fc_spot_unit(v));
                double angle = sqrt(fc_spot_dot(chord, chord)); /* near enough */
                inward = fc_spot_sub(inward, fc_spot_scale(shell->items[edge / 4].normal, angle));
            } else if (fc_spot_dot(fc_spot_unit(inward), u) <= cloud->noise) {
                return true;
            }
            edge = fc_shell_twin(shell, third);
        } while (edge != first);
    }
    return false;
}

/* Gives the blunt corners the last turn. False if there are none. */
static bool demote_blunt_corners(fc_cloud *cloud, const fc_shell *shell) {
    bool any = false;
    for (uint32_t edge = 0; edge < 4 * shell->count; edge++) {
        if (edge % 4 == 3 || shell->items[edge / 4].area == 0) continue;
        float *weight = &cloud->weight[fc_shell_edge_start(shell, edge)];
        if (*weight != 1) continue;
        bool blunt = is_blunt(cloud, shell, edge);
        *weight = blunt ? LAST_TURN : 2; /* any but 1, so that each is judged once */
        any |= blunt;
    }
    return any;
}

/* `span` is a tetrahedron. It is replaced by one that follows the new weights, unless the cloud is
 * so nearly flat that they find none. */
static bool grow(fc_shell *shell, fc_index_list *corners, fc_cloud *cloud, fc_cloud_span *span,
                 uint32_t limit) {
    fc_cloud_span weighted = fc_cloud_find_span(cloud);
    if (weighted.count == 4) *span = weighted;
    return fc_shell_grow(shell, cloud, span, limit) && list_corners(corners, cloud, shell);
}

static bool find_shell(fc_shell *shell, fc_index_list *corners, fc_cloud *cloud, uint32_t limit) {
    fc_cloud_span span = {0};
    if (!grow(shell, corners, cloud, &span, UINT32_MAX)) return false;
    if (corners->count <= MAX_CORNERS_TO_REGROW && demote_blunt_corners(cloud, shell) &&
        !grow(shell, corners, cloud, &span, UINT32_MAX)) {
        return false;
    }
    return corners->count <= limit || grow(shell, corners, cloud, &span, limit);
}

/* A face as it grows: a convex ring of corners, linked by spot. */
typedef struct ring_link {
    uint32_t before, after;
    uint32_t edge; /* of the shell, from this corner to the one after */
} ring_link;

static bool turns_left(const fc_spot *spots, fc_spot normal, uint32_t a, uint32_t b, uint32_t c) {
    fc_spot turn = fc_spot_cross(fc_spot_sub(spots[b], spots[a]), fc_spot_sub(spots[c], spots[b]));
    return fc_spot_dot(turn, normal) > 0;
}

/* Takes in the triangle beyond the edge that starts at corner `a`, if the face stays flat and
 * convex. No corner is ever swallowed, so each keeps a face. */
static bool widen(ring_link *ring, fc_shell *shell, const fc_cloud *cloud,
                  const fc_shell_triangle *seed, uint32_t a) {
    const fc_spot *spots = cloud->spots;
    uint32_t twin = fc_shell_twin(shell, ring[a].edge), b = ring[a].after;
    fc_shell_triangle *beyond = &shell->items[twin / 4];
    uint32_t to_tip = fc_shell_next_edge(twin), from_tip = fc_shell_next_edge(to_tip);
    uint32_t tip = fc_shell_edge_start(shell, from_tip);
    if (beyond->area == 0 || fc_spot_dot(beyond->normal, seed->normal) < LEAST_MERGE_COSINE ||
        fc_spot_dot(seed->normal, fc_spot_sub(spots[seed->corner[0]], spots[tip])) >
            cloud->flatness ||
        !turns_left(spots, seed->normal, ring[a].before, a, tip) ||
        !turns_left(spots, seed->normal, tip, b, ring[b].after)) {
        return false;
    }
    beyond->area = 0;
    ring[tip] = (ring_link){a, b, from_tip};
    ring[a].after = ring[b].before = tip;
    ring[a].edge = to_tip;
    return true;
}

/* The face keeps the plane of its seed, which has the whole hull behind it. */
static bool add_face(fc_outline *outline, ring_link *ring, fc_shell *shell, const fc_cloud *cloud,
                     uint32_t index) {
    fc_shell_triangle *seed = &shell->items[index];
    seed->area = 0;
    for (uint32_t k = 0; k < 3; k++) {
        ring[seed->corner[k]] =
            (ring_link){seed->corner[(k + 2) % 3], seed->corner[(k + 1) % 3], 4 * index + k};
    }
    if (!FC_PUSH(outline->normals, seed->normal)) return false;
    if (!FC_PUSH(outline->loop_start, outline->loops.count)) return false;
    uint32_t corner = seed->corner[0];
    do {
        while (widen(ring, shell, cloud, seed, corner)) continue;
        if (!FC_PUSH(outline->loops, corner)) return false;
        corner = ring[corner].after;
    } while (corner != seed->corner[0]);
    return true;
}

/* Large triangles seed faces first, as their planes are the surest. This uses the shell up. */
static bool merge_triangles(fc_outline *outline, fc_shell *shell, const fc_cloud *cloud) {
    fc_sort_list order = {0}, spare = {0};
    ring_link *ring = fc_alloc(cloud->count, sizeof *ring);
    bool done = ring && FC_RESERVE(order, shell->count);
    for (uint32_t t = 0; done && t < shell->count; t++) {
        uint32_t area_bits; /* positive floats sort as their bits do */
        memcpy(&area_bits, &shell->items[t].area, sizeof area_bits);
        order.items[order.count++] = (fc_sort_item){~area_bits >> 21, t};
    }
    done = done && fc_sort(&order, &spare, 11);
    for (uint32_t i = 0; done && i < order.count; i++) {
        uint32_t t = order.items[i].value;
        if (shell->items[t].area > 0) done = add_face(outline, ring, shell, cloud, t);
    }
    fc_free(ring);
    fc_free(order.items);
    fc_free(spare.items);
    return done;
}

bool fc_outline_solid(fc_outline *outline, fc_cloud *cloud, uint32_t limit) {
    fc_shell shell = {0};
    bool done = find_shell(&shell, &outline->corners, cloud, limit) &&
                merge_triangles(outline, &shell, cloud);
    fc_free(shell.items);
    return done;
}
