/* A convex body that travels and turns toward another, by conservative advancement.
 *
 * All is in a frame in which the other stands still. The gap along any fixed direction is a lower
 * bound of the distance, and costs one support point. So the body is advanced until the gap along
 * the last normal has closed, and only there is the distance measured again. */
#pragma once

#include "ccd/sweep.h"

typedef struct fc_approach {
    /* The mover, with its rotation at the start. Its position is `center` + `arm`. */
    fc_body body;
    dvec center, travel; /* of its pivot; the travel is less the other's */
    fc_vec arm;
    fc_turn turn;

    /* The frame turns with the other body. */
    dvec other_center;
    fc_turn other_turn;

    /* Set by fc_approach_prepare. */
    bool turns, other_turns;
    fc_rot whole_turn;
    double speed, acceleration; /* no point of the mover has more */
} fc_approach;

void fc_approach_prepare(fc_approach *approach);

/* The mover's position and rotation at a time. */
dvec fc_approach_pose(const fc_approach *approach, double time, fc_rot *rotation);

/* Where an approach has got to. */
typedef struct fc_nearness {
    double time, gap;
    fc_vec normal; /* from the mover to the other */
    double plane;  /* how far along the normal the other begins */
    fc_vec point;  /* the mover's nearest, from its position */
} fc_nearness;

/* The gap at a time between the mover and the plane of `near`. */
double fc_approach_gap(const fc_approach *approach, const fc_nearness *near, double time);

/* Sets all of `near` for its time. Its normal, or zero, is the first guess. */
void fc_approach_measure(const fc_approach *approach, const fc_body *other, fc_nearness *near,
                         double tolerance);

/* A gap to advance to, how closely, and the time by which. */
typedef struct fc_approach_goal {
    double gap, tolerance, limit;
} fc_approach_goal;

/* Advances to the first time at which the gap to the plane is the goal's, or to an earlier one if
 * that takes too long to find. False if the gap stays wider. */
bool fc_approach_plane(const fc_approach *approach, fc_nearness *near,
                       const fc_approach_goal *goal);

typedef enum fc_approach_end {
    FC_STAYS_CLEAR,
    FC_ARRIVES,
    FC_UNDECIDED /* it spins too quickly, too near */
} fc_approach_end;

/* The same for the distance to the other body, from a `near` that has been measured. */
fc_approach_end fc_approach_body(const fc_approach *approach, const fc_body *other,
                                 fc_nearness *near, const fc_approach_goal *goal);

/* Goes back to when the gap to the plane was last as wide as the goal's, or else at its widest. */
void fc_approach_back_off(const fc_approach *approach, fc_nearness *near,
                          const fc_approach_goal *goal);
