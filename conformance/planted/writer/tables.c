/* Providers, and the strings and threads that each has defined. Full tables evict in turn. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "writer.h"

enum {
    MAX_STRING_INDEX = 0x7fff,
    MAX_THREAD_INDEX = 0xff,
    BUCKETS = 4096
};

struct string_entry {
    struct string_entry *next; /* in its bucket */
    uint64_t index;
    uint64_t used_by; /* the latest record */
    size_t length;
    uint8_t key[];
};

struct strings {
    struct string_entry *buckets[BUCKETS];
    struct string_entry *by_index[MAX_STRING_INDEX + 2];
    uint64_t latest;
    uint64_t highest;
};

struct threads {
    struct thread keys[MAX_THREAD_INDEX + 2];
    uint64_t used_by[MAX_THREAD_INDEX + 2];
    uint64_t latest;
    uint64_t highest;
};

struct provider {
    struct provider *next;
    uint32_t id;
    bool declared;
    bool ever_declared;
    struct buffer name;
    struct strings strings;
    struct threads threads;
};

static struct provider first_provider = {0};
static struct provider *current = &first_provider;
static uint32_t current_id;
static uint64_t record_number;
static uint64_t latest_rate;
static struct buffer definition;

/* The latest thread to be interned. Index 0 stands for none. */
static struct {
    struct thread thread;
    uint64_t index;
} shortcut;

static void forget_strings(struct strings *table) {
    if (table->highest == 0) {
        return;
    }
    for (size_t i = 0; i < BUCKETS; i++) {
        for (struct string_entry *entry = NULL; (entry = table->buckets[i]) != NULL; free(entry)) {
            table->buckets[i] = entry->next;
            table->by_index[entry->index] = NULL;
        }
    }
    table->latest = table->highest = 0;
}

static void forget_threads(struct threads *table) {
    table->latest = table->highest = 0;
}

static struct provider *find_provider(uint32_t id) {
    uint64_t key = narrow(PROVIDER_KEY_16_BITS, narrow(PROVIDER_KEY_8_BITS, id, 8), 16);
    struct provider *provider = &first_provider;
    for (size_t count = 1; provider->id != key; count++) {
        if (bug_if(AT_MOST_64_PROVIDERS, count == 64)) {
            provider->declared = true;
            break;
        }
        if (!provider->next) {
            provider->next = allocate(sizeof *provider);
            provider->next->id = (uint32_t)key;
        }
        provider = provider->next;
    }
    return provider;
}

static void switch_to(struct provider *provider, uint32_t id) {
    current = provider;
    current_id = id;
    if (!bug_if(THREAD_SHORTCUT_SURVIVES_SWITCH, shortcut.index != 0)) {
        shortcut.index = 0;
    }
}

uint32_t current_provider(void) {
    return current_id;
}

static void write_provider_info(uint32_t id, struct span name) {
    uint64_t fields = narrow(INFO_ID_24_BITS, id, 24) << 20 | (uint64_t)name.length << 52;
    fields = mistake(INFO_FIELDS_SWAPPED, fields, (uint64_t)name.length << 20 | (uint64_t)id << 52);
    put_word(&definition, (1 + words_for(name.length)) << 4 | 1 << 16 | fields);
    put_stream(&definition, name);
    emit(&definition);
}

static void write_section(uint32_t id) {
    /* The shift of a 32-bit id is easily made in 32 bits. */
    emit_word(1 << 4 | 2 << 16 | narrow(SECTION_ID_SHIFTED_IN_32_BITS, (uint64_t)id << 20, 32));
}

void declare_provider(uint32_t id, struct span name) {
    struct provider *provider = find_provider(id);
    if ((provider->declared || id == 0) && !bug(REPEATED_INFO_KEEPS_TABLES)) {
        forget_strings(&provider->strings);
        forget_threads(&provider->threads);
    }
    if (bug_if(NEW_TRACE_OMITS_KNOWN_PROVIDER, provider->ever_declared && !provider->declared)) {
        write_section(id);
    } else {
        write_provider_info(id, name);
    }
    provider->declared = provider->ever_declared = true;
    provider->name.length = 0;
    append(&provider->name, name.data, name.length);
    switch_to(provider, id);
}

