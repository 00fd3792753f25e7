/* Inputs that fill tables, buffers and stacks. */
#include "cases/mixture.h"
#include "fuzz/inputs/generate.h"

enum {
    MOST_RECORDS = 70000, /* past a 16-bit count, and twice round the string table */
    MOST_TEXT_BYTES = 3 << 20,
    MOST_PROVIDERS = 600,
    MOST_DEPTH = 1100,
    HUGE_PAYLOAD_BYTES = 9 << 20, /* past 20 bits of words */
    MOST_PLACES = 8
};

/* How a place in the records picks from a series of strings or threads. */
enum habit {
    ALWAYS_FIRST,
    ALWAYS_NEW,
    NEW_OR_OLD,
    HABITS
};

struct series {
    size_t count;
    size_t table; /* the size of the reader's */
};

struct press {
    struct composer *composer;
    struct series strings;
    struct series threads;
    size_t text_bytes;
    enum habit habits[MOST_PLACES];
};

/* An old one is often about a power of two back, where a table of that size drops it. */
static size_t pick_member(struct dice *dice, struct series *series, enum habit habit) {
    if (series->count == 0 || habit == ALWAYS_NEW || (habit == NEW_OR_OLD && one_in(dice, 2))) {
        return series->count++;
    }
    return habit == ALWAYS_FIRST ? 0 : series->count - (size_t)roll_magnitude(dice, series->count);
}

static void pick_string(struct press *press, enum habit habit, struct fxt_string *string) {
    struct dice *dice = &press->composer->dice;
    size_t known = press->strings.count;
    size_t member = pick_member(dice, &press->strings, habit);
    *string = distinct_text(dice->owner, press->composer->index_seed + member,
                            press->text_bytes + member % 8);
    if (!dice->owner->for_writer) {
        uint16_t index = (uint16_t)(1 + member % press->strings.table);
        if (member == known && may_have(dice, HAS_INDEXED_TEXT)) {
            compose_plainly(press->composer, (struct fxt_record){.kind = FXT_KIND_STRING,
                                                                 .name = *string,
                                                                 .as.definition.index = index});
        }
        string->ref = may_have(dice, HAS_INDEXED_TEXT) ? index : (uint16_t)FXT_INLINE_STRING;
    }
}

static void pick_thread(struct press *press, enum habit habit, struct fxt_thread *thread) {
    struct dice *dice = &press->composer->dice;
    size_t known = press->threads.count;
    size_t member = pick_member(dice, &press->threads, habit);
    *thread = (struct fxt_thread){.pid = 1 + member % 37, .tid = 1 + member / 37};
    if (may_have(dice, HAS_INDEXED_THREAD)) {
        uint8_t index = (uint8_t)(1 + member % press->threads.table);
        if (member == known) {
            compose_plainly(press->composer, (struct fxt_record){.kind = FXT_KIND_THREAD,
                                                                 .thread = *thread,
                                                                 .as.definition.index = index});
        }
        thread->ref = index;
    }
}

static void pick_places(struct press *press, void *owner, const struct text_type *type,
                        size_t *place) {
    for (const struct text_key *key = type->keys; key->name; key++) {
        void *member = (char *)owner + key->offset;
        if (key->value == VALUE_STRING) {
            pick_string(press, press->habits[(*place)++ % MOST_PLACES], member);
        } else if (key->value == VALUE_THREAD_REF) {
            pick_thread(press, press->habits[(*place)++ % MOST_PLACES], member);
        }
    }
}

/* A record that means something alone, and has little in it but its references. */
static struct fxt_record lone_record(struct composer *composer) {
    struct dice *dice = &composer->dice;
    const char *type = record_types[draw_feature(dice, dice->features & TYPE_FEATURES)];
    const struct text_type *layout = type_named(type);
    bool needs_context = layout->kind == FXT_KIND_EVENT
                             ? layout->number > FXT_EVENT_COUNTER && !key_named(layout, "end")
                             : is_of_process(layout);
    if ((needs_context || one_in(dice, 3)) && exposes(dice->owner, "instant", NULL)) {
        type = "instant";
    }
    struct fxt_record record = sample(dice->owner, type);
    if (tries(dice, FIRST_ARGUMENT_TYPE + FXT_ARG_STRING, 2) &&
        exposes_argument(dice->owner, type, FXT_ARG_STRING)) {
        add_argument(dice->owner, &record, sample_argument(dice->owner, FXT_ARG_STRING, 1));
    }
    return record;
}

