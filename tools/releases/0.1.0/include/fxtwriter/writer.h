/* A writer of Fuchsia traces that refuses whatever would make a bad one.
 *
 * A writer belongs to one thread at a time. A call that is refused writes nothing and changes
 * nothing. Pairing begins with ends is left to the caller. */
#ifndef FXTWRITER_WRITER_H
#define FXTWRITER_WRITER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <fxtlint/record.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How a call went. Later releases may append refusals. */
enum fxtwriter_status {
    FXTWRITER_OK,
    FXTWRITER_IO_ERROR,  /* a flush failed: every later call returns this too */
    FXTWRITER_NO_MEMORY, /* no room for the writer, or for a definition that cannot go inline */
    FXTWRITER_FULL,      /* no room in a buffer that has no flush callback */
    FXTWRITER_MISUSE,    /* the call is not allowed at this point, or contradicts itself */
    FXTWRITER_TOO_MANY_ARGUMENTS,
    FXTWRITER_TOO_LARGE,    /* a string, a payload or the record is too long for its field */
    FXTWRITER_OUT_OF_RANGE, /* a number does not fit its field, or the format forbids it there */
    FXTWRITER_INVALID_UTF8,
    FXTWRITER_BAD_REFERENCE, /* an index or provider is not defined, or stands for something else */
    FXTWRITER_WRONG_TYPE,    /* a conventional argument, such as "process", has the wrong type */
    FXTWRITER_NEGATIVE_DURATION,
    FXTWRITER_STALE,      /* the event was prepared for another writer, trace or provider */
    FXTWRITER_UNPORTABLE, /* valid, but readers disagree on it: see FXTWRITER_ALLOW_UNPORTABLE */
    FXTWRITER_SUSPECT     /* fxtlint would warn of it: see FXTWRITER_ALLOW_SUSPECT */
};

enum fxtwriter_flag {
    FXTWRITER_ALLOW_UNPORTABLE = 1,
    FXTWRITER_ALLOW_SUSPECT = 2,
    FXTWRITER_BIG_ENDIAN = 4 /* needs FXTWRITER_ALLOW_UNPORTABLE */
};

/* Takes all the bytes, or returns false. It must not call the writer. */
typedef bool fxtwriter_flush_fn(void *context, const uint8_t *bytes, size_t length);

/* Zero is the default of each member. */
struct fxtwriter_config {
    unsigned flags;
    void *buffer;              /* any alignment; NULL has fxtwriter_new allocate it */
    size_t buffer_size;        /* at least 8; 256 KiB by default where the writer allocates it */
    fxtwriter_flush_fn *flush; /* NULL keeps the whole trace in the buffer */
    void *context;
    void *memory;       /* for the writer and its tables; NULL has fxtwriter_new allocate it */
    size_t memory_size; /* at least FXTWRITER_MIN_MEMORY; 16 MiB by default, likewise */
    uint64_t trace_id;  /* for fxtwriter_init: tells this trace from earlier ones in that memory */
};

enum {
    FXTWRITER_MIN_MEMORY = 512
};

struct fxtwriter;

/* Each starts a trace with the magic record, and sets `*writer`, to NULL on failure.
 * fxtwriter_init needs `buffer` and `memory`, and links neither malloc nor stdio. The other two
 * allocate what is missing, once. fxtwriter_open takes a NULL `config` too, and sets errno. */
enum fxtwriter_status fxtwriter_init(struct fxtwriter **writer,
                                     const struct fxtwriter_config *config);
enum fxtwriter_status fxtwriter_new(struct fxtwriter **writer,
                                    const struct fxtwriter_config *config);
enum fxtwriter_status fxtwriter_open(struct fxtwriter **writer, const char *path,
                                     const struct fxtwriter_config *config);

enum fxtwriter_status fxtwriter_flush(struct fxtwriter *writer);

/* Flushes, and frees the writer, which may be NULL. A large blob that is still open is filled with
 * zeros, which gives FXTWRITER_MISUSE. */
enum fxtwriter_status fxtwriter_close(struct fxtwriter *writer);

/* The bytes of the trace so far, flushed or not. */
uint64_t fxtwriter_size(const struct fxtwriter *writer);

/* A few words, in static storage, on the cause of the latest refusal. */
const char *fxtwriter_reason(const struct fxtwriter *writer);

/* A few words on a status. */
const char *fxtwriter_status_text(enum fxtwriter_status status);

/* Declares a provider with its tick rate. For an id that is declared, switches back to it. */
enum fxtwriter_status fxtwriter_provider(struct fxtwriter *writer, uint32_t id, const char *name,
                                         uint64_t ticks_per_second);

/* Writes a record of any kind. A string or thread whose `ref` is 0 is interned, or goes
 * inline if its table is full; the value of a string argument goes inline unless it is in the table
 * or the record would not fit. FXT_INLINE_STRING forces a string inline. An index must be defined
 * in this provider, as the very text or ids that come with it. A magic record that comes first
 * stands for the one that is already there. */
enum fxtwriter_status fxtwriter_write(struct fxtwriter *writer, const struct fxt_record *record);

/* The same, but interns nothing: with `ref` 0, a thread or a string that is not empty is inline. */
enum fxtwriter_status fxtwriter_write_exact(struct fxtwriter *writer,
                                            const struct fxt_record *record);

/* The next piece of a large blob whose `length` was more than the payload that came with it.
 * No other record is accepted until the last byte is in. */
enum fxtwriter_status fxtwriter_append(struct fxtwriter *writer, const void *bytes, size_t length);

/* A terminated string as the member of a record. */
static inline struct fxt_string fxtwriter_string(const char *text) {
    struct fxt_string string = {text, 0, 0, false};
    while (text && text[string.length]) {
        string.length++;
    }
    return string;
}

#ifdef __cplusplus
}
#endif

#endif
