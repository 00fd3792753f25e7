#include "fuzz/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/options.h"
#include "common/system.h"
#include "runner/files.h"
#include "json/parse.h"

enum {
    MAX_CAUSE_BYTES = 1 << 20
};

const char *input_path_of(const struct store *store, const struct fuzz_cause *cause) {
    return pool_format(store->pool, "%s/%s.%s", store->folder, cause->id, store->suffix);
}

void emit_cause(struct emitter *json, const struct fuzz_cause *cause) {
    struct pool pool = {0};
    emit_text(json, "id", cause->id);
    emit_text(json, "state", cause_state_names[cause->state]);
    emit_number(json, "count", cause->count);
    emit_text(json, "rule", cause->rule);
    emit_array(json, "symptoms");
    for (size_t i = 0; i < cause->keys.count; i++) {
        emit_text(json, NULL, cause->keys.items[i]);
    }
    emit_end_array(json);
    emit_array(json, "features");
    for (unsigned i = 0; i < FEATURE_COUNT; i++) {
        if (cause->features & FEATURE(i)) {
            emit_text(json, NULL, feature_name(&pool, i));
        }
    }
    emit_end_array(json);
    pool_release(&pool);
}

/* Not through common/output.h, whose signal handlers would replace those that end the children. */
static bool replace_file(const struct store *store, const char *path,
                         const struct fxt_text_buffer *content) {
    const char *partial = pool_format(store->pool, "%s/.partial", store->folder);
    int error = put_file(partial, content);
    error = !error && rename(partial, path) != 0 ? errno : error;
    if (error) {
        complain(PROGRAM, "cannot write %s: %s", path, strerror(error));
    }
    return !error;
}

bool store_cause(const struct store *store, const struct fuzz_cause *cause,
                 const struct fxt_text_buffer *input) {
    char *text = NULL;
    size_t length = 0;
    struct emitter json = {.stream = allocated(open_memstream(&text, &length))};
    emit_object(&json, NULL);
    emit_number(&json, "version", 1);
    emit_cause(&json, cause);
    emit_end_document(&json);
    if (fclose(json.stream) != 0) {
        out_of_memory();
    }
    bool stored =
        (!input || replace_file(store, input_path_of(store, cause), input)) &&
        replace_file(store, pool_format(store->pool, "%s/%s.json", store->folder, cause->id),
                     &(struct fxt_text_buffer){(uint8_t *)text, length, length});
    free(text);
    return stored;
}

/* A feature that this release does not know is left out, which only makes the cause wider. */
static bool take_members(struct ledger *ledger, struct fuzz_cause *cause,
                         const struct fxl_json *json) {
    const struct fxl_json *symptoms = fxl_json_get(json, "symptoms");
    const struct fxl_json *features = fxl_json_get(json, "features");
    const struct fxl_json *rule = fxl_json_get(json, "rule");
    const struct fxl_json *count = fxl_json_get(json, "count");
    if (!fxl_json_is(symptoms, FXL_JSON_ARRAY) || !fxl_json_is(features, FXL_JSON_ARRAY) ||
        !fxl_json_is(rule, FXL_JSON_STRING) || !fxl_json_is(count, FXL_JSON_NUMBER) ||
        !options_read_digits(count->text, &cause->count)) {
        return false;
    }
    cause->rule = rule->text;
    FXL_JSON_FOR_EACH (symptom, symptoms) {
        if (!fxl_json_is(symptom, FXL_JSON_STRING)) {
            return false;
        }
        add_symptom(ledger, cause, symptom->text);
    }
    for (unsigned i = 0; i < FEATURE_COUNT; i++) {
        const char *name = feature_name(&ledger->pool, i);
        FXL_JSON_FOR_EACH (feature, features) {
            cause->features |= fxl_json_equals(feature, name) ? FEATURE(i) : 0;
        }
    }
    while (cause->state < CAUSE_EXCLUDED &&
           !fxl_json_equals(fxl_json_get(json, "state"), cause_state_names[cause->state])) {
        cause->state++;
    }
    return cause->state < CAUSE_EXCLUDED && cause->keys.count > 0;
}

static bool read_cause(const struct store *store, struct ledger *ledger, const char *name) {
    static const struct fxl_json_rules rules = {.max_depth = 8, .max_values = 4096, .max_keys = 64};
    const char *path = pool_format(store->pool, "%s/%s", store->folder, name);
    struct fxt_bytes text;
    if (!pool_read_file(&ledger->pool, path, MAX_CAUSE_BYTES, &text)) {
        complain(PROGRAM, "cannot read %s: %s", path, strerror(errno));
        return false;
    }
    struct fuzz_cause *cause = add_cause(ledger);
    cause->id = pool_copy(&ledger->pool, name, strlen(name) - strlen(".json"));
    if (!take_members(ledger, cause,
                      fxl_json_parse((const char *)text.data, text.length, &rules,
                                     &ledger->pool.arena, &(struct fxl_json_failure){0}))) {
        complain(PROGRAM, "%s does not describe a cause; mend it or remove it", path);
        return false;
    }
    return true;
}

/* Only names that are safe to print can be ids. */
static int is_cause_file(const struct dirent *entry) {
    size_t length = strspn(entry->d_name, "abcdefghijklmnopqrstuvwxyz0123456789-");
    return length > 0 && strcmp(entry->d_name + length, ".json") == 0;
}

static bool take_lock(struct store *store) {
    const char *path = pool_format(store->pool, "%s/.lock", store->folder);
    int error = put_file(path, &(struct fxt_text_buffer){0});
    store->lock = error ? -1 : open(path, O_WRONLY | O_CLOEXEC);
    if (store->lock < 0) {
        complain(PROGRAM, "cannot write in %s: %s", store->folder, strerror(error ? error : errno));
        return false;
    }
    if (fcntl(store->lock, F_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0) {
        complain(PROGRAM, "cannot lock %s: %s", store->folder,
                 errno == EAGAIN || errno == EACCES ? "another run is using it" : strerror(errno));
        return false;
    }
    return true;
}

bool store_open(struct store *store, const struct settings *settings, const char *data,
                struct ledger *ledger) {
    *store =
        (struct store){.pool = &ledger->pool,
                       .folder = pool_format(&ledger->pool, "%s/%s", data, mode_name(settings)),
                       .suffix = settings->side == WRITERS ? "jsonl" : "fxt"};
    if (!take_lock(store)) {
        return false;
    }
    struct dirent **entries = NULL;
    int count = scandir(store->folder, &entries, is_cause_file, alphasort);
    bool read = count >= 0;
    if (!read) {
        complain(PROGRAM, "cannot read %s: %s", store->folder, strerror(errno));
    }
    for (int i = 0; i < count; i++) {
        read = read && read_cause(store, ledger, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    return read;
}

void store_close(struct store *store) {
    close_fd(&store->lock);
}
