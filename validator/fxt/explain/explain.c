#include "fxt/explain/explain.h"

#include <inttypes.h>

#include "fxt/explain/describe.h"

static void list_bits(struct fxl_text *text, uint64_t bits) {
    const char *lead = bits & (bits - 1) ? "bits " : "bit ";
    for (int low = 0; low < 64; low++) {
        int high = low;
        if (!(bits >> low & 1)) {
            continue;
        }
        while (high < 63 && (bits >> (high + 1) & 1)) {
            high++;
        }
        fxl_text_add(text, "%s%d", lead, low);
        if (high > low) {
            fxl_text_add(text, "-%d", high);
        }
        lead = ", ";
        low = high;
    }
}

static void explain_reserved(struct fxl_draft *draft, const struct fxl_decoded *decoded,
                             const struct fxl_fault *fault) {
    struct fxl_place place = fault->place;
    place.what = place.argument == FXL_IN_RECORD ? place.what : "header";
    fxl_text_add(&draft->message, "reserved ");
    list_bits(&draft->message, place.bits);
    fxl_text_add(&draft->message, " of ");
    fxl_describe_place(&draft->message, decoded, &place);
    fxl_text_add(&draft->message, " must be 0");
    fxl_text_add(&draft->expected, "0x%016" PRIx64, place.value & ~place.bits);
    fxl_text_add(&draft->found, "0x%016" PRIx64, place.value);
}

static void add_sizes(struct fxl_draft *draft, const char *lead, uint64_t expected,
                      uint64_t found) {
    fxl_text_add(&draft->expected, "a size of %s", lead);
    fxl_text_count(&draft->expected, expected, "word");
    fxl_text_count(&draft->found, found, "word");
}

static void explain_size(struct fxl_draft *draft, const struct fxl_decoded *decoded,
                         const struct fxl_fault *fault) {
    struct fxl_text *message = &draft->message;
    const struct fxl_place *place = &fault->place;
    bool in_argument = place->argument != FXL_IN_RECORD;
    if (in_argument) {
        fxl_describe_argument(message, decoded, place->argument);
    }
    if (fault->rule == RULE_TRAILING_WORDS) {
        fxl_text_add(message, "%s has ", in_argument ? "" : "the record");
        fxl_text_count(message, fault->found - fault->expected, "unexplained word");
        fxl_text_add(message, " after its content");
        add_sizes(draft, "", fault->expected, fault->found);
    } else if (fault->rule == RULE_RECORD_OVERRUN) {
        fxl_text_add(message, "%s%s runs past the end of the record", in_argument ? "" : "the ",
                     in_argument ? "" : place->what);
        add_sizes(draft, "at least ", fault->expected, fault->found);
    } else {
        fxl_text_add(message, " is too small to hold its %s", place->what);
        add_sizes(draft, "", fault->expected, fault->found);
    }
}

static void explain_byte_run(struct fxl_draft *draft, const struct fxl_decoded *decoded,
                             const struct fxl_fault *fault) {
    struct fxl_text *message = &draft->message;
    const struct fxl_byte_run *byte_run = fault->byte_run;
    if (fault->rule == RULE_NONZERO_PADDING) {
        fxl_text_add(message, "the padding after ");
        fxl_describe_place(message, decoded, &byte_run->place);
        fxl_text_add(message, " is not zero");
        fxl_text_count(&draft->expected, FXT_WORD_BYTES - byte_run->length % FXT_WORD_BYTES,
                       "zero byte");
        fxl_text_add(&draft->expected, " after a length of %" PRIu64, byte_run->length);
        for (uint64_t i = byte_run->length % FXT_WORD_BYTES; i < FXT_WORD_BYTES; i++) {
            fxl_text_add(&draft->found, "%s%02x", draft->found.length ? " " : "",
                         (unsigned)(fault->place.value >> i * 8 & 0xff));
        }
        return;
    }
    bool nul = fault->rule == RULE_NUL_IN_STRING;
    fxl_describe_place(message, decoded, &byte_run->place);
    fxl_text_add(message, " %s at byte %" PRIu64 " of its %" PRIu64,
                 nul ? "has a NUL" : "is not valid UTF-8", fault->found, byte_run->length);
    fxl_text_add(&draft->expected, "%s", nul ? "text without NUL" : "UTF-8");
    /* Show the bad byte even in a long string. */
    size_t skipped = fault->found > FXL_QUOTED_BYTES / 2 ? (size_t)fault->found - 8 : 0;
    while (skipped && ((uint8_t)byte_run->string->text[skipped] & 0xc0) == 0x80) {
        skipped--;
    }
    fxl_text_add(&draft->found, "%s", skipped ? "..." : "");
    fxl_text_quote(&draft->found, byte_run->string->text + skipped,
                   byte_run->string->length - skipped);
}

