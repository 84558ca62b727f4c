/* A bounding-volume tree with four children a node: the one tree behind static bodies, meshes,
 * queries and the `bvh` broad phase. */
#pragma once

#include "base/box.h"
#include "base/wide.h"

#define FC_BVH_LEAF 0x80000000u

/* No tree is deeper, whatever its boxes, so a walk needs at most FC_BVH_STACK entries. */
#define FC_BVH_MAX_DEPTH 48
#define FC_BVH_STACK (3 * FC_BVH_MAX_DEPTH + 4)

/* A child is a node's index, or FC_BVH_LEAF | an item. An unused one has an empty box. */
typedef struct fc_bvh_node {
    wvec min, max;
    uint32_t child[4];
} fc_bvh_node;

/* All zeros is an empty tree. Node 0 is the root, and a node stands before its children. */
typedef struct fc_bvh {
    FC_LIST(fc_bvh_node) nodes;
} fc_bvh;
