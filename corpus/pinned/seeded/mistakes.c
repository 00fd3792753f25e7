/* The mistakes that hints name, and their near misses: each is made in records of any kind too. */
#include "seeded/maker.h"

#include "format/records.h"
#include "fxt/decode/decode.h"

/* The latest record, as it was before the mistake. */
typedef void mistake_fn(struct maker *maker, const struct fxl_decoded *record);

static size_t place_of(const struct maker *maker, uint64_t word) {
    return maker->last + (size_t)word * WORD;
}

/* The header of the record, or of one of its arguments. */
static size_t any_header(struct maker *maker, const struct fxl_decoded *record) {
    size_t choice = below(maker, record->record.argument_count + 1);
    return place_of(maker, choice ? record->argument_places[choice - 1].word : 0);
}

static const struct fxl_byte_run *any_run(struct maker *maker, const struct fxl_decoded *record) {
    return record->byte_run_count ? &record->byte_runs[below(maker, record->byte_run_count)] : NULL;
}

static void add_to_size(struct maker *maker, size_t header, uint64_t words) {
    set_word(maker, header, word_at(maker, header) + words * fxt_field_put(FXT_F_RECORD_SIZE, 1));
}

static void insert_word(struct maker *maker, size_t at, uint64_t word) {
    put_word(maker, 0);
    memmove(maker->bytes.data + at + WORD, maker->bytes.data + at, maker->bytes.length - at - WORD);
    set_word(maker, at, word);
}

static void wrong_size(struct maker *maker, const struct fxl_decoded *record) {
    size_t header = any_header(maker, record);
    uint64_t size = fxt_field_get(word_at(maker, header), FXT_F_RECORD_SIZE);
    set_field(maker, header, FXT_F_RECORD_SIZE,
              ONE_OF(maker, 0, 1, size - 2, size - 1, size - 1, size + 1, size + 2, size * WORD,
                     size * WORD, size * WORD + WORD, size + 64));
}

static void short_record(struct maker *maker, const struct fxl_decoded *record) {
    size_t most = (size_t)record->frame.words;
    size_t words = one_in(maker, 2) && most > 1 ? most - 1 : 1 + below(maker, most);
    set_size(maker, maker->last, words);
    maker->bytes.length = place_of(maker, words);
}

static void wrong_length(struct maker *maker, const struct fxl_decoded *record) {
    const struct fxl_byte_run *run = any_run(maker, record);
    if (run) {
        size_t at = place_of(maker, run->place.word);
        uint64_t flag = fxt_field_get(word_at(maker, at), run->field) - run->length;
        uint64_t words = fxt_words_for(run->length);
        set_field(maker, at, run->field,
                  flag + ONE_OF(maker, words, words, words, words * WORD, run->length + 1,
                                run->length - 1, run->length + WORD, 0, 31, 32, 4095, 4096));
    }
}

static void bad_byte(struct maker *maker, const struct fxl_decoded *record) {
    const struct fxl_byte_run *run = any_run(maker, record);
    if (run && run->length) {
        size_t length = (size_t)run->length;
        size_t at = one_in(maker, 2) ? length - 1 : below(maker, (length + WORD - 1) / WORD * WORD);
        maker->bytes.data[place_of(maker, run->first_word) + at] =
            (uint8_t)ONE_OF(maker, 0, 0, 1, 0x80, 0xc3, 0xe2, 0xff);
    }
}

static void wrong_field(struct maker *maker, const struct fxl_decoded *record) {
    size_t at = any_header(maker, record);
    uint64_t word = word_at(maker, at);
    const struct fxtlint_field *field =
        fxl_layouts[at == maker->last ? record->layout : fxl_argument_layout(word)].fields;
    while (field[1].label && !one_in(maker, 4)) {
        field++;
    }
    uint64_t one = UINT64_C(1) << field->low;
    uint64_t above = UINT64_C(2) << field->high;
    set_word(maker, at,
             ONE_OF(maker, word & ~(above - one), word | (above - one), word + one, word - one,
                    word ^ above, word ^ above << 1));
}

