/* Traces that reach the large limits: a size field, the window, and how far a search goes. */
#include "seeded/parts.h"

#include "format/records.h"
#include "fxt/framing/view.h"
#include "seeded/session.h"

typedef void part_fn(struct maker *maker);

enum {
    FIELD_BYTES = (FXT_MAX_RECORD_WORDS + 1) * WORD,
    FAR_BYTES = 1 << 16
};

static void put_letters(struct maker *maker, size_t length) {
    for (; length > MOST_LETTERS; length -= MOST_LETTERS) {
        put_bytes(maker, letters(), MOST_LETTERS);
    }
    put_bytes(maker, letters(), length);
}

static void put_padded_letters(struct maker *maker, size_t length) {
    put_letters(maker, length);
    put_zeros(maker, (WORD - length % WORD) % WORD);
}

/* The size that a writer gives a record that has outgrown the field. */
static void overflowed_record(struct maker *maker) {
    enum fxt_kind kind = one_in(maker, 3) ? FXT_KIND_BLOB : any_kind(maker);
    put_record(maker, draw_kind(maker, kind));
    size_t header = maker->last;
    size_t words = (size_t)ONE_OF(maker, 0, 0, 0, 1, 2, 63, 64, 65, 66);
    if (one_in(maker, 3)) {
        put_filler(maker, 1 + below(maker, 20));
    }
    size_t end = header + FIELD_BYTES + (words_since(maker, header) + words) * WORD;
    (one_in(maker, 2) ? put_zeros : put_letters)(maker, end - maker->bytes.length);
    size_t stated = one_in(maker, 3) ? below(maker, 4) : words_since(maker, header);
    maker->bytes.length = one_in(maker, 6) ? end : header + FIELD_BYTES + stated % 4096 * WORD;
    set_size(maker, header, stated % 4096);
    if (kind == FXT_KIND_BLOB && one_in(maker, 2)) {
        set_field(maker, header, FXT_F_BLOB_LENGTH, maker->bytes.length - header - WORD);
    }
}

/* An event that is plainly one, though its argument overruns what is left of its size. */
static void overflowed_argument(struct maker *maker) {
    struct fxt_record event = draw_event(maker, FXT_EVENT_INSTANT);
    event.thread.ref = 1;
    event.category = (struct fxt_string){.ref = 1};
    event.name = (struct fxt_string){.ref = 2};
    event.argument_count = 1;
    maker->arguments[0] = (struct fxt_argument){
        FXT_ARG_STRING, {.ref = 1}, .as.string = fxl_inline_string(letters(), 800)};
    put_record(maker, event);
    size_t words = 3 + below(maker, 3);
    size_t end = maker->last + FIELD_BYTES + words * WORD;
    set_size(maker, maker->last, words);
    put_letters(maker, end + WORD * (size_t)one_in(maker, 4) - maker->bytes.length);
}

/* Its content is sound, and is about as much as a size can state. */
static void longest_record(struct maker *maker) {
    struct fxt_record event = draw_event(maker, (unsigned)below(maker, FXT_EVENT_FLOW_END + 1));
    size_t length = (size_t)around(maker, ONE_OF(maker, 16000, FXT_MAX_STRING_BYTES));
    event.argument_count = 0;
    event.name = fxl_inline_string(letters(), length);
    put_record(maker, event);
    if (one_in(maker, 2)) {
        size_t words = (size_t)around(maker, FXT_MAX_RECORD_WORDS + 1) - 2;
        put_word(maker, FXT_RECORD_EVENT | fxt_field_put(FXT_F_EVENT_THREAD, 1) |
                            fxt_field_put(FXT_F_EVENT_CATEGORY, FXT_INLINE_STRING + 16000) |
                            fxt_field_put(FXT_F_EVENT_NAME, FXT_INLINE_STRING + words * 8 - 16000));
        put_word(maker, maker->time);
        put_letters(maker, words * WORD);
    }
}