void enter_provider(uint32_t id) {
    if (id == current_id) {
        return;
    }
    struct provider *provider = find_provider(id);
    if (id != 0 && !provider->declared) {
        declare_provider(id, span_of(""));
        return;
    }
    if (bug_if(RETURN_DECLARES_AGAIN, provider->declared)) {
        write_provider_info(id, (struct span){provider->name.data, provider->name.length});
    } else if (!bug(SECTION_NOT_WRITTEN) && !bug_if(SECTION_0_NOT_WRITTEN, id == 0)) {
        write_section(id);
    }
    if (bug_if(SECTION_REPEATS_LATEST_RATE, latest_rate != 0)) {
        write_rate(latest_rate);
    }
    switch_to(bug(SECTION_KEEPS_TABLES) ? current : provider, id);
}

void note_provider_event(uint32_t id) {
    if (bug_if(PROVIDER_EVENT_SWITCHES, id != current_id)) {
        switch_to(find_provider(id), id);
    }
}

void write_rate(uint64_t rate) {
    if (rate == 0 && !bug(RATE_ZERO_ACCEPTED)) {
        refuse("the tick rate is 0");
    }
    if (bug_if(SAME_RATE_NOT_REPEATED, rate == latest_rate) ||
        bug_if(ONLY_FIRST_RATE, latest_rate != 0) ||
        bug_if(NANOSECOND_RATE_NOT_WRITTEN, rate == 1000000000)) {
        return;
    }
    latest_rate = rate;
    if (rate != 0) {
        uint64_t tick = rate < 1000000000 ? 1000000000 / rate : 1;
        rate = mistake(RATE_FROM_WHOLE_NANOSECONDS, rate, 1000000000 / tick);
    }
    put_word(&definition, RECORD_INITIALIZATION | 2 << 4);
    put_word(&definition, narrow(RATE_32_BITS, rate, 32));
    emit(&definition);
}

void reset_providers(void) {
    for (struct provider *provider = &first_provider; provider; provider = provider->next) {
        provider->declared = false;
        if (bug_if(NEW_TRACE_RESETS_ONE_PROVIDER, provider != current)) {
            continue;
        }
        if (!bug(NEW_TRACE_KEEPS_STRINGS)) {
            forget_strings(&provider->strings);
        }
        if (!bug(NEW_TRACE_KEEPS_THREADS)) {
            forget_threads(&provider->threads);
        }
    }
    current = &first_provider;
    current_id = 0;
    if (!bug(NEW_TRACE_KEEPS_THREAD_SHORTCUT)) {
        shortcut.index = 0;
    }
}

void start_record(void) {
    record_number++;
    emit(&definition); /* empty unless a bug held a string record back */
}

static uint32_t hash_of(struct span text, uint32_t multiplier) {
    uint32_t hash = 0;
    for (size_t i = 0; i < text.length; i++) {
        hash = hash * multiplier + text.data[i];
    }
    return hash;
}

static struct string_entry **bucket_of(struct strings *table, struct span key) {
    uint32_t hash = hash_of(key, 0x01000193) * 0x9e3779b1U;
    return &table->buckets[hash >> 20];
}