static void flipped_bits(struct maker *maker, const struct fxl_decoded *record) {
    size_t at = one_in(maker, 2) ? any_header(maker, record)
                                 : place_of(maker, below(maker, (size_t)record->frame.words));
    uint64_t bits = ONE_OF(maker, 1, 1, 1, 3, 5, 0xd);
    set_word(maker, at, word_at(maker, at) ^ bits << (one_in(maker, 4) ? 63 : below(maker, 64)));
}

static void wrong_number(struct maker *maker, const struct fxl_decoded *record) {
    uint64_t word = one_in(maker, 2) ? record->frame.words > 1 : record->frame.words - 1;
    set_word(maker, place_of(maker, word),
             around(maker, ONE_OF(maker, 1, 1, maker->time, UINT64_C(1) << 63)));
}

static void extra_words(struct maker *maker, const struct fxl_decoded *record) {
    size_t header = any_header(maker, record);
    uint64_t size = fxt_field_get(word_at(maker, header), FXT_F_RECORD_SIZE);
    size_t end = header + (size_t)size * WORD;
    uint64_t count = ONE_OF(maker, 1, 1, 1, 1, 2, 2, 3, 8, 9, size * (WORD - 1));
    uint64_t word = ONE_OF(maker, 0, 0, 0, 2, 3, 0x10010, 0x6867666564636261);
    for (uint64_t i = 0; i < count && end <= maker->bytes.length; i++) {
        insert_word(maker, end, word);
        add_to_size(maker, maker->last, 1);
        add_to_size(maker, header, header != maker->last);
    }
}

static void more_arguments(struct maker *maker, const struct fxl_decoded *record) {
    bool has_data =
        record->layout == LAYOUT_EVENT && fxt_event_has_data_word(record->record.as.event.type);
    maker->bytes.length -= has_data ? WORD : 0;
    for (uint64_t left = around(maker, ONE_OF(maker, 16, 16, 32)); left > 0; left--) {
        put_argument(maker, draw_argument(maker));
    }
    put_zeros(maker, WORD * (has_data + (one_in(maker, 3) ? below(maker, 3) : 0)));
    set_size(maker, maker->last, words_since(maker, maker->last));
}

static void data_word_first(struct maker *maker, const struct fxl_decoded *record) {
    size_t last = maker->bytes.length - WORD;
    size_t first =
        record->record.argument_count ? place_of(maker, record->argument_places[0].word) : last;
    if (one_in(maker, 3)) {
        uint64_t header = word_at(maker, first);
        set_word(maker, first, word_at(maker, last));
        set_word(maker, last, header);
    } else {
        insert_word(maker, first, word_at(maker, last));
        maker->bytes.length -= WORD;
    }
}

static void true_in_the_name(struct maker *maker, const struct fxl_decoded *record) {
    size_t at = any_header(maker, record);
    set_word(maker, at, word_at(maker, at) + fxt_field_put(FXT_F_ARG_NAME, ONE_OF(maker, 1, 1, 2)));
}

static void id_and_length_swapped(struct maker *maker, const struct fxl_decoded *record) {
    uint64_t length = fxt_field_get(record->frame.header, FXT_F_PROVIDER_NAME_LENGTH);
    set_field(maker, maker->last, FXT_F_PROVIDER_ID, length + ONE_OF(maker, 0, 0, 0, 256));
    set_field(maker, maker->last, FXT_F_PROVIDER_NAME_LENGTH, ONE_OF(maker, 0, 1, 9, 255));
}

static void blob_length_too_low(struct maker *maker, const struct fxl_decoded *record) {
    uint64_t length = record->frame.header & fxl_field_mask(FXT_F_BLOB_LENGTH);
    set_word(maker, maker->last, (record->frame.header ^ length) | length >> 8);
}

static void event_as_section(struct maker *maker, const struct fxl_decoded *record) {
    (void)record;
    set_field(maker, maker->last, FXT_F_METADATA_TYPE, FXT_METADATA_PROVIDER_SECTION);
}

