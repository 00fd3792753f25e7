/* Checks a transcript of FIFO packets. */
#include <inttypes.h>

#include "core/map.h"
#include "core/words.h"
#include "provider/transcript.h"
#include "readers/reader.h"

#define AT(member) offsetof(struct fxl_entry, member)

struct transcript {
    struct fxl_check *check;
    bool big_endian;
    struct fxl_budget budget;
    struct fxl_map providers;
    uint64_t offset; /* of what is being gathered */
    uint8_t gathered[sizeof(struct fxl_entry)];
    size_t have;
};

static bool recognises(struct fxl_input *input) {
    const uint8_t *bytes = NULL;
    size_t length = fxl_input_peek(input, FXT_WORD_BYTES, &bytes);
    return fxl_starts_transcript(bytes, length);
}

static struct fxl_entry decode_entry(const uint8_t *bytes, bool big) {
    struct fxl_entry entry = {
        .kind = (uint16_t)fxl_load_bytes(bytes + AT(kind), 2, big),
        .length = (uint16_t)fxl_load_bytes(bytes + AT(length), 2, big),
        .provider = (uint32_t)fxl_load_bytes(bytes + AT(provider), 4, big),
        .packet = {(uint16_t)fxl_load_bytes(bytes + AT(packet.request), 2, big),
                   (uint16_t)fxl_load_bytes(bytes + AT(packet.data16), 2, big),
                   (uint32_t)fxl_load_bytes(bytes + AT(packet.data32), 4, big),
                   fxl_load(bytes + AT(packet.data64), big)},
    };
    /* A name has no byte order. */
    if (entry.kind == FXL_ENTRY_FROM_PROVIDER && entry.packet.request == FXL_PACKET_ALERT) {
        memcpy((uint8_t *)&entry + AT(packet.data16), bytes + AT(packet.data16),
               FXL_MAX_ALERT_BYTES);
    }
    return entry;
}

static void check_head(struct transcript *transcript) {
    transcript->big_endian = fxl_load(transcript->gathered, true) == FXL_TRANSCRIPT_MAGIC;
    uint64_t version = fxl_load(transcript->gathered + FXT_WORD_BYTES, transcript->big_endian);
    if (version != FXL_TRANSCRIPT_VERSION) {
        fxl_text_add(&transcript->check->failure,
                     "this transcript has version %" PRIu64 ", and only version %d is read",
                     version, FXL_TRANSCRIPT_VERSION);
    }
}

static void check_entry(struct transcript *transcript) {
    struct fxl_check *check = transcript->check;
    struct fxl_entry entry = decode_entry(transcript->gathered, transcript->big_endian);
    /* An entry of no known kind changes no state, and noise must not fill the table. */
    bool is_known = entry.kind >= FXL_ENTRY_FROM_PROVIDER && entry.kind <= FXL_ENTRY_HEADER;
    struct fxl_fifo_state *state =
        fxl_map_at(&transcript->providers, is_known ? entry.provider : 0, 0);
    if (state == NULL) {
        fxl_text_no_memory(&check->failure, &transcript->budget,
                           "the providers need more than the table memory limit");
        return;
    }
    check->records++;
    struct fxl_fifo_fault fault;
    struct fxl_draft *draft =
        fxl_fifo_check(state, &entry, &fault)
            ? NULL
            : fxl_report_begin(&check->reporter, fault.rule, transcript->offset,
                               transcript->offset + fault.offset);
    if (draft != NULL) {
        fxl_text_add(&draft->message, "provider %" PRIu32 ": %s", entry.provider, fault.message);
        fxl_report_send(&check->reporter);
    }
}

static size_t part_size(const struct transcript *transcript) {
    return transcript->offset == 0 ? sizeof(struct fxl_transcript_head) : sizeof(struct fxl_entry);
}

static bool goes_on(const struct fxl_check *check) {
    return check->failure.length == 0 && !check->reporter.stopped;
}

static void take(struct transcript *transcript, const uint8_t *bytes, size_t length) {
    for (size_t at = 0; at < length && goes_on(transcript->check);) {
        size_t missing = part_size(transcript) - transcript->have;
        size_t taken = missing < length - at ? missing : length - at;
        memcpy(transcript->gathered + transcript->have, bytes + at, taken);
        transcript->have += taken;
        at += taken;
        if (taken == missing) {
            (transcript->offset == 0 ? check_head : check_entry)(transcript);
            transcript->offset += transcript->have;
            transcript->have = 0;
        }
    }
}

static void check_ending(const struct transcript *transcript, enum fxl_input_status ending) {
    struct fxl_check *check = transcript->check;
    const char *problem = fxl_input_problem(check->input);
    if (ending == FXL_INPUT_FAILED) {
        fxl_text_add(&check->failure, "%s", problem);
        return;
    }
    if (ending == FXL_INPUT_END && transcript->have == 0) {
        return;
    }
    struct fxl_draft *draft = fxl_report_begin(
        &check->reporter, ending == FXL_INPUT_CORRUPT ? FIFO_CORRUPT_COMPRESSION : FIFO_TRUNCATED,
        transcript->offset, transcript->offset);
    if (draft == NULL) {
        return;
    }
    if (ending == FXL_INPUT_END) {
        fxl_text_add(&draft->message, "the transcript ends after %zu of the %zu bytes of %s",
                     transcript->have, part_size(transcript),
                     transcript->offset == 0 ? "its head" : "an entry");
    } else {
        fxl_text_add(&draft->message, "%s", problem);
    }
    fxl_report_send(&check->reporter);
}

static void check_transcript(struct fxl_check *check) {
    uint64_t memory = check->options.table_memory;
    struct transcript transcript = {
        .check = check,
        .budget.limit = memory != 0 ? memory : FXL_DEFAULT_TABLE_MEMORY,
        .providers = FXL_MAP_OF(struct fxl_fifo_state, &transcript.budget),
    };
    while (goes_on(check)) {
        const uint8_t *bytes = NULL;
        size_t length = 0;
        enum fxl_input_status status = fxl_input_read(check->input, &bytes, &length);
        if (status != FXL_INPUT_MORE) {
            check_ending(&transcript, status);
            break;
        }
        take(&transcript, bytes, length);
        check->on_progress(check->context, 1, fxl_input_position(check->input),
                           fxl_input_size(check->input));
    }
    fxl_map_free(&transcript.providers);
}

const struct fxl_reader fxl_fifo_reader = {
    .name = "fifo",
    .counted = "record",
    .rules = fxl_fifo_rules,
    .rule_count = FIFO_RULE_COUNT,
    .recognises = recognises,
    .check = check_transcript,
};
