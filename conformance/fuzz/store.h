/* The data folder: for each cause, DIR/MODE/ID.json and its input beside it. A file appears whole
 * or not at all, and the input first. Each function prints why if it fails. */
#ifndef CONFORM_FUZZ_STORE_H
#define CONFORM_FUZZ_STORE_H

#include "common/emitter.h"
#include "fuzz/ledger.h"

struct store {
    struct pool *pool;
    const char *folder;
    const char *suffix;
    int lock;
};

/* Makes the folder, locks it against other runs, and reads its causes. Close it either way. */
bool store_open(struct store *store, const struct settings *settings, const char *data,
                struct ledger *ledger);
void store_close(struct store *store);

const char *input_path_of(const struct store *store, const struct fuzz_cause *cause);

/* `input` is NULL to keep the stored one. */
bool store_cause(const struct store *store, const struct fuzz_cause *cause,
                 const struct fxt_text_buffer *input);

/* The members that a stored cause and a reported one share. */
void emit_cause(struct emitter *json, const struct fuzz_cause *cause);

#endif
