#include "debug/inspect.h"

#include "narrow/convex.h"
#include "narrow/trace.h"

#define ROW_FLOATS (FC_DIM + 1)
#define MAX_ROWS (2 * (FC_DIM + 1) + 2 + 2 * FC_MAX_FEATURE + FC_MAX_PATCH + FC_MAX_POINTS)

typedef struct writer {
    fc_inspection *inspection;
    float *next;
    dvec origin;
} writer;

static void add_row(writer *out, int list, dvec point, double depth) {
    fc_vec_store(out->next, dvec_round(dvec_add(out->origin, point)));
    out->next[FC_DIM] = (float)depth;
    out->next += ROW_FLOATS;
    out->inspection->count[list]++;
}

/* `side` is 0 for the caller's A and 1 for B. In the trace they may have changed places. */
static void add_simplex(writer *out, const fc_trace *trace, int side) {
    for (int i = 0; i < trace->simplex.count; i++) {
        const fc_vertex *vertex = trace->simplex.vertices + i;
        dvec point = dvec_add_scaled(vertex->on_a, vertex->point, -(side ^ trace->swapped));
        add_row(out, FC_FOUND_SIMPLEX_A + side, point, 0);
    }
}

static void add_patch(writer *out, const fc_trace *trace, double first_radius, double radii) {
    const fc_patch *patch = &trace->patch;
    for (int side = 0; side < 2; side++) {
        const fc_feature *feature = side ^ trace->swapped ? &patch->b : &patch->a;
        for (uint32_t i = 0; i < feature->count; i++) {
            add_row(out, FC_FOUND_FEATURE_A + side, feature->corners[i], 0);
        }
    }
    for (uint32_t i = 0; i < patch->count; i++) {
        double depth = patch->points[i].depth + radii, to_middle = first_radius - depth / 2;
        dvec middle = dvec_add_scaled(patch->points[i].on_a, trace->found.normal, to_middle);
        add_row(out, FC_FOUND_CLIPPED, middle, depth);
    }
}

static void inspect_pair(fc_inspection *inspection, float *rows, const fc_body *a, const fc_body *b,
                         float margin) {
    fc_trace trace;
    fc_manifold manifold;
    fc_vec axis = FC_VEC_ZERO;
    bool touching = fc_trace_convex(&manifold, a, b, margin, &axis, &trace);
    /* GJK stops at the first proof of a gap. With no margin to pass, it goes on to the end. */
    if (!touching) fc_trace_convex(&manifold, a, b, INFINITY, &axis, &trace);

    const fc_body *first = trace.swapped ? b : a;
    double radii = (double)a->radius + b->radius, depth = trace.found.depth + radii;
    *inspection = (fc_inspection){.ran_epa = trace.ran_epa, .depth = (float)depth, .rows = rows};
    fc_vec_store(inspection->normal, axis);
    writer out = {inspection, rows, dvec_from(first->position)};
    for (int side = 0; side < 2; side++) add_simplex(&out, &trace, side);
    for (int side = 0; side < 2; side++) {
        double along = first->radius - (side ^ trace.swapped) * depth;
        dvec witness = dvec_add_scaled(trace.found.on_a, trace.found.normal, along);
        add_row(&out, FC_FOUND_WITNESSES, witness, 0);
    }
    if (!touching) return;
    add_patch(&out, &trace, first->radius, radii);
    out.origin = DVEC_ZERO;
    for (uint32_t i = 0; i < manifold.point_count; i++) {
        const fc_point *point = manifold.points + i;
        add_row(&out, FC_FOUND_POINTS, dvec_from(point->position), point->depth);
    }
}

bool fc_inspect_pair(fc_inspection *inspection, fc_float_list *rows, const fc_body *a,
                     const fc_body *b, float margin) {
    if (!FC_RESERVE(*rows, (size_t)MAX_ROWS * ROW_FLOATS)) return false;
    inspect_pair(inspection, rows->items, a, b, margin);
    return true;
}
