#include "damage/harm.h"

#include "core/words.h"
#include "damage/foreign.h"
#include "support/trace.h"

enum {
    BLOCK_BYTES = 4096,
    FEW_BYTES = 64,
    LONGEST_TEXT = 400,
    /* The foreign data on each side has up to 2 MiB, so it may outlast the look-ahead. */
    SURROUNDING_BITS = 21
};

const struct harm_facts harms[HARMS] = {
    [HARM_ZEROED] = {"zeroed", "A block zeroed"},
    [HARM_NOISE] = {"noise", "A block overwritten with noise"},
    [HARM_NUMBERS] = {"numbers", "A block overwritten with small numbers"},
    [HARM_PROGRAM] = {"program", "A block overwritten with part of a program"},
    [HARM_REMOVED] = {"removed", "A block removed"},
    [HARM_REPEATED] = {"repeated", "A block repeated"},
    [HARM_SWAPPED] = {"swapped", "Two blocks swapped"},
    [HARM_BYTES_LOST] = {"bytes-lost", "1 to 64 bytes lost"},
    [HARM_BYTES_ADDED] = {"bytes-added", "1 to 64 bytes added"},
    [HARM_TEXT] = {"text", "Text in the middle"},
    [HARM_BIT] = {"bit", "A flipped bit"},
    [HARM_SIZE_BIT] = {"size-bit", "A flipped bit of a record's size"},
    [HARM_NO_START] = {"no-start", "A missing start"},
    [HARM_APPENDED] = {"appended", "A cut, then another trace"},
    [HARM_SURROUNDED] = {"surrounded", "Other data before and after"},
    [HARM_GZIP] = {"gzip", "Damage in one of 12 gzip members"},
    [HARM_ZSTD] = {"zstd", "Damage in one of 12 zstd frames"},
    [HARM_SEVERAL] = {"several", "2 to 6 harms at once"},
};

static size_t smaller(size_t first, size_t second) {
    return first < second ? first : second;
}

/* Half are a disk's blocks, and half have any place and length. Small inputs get small blocks. */
static void draw_block(struct blow *blow, size_t size, uint64_t *seed) {
    size_t block = BLOCK_BYTES;
    while (block > FXT_WORD_BYTES && block > size / 8) {
        block /= 2;
    }
    bool aligned = random_below(seed, 2);
    blow->at -= aligned ? blow->at % block : 0;
    blow->length = aligned ? block : 1 + random_below(seed, 2 * block);
}

struct blow draw_blow(enum harm harm, size_t size, uint64_t *seed) {
    struct blow blow = {.harm = harm, .at = size ? random_below(seed, size) : 0};
    blow.seed = fxl_random(seed);
    if (harm <= HARM_SWAPPED) {
        draw_block(&blow, size, seed);
    } else if (harm == HARM_SURROUNDED) {
        blow.length = 1 + random_below(seed, (size_t)2 << random_below(seed, SURROUNDING_BITS));
    } else {
        blow.length = 1 + random_below(seed, harm == HARM_TEXT ? LONGEST_TEXT : FEW_BYTES);
    }
    /* Half of the missing starts are short, so that they end among the definitions. */
    if (harm == HARM_NO_START && random_below(seed, 2)) {
        blow.at %= BLOCK_BYTES;
    }
    return blow;
}

static void insert_foreign(struct damaged *damaged, struct blow blow, enum foreign kind) {
    damaged_insert(damaged, blow.at, foreign_bytes(kind, blow.length, blow.seed), blow.length);
}

static void overwrite(struct damaged *damaged, struct blow blow, enum foreign kind) {
    damaged_remove(damaged, blow.at, blow.length);
    insert_foreign(damaged, blow, kind);
}

/* With the next block, or with one that is any number of blocks further on. */
static void swap(struct damaged *damaged, struct blow blow) {
    size_t length = smaller(blow.length, (damaged->length - blow.at) / 2);
    if (length == 0) {
        return;
    }
    size_t blocks = (damaged->length - blow.at) / length - 1;
    size_t skipped = random_below(&blow.seed, 2) ? random_below(&blow.seed, blocks) : 0;
    size_t second = blow.at + (1 + skipped) * length;
    damaged_copy(damaged, blow.at, length, second + length);
    damaged_copy(damaged, second, length, blow.at + length);
    damaged_remove(damaged, second + length, length);
    damaged_remove(damaged, blow.at, length);
}

