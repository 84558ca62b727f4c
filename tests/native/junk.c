/* Puts junk in each argument and column of each public function, one place at a time. A call that
 * fails must change nothing, one that succeeds must give sound results, and the world must go on
 * working. A null where one is not allowed, and any NaN, must be refused. */
#include <float.h>

#define ATTEMPT MUST
#include "yard.h"

#define BODIES 10
#define CAPACITY 12

static const float junk_floats[] = {NAN,    INFINITY, -INFINITY, FLT_MAX, -2e15f,  1e15f,
                                    -1e15f, 1e7f,     -1,        0,       FLT_MIN, FLT_TRUE_MIN};
static const uint32_t junk_integers[] = {
    0,        1,           2,           7,           31,        BODIES, CAPACITY, CAPACITY + 1,
    1u << 20, 0x10000001u, 0x7fffffffu, 0x80000000u, UINT32_MAX};

/* An array's length cannot be checked, only held to the limits. */
static const uint32_t junk_lengths[] = {0, 1, 0x40000000u, 0x55555556u, 0x80000000u, UINT32_MAX};

uint32_t dim;

static struct {
    const char *name;
    uint32_t skip_invalid;
    uint32_t place, kind;   /* which of the call's values is spoiled, and with which junk */
    uint32_t places, kinds; /* the values so far, and the kinds of junk that the spoiled one has */
    bool must_fail;
} trial;

void fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: %s\n  in %uD, %s, value %u, junk %u, skip_invalid %u\n", file, line,
            condition, dim, trial.name, trial.place, trial.kind, trial.skip_invalid);
    _Exit(1);
}

static bool is_spoiled(uint32_t kinds) {
    if (trial.places++ != trial.place) return false;
    trial.kinds = kinds;
    return true;
}

/* Each of these marks a value of a call, and gives it back unless it is its turn for junk. */

static float real(float sound) {
    if (!is_spoiled(COUNT_OF(junk_floats))) return sound;
    trial.must_fail = isnan(junk_floats[trial.kind]);
    return junk_floats[trial.kind];
}

static uint32_t integer(uint32_t sound) {
    return is_spoiled(COUNT_OF(junk_integers)) ? junk_integers[trial.kind] : sound;
}

static uint32_t how_many(uint32_t sound) {
    return is_spoiled(COUNT_OF(junk_lengths)) ? junk_lengths[trial.kind] : sound;
}

static void *optional(void *sound) { return is_spoiled(1) ? NULL : sound; }

static void *needed(void *sound) {
    void *given = optional(sound);
    trial.must_fail |= !given;
    return given;
}

static float *reals(float *sound, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) sound[i] = real(sound[i]);
    return sound;
}

#define VECTOR(...) reals((float[3]){__VA_ARGS__}, dim)
#define REAL(value) reals((float[1]){value}, 1)
#define FILTER optional(&(fc_filter){integer(UINT32_MAX), integer(FC_NONE), integer(0)})
#define TRY(name, ...) CALL(name, needed(world), __VA_ARGS__)

static fc_placement *placement(fc_placement *place) {
    place->shape = integer(place->shape);
    reals(place->position, dim);
    reals(place->rotation, rotation_floats());
    place->scale = real(place->scale);
    return needed(place);
}

#define PLACEMENT(shape) placement((fc_placement[]){placed(shapes[shape], 0.3f, 0.2f, 0.1f)})

#define ROW(shape)                                                                                 \
    (&(fc_bodies){optional(VECTOR(1, 0.4f, 0)),                                                    \
                  optional(reals((float[]){0, 0, 0, 1}, rotation_floats())), optional(REAL(1)),    \
                  optional(&(uint32_t){integer(shapes[shape])}),                                   \
                  optional(&(uint32_t){integer(1)}), optional(&(uint32_t){integer(1)}),            \
                  optional(&(uint32_t){integer(0)})})

static void check_frames(void *world);

#include "junk_calls.h"

static void *open_yard(void) {
    void *world = NULL;
    fc_world_def def = {.capacity = CAPACITY, .skip_invalid = trial.skip_invalid};
    CHECK(create_world(&def, &world) == FC_OK);
    create_shapes(world);
    add_levels(world);
    add_movers(world, FIRST_MOVER, BODIES);
    MUST(step, world, 0.01f);
    return world;
}

