/* Random valid CTF traces, with what they mean. It shares no code with the decoder. */
#ifndef TEST_CTF_GENERATOR_H
#define TEST_CTF_GENERATOR_H

#include <stddef.h>
#include <stdint.h>

/* All zeros is empty. A NUL follows the bytes. It aborts without memory. */
struct ctf_bytes {
    uint8_t *data;
    size_t length;
    size_t capacity;
};

void ctf_bytes_add(struct ctf_bytes *bytes, const void *data, size_t length);
__attribute__((format(printf, 2, 3))) void ctf_bytes_print(struct ctf_bytes *bytes,
                                                           const char *format, ...);

struct ctf_generated_event {
    size_t packet;      /* the offset of its packet */
    size_t end;         /* the offset after its last byte */
    size_t meaning_end; /* the length of the meaning up to and with it */
};

struct ctf_generated {
    struct ctf_bytes metadata;
    struct ctf_bytes stream;
    /* A line for each event: its name, its time, and each number and text of its payload. */
    struct ctf_bytes meaning;
    struct ctf_generated_event *events;
};

void ctf_generate(struct ctf_generated *trace, uint64_t seed, size_t event_count);
/* Also draws the types that only CTF 2 has. */
void ctf_generate_ctf2(struct ctf_generated *trace, uint64_t seed, size_t event_count);
void ctf_generated_free(struct ctf_generated *trace);

#endif
