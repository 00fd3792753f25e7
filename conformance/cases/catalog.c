#include "cases/catalog.h"

#include <string.h>

const char is_silent[] = "The format does not say what this means. It causes no crash and no hang.";

const char later_replaces[] = "A later definition of an index replaces the earlier from there on.";
const char yields_whole_records[] =
    "A trace that stops inside a record yields the whole records before it, and no other.";

/* After the last case of its group, or at the end. */
static size_t place_for(const struct catalog *catalog, const char *name) {
    size_t group_length = strcspn(name, "/") + 1;
    size_t place = catalog->count;
    while (place > 0 && strncmp(catalog->cases[place - 1].name, name, group_length) != 0) {
        place--;
    }
    return place > 0 ? place : catalog->count;
}

void add_case(struct catalog *catalog, struct test_case test, const char *name, ...) {
    if (!(test.family->side & catalog->side)) {
        return;
    }
    va_list arguments;
    va_start(arguments, name);
    test.name = pool_vformat(&catalog->pool, name, arguments);
    va_end(arguments);
    catalog->cases = pool_grow(&catalog->pool, catalog->cases, catalog->count, sizeof test);
    size_t place = place_for(catalog, test.name);
    memmove(&catalog->cases[place + 1], &catalog->cases[place],
            (catalog->count++ - place) * sizeof test);
    catalog->cases[place] = test;
}

void add_singles(struct catalog *catalog, const struct single *singles, size_t count) {
    for (size_t i = 0; i < count; i++) {
        add_case(catalog, (struct test_case){.family = &singles[i].family}, "%s", singles[i].name);
    }
}

void add_both_encodings(struct catalog *catalog, struct test_case test, unsigned encoding,
                        const char *name) {
    if (catalog->side == WRITERS || encoding == 0) {
        add_case(catalog, test, "%s", name);
        return;
    }
    add_case(catalog, test, "%s-inline", name);
    test.encoding = encoding;
    add_case(catalog, test, "%s-indexed", name);
}

void catalog_fill(struct catalog *catalog) {
    add_record_cases(catalog);
    add_argument_cases(catalog);
    add_place_cases(catalog);
    add_table_cases(catalog);
    add_provider_cases(catalog);
    add_skip_cases(catalog);
    add_damage_cases(catalog);
    add_limit_cases(catalog);
    add_bit_cases(catalog);
    add_reference_cases(catalog);
    add_size_cases(catalog);
    add_large_cases(catalog);
    add_ordinary_cases(catalog);
    add_malformed_cases(catalog);
    add_twin_cases(catalog);
    add_many_provider_cases(catalog);
    add_redefinition_cases(catalog);
    add_survival_cases(catalog);
    add_wrapping_cases(catalog);
    add_sequence_cases(catalog);
    add_second_trace_cases(catalog);
    add_combination_cases(catalog);
    add_related_cases(catalog);
    add_unusual_cases(catalog);
    add_forbidden_cases(catalog);
}

void build_case(struct scenario *scenario, const struct test_case *test) {
    scenario->encoding = test->encoding;
    scenario->unsupported = declared_exception(scenario->declaration, test->name);
    test->family->build(scenario, test);
}
