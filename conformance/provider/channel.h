/* The manager's side of the binding's messages. */
#ifndef CONFORM_PROVIDER_CHANNEL_H
#define CONFORM_PROVIDER_CHANNEL_H

#include "provider/trial.h"

/* A list that ends with NULL. */
#define PATTERNS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum {
    USUAL_BUFFER_BYTES = 64 << 10
};

/* What INITIALIZE carries. */
struct offer {
    unsigned mode;
    uint64_t size; /* 0 for the usual */
    const char *const *patterns;
    struct fxb_clock clock;
    uint16_t flags;
};

void channel_take_messages(struct trial *trial, const char *awaited);
void channel_send(struct trial *trial, uint16_t type, uint32_t value);

/* Starts the adapter, and waits for REGISTER. The caller answers it. */
void await_registration(struct trial *trial, bool on_abstract_socket);

/* Asks for the known categories. The answer shows that earlier messages were read. */
void ask_categories(struct trial *trial);

/* The first begins a session, and the second offers another that the provider must ignore. */
void initialize(struct trial *trial, struct offer offer);
void initialize_again(struct trial *trial);

/* These two only send. `more` may be NULL. */
void send_start(struct trial *trial, unsigned disposition, const char *const *more);
void send_stop(struct trial *trial);

/* These wait for the answer too. */
void start_with(struct trial *trial, unsigned disposition, const char *const *more);
void start(struct trial *trial, unsigned disposition);
void stop(struct trial *trial);
void terminate(struct trial *trial);

/* From launching the adapter to INITIALIZE, and to STARTED. */
void prepare(struct trial *trial, struct offer offer);
void begin(struct trial *trial, struct offer offer);

void session_release(struct session *session);

#endif