/* In the record that holds the place, if its header is in the same piece. */
static void flip_size_bit(struct damaged *damaged, struct blow blow) {
    size_t start = 0;
    const struct piece *piece = damaged_piece_at(damaged, blow.at, &start);
    if (piece->origin == ORIGIN_FOREIGN) {
        return;
    }
    const struct source *source = damaged->sources[piece->origin];
    size_t from = damaged_source_offset(damaged, piece);
    size_t header = source->starts[source_record_at(source, from + blow.at - start)];
    if (header < from || header + FXT_WORD_BYTES > from + piece->length) {
        return;
    }
    uint64_t word = fxl_load(source->bytes.data + header, source->big_endian);
    bool large = fxt_field_get(word, FXT_F_RECORD_TYPE) == FXT_RECORD_LARGE;
    size_t bit = 4 + random_below(&blow.seed, large ? 32 : 12);
    size_t byte = source->big_endian ? 7 - bit / 8 : bit / 8;
    damaged_flip(damaged, start + header - from + byte, (unsigned)(bit % 8));
}

static bool is_between_programs(struct blow blow) {
    return blow.harm == HARM_SURROUNDED && blow.seed % 2 == 0;
}

/* Half of the time in whole words, as in a core dump. */
static void surround(struct damaged *damaged, struct blow blow) {
    enum foreign kind = is_between_programs(blow)
                            ? FOREIGN_PROGRAM_FILE
                            : (enum foreign)random_below(&blow.seed, FOREIGN_PROGRAM_FILE);
    if (random_below(&blow.seed, 2)) {
        blow.length = (size_t)WORDS(fxt_words_for(blow.length));
    }
    blow.at = damaged->length;
    insert_foreign(damaged, blow, kind);
    blow.at = 0;
    blow.seed = fxl_random(&blow.seed);
    insert_foreign(damaged, blow, kind);
}

static void apply(struct damaged *damaged, struct blow blow, const struct source *other) {
    struct blow inside = blow;
    inside.length = smaller(blow.length, damaged->length - blow.at);
    switch (blow.harm) {
    case HARM_ZEROED:
        overwrite(damaged, inside, FOREIGN_ZEROS);
        break;
    case HARM_NOISE:
        overwrite(damaged, inside, FOREIGN_NOISE);
        break;
    case HARM_NUMBERS:
        overwrite(damaged, inside, FOREIGN_NUMBERS);
        break;
    case HARM_PROGRAM:
        overwrite(damaged, inside, FOREIGN_PROGRAM);
        break;
    case HARM_REMOVED:
    case HARM_BYTES_LOST:
        damaged_remove(damaged, blow.at, inside.length);
        break;
    case HARM_REPEATED:
        damaged_copy(damaged, blow.at, inside.length, blow.at + inside.length);
        break;
    case HARM_SWAPPED:
        swap(damaged, blow);
        break;
    case HARM_BYTES_ADDED:
        insert_foreign(damaged, blow, random_below(&blow.seed, 4) ? FOREIGN_NOISE : FOREIGN_ZEROS);
        break;
    case HARM_TEXT:
        insert_foreign(damaged, blow, FOREIGN_TEXT);
        break;
    case HARM_BIT:
        damaged_flip(damaged, blow.at, (unsigned)random_below(&blow.seed, 8));
        break;
    case HARM_SIZE_BIT:
        flip_size_bit(damaged, blow);
        break;
    case HARM_NO_START:
        damaged_remove(damaged, 0, blow.at + 1);
        break;
    case HARM_APPENDED:
        /* Half of the cuts are at a whole word, as a writer that dies leaves them. */
        blow.at -= random_below(&blow.seed, 2) ? blow.at % FXT_WORD_BYTES : 0;
        damaged_remove(damaged, blow.at, damaged->length - blow.at);
        damaged_append(damaged, other);
        break;
    default:
        surround(damaged, blow);
    }
}

void strike(struct damaged *damaged, struct blow blow, const struct source *other,
            struct limits *limits) {
    if (damaged->length == 0 || (blow.harm == HARM_APPENDED && damaged->sources[ORIGIN_APPENDED])) {
        return;
    }
    blow.at %= damaged->length;
    apply(damaged, blow, other);
    /* Between two programs exactly the trace must come back, unless it is too short to stand out.
     * Other data may begin with a word that is a valid record. */
    if (is_between_programs(blow) && damaged->sources[ORIGIN_FIRST]->count > MOST_LOST) {
        return;
    }
    size_t places = blow.harm == HARM_SWAPPED ? 2 : 1;
    bool flips = blow.harm == HARM_BIT || blow.harm == HARM_SIZE_BIT;
    limits->lost += places * (flips ? MOST_LOST_TO_A_BIT : MOST_LOST);
    limits->invented += places * MOST_INVENTED;
}
