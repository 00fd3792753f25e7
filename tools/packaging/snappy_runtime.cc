// All that Snappy's decoder needs of the C++ library, which a release then need not link.
#include <pthread.h>
#include <stdlib.h>

void operator delete(void *memory) noexcept {
    free(memory);
}

extern "C" void __cxa_pure_virtual() {
    abort();
}

// These two surround the making of a table at its first use. The guard's first byte says that it is
// made.
static pthread_mutex_t making = PTHREAD_MUTEX_INITIALIZER;

extern "C" int __cxa_guard_acquire(char *guard) {
    pthread_mutex_lock(&making);
    if (*guard == 0) {
        return 1;
    }
    pthread_mutex_unlock(&making);
    return 0;
}

extern "C" void __cxa_guard_release(char *guard) {
    __atomic_store_n(guard, 1, __ATOMIC_RELEASE);
    pthread_mutex_unlock(&making);
}
