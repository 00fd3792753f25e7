/* The fields of a CTF event: as facts about threads, and as arguments. */
#ifndef FXL_CTF_RECORDS_VALUES_H
#define FXL_CTF_RECORDS_VALUES_H

#include "ctf/records/names.h"
#include "ctf/stream.h"
#include "records/flatten.h"

enum {
    CTF_THREAD_NAME_BYTES = 64,
    CTF_MOST_PACKET_VALUES = 256 /* each event repeats them */
};

struct ctf_facts {
    const struct ctf_field *fields[FACT_COUNT]; /* NULL where the event does not tell */
    uint32_t from_payload;                      /* a bit for each */
    uint64_t numbers[FACT_COUNT];
    char texts[FACT_COUNT][CTF_THREAD_NAME_BYTES];
};

/* The context of a stream's packet, decoded once for all of its events. All zeros is empty. */
struct ctf_packet_values {
    uint64_t key; /* of the packet; set it to 0 when the stream is opened again */
    struct ctf_facts facts;
    struct ctf_value *values;
    size_t count;
    size_t capacity;
    uint64_t omitted;
};

/* Does nothing if the stream is still in the same packet. False without memory. */
bool ctf_keep_packet_values(struct ctf_stream *stream, struct ctf_packet_values *packet,
                            struct fxl_arena *arena);

void ctf_gather_facts(struct ctf_stream *stream, const struct ctf_packet_values *packet,
                      const struct ctf_clue *in_payload, struct ctf_facts *facts);

/* Flattens the CPU, the payload and then the other scopes, but for the fields of `carried`, which
 * holds a pid, a tid and a name that the record's thread carries, or NULL for each. */
void ctf_flatten_event(struct ctf_stream *stream, const struct ctf_packet_values *packet,
                       const struct ctf_field *const *carried, struct flattener *flat);

#endif
