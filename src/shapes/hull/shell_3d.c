/* Quickhull (Barber, Dobkin and Huhdanpaa) with an exact test of which side a spot is on. So the
 * triangles that a spot sees always form a disc, and no step can leave the shell in a bad state. */
#include "shapes/hull/shell.h"

#include "shapes/hull/turns.h"

/* In grid steps. Rounding moves a height by far less, so beyond this its sign can be trusted. */
#define SURE_HEIGHT 1e-4

typedef struct builder {
    const fc_cloud *cloud;
    fc_shell *shell;
    uint32_t live_triangles, free_slot, mark;
    uint32_t *next; /* by spot: the next above the same triangle; of a corner, working room */
    fc_index_list visible, horizon;
    fc_turn_heap turns;
} builder;

/* Twice the triangle's area along its normal, exactly: each product is below 2^59. */
static void exact_normal(int64_t normal[3], const fc_spot *spots, const uint32_t corner[3]) {
    fc_spot u = fc_spot_sub(spots[corner[1]], spots[corner[0]]);
    fc_spot v = fc_spot_sub(spots[corner[2]], spots[corner[0]]);
    normal[0] = (int64_t)u.y * (int64_t)v.z - (int64_t)u.z * (int64_t)v.y;
    normal[1] = (int64_t)u.z * (int64_t)v.x - (int64_t)u.x * (int64_t)v.z;
    normal[2] = (int64_t)u.x * (int64_t)v.y - (int64_t)u.y * (int64_t)v.x;
}

/* For a spot very near the plane. The products overflow, but their sum is small, so arithmetic
 * modulo 2^64 finds it. */
static bool is_exactly_above(const fc_spot *spots, const uint32_t corner[3], fc_spot away) {
    int64_t normal[3];
    exact_normal(normal, spots, corner);
    uint64_t volume = (uint64_t)normal[0] * (uint64_t)(int64_t)away.x +
                      (uint64_t)normal[1] * (uint64_t)(int64_t)away.y +
                      (uint64_t)normal[2] * (uint64_t)(int64_t)away.z;
    return (int64_t)volume > 0;
}

/* Positive exactly when the spot is above the triangle's plane. */
FC_INLINE double height_above(const builder *build, const fc_shell_triangle *triangle,
                              uint32_t spot) {
    const fc_spot *spots = build->cloud->spots;
    fc_spot away = fc_spot_sub(spots[spot], spots[triangle->corner[0]]);
    double height = fc_spot_dot(triangle->normal, away);
    if (fabs(height) > SURE_HEIGHT) return height;
    return is_exactly_above(spots, triangle->corner, away) ? SURE_HEIGHT : 0;
}

/* There must be room for it. */
static uint32_t add_triangle(builder *build, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t index = build->free_slot;
    if (index == FC_NONE) {
        index = build->shell->count++;
    } else {
        build->free_slot = build->shell->items[index].outside;
    }
    fc_shell_triangle *triangle = &build->shell->items[index];
    *triangle = (fc_shell_triangle){.corner = {a, b, c}, .outside = FC_NONE, .farthest = FC_NONE};
    int64_t exact[3];
    exact_normal(exact, build->cloud->spots, triangle->corner);
    fc_spot normal = {(double)exact[0], (double)exact[1], (double)exact[2]};
    triangle->normal = fc_spot_unit(normal);
    triangle->area = (float)fc_spot_dot(normal, triangle->normal) / 2;
    build->live_triangles++;
    return index;
}

static void join(builder *build, uint32_t edge, uint32_t twin) {
    build->shell->items[edge / 4].twin[edge % 4] = twin;
    build->shell->items[twin / 4].twin[twin % 4] = edge;
}

static float urgency(const builder *build, const fc_shell_triangle *triangle, uint32_t spot) {
    return (float)height_above(build, triangle, spot) * build->cloud->weight[spot];
}

/* Moves the spots of *list that lie above a new triangle to it, and gives it a turn. */
static bool claim_spots(builder *build, uint32_t index, uint32_t *list) {
    fc_shell_triangle *triangle = &build->shell->items[index];
    float best = 0;
    while (*list != FC_NONE) {
        uint32_t spot = *list;
        float key = urgency(build, triangle, spot);
        if (key <= 0) {
            list = &build->next[spot];
            continue;
        }
        *list = build->next[spot];
        build->next[spot] = triangle->outside;
        triangle->outside = spot;
        if (key <= best) continue;
        best = key;
        triangle->farthest = spot;
    }
    return best == 0 || fc_turn_push(&build->turns, (fc_turn){best, index});
}

/* Whether a spot above the triangle is within the noise of the triangle itself. Its plane would not
 * do: beyond a sharp edge a spot can be close to both planes and far from the hull. */
static bool is_near(const builder *build, const fc_shell_triangle *triangle, uint32_t spot) {
    const fc_spot *spots = build->cloud->spots;
    double noise = build->cloud->noise;
    if (height_above(build, triangle, spot) > noise) return false;
    bool within = true;
    for (int k = 0; k < 3; k++) {
        fc_spot start = spots[triangle->corner[k]], away = fc_spot_sub(spots[spot], start);
        fc_spot edge = fc_spot_sub(spots[triangle->corner[(k + 1) % 3]], start);
        within &= fc_spot_dot(fc_spot_cross(edge, away), triangle->normal) >= 0;
        double along = fc_spot_dot(away, edge) / fc_spot_dot(edge, edge);
        away = fc_spot_sub(away, fc_spot_scale(edge, along < 0 ? 0 : along > 1 ? 1 : along));
        if (fc_spot_dot(away, away) <= noise * noise) return true;
    }
    return within;
}

