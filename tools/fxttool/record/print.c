#include <inttypes.h>
#include <string.h>

#include "common/emitter.h"
#include "common/escape.h"
#include "fxttool/record/record.h"

void write_provider_stats(FILE *stream, const struct fxtmanager_stats *stats, bool json,
                          size_t position) {
    static const char *const modes[] = {"oneshot", "circular", "streaming"};
    const struct fxtmanager_provider *provider = stats->provider;
    unsigned durable = (unsigned)stats->percentage_durable_buffer_used;
    if (json) {
        struct emitter *object = &(struct emitter){.stream = stream, .follows = position > 0};
        emit_object_line(object, 2);
        emit_number(object, "id", provider->id);
        emit_text(object, "name", provider->name);
        emit_number(object, "pid", provider->pid);
        emit_text(object, "buffering_mode", modes[stats->buffering_mode - FXTMANAGER_ONESHOT]);
        emit_number(object, "records_dropped", stats->records_dropped);
        emit_number(object, "buffer_wrapped_count", stats->buffer_wrapped_count);
        emit_number(object, "non_durable_bytes_written", stats->non_durable_bytes_written);
        emit_number(object, "percentage_durable_buffer_used", durable);
        emit_number(object, "faults", stats->faults);
        emit_end_object(object);
        return;
    }
    write_terminal_text(stream, provider->name, strlen(provider->name));
    fprintf(stream, " (pid %" PRIu64 "): bytes: %" PRIu64 ", records dropped: %" PRIu64,
            provider->pid, stats->non_durable_bytes_written, stats->records_dropped);
    if (stats->buffering_mode != FXTMANAGER_ONESHOT) {
        fprintf(stream, ", wraps: %" PRIu32 ", durable region: %u%% full",
                stats->buffer_wrapped_count, durable);
    }
    if (stats->faults > 0) {
        fprintf(stream, ", faults: %" PRIu32, stats->faults);
    }
    fputc('\n', stream);
}

void complain_of_event(const char *program, const struct fxtmanager_event *event) {
    const struct fxtmanager_provider *provider = event->provider;
    if (provider) {
        complain(program, "%s (pid %" PRIu64 "): %s",
                 provider->name[0] ? provider->name : "a provider", provider->pid, event->text);
    } else {
        complain(program, "%s", event->text);
    }
}
