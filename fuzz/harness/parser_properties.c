#include "harness/linting.h"

#include "core/words.h"
#include "format/encoder.h"

/* An error-free trace, as it is written again in the other byte order. */
struct swap {
    struct fxt_text_buffer swapped;
    struct fxt_text_buffer scratch;
    bool incomplete;
};

static bool ignore_record(void *context, const struct fxt_record *record) {
    (void)context;
    (void)record;
    return true;
}

static struct lint_setup choose_setup(struct choices *choices) {
    struct lint_setup setup = {.no_accept_path = true};
    setup.notes = choose_one_in(choices, 2);
    setup.no_timeline = choose_one_in(choices, 8);
    setup.decline = choose_one_in(choices, 8);
    setup.max_per_rule = choose_one_in(choices, 4) ? 1 + choose_below(choices, 3) : 0;
    setup.table_memory = choose_memory(choices);
    setup.timeline_memory = choose_memory(choices);
    setup.ending = choose_ending(choices);
    setup.on_record = choose_one_in(choices, 2) ? ignore_record : NULL;
    setup.prelude = choose_one_in(choices, 4) ? (size_t)1 << choose_below(choices, 10) : 0;
    setup.stop_after =
        setup.on_record && choose_one_in(choices, 8) ? 1 + choose_below(choices, 64) : 0;
    return setup;
}

static void check_pieces_and_accept_path(struct fxt_bytes input, struct lint_setup setup,
                                         const struct lint_result *reference,
                                         struct choices *choices) {
    setup.no_accept_path = false;
    setup.pieces = choices;
    struct lint_result both = lint(input, &setup);
    /* Only a failure is worth a third run, to tell which of the two is to blame. */
    if (!same_bytes(bytes_of(&reference->transcript), bytes_of(&both.transcript))) {
        setup.pieces = NULL;
        struct lint_result whole = lint(input, &setup);
        require_same_lines(bytes_of(&reference->transcript), bytes_of(&whole.transcript),
                           "findings and records do not depend on the accept path");
        require_same_lines(bytes_of(&whole.transcript), bytes_of(&both.transcript),
                           "findings and records do not depend on chunking");
    }
    lint_result_free(&both);
}

static void check_prelude(struct fxt_bytes input, struct lint_setup setup,
                          const struct lint_result *reference) {
    struct lint_setup plain = setup;
    plain.prelude = 0;
    struct lint_result without = lint(input, &plain);
    /* Hints may differ: the timeline takes more care over them if the prelude holds all. */
    if (!same_bytes(bytes_of(&reference->transcript), bytes_of(&without.transcript))) {
        setup.no_hints = plain.no_hints = true;
        struct lint_result with = lint(input, &setup);
        lint_result_free(&without);
        without = lint(input, &plain);
        require_same_lines(bytes_of(&with.transcript), bytes_of(&without.transcript),
                           "findings do not depend on the timeline's prelude");
        lint_result_free(&with);
    }
    lint_result_free(&without);
}

static void check_counts(struct fxt_bytes input, struct lint_setup setup,
                         const struct lint_result *reference) {
    setup.notes = !setup.notes;
    setup.max_per_rule = !setup.max_per_rule;
    setup.on_record = setup.on_record ? NULL : ignore_record;
    setup.no_accept_path = false;
    struct lint_result other = lint(input, &setup);
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (fxl_rules[i].severity != FXTLINT_NOTE && reference->counts[i] != other.counts[i]) {
            property_failed("notes, the cap and on_record change no count", fxl_rules[i].id);
        }
    }
    lint_result_free(&other);
}

/* `extra` holds words as they are in the file, so it is pointed at the record's swapped words. */
static void swap_extra(struct fxt_bytes *extra, const struct fxt_record *record,
                       const struct swap *swap) {
    if (extra->length) {
        extra->data = swap->scratch.data + (extra->data - record->source.bytes.data);
    }
}

static void encode(const struct fxt_record *record, struct fxt_text_buffer *buffer,
                   bool big_endian) {
    struct fxl_misfit misfit;
    struct fxl_sink sink = {buffer_add, buffer, big_endian};
    REQUIRE(fxl_encode(record, &sink, &misfit) == FXL_ENCODED, "a sound record can be encoded");
}

static bool swap_record(void *context, const struct fxt_record *record) {
    struct swap *swap = context;
    const struct fxt_source *source = &record->source;
    if (source->bytes.length < source->size) {
        swap->incomplete = true;
        return true;
    }
    swap->scratch.length = 0;
    encode(record, &swap->scratch, source->big_endian);
    require_same_bytes(source->bytes, bytes_of(&swap->scratch),
                       "a sound record encodes to the bytes that it was decoded from");
    for (size_t at = 0; at < swap->scratch.length; at += FXT_WORD_BYTES) {
        fxl_store(swap->scratch.data + at, fxl_load(swap->scratch.data + at, false), true);
    }
    struct fxt_argument arguments[FXT_MAX_ARGUMENTS];
    struct fxt_record swapped = *record;
    swapped.arguments = arguments;
    swap_extra(&swapped.extra, record, swap);
    for (size_t i = 0; i < record->argument_count; i++) {
        arguments[i] = record->arguments[i];
        swap_extra(&arguments[i].extra, record, swap);
    }
    encode(&swapped, &swap->swapped, !source->big_endian);
    return true;
}

static void check_byte_order(struct fxt_bytes input, const struct lint_result *reference) {
    struct swap swap = {0};
    /* Unexplained words may hide records, which excuse timeline faults. Swapping them as plain
     * words garbles the text of such records, which may then read as damage. */
    bool opaque = reference->counts[RULE_TRAILING_WORDS] ||
                  reference->counts[RULE_UNASSIGNED_TYPE] || has_long_padding(input);
    struct lint_setup setup = {.notes = true, .no_timeline = opaque};
    setup.on_record = swap_record;
    setup.context = &swap;
    struct lint_result original = lint(input, &setup);
    if (!swap.incomplete) {
        REQUIRE(swap.swapped.length == input.length, "an error-free trace is all records");
        setup.on_record = NULL;
        struct lint_result swapped = lint(bytes_of(&swap.swapped), &setup);
        if (!opaque || !swapped.counts[RULE_LOST_FRAMING]) {
            require_same_lines(bytes_of(&original.verdicts), bytes_of(&swapped.verdicts),
                               "findings do not depend on the byte order");
        }
        lint_result_free(&swapped);
    }
    lint_result_free(&original);
    buffer_free(&swap.swapped);
    buffer_free(&swap.scratch);
}

void check_parser(struct fxt_bytes input, struct choices *choices) {
    struct lint_setup setup = choose_setup(choices);
    struct lint_result reference = lint(input, &setup);
    check_pieces_and_accept_path(input, setup, &reference, choices);
    if (setup.prelude && !setup.decline && !setup.timeline_memory) {
        check_prelude(input, setup, &reference);
    }
    if (!setup.table_memory && !setup.stop_after && choose_one_in(choices, 4)) {
        check_counts(input, setup, &reference);
    }
    if (reference.status == FXTLINT_OK && reference.errors == 0) {
        check_byte_order(input, &reference);
    }
    lint_result_free(&reference);
}
