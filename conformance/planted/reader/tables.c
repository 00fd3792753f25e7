/* The string and thread tables of each provider. */
#include <stdlib.h>
#include <string.h>

#include "reader.h"

enum {
    PAGE_STRINGS = 256,
    PAGES = 128,
    THREADS = 256
};

struct string_entry {
    struct span text; /* in the input; no data if it is undefined */
    size_t offset;    /* of its record */
    size_t returns;   /* its provider's, when it was defined */
};

struct provider {
    struct provider *next;
    uint32_t id;
    struct span name;
    size_t returns;     /* sections that came back to it */
    unsigned doublings; /* of a string table that starts with one page */
    uint64_t newest_index;
    struct span newest_text;
    size_t string_count;
    size_t string_bytes;
    struct string_entry *pages[PAGES];
    struct thread threads[THREADS];
    bool has_thread[THREADS];
};

static struct provider first_provider;
static struct provider *current = &first_provider;
static uint32_t current_id;
static size_t provider_count = 1;

/* The latest lookups. Index 0 stands for none. */
static struct {
    uint64_t string_index;
    struct span string;
    uint64_t thread_index;
    struct thread thread;
} latest;

static uint64_t key_of(uint32_t id) {
    uint64_t key = narrow(PROVIDER_KEY_16_BITS, narrow(PROVIDER_KEY_8_BITS, id, 8), 16);
    return narrow(PROVIDER_KEY_31_BITS, key, 31);
}

static struct provider *find_provider(uint32_t id) {
    uint64_t key = key_of(id);
    struct provider *provider = &first_provider;
    while (provider && provider->id != key) {
        provider = provider->next;
    }
    return provider;
}

static struct provider *add_provider(uint32_t id) {
    static struct provider *last = &first_provider;
    if (!bug_if(AT_MOST_16_PROVIDERS, provider_count >= 16) &&
        !bug_if(AT_MOST_256_PROVIDERS, provider_count >= 256)) {
        last->next = allocate(sizeof *last);
        last = last->next;
        provider_count++;
    }
    last->id = (uint32_t)key_of(id);
    return last;
}

static void switch_to(struct provider *provider, uint32_t id) {
    current = provider;
    current_id = id;
    if (!bug_if(STRING_CACHE_SURVIVES_SWITCH, latest.string_index != 0)) {
        latest.string_index = 0;
    }
    if (!bug_if(THREAD_CACHE_SURVIVES_SWITCH, latest.thread_index != 0)) {
        latest.thread_index = 0;
    }
}

uint32_t current_provider(void) {
    return current_id;
}

/* Finds none without a bug. */
static struct provider *take_over_namesake(uint32_t id, struct span name) {
    for (struct provider *other = first_provider.next; other; other = other->next) {
        if (bug_if(PROVIDER_KEY_IS_NAME, same_bytes(other->name, name))) {
            other->id = id;
            return other;
        }
    }
    return NULL;
}

void declare_provider(uint32_t id, struct span name) {
    struct provider *known = find_provider(id);
    known = known ? known : take_over_namesake(id, name);
    if (bug_if(INFO_CLEARS_PREVIOUS_PROVIDER, current->string_count > 0)) {
        forget_strings();
    }
    if (!known || bug(REPEATED_INFO_ADDS_PROVIDER)) {
        switch_to(add_provider(id), id);
    } else {
        switch_to(known, id);
        forget_strings();
        forget_threads();
    }
    current->name = name;
    current->returns = 0;
}

void enter_provider(uint32_t id) {
    struct provider *known = find_provider(id);
    crash_if(UNDECLARED_SECTION_CRASHES, !known);
    bool same = known == current;
    switch_to(known ? known : add_provider(id), id);
    current->returns += known && !same;
    if (bug(SECTION_CLEARS_STRINGS) || bug_if(SAME_SECTION_CLEARS_STRINGS, same)) {
        forget_strings();
    }
    if (bug(SECTION_CLEARS_THREADS)) {
        forget_threads();
    }
}

void forget_strings(void) {
    for (size_t i = 0; i < PAGES; i++) {
        free(current->pages[i]);
        current->pages[i] = NULL;
    }
    current->string_count = 0;
    current->string_bytes = 0;
    current->doublings = 0;
    current->newest_index = 0;
    current->newest_text.length = 0;
    latest.string_index = 0;
}

void forget_threads(void) {
    memset(current->has_thread, 0, sizeof current->has_thread);
    latest.thread_index = 0;
}

static struct string_entry *string_slot(uint64_t index) {
    index = narrow(STRING_SLOT_14_BITS, narrow(STRING_SLOT_10_BITS, index, 10), 14);
    struct provider *owner = bug(STRINGS_SHARED) ? &first_provider : current;
    struct string_entry **page = &owner->pages[index / PAGE_STRINGS % PAGES];
    if (!*page) {
        *page = allocate(PAGE_STRINGS * sizeof **page);
    }
    return &(*page)[index % PAGE_STRINGS];
}

