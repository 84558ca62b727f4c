/* The exact hull of a 3D cloud's spots, as triangles. */
#pragma once

#include "shapes/hull/cloud.h"

/* Edge 4 * t + k runs from corner k of triangle t to the next. */
typedef struct fc_shell_triangle {
    fc_spot normal;     /* unit, outward */
    float area;         /* 0 for a free slot */
    uint32_t corner[3]; /* anticlockwise from outside */
    uint32_t twin[3];   /* each edge as the triangle across it has it */
    uint32_t outside;   /* the first of the spots above it; of a free slot, the next free slot */
    uint32_t farthest;  /* the one of them to add next */
    uint32_t mark;
} fc_shell_triangle;

typedef FC_LIST(fc_shell_triangle) fc_shell;

FC_INLINE uint32_t fc_shell_next_edge(uint32_t edge) { return edge % 4 == 2 ? edge - 2 : edge + 1; }

FC_INLINE uint32_t fc_shell_edge_start(const fc_shell *shell, uint32_t edge) {
    return shell->items[edge / 4].corner[edge % 4];
}

FC_INLINE uint32_t fc_shell_twin(const fc_shell *shell, uint32_t edge) {
    return shell->items[edge / 4].twin[edge % 4];
}

/* Replaces the shell by one that grows from the span's tetrahedron until every spot is inside it or
 * within the noise of it, or until it has `limit` corners. False when memory ran out. */
bool fc_shell_grow(fc_shell *shell, const fc_cloud *cloud, const fc_cloud_span *span,
                   uint32_t limit);
