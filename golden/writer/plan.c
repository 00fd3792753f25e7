/* Chooses a record's references and finds its size. Nothing changes until the plan is committed, so
 * a refusal leaves no stray definition. */
#include "writer/state.h"

static enum fxtwriter_status check_index(struct fxtwriter *writer, enum fxw_table table,
                                         uint16_t index, const void *content, size_t length) {
    const struct fxw_entry *entry =
        fxw_entry_at(&writer->tables, table, writer->provider->scope, index);
    FXW_TRY(fxw_refuse_if(writer, !entry, FXTWRITER_BAD_REFERENCE,
                          "an index that this provider has not defined"));
    return fxw_refuse_if(writer,
                         !fxw_same_content((struct fxt_bytes){entry->content, entry->length},
                                           (struct fxt_bytes){content, length}),
                         FXTWRITER_BAD_REFERENCE, "an index that stands for something else");
}

/* The index that has this content, in the tables or earlier in the plan, or 0. */
static uint16_t known_index(struct fxtwriter *writer, const struct fxw_plan *plan,
                            const struct fxw_key *key) {
    const struct fxw_entry *entry = fxw_entry_with(&writer->tables, key);
    if (entry) {
        return entry->index;
    }
    for (size_t i = 0; i < plan->definition_count; i++) {
        const struct fxw_definition *planned = &plan->definitions[i];
        if (planned->key.table == key->table &&
            fxw_same_content(planned->key.content, key->content)) {
            return planned->index;
        }
    }
    return 0;
}

/* `memory` is what the plan has taken so far. */
static bool can_define(const struct fxtwriter *writer, enum fxw_table table, uint32_t index,
                       size_t length, size_t memory) {
    return index <= (table == FXW_THREADS ? FXT_MAX_THREAD_INDEX : FXT_MAX_STRING_INDEX) &&
           1 + fxt_words_for(length) <= FXT_MAX_RECORD_WORDS &&
           memory + fxw_define_cost(NULL, length) + writer->reserve <= writer->tables.left;
}

bool fxw_would_intern(const struct fxtwriter *writer, enum fxw_table table, size_t length) {
    uint32_t next = table == FXW_THREADS ? writer->next_thread : writer->provider->next_string;
    return can_define(writer, table, next, length, 0);
}

/* Plans a definition and returns its index, or 0 if the table or the memory is full. */
static uint16_t new_index(struct fxtwriter *writer, struct fxw_plan *plan,
                          const struct fxw_key *key) {
    uint32_t *next = key->table == FXW_THREADS ? &plan->next_thread : &plan->next_string;
    size_t length = key->content.length;
    if (!can_define(writer, key->table, *next, length, plan->memory)) {
        return 0;
    }
    uint16_t index = (uint16_t)*next;
    *next = fxw_free_index(writer, key->table, index + 1U);
    plan->definitions[plan->definition_count++] = (struct fxw_definition){*key, index};
    plan->definition_words += 1 + fxt_words_for(length);
    plan->memory += fxw_define_cost(NULL, length);
    return index;
}

uint32_t fxw_free_index(struct fxtwriter *writer, enum fxw_table table, uint32_t from) {
    if (table == FXW_THREADS) {
        while (from <= FXT_MAX_THREAD_INDEX && fxw_thread_is_used(writer, from)) {
            from++;
        }
        return from;
    }
    while (fxw_entry_at(&writer->tables, table, writer->provider->scope, (uint16_t)from)) {
        from++;
    }
    return from;
}

static enum fxtwriter_status plan_string(struct fxtwriter *writer, struct fxw_plan *plan,
                                         struct fxt_string *string, bool intern) {
    if (string->ref & FXT_INLINE_STRING) {
        if (string->length == 0 && !plan->exact) {
            string->ref = 0;
        }
        FXW_TRY(fxw_unportable_if(writer, string->length == 0 && string->ref,
                                  "an empty inline string"));
        return fxw_check_text(writer, string);
    }
    if (string->ref) {
        return check_index(writer, FXW_STRINGS, string->ref, string->text, string->length);
    }
    if (string->length == 0) {
        return FXTWRITER_OK;
    }
    if (plan->exact) {
        string->ref = FXT_INLINE_STRING;
        return fxw_check_text(writer, string);
    }
    struct fxw_key key = fxw_key_of(&writer->tables, FXW_STRINGS, writer->provider->scope,
                                    string->text, string->length);
    string->ref = known_index(writer, plan, &key);
    if (string->ref == 0) {
        FXW_TRY(fxw_check_text(writer, string));
        uint16_t index = intern ? new_index(writer, plan, &key) : 0;
        string->ref = index ? index : FXT_INLINE_STRING;
    }
    return FXTWRITER_OK;
}

/* A kernel object's name may be any bytes, but only inline. */
static enum fxtwriter_status plan_name(struct fxtwriter *writer, struct fxw_plan *plan) {
    struct fxt_string *name = &plan->record.name;
    if (plan->record.kind != FXT_KIND_KERNEL_OBJECT ||
        (name->ref && !(name->ref & FXT_INLINE_STRING)) || name->length == 0 ||
        fxw_is_sound_text(name->text, name->length)) {
        return plan_string(writer, plan, name, true);
    }
    name->ref = FXT_INLINE_STRING;
    return writer->flags & FXTWRITER_ALLOW_UNPORTABLE ? FXTWRITER_OK : fxw_check_text(writer, name);
}

