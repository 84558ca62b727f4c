/* Corrects speculative contacts: those that the solver holds across a gap. */
#pragma once

#include "dynamics/contact/contacts.h"
#include "narrow/margins.h"

/* What the correction reads. */
typedef struct fc_speculation {
    const fc_scene *scene;
    const fc_motion_store *motion;
    const fc_step_params *step;
    fc_margins margins; /* that the manifolds were found with */
} fc_speculation;

/* Aims each contact that is about to close at the place where its bodies will meet, and empties
 * those whose bodies will pass each other. The pipeline's manifolds stay as they are. Sets
 * FC_LANDS in `marks`, which is by contact. */
void fc_correct_speculative_contacts(fc_contact_solver *contacts, fc_constraint_graph *graph,
                                     const fc_speculation *input, uint8_t *marks);
