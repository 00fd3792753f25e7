/* The list of cases. A name never changes once it is released: known-failures files hold them. */
#ifndef CONFORM_CATALOG_H
#define CONFORM_CATALOG_H

#include "cases/samples.h"

enum grading {
    GRADE_EXACT,   /* the meaning must come through */
    GRADE_CUT,     /* likewise, but a reader may refuse after it */
    GRADE_LIMIT,   /* likewise, or it is refused, or a row suffers the loss that it allows */
    GRADE_SURVIVE, /* anything but a crash, a hang or a writer's faulty trace */
    GRADE_OBSERVE  /* likewise, and it is no pass */
};

enum side {
    READERS = 1,
    WRITERS = 2,
    BOTH = READERS | WRITERS,
    LIVE_PROVIDERS = 4
};

struct test_case;
typedef void build_fn(struct scenario *scenario, const struct test_case *test);

/* Cases that share a requirement, and a function that builds them from their parameters. */
struct family {
    enum side side;
    enum grading grading;
    build_fn *build;
    const char *requirement;
};

/* The requirement of what is only observed. */
extern const char is_silent[];
/* Those that several files share. */
extern const char later_replaces[];
extern const char yields_whole_records[];

struct test_case {
    const char *name;
    const struct family *family;
    const char *type;
    const char *key;
    const char *text;
    uint64_t number;
    unsigned variant;
    unsigned encoding;
};

/* Set `side`, and zero the rest. */
struct catalog {
    enum side side;
    struct pool pool;
    struct test_case *cases;
    size_t count;
};

/* Every case for the side, with each group in one piece. */
void catalog_fill(struct catalog *catalog);

/* Does nothing if the family is for the other side. */
void add_case(struct catalog *catalog, struct test_case test, const char *name, ...)
    PRINTF_LIKE(3, 4);
/* Parameters are designators: CASE(family, .type = "log"). */
#define CASE(of, ...) ((struct test_case){.family = &(of), __VA_ARGS__})

/* A case that is the only one of its family. */
struct single {
    const char *name;
    struct family family;
};
void add_singles(struct catalog *catalog, const struct single *singles, size_t count);

/* Adds the case, or for readers two: NAME-inline, and NAME-indexed with this encoding. */
void add_both_encodings(struct catalog *catalog, struct test_case test, unsigned encoding,
                        const char *name);

/* Builds into a fresh scenario. */
void build_case(struct scenario *scenario, const struct test_case *test);

void add_record_cases(struct catalog *catalog);
void add_argument_cases(struct catalog *catalog);
void add_place_cases(struct catalog *catalog);
void add_table_cases(struct catalog *catalog);
void add_provider_cases(struct catalog *catalog);
void add_skip_cases(struct catalog *catalog);
void add_damage_cases(struct catalog *catalog);
void add_limit_cases(struct catalog *catalog);
void add_bit_cases(struct catalog *catalog);
void add_reference_cases(struct catalog *catalog);
void add_size_cases(struct catalog *catalog);
void add_large_cases(struct catalog *catalog);
void add_ordinary_cases(struct catalog *catalog);
void add_malformed_cases(struct catalog *catalog);
void add_twin_cases(struct catalog *catalog);
void add_many_provider_cases(struct catalog *catalog);
void add_redefinition_cases(struct catalog *catalog);
void add_survival_cases(struct catalog *catalog);
void add_wrapping_cases(struct catalog *catalog);
void add_sequence_cases(struct catalog *catalog);
void add_second_trace_cases(struct catalog *catalog);
void add_combination_cases(struct catalog *catalog);
void add_related_cases(struct catalog *catalog);
void add_unusual_cases(struct catalog *catalog);
void add_forbidden_cases(struct catalog *catalog);

#endif
