/* Turns a fuzzer's bytes into numbers, clouds, shapes and poses. Any bytes will do, and past their
 * end all are zero. Raw floats would nearly all be huge or tiny, so most codes stand for what is
 * hard for geometry instead: lattices, repeats, and values a few bits from an earlier one. */
#pragma once

#include "../native/public.h"

#define MAX_POINTS 400

typedef struct cloud {
    uint32_t count;
    float points[3 * MAX_POINTS]; /* `dim` floats each */
} cloud;

/* A shape made from the input. Its id is 0 if the library refused it. */
typedef struct shape {
    uint32_t id;
    fc_shape_type type;
    double size;     /* the longest side of its local box, the origin included; 0 if not convex */
    float anchor[3]; /* a local point on or near it, to aim other things at */
    float unit;      /* the length that its numbers were drawn around */
} shape;

/* Each fuzzer defines this: it reads one case and checks it. `dim` is set. */
void run_case(void);

/* Prints numbers if FLATCOLLIDE_FUZZ_SHOW is set, so that a failing input can be read. */
void show(const char *name, const float *numbers, size_t count);

/* For reading the same bytes twice. */
void remember_place(void);
void return_to_place(void);

/* From 0 to end - 1, where `end` is at most 256. */
uint32_t read_below(uint32_t end);

/* A power of two: mostly within the sizes that accuracy is promised for, sometimes any. */
float read_unit(void);

/* Mostly within a few units of 0, but it can be any float at all. */
float read_number(float unit);

void read_vector(float vector[3], float unit);
void read_cloud(cloud *points, float unit);

/* Near `target`, turned and scaled. It may be invalid. */
fc_placement read_placement(const shape *of, const float target[3], float unit);

/* Where a local point of a placed shape is in the world. */
void to_world(float world_point[3], const fc_placement *place, const float local[3]);

bool are_coordinates(const float *numbers, size_t count);

/* A convex shape must be accepted if its description is valid, and refused if not. */
shape create_hull(void *world, const cloud *points, uint32_t max_vertices, float unit);
shape read_convex(void *world, float unit);
shape read_concave(void *world, float unit);
