#include "targets/state.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "fxt/explain/describe.h"

struct fxl_targets *fxl_targets_new(const struct fxl_targets_setup *setup) {
    struct fxl_targets *targets = calloc(1, sizeof *targets);
    if (!targets) {
        return NULL;
    }
    targets->rules = setup->rules;
    targets->perfetto_release =
        setup->perfetto_release ? setup->perfetto_release : FXL_PERFETTO_NEWEST;
    targets->zstd = setup->zstd;
    targets->reporter.rules = fxl_target_rules;
    targets->reporter.counts = targets->counts;
    targets->reporter.on_finding = setup->on_finding;
    targets->reporter.context = setup->context;
    targets->reporter.draft.locator = setup->locator;
    targets->reporter.max_per_rule = setup->max_per_rule;
    targets->reporter.surveyor = setup->surveyor;
    /* A surveyor needs the place of each finding, so none may be merely counted. */
    targets->most_shown =
        setup->max_per_rule && !setup->surveyor ? setup->max_per_rule : UINT64_MAX;

    struct fxl_budget *budget = &targets->budget;
    budget->limit = setup->table_memory ? setup->table_memory : FXL_DEFAULT_TABLE_MEMORY;
    targets->providers = FXL_MAP_OF(uint64_t, budget);
    targets->definitions = FXL_MAP_OF(struct fxl_definition, budget);
    targets->processes = FXL_MAP_OF(struct fxl_claim, budget);
    targets->threads = targets->processes;
    targets->counters = targets->processes;
    targets->counter_arena.budget = budget;
    targets->counters.arena = &targets->counter_arena;
    fxl_target_rewind_tables(targets);
    fxl_replay_start(targets,
                     setup->timeline_memory ? setup->timeline_memory : FXL_DEFAULT_TIMELINE_MEMORY);
    return targets;
}

void fxl_targets_free(struct fxl_targets *targets) {
    if (targets) {
        fxl_target_free_tables(targets);
        fxl_replay_free(targets);
        free(targets);
    }
}

struct fxl_draft *fxl_target_draft(struct fxl_targets *targets, enum fxl_target_rule rule,
                                   uint64_t offset) {
    if (!(targets->rules & FXL_RULE_BIT(rule))) {
        return NULL;
    }
    targets->reported |= FXL_RULE_BIT(rule);
    return fxl_report_begin(&targets->reporter, rule, offset, offset);
}

static struct fxl_draft *draft_on_record(struct fxl_targets *targets, enum fxl_target_rule rule) {
    const struct fxt_record *record = targets->record;
    struct fxl_draft *draft = fxl_target_draft(targets, rule, record->source.offset);
    if (draft) {
        fxl_describe_header(&draft->subject, fxl_header_of(record));
        if (record->name.length) {
            fxl_text_add(&draft->subject, ": ");
            fxl_text_quote(&draft->subject, record->name.text, record->name.length);
        }
    }
    return draft;
}

void fxl_target_warn(struct fxl_targets *targets, enum fxl_target_rule rule, const char *format,
                     ...) {
    struct fxl_draft *draft = draft_on_record(targets, rule);
    if (draft) {
        va_list values;
        va_start(values, format);
        fxl_text_vadd(&draft->message, format, values);
        va_end(values);
        fxl_report_send(&targets->reporter);
    }
}

void fxl_target_warn_argument(struct fxl_targets *targets, enum fxl_target_rule rule,
                              size_t position, const char *effect) {
    struct fxl_draft *draft = draft_on_record(targets, rule);
    if (draft) {
        const struct fxt_string *name = &targets->record->arguments[position].name;
        fxl_text_add(&draft->message, "argument %zu (", position + 1);
        fxl_text_quote(&draft->message, name->text, name->length);
        fxl_text_add(&draft->message, ") %s", effect);
        fxl_report_send(&targets->reporter);
    }
}

void fxl_target_give_up(struct fxl_targets *targets, const struct fxl_budget *budget,
                        const char *lost, const char *excuse) {
    struct fxl_draft *draft = fxl_target_draft(
        targets, TARGET_INCOMPLETE, targets->record ? targets->record->source.offset : 0);
    if (!draft) {
        return;
    }
    fxl_text_add(&draft->message, "the target rules on %s were not checked to the end: ", lost);
    if (excuse) {
        fxl_text_add(&draft->message, "they need a second pass, and ");
        fxl_text_escape(&draft->message, excuse, strlen(excuse));
    } else {
        fxl_text_no_memory(&draft->message, budget,
                           budget == &targets->budget
                               ? "they need more than the table memory limit"
                               : "they need more than the timeline memory limit");
    }
    fxl_report_send(&targets->reporter);
}

static void check_byte_order(struct fxl_targets *targets) {
    static const struct {
        enum fxl_target_rule rule;
        const char *effect;
    } readers[] = {
        {PERFETTO_BIG_ENDIAN, "Perfetto does not recognise the file"},
        {CPP_BIG_ENDIAN, "trace2json refuses the file"},
        {RUST_BIG_ENDIAN, "Fuchsia's Rust reader returns an error and no records"},
    };
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (fxl_target_unreported(targets, readers[i].rule)) {
            fxl_target_warn(targets, readers[i].rule, "the trace is big-endian: %s",
                            readers[i].effect);
        }
    }
}

