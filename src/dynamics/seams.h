/* Ghost contacts at the seams between immovable bodies, or between the children of one. */
#pragma once

#include "dynamics/contact/contacts.h"

/* A step that is lower than this share of a body's thickness is no obstacle to it: the body sinks
 * about as far into the floor that it stands on. */
#define FC_LIP 0.004f

/* What is known of a contact. */
enum {
    FC_SETTLED = 1, /* it needs no cast */
    FC_LANDS        /* its body will hit an immovable one in this step */
};

/* Scratch. All zeros at first. */
typedef struct fc_seams {
    /* Each dynamic body's contacts with immovable ones, as a linked list of contact indices. */
    fc_index_list first;    /* by slot */
    fc_index_list next;     /* by contact */
    fc_index_list bodies;   /* the slots that have such a list */
    FC_LIST(uint8_t) marks; /* by contact */
} fc_seams;

typedef struct fc_seam_input {
    fc_contact_solver *contacts;
    fc_constraint_graph *graph;
    const fc_scene *scene;
    const fc_motion_store *motion;
    const float *margins; /* by slot */
} fc_seam_input;

/* Leaves a contact out of this step, and forgets its forces. */
FC_INLINE void fc_drop_contact(const fc_seam_input *input, uint32_t index) {
    input->graph->constraints.items[index].row_count = 0;
    FC_EACH_ROW(r) input->contacts->list.items[index].forces[r] = f4_splat(0);
}

/* Drops or turns the contacts that exist only because a floor is made of several pieces. Those,
 * and those that are flush with a floor, leave the `unloaded` list: no cast need correct them.
 * False when memory ran out. */
bool fc_smooth_seams(fc_seams *seams, const fc_seam_input *input);

/* After the casts: drops the rims that a body would meet only under the floor that it lands on. */
void fc_smooth_landings(fc_seams *seams, const fc_seam_input *input);

void fc_seams_free(fc_seams *seams);
