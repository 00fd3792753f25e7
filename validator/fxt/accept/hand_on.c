/* A second walk over accepted events. It checks nothing, and fills in each member as the reference
 * parser does. Being apart from the checks, it costs plain checking nothing. */
#include "fxt/accept/hand_on.h"

#include "fxt/accept/fields.h"

/* A place in one event. Empty byte runs point at the event's start. */
struct walk {
    const uint8_t *event;
    const uint8_t *at;
    const struct fxl_string_table *strings;
    bool big_endian;
};

static FXL_ALWAYS_INLINE size_t field_of(const struct walk *walk, const uint8_t *word,
                                         enum fxt_field field) {
    return fxl_fields_at(word, field, field, walk->big_endian);
}

static FXL_ALWAYS_INLINE uint64_t take_word(struct walk *walk) {
    walk->at += FXT_WORD_BYTES;
    return fxl_load(walk->at - FXT_WORD_BYTES, walk->big_endian);
}

static FXL_ALWAYS_INLINE void take_string(struct walk *walk, size_t ref,
                                          struct fxt_string *string) {
    string->ref = (uint16_t)ref;
    if (ref >= FXT_INLINE_STRING) {
        string->length = ref - FXT_INLINE_STRING;
        string->text = (const char *)(string->length ? walk->at : walk->event);
        walk->at += fxl_padded(string->length);
        return;
    }
    const struct fxl_string_entry *entry = fxl_find_string(walk->strings, ref);
    if (FXL_LIKELY(entry)) {
        string->text = entry->text;
        string->length = entry->length;
    } else {
        string->text = "";
        string->length = 0;
    }
}

static FXL_ALWAYS_INLINE void take_thread(struct walk *walk, const struct fxl_thread_entry *threads,
                                          struct fxt_thread *thread) {
    size_t ref = field_of(walk, walk->event, FXT_F_EVENT_THREAD);
    thread->ref = (uint8_t)ref;
    if (ref) {
        thread->pid = threads[ref].pid;
        thread->tid = threads[ref].tid;
    } else {
        thread->pid = take_word(walk);
        thread->tid = take_word(walk);
    }
}

/* A trace mixes the types of numbers, so this has no branch on them. `end` is the argument's. */
static FXL_ALWAYS_INLINE uint64_t number_of(const struct walk *walk, uint64_t header,
                                            const uint8_t *end) {
    static const uint64_t sign_bits[16] = {[FXT_ARG_INT32] = UINT64_C(1) << 31};
    uint64_t sign = sign_bits[fxt_field_get(header, FXT_F_ARG_TYPE)];
    uint64_t last_word = fxl_load(end - FXT_WORD_BYTES, walk->big_endian);
    /* Where a word holds the value, these bits of the header are reserved, and so 0. */
    uint64_t in_header = (fxt_field_get(header, FXT_F_ARG_VALUE) ^ sign) - sign;
    return in_header | (last_word & -(uint64_t)(walk->at != end));
}

static FXL_ALWAYS_INLINE void take_argument(struct walk *walk, struct fxt_argument *argument) {
    const uint8_t *start = walk->at;
    uint64_t header = take_word(walk);
    const uint8_t *end = start + fxt_field_get(header, FXT_F_ARG_SIZE) * FXT_WORD_BYTES;
    unsigned type = (unsigned)fxt_field_get(header, FXT_F_ARG_TYPE);
    memset(&argument->as, 0, sizeof argument->as);
    argument->type = (uint8_t)type;
    argument->name.undefined = false;
    argument->extra.data = walk->event;
    argument->extra.length = 0;
    take_string(walk, field_of(walk, start, FXT_F_ARG_NAME), &argument->name);
    if (type == FXT_ARG_STRING) {
        take_string(walk, field_of(walk, start, FXT_F_ARG_STRING), &argument->as.string);
    } else if (type == FXT_ARG_BLOB) {
        size_t length = (size_t)fxt_field_get(header, FXT_F_ARG_BLOB_LENGTH);
        argument->as.blob = (struct fxt_bytes){length ? walk->at : walk->event, length};
    } else if (type == FXT_ARG_BOOL && fxl_host_is_big_endian()) {
        /* Only there does a bool not lie in the lowest byte of the union's number. */
        argument->as.bool_value = fxt_field_get(header, FXT_F_ARG_BOOL);
    } else {
        argument->as.uint_value = number_of(walk, header, end);
    }
    walk->at = end;
}

