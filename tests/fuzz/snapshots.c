/* The snapshot reader. A case spoils a sound snapshot and makes its checksum right. The bytes must
 * then be refused with no change, or give a world that can be stepped, queried and saved again. */
#include "input.h"

#define ATTEMPT MUST
#include "../native/yard.h"

#define DT (1.0f / 60)
#define CAPACITY 40
#define MOST_WORDS 8192
#define MOST_CHANGES 6
#define HEADER_WORDS (FC_SNAPSHOT_HEADER_BYTES / 4)

/* The yard's bodies end here. A floor follows, with crates on it, and a character. */
enum { FLOOR = 10, FIRST_CRATE, CHARACTER = FIRST_CRATE + 4, BODIES };

/* The moments of one run at which the sound snapshots are taken. */
enum { NEW, FALLING, PARKED, IDLE, DISTURBED, COLLIDED, MOMENTS };

enum { SIZE_WORD = 4 };

typedef struct stored {
    uint32_t count;
    uint32_t words[MOST_WORDS];
} stored;

/* The library's own, which the tests in JavaScript hold to another XXH64. */
uint64_t fc3_internal_checksum_of(const void *words, size_t count);

static void *open_empty_world(uint32_t broad_phase) {
    void *world = NULL;
    fc_world_def def = {.capacity = CAPACITY, .max_pairs = 2000, .skip_invalid = 1};
    CHECK(create_world(&def, &world) == FC_OK);
    MUST(set_broad_phase, world, &(fc_broad_phase_def){.type = broad_phase});
    create_shapes(world);
    MUST(set_one_way, world, shapes[FACETS], (float[]){0, 1, 0});
    return world;
}

static void keep(stored *copy, void *world, const fc_live_columns *columns) {
    fc_snapshot snapshot = {0};
    MUST(save, world, columns, &snapshot);
    CHECK(snapshot.size <= sizeof copy->words / 2);
    memcpy(copy->words, snapshot.bytes, snapshot.size);
    copy->count = snapshot.size / 4;
}

static fc_status put_back(void *world, const stored *copy) {
    /* In a block of just its size, so that the sanitizer sees a read past the end. */
    size_t size = 4 * (size_t)copy->count;
    uint8_t *bytes = memcpy(malloc(size), copy->words, size);
    fc_status status = CALL(restore, world, bytes, (uint32_t)size, NULL);
    free(bytes);
    return status;
}

static fc_status walk(void *world) {
    fc_character_options options = {{0, 1, 0}, 0.8f, 0.3f, 0.3f, 0.1f, FC_RIDE, .mass = 80};
    fc_character_result result;
    fc_character_batch batch = {1, &(uint32_t){CHARACTER}, (float[]){0.01f, -0.2f, 0}, NULL,
                                &result};
    return CALL(move_characters, world, &batch, &options, NULL, &(fc_hits){0});
}

static void add_bodies(void *world) {
    add_levels(world);
    add_movers(world, FIRST_MOVER, FLOOR);
    for (uint32_t slot = FLOOR; slot < BODIES; slot++) {
        uint32_t flags = slot == FLOOR ? FC_STATIC : 0;
        fc_placement place = placed(shapes[BOX], 30, (float)(slot - FIRST_CRATE) + 0.5f, 0);
        if (slot == FLOOR) place = placed(shapes[BOX], 30, -10, 0), place.scale = 20;
        if (slot == CHARACTER) place = placed(shapes[CAPSULE], 25, 0.55f, 0);
        if (slot == CHARACTER - 1) place = placed(shapes[BOX], -1.5f, 0.6f, 2);
        fc_bodies row = row_of(&place, &flags);
        MUST(add_bodies, world, slot, 1, &row);
    }
    MUST(write_motion, world, CHARACTER, 1, &(fc_motion){.inverse_mass = &(float){0}});
    MUST(set_pair_enabled, world, FIRST_MOVER, FIRST_MOVER + 1, 0);
    MUST(set_gravity, world, (float[]){0, -10, 0});
    if (dim == 2) MUST(set_tile, world, shapes[GRID], 1, 0);
    if (dim == 3) MUST(set_height, world, shapes[GRID], 8, 0.2f);
}

static void run_steps(void *world, int count) {
    for (int i = 0; i < count; i++) MUST(step, world, DT);
}

static void take_snapshots(stored moments[MOMENTS]) {
    void *world = open_empty_world(FC_BROAD_AUTO);
    add_bodies(world);
    keep(moments + NEW, world, NULL);
    CHECK(walk(world) == FC_OK);
    run_steps(world, 3);
    keep(moments + FALLING, world, NULL);
    run_steps(world, 90);
    keep(moments + PARKED, world, NULL);

    MUST(remove_body, world, FIRST_CRATE + 1);
    MUST(sync_bodies, world, FIRST_CRATE, 1, &(fc_bodies){.position = (float[]){31, 1, 0}});
    float friction[BODIES] = {1}, scale[BODIES] = {1, 1, 2, 1, 1, 1, 1, 1, 1, 1, 20, 1, 1, 1, 1, 1};
    keep(moments + DISTURBED, world,
         &(fc_live_columns){BODIES, .scale = scale, .friction = friction});
    CHECK(put_back(world, moments + FALLING) == FC_OK);
    MUST(write_bodies, world, FIRST_MOVER + 2, 1, &(fc_bodies){.position = (float[]){1, -3, 0}});
    MUST(collide, world);
    keep(moments + COLLIDED, world, NULL);

    CHECK(put_back(world, moments + PARKED) == FC_OK);
    for (uint32_t slot = FIRST_MOVER; slot < FLOOR; slot++) MUST(remove_body, world, slot);
    run_steps(world, 90);
    CHECK(CALL(stats, world)->awake == 0);
    keep(moments + IDLE, world, NULL);
    CALL(destroy_world, world);
}

