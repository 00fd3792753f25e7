/* Reads the parts of one record, in order, and notes where they overrun. For the decoder only. */
#ifndef FXL_FXT_CURSOR_H
#define FXL_FXT_CURSOR_H

#include "fxt/decode/decode.h"

struct fxl_cursor {
    struct fxl_decoded *out;
    uint64_t at;           /* the next word */
    uint64_t end;          /* of the record, or of the argument being read */
    struct fxl_place host; /* the word whose fields are being read */
};

/* False once the layout of the rest cannot be known. */
static inline bool fxl_cursor_ok(const struct fxl_cursor *cursor) {
    return !cursor->out->overrun && !cursor->out->starved;
}

static inline uint64_t fxl_cursor_field(const struct fxl_cursor *cursor, enum fxt_field field) {
    return fxt_field_get(cursor->host.value, field);
}

static inline struct fxl_place fxl_cursor_place(const struct fxl_cursor *cursor,
                                                enum fxt_field field, const char *what) {
    struct fxl_place place = cursor->host;
    place.what = what;
    place.bits = fxl_field_mask(field);
    return place;
}

/* A word that is missing or out of bounds reads as 0. */
uint64_t fxl_take_word(struct fxl_cursor *cursor, const char *what);

/* Takes a word that decides the layout of the rest. Returns false if it cannot be had. */
bool fxl_take_deciding_word(struct fxl_cursor *cursor, const char *what, uint64_t *word);

/* Reads later fields from the word just taken, and checks its reserved bits. */
void fxl_cursor_adopt(struct fxl_cursor *cursor, enum fxl_layout_id layout, uint64_t word);

/* Each of these takes what the given field of the host describes. */
struct fxt_bytes fxl_take_payload(struct fxl_cursor *cursor, enum fxt_field length,
                                  const char *what);
void fxl_take_text(struct fxl_cursor *cursor, enum fxt_field length, const char *what,
                   struct fxt_string *string);
struct fxl_byte_run *fxl_take_string(struct fxl_cursor *cursor, enum fxt_field ref,
                                     const char *what, struct fxt_string *string);
void fxl_take_thread(struct fxl_cursor *cursor, enum fxt_field ref, const char *what,
                     struct fxt_thread *thread, bool with_tid);
void fxl_take_arguments(struct fxl_cursor *cursor, enum fxt_field count);

void fxl_note_overrun(struct fxl_cursor *cursor, uint64_t words, struct fxl_place cause);

/* Notes an overrun unless `words` more fit; `cause` is the field that asked for them. */
static inline void fxl_cursor_require(struct fxl_cursor *cursor, uint64_t words,
                                      struct fxl_place cause) {
    if (words > cursor->end - cursor->at && fxl_cursor_ok(cursor)) {
        fxl_note_overrun(cursor, words, cause);
    }
}

/* The available words between the cursor and the end. */
struct fxt_bytes fxl_cursor_rest(const struct fxl_cursor *cursor);

#endif
