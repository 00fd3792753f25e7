#include "describe.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "format/kinds.h"

static void show_number(FILE *out, const char *name, uint64_t value) {
    (void)fprintf(out, " %s=%#" PRIx64, name, value);
}

/* Long byte runs show as their start and a hash. */
static void show_bytes(FILE *out, const char *name, struct fxt_bytes bytes) {
    uint64_t hash = 0;
    (void)fprintf(out, " %s=[", name);
    for (size_t i = 0; i < bytes.length; i++) {
        hash = (hash ^ bytes.data[i]) * UINT64_C(0x100000001b3) + 1;
        if (i < 24) {
            (void)fputc(bytes.data[i] >= ' ' && bytes.data[i] <= '~' ? bytes.data[i] : '?', out);
        }
    }
    (void)fprintf(out, "]%zu#%" PRIx64, bytes.length, hash);
}

static void show_string(FILE *out, const char *name, struct fxt_string string) {
    show_bytes(out, name, (struct fxt_bytes){(const uint8_t *)string.text, string.length});
    show_number(out, string.undefined ? "undefined" : "ref", string.ref);
}

static void show_thread(FILE *out, struct fxt_thread thread) {
    show_number(out, "pid", thread.pid);
    show_number(out, "tid", thread.tid);
    show_number(out, thread.undefined ? "undefined" : "ref", thread.ref);
}

static void show_argument(FILE *out, const struct fxt_argument *argument) {
    show_number(out, "argument", argument->type);
    show_string(out, "name", argument->name);
    if (argument->type == FXT_ARG_STRING) {
        show_string(out, "value", argument->as.string);
    } else if (argument->type == FXT_ARG_BLOB) {
        show_bytes(out, "value", argument->as.blob);
    } else if (argument->type == FXT_ARG_BOOL) {
        show_number(out, "value", argument->as.bool_value);
    } else if (argument->type != FXT_ARG_NULL) {
        show_number(out, "value", argument->as.uint_value);
    }
    show_bytes(out, "extra", argument->extra);
}

static void show_member(FILE *out, const struct fxt_record *r, const struct fxl_part *part) {
    const void *member = fxl_member(r, part);
    if (part->type == FXL_PART_THREAD) {
        show_thread(out, *(const struct fxt_thread *)member);
    } else if (part->type == FXL_PART_EVENT_DATA) {
        show_number(out, "end", r->as.event.end);
        show_number(out, "id", r->as.event.id);
    } else if (part->type == FXL_PART_FRAMES) {
        for (size_t i = 0; i < r->as.backtrace.frame_count; i++) {
            show_number(out, "frame", r->as.backtrace.frames[i]);
        }
    } else if (1U << part->type & FXL_HAS_BYTES) {
        show_bytes(out, part->member, *(const struct fxt_bytes *)member);
    } else {
        show_number(out, part->member, fxl_get_number(member, part->size));
    }
}

/* Whether both are in the same structure of the record's union. */
static bool share_structure(const char *a, const char *b) {
    return strncmp(a, "as.", 3) == 0 && strncmp(a, b, 3 + strcspn(a + 3, ".")) == 0;
}

/* Shows the members that only other kinds use too, since those must be zero. */
static void show_own_members(FILE *out, const struct fxt_record *r) {
    const struct fxl_part *own = fxl_kinds[r->kind].parts;
    while (own->type && !share_structure(own->member, own->member)) {
        own++;
    }
    for (size_t kind = 0; own->type && kind < FXL_KIND_COUNT; kind++) {
        for (const struct fxl_part *part = fxl_kinds[kind].parts; part->type; part++) {
            if (share_structure(own->member, part->member)) {
                show_member(out, r, part);
            }
        }
    }
    if (fxl_members(r->kind) & FXL_HAS_PAYLOAD) {
        show_number(out, "length", r->as.blob.length);
    } else if (r->kind == FXT_KIND_USERSPACE_OBJECT) {
        show_number(out, "inline_tid", r->as.userspace_object.inline_tid);
    }
}

static FILE *open_text(char **text, size_t *length) {
    FILE *out = open_memstream(text, length);
    if (!out) {
        abort();
    }
    return out;
}

char *describe_record(const struct fxt_record *record) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_text(&text, &length);
    show_number(out, "kind", record->kind);
    if (record->source.condition != FXT_UNREADABLE) {
        show_number(out, "time", record->timestamp);
        show_thread(out, record->thread);
        show_string(out, "category", record->category);
        show_string(out, "name", record->name);
        for (size_t i = 0; i < record->argument_count; i++) {
            show_argument(out, &record->arguments[i]);
        }
        show_own_members(out, record);
        show_bytes(out, "extra", record->extra);
    }
    (void)fclose(out);
    return text;
}

static void show_part(FILE *out, const char *name, const char *part) {
    if (part) {
        (void)fprintf(out, " | %s: %s", name, part);
    }
}

char *describe_finding(const struct fxtlint_finding *finding) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_text(&text, &length);
    (void)fprintf(out, "%s in %" PRIu64 " at %" PRIu64 ": %s", finding->rule->id, finding->record,
                  finding->offset, finding->message);
    show_part(out, "subject", finding->subject);
    show_part(out, "expected", finding->expected);
    show_part(out, "found", finding->found);
    show_part(out, "hint", finding->hint);
    const struct fxtlint_word *word = finding->word;
    if (word) {
        show_part(out, "word", word->label);
        show_number(out, "value", word->value);
        show_number(out, "bad", word->bad_bits);
        for (size_t i = 0; i < word->field_count; i++) {
            const struct fxtlint_field *field = &word->fields[i];
            (void)fprintf(out, " [%d..%d] %s", field->low, field->high, field->label);
        }
    }
    (void)fclose(out);
    return text;
}
