#include "core/apitrace_start.h"

#include <string.h>

#include "core/utf8.h"

enum {
    FIRST_WITH_THREADS = 4,
    FIRST_WITH_PROPERTIES = 6,
    LAST_PLAUSIBLE_VERSION = 8, /* the next numbers are a tab and a line feed, which start text */
    LEAVE_TAG = 1,
    LAST_DETAIL = 5,
    LONGEST_NUMBER = 5,
    /* Fewer turn up in other binary files by chance. */
    TELLING_NAME_BYTES = 4,
    /* After this many in the properties, what is wrong is damage to a trace. */
    CONVINCING_NAME_BYTES = 8
};

struct walk {
    const uint8_t *bytes;
    size_t length;
    size_t at;
    size_t name_bytes;
    bool is_refuted;
    bool ran_out;
};

static bool goes_on(const struct walk *walk) {
    return !walk->is_refuted && !walk->ran_out;
}

/* 0 once the walk has stopped. */
static uint64_t take_number(struct walk *walk) {
    uint64_t number = 0;
    for (unsigned i = 0; goes_on(walk); i++) {
        walk->ran_out = walk->at == walk->length;
        walk->is_refuted = i == LONGEST_NUMBER;
        if (goes_on(walk)) {
            number |= (uint64_t)(walk->bytes[walk->at] & 0x7f) << 7 * i;
            if (walk->bytes[walk->at++] < 0x80) {
                return number;
            }
        }
    }
    return 0;
}

/* Returns where the text starts. */
static size_t skip_text(struct walk *walk, uint64_t size) {
    size_t start = walk->at;
    walk->ran_out |= size > walk->length - start;
    walk->at = size > walk->length - start ? walk->length : start + (size_t)size;
    return start;
}

/* Returns false for an empty one. */
static bool take_name(struct walk *walk) {
    uint64_t size = take_number(walk);
    size_t at = skip_text(walk, size);
    walk->name_bytes += walk->at - at;
    while (at < walk->at && !walk->is_refuted) {
        size_t matched = fxl_utf8_matched(walk->bytes + at, walk->at - at);
        bool is_cut = walk->ran_out && at + matched == walk->at;
        walk->is_refuted = walk->bytes[at] < ' ' || matched == 0 ||
                           (matched < fxl_utf8_length(walk->bytes[at]) && !is_cut);
        at += matched;
    }
    return size != 0;
}

static void require(struct walk *walk, bool holds) {
    walk->is_refuted |= !holds && !walk->ran_out;
}

/* Whether the first call gives its first argument, or ends and leaves. */
static bool goes_on_like_a_call(const struct walk *walk) {
    const uint8_t *next = walk->bytes + walk->at;
    return walk->length - walk->at >= 3 &&
           (memcmp(next, "\1\0", 2) == 0 || memcmp(next, "\0\1\0", 3) == 0);
}

bool fxl_starts_apitrace(const uint8_t *bytes, size_t length) {
    struct walk walk = {.bytes = bytes,
                        .length =
                            length < FXL_APITRACE_START_BYTES ? length : FXL_APITRACE_START_BYTES};
    uint64_t version = take_number(&walk);
    require(&walk, version <= LAST_PLAUSIBLE_VERSION);
    if (version >= FIRST_WITH_PROPERTIES) {
        require(&walk, take_number(&walk) <= version);
        while (take_name(&walk)) {
            if (!walk.is_refuted && walk.name_bytes >= CONVINCING_NAME_BYTES) {
                return true;
            }
            (void)skip_text(&walk, take_number(&walk));
        }
        if (goes_on(&walk) && walk.at == length) {
            return version == FIRST_WITH_PROPERTIES || walk.name_bytes != 0;
        }
    }
    require(&walk, take_number(&walk) == 0);
    for (int ids = version >= FIRST_WITH_THREADS ? 2 : 1; ids > 0; ids--) {
        (void)take_number(&walk);
    }
    require(&walk, take_name(&walk));
    for (uint64_t count = take_number(&walk); count > 0 && goes_on(&walk); count--) {
        require(&walk, take_name(&walk));
    }
    bool is_telling = walk.name_bytes >= TELLING_NAME_BYTES || goes_on_like_a_call(&walk) ||
                      (walk.name_bytes != 0 && walk.ran_out && length < FXL_APITRACE_START_BYTES);
    uint64_t detail = take_number(&walk);
    require(&walk, detail <= LAST_DETAIL);
    /* Text with a big-endian length before it and after it gets this far as version 0. */
    if (version < FIRST_WITH_THREADS && detail == 0) {
        require(&walk, take_number(&walk) == LEAVE_TAG);
    }
    return !walk.is_refuted && is_telling;
}
