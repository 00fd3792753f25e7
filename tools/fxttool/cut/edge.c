#include "fxttool/cut/edge.h"

#include <stdlib.h>
#include <string.h>

struct held {
    struct moment moment;
    bool made;
    size_t size;
    struct fxt_record record;
    struct fxt_argument arguments[]; /* and then the bytes that all these point at */
};

/* If `next` is NULL, it copies nothing and only adds up the size. */
struct copier {
    uint8_t *next;
    size_t size;
};

static void copy_bytes(struct copier *copier, struct fxt_bytes *bytes) {
    copier->size += bytes->length;
    if (copier->next) {
        if (bytes->length > 0) {
            memcpy(copier->next, bytes->data, bytes->length);
        }
        bytes->data = copier->next;
        copier->next += bytes->length;
    }
}

static void copy_string(struct copier *copier, struct fxt_string *string) {
    struct fxt_bytes bytes = {(const uint8_t *)string->text, string->length};
    copy_bytes(copier, &bytes);
    string->text = (const char *)bytes.data;
}

static void copy_content(struct copier *copier, struct fxt_record *record,
                         struct fxt_argument *arguments) {
    copy_string(copier, &record->category);
    copy_string(copier, &record->name);
    copy_bytes(copier, &record->extra);
    for (size_t i = 0; i < record->argument_count; i++) {
        struct fxt_argument *argument = &arguments[i];
        *argument = record->arguments[i];
        copy_string(copier, &argument->name);
        copy_bytes(copier, &argument->extra);
        if (argument->type == FXT_ARG_STRING) {
            copy_string(copier, &argument->as.string);
        } else if (argument->type == FXT_ARG_BLOB) {
            copy_bytes(copier, &argument->as.blob);
        }
    }
    record->arguments = arguments;
}

bool edge_hold(struct edge *edge, struct fxl_budget *budget, const struct fxt_record *record,
               struct moment moment, bool made) {
    struct held **items =
        fxl_grow(budget, (void *)edge->items, &edge->capacity, edge->count + 1, sizeof(void *));
    if (!items) {
        return false;
    }
    edge->items = items;
    struct fxt_record measured = *record;
    struct fxt_argument arguments[FXT_MAX_ARGUMENTS];
    struct copier measure = {NULL,
                             sizeof(struct held) + record->argument_count * sizeof *arguments};
    copy_content(&measure, &measured, arguments);
    struct held *held = fxl_allocate(budget, measure.size);
    if (!held) {
        return false;
    }
    held->moment = moment;
    held->made = made;
    held->size = measure.size;
    held->record = *record;
    struct copier copier = {(uint8_t *)&held->arguments[record->argument_count], 0};
    copy_content(&copier, &held->record, held->arguments);
    items[edge->count++] = held;
    return true;
}

static int in_writing_order(const void *left, const void *right) {
    const struct held *a = *(struct held *const *)left;
    const struct held *b = *(struct held *const *)right;
    if (a->made != b->made) {
        return a->made ? 1 : -1;
    }
    return a->made ? compare_moments(b->moment, a->moment) : compare_moments(a->moment, b->moment);
}

bool edge_release(struct edge *edge, struct fxl_budget *budget, fxtlint_record_fn *put,
                  void *context) {
    if (edge->count > 0) {
        qsort((void *)edge->items, edge->count, sizeof(void *), in_writing_order);
    }
    bool ok = true;
    for (size_t i = 0; i < edge->count; i++) {
        ok = ok && (!put || put(context, &edge->items[i]->record));
        fxl_release(budget, edge->items[i], edge->items[i]->size);
    }
    fxl_release(budget, (void *)edge->items, edge->capacity * sizeof(void *));
    *edge = (struct edge){0};
    return ok;
}
