/* Prints all that the parser and recovery say about some traces, and what recovery makes of them.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harms.h"
#include "harness/harness.h"
#include "passes.h"
#include "seeded/parts.h"
#include "splices.h"

static void print_part(const char *name, const char *part) {
    if (part) {
        printf("    %s: %s\n", name, part);
    }
}

/* A list of fields is printed only where it first occurs. */
static void print_fields(struct fxt_text_buffer *printed, const struct fxtlint_word *word) {
    char *line = NULL;
    size_t length = 0;
    FILE *text = open_memstream(&line, &length);
    REQUIRE(text, "there is memory");
    fprintf(text, "    fields of %s:", word->label);
    for (size_t i = 0; i < word->field_count; i++) {
        const struct fxtlint_field *field = &word->fields[i];
        fprintf(text, "%s %d-%d %s", i ? "," : "", field->low, field->high, field->label);
    }
    fputc('\n', text);
    REQUIRE(fclose(text) == 0, "there is memory");
    if (!printed->data || !strstr((const char *)printed->data, line)) {
        fputs(line, stdout);
        buffer_add(printed, (const uint8_t *)line, length);
    }
    free(line);
}

static bool print_finding(void *context, const struct fxtlint_finding *finding) {
    printf("%s in %" PRIu64 " at %" PRIu64 ": %s\n", finding->rule->id, finding->record,
           finding->offset, finding->message);
    print_part("subject", finding->subject);
    print_part("expected", finding->expected);
    print_part("found", finding->found);
    print_part("hint", finding->hint);
    if (finding->word) {
        printf("    %s: 0x%016" PRIx64 ", bad bits 0x%" PRIx64 "\n", finding->word->label,
               finding->word->value, finding->word->bad_bits);
        print_fields(context, finding->word);
    }
    return true;
}

static bool print_change(void *context, const struct fxtlint_change *change) {
    (void)context;
    printf("%s %" PRIu64 "+%" PRIu64 " for %s: %s\n", change_name(change), change->offset,
           change->length, change->cause->id, change->message);
    return true;
}

/* The most whole words at the start of `wanted` that the input has somewhere, in bytes. */
static size_t longest_copy(struct fxt_bytes input, struct fxt_bytes wanted, size_t *from) {
    size_t longest = 0;
    for (size_t start = 0; start < input.length && longest < wanted.length; start++) {
        size_t length = 0;
        while (length < wanted.length && start + length < input.length &&
               input.data[start + length] == wanted.data[length]) {
            length++;
        }
        if (length >= longest + FXT_WORD_BYTES) {
            longest = length - length % FXT_WORD_BYTES;
            *from = start;
        }
    }
    return longest;
}

/* As ranges of the input, and the bytes of each word that the input lacks. */
static void print_output(struct fxt_bytes input, struct fxt_bytes output) {
    printf("output:");
    while (output.length) {
        size_t from = 0;
        size_t length = longest_copy(input, output, &from);
        if (length) {
            printf(" %zu+%zu", from, length);
        } else {
            for (; length < FXT_WORD_BYTES && length < output.length; length++) {
                printf("%s%02x", length ? "" : " ", output.data[length]);
            }
        }
        output = (struct fxt_bytes){output.data + length, output.length - length};
    }
    printf("\n");
}

static void print_whole_text(void *context, const char *path, struct fxt_bytes input) {
    struct fxt_text_buffer output = {0};
    printf("\n== %s, %zu bytes\n", path, input.length);
    printf("records: %" PRIu64 "\n", check_whole(input, true, print_finding, context));
    printf("records kept: %" PRIu64 "\n", recover_whole(input, true, print_change, &output));
    if (!same_bytes(input, bytes_of(&output))) {
        print_output(input, bytes_of(&output));
    }
    buffer_free(&output);
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "seeded") == 0 && print_seeded_part(argv[2])) {
        return fflush(stdout) == 0 ? 0 : 2;
    }
    bool harms = argc > 2 && strcmp(argv[1], "harms") == 0;
    bool splices = argc > 2 && strcmp(argv[1], "splices") == 0;
    if (argc < 3 || (!harms && !splices && strcmp(argv[1], "text") != 0)) {
        fprintf(stderr, "Usage: %s text|harms|splices FILE_OR_PATTERN... | seeded PART\n", argv[0]);
        return 2;
    }
    printf("Written by tools/dev regenerate. docs/corpus.md says how to read it.\n");
    struct fxt_text_buffer printed_fields = {0};
    struct splicer splicer = {.take = print_whole_text, .context = &printed_fields};
    bool read = true;
    for (int i = 2; read && i < argc; i++) {
        read = splices ? for_each_input(argv[i], splice_input, &splicer)
                       : for_each_input(argv[i], harms ? print_harms : print_whole_text,
                                        &printed_fields);
    }
    buffer_free(&splicer.words);
    buffer_free(&printed_fields);
    return read && fflush(stdout) == 0 ? 0 : 2;
}