static void allow_usual_events(struct fxl_targets *targets) {
    uint64_t rate = targets->record->source.ticks_per_second;
    bool allowed = !(targets->rules & (FXL_CPP_RULES | FXL_RUST_RULES)) && !targets->exhausted &&
                   targets->replay.order.mode != ORDER_OFF;
    targets->usual_rate = allowed ? rate : 0;
    targets->last_usual_tick = allowed ? fxl_last_plain_tick(targets, rate) : 0;
}

static FXL_NEVER_INLINE bool check_record(struct fxl_targets *targets,
                                          const struct fxt_record *record) {
    if (record->source.condition == FXT_UNREADABLE) {
        return !targets->reporter.stopped;
    }
    targets->record = record;
    fxl_target_track_tables(targets);
    if (record->source.big_endian) {
        check_byte_order(targets);
    }
    if (targets->rules & FXL_PERFETTO_RULES) {
        fxl_check_perfetto(targets);
    }
    if (targets->rules & FXL_CPP_RULES) {
        fxl_check_cpp(targets);
    }
    if (targets->rules & FXL_RUST_RULES) {
        fxl_check_rust(targets);
    }
    if (record->kind == FXT_KIND_EVENT) {
        allow_usual_events(targets);
    }
    return !targets->reporter.stopped;
}

/* An event is usual if Perfetto is the only target, and its thread and its times need no second
 * look. Returns the lane of such an event, or NULL. */
static inline struct fxl_lane *usual_lane(struct fxl_targets *targets,
                                          const struct fxt_record *record) {
    const struct fxt_thread *thread = &record->thread;
    const struct fxl_recent_thread *recent = fxl_thread_slot(targets, thread);
    bool usual = record->kind == FXT_KIND_EVENT && record->source.condition == FXT_SOUND &&
                 record->source.ticks_per_second == targets->usual_rate &&
                 (record->timestamp | record->as.event.end) <= targets->last_usual_tick &&
                 !thread->undefined && recent->tid == thread->tid && recent->pid == thread->pid &&
                 recent->claimed_thread;
    return usual ? recent->lane : NULL;
}

/* Deals with a begin or an end that only moves the top of its stack, without a call. */
static inline bool try_plain_step(struct fxl_targets *targets, const struct fxt_record *record,
                                  struct fxl_lane *lane, uint64_t time) {
    struct fxl_order *order = &targets->replay.order;
    if (record->as.event.type == FXT_EVENT_DURATION_END) {
        if (!fxl_is_plain_step(lane, true) || !fxl_order_passes(order, time)) {
            return false;
        }
        lane->depth--;
        return true;
    }
    const struct fxl_recent_string *name = fxl_recent_string(targets, &record->name);
    if (record->as.event.type != FXT_EVENT_DURATION_BEGIN || !name || !name->title ||
        !fxl_is_plain_step(lane, false) || !fxl_order_passes(order, time)) {
        return false;
    }
    lane->stack[lane->depth++] = (struct fxl_mark){time,
                                                   0,
                                                   record->source.offset,
                                                   name->title,
                                                   FXT_EVENT_DURATION_BEGIN,
                                                   lane->track.position & FXL_LAST_TRACK};
    return true;
}

bool fxl_targets_add(struct fxl_targets *targets, const struct fxt_record *record) {
    struct fxl_lane *lane = usual_lane(targets, record);
    if (FXL_UNLIKELY(!lane)) {
        return check_record(targets, record);
    }
    uint64_t time = fxl_perfetto_time(record->timestamp, targets->usual_rate);
    if (record->argument_count == 0 && try_plain_step(targets, record, lane, time)) {
        return true;
    }
    targets->record = record;
    return fxl_check_usual_event(targets, lane, time);
}

bool fxl_targets_finish(struct fxl_targets *targets) {
    targets->record = NULL;
    fxl_finish_cpp(targets);
    if (targets->reporter.stopped || fxl_replay_finish(targets)) {
        return true;
    }
    fxl_target_rewind_tables(targets);
    return false;
}

void fxl_targets_add_again(struct fxl_targets *targets, const struct fxt_record *record) {
    if (record->source.condition == FXT_UNREADABLE) {
        return;
    }
    targets->record = record;
    if (record->kind == FXT_KIND_EVENT && !fxl_is_too_large_for_perfetto(record)) {
        fxl_replay_add(targets);
    } else {
        fxl_target_track_tables(targets);
    }
    targets->record = NULL;
}

void fxl_targets_finish_again(struct fxl_targets *targets, const char *excuse) {
    if (!excuse) {
        (void)fxl_replay_finish(targets);
    } else if (targets->replay.order.mode != ORDER_OFF) {
        fxl_replay_give_up(targets, excuse);
    }
}

uint64_t fxl_targets_count(const struct fxl_targets *targets, enum fxl_target_rule rule) {
    return targets->counts[rule];
}
