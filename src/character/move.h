/* One move under way, and the stages that it goes through. */
#pragma once

#include "character/cast.h"
#include "character/controller.h"

/* Ground within this many slops is underfoot, and heights that differ by no more are equal. */
#define FC_GROUND_SLOPS 4.0

/* Steps and snapping need ground within this share of the thickness at the start. */
#define FC_FOOTING_REACH 0.125

/* A surface within 45 degrees of facing down is a ceiling. */
#define FC_CEILING_COSINE 0.7071

/* Bounds the work of one slide, or of one stride of a walk. */
#define FC_MAX_SLIDES 24

/* What a character stands on. */
typedef struct fc_ground {
    fc_touch touch; /* with body FC_NONE in the air */
    dvec surface;   /* a walkable normal, though the touch's is steep on the edge of a step */
} fc_ground;

typedef struct fc_moving {
    fc_surroundings around;
    const fc_character_rules *rules;
    dvec at;            /* from the body's position to where it is by now */
    dvec lost;          /* what rounding has taken from that */
    double foot;        /* the height of its lowest point above its position */
    fc_ground ground;   /* what it last stood on */
    double corner_room; /* the corner correction, until it is used */
    bool has_reached;   /* for a foothold, past its wish */
    bool stood_here;    /* its last move left it on the ground, and it has not walked since */
    dvec walk_start;    /* where its level part began */
    uint32_t first_hit; /* its own, among the search's */
    uint32_t flags;     /* the result's */
    dvec drop_side;     /* the direction of the one-way surface that it is dropping through */
    double drop_left;   /* and how far it must go down to be well into that */
} fc_moving;

FC_INLINE double fc_height_of(const fc_moving *m, dvec v) { return dvec_dot(v, m->rules->up); }

FC_INLINE bool fc_is_walkable(const fc_moving *m, dvec normal) {
    return fc_height_of(m, normal) >= m->rules->least_cosine;
}

FC_INLINE bool fc_is_ceiling(const fc_moving *m, dvec normal) {
    return fc_height_of(m, normal) <= -FC_CEILING_COSINE;
}

/* hits.c */

/* Adds a touch to the hits. One that is not ground counts as a wall or a ceiling. */
void fc_record_hit(fc_moving *m, const fc_touch *touch, bool is_ground);

/* passage.c */

/* Gets back on top of a one-way surface that has risen into it, and starts or goes on with a drop.
 * It stood on `ground`, or FC_NONE, which has since gone so far under its feet. */
void fc_begin_passage(fc_moving *m, fc_character_state *state, uint32_t ground,
                      double ground_travel, dvec translation);

/* Notes what the move has left it in. */
void fc_end_passage(fc_moving *m, fc_character_state *state);

/* recover.c */

/* Gets out of any overlap, or says that it is squeezed. Reads and sets the state's press. */
void fc_recover(fc_moving *m, fc_character_state *state);

/* ground.c */

/* Whether the character, at `at`, can stand on ground->touch: it is walkable, or on a step of at
 * most `step_height`. If so it sets the surface. */
bool fc_supports(const fc_moving *m, dvec at, double step_height, fc_ground *ground);

/* Whether the touch is on a rise of at most `height` from walkable ground at its own foot. */
bool fc_is_low_step(const fc_moving *m, const fc_touch *touch, double height, dvec *surface);

/* Whether the character rests within a walkable face, which is quicker to see than ground of any
 * kind. If so that becomes m->ground. */
bool fc_stands_on_face(fc_moving *m);

/* Whether something walkable is within `reach` of the character at `at`, in any direction. If so
 * the nearest becomes `ground`. */
bool fc_is_beside_ground(fc_moving *m, dvec at, double reach, fc_ground *ground);

/* slide.c */

/* Goes by `wish`, and along whatever it meets: a view from above, or a ride. */
void fc_glide(fc_moving *m, dvec wish);

/* Goes up, along walls, as far as a ceiling. */
void fc_rise(fc_moving *m, double height, bool corrects_corners);

/* Goes down from a steep touch, along what it meets. True if it lands, on `ground`. */
bool fc_slide_down(fc_moving *m, double height, fc_ground *ground);

/* Looks straight down from where the character is. Sets *distance to the way that is free, and
 * ground->touch to what ends it. True if that can be stood on. */
bool fc_find_ground(fc_moving *m, double reach, fc_ground *ground, double *distance);

/* walk.c */

/* Goes by a level `wish` over slopes and steps, and along walls. `is_standing` says that it touches
 * m->ground. Returns how far it may have risen off the ground in following a slope. */
double fc_walk(fc_moving *m, dvec wish, bool is_standing);

/* step.c */

/* Tries to get over the steep touch that stopped a level `heading`. Returns the share of that
 * which it went; with 0, *wall is whatever it was that kept it from going on above. */
double fc_step_up(fc_moving *m, dvec heading, const fc_touch *riser, fc_touch *wall);

/* corner.c */

/* Shifts the character aside, if that gets it past what it touched going along `heading`. */
bool fc_correct_corner(fc_moving *m, dvec heading, const fc_touch *touch);
