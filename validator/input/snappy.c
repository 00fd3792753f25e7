/* apitrace's container: "at", then raw Snappy blocks, each after its length in 4 bytes. */
#include "input/codec.h"

#ifdef FXL_HAVE_SNAPPY

#include <stdlib.h>
#include <string.h>

#include <snappy-c.h>

enum {
    LENGTH_BYTES = 4,
    MOST_DATA = 1 << 20,
    MOST_BLOCK = 32 + MOST_DATA + MOST_DATA / 6, /* what Snappy makes of that at worst */
    LONGEST_SHORT_LITERAL = 60
};

enum element_kind {
    LITERAL,
    NEAR_COPY,
    COPY,
    FAR_COPY
};

struct chunk {
    size_t stored_bytes;
    size_t data_bytes;
    size_t given;
    bool decoded;
    bool cut;
    bool skipped_magic;
    const char *problem;
    uint8_t stored[LENGTH_BYTES + MOST_BLOCK];
    uint8_t data[MOST_DATA];
};

static void begin_member(void *decoder) {
    memset(decoder, 0, offsetof(struct chunk, stored));
}

static void *create(void) {
    return malloc(sizeof(struct chunk));
}

/* A length of zero ends the file. */
static bool starts_member(const uint8_t *bytes, size_t length, uint64_t position) {
    (void)position;
    return length >= LENGTH_BYTES ? memcmp(bytes, "\0\0\0\0", LENGTH_BYTES) != 0 : length > 0;
}

static uint64_t little_endian(const uint8_t *bytes, size_t count) {
    uint64_t value = 0;
    while (count-- > 0) {
        value = value << 8 | bytes[count];
    }
    return value;
}

struct element {
    size_t head;     /* bytes of the tag and its numbers; 0 if they are cut */
    uint64_t length; /* of its data */
    uint64_t distance;
    bool literal;
};

static struct element element_at(const uint8_t *bytes, size_t left) {
    enum element_kind kind = bytes[0] & 3;
    size_t code = bytes[0] >> 2;
    size_t extra = kind == FAR_COPY ? 4 : kind;
    if (kind == LITERAL && code >= LONGEST_SHORT_LITERAL) {
        extra = code - LONGEST_SHORT_LITERAL + 1;
    }
    if (extra >= left) {
        return (struct element){0};
    }
    uint64_t number = little_endian(bytes + 1, extra);
    if (kind == LITERAL) {
        return (struct element){1 + extra, 1 + (extra ? number : code), 0, true};
    }
    if (kind == NEAR_COPY) {
        return (struct element){1 + extra, 4 + (code & 7), (code >> 3) << 8 | number, false};
    }
    return (struct element){1 + extra, 1 + code, number, false};
}

/* Writes the length of the data over the block's own preamble, in as many bytes. */
static void restate_length(uint8_t *preamble, size_t preamble_bytes, size_t length) {
    for (size_t i = 0; i < preamble_bytes; i++, length >>= 7) {
        preamble[i] = (uint8_t)((length & 0x7f) | (i + 1 < preamble_bytes ? 0x80 : 0));
    }
}

/* libsnappy's C interface decodes all or nothing. So this finds where the sound elements end, and
 * gives it a block of only those. The start of a literal that is cut comes after them. */
static size_t salvage(uint8_t *block, size_t size, uint8_t *data) {
    size_t stated = 0;
    if (snappy_uncompressed_length((const char *)block, size, &stated) != SNAPPY_OK ||
        stated > MOST_DATA) {
        return 0;
    }
    size_t preamble = 1;
    while (block[preamble - 1] >= 0x80) {
        preamble++;
    }
    size_t at = preamble;
    size_t length = 0;
    size_t cut_literal = 0;
    while (at < size) {
        struct element element = element_at(block + at, size - at);
        if (element.head == 0 || element.length > stated - length ||
            (!element.literal && (element.distance == 0 || element.distance > length))) {
            break;
        }
        if (element.literal && element.length > size - at - element.head) {
            cut_literal = size - at - element.head;
            break;
        }
        at += element.head + (element.literal ? (size_t)element.length : 0);
        length += (size_t)element.length;
    }
    restate_length(block, preamble, length);
    if (snappy_uncompress((const char *)block, at, (char *)data, &length) != SNAPPY_OK) {
        return 0;
    }
    memcpy(data + length, block + size - cut_literal, cut_literal);
    return length + cut_literal;
}

