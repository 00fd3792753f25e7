#include "ctf/records/names.h"

#include <string.h>
#include <strings.h>

#include "core/array.h"

/* The first three win over the rest, and over later ones: "syscall_entry_exit" is an entry. */
static const struct {
    enum ctf_meaning meaning;
    const char *text;
} words[] = {
    {MEANS_ENTRY, "entry"}, {MEANS_ENTRY, "enter"}, {MEANS_EXIT, "exit"},  {MEANS_ENTRY, "begin"},
    {MEANS_ENTRY, "start"}, {MEANS_EXIT, "end"},    {MEANS_EXIT, "leave"},
};

enum {
    STRONG_WORDS = 3,
    MOST_CLUES = 16 /* of a payload */
};

static const char separators[] = "_:.- ";

static size_t word_at(const char *text, size_t length) {
    size_t i = 0;
    while (i < COUNT_OF(words) &&
           (strlen(words[i].text) != length || strncasecmp(text, words[i].text, length) != 0)) {
        i++;
    }
    return i;
}

/* Cuts the word out, with a separator next to it. */
static const char *without(const char *name, size_t from, size_t to, struct fxl_arena *arena) {
    size_t length = strlen(name);
    if (to < length && strchr(separators, name[to])) {
        to++;
    } else if (to == length && from > 0 && strchr(separators, name[from - 1])) {
        from--;
    }
    char *stem = fxl_arena_take(arena, length + 1, 1);
    if (stem) {
        memcpy(stem, name, from);
        memcpy(stem + from, name + to, length - to + 1);
    }
    return stem;
}

/* A word also ends before a capital that follows a small letter. */
static size_t word_length(const char *text) {
    size_t length = 0;
    while (text[length] && !strchr(separators, text[length]) &&
           !(length > 0 && text[length - 1] >= 'a' && text[length - 1] <= 'z' &&
             text[length] >= 'A' && text[length] <= 'Z')) {
        length++;
    }
    return length;
}

static struct ctf_name by_words(const char *name, struct fxl_arena *arena) {
    size_t best = COUNT_OF(words);
    size_t best_at = 0;
    for (size_t at = 0; name[at] && best >= STRONG_WORDS; at += strspn(name + at, separators)) {
        size_t length = word_length(name + at);
        size_t word = word_at(name + at, length);
        if (word < COUNT_OF(words)) {
            best = word;
            best_at = at;
        }
        at += length;
    }
    if (best == COUNT_OF(words)) {
        return (struct ctf_name){.stem = name};
    }
    return (struct ctf_name){.meaning = words[best].meaning,
                             .stem =
                                 without(name, best_at, best_at + strlen(words[best].text), arena)};
}

static bool is_paired(const struct ctf_name *name) {
    return name->meaning == MEANS_ENTRY || name->meaning == MEANS_EXIT;
}

static bool matches(const char *pattern, const char *name) {
    if (*pattern != '*') {
        return strcmp(pattern, name) == 0;
    }
    size_t length = strlen(name);
    return length >= strlen(pattern + 1) &&
           strcasecmp(pattern + 1, name + length - strlen(pattern + 1)) == 0;
}

struct clues {
    struct ctf_clue items[MOST_CLUES + 1];
    size_t count;
};

static void add_clues(struct clues *clues, const struct ctf_field *payload,
                      const struct ctf_known_field *known) {
    for (; payload && known && known->name; known++) {
        const struct ctf_field *member = ctf_member_named(payload, known->name);
        if (member && clues->count < MOST_CLUES) {
            clues->items[clues->count++] = (struct ctf_clue){member, known->fact};
        }
    }
}

static void follow(const struct ctf_convention *convention, const struct ctf_event_class *class,
                   struct ctf_name *name, struct clues *clues) {
    if (convention->meaning == MEANS_ENTRY
            ? !is_paired(name) || !matches(convention->name, name->stem)
            : !matches(convention->name, class->name)) {
        return;
    }
    if (convention->meaning != MEANS_ENTRY) {
        name->meaning = convention->meaning;
        name->stem = convention->stem ? convention->stem : class->name;
    }
    name->is_of_cpu = convention->is_of_cpu;
    add_clues(clues, class->payload, convention->fields);
}

