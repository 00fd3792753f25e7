/* The calls that were entered and have not left. */
#include <stdlib.h>

#include "apitrace/state.h"
#include "core/numbers.h"

bool fxl_apitrace_open_call(struct apitrace_reader *reader) {
    struct open_calls *open = &reader->open;
    struct open_call *calls = open->count < open->capacity
                                  ? open->calls
                                  : fxl_grow(&reader->budget, open->calls, &open->capacity,
                                             open->count + 1, sizeof *calls);
    if (!calls) {
        return fxl_apitrace_no_memory(reader);
    }
    open->calls = calls;
    calls[open->count++] = reader->call;
    reader->call.kept = NULL;
    return true;
}

static int by_number(const void *key, const void *call) {
    return compare_numbers(*(const uint64_t *)key, ((const struct open_call *)call)->number);
}

static void close_gaps(struct open_calls *open) {
    size_t count = 0;
    for (size_t i = 0; i < open->count; i++) {
        if (!open->calls[i].closed) {
            open->calls[count++] = open->calls[i];
        }
    }
    open->count = count;
    open->gaps = 0;
}

bool fxl_apitrace_close_call(struct apitrace_reader *reader, uint64_t number) {
    struct open_calls *open = &reader->open;
    if (open->count == 0) {
        return false;
    }
    struct open_call *call = &open->calls[open->count - 1];
    if (call->number != number) {
        call = bsearch(&number, open->calls, open->count, sizeof *call, by_number);
    }
    if (!call || call->closed) {
        return false;
    }
    reader->call = *call;
    call->closed = true;
    call->kept = NULL;
    if (call == &open->calls[open->count - 1]) {
        open->count--;
    } else if (++open->gaps > open->count / 2) {
        close_gaps(open);
    }
    return true;
}

static int by_role(const void *one, const void *other) {
    const struct apitrace_part *a = one;
    const struct apitrace_part *b = other;
    int order = compare_numbers(a->role, b->role);
    return order != 0 ? order : compare_numbers(a->first, b->first);
}

/* A repeated part replaces the earlier one. */
static void sort_parts(struct apitrace_call *call) {
    if (call->part_count < 2) {
        return;
    }
    qsort(call->parts, call->part_count, sizeof *call->parts, by_role);
    size_t count = 0;
    for (size_t i = 0; i < call->part_count; i++) {
        if (i + 1 == call->part_count || call->parts[i].role != call->parts[i + 1].role) {
            call->parts[count++] = call->parts[i];
        }
    }
    call->part_count = count;
}

bool fxl_apitrace_deliver(struct apitrace_reader *reader, bool left) {
    struct apitrace_call *call = reader->call.kept;
    reader->result->calls++;
    if (!call) {
        return true;
    }
    call->left = left;
    sort_parts(call);
    if (!reader->setup->on_call(reader->setup->context, call)) {
        reader->reporter.stopped = true;
    }
    fxl_apitrace_free_call(reader, &reader->call);
    return !reader->reporter.stopped;
}

void fxl_apitrace_free_call(struct apitrace_reader *reader, struct open_call *call) {
    struct apitrace_call *kept = call->kept;
    if (kept) {
        fxl_release(&reader->budget, kept->parts, kept->part_capacity * sizeof *kept->parts);
        fxl_release(&reader->budget, kept->values, kept->value_capacity * sizeof *kept->values);
        fxl_release(&reader->budget, kept->text, kept->text_capacity);
        fxl_release(&reader->budget, kept, sizeof *kept);
        call->kept = NULL;
    }
}