/* Whatever junk the world has taken in is refused by name, or does no harm. */
static void check_frames(void *world) {
    for (int frame = 0; frame < 3; frame++) {
        fc_status status = frame ? CALL(step, world, 0.01f) : CALL(collide, world);
        CHECK(status == FC_OK || (status == FC_INVALID_BODY && !trial.skip_invalid));
        CHECK(status == FC_OK || CALL(last_error, world)->body < CAPACITY);
        check_contacts(CALL(contacts, world));
    }
    fc_hit hit = {0};
    MUST(raycast, world, &(fc_ray){{1, 9, 0}, {0, -1, 0}, INFINITY}, NULL, &hit);
    check_hit(&hit);
    if (CALL(check_bodies, world, 0, 0) == FC_OK && CALL(check_motion, world, 0, 1) == FC_OK) {
        check_columns(world, BODIES);
    }
}

static void check_still_works(void *world) {
    check_frames(world);
    MUST(clear, world);
    uint32_t ball = 0;
    MUST(create_shape, world, &(fc_shape_def){FC_SPHERE, .radius = 1}, &ball);
    float positions[6] = {0};
    positions[dim] = 1.5f;
    MUST(add_bodies, world, 0, 2, &(fc_bodies){positions, .shape = (uint32_t[]){ball, ball}});
    MUST(collide, world);
    const fc_contacts *contacts = CALL(contacts, world);
    CHECK(contacts->count == 1 && contacts->began[0] && contacts->depth[0] == 0.5f);
}

static uint32_t try_all_junk(fc_status (*call)(void *)) {
    uint32_t trials = 0;
    void *world = open_yard();
    trial.places = 1;
    for (trial.place = 0; trial.place < trial.places; trial.place++) {
        trial.kinds = 1;
        for (trial.kind = 0; trial.kind < trial.kinds; trial.kind++, trials++) {
            uint64_t before = state_of(world, BODIES, true);
            uint32_t known = trial.places;
            trial.places = 0;
            trial.must_fail = false;
            fc_status status = call(world);
            if (known > trial.places) trial.places = known;
            CHECK(status <= FC_INVALID_SNAPSHOT);
            CHECK(status != FC_OK || !trial.must_fail);
            CHECK(status == FC_OK || state_of(world, BODIES, true) == before);
            /* Refusals pile up in one world, which must then work like any other. */
            if (status != FC_OK) continue;
            check_still_works(world);
            CALL(destroy_world, world);
            world = open_yard();
        }
    }
    /* With no place left to spoil, the call is sound. */
    trial.place = UINT32_MAX;
    trial.must_fail = false;
    CHECK(call(world) == FC_OK);
    check_still_works(world);
    CALL(destroy_world, world);
    return trials;
}

/* Every order of three stages, of collide and of step: only the next in turn is taken. */
static void try_stages_in_any_order(void) {
    enum { STAGES = FC_STAGE_FINISH + 1, CHOICES = 2 * STAGES + 1, CALLS = 3 };
    trial.name = "stages";
    for (trial.place = 0; trial.place < CHOICES * CHOICES * CHOICES; trial.place++) {
        void *world = open_yard();
        uint32_t next = 0;
        for (uint32_t i = 0, rest = trial.place; i < CALLS; i++, rest /= CHOICES) {
            uint32_t choice = rest % CHOICES, stage = choice % STAGES;
            if (choice == 2 * STAGES) {
                MUST(remove_body, world, BODIES - 1 - i);
                next = 0;
                continue;
            }
            fc_status status = choice < STAGES ? CALL(run_stage, world, stage)
                                               : CALL(run_step_stage, world, stage, 0.01f);
            bool in_turn = stage == FC_STAGE_BROAD || choice == next;
            CHECK(status == (in_turn ? FC_OK : FC_INVALID_ARGUMENT));
            next = in_turn ? choice + 1 : 0;
        }
        check_still_works(world);
        CALL(destroy_world, world);
    }
}

int main(void) {
    for (dim = 2; dim <= 3; dim++) {
        CHECK(!CALL(contacts, NULL) && !CALL(stats, NULL) && !CALL(last_error, NULL));
        CHECK(!CALL(alloc, UINT32_MAX));
        CALL(free, NULL);
        CALL(destroy_world, NULL);
        uint32_t trials = 0;
        for (uint32_t i = 0; i < COUNT_OF(calls); i++) {
            trial.name = calls[i].name;
            trial.skip_invalid = calls[i].skip_invalid;
            trials += try_all_junk(calls[i].call);
        }
        try_stages_in_any_order();
        printf("%uD: %u calls with junk\n", dim, trials);
    }
    return 0;
}
