#include "cases/boundaries/slots.h"

#include <stdlib.h>
#include <string.h>

static struct slot slot_at(const char *label, const char *name, const struct text_key *key) {
    return (struct slot){label, name, holds_text(key), key->value == VALUE_STRING,
                         key->max * (key->value == VALUE_FRAMES ? FXT_WORD_BYTES : 1)};
}

static bool is_argument_host(const char *type) {
    const char *const *host = argument_hosts;
    while (*host && strcmp(*host, type) != 0) {
        host++;
    }
    return *host != NULL;
}

struct slots slots_of(const char *type) {
    const struct text_key *string = fxt_text_argument_types[FXT_ARG_STRING].keys;
    const struct text_key *blob = fxt_text_argument_types[FXT_ARG_BLOB].keys;
    struct slots slots = {0};
    FOR_EACH_KEY (key, type_named(type)) {
        if (holds_bytes(key)) {
            slots.items[slots.count++] = slot_at(key->name, key->name, key);
        }
    }
    if (is_argument_host(type)) {
        slots.items[slots.count++] = slot_at("argument-name", "args.name", string);
        if (strcmp(type, "counter") != 0) {
            slots.items[slots.count++] = slot_at("argument-value", "args.string", string + 1);
            slots.items[slots.count++] = slot_at("argument-blob", "args.blob", blob + 1);
        }
    }
    return slots;
}

struct slot slot_named(const char *type, const char *key) {
    struct slots slots = slots_of(type);
    for (size_t i = 0; i < slots.count; i++) {
        if (strcmp(slots.items[i].key, key) == 0) {
            return slots.items[i];
        }
    }
    complain(PROGRAM, "a fault in a case: %s has no %s", type, key);
    abort();
}

struct fxt_record sample_for(struct scenario *scenario, const struct test_case *test,
                             struct fxt_string string) {
    bool as_name = strcmp(test->key, "args.name") == 0;
    if (as_name || strcmp(test->key, "args.string") == 0) {
        struct fxt_record record = sample(scenario, test->type);
        unsigned type = as_name ? test->variant - 1 : FXT_ARG_STRING;
        struct fxt_argument argument =
            type <= FXT_ARG_BLOB ? sample_argument(scenario, type, 1) : plain_argument(scenario, 1);
        *(as_name ? &argument.name : &argument.as.string) = string;
        need(scenario, test->type, "args");
        add_argument(scenario, &record, argument);
        return record;
    }
    struct fxt_record record = sample_with(scenario, test->type, test->key, bytes_of(string));
    (strcmp(test->key, "category") == 0 ? &record.category : &record.name)->ref = string.ref;
    if (record.kind == FXT_KIND_PROVIDER_INFO) {
        /* No id is declared twice. */
        record.as.provider.id = (uint32_t)scenario->row_count + 1;
    }
    return record;
}

void clear_slots(struct fxt_record *record) {
    FOR_EACH_KEY (key, fxt_text_record_type(record)) {
        if (holds_bytes(key)) {
            set_value(record, key, (struct value){.bytes = bytes_of(text_of(""))});
        }
    }
}