/* Zeros that a crash left would decode as literals, and those as calls. */
static size_t without_zero_tail(const uint8_t *block, size_t size) {
    size_t end = size;
    while (end > 0 && block[end - 1] == 0) {
        end--;
    }
    return size - end >= FXL_ZERO_TAIL_BYTES ? end : size;
}

static void decode_block(struct chunk *chunk) {
    uint8_t *block = chunk->stored + LENGTH_BYTES;
    size_t size = chunk->stored_bytes - LENGTH_BYTES;
    chunk->data_bytes = MOST_DATA;
    snappy_status status = chunk->cut ? SNAPPY_INVALID_INPUT
                                      : snappy_uncompress((const char *)block, size,
                                                          (char *)chunk->data, &chunk->data_bytes);
    if (status == SNAPPY_OK) {
        return;
    }
    size_t written = without_zero_tail(block, size);
    chunk->data_bytes = salvage(block, written, chunk->data);
    if (status == SNAPPY_BUFFER_TOO_SMALL) {
        chunk->problem = "it claims more than 1 MiB of data";
    } else if (!chunk->cut) {
        chunk->problem = written < size ? "its end is all zeros"
                                        : "it does not decode to the length that it states";
    }
}

static void collect(struct chunk *chunk, struct fxl_transfer *transfer, size_t wanted) {
    size_t count = chunk->stored_bytes < wanted ? wanted - chunk->stored_bytes : 0;
    size_t left = transfer->in_length - transfer->consumed;
    count = count < left ? count : left;
    memcpy(chunk->stored + chunk->stored_bytes, transfer->in + transfer->consumed, count);
    chunk->stored_bytes += count;
    transfer->consumed += count;
}

static void take_input(struct chunk *chunk, struct fxl_transfer *transfer) {
    chunk->cut = transfer->in_length == 0;
    chunk->decoded = chunk->cut;
    collect(chunk, transfer, LENGTH_BYTES);
    if (chunk->stored_bytes < LENGTH_BYTES) {
        return;
    }
    uint64_t size = little_endian(chunk->stored, LENGTH_BYTES);
    /* Where two files were joined, the second one's "at" comes before its first length. */
    if (size > MOST_BLOCK && memcmp(chunk->stored, "at", 2) == 0 && !chunk->skipped_magic) {
        memcpy(chunk->stored, chunk->stored + 2, 2);
        chunk->stored_bytes = 2;
        chunk->skipped_magic = true;
        return;
    }
    if (size > MOST_BLOCK) {
        chunk->problem = "its length is more than 1 MiB of data can take";
        chunk->decoded = true;
        return;
    }
    collect(chunk, transfer, LENGTH_BYTES + (size_t)size);
    if (chunk->cut || chunk->stored_bytes == LENGTH_BYTES + size) {
        decode_block(chunk);
        chunk->decoded = true;
    }
}

static enum fxl_decoded decode(void *decoder, struct fxl_transfer *transfer) {
    struct chunk *chunk = decoder;
    if (!chunk->decoded) {
        take_input(chunk, transfer);
    }
    size_t left = chunk->data_bytes - chunk->given;
    transfer->produced = left < transfer->out_capacity ? left : transfer->out_capacity;
    memcpy(transfer->out, chunk->data + chunk->given, transfer->produced);
    chunk->given += transfer->produced;
    if (!chunk->decoded || chunk->given < chunk->data_bytes || chunk->cut) {
        return FXL_DECODED_PART;
    }
    transfer->problem = chunk->problem;
    return chunk->problem ? FXL_DECODED_CORRUPT : FXL_DECODED_MEMBER;
}

const struct fxl_codec fxl_snappy_codec = {
    .name = "Snappy",
    .member = "chunk",
    .zero_padded = true,
    .header_bytes = 2,
    .starts_member = starts_member,
    .create = create,
    .destroy = free,
    .begin_member = begin_member,
    .decode = decode,
};

#else

const struct fxl_codec fxl_snappy_codec = {
    .name = "Snappy",
    .refusal = "this is an apitrace trace in Snappy chunks, and this build has no libsnappy; use "
               "`apitrace repack --zlib`, or build with -Dsnappy=enabled",
};

#endif