static enum fxtwriter_status plan_thread(struct fxtwriter *writer, struct fxw_plan *plan,
                                         struct fxt_thread *thread, uint64_t ids[2], bool intern) {
    ids[0] = thread->pid;
    ids[1] = thread->tid;
    if (thread->ref) {
        return check_index(writer, FXW_THREADS, thread->ref, ids, FXW_THREAD_BYTES);
    }
    if (intern && !plan->exact) {
        struct fxw_key key = fxw_key_of(&writer->tables, FXW_THREADS, writer->provider->scope, ids,
                                        FXW_THREAD_BYTES);
        uint16_t index = known_index(writer, plan, &key);
        thread->ref = (uint8_t)(index ? index : new_index(writer, plan, &key));
    }
    return FXTWRITER_OK;
}

/* Only the record's size tells readers whether an inline process has one word or two. Where that
 * leaves room for doubt, the process must have an index. */
static enum fxtwriter_status plan_process(struct fxtwriter *writer, struct fxw_plan *plan) {
    struct fxt_record *record = &plan->record;
    bool two_words = record->as.userspace_object.inline_tid;
    bool doubtful = record->extra.length || (two_words && record->argument_count);
    bool intern = doubtful || (record->thread.tid && !two_words);
    FXW_TRY(plan_thread(writer, plan, &record->thread, plan->thread_ids[0], intern));
    FXW_TRY(fxw_refuse_if(writer, doubtful && !record->thread.ref, FXTWRITER_MISUSE,
                          "an inline process that could be read as one word or as two"));
    return fxw_suspect_if(writer, two_words && !record->thread.ref, "a two-word inline process");
}

static enum fxtwriter_status plan_references(struct fxtwriter *writer, struct fxw_plan *plan,
                                             bool intern_values) {
    struct fxt_record *record = &plan->record;
    unsigned members = fxl_members(record->kind);
    if (record->kind == FXT_KIND_USERSPACE_OBJECT) {
        FXW_TRY(plan_process(writer, plan));
    } else if (members & FXL_HAS_THREAD_REF) {
        FXW_TRY(plan_thread(writer, plan, &record->thread, plan->thread_ids[0], true));
    }
    if (record->kind == FXT_KIND_LEGACY_SWITCH) {
        FXW_TRY(
            plan_thread(writer, plan, &record->as.scheduling.incoming, plan->thread_ids[1], true));
    }
    if (members & FXL_HAS_CATEGORY_REF) {
        FXW_TRY(plan_string(writer, plan, &record->category, true));
    }
    if (members & FXL_HAS_NAME_REF) {
        FXW_TRY(plan_name(writer, plan));
    }
    for (size_t i = 0; i < record->argument_count; i++) {
        struct fxt_argument *argument = &plan->arguments[i];
        FXW_TRY(plan_string(writer, plan, &argument->name, true));
        if (argument->type == FXT_ARG_STRING) {
            FXW_TRY(plan_string(writer, plan, &argument->as.string, intern_values));
        }
    }
    return FXTWRITER_OK;
}

static enum fxtwriter_status status_of(const struct fxl_misfit *misfit) {
    static const enum fxtwriter_status statuses[] = {
        [FXL_MISFIT_NUMBER] = FXTWRITER_OUT_OF_RANGE,
        [FXL_MISFIT_SIZE] = FXTWRITER_TOO_LARGE,
        [FXL_MISFIT_CONTRADICTION] = FXTWRITER_MISUSE,
    };
    return statuses[misfit->kind];
}

static enum fxtwriter_status plan_once(struct fxtwriter *writer, struct fxw_plan *plan,
                                       const struct fxt_record *record, bool intern_values) {
    plan->record = *record;
    plan->record.arguments = plan->arguments;
    for (size_t i = 0; i < record->argument_count; i++) {
        plan->arguments[i] = record->arguments[i];
    }
    plan->interns_values = intern_values;
    plan->definition_count = 0;
    plan->definition_words = 0;
    plan->memory = record->kind == FXT_KIND_PROFILER_MODULE ? fxw_define_cost(NULL, 0) : 0;
    plan->next_string = writer->provider->next_string;
    plan->next_thread = writer->next_thread;
    FXW_TRY(plan_references(writer, plan, intern_values));

    struct fxl_misfit misfit;
    plan->words = fxl_measure(&plan->record, &misfit);
    if (plan->words == 0) {
        return fxw_refuse_if(writer, true, status_of(&misfit), misfit.label);
    }
    return fxw_unportable_if(writer, plan->words > FXT_MAX_RECORD_WORDS,
                             "a large record over 4095 words");
}

enum fxtwriter_status fxw_plan(struct fxtwriter *writer, struct fxw_plan *plan,
                               const struct fxt_record *record, bool exact) {
    FXW_TRY(fxw_ready(writer));
    FXW_TRY(fxw_check_record(writer, record));
    plan->exact = exact;
    /* Values seldom repeat and would crowd the names out, so they are interned only to fit. */
    enum fxtwriter_status status = plan_once(writer, plan, record, false);
    if (!exact && (status == FXTWRITER_TOO_LARGE || status == FXTWRITER_UNPORTABLE)) {
        status = plan_once(writer, plan, record, true);
    }
    return status;
}
