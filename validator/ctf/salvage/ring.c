/* A ring has packets of one size, whose numbers go on from the last in the file to the first. */
#include "ctf/salvage/ring.h"

#include <inttypes.h>

#include "ctf/stream_parts.h"

struct ring {
    struct ctf_decoder *decoder;
    struct ctf_file file;
    const struct ctf_packet *first;
    uint64_t count;
};

static uint64_t value_of(const struct ctf_packet *packet, enum ctf_role role) {
    return ctf_role_value(&packet->roles, role, 0);
}

/* Whether the packet at this place was written before the first, in the round before. */
static bool is_older(struct ring *ring, uint64_t place) {
    const struct ctf_packet *first = ring->first;
    struct ctf_packet packet;
    ring->file.start = place * first->bytes;
    if (!ctf_first_packet(ring->decoder, &ring->file, &packet) || packet.class != first->class) {
        return false;
    }
    uint64_t mask = UINT64_MAX >> (64 - first->roles.of[CTF_ROLE_PACKET_NUMBER].bits);
    uint64_t behind =
        value_of(first, CTF_ROLE_PACKET_NUMBER) - value_of(&packet, CTF_ROLE_PACKET_NUMBER);
    bool is_later = ctf_has_role(&first->roles, CTF_ROLE_BEGIN_TIME) &&
                    first->roles.of[CTF_ROLE_BEGIN_TIME].bits == 64 &&
                    value_of(&packet, CTF_ROLE_BEGIN_TIME) > value_of(first, CTF_ROLE_BEGIN_TIME);
    return ring->count <= mask / 2 && (behind & mask) == ring->count - place && !is_later &&
           value_of(&packet, CTF_ROLE_STREAM_INSTANCE) == value_of(first, CTF_ROLE_STREAM_INSTANCE);
}

uint64_t ctf_find_wrap(struct ctf_decoder *decoder, const struct ctf_file *file,
                       const struct ctf_packet *first) {
    if (!ctf_has_role(&first->roles, CTF_ROLE_PACKET_NUMBER) ||
        !ctf_has_role(&first->roles, CTF_ROLE_PACKET_BITS) || first->bytes == 0) {
        return 0;
    }
    struct ring ring = {decoder, *file, first, file->size / first->bytes};
    if (ring.count < 2 || !is_older(&ring, ring.count - 1)) {
        return 0;
    }
    uint64_t oldest = ring.count - 1;
    while (oldest > 1 && is_older(&ring, oldest - 1)) {
        oldest--;
    }
    uint64_t offset = oldest * first->bytes;
    ctf_report(decoder->report, CTF_RULE_WRAPPED_RING,
               (struct ctf_place){.file = file->path, .record = offset, .offset = offset},
               "the file is a ring of %" PRIu64 " packets that has wrapped; it is read from its "
               "oldest packet, which is here",
               ring.count);
    return offset;
}