static void explain_undefined(struct fxl_draft *draft, const struct fxl_case *about,
                              const struct fxl_fault *fault) {
    const char *table = fault->rule == RULE_UNDEFINED_STRING   ? "string"
                        : fault->rule == RULE_UNDEFINED_THREAD ? "thread"
                                                               : "module";
    fxl_describe_place(&draft->message, about->decoded, &fault->place);
    fxl_text_add(&draft->message,
                 " refers to %s %" PRIu64 ", which provider %" PRIu32 " has not defined", table,
                 fault->found, about->tables->current->id);
    fxl_text_add(&draft->expected, "an earlier %s record for %" PRIu64, table, fault->found);
    fxl_text_add(&draft->found, "none");
}

static void explain_time(struct fxl_draft *draft, const struct fxl_case *about,
                         const struct fxl_fault *fault) {
    const char *unit = "ticks";
    if (fault->rule == RULE_NEGATIVE_DURATION) {
        fxl_text_add(&draft->message, "the event ends ");
        fxl_text_count(&draft->message, fault->expected - fault->found, "tick");
        fxl_text_add(&draft->message, " before it starts");
        fxl_text_add(&draft->expected, "at least ");
    } else if (fault->rule == RULE_TIME_OVERFLOW) {
        fxl_text_add(&draft->message, "the %s is past 2^63 ns, at %" PRIu64 " ticks per second",
                     fault->place.what, about->tables->current->ticks_per_second);
        fxl_text_add(&draft->expected, "at most ");
    } else {
        fxl_text_add(&draft->message, "the tick rate changes after this provider's timed records");
        unit = "ticks per second";
    }
    fxl_text_add(&draft->expected, "%" PRIu64 " %s", fault->expected, unit);
    fxl_text_add(&draft->found, "%" PRIu64 " %s", fault->found, unit);
}

static void explain_counter(struct fxl_draft *draft, const struct fxt_record *record) {
    fxl_text_add(&draft->message, "the counter has no numeric argument to plot");
    fxl_text_add(&draft->expected, "an int32, uint32, int64, uint64 or double argument");
    for (size_t i = 0; i < record->argument_count; i++) {
        fxl_text_add(&draft->found, "%s%s", i ? ", " : "",
                     fxl_argument_type_name(record->arguments[i].type));
    }
    fxl_text_add(&draft->found, "%s", record->argument_count ? "" : "no arguments");
}

static void explain_provider(struct fxl_draft *draft, const struct fxl_case *about,
                             const struct fxl_fault *fault) {
    const struct fxt_record *record = &about->decoded->record;
    if (fault->rule == RULE_UNDECLARED_PROVIDER) {
        fxl_text_add(&draft->message,
                     "the section is for provider %" PRIu64 ", which is not declared",
                     fault->found);
        fxl_text_add(&draft->expected, "an earlier provider info record for %" PRIu64,
                     fault->found);
        fxl_text_add(&draft->found, "none");
    } else if (fault->rule == RULE_REDECLARED_PROVIDER) {
        fxl_text_add(&draft->message,
                     "provider %" PRIu64 " was declared at byte %" PRIu64
                     "; declaring it again clears its strings, threads and tick rate",
                     fault->found, fault->expected);
    } else {
        fxl_text_add(&draft->message, "provider %" PRIu32 " reports that it dropped records",
                     record->kind == FXT_KIND_EVENT ? about->tables->current->id
                                                    : record->as.provider.id);
        draft->word.field_count = 0;
    }
}

