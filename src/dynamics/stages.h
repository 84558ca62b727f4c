/* The parts of the solver, in the order in which a step calls them. Those that return a bool
 * return false when memory ran out. */
#pragma once

#include "dynamics/solver.h"

/* sleep.c: fills bodies.waking. */
void fc_find_waking_islands(fc_solver *solver, const fc_scene *scene);

/* bodies.c: fills solver->bodies with those that are awake or waking. */
bool fc_gather_bodies(fc_solver *solver, const fc_scene *scene);

/* color.c: deals the contacts out to batches, so that no body that can be pushed is twice in one.
 */
bool fc_form_batches(fc_solver *solver);

/* rolling.c: takes a little spin from the bodies that bear a load. */
void fc_resist_rolling(fc_solver *solver);

/* rows.c: fills the batches' rows, and the bodies' first warm start. */
void fc_build_rows(fc_solver *solver);

/* bounce.c: reflects the bouncy contacts that would close in the coming sub-step. */
void fc_bounce(fc_solver *solver);

/* rows.c: hands the forces back to the contacts. Sets bodies.mark to 1 where a contact is deeper
 * than its spring reaches, and to 0 elsewhere; true if any is. */
bool fc_store_forces(fc_solver *solver);

/* push_out.c: parts those contacts by moving the bodies, with no change of velocity. */
void fc_push_out(fc_solver *solver);

/* sleep.c: sets the island of each body that was gathered. */
void fc_settle_islands(fc_solver *solver, const fc_scene *scene);

/* bodies.c: writes velocities and poses to the columns, and lists in bodies.mark the slots that
 * moved. */
void fc_move_bodies(fc_solver *solver, fc_scene *scene);
