/* Inputs of a few records, each of which may be at a limit. */
#include "cases/mixture.h"
#include "core/random.h"
#include "format/encoder.h"
#include "format/layout.h"
#include "fuzz/inputs/generate.h"

static void compose_unknown(struct composer *composer) {
    static const struct {
        unsigned type;
        enum fxt_field field;
    } subtypes[] = {{0, FXT_F_RECORD_TYPE},
                    {FXT_RECORD_METADATA, FXT_F_METADATA_TYPE},
                    {FXT_RECORD_METADATA, FXT_F_TRACE_INFO_TYPE},
                    {FXT_RECORD_SCHEDULING, FXT_F_SCHEDULING_TYPE},
                    {FXT_RECORD_PROFILER, FXT_F_PROFILER_TYPE},
                    {FXT_RECORD_LARGE, FXT_F_LARGE_TYPE},
                    {FXT_RECORD_LARGE, FXT_F_LARGE_BLOB_FORMAT}};
    struct dice *dice = &composer->dice;
    if (one_in(dice, 6)) {
        struct fxt_record event = draw_typed_record(composer, "instant");
        event.as.event.type = (uint8_t)(FXT_EVENT_FLOW_END + 1 + roll(dice, 5));
        compose(composer, event);
        return;
    }
    uint64_t header = 0; /* padding, unless the draw is an unassigned type */
    for (int i = 0; i < 3 && header == 0; i++) {
        size_t pick = roll(dice, COUNT_OF(subtypes));
        enum fxt_field field = subtypes[pick].field;
        header = subtypes[pick].type | fxt_field_put(field, roll(dice, 16));
        if (field == FXT_F_TRACE_INFO_TYPE) {
            header |= fxt_field_put(FXT_F_METADATA_TYPE, FXT_METADATA_TRACE_INFO);
        }
        header = fxl_kind_of(header) == FXT_KIND_UNKNOWN ? header : 0;
    }
    header = one_in(dice, 8) ? 0 : header;
    size_t most = fxl_size_field(header) == FXT_F_LARGE_SIZE ? 10000 : FXT_MAX_RECORD_WORDS;
    size_t words = (size_t)roll_magnitude(dice, may_have(dice, HAS_LONG) ? most : 8);
    compose_plainly(composer, unknown_record(dice->owner, header, words));
}

/* Makes the record as large as a record can be, or for a writer a few words larger. */
static void fill_record(struct composer *composer, struct fxt_record *record) {
    struct dice *dice = &composer->dice;
    const char *type = fxt_text_record_type(record)->name;
    bool is_blob = record->kind == FXT_KIND_BLOB;
    if (!is_blob && (!exposes_argument(dice->owner, type, FXT_ARG_BLOB) ||
                     !may_have(dice, FIRST_ARGUMENT_TYPE + FXT_ARG_BLOB))) {
        return;
    }
    struct fxt_argument *filling = pool_take(&dice->owner->pool, sizeof *filling);
    filling->type = FXT_ARG_BLOB;
    if (is_blob) {
        set_bytes(record, "payload", (struct fxt_bytes){0});
    } else {
        record->arguments = filling;
        record->argument_count = 1;
    }
    /* Empty text takes no room, whether it is interned or not. */
    if (one_in(dice, 2)) {
        record->category.length = record->name.length = 0;
    }
    struct fxt_record plain = inlined(&dice->owner->pool, *record);
    size_t words = (size_t)fxl_measure(&plain, &(struct fxl_misfit){0});
    size_t wanted = FXT_MAX_RECORD_WORDS + (may_have(dice, HAS_DOUBT) ? roll(dice, 5) : 0);
    filling->as.blob =
        bytes_of_length(dice, words < wanted ? (wanted - words) * FXT_WORD_BYTES : 1);
    if (is_blob) {
        set_bytes(record, "payload", filling->as.blob);
    }
}

/* Gives one key more than its field can count. */
static void pass_limit(struct composer *composer, struct fxt_record *record) {
    struct dice *dice = &composer->dice;
    const struct text_type *type = fxt_text_record_type(record);
    const struct text_key *chosen = NULL;
    size_t seen = 0;
    FOR_EACH_KEY (key, type) {
        if ((holds_bytes(key) || key->value == VALUE_ARGUMENTS) && key->max <= UINT16_MAX &&
            exposes(dice->owner, type->name, key->name) && one_in(dice, ++seen)) {
            chosen = key;
        }
    }
    if (!chosen) {
        return;
    }
    size_t most = (size_t)chosen->max;
    size_t amount = most + (one_in(dice, 2) ? 1 : 1 + roll(dice, 2 * most));
    if (chosen->value == VALUE_ARGUMENTS) {
        record->argument_count = 0;
        while (record->argument_count < amount) {
            add_argument(dice->owner, record,
                         plain_argument(dice->owner, (unsigned)record->argument_count));
        }
        return;
    }
    amount *= chosen->value == VALUE_FRAMES ? sizeof(uint64_t) : 1;
    struct fxt_bytes bytes = (holds_text(chosen) ? text_of_length : bytes_of_length)(dice, amount);
    set_value(record, chosen, (struct value){.bytes = bytes});
}

