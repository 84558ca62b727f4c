/* Looking inside. All of this is free to change between releases. Part of flatcollide.h. */
#ifndef FLATCOLLIDE_INSPECT_H
#define FLATCOLLIDE_INSPECT_H

/* What debug_lines draws, as bits. */
enum {
    FC_DRAW_SHAPES = 1,
    FC_DRAW_BOUNDS = 2,
    FC_DRAW_PARTITION = 4, /* the broad phase's cells, nodes or cluster boxes */
    FC_DRAW_CONTACTS = 8   /* the last result: a line from each point, along its normal */
};

typedef struct fc_lines {
    uint32_t count;
    const float *ends; /* 2 * D floats a line; valid until the next call on the world */
} fc_lines;

/* The lists of an inspection. A core is a shape less its radius: a sphere's is a point, a capsule's
 * a segment, and any other shape is its own. */
enum {
    FC_FOUND_SIMPLEX_A, /* the points of A's core, and of B's, whose differences GJK ended with */
    FC_FOUND_SIMPLEX_B,
    FC_FOUND_WITNESSES, /* on A's surface, then on B's: the closest points, or the deepest */
    FC_FOUND_FEATURE_A, /* the corners of the face or edge of each core that was clipped */
    FC_FOUND_FEATURE_B,
    FC_FOUND_CLIPPED, /* what clipping left, at any depth, midway between the surfaces */
    FC_FOUND_POINTS,  /* the manifold */
    FC_FOUND_LISTS
};

typedef struct fc_inspection {
    uint32_t ran_epa; /* 1 if the cores overlap; else GJK alone found the normal and the depth */
    float normal[3];  /* unit, from A to B */
    float depth;      /* negative for a gap */
    uint32_t count[FC_FOUND_LISTS];
    /* The lists, one after another. A row is a point of the world and then a depth, which only the
     * last two lists use: D + 1 floats. Valid until the next call on the world. */
    const float *rows;
} fc_inspection;

#endif

/* Draws the bodies of the preview, and changes no later result. `what` is FC_DRAW bits. */
FC_EXPORT fc_status FC_API(debug_lines)(FC_API(world) * world, uint32_t what, fc_lines *lines);

/* Sends two placed shapes through GJK, EPA and clipping, and tells what each found. It fails as
 * contact does, and with FC_INVALID_ARGUMENT and FC_COLUMN_SHAPE for a shape that is not convex. */
FC_EXPORT fc_status FC_API(inspect)(FC_API(world) * world, const fc_placement *a,
                                    const fc_placement *b, fc_inspection *inspection);