static void thread_wrapped(struct maker *maker, const struct fxl_decoded *record) {
    (void)record;
    set_field(maker, maker->last, FXT_F_EVENT_THREAD, 0);
}

static void no_mistake(struct maker *maker, const struct fxl_decoded *record) {
    (void)maker, (void)record;
}

static const struct mistake {
    mistake_fn *make;
    enum fxt_kind usual_kind; /* unknown for none */
} mistakes[] = {
    {wrong_size, FXT_KIND_UNKNOWN},         {wrong_size, FXT_KIND_EVENT},
    {short_record, FXT_KIND_UNKNOWN},       {wrong_length, FXT_KIND_UNKNOWN},
    {wrong_length, FXT_KIND_PROVIDER_INFO}, {wrong_length, FXT_KIND_UNKNOWN},
    {bad_byte, FXT_KIND_UNKNOWN},           {wrong_field, FXT_KIND_UNKNOWN},
    {wrong_field, FXT_KIND_UNKNOWN},        {flipped_bits, FXT_KIND_UNKNOWN},
    {wrong_number, FXT_KIND_UNKNOWN},       {extra_words, FXT_KIND_UNKNOWN},
    {more_arguments, FXT_KIND_EVENT},       {data_word_first, FXT_KIND_EVENT},
    {true_in_the_name, FXT_KIND_EVENT},     {id_and_length_swapped, FXT_KIND_PROVIDER_INFO},
    {blob_length_too_low, FXT_KIND_BLOB},   {event_as_section, FXT_KIND_PROVIDER_EVENT},
    {thread_wrapped, FXT_KIND_EVENT},       {no_mistake, FXT_KIND_UNKNOWN},
};

/* Gives the record what the mistake is usually made in. */
static void suit(struct maker *maker, struct fxt_record *record, mistake_fn *mistake) {
    static char euros[3 * 40];
    for (size_t i = 0; i < sizeof euros; i++) {
        euros[i] = "\xe2\x82\xac"[i % 3];
    }
    if (record->kind == FXT_KIND_EVENT && record->argument_count == 0 && !one_in(maker, 4)) {
        maker->arguments[record->argument_count++] = draw_argument(maker);
    }
    if (mistake == data_word_first && record->kind == FXT_KIND_EVENT && !one_in(maker, 4)) {
        record->as.event.type = FXT_EVENT_COUNTER;
        record->as.event.id = one_in(maker, 2) ? any_number(maker, 20) : ONE_OF(maker, 0x10, 0x23);
    } else if (mistake == true_in_the_name && record->argument_count && !one_in(maker, 4)) {
        maker->arguments[0].type = FXT_ARG_BOOL;
        maker->arguments[0].as.bool_value = one_in(maker, 4);
    } else if (mistake == bad_byte && record->name.length && one_in(maker, 4)) {
        record->name.text = one_in(maker, 2) ? letters() : euros;
        record->name.length = 3 * (7 + below(maker, 30));
    } else if (mistake == wrong_length && record->name.length && one_in(maker, 6)) {
        /* About the most that a field of 8 bits holds. */
        record->name.text = letters();
        record->name.length = 220 + below(maker, 36);
    }
}

void put_mistaken_record(struct maker *maker) {
    static struct fxl_decoded decoded;
    const struct mistake *mistake = &mistakes[below(maker, COUNT_OF(mistakes))];
    struct fxt_record record = draw_kind(
        maker, mistake->usual_kind && !one_in(maker, 6) ? mistake->usual_kind : any_kind(maker));
    suit(maker, &record, mistake->make);
    put_record(maker, record);
    size_t words = words_since(maker, maker->last);
    fxl_decode(&decoded, (struct fxl_frame){maker->bytes.data + maker->last, words,
                                            word_at(maker, maker->last), words, maker->big_endian});
    mistake->make(maker, &decoded);
    if (one_in(maker, 5) && words_since(maker, maker->last) >= words) {
        (one_in(maker, 2) ? flipped_bits : bad_byte)(maker, &decoded);
    }
}