static struct span redefined(struct span old, struct span text) {
    static struct buffer mixed;
    if (bug(FIRST_STRING_WINS) || bug_if(EMPTY_REDEFINITION_IGNORED, text.length == 0) ||
        bug_if(SAME_LENGTH_REDEFINITION_IGNORED, text.length == old.length)) {
        return old;
    }
    if (bug_if(SHORTER_STRING_KEEPS_TAIL, text.length < old.length)) {
        uint8_t *copy = memcpy(allocate(old.length), old.data, old.length);
        append(&mixed, (const void *)&copy, sizeof copy); /* keeps it reachable */
        return (struct span){memcpy(copy, text.data, text.length), old.length};
    }
    text.length = (size_t)cap(LONGER_STRING_KEEPS_LENGTH, text.length, old.length);
    return text;
}

/* The table has a fixed size, so only a bug makes this matter. */
static void resize_strings(uint64_t index) {
    if (index >> current->doublings >= PAGE_STRINGS) {
        current->doublings++;
        crash_if(STRING_TABLE_DOUBLES_ONCE, index >> current->doublings >= PAGE_STRINGS);
    }
    if (bug_if(LOWER_STRING_INDEX_TRUNCATES, index < current->newest_index)) {
        for (uint64_t lost = index + 1; lost <= current->newest_index; lost++) {
            string_slot(lost)->text.data = NULL;
        }
        latest.string_index = 0;
    }
}

void define_string(uint64_t index, struct span text) {
    crash_if(STRING_INDEX_32767_CRASHES, index == 0x7fff);
    if (bug_if(EMPTY_STRING_RECORD_IGNORED, text.length == 0) ||
        bug_if(REPEATED_TEXT_NOT_STORED,
               text.length > 0 && same_bytes(text, current->newest_text)) ||
        bug_if(AT_MOST_4096_STRINGS, current->string_count >= 4096) ||
        bug_if(STRING_ARENA_1M, current->string_bytes + text.length > 1 << 20)) {
        return;
    }
    resize_strings(index);
    current->newest_index = index;
    current->newest_text = text;
    index = mistake(STRINGS_NUMBERED_IN_ORDER, index, current->string_count + 1);
    struct string_entry *entry = string_slot(index);
    current->string_count += !entry->text.data;
    current->string_bytes += text.length;
    entry->text = entry->text.data ? redefined(entry->text, text) : text;
    entry->offset = record_offset;
    entry->returns = current->returns;
    if (index == latest.string_index && !bug(STRING_CACHE_SURVIVES_REDEFINITION)) {
        latest.string_index = 0;
    }
}

struct span find_string(uint64_t index) {
    if (index != 0 && index == latest.string_index) {
        return latest.string;
    }
    const struct string_entry *entry = string_slot(index);
    if (!entry->text.data) {
        if (index == 0) {
            return span_of("");
        }
        crash_if(UNDEFINED_STRING_CRASHES, true);
        refuse("a string is undefined");
    }
    refuse_if(STRINGS_AFTER_RETURN_LOST, entry->returns > 0 && entry->returns != current->returns);
    if (bug_if(STRING_POINTS_INTO_BUFFER, record_offset - entry->offset > 1 << 16)) {
        return span_of("\x04\x01");
    }
    latest.string_index = index;
    latest.string = entry->text;
    return entry->text;
}

static struct provider *thread_owner(void) {
    return bug(THREADS_SHARED) ? &first_provider : current;
}

void define_thread(uint64_t index, struct thread thread) {
    struct provider *owner = thread_owner();
    index = narrow(THREAD_SLOT_7_BITS, index, 7);
    if (bug_if(THREAD_255_IGNORED, index == 255)) {
        return;
    }
    if (owner->has_thread[index]) {
        struct thread old = owner->threads[index];
        if (bug(FIRST_THREAD_WINS) ||
            bug_if(SAME_TID_REDEFINITION_IGNORED, old.tid == thread.tid)) {
            return;
        }
        thread.pid = mistake(REDEFINED_THREAD_KEEPS_PID, thread.pid, old.pid);
        if (bug_if(THREAD_REDEFINITION_INSERTS, index < 255 && owner->has_thread[index + 1])) {
            memmove(&owner->threads[index + 1], &owner->threads[index],
                    (size_t)(255 - index) * sizeof thread);
            latest.thread_index = 0;
        }
    }
    owner->threads[index] = thread;
    owner->has_thread[index] = !bug_if(ZERO_TID_MEANS_UNDEFINED, thread.tid == 0);
    if (index == latest.thread_index && !bug(THREAD_CACHE_SURVIVES_REDEFINITION)) {
        latest.thread_index = 0;
    }
}

struct thread find_thread(uint64_t index) {
    const struct provider *owner = thread_owner();
    if (index != 0 && index == latest.thread_index) {
        return latest.thread;
    }
    index = narrow(THREAD_SLOT_7_BITS, index, 7);
    if (!owner->has_thread[index]) {
        crash_if(UNDEFINED_THREAD_CRASHES, true);
        refuse("a thread is undefined");
    }
    latest.thread_index = index;
    latest.thread = owner->threads[index];
    return latest.thread;
}