static void press_tables(struct composer *composer) {
    struct dice *dice = &composer->dice;
    size_t count = MANY_RECORDS + (size_t)roll_magnitude(dice, MOST_RECORDS / MANY_RECORDS) *
                                      (one_in(dice, 3) ? MANY_RECORDS : 4);
    size_t room = MOST_TEXT_BYTES / count / 2;
    struct press press = {.composer = composer,
                          .strings.table = FXT_MAX_STRING_INDEX,
                          .threads.table = FXT_MAX_THREAD_INDEX,
                          .text_bytes =
                              4 + (size_t)roll_magnitude(dice, one_in(dice, 3) ? room / 4 : 8)};
    for (size_t i = 0; i < MOST_PLACES; i++) {
        press.habits[i] = (enum habit)roll(dice, HABITS);
    }
    const struct fxt_record models[] = {lone_record(composer), lone_record(composer)};
    for (size_t i = 0; i < count; i++) {
        struct fxt_record record = models[one_in(dice, 4)];
        const struct text_type *type = fxt_text_record_type(&record);
        struct fxt_argument *arguments = pool_copy(&dice->owner->pool, record.arguments,
                                                   record.argument_count * sizeof *arguments);
        size_t place = 0;
        pick_places(&press, &record, type, &place);
        for (size_t k = 0; k < record.argument_count; k++) {
            pick_places(&press, &arguments[k], fxt_text_argument_type(&arguments[k]), &place);
        }
        record.arguments = arguments;
        if (key_named(type, "ts")) {
            record.timestamp = composer->clock += TICKS_APART;
        }
        if (key_named(type, "end")) {
            record.as.event.end = record.timestamp + 1;
        }
        compose_plainly(composer, record);
    }
}

static void press_providers(struct composer *composer) {
    struct dice *dice = &composer->dice;
    size_t count = (size_t)roll_magnitude(dice, MOST_PROVIDERS / 8) * 8;
    const char *type = fxt_text_record_type((struct fxt_record[]){lone_record(composer)})->name;
    for (size_t i = 0; i < 2 * count; i++) {
        (i < count ? compose_provider : compose_return)(composer);
        compose(composer, draw_typed_record(composer, type));
    }
}

static void press_stack(struct composer *composer) {
    size_t depth = (size_t)roll_magnitude(&composer->dice, MOST_DEPTH / 8) * 8;
    for (size_t i = 0; i < 2 * depth; i++) {
        compose(composer,
                sample(composer->dice.owner, i < depth ? "duration_begin" : "duration_end"));
    }
}

static void press_buffer(struct composer *composer, const char *type) {
    struct dice *dice = &composer->dice;
    size_t pieces = (size_t)roll_magnitude(dice, HUGE_PAYLOAD_BYTES >> 15);
    struct fxt_record blob = draw_typed_record(composer, type);
    set_bytes(&blob, "payload",
              bytes_of_length(dice, (pieces << 15) + roll(dice, 2) * roll(dice, 99)));
    compose(composer, lone_record(composer));
    compose(composer, blob);
    compose(composer, lone_record(composer));
}

void compose_long(struct composer *composer) {
    struct dice *dice = &composer->dice;
    const char *blob = one_in(dice, 2) ? "large_blob" : "bare_large_blob";
    size_t theme = roll(dice, 8);
    if (theme == 0) {
        compose_short(composer, MANY_RECORDS + roll(dice, 200));
        return;
    }
    /* One doubtful record would leave all the others ungraded. */
    dice->features &=
        ~(FEATURE(HAS_DOUBT) | FEATURE(HAS_ERROR) | FEATURE(HAS_LONG) | FEATURE(HAS_EXTRA_WORDS));
    compose_start(composer);
    if (theme == 1 && may_have(dice, HAS_PROVIDERS)) {
        press_providers(composer);
    } else if (theme == 2 && exposes(dice->owner, "duration_begin", NULL) &&
               exposes(dice->owner, "duration_end", NULL)) {
        press_stack(composer);
    } else if (theme == 3 && exposes(dice->owner, blob, NULL)) {
        press_buffer(composer, blob);
    } else {
        press_tables(composer);
    }
}
