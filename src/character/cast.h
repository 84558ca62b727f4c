/* A character's casts through its surroundings. */
#pragma once

#include "character/surroundings.h"

/* Moves *at by `translation`, or to the rest gap from the first thing in the way. Returns the share
 * that it went; touch->body is FC_NONE if nothing was in the way. It looks a little past the end,
 * so that many short moves stop where one long one would. */
double fc_advance(fc_surroundings *s, dvec *at, dvec translation, fc_touch *touch);

/* The same with no look past the end, so that it may end nearer than the rest gap. */
double fc_advance_tightly(fc_surroundings *s, dvec *at, dvec translation, fc_touch *touch);

/* How far past its end a cast looks, in slops: enough for a surface that it meets at 2 degrees. */
#define FC_LOOK_AHEAD 32.0

/* The distance from the obstacle to the inner point of its figure; 0 if that lies inside. */
double fc_inner_gap(const fc_surroundings *s, const fc_obstacle *obstacle, dvec at);
