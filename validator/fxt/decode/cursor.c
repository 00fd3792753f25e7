#include "fxt/decode/cursor.h"

#include "core/words.h"

void fxl_note_overrun(struct fxl_cursor *cursor, uint64_t words, struct fxl_place cause) {
    struct fxl_decoded *out = cursor->out;
    /* What was read before an overrun may have been misread, so only the header's fault stays. */
    out->fault_count = out->fault_count && out->faults[0].place.word == 0 ? 1 : 0;
    out->overrun = true;
    bool in_argument = cause.argument != FXL_IN_RECORD && cursor->host.argument != FXL_IN_RECORD;
    uint64_t start = in_argument ? cursor->host.word : 0;
    if (cause.word == start) {
        cause.bits |= fxl_field_mask(in_argument ? FXT_F_ARG_SIZE : fxl_size_field(cause.value));
    }
    fxl_add_fault(out, in_argument ? RULE_ARGUMENT_OVERRUN : RULE_RECORD_OVERRUN, cause,
                  cursor->at + words - start, cursor->end - start);
}

static bool readable(const struct fxl_cursor *cursor, uint64_t word) {
    return fxl_cursor_ok(cursor) && word < cursor->out->frame.available;
}

static const uint8_t *address(const struct fxl_cursor *cursor, uint64_t word) {
    return cursor->out->frame.bytes + word * FXT_WORD_BYTES;
}

uint64_t fxl_take_word(struct fxl_cursor *cursor, const char *what) {
    if (cursor->at >= cursor->end) {
        bool in_argument = cursor->host.argument != FXL_IN_RECORD;
        enum fxt_field size = fxl_size_field(cursor->out->frame.header);
        fxl_cursor_require(cursor, 1,
                           in_argument ? fxl_cursor_place(cursor, FXT_F_ARG_SIZE, what)
                                       : fxl_header_place(cursor->out, size, what));
    }
    uint64_t word = cursor->at++;
    return readable(cursor, word) ? fxl_load(address(cursor, word), cursor->out->frame.big_endian)
                                  : 0;
}

bool fxl_take_deciding_word(struct fxl_cursor *cursor, const char *what, uint64_t *word) {
    *word = fxl_take_word(cursor, what);
    if (fxl_cursor_ok(cursor) && cursor->at > cursor->out->frame.available) {
        cursor->out->starved = true;
    }
    return fxl_cursor_ok(cursor);
}

void fxl_cursor_adopt(struct fxl_cursor *cursor, enum fxl_layout_id layout, uint64_t word) {
    struct fxl_place *host = &cursor->host;
    host->what = fxl_layouts[layout].label;
    host->layout = layout;
    host->word = cursor->at - 1;
    host->value = word;
    host->bits = word & fxl_layouts[layout].reserved;
    if (host->bits && layout != LAYOUT_MAGIC) {
        fxl_add_fault(cursor->out, RULE_RESERVED_BITS, *host, 0, host->bits);
    }
}

static struct fxt_bytes available_part(const struct fxl_cursor *cursor, uint64_t length) {
    if (length == 0 || !readable(cursor, cursor->at)) {
        return (struct fxt_bytes){cursor->out->frame.bytes, 0};
    }
    uint64_t present = (cursor->out->frame.available - cursor->at) * FXT_WORD_BYTES;
    return (struct fxt_bytes){address(cursor, cursor->at),
                              (size_t)(length < present ? length : present)};
}

struct fxt_bytes fxl_cursor_rest(const struct fxl_cursor *cursor) {
    return available_part(cursor, (cursor->end - cursor->at) * FXT_WORD_BYTES);
}

static struct fxl_byte_run *add_byte_run(struct fxl_cursor *cursor, enum fxt_field field,
                                         const char *what, struct fxt_string *string) {
    struct fxl_byte_run *byte_run = &cursor->out->byte_runs[cursor->out->byte_run_count++];
    *byte_run = (struct fxl_byte_run){.place = fxl_cursor_place(cursor, field, what),
                                      .field = field,
                                      .string = string,
                                      .first_word = cursor->at};
    return byte_run;
}

static struct fxt_bytes take_byte_run(struct fxl_cursor *cursor, struct fxl_byte_run *byte_run,
                                      uint64_t length) {
    uint64_t words = fxt_words_for(length);
    byte_run->length = length;
    fxl_cursor_require(cursor, words, byte_run->place);
    struct fxt_bytes bytes = available_part(cursor, length);
    cursor->at += words;
    if (words && readable(cursor, cursor->at - 1)) {
        fxl_check_padding(cursor->out, byte_run, fxl_load(address(cursor, cursor->at - 1), false));
    }
    if (byte_run->string) {
        byte_run->string->text = (const char *)bytes.data;
        byte_run->string->length = bytes.length;
    }
    return bytes;
}

struct fxt_bytes fxl_take_payload(struct fxl_cursor *cursor, enum fxt_field length,
                                  const char *what) {
    return take_byte_run(cursor, add_byte_run(cursor, length, what, NULL),
                         fxl_cursor_field(cursor, length));
}

void fxl_take_text(struct fxl_cursor *cursor, enum fxt_field length, const char *what,
                   struct fxt_string *string) {
    take_byte_run(cursor, add_byte_run(cursor, length, what, string),
                  fxl_cursor_field(cursor, length));
}

struct fxl_byte_run *fxl_take_string(struct fxl_cursor *cursor, enum fxt_field ref,
                                     const char *what, struct fxt_string *string) {
    struct fxl_byte_run *byte_run = add_byte_run(cursor, ref, what, string);
    *string = (struct fxt_string){.text = "", .ref = (uint16_t)fxl_cursor_field(cursor, ref)};
    if (string->ref & FXT_INLINE_STRING) {
        take_byte_run(cursor, byte_run, (uint64_t)string->ref - FXT_INLINE_STRING);
    }
    return byte_run;
}

void fxl_take_thread(struct fxl_cursor *cursor, enum fxt_field ref, const char *what,
                     struct fxt_thread *thread, bool with_tid) {
    struct fxl_thread_use *use = &cursor->out->threads[cursor->out->thread_count++];
    *use = (struct fxl_thread_use){fxl_cursor_place(cursor, ref, what), thread};
    thread->ref = (uint8_t)fxl_cursor_field(cursor, ref);
    if (thread->ref == 0) {
        struct fxl_place cause = use->place;
        cause.what = with_tid ? "inline thread" : "inline process";
        fxl_cursor_require(cursor, with_tid ? 2 : 1, cause);
        thread->pid = fxl_take_word(cursor, what);
        thread->tid = with_tid ? fxl_take_word(cursor, what) : 0;
    }
}
