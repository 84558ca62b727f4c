/* Choosing the broad phase. Part of flatcollide.h. */
#ifndef FLATCOLLIDE_BROAD_PHASE_H
#define FLATCOLLIDE_BROAD_PHASE_H

/* The choice changes speed only, never a bit of any result. */
typedef enum fc_broad_phase {
    FC_BROAD_AUTO = 0,
    FC_BROAD_BVH = 1,
    FC_BROAD_GRID = 2,
    FC_BROAD_ORTHTREE = 3, /* an octree in 3D, a quadtree in 2D */
    FC_BROAD_KMEANS = 4,
    FC_BROAD_DBSCAN = 5,
    FC_BROAD_BRUTE = 6
} fc_broad_phase;

/* A zero in any tuning field means automatic. Each type reads only its own fields. The tuning
 * fields are free to change between releases. */
typedef struct fc_broad_phase_def {
    uint32_t type;       /* an fc_broad_phase */
    float cell_size;     /* grid: the side of a cell */
    uint32_t leaf_size;  /* orthtree: a cell with more bodies is split */
    uint32_t k;          /* kmeans: how many clusters */
    uint32_t seed;       /* kmeans: picks the first centres */
    float eps;           /* dbscan: how far apart neighbours may be */
    uint32_t min_points; /* dbscan: the neighbours that make a core point, itself included */
} fc_broad_phase_def;

#endif

/* Switches the broad phase, at any time; null is FC_BROAD_AUTO. FC_INVALID_ARGUMENT for an unknown
 * type, a length that is negative or not finite, or a count above FC_MAX_CAPACITY. */
FC_EXPORT fc_status FC_API(set_broad_phase)(FC_API(world) * world, const fc_broad_phase_def *def);