/* What a string is known by: all of its bytes. The result lasts until the next call. */
static struct span key_of(struct span text) {
    static struct buffer key;
    size_t length =
        (size_t)cap(STRING_KEY_256_BYTES, cap(STRING_KEY_32_BYTES, text.length, 32), 256);
    length = (size_t)cap(STRING_KEY_4096_BYTES, length, 4096);
    length = (size_t)mistake(STRING_KEY_ENDS_AT_NUL, length, length_to_nul(text));
    key.length = 0;
    memcpy(extend(&key, length), text.data, length);
    for (size_t i = 0; i < length; i++) {
        key.data[i] =
            (uint8_t)mistake(STRING_KEY_IGNORES_CASE, key.data[i], (uint8_t)tolower(key.data[i]));
    }
    if (bug_if(STRING_KEY_SKIPS_MIDDLE, length > 64)) {
        memset(key.data + 32, 0, length - 64);
    }
    if (bug_if(STRING_KEY_WHOLE_WORDS, length > 8 && length % 8 != 0)) {
        memset(key.data + length / 8 * 8, 0, length % 8);
    }
    bool weak = bug(STRING_KEY_IS_HASH_31);
    if (weak || bug(STRING_KEY_IS_16_BIT_HASH)) {
        key.length = 0;
        put_word(&key, weak ? hash_of(text, 31) : hash_of(text, 0x01000193) * 0x9e3779b1U >> 16);
    }
    return (struct span){key.data, key.length};
}

static uint64_t next_string_index(struct strings *table) {
    for (;;) {
        uint64_t last = table->latest;
        if (bug_if(STRING_EVICTED_IN_USE_AT_64, last == 64) ||
            bug_if(STRING_EVICTED_IN_USE_AT_512, last == 512) ||
            bug_if(STRING_EVICTED_IN_USE_AT_4096, last == 4096)) {
            last = 0;
        }
        bool wraps =
            last >= MAX_STRING_INDEX && !bug_if(STRING_INDEX_32768_USED, last == MAX_STRING_INDEX);
        crash_if(FULL_STRING_TABLE_CRASHES, wraps);
        table->latest = wraps ? mistake(STRING_INDEX_WRAPS_TO_0, 1, 0) : last + 1;
        const struct string_entry *old = table->by_index[table->latest];
        if (!old || old->used_by != record_number || bug(STRING_EVICTED_IN_USE) ||
            bug(STRING_EVICTED_IN_USE_AT_64) || bug(STRING_EVICTED_IN_USE_AT_512) ||
            bug(STRING_EVICTED_IN_USE_AT_4096)) {
            return table->latest;
        }
    }
}

static void evict(struct strings *table, struct string_entry *old) {
    struct string_entry **link = bucket_of(table, (struct span){old->key, old->length});
    while (*link && *link != old) {
        link = &(*link)->next;
    }
    *link = old->next;
    free(old);
}

static void write_string_record(uint64_t index, struct span text) {
    uint64_t words = 1 + words_for(text.length);
    uint64_t length = mistake(STRING_LENGTH_IN_WORDS, text.length, words - 1);
    words = mistake(STRING_SIZE_COUNTS_TERMINATOR, words, 2 + text.length / 8);
    put_word(&definition, RECORD_STRING | words << 4 |
                              narrow(STRING_INDEX_12_BITS, index, 12) << 16 |
                              narrow(STRING_LENGTH_14_BITS, length, 14) << 32);
    put_stream(&definition, text);
    if (!bug(STRING_RECORD_AFTER_USE)) {
        emit(&definition);
    }
}

static bool is_prefix_of_latest(const struct strings *table, struct span key) {
    const struct string_entry *latest = table->by_index[table->latest];
    return latest && latest->length > key.length && memcmp(latest->key, key.data, key.length) == 0;
}

uint64_t intern_string(struct span text) {
    struct strings *table = &(bug(STRINGS_SHARED) ? &first_provider : current)->strings;
    struct span key = key_of(text);
    if (bug_if(STRING_MATCHES_AS_PREFIX, is_prefix_of_latest(table, key))) {
        return table->latest;
    }
    struct string_entry **bucket = bucket_of(table, key);
    for (struct string_entry *entry = *bucket; entry; entry = entry->next) {
        if (same_bytes(key, (struct span){entry->key, entry->length})) {
            entry->used_by = record_number;
            return entry->index;
        }
    }
    if (bug_if(FULL_STRING_TABLE_GIVES_EMPTY, table->highest == MAX_STRING_INDEX)) {
        return 0;
    }
    uint64_t index = next_string_index(table);
    struct string_entry *old = table->by_index[index];
    if (!bug_if(REUSED_STRING_INDEX_NOT_WRITTEN, old != NULL)) {
        write_string_record(index, text);
    }
    if (old && !bug(EVICTED_STRING_STILL_FOUND)) {
        evict(table, old);
    }
    struct string_entry *entry = allocate(sizeof *entry + key.length);
    *entry = (struct string_entry){*bucket, index, record_number, key.length};
    memcpy(entry->key, key.data, key.length);
    *bucket = table->by_index[index] = entry;
    table->highest = index > table->highest ? index : table->highest;
    return index;
}

