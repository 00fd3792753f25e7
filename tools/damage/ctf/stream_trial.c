#include "damage/ctf/stream_trial.h"

#include <inttypes.h>
#include <stdlib.h>

#include "ctf/metadata.h"
#include "ctf/stream.h"
#include "damage/foreign.h"
#include "damage/harm.h"
#include "support/trace.h"

enum own_harm {
    BANNER,
    UNDECLARED,
    ONE_BYTE_LOST,
    OWN_HARMS
};

static const enum harm shared_harms[STREAM_HARMS - OWN_HARMS] = {
    HARM_BYTES_LOST, HARM_BYTES_ADDED, HARM_TEXT,    HARM_BIT,    HARM_NO_START,
    HARM_ZEROED,     HARM_NOISE,       HARM_PROGRAM, HARM_REMOVED};

const char *stream_harm_name(size_t harm) {
    static const char *const own[OWN_HARMS] = {"banner", "undeclared", "byte-lost"};
    return harm < OWN_HARMS ? own[harm] : harms[shared_harms[harm - OWN_HARMS]].name;
}

void stream_strike(struct damaged *damaged, const struct written_stream *stream, size_t harm,
                   uint64_t seed) {
    const struct source *source = &stream->source;
    damaged_start(damaged, source);
    if (harm == BANNER) {
        size_t length = 1 + random_below(&seed, 200);
        damaged_insert(damaged, 0, foreign_bytes(FOREIGN_TEXT, length, seed), length);
    } else if (harm == UNDECLARED) {
        size_t before = random_below(&seed, source->count);
        struct fxt_text_buffer event = undeclared_event(stream, before, seed);
        damaged_insert(damaged, source->starts[before], event.data, event.length);
    } else if (harm == ONE_BYTE_LOST) {
        damaged_remove(damaged, random_below(&seed, damaged->length), 1);
    } else {
        strike(damaged, draw_blow(shared_harms[harm - OWN_HARMS], damaged->length, &seed), NULL,
               &(struct limits){0});
    }
}

struct comparison {
    const struct damaged *damaged;
    const struct written_stream *stream;
    struct fxt_text_buffer input;
    FILE *log;
    bool *is_read;
    bool has_true_event;
    uint64_t first_shift;
    struct stream_result result;
};

static bool log_finding(void *log, const struct fxtlint_finding *finding) {
    fprintf(log, "byte %" PRIu64 ": %s: %s\n", finding->record, finding->rule->id,
            finding->message);
    return true;
}

/* The event that was written at this byte of the input, or the count of events. */
static size_t written_at(const struct comparison *self, size_t at) {
    const struct source *source = &self->stream->source;
    size_t start = 0;
    const struct piece *piece = damaged_piece_at(self->damaged, at, &start);
    return piece->origin == ORIGIN_FOREIGN
               ? source->count
               : source_record_at(source, damaged_source_offset(self->damaged, piece) + at - start);
}

static bool is_same(const struct comparison *self, size_t index, const struct ctf_event *event,
                    size_t start, size_t end) {
    const struct written_stream *stream = self->stream;
    if (index == stream->source.count) {
        return false;
    }
    struct fxt_bytes written = source_record(&stream->source, index);
    size_t padding = stream->layout->is_aligned ? (0 - stream->source.starts[index]) % 8 : 0;
    size_t length = written.length - padding;
    unsigned bits = stream->layout->time_bits;
    return length <= end - start &&
           memcmp(self->input.data + end - length, written.data + padding, length) == 0 &&
           event->class->id == stream->events[index].id &&
           (bits == 0 || (event->time - stream->events[index].time) << (64 - bits) == 0);
}

static void compare_event(struct comparison *self, const struct ctf_stream *reader) {
    const struct ctf_event *event = &reader->event;
    size_t start = (size_t)(reader->packet->offset + event->at / 8);
    size_t end = (size_t)(reader->packet->offset + (reader->walk.cursor.at + 7) / 8);
    size_t index = written_at(self, end - 1);
    index = is_same(self, index, event, start, end) ? index : written_at(self, start);
    if (!is_same(self, index, event, start, end)) {
        self->result.invented++;
        if (self->log) {
            fprintf(self->log, "invented: bytes %zu-%zu, id %" PRIu64 ", time %" PRIu64 "\n", start,
                    end - 1, event->class->id, event->time);
        }
        return;
    }
    uint64_t shift = reader->time_before_restart + event->time - self->stream->events[index].time;
    self->first_shift = self->has_true_event ? self->first_shift : shift;
    self->has_true_event = true;
    self->result.is_shifted = shift != self->first_shift;
    self->is_read[index] = true;
}

static void read_input(struct comparison *self) {
    struct ctf_report report;
    ctf_report_start(&report, self->log ? log_finding : NULL, self->log);
    struct ctf_schema schema = {.arena.budget = &report.budget};
    struct ctf_decoder decoder;
    const struct fxt_text_buffer *metadata = &self->stream->metadata;
    if (!ctf_read_metadata(&schema, "metadata", metadata->data, metadata->length, &report) ||
        !ctf_decoder_start(&decoder, &schema, &report)) {
        abort();
    }
    const struct ctf_file file = {
        .path = "stream", .size = self->input.length, .bytes = self->input.data};
    struct ctf_stream reader;
    bool is_open = ctf_stream_open(&reader, &decoder, &file, 1);
    while (is_open && ctf_stream_next(&reader)) {
        compare_event(self, &reader);
    }
    ctf_stream_close(&reader);
    fxl_arena_free(&schema.arena);
    self->result.has_error = ctf_error_count(&report) > 0;
    self->result.has_stopped = ctf_given_up(&report);
}

static void count_lost(struct comparison *self) {
    const struct source *source = &self->stream->source;
    size_t at = 0;
    for (size_t i = 0; i < self->damaged->count; at += self->damaged->pieces[i++].length) {
        const struct piece *piece = &self->damaged->pieces[i];
        if (piece->origin == ORIGIN_FOREIGN) {
            continue;
        }
        size_t from = damaged_source_offset(self->damaged, piece);
        for (size_t k = source_record_at(source, from);
             k < source->count && source->starts[k + 1] <= from + piece->length; k++) {
            bool is_lost = source->starts[k] >= from && !self->is_read[k];
            self->result.lost += is_lost;
            if (is_lost && self->log) {
                fprintf(self->log, "lost: bytes %zu-%zu, id %" PRIu64 ", time %" PRIu64 "\n",
                        at + source->starts[k] - from, at + source->starts[k + 1] - from - 1,
                        self->stream->events[k].id, self->stream->events[k].time);
            }
        }
    }
}

struct stream_result stream_judge(const struct damaged *damaged,
                                  const struct written_stream *stream, FILE *log) {
    struct comparison comparison = {.damaged = damaged,
                                    .stream = stream,
                                    .log = log,
                                    .is_read = resize(NULL, stream->source.count)};
    memset(comparison.is_read, 0, stream->source.count);
    damaged_render(damaged, &comparison.input);
    read_input(&comparison);
    count_lost(&comparison);
    free(comparison.input.data);
    free(comparison.is_read);
    return comparison.result;
}