/* Another event of the same span or flow, `ticks` from it as far as time allows. */
static void compose_relative(struct composer *composer, const struct fxt_record *event,
                             unsigned type, int ticks) {
    struct dice *dice = &composer->dice;
    struct fxt_record relative = *event;
    uint64_t time = event->timestamp + (uint64_t)(int64_t)ticks;
    bool in_range = (ticks < 0) == (time < event->timestamp) &&
                    time <= composer->providers[composer->current].last_time;
    relative.timestamp = in_range ? time : event->timestamp;
    relative.as.event.type = (uint8_t)type;
    relative.argument_count = 0;
    if (type == FXT_EVENT_DURATION_END && one_in(dice, 4)) {
        set_bytes(&relative, "name", draw_text(dice, LONG_BYTES - 1));
    } else if (type == FXT_EVENT_ASYNC_END && one_in(dice, 4)) {
        relative.thread.tid ^= 2;
    }
    if (exposes(dice->owner, fxt_text_record_type(&relative)->name, NULL)) {
        compose(composer, relative);
    }
}

/* With what it presumes, such as the begin of an end. */
static void compose_in_context(struct composer *composer, struct fxt_record record) {
    unsigned type = record.kind == FXT_KIND_EVENT ? record.as.event.type : FXT_EVENT_INSTANT;
    bool flow = type >= FXT_EVENT_FLOW_BEGIN;
    unsigned first = type;
    unsigned last = type;
    if (type >= FXT_EVENT_ASYNC_BEGIN) {
        first = flow ? FXT_EVENT_FLOW_BEGIN : FXT_EVENT_ASYNC_BEGIN;
        last = flow ? FXT_EVENT_FLOW_END : FXT_EVENT_ASYNC_END;
    } else if (type == FXT_EVENT_DURATION_BEGIN || type == FXT_EVENT_DURATION_END) {
        first = FXT_EVENT_DURATION_BEGIN;
        last = FXT_EVENT_DURATION_END;
    } else if (record.kind == FXT_KIND_PROFILER_MMAP) {
        struct fxt_record module = draw_typed_record(composer, "profiler_module");
        module.as.module.id = record.as.mmap.module_id;
        compose(composer, module);
        if (one_in(&composer->dice, 3)) {
            compose(composer, draw_typed_record(composer, "profiler_module"));
        }
    }
    if (flow) {
        compose_relative(composer, &record, FXT_EVENT_DURATION_BEGIN, -2);
    }
    if (type != first) {
        compose_relative(composer, &record, first, -1);
    }
    compose(composer, record);
    if (type != last) {
        compose_relative(composer, &record, last, 1);
    }
    if (flow) {
        compose_relative(composer, &record, FXT_EVENT_DURATION_END, 2);
    }
}

static void compose_setting(struct composer *composer) {
    struct dice *dice = &composer->dice;
    if (tries(dice, HAS_PROVIDERS, 3)) {
        (composer->provider_count < 2 || one_in(dice, 3) ? compose_provider
                                                         : compose_return)(composer);
    }
    uint32_t id = composer->providers[roll(dice, composer->provider_count)].id;
    if (id != 0 && tries(dice, HAS_PROVIDER_EVENT, 4)) {
        compose_plainly(composer,
                        (struct fxt_record){.kind = FXT_KIND_PROVIDER_EVENT, .as.provider.id = id});
    }
    if (tries(dice, HAS_UNKNOWN_RECORD, 3)) {
        compose_unknown(composer);
    }
    if (!tries(dice, HAS_SECOND_TRACE, 5)) {
        return;
    }
    if (dice->owner->for_writer) {
        add_item(&composer->script, &dice->owner->pool, (struct item){.new_trace = true});
        compose_start(composer);
    } else {
        compose_plainly(composer, (struct fxt_record){.kind = FXT_KIND_MAGIC});
    }
}

void compose_short(struct composer *composer, size_t turns) {
    struct dice *dice = &composer->dice;
    bool presses = dice->owner->for_writer && may_have(dice, HAS_DOUBT);
    compose_start(composer);
    for (size_t turn = 0; turn < turns; turn++) {
        if (turn > 0 && one_in(dice, 12)) {
            compose(composer, composer->previous);
        }
        const char *type = record_types[draw_feature(dice, dice->features & TYPE_FEATURES)];
        struct fxt_record record = draw_typed_record(composer, type);
        if (presses && one_in(dice, turns + 1)) {
            pass_limit(composer, &record);
        } else if (tries(dice, HAS_LONG, 2 * turns)) {
            fill_record(composer, &record);
        }
        compose_in_context(composer, record);
        if (turn + 1 < turns || (!dice->owner->for_writer && one_in(dice, 2))) {
            compose_setting(composer);
        }
    }
}