static uint32_t read_word(void) {
    uint32_t word = 0;
    for (int i = 0; i < 4; i++) word = word << 8 | read_below(256);
    return word;
}

static uint32_t spoiled(uint32_t word) {
    float number = 0;
    switch (read_below(6)) {
    case 0: return word + read_below(9) - 4;
    case 1: return word ^ 1u << read_below(32);
    case 2: return read_below(CAPACITY + 2);
    case 3: return word ^ read_below(256) << 8 * read_below(4);
    case 4: return read_word();
    default:
        number = read_number(read_unit());
        memcpy(&word, &number, sizeof word);
        return word;
    }
}

/* The index of the tag of one of the sections. */
static uint32_t read_section(const stored *s) {
    uint32_t at = HEADER_WORDS;
    for (uint32_t skipped = read_below(18); skipped > 0; skipped--) {
        at += 2 + s->words[at + 1] / 4;
        if (at >= s->count) at = HEADER_WORDS;
    }
    return at;
}

/* Puts words in place of `removed` words from `at` on. */
static void splice(stored *s, uint32_t at, uint32_t removed, const uint32_t *words,
                   uint32_t count) {
    memmove(s->words + at + count, s->words + at + removed, 4 * (size_t)(s->count - at - removed));
    memcpy(s->words + at, words, 4 * (size_t)count);
    s->count += count - removed;
}

/* Keeps the sections' sizes right, so that the change gets past the first checks. */
static void change_a_section(stored *s, const stored moments[MOMENTS]) {
    uint32_t at = read_section(s), size = s->words[at + 1] / 4, kind = read_below(16);
    uint32_t offset = (read_below(256) << 8 | read_below(256)) % (size + 1),
             *word = s->words + at + 2 + offset;
    if (kind == 15) { /* the same section of another moment, or none */
        const stored *other = moments + read_below(MOMENTS);
        uint32_t from = HEADER_WORDS;
        while (from < other->count && other->words[from] != s->words[at])
            from += 2 + other->words[from + 1] / 4;
        uint32_t count = from < other->count ? 2 + other->words[from + 1] / 4 : 0;
        if (s->count + count < MOST_WORDS - MOST_CHANGES)
            splice(s, at, 2 + size, other->words + from, count);
    } else if (kind == 14) {
        splice(s, at, 2 + size, s->words, 0);
    } else if (kind == 13) {
        splice(s, at + 2 + offset, 0, &(uint32_t){spoiled(0)}, 1);
        s->words[at + 1] += 4;
    } else if (kind == 12 && offset < size) {
        splice(s, at + 2 + offset, 1, s->words, 0);
        s->words[at + 1] -= 4;
    } else if (offset < size) {
        *word = spoiled(*word);
    }
}

static void spoil(stored *s, const stored moments[MOMENTS]) {
    for (uint32_t left = read_below(MOST_CHANGES) + 1; left > 0; left--)
        change_a_section(s, moments);
    s->words[SIZE_WORD] = 4 * s->count;
    if (read_below(8) == 7) { /* the header, or a section's */
        uint32_t at = read_below(2) ? read_below(HEADER_WORDS) : read_section(s) + read_below(2);
        s->words[at] = spoiled(s->words[at]);
    }
    uint64_t checksum = fc3_internal_checksum_of(s->words + SIZE_WORD, s->count - SIZE_WORD);
    memcpy(s->words + 2, &checksum, sizeof checksum);
}

static void act(void *world, uint32_t action) {
    fc_hit hit = {0};
    fc_status status = FC_OK;
    switch (action) {
    case 1: status = CALL(collide, world); break;
    case 2: status = CALL(resolve, world); break;
    case 3: walk(world); break;
    case 4: CALL(remove_body, world, read_below(BODIES)); break;
    case 5: MUST(debug_lines, world, FC_DRAW_CONTACTS, &(fc_lines){0}); break;
    case 6:
        MUST(raycast, world, &(fc_ray){{-9, 0.5f, 0}, {1, 0, 0}, INFINITY}, NULL, &hit);
        check_hit(&hit);
        break;
    case 7: status = CALL(step, world, 0); break;
    default: status = CALL(step, world, DT);
    }
    CHECK(status == FC_OK || status == FC_TOO_MANY_PAIRS);
}

static uint32_t hash_of(void *world) {
    uint32_t hash = 0;
    MUST(hash, world, NULL, &hash);
    return hash;
}

void run_case(void) {
    static stored sound[2][MOMENTS], bytes;
    stored *moments = sound[dim - 2];
    if (moments->count == 0) take_snapshots(moments);

    void *world = open_empty_world(read_below(FC_BROAD_BRUTE + 1));
    if (read_below(2)) CHECK(put_back(world, moments + read_below(MOMENTS)) == FC_OK);
    uint32_t before = hash_of(world);
    bytes = moments[read_below(MOMENTS)];
    spoil(&bytes, moments);
    fc_status status = put_back(world, &bytes);
    CHECK(status == FC_OK || (status == FC_INVALID_SNAPSHOT && hash_of(world) == before));
    if (status == FC_OK) {
        for (int i = 0; i < 3; i++) act(world, read_below(10));
        act(world, 0);
        keep(&bytes, world, NULL);
        CHECK(put_back(world, &bytes) == FC_OK);
        act(world, 0);
    }
    CALL(destroy_world, world);
}