static void far_gap(struct maker *maker) {
    size_t starts[2];
    put_letters(maker, (size_t)around(maker, FAR_BYTES / WORD / ONE_OF(maker, 1, 1, 2)) * WORD);
    put_filler(maker, below(maker, 12));
    put_pieces(maker, starts, below(maker, 3));
}

static void huge_blob(struct maker *maker) {
    struct fxt_record blob =
        draw_kind(maker, one_in(maker, 2) ? FXT_KIND_LARGE_BLOB : FXT_KIND_BARE_LARGE_BLOB);
    blob.as.blob.payload.length = 0;
    put_record(maker, blob);
    size_t header = maker->last;
    size_t payload = maker->bytes.length;
    size_t words = FXL_WINDOW_WORDS + (size_t)ONE_OF(maker, 0, 1, 2, 40, 40, 40, 40);
    size_t length = header + words * WORD - payload - below(maker, WORD);
    put_padded_letters(maker, length);
    set_word(maker, payload - WORD, length);
    set_size(maker, header, words);
    if (one_in(maker, 2)) {
        maker->bytes.data[maker->bytes.length - 1 - below(maker, WORD)] = 1;
    }
    switch (below(maker, 24)) {
    case 0:
    case 1:
        put_word(maker, 0);
        set_size(maker, header, words + 1);
        break;
    case 2:
        set_word(maker, header, word_at(maker, header) | UINT64_C(1) << 63);
        break;
    case 3:
        set_word(maker, payload - WORD, ONE_OF(maker, length - WORD, length + WORD));
        break;
    case 4:
        set_field(maker, header, FXT_F_LARGE_TYPE, 1);
        break;
    case 5:
    case 6:
    case 7:
        maker->bytes.length -= below(maker, 30 * WORD);
        break;
    default:
        break;
    }
}

void print_long_trace(struct maker *maker) {
    static part_fn *const parts[] = {overflowed_record,
                                     overflowed_record,
                                     overflowed_record,
                                     overflowed_argument,
                                     longest_record,
                                     longest_record,
                                     far_gap};
    part_fn *part = parts[below(maker, COUNT_OF(parts))];
    put_prologue(maker);
    size_t early = maker->bytes.length;
    bool is_far_in = one_in(maker, 2);
    put_filler(maker, is_far_in ? 12 : below(maker, 3));
    part(maker);
    if (one_in(maker, 6)) {
        put_filler(maker, below(maker, 3));
        part(maker);
    }
    put_filler(maker, one_in(maker, 4) ? 0 : 20);
    struct session session = one_in(maker, 3) ? draw_session(maker) : draw_plain_session(maker);
    if (is_far_in) {
        /* The offsets after it lie past the window, and past 32 bits. */
        session.interruptions[0] = (struct interruption){early, UINT64_C(1) << 33, false};
        session.interruption_count = 1;
    }
    print_both(maker, session);
}

void print_huge_trace(struct maker *maker) {
    /* Zeros are the quickest to search. */
    if (one_in(maker, 30)) {
        put_zeros(maker, FXL_WINDOW_BYTES + below(maker, 2));
        put_prologue(maker);
        put_filler(maker, 20);
        print_both(maker, draw_plain_session(maker));
        return;
    }
    put_prologue(maker);
    put_filler(maker, below(maker, 3));
    huge_blob(maker);
    size_t first_end = maker->bytes.length;
    if (one_in(maker, 5)) {
        put_filler(maker, 6);
        huge_blob(maker);
    }
    put_filler(maker, one_in(maker, 3) ? 0 : 20);
    struct session session = one_in(maker, 3) ? draw_plain_session(maker) : draw_session(maker);
    if (one_in(maker, 2)) {
        session.piece = first_end - below(maker, 10);
    }
    session.interruptions[0].at = first_end - below(maker, 30 * WORD);
    session.interruption_count = session.interruption_count != 0;
    session.lost_in_second = one_in(maker, 8) ? maker->bytes.length - first_end + WORD : 0;
    print_both(maker, session);
}