static void explain_value(struct fxl_draft *draft, const struct fxl_decoded *decoded,
                          const struct fxl_fault *fault) {
    struct fxl_text *message = &draft->message;
    switch (fault->rule) {
    case RULE_BAD_MAGIC:
        fxl_text_add(message, "the magic record has the wrong value");
        fxl_text_add(&draft->expected, "0x%016" PRIx64, fault->expected);
        fxl_text_add(&draft->found, "0x%016" PRIx64, fault->found);
        break;
    case RULE_ZERO_TICK_RATE:
        fxl_text_add(message, "the tick rate is 0");
        fxl_text_add(&draft->expected, "at least 1 tick per second");
        fxl_text_add(&draft->found, "0");
        break;
    case RULE_OUTGOING_RUNNING:
        fxl_text_add(message, "the thread that leaves the CPU is said to be still running");
        fxl_text_add(&draft->expected, "state 0, or 2 to 5");
        fxl_text_add(&draft->found, "1 (running)");
        break;
    case RULE_UNASSIGNED_TYPE:
    case RULE_UNASSIGNED_VALUE:
        fxl_text_add(message, "%s %" PRIu64 " is not assigned", fault->place.what, fault->found);
        break;
    case RULE_INDEX_ZERO:
        fxl_text_add(message, "%s index 0 cannot be defined, so readers ignore this record",
                     fault->place.what);
        fxl_text_add(&draft->expected, "an index from 1 to %d",
                     decoded->layout == LAYOUT_STRING ? FXT_MAX_STRING_INDEX
                                                      : FXT_MAX_THREAD_INDEX);
        fxl_text_add(&draft->found, "0");
        break;
    case RULE_LONG_STRING:
        fxl_describe_place(message, decoded, &fault->place);
        fxl_text_add(message, " is longer than the format allows");
        fxl_text_add(&draft->expected, "at most %" PRIu64 " bytes", fault->expected);
        fxl_text_add(&draft->found, "%" PRIu64 " bytes", fault->found);
        break;
    case RULE_ARGUMENT_TYPE:
        fxl_describe_argument(message, decoded, fault->place.argument);
        fxl_text_add(message, " has the wrong type for its name");
        fxl_text_add(&draft->expected, "%s (type %" PRIu64 ")",
                     fxl_argument_type_name((unsigned)fault->expected), fault->expected);
        fxl_text_add(&draft->found, "%s (type %" PRIu64 ")",
                     fxl_argument_type_name((unsigned)fault->found), fault->found);
        break;
    case RULE_TWO_WORD_PROCESS:
        fxl_text_add(message, "the inline process is followed by a thread id");
        fxl_text_add(&draft->expected, "1 word, the process id");
        fxl_text_add(&draft->found, "2 words");
        break;
    default:
        /* A note names a dialect: there is nothing to expect, and no bit is at fault. */
        fxl_text_add(message, "%s", fxl_rules[fault->rule].summary);
        draft->word.field_count = 0;
        break;
    }
}

void fxl_explain(struct fxl_draft *draft, const struct fxl_case *about,
                 const struct fxl_fault *fault) {
    const struct fxl_decoded *decoded = about->decoded;
    fxl_describe_record(&draft->subject, decoded);
    fxl_show_word(draft, fault->place.layout, fault->place.value, fault->place.bits);
    if (fault->place.layout == LAYOUT_NUMBER) {
        draft->fields[0].label = fault->rule == RULE_RECORD_OVERRUN ? "length" : fault->place.what;
    }
    switch (fault->rule) {
    case RULE_RESERVED_BITS:
        explain_reserved(draft, decoded, fault);
        break;
    case RULE_RECORD_OVERRUN:
    case RULE_ARGUMENT_OVERRUN:
    case RULE_TRAILING_WORDS:
        explain_size(draft, decoded, fault);
        break;
    case RULE_NONZERO_PADDING:
    case RULE_INVALID_UTF8:
    case RULE_NUL_IN_STRING:
        explain_byte_run(draft, decoded, fault);
        break;
    case RULE_UNDEFINED_STRING:
    case RULE_UNDEFINED_THREAD:
    case RULE_UNDEFINED_MODULE:
        explain_undefined(draft, about, fault);
        break;
    case RULE_NEGATIVE_DURATION:
    case RULE_TIME_OVERFLOW:
    case RULE_LATE_INITIALIZATION:
        explain_time(draft, about, fault);
        break;
    case RULE_COUNTER_WITHOUT_VALUE:
        explain_counter(draft, &decoded->record);
        break;
    case RULE_UNDECLARED_PROVIDER:
    case RULE_REDECLARED_PROVIDER:
    case RULE_BUFFER_FULL:
        explain_provider(draft, about, fault);
        break;
    default:
        explain_value(draft, decoded, fault);
        break;
    }
}
