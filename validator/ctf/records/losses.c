#include "ctf/records/losses.h"

/* A source, as it was last seen. */
struct ctf_progress {
    uint64_t packet;
    bool is_cut;
    struct ctf_loss loss;
};

/* The counters of the furthest packet that any source of a stream has reached. */
struct front {
    bool is_known;
    uint64_t next_number;
    uint64_t discarded;
};

bool ctf_losses_start(struct ctf_losses *losses, struct ctf_merge *merge) {
    ctf_losses_free(losses);
    *losses = (struct ctf_losses){
        .merge = merge,
        .sources = fxl_arena_take(&merge->arena, merge->source_count, sizeof *losses->sources),
        .streams = FXL_MAP_OF(struct front, &merge->report->budget)};
    return losses->sources || ctf_fail_memory(merge->report, "");
}

void ctf_losses_free(struct ctf_losses *losses) {
    fxl_map_free(&losses->streams);
}

/* NULL if the packets do not say which stream they are of, and without memory. */
static struct front *front_of(struct ctf_losses *losses, const struct ctf_source *source) {
    const struct ctf_packet *packet = source->stream.packet;
    const struct ctf_roles *roles = &packet->roles;
    if (!ctf_has_role(roles, CTF_ROLE_STREAM_INSTANCE) ||
        !ctf_has_role(roles, CTF_ROLE_PACKET_NUMBER)) {
        return NULL;
    }
    return ctf_map_at(losses->merge->report, &losses->streams,
                      (uint64_t)source->owner->recording << 32 ^ packet->class->id,
                      roles->of[CTF_ROLE_STREAM_INSTANCE].value);
}

/* How far a counter that wraps is past `from`. Negative if it is behind. */
static int64_t lead(const struct ctf_packet *packet, enum ctf_role role, uint64_t from) {
    if (!ctf_has_role(&packet->roles, role)) {
        return 0;
    }
    unsigned bits = packet->roles.of[role].bits;
    uint64_t difference = (packet->roles.of[role].value - from) & UINT64_MAX >> (64 - bits);
    return (int64_t)ctf_extend_sign(difference, bits);
}

static uint64_t at_most(uint64_t count, int64_t limit) {
    uint64_t most = limit > 0 ? (uint64_t)limit : 0;
    return count < most ? count : most;
}

/* Moves the front up to the packet, and returns the part of the loss that lies beyond the front. */
static struct ctf_loss advance(struct front *front, const struct ctf_packet *packet,
                               struct ctf_loss loss) {
    if (front->is_known) {
        int64_t skipped = lead(packet, CTF_ROLE_PACKET_NUMBER, front->next_number);
        if (skipped < 0) {
            return (struct ctf_loss){0};
        }
        loss.packets = at_most(loss.packets, skipped);
        loss.events = at_most(loss.events, lead(packet, CTF_ROLE_DISCARDED, front->discarded));
    }
    *front = (struct front){true, packet->roles.of[CTF_ROLE_PACKET_NUMBER].value + 1,
                            packet->roles.of[CTF_ROLE_DISCARDED].value};
    return loss;
}

/* Whether packets are missing before the source's first, as between two distant snapshots. */
static bool starts_past(const struct ctf_source *source, const struct front *front) {
    struct ctf_packet first;
    return front->is_known &&
           ctf_first_packet(source->stream.decoder, source->files->files, &first) &&
           lead(&first, CTF_ROLE_PACKET_NUMBER, front->next_number) > 0;
}

bool ctf_losses_follow(struct ctf_losses *losses, const struct ctf_source *source,
                       uint64_t errors) {
    const struct ctf_stream *stream = &source->stream;
    struct ctf_progress *seen = &losses->sources[source->number];
    if (!stream->packet || (source->is_open && seen->packet == ctf_packet_key(stream))) {
        return false;
    }
    /* A cut is reported at the start of its packet, but the lost events are at the end. */
    bool has_gap = seen->is_cut || errors > (source->is_open && stream->packet->is_cut);
    struct ctf_loss loss = {stream->discarded - seen->loss.events,
                            stream->lost_packets - seen->loss.packets};
    struct front *front = front_of(losses, source);
    has_gap |= loss.events > 0 || loss.packets > 0;
    if (front) {
        has_gap |= seen->packet == 0 && starts_past(source, front);
        loss = advance(front, stream->packet, loss);
    }
    losses->distinct.events += loss.events;
    losses->distinct.packets += loss.packets;
    *seen = (struct ctf_progress){
        ctf_packet_key(stream), stream->packet->is_cut, {stream->discarded, stream->lost_packets}};
    return has_gap;
}

struct ctf_loss ctf_losses_total(struct ctf_losses *losses) {
    const struct ctf_merge *merge = losses->merge;
    struct ctf_loss all = {0};
    for (size_t i = 0; i < merge->source_count; i++) {
        ctf_losses_follow(losses, &merge->sources[i], 0);
        all.events += merge->sources[i].stream.discarded;
        all.packets += merge->sources[i].stream.lost_packets;
    }
    return merge->duplicates > 0 ? losses->distinct : all;
}
