#include "fxttool/cut/piles.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/system.h"
#include "format/encoder.h"
#include "input/temporary.h"

enum {
    CHUNK_BYTES = 4096,
    REMEMBERED_DEFINITIONS = 128
};

struct chunk {
    uint64_t next; /* where the pile's next one is, or will be, in the file */
    uint8_t bytes[CHUNK_BYTES - sizeof(uint64_t)];
};

struct pile {
    struct piles *piles;
    uint64_t place; /* for `last`, once that is full */
    struct chunk last;
    size_t used;
    uint64_t records;
    uint32_t provider;
    uint64_t rate;                            /* of that provider; 0 if it has to be stated */
    uint64_t defined[REMEMBERED_DEFINITIONS]; /* digests, placed by provider and index */
};

/* A short transfer to or from a regular file sets no errno. */
static bool moved(const struct piles *piles, ssize_t count, size_t wanted) {
    if (count != (ssize_t)wanted) {
        job_complain(piles->cut->scan.job,
                     "cannot keep the parts in a temporary file in TMPDIR: %s",
                     strerror(count < 0 ? errno : ENOSPC));
    }
    return count == (ssize_t)wanted;
}

static bool put(void *context, const uint8_t *bytes, size_t length) {
    struct pile *pile = context;
    struct piles *piles = pile->piles;
    while (length > sizeof pile->last.bytes - pile->used) {
        size_t room = sizeof pile->last.bytes - pile->used;
        memcpy(pile->last.bytes + pile->used, bytes, room);
        pile->last.next = piles->file_size;
        piles->file_size += CHUNK_BYTES;
        if (!moved(piles, pwrite(piles->file, &pile->last, CHUNK_BYTES, (off_t)pile->place),
                   CHUNK_BYTES)) {
            return false;
        }
        pile->place = pile->last.next;
        pile->used = 0;
        bytes += room;
        length -= room;
    }
    memcpy(pile->last.bytes + pile->used, bytes, length);
    pile->used += length;
    return true;
}

/* All that is encoded here was decoded from the same kind of record, so it fits. */
static bool encode(struct pile *pile, struct fxt_record record) {
    const struct fxl_sink sink = {put, pile, pile->piles->cut->big_endian};
    struct fxl_misfit misfit;
    pile->records++;
    return fxl_encode(&record, &sink, &misfit) != FXL_SINK_FAILED;
}

bool piles_start(struct piles *piles, struct cut *cut, size_t count) {
    *piles = (struct piles){.cut = cut,
                            .file = -1,
                            .taken = -1,
                            .file_size = (uint64_t)count * CHUNK_BYTES,
                            .multiplier = fxl_hash_multiplier(piles)};
    piles->items = fxl_allocate(&cut->budget, count * sizeof *piles->items);
    if (!piles->items) {
        return cut_no_memory(cut);
    }
    piles->count = count;
    piles->file = fxl_temporary_file();
    piles->taken = piles->file < 0 ? -1 : fxl_temporary_file();
    bool ok = piles->taken >= 0 || moved(piles, -1, 0);
    for (size_t i = 0; ok && i < count; i++) {
        piles->items[i].piles = piles;
        piles->items[i].place = (uint64_t)i * CHUNK_BYTES;
        ok = encode(&piles->items[i], (struct fxt_record){.kind = FXT_KIND_MAGIC});
    }
    return ok;
}

void piles_free(struct piles *piles) {
    fxl_release(&piles->cut->budget, piles->items, piles->count * sizeof *piles->items);
    close_fd(&piles->file);
    close_fd(&piles->taken);
}

/* Whether the pile has this definition in force. If not, it is about to. */
static bool has_definition(struct pile *pile, uint64_t index, const void *bytes, size_t length) {
    uint64_t key = (uint64_t)pile->provider << 32 | index;
    uint64_t multiplier = pile->piles->multiplier;
    uint64_t digest = fxl_mix_bytes(fxl_mix(0, key, multiplier), bytes, length, multiplier) | 1;
    uint64_t *known = &pile->defined[(key * FXL_FIXED_MULTIPLIER >> 40) % REMEMBERED_DEFINITIONS];
    bool has = *known == digest;
    *known = digest;
    return has;
}

