/* Prints schema.json from the tables of keys. */
#include <inttypes.h>
#include <stdio.h>

#include "text/keys.h"

#define REF(name) "{\"$ref\": \"#/$defs/" name "\"}"
#define OR_NULL(schema) "{\"anyOf\": [" schema ", {\"type\": \"null\"}]}"
#define PATTERN(pattern) "{\"type\": \"string\", \"pattern\": \"^" pattern "$\"}"
#define WRAPPER(key, schema)                                                                  \
    "{\"type\": \"object\", \"properties\": {\"" key "\": " schema "}, \"required\": [\"" key \
    "\"], \"additionalProperties\": false}"

/* clang-format off */
static const char head[] =
    "{\n"
    "  \"$schema\": \"https://json-schema.org/draft/2020-12/schema\",\n"
    "  \"title\": \"A line of the FXT text form\",\n"
    "  \"description\": \"What fxttool dump prints. fxttool encode also reads looser spellings.\",\n"
    "  \"anyOf\": [" REF("resolved_line") ", " REF("raw_line") "],\n"
    "  \"$defs\": {\n"
    "    \"wide\": " PATTERN("(0|[1-9][0-9]{0,19})") ",\n"
    "    \"signed_wide\": " PATTERN("(0|-?[1-9][0-9]{0,18})") ",\n"
    "    \"double\": {\"anyOf\": [{\"type\": \"number\"}, " PATTERN("(-?Infinity|NaN(:[0-9a-f]{16})?)") "]},\n"
    "    \"bytes\": " PATTERN("([0-9a-f]{2})*") ",\n"
    "    \"word\": " PATTERN("[0-9a-f]{16}") ",\n"
    "    \"words\": " PATTERN("[0-9a-f]{16}( [0-9a-f]{16})*") ",\n"
    "    \"text\": {\"anyOf\": [{\"type\": \"string\"}, " WRAPPER("hex", REF("bytes")) "]},\n"
    "    \"resolved_string\": " OR_NULL(REF("text")) ",\n"
    "    \"resolved_id\": " OR_NULL(REF("wide")) ",\n"
    "    \"raw_string\": {\"anyOf\": [" REF("text") ", "
    WRAPPER("ref", "{\"type\": \"integer\", \"minimum\": 1, \"maximum\": 32768}") "]}";
/* clang-format on */

static const char *const form_names[] = {[FXT_TEXT_RESOLVED] = "resolved", [FXT_TEXT_RAW] = "raw"};

static const char *const fixed_schemas[] = {
    [VALUE_WIDE] = REF("wide"),
    [VALUE_INT32] = "{\"type\": \"integer\", \"minimum\": -2147483648, \"maximum\": 2147483647}",
    [VALUE_INT64] = REF("signed_wide"),
    [VALUE_DOUBLE] = REF("double"),
    [VALUE_BOOL] = "{\"type\": \"boolean\"}",
    [VALUE_NONE] = "{\"type\": \"null\"}",
    [VALUE_TEXT] = REF("text"),
    [VALUE_BYTES] = REF("bytes"),
    [VALUE_PAYLOAD] = REF("bytes"),
    [VALUE_WORD] = REF("word"),
    [VALUE_WORDS] = REF("words"),
    [VALUE_INLINE_TID] = REF("wide"),
    [VALUE_BYTE_ORDER] = "{\"enum\": [\"little\", \"big\"]}",
};

static void print_value(const struct text_key *key, enum fxt_text_form form) {
    switch (key->value) {
    case VALUE_NUMBER:
    case VALUE_THREAD_REF:
        printf("{\"type\": \"integer\", \"minimum\": %" PRIu64 ", \"maximum\": %" PRIu64 "}",
               key->min, key->max);
        break;
    case VALUE_STRING:
        printf(REF("%s_string"), form_names[form]);
        break;
    case VALUE_PID:
    case VALUE_TID:
        printf(REF("%s"), form == FXT_TEXT_RAW ? "wide" : "resolved_id");
        break;
    case VALUE_FRAMES:
    case VALUE_ARGUMENTS:
        printf("{\"type\": \"array\", \"maxItems\": %" PRIu64 ", \"items\": " REF("%s%s") "}",
               key->max, key->value == VALUE_FRAMES ? "wide" : form_names[form],
               key->value == VALUE_FRAMES ? "" : "_argument");
        break;
    default:
        printf("%s", fixed_schemas[key->value]);
    }
}

static bool is_printed(const struct text_key *key, enum fxt_text_form form) {
    return fxt_text_in_form(key->flags, form) && !(key->flags & INPUT_ONLY);
}

static bool is_always_printed(const struct text_key *key, enum fxt_text_form form) {
    switch (key->value) {
    case VALUE_THREAD_REF:
    case VALUE_INLINE_TID:
    case VALUE_WORDS:
        return !(key->flags & OPTIONAL);
    case VALUE_PID:
    case VALUE_TID:
        return form == FXT_TEXT_RESOLVED;
    default:
        return true;
    }
}

static void print_type(const struct text_type *type, enum fxt_text_form form) {
    bool may_be_incomplete = false;
    printf("      {\"type\": \"object\", \"additionalProperties\": false, \"properties\": {\n"
           "        \"type\": {\"const\": \"%s\"}",
           type->name);
    for (const struct text_key *key = type->keys; key->name; key++) {
        if (is_printed(key, form)) {
            printf(",\n        \"%s\": ", key->name);
            print_value(key, form);
            may_be_incomplete |=
                key->value == VALUE_WORD || (key->value == VALUE_PAYLOAD && key->max == UINT64_MAX);
        }
    }
    if (may_be_incomplete && form == FXT_TEXT_RESOLVED) {
        printf(",\n        \"incomplete\": {\"const\": true}");
    }
    printf("\n      }, \"required\": [\"type\"");
    for (const struct text_key *key = type->keys; key->name; key++) {
        if (is_printed(key, form) && is_always_printed(key, form)) {
            printf(", \"%s\"", key->name);
        }
    }
    printf("]}");
}

static void print_types(const struct text_type *types, const char *what, enum fxt_text_form form) {
    printf(",\n    \"%s_%s\": {\"oneOf\": [", form_names[form], what);
    const char *separator = "\n";
    for (const struct text_type *type = types; type->name; type++) {
        if (fxt_text_in_form(type->flags, form)) {
            printf("%s", separator);
            print_type(type, form);
            separator = ",\n";
        }
    }
    printf("\n    ]}");
}

int main(void) {
    printf("%s", head);
    print_types(fxt_text_line_types, "line", FXT_TEXT_RESOLVED);
    print_types(fxt_text_argument_types, "argument", FXT_TEXT_RESOLVED);
    print_types(fxt_text_line_types, "line", FXT_TEXT_RAW);
    print_types(fxt_text_argument_types, "argument", FXT_TEXT_RAW);
    printf("\n  }\n}\n");
    return fflush(stdout) != 0 || ferror(stdout);
}
