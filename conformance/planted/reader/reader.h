/* A plain FXT reader, as an adapter. It holds the trace in memory and stops at the first fault. */
#ifndef PLANTED_READER_H
#define PLANTED_READER_H

#include "../bytes.h"
#include "../switches.h"

enum {
#define BUG(batch, name, description) name,
#include "bugs.def"
#undef BUG
    BUG_COUNT
};

/* What is left of a record or an argument. */
struct cursor {
    const uint8_t *at;
    const uint8_t *end;
};

/* main.c */
extern bool big_endian;
extern size_t record_offset;
_Noreturn void refuse(const char *why);
void refuse_if(int id, bool applies);

/* fields.c. `unchecked` is the bug that reads past the end. */
uint64_t load_word(const uint8_t *bytes);
size_t words_left(const struct cursor *cursor);
uint64_t take_word(struct cursor *cursor);
struct span take_bytes(struct cursor *cursor, uint64_t length, int unchecked);
struct span take_string(struct cursor *cursor, uint64_t ref);
struct thread take_thread(struct cursor *cursor, uint64_t ref);
uint64_t narrow_index(int id, uint64_t string_ref, unsigned width);
uint64_t narrow_length(int id, uint64_t string_ref, unsigned width);

/* arguments.c */
void read_arguments(struct cursor *cursor, uint64_t count);

/* tables.c */
uint32_t current_provider(void);
void declare_provider(uint32_t id, struct span name);
void enter_provider(uint32_t id);
void forget_strings(void);
void forget_threads(void);
void define_string(uint64_t index, struct span text);
void define_thread(uint64_t index, struct thread thread);
struct span find_string(uint64_t index);
struct thread find_thread(uint64_t index);

/* metadata.c, events.c and records.c: each gets the words after the header. */
typedef void record_reader(struct cursor *body, uint64_t header);
record_reader read_metadata, read_initialization, read_string_record, read_thread_record;
void check_time_base(void); /* for bugs that need a rate or a provider before an event */
record_reader read_event;
record_reader read_blob, read_userspace_object, read_kernel_object, read_scheduling, read_log,
    read_profiler, read_large;

/* print.c. A line is printed only once it has been ended. */
void begin_line(const char *type, uint32_t provider);
void end_line(void);
void end_line_unless(bool dropped);
void flush_lines(void);
void print(const char *json);
void print_key(const char *key);
void print_unsigned(uint64_t value);
void print_number(const char *key, uint64_t value);
void print_signed(const char *key, int64_t value);
void print_double(const char *key, double value);
void print_bytes(const char *key, struct span bytes);
void print_text(const char *key, struct span text);
void print_thread(struct thread thread);

#endif
