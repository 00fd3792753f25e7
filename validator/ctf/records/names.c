#include "ctf/records/names.h"

#include <string.h>

#include "core/array.h"
#include "core/bytes.h"

static const struct ctf_name whole_names[] = {
    {MEANS_SWITCH, "sched_switch"},       {MEANS_SWITCH_IN, "thread_switched_in"},
    {MEANS_WAKEUP, "sched_wakeup"},       {MEANS_WAKEUP, "sched_wakeup_new"},
    {MEANS_THREAD, "sched_process_fork"}, {MEANS_THREAD, "lttng_statedump_process_state"},
};

/* The first three win over the rest, and over later ones: "syscall_entry_exit" is an entry. */
static const struct ctf_name words[] = {
    {MEANS_ENTRY, "entry"}, {MEANS_ENTRY, "enter"}, {MEANS_EXIT, "exit"},  {MEANS_ENTRY, "begin"},
    {MEANS_ENTRY, "start"}, {MEANS_EXIT, "end"},    {MEANS_EXIT, "leave"},
};

enum {
    STRONG_WORDS = 3
};

static const char separators[] = "_:.- ";

static size_t word_at(const char *text, size_t length) {
    size_t i = 0;
    while (i < COUNT_OF(words) && !fxl_text_is(text, length, words[i].stem)) {
        i++;
    }
    return i;
}

/* Cuts the word out, with a separator next to it. */
static const char *without(const char *name, size_t from, size_t to, struct fxl_arena *arena) {
    size_t length = strlen(name);
    if (to < length) {
        to++;
    } else if (from > 0) {
        from--;
    }
    char *stem = fxl_arena_take(arena, length + 1, 1);
    if (stem) {
        memcpy(stem, name, from);
        memcpy(stem + from, name + to, length - to + 1);
    }
    return stem;
}

struct ctf_name ctf_understand_name(const char *name, struct fxl_arena *arena) {
    for (size_t i = 0; i < COUNT_OF(whole_names); i++) {
        if (strcmp(name, whole_names[i].stem) == 0) {
            return whole_names[i];
        }
    }
    if (strcmp(name, "isr_exit_to_scheduler") == 0) {
        return (struct ctf_name){MEANS_EXIT, "isr"};
    }
    size_t best = COUNT_OF(words);
    size_t best_at = 0;
    for (size_t at = 0; name[at] && best >= STRONG_WORDS; at += strspn(name + at, separators)) {
        size_t length = strcspn(name + at, separators);
        size_t word = word_at(name + at, length);
        if (word < COUNT_OF(words)) {
            best = word;
            best_at = at;
        }
        at += length;
    }
    if (best == COUNT_OF(words)) {
        return (struct ctf_name){MEANS_NOTHING, name};
    }
    return (struct ctf_name){words[best].meaning,
                             without(name, best_at, best_at + strlen(words[best].stem), arena)};
}
