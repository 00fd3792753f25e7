/* A plain FXT writer, as an adapter. It writes little-endian and stops at the first refusal. */
#ifndef PLANTED_WRITER_H
#define PLANTED_WRITER_H

#include <json-c/json.h>

#include "../bytes.h"
#include "../switches.h"

enum {
#define BUG(batch, name, description) name,
#include "bugs.def"
#undef BUG
    BUG_COUNT
};

enum {
    MAX_STRING_BYTES = 32000
};

/* The record being built. One that is too large is built again with every reference indexed. */
struct record {
    struct buffer bytes;
    bool compact;
    bool too_large;
};

/* main.c */
_Noreturn void refuse(const char *why);

/* Refuses a value over `most`, unless that bug lets it through. */
uint64_t checked(uint64_t value, uint64_t most, int unchecked);

/* input.c. Spans last until forget_line. */
json_object *member(json_object *object, const char *key);
uint64_t number_of(json_object *value);
uint64_t get_number(json_object *object, const char *key);
uint64_t get_field(json_object *object, const char *key, unsigned width);
uint64_t get_double_bits(json_object *object, const char *key);
struct span get_bytes(json_object *object, const char *key);
struct span get_text(json_object *object, const char *key);
struct thread get_thread(json_object *object, const char *pid_key, const char *tid_key);
size_t find_name(const char *const *names, size_t count, json_object *object);
void forget_line(void);

/* output.c */
void put_word(struct buffer *bytes, uint64_t word);
void patch_word(struct buffer *bytes, size_t offset, uint64_t word);
void put_stream(struct buffer *bytes, struct span stream);
void emit(struct buffer *bytes); /* and empties them */
void emit_word(uint64_t word);
void start_trace(void);
void print_trace(void);

/* tables.c */
uint32_t current_provider(void);
void declare_provider(uint32_t id, struct span name);
void enter_provider(uint32_t id);
void note_provider_event(uint32_t id);
void write_rate(uint64_t rate);
void reset_providers(void);
void start_record(void); /* entries used from here on are not evicted */
uint64_t intern_string(struct span text);
uint64_t intern_thread(struct thread thread);

/* values.c. Those that return a reference or a count append what is inline. */
struct span checked_text(struct span text, uint64_t most, int unchecked);
uint64_t put_inline(struct record *record, struct span text);
uint64_t put_string(struct record *record, struct span text, bool prefer_inline);
uint64_t put_thread(struct record *record, struct thread thread, bool prefer_inline);
uint64_t put_arguments(struct record *record, json_object *line, bool inline_names);
uint64_t narrow_index(int id, uint64_t string_ref, unsigned width);

/* records.c: each appends the body and returns the header without its size, or 0 to drop it. */
typedef uint64_t record_writer(struct record *record, json_object *line);
record_writer write_event, write_blob, write_large_blob, write_bare_large_blob,
    write_userspace_object, write_kernel_object, write_switch, write_legacy_switch, write_wakeup,
    write_log, write_module, write_mmap, write_backtrace;

#endif
