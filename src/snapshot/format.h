/* The numbers of the snapshot format, which docs/snapshots.md describes. What is here was stored by
 * users: add to it, and change nothing but FC_REPLAY_REVISION. */
#pragma once

#include "base/base.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are stored as they lie in memory");

#define FC_TAG(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)

#define FC_SNAPSHOT_MAGIC FC_TAG('F', 'C', 's', 'n')

/* Rises when a lasting section changes its layout. Every earlier one must still be read. */
#define FC_FORMAT_VERSION 1u

/* Rises when a replay section changes its layout or meaning. Those of any other revision are
 * skipped. */
#define FC_REPLAY_REVISION 1u

/* The header's words. The checksum is of all that follow it. */
enum {
    FC_HEADER_MAGIC,
    FC_HEADER_VERSION,
    FC_HEADER_CHECKSUM,
    FC_HEADER_SIZE = FC_HEADER_CHECKSUM + 2,
    FC_HEADER_DIMENSION,
    FC_HEADER_SLOT_COUNT,
    FC_HEADER_REVISION,
    FC_HEADER_WORDS
};

_Static_assert(4 * FC_HEADER_WORDS == FC_SNAPSHOT_HEADER_BYTES, "the public header has the size");

/* In the order in which they are written. */
typedef enum fc_section {
    /* Lasting: every later release reads these. Their tags begin with a capital. */
    FC_SECTION_SETTINGS,
    FC_SECTION_BODIES,
    FC_SECTION_SHAPES,
    FC_SECTION_EDITS,
    FC_SECTION_DISABLED,
    FC_SECTION_TOUCHING,
    FC_SECTION_ONE_WAY,
    FC_SECTION_SWEEPS,
    FC_SECTION_CHARACTERS,
    FC_SECTION_SLEEP,

    /* Replay: what today's narrow phase and solver remember. */
    FC_SECTION_PAST,
    FC_SECTION_RESULT,
    FC_SECTION_MANIFOLDS,
    FC_SECTION_AXES,
    FC_SECTION_FORCES,
    FC_SECTION_DRIFT,

    /* Replay too, but no frame's result depends on them, so the hash leaves them out. */
    FC_SECTION_SEEN,
    FC_SECTION_PARKING,

    FC_SECTION_COUNT
} fc_section;

FC_INLINE uint32_t fc_tag_of(fc_section section) {
    static const char tags[FC_SECTION_COUNT][5] = {
        [FC_SECTION_SETTINGS] = "WRLD",   [FC_SECTION_BODIES] = "BODY",
        [FC_SECTION_SHAPES] = "SHAP",     [FC_SECTION_EDITS] = "EDIT",
        [FC_SECTION_DISABLED] = "DISA",   [FC_SECTION_TOUCHING] = "TOUC",
        [FC_SECTION_ONE_WAY] = "ONEW",    [FC_SECTION_SWEEPS] = "SWEP",
        [FC_SECTION_CHARACTERS] = "CHAR", [FC_SECTION_SLEEP] = "SLEP",
        [FC_SECTION_PAST] = "past",       [FC_SECTION_RESULT] = "rslt",
        [FC_SECTION_MANIFOLDS] = "mani",  [FC_SECTION_AXES] = "axes",
        [FC_SECTION_FORCES] = "forc",     [FC_SECTION_DRIFT] = "drif",
        [FC_SECTION_SEEN] = "seen",       [FC_SECTION_PARKING] = "park"};
    const char *tag = tags[section];
    return (uint32_t)FC_TAG(tag[0], tag[1], tag[2], tag[3]);
}

/* Whether a reader may pass over the section: its tag begins with a small letter. */
FC_INLINE bool fc_is_replay_tag(uint32_t tag) { return tag & ('a' - 'A'); }

/* A column begins with one of these. */
enum { FC_ONE_ROW_FOR_ALL, FC_ONE_ROW_EACH };