/* Lists the triangles that a spot sees, from one of them, and the edges that face them from beyond.
 * False, with the lists unfinished, if the spot turns out to be noise. */
static bool look_from(builder *build, uint32_t spot, uint32_t first) {
    fc_shell_triangle *triangles = build->shell->items;
    triangles[first].mark = ++build->mark;
    build->visible.items[0] = first;
    build->visible.count = 1;
    build->horizon.count = 0;
    for (uint32_t i = 0; i < build->visible.count; i++) {
        const fc_shell_triangle *seen = &triangles[build->visible.items[i]];
        if (is_near(build, seen, spot)) return false;
        for (int k = 0; k < 3; k++) {
            fc_shell_triangle *beyond = &triangles[seen->twin[k] / 4];
            if (beyond->mark == build->mark) continue;
            if (height_above(build, beyond, spot) > 0) {
                beyond->mark = build->mark;
                build->visible.items[build->visible.count++] = seen->twin[k] / 4;
            } else {
                build->horizon.items[build->horizon.count++] = seen->twin[k];
            }
        }
    }
    return true;
}

/* Frees the visible triangles and returns their spots, but for `apex`, as one list. */
static uint32_t remove_visible(builder *build, uint32_t apex) {
    uint32_t list = FC_NONE;
    for (uint32_t i = 0; i < build->visible.count; i++) {
        fc_shell_triangle *triangle = &build->shell->items[build->visible.items[i]];
        for (uint32_t spot = triangle->outside, next; spot != FC_NONE; spot = next) {
            next = build->next[spot];
            if (spot == apex) continue;
            build->next[spot] = list;
            list = spot;
        }
        triangle->area = 0;
        triangle->farthest = FC_NONE;
        triangle->outside = build->free_slot;
        build->free_slot = build->visible.items[i];
    }
    build->live_triangles -= build->visible.count;
    return list;
}

/* Closes the hole inside the horizon with a fan of triangles, which take their spots from `list`.
 */
static bool add_fan(builder *build, uint32_t apex, uint32_t list) {
    const fc_shell *shell = build->shell;
    uint32_t *fan_at = build->next;
    for (uint32_t i = 0; i < build->horizon.count; i++) {
        uint32_t edge = build->horizon.items[i];
        uint32_t start = fc_shell_edge_start(shell, fc_shell_next_edge(edge));
        fan_at[start] = add_triangle(build, start, fc_shell_edge_start(shell, edge), apex);
        join(build, 4 * fan_at[start], edge);
    }
    for (uint32_t i = 0; i < build->horizon.count; i++) {
        uint32_t index = fc_shell_twin(shell, build->horizon.items[i]) / 4;
        join(build, 4 * index + 1, 4 * fan_at[shell->items[index].corner[1]] + 2);
        if (!claim_spots(build, index, &list)) return false;
    }
    return true;
}

/* Enough for any one step: a shell of n triangles has n / 2 + 2 corners, and gains at most two. */
static bool make_room(builder *build) {
    uint32_t most = build->live_triangles + 4;
    return FC_RESERVE(*build->shell, most) && FC_RESERVE(build->visible, most) &&
           FC_RESERVE(build->horizon, most);
}

static bool take_turn(builder *build, fc_turn turn) {
    fc_shell_triangle *triangle = &build->shell->items[turn.item];
    uint32_t apex = triangle->farthest;
    if (apex == FC_NONE || urgency(build, triangle, apex) != turn.key) return true; /* stale */
    if (look_from(build, apex, turn.item)) return add_fan(build, apex, remove_visible(build, apex));

    /* Even the farthest is noise. Drop spots for good, up to one that is not. */
    while (triangle->outside != FC_NONE && !look_from(build, triangle->outside, turn.item)) {
        triangle->outside = build->next[triangle->outside];
    }
    triangle->farthest = triangle->outside;
    if (triangle->farthest == FC_NONE) return true;
    turn.key = urgency(build, triangle, triangle->farthest);
    return fc_turn_push(&build->turns, turn);
}

/* One triangle, and a fan over it from the fourth corner. */
static bool start(builder *build, const fc_cloud_span *span) {
    const uint32_t *corner = span->corner;
    uint32_t list = FC_NONE;
    for (uint32_t spot = 0; spot < build->cloud->count; spot++) {
        if (spot == corner[0] || spot == corner[1] || spot == corner[2] || spot == corner[3])
            continue;
        build->next[spot] = list;
        list = spot;
    }
    const fc_spot *spots = build->cloud->spots;
    bool above = fc_spot_dot(span->normal, fc_spot_sub(spots[corner[3]], spots[corner[0]])) > 0;
    uint32_t base = add_triangle(build, corner[above], corner[!above], corner[2]);
    for (uint32_t k = 0; k < 3; k++) build->horizon.items[build->horizon.count++] = 4 * base + k;
    return claim_spots(build, base, &list) && add_fan(build, corner[3], list);
}

bool fc_shell_grow(fc_shell *shell, const fc_cloud *cloud, const fc_cloud_span *span,
                   uint32_t limit) {
    builder build = {.cloud = cloud, .shell = shell, .free_slot = FC_NONE};
    shell->count = 0;
    build.next = fc_alloc(cloud->count, sizeof *build.next);
    bool done = build.next && make_room(&build) && start(&build, span);
    while (done && build.turns.count > 0 && build.live_triangles / 2 + 2 < limit) {
        done = make_room(&build) && take_turn(&build, fc_turn_pop(&build.turns));
    }
    fc_free(build.next);
    fc_free(build.visible.items);
    fc_free(build.horizon.items);
    fc_free(build.turns.items);
    return done;
}