/* What follows the arguments: nothing, a data word, or an instant's scope word. */
static FXL_ALWAYS_INLINE void take_last_word(struct walk *walk, const uint8_t *end,
                                             struct fxt_record *record) {
    record->as.event.end = 0;
    record->as.event.id = 0;
    record->extra.data = walk->event;
    record->extra.length = 0;
    if (walk->at == end) {
        return;
    }
    if (record->as.event.type == FXT_EVENT_INSTANT) {
        record->extra = (struct fxt_bytes){walk->at, FXT_WORD_BYTES};
    } else {
        *(record->as.event.type == FXT_EVENT_DURATION_COMPLETE ? &record->as.event.end
                                                               : &record->as.event.id) =
            take_word(walk);
    }
}

static uint64_t count_events(const uint8_t *at, const uint8_t *end, bool big_endian) {
    uint64_t count = 0;
    for (; at < end; count++) {
        at += fxt_field_get(fxl_load(at, big_endian), FXT_F_RECORD_SIZE) * FXT_WORD_BYTES;
    }
    return count;
}

static FXL_ALWAYS_INLINE bool hand_on(struct fxl_receiver receiver,
                                      const struct fxl_provider *provider,
                                      const struct fxl_accept_input *input,
                                      struct fxl_accepted *accepted, bool big_endian) {
    struct fxt_argument arguments[FXT_MAX_ARGUMENTS];
    struct fxt_record record;
    memset(&record, 0, sizeof record);
    record.kind = FXT_KIND_EVENT;
    record.arguments = arguments;
    record.source.offset = input->offset;
    record.source.provider = provider->id;
    record.source.ticks_per_second = provider->ticks_per_second;
    record.source.condition = FXT_SOUND;
    record.source.big_endian = big_endian;

    const struct fxl_string_table *strings = provider->strings;
    const struct fxl_thread_entry *threads = provider->threads;
    const uint8_t *stop = input->bytes + accepted->bytes;
    for (const uint8_t *event = input->bytes; event != stop;) {
        struct walk walk = {event, event, strings, big_endian};
        uint64_t header = take_word(&walk);
        size_t size = (size_t)fxt_field_get(header, FXT_F_RECORD_SIZE) * FXT_WORD_BYTES;
        size_t count = (size_t)fxt_field_get(header, FXT_F_EVENT_ARGUMENT_COUNT);
        record.source.size = size;
        record.source.bytes.data = event;
        record.source.bytes.length = size;
        record.as.event.type = (uint8_t)fxt_field_get(header, FXT_F_EVENT_TYPE);
        record.argument_count = count;
        record.timestamp = take_word(&walk);
        take_thread(&walk, threads, &record.thread);
        take_string(&walk, field_of(&walk, event, FXT_F_EVENT_CATEGORY), &record.category);
        take_string(&walk, field_of(&walk, event, FXT_F_EVENT_NAME), &record.name);
        for (size_t i = 0; i < count; i++) {
            take_argument(&walk, &arguments[i]);
        }
        event += size;
        take_last_word(&walk, event, &record);
        if (FXL_UNLIKELY(!receiver.on_record(receiver.context, &record))) {
            accepted->bytes = (size_t)(event - input->bytes);
            accepted->last = accepted->bytes - record.source.bytes.length;
            accepted->records = count_events(input->bytes, event, big_endian);
            return false;
        }
        record.source.offset += record.source.size;
    }
    return true;
}

bool fxl_hand_on(struct fxl_receiver receiver, const struct fxl_provider *provider,
                 const struct fxl_accept_input *input, struct fxl_accepted *accepted) {
    return input->big_endian ? hand_on(receiver, provider, input, accepted, true)
                             : hand_on(receiver, provider, input, accepted, false);
}