static bool define_string(struct pile *pile, const struct fxt_string *string) {
    return string->ref == 0 || string->ref & FXT_INLINE_STRING ||
           has_definition(pile, string->ref, string->text, string->length) ||
           encode(pile, (struct fxt_record){.kind = FXT_KIND_STRING,
                                            .name = {string->text, string->length, 0, false},
                                            .as.definition.index = string->ref});
}

static bool define_thread(struct pile *pile, const struct fxt_thread *thread) {
    const uint64_t ids[] = {thread->pid, thread->tid};
    return thread->ref == 0 ||
           has_definition(pile, FXT_INLINE_STRING | thread->ref, ids, sizeof ids) ||
           encode(pile, (struct fxt_record){.kind = FXT_KIND_THREAD,
                                            .thread = {thread->pid, thread->tid, 0, false},
                                            .as.definition.index = thread->ref});
}

static bool enter_provider(struct pile *pile, const struct fxt_source *source) {
    bool is_in = pile->provider == source->provider;
    bool has_rate = is_in && pile->rate == source->ticks_per_second;
    pile->provider = source->provider;
    pile->rate = source->ticks_per_second;
    return (is_in || encode(pile, (struct fxt_record){.kind = FXT_KIND_PROVIDER_SECTION,
                                                      .as.provider.id = pile->provider})) &&
           (has_rate ||
            encode(pile, (struct fxt_record){.kind = FXT_KIND_INITIALIZATION,
                                             .as.initialization.ticks_per_second = pile->rate}));
}

static bool prepare_for(struct pile *pile, const struct fxt_record *record) {
    bool ok = enter_provider(pile, &record->source) && define_thread(pile, &record->thread) &&
              define_string(pile, &record->category) && define_string(pile, &record->name) &&
              (record->kind != FXT_KIND_LEGACY_SWITCH ||
               define_thread(pile, &record->as.scheduling.incoming));
    for (size_t i = 0; ok && i < record->argument_count; i++) {
        const struct fxt_argument *argument = &record->arguments[i];
        ok = define_string(pile, &argument->name) &&
             (argument->type != FXT_ARG_STRING || define_string(pile, &argument->as.string));
    }
    return ok;
}

bool piles_add(struct piles *piles, size_t number, const struct fxt_record *record) {
    struct pile *pile = &piles->items[number];
    if (record->kind == FXT_KIND_PROVIDER_INFO) {
        pile->provider = record->as.provider.id;
        pile->rate = 0;
        memset(pile->defined, 0, sizeof pile->defined);
    } else if (!prepare_for(pile, record)) {
        return false;
    }
    pile->records++;
    return put(pile, record->source.bytes.data, record->source.bytes.length);
}

bool piles_add_rest(struct piles *piles, size_t number, const uint8_t *bytes, size_t length) {
    return put(&piles->items[number], bytes, length);
}

struct fxl_input *piles_open(struct piles *piles, size_t number, uint64_t *record_count) {
    const struct pile *pile = &piles->items[number];
    struct chunk chunk = {.next = (uint64_t)number * CHUNK_BYTES};
    bool ok = moved(piles, ftruncate(piles->taken, 0), 0);
    off_t size = 0;
    for (; ok && chunk.next != pile->place; size += (off_t)sizeof chunk.bytes) {
        ok =
            moved(piles, pread(piles->file, &chunk, CHUNK_BYTES, (off_t)chunk.next), CHUNK_BYTES) &&
            moved(piles, pwrite(piles->taken, chunk.bytes, sizeof chunk.bytes, size),
                  sizeof chunk.bytes);
    }
    if (!ok ||
        !moved(piles, pwrite(piles->taken, pile->last.bytes, pile->used, size), pile->used) ||
        !moved(piles, (ssize_t)lseek(piles->taken, 0, SEEK_SET), 0)) {
        return NULL;
    }
    *record_count = pile->records;
    struct fxl_input *input = fxl_input_from_fd(piles->taken, true);
    if (!input) {
        job_complain(piles->cut->scan.job, "out of memory");
    }
    return input;
}
