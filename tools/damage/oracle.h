/* Judges what recovery wrote against the records that were there before the damage. It uses neither
 * the parser nor recovery's report.
 *
 * A record is untouched if one piece of the input holds all of it. It is lost if the output has no
 * copy of it in its place, which is its turn in the damaged input. Either copy will do for a record
 * of a repeated block, and both may be kept.
 *
 * A touched record need not be kept. It is true if it comes back with its original bytes, and
 * invented with any others, even if they are valid. So is every other record of the output, but for
 * a magic at its start and the placeholders for lost strings, threads and providers. Spans are not
 * closed in a trial, so a closing event is invented too.
 *
 * Nothing checks the payload of a long record: one of over 32 words that is not an event. When
 * damage tears one, two outcomes are undecidable, and are counted apart: the loss of records that
 * now lie within its stated size, and records that come from its payload because it has lost its
 * header or no longer ends where it says. */
#ifndef TOOLS_DAMAGE_ORACLE_H
#define TOOLS_DAMAGE_ORACLE_H

#include "damage/damaged.h"

enum fate {
    FATE_LOST,
    FATE_INVENTED,
    FATE_UNDECIDABLE,
    FATE_SUSPECT, /* not an original, but from a damaged member whose records recovery disowned */
    FATES
};

struct miss {
    enum fate fate;
    bool in_output;
    size_t offset; /* in the output, or else in the damaged input before compression */
    size_t near;   /* in the damaged input: the end of the last true record before it */
    struct fxt_bytes record;
};

struct evidence {
    const struct damaged *damaged;
    struct fxt_bytes input; /* as rendered */
    struct fxt_bytes output;
    uint64_t suspect_bytes; /* how many recovery said that it kept against a failed checksum */
    void (*on_miss)(void *context, const struct miss *miss); /* may be NULL */
    void *context;
};

struct score {
    size_t records[FATES];
};

struct score judge(const struct evidence *evidence);

#endif