static bool understand(const struct ctf_event_class *class, struct ctf_name *name,
                       bool has_own_thread, struct fxl_arena *arena) {
    struct clues clues = {0};
    add_clues(&clues, class->payload, has_own_thread ? ctf_threads_in_payloads : NULL);
    for (const struct ctf_producer *row = ctf_producers; row < ctf_producers + CTF_PRODUCERS;
         row++) {
        add_clues(&clues, class->payload, row->in_payloads);
        for (const struct ctf_convention *each = row->conventions; each && each->name; each++) {
            follow(each, class, name, &clues);
        }
    }
    struct ctf_clue *kept = fxl_arena_take(arena, clues.count + 1, sizeof *kept);
    name->in_payload = kept ? memcpy(kept, clues.items, clues.count * sizeof *kept) : NULL;
    return kept != NULL;
}

/* Whether a payload's thread is the event's own. It is not where switches tell the threads, or if
 * an entry and its exit would then part. */
static bool has_threads_in_payloads(const struct ctf_stream_class *stream,
                                    const struct ctf_name *names) {
    for (size_t i = 0; i < stream->event_count; i++) {
        const struct ctf_name *name = &names[stream->events[i].index];
        struct clues clues = {0};
        add_clues(&clues, stream->events[i].payload, ctf_threads_in_payloads);
        if (name->meaning == MEANS_SWITCH || name->meaning == MEANS_SWITCH_IN ||
            (is_paired(name) && !name->is_of_cpu && clues.count == 0)) {
            return false;
        }
    }
    return true;
}

static bool understand_stream(const struct ctf_stream_class *stream, struct ctf_name *names,
                              bool may_have_threads, struct fxl_arena *arena) {
    for (size_t i = 0; i < stream->event_count; i++) {
        struct ctf_name *name = &names[stream->events[i].index];
        *name = by_words(stream->events[i].name, arena);
        if (!name->stem || !understand(&stream->events[i], name, false, arena)) {
            return false;
        }
    }
    bool has_threads = may_have_threads && has_threads_in_payloads(stream, names);
    for (size_t i = 0; has_threads && i < stream->event_count; i++) {
        struct ctf_name *name = &names[stream->events[i].index];
        if (name->meaning <= MEANS_EXIT && !understand(&stream->events[i], name, true, arena)) {
            return false;
        }
    }
    return true;
}

bool ctf_understand_names(const struct ctf_schema *schema, struct ctf_name *names,
                          struct fxl_arena *arena) {
    bool may_have_threads = !ctf_producer_of(schema)->lists_all_threads;
    for (size_t i = 0; i < schema->stream_count; i++) {
        if (!understand_stream(&schema->streams[i], names, may_have_threads, arena)) {
            return false;
        }
    }
    bool has_wakeups = false;
    for (size_t i = 0; i < schema->event_count; i++) {
        has_wakeups |= names[i].meaning == MEANS_WAKEUP && !strstr(names[i].stem, "_new");
    }
    for (size_t i = 0; i < schema->event_count; i++) {
        if (names[i].meaning == MEANS_WAKING) {
            names[i].meaning = has_wakeups ? MEANS_THREAD : MEANS_WAKEUP;
        }
    }
    return true;
}

enum ctf_fact ctf_fact_in_context(const char *name) {
    for (const struct ctf_producer *row = ctf_producers; row < ctf_producers + CTF_PRODUCERS;
         row++) {
        for (const struct ctf_known_field *known = row->in_contexts; known && known->name;
             known++) {
            if (known->name[0] == name[0] && strcmp(known->name, name) == 0) {
                return known->fact;
            }
        }
    }
    return FACT_COUNT;
}
