/* Turns the nested values of another format into the flat arguments of one FXT event.
 *
 * A value is named by its path, such as "rect.size.0". The first 14 become arguments, and the rest
 * go into a 15th as one JSON object. The result always fits a record and is valid text. */
#ifndef FXL_RECORDS_FLATTEN_H
#define FXL_RECORDS_FLATTEN_H

#include <fxtlint/record.h>

#define FLAT_REST_NAME "(more)"
#define FLAT_OMITTED_NAME "(omitted)"

enum {
    FLAT_ARGUMENTS = FXT_MAX_ARGUMENTS - 1,
    FLAT_NAME_BYTES = 255, /* of a path, and of a label */
    FLAT_MOST_LEVELS = 128 /* what lies deeper is omitted */
};

/* What did not stay as it was, over all events so far. */
struct flat_losses {
    uint64_t blobs;   /* became their sizes */
    uint64_t packed;  /* values that went into the JSON string */
    uint64_t omitted; /* values without room even there */
    uint64_t cut;     /* texts and names that end in an ellipsis */
    uint64_t escaped; /* texts and names in which NUL or invalid UTF-8 became \xNN */
};

enum flat_container {
    FLAT_STRUCTURE,
    FLAT_ARRAY
};

struct flattener;

/* Returns NULL without memory. Free it with free. */
struct flattener *flattener_new(void);
const struct flat_losses *flattener_losses(const struct flattener *flat);

/* Names the next value or container. An element of an array is named by its index instead, and a
 * structure without a name adds nothing to the path. */
void flatten_name(struct flattener *flat, const char *name, size_t length);
void flatten_key(struct flattener *flat, const char *name); /* the same, for a C string */

/* A container that stays empty becomes the text "{}" or "[]". */
void flatten_open(struct flattener *flat, enum flat_container container);
void flatten_close(struct flattener *flat);

void flatten_null(struct flattener *flat);
void flatten_bool(struct flattener *flat, bool value);
void flatten_signed(struct flattener *flat, int64_t value);
void flatten_unsigned(struct flattener *flat, uint64_t value);
void flatten_double(struct flattener *flat, double value);
void flatten_pointer(struct flattener *flat, uint64_t address);
void flatten_text(struct flattener *flat, const char *bytes, size_t length);
void flatten_blob(struct flattener *flat, uint64_t size);

/* Whether the next value will only be counted, so that it is not worth working out. */
bool flatten_is_omitting(const struct flattener *flat);

/* Counts values that the caller did not keep, since no record would have room for them. */
void flatten_omit(struct flattener *flat, uint64_t count);

/* Gives the record its arguments, which last until the next value, and starts afresh. It leaves
 * room for a name and a category of FLAT_NAME_BYTES each. */
void flatten_finish(struct flattener *flat, struct fxt_record *record);

/* Any bytes as the name of an event, a category or a thread. */
struct flat_label {
    char text[FLAT_NAME_BYTES];
};

struct fxt_string flatten_label(struct flattener *flat, struct flat_label *label, const char *bytes,
                                size_t length);

#endif
