/* The constraint graph: which bodies hold each other in this step. Islands, waking and batching
 * read this alone, and know nothing of what a constraint does. */
#pragma once

#include "dynamics/bodies.h"

#define FC_MAX_CONSTRAINT_ROWS FC_MAX_POINTS

#define FC_COLORS 32u

/* Each colour has a group for each number of rows. This one comes last, and has the constraints for
 * which no colour is left, with a batch each. */
#define FC_OVERFLOW_GROUP (FC_COLORS * FC_MAX_CONSTRAINT_ROWS)

typedef struct fc_constraint {
    uint32_t a, b;      /* slots */
    uint32_t row_count; /* a contact has one for each point. With none it holds nothing */
    uint32_t group;     /* constraints of one group are batched together; FC_NONE if not solved */
} fc_constraint;

/* Scratch. */
typedef struct fc_constraint_graph {
    FC_LIST(fc_constraint) constraints; /* the i-th is the solver's i-th contact */
    fc_index_list
        colors; /* by solver body: a bit for each colour that one of its constraints has */

    /* Four for each batch: the index of a constraint, or FC_NONE. No dynamic body is twice in a
     * batch, and no lane has more rows than the first. */
    fc_index_list lanes;
    uint32_t first_batch[FC_OVERFLOW_GROUP + 2]; /* by group, and their end */
    fc_index_list first_row;                     /* by batch */
    size_t row_count;

    const fc_threads *threads; /* null if the step is too small to share */
} fc_constraint_graph;

/* Gives each constraint its group and each body its count of constraints, and fills `lanes`. False
 * when memory ran out. */
bool fc_graph_form_batches(fc_constraint_graph *graph, fc_solver_bodies *bodies);

void fc_graph_free(fc_constraint_graph *graph);
