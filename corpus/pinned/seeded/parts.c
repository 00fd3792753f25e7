#include "seeded/parts.h"

#include <stdio.h>
#include <string.h>

bool print_seeded_part(const char *name) {
    static const struct part {
        const char *name;
        case_fn *print;
        unsigned cases;
    } parts[] = {
        {"mistakes", print_mistakes, 1500},   {"damage", print_damage, 3000},
        {"starts", print_start, 700},         {"evidence", print_evidence, 5000},
        {"far", print_far_evidence, 600},     {"long", print_long_trace, 250},
        {"huge", print_huge_trace, 50},       {"timelines", print_timeline, 2500},
        {"writer", print_writer_calls, 1000},
    };
    static struct maker maker;
    for (const struct part *part = parts; part < parts + COUNT_OF(parts); part++) {
        if (strcmp(part->name, name) == 0) {
            for (unsigned seed = 0; seed < part->cases; seed++) {
                printf("\n== %s %u\n", name, seed);
                start_maker(&maker, seed);
                part->print(&maker);
            }
            buffer_free(&maker.bytes);
            return true;
        }
    }
    return false;
}