static bool same_digits(struct thread a, struct thread b) {
    char digits[2][48];
    snprintf(digits[0], sizeof digits[0], "%" PRIu64 "%" PRIu64, a.pid, a.tid);
    snprintf(digits[1], sizeof digits[1], "%" PRIu64 "%" PRIu64, b.pid, b.tid);
    return strcmp(digits[0], digits[1]) == 0;
}

static bool same_thread(struct thread a, struct thread b) {
    if (a.pid == b.pid && a.tid == b.tid) {
        return true;
    }
    return bug_if(THREAD_KEY_IS_TID, a.tid == b.tid) || bug_if(THREAD_KEY_IS_PID, a.pid == b.pid) ||
           (bug_if(THREAD_KEY_JOINS_DIGITS, a.pid != b.pid && a.tid % 10 == b.tid % 10) &&
            same_digits(a, b)) ||
           bug_if(THREAD_KEY_32_BITS,
                  (uint32_t)a.pid == (uint32_t)b.pid && (uint32_t)a.tid == (uint32_t)b.tid) ||
           bug_if(THREAD_KEY_63_BITS, a.pid == b.pid && a.tid << 1 == b.tid << 1) ||
           bug_if(THREAD_KEY_IS_XOR, (a.pid ^ a.tid) == (b.pid ^ b.tid));
}

static uint64_t next_thread_index(struct threads *table) {
    for (;;) {
        uint64_t last = table->latest;
        bool wraps =
            last >= MAX_THREAD_INDEX && !bug_if(THREAD_INDEX_256_USED, last == MAX_THREAD_INDEX);
        hang_if(FULL_THREAD_TABLE_HANGS, wraps);
        table->latest = wraps ? mistake(THREAD_INDEX_WRAPS_TO_0, 1, 0) : last + 1;
        if (table->used_by[table->latest] != record_number || bug(THREAD_EVICTED_IN_USE)) {
            return table->latest;
        }
    }
}

static uint64_t define_thread(struct threads *table, struct thread thread) {
    if (bug_if(FULL_THREAD_TABLE_OMITS_IDS, table->highest == MAX_THREAD_INDEX)) {
        return 0;
    }
    uint64_t index = next_thread_index(table);
    bool reused = index <= table->highest;
    table->highest = reused ? table->highest : index;
    if (!bug_if(EVICTED_THREAD_STILL_FOUND, reused)) {
        table->keys[index] = thread;
    }
    if (!bug(THREAD_RECORD_NOT_WRITTEN) && !bug_if(REUSED_THREAD_INDEX_NOT_WRITTEN, reused)) {
        put_word(&definition, RECORD_THREAD | 3 << 4 | index << 16);
        put_word(&definition, narrow(TABLE_PID_32_BITS, thread.pid, 32));
        put_word(&definition, thread.tid);
        emit(&definition);
    }
    return index;
}

uint64_t intern_thread(struct thread thread) {
    struct threads *table = &(bug(THREADS_SHARED) ? &first_provider : current)->threads;
    uint64_t index = shortcut.index;
    if (index == 0 || !same_thread(thread, shortcut.thread)) {
        index = table->highest;
        while (index > 0 && !same_thread(thread, table->keys[index])) {
            index--;
        }
        if (index == 0 && !bug_if(THREAD_0_TAKEN_FOR_DEFINED, thread.pid == 0 && thread.tid == 0)) {
            index = define_thread(table, thread);
        }
    }
    table->used_by[index] = record_number;
    shortcut.thread = thread;
    shortcut.index = index;
    return index;
}
