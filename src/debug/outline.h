/* Shapes and boxes as line segments. */
#pragma once

#include "shapes/body.h"

typedef struct fc_pen {
    fc_float_list *ends;
    const fc_body *body; /* points are in its shape's own frame; if null, in the world's */
    bool out_of_memory;  /* once set, nothing more is drawn */
} fc_pen;

void fc_draw_line(fc_pen *pen, fc_vec from, fc_vec to);
void fc_draw_aabb(fc_pen *pen, const fc_aabb *box);

/* The edges of a body of any shape, in the world. Curves are drawn as chords. */
void fc_draw_body(fc_pen *pen, const fc_body *body);
