#include "ctf/records/pairs.h"

#include <string.h>

struct ctf_open_entry {
    const char *stem;
    uint64_t number;
    struct ctf_label label;
};

static bool push(struct ctf_pairs *pairs, struct ctf_stack *stack, struct ctf_open_entry entry) {
    if (stack->count == CTF_MOST_OPEN_ENTRIES) {
        stack->count /= 2;
        memcpy(stack->entries, stack->entries + stack->count, stack->count * sizeof entry);
    }
    if (stack->count == stack->capacity) {
        size_t capacity = stack->capacity ? 4 * stack->capacity : 4;
        struct ctf_open_entry *entries = fxl_arena_take(pairs->arena, capacity, sizeof entry);
        if (!entries) {
            return false;
        }
        if (stack->count > 0) {
            memcpy(entries, stack->entries, stack->count * sizeof entry);
        }
        stack->entries = entries;
        stack->capacity = capacity;
    }
    stack->count_before = stack->count;
    stack->entries[stack->count++] = entry;
    return true;
}

static void toggle(struct ctf_pairs *pairs, uint64_t number) {
    pairs->bits[number / 8] ^= (uint8_t)(1U << number % 8);
}

static void undo_latest(struct ctf_pairs *pairs, struct ctf_stack *stack) {
    if (stack->count < stack->count_before) {
        toggle(pairs, stack->entries[stack->count].number);
        toggle(pairs, stack->latest_number);
    }
    stack->count = stack->count_before;
    stack->latest = stack->time_before;
}

bool ctf_pairs_add(struct ctf_pairs *pairs, struct ctf_stack *stack, const struct ctf_name *name,
                   struct ctf_label label, uint64_t time) {
    uint64_t number = pairs->count++;
    if (number % 8 == 0) {
        uint8_t *bits = fxl_grow(pairs->arena->budget, pairs->bits, &pairs->capacity,
                                 (size_t)(number / 8 + 1), 1);
        if (!bits) {
            return false;
        }
        pairs->bits = bits;
        bits[number / 8] = 0;
    }
    /* Viewers sort by time, so an event this far out of order cannot be paired. */
    if (time < stack->time_before) {
        return true;
    }
    if (time < stack->latest) {
        undo_latest(pairs, stack);
    }
    stack->time_before = stack->latest;
    stack->count_before = stack->count;
    stack->latest_number = number;
    stack->latest = time;
    if (name->meaning == MEANS_ENTRY) {
        return push(pairs, stack, (struct ctf_open_entry){name->stem, number, label});
    }
    for (size_t i = stack->count; i-- > 0;) {
        /* A system call's exit may have another number than its entry, as after sigreturn. */
        const struct ctf_label *own = &stack->entries[i].label;
        if ((label.kind != FACT_ADDRESS || own->kind != FACT_ADDRESS ||
             own->value == label.value) &&
            strcmp(stack->entries[i].stem, name->stem) == 0) {
            toggle(pairs, stack->entries[i].number);
            toggle(pairs, number);
            stack->count = i;
            break;
        }
    }
    return true;
}

bool ctf_pairs_take(struct ctf_pairs *pairs) {
    uint64_t number = pairs->taken++;
    return number < pairs->count && pairs->bits[number / 8] >> number % 8 & 1;
}

struct ctf_label *ctf_label_at(struct ctf_stack *stack, uint64_t depth) {
    return depth < stack->capacity ? &stack->entries[depth].label : NULL;
}

void ctf_pairs_free(struct ctf_pairs *pairs) {
    fxl_release(pairs->arena->budget, pairs->bits, pairs->capacity);
}
