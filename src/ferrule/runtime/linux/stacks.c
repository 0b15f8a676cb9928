/* Where a thread's stack lies, and when longjmp leaves a part of it. */
#define _GNU_SOURCE
#include "linux.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

void stack_bounds(char **low, char **high) {
    /* With no limit set, the main thread is said to have all the room down to the heap. */
    const size_t largest = 1 << 30;
    pthread_attr_t attributes;
    void *start = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &start, &size);
        pthread_attr_destroy(&attributes);
    }
    *high = size ? (char *)start + size : NULL;
    *low = size > largest ? *high - largest : start;
}

bool is_main_thread(void) {
    return syscall(SYS_gettid) == getpid();
}

#ifdef __GLIBC__

/* glibc's longjmp first runs each of these handlers that lies in the frames that it will leave. Its
 * headers no longer declare them, but its interface keeps them. */
extern void _pthread_cleanup_push(struct _pthread_cleanup_buffer *, void (*)(void *), void *);
extern void _pthread_cleanup_pop(struct _pthread_cleanup_buffer *, int);
_Static_assert(sizeof(JumpWatch) >= sizeof(struct _pthread_cleanup_buffer), "it holds one");

void jump_watch(JumpWatch *watch, void (*action)(void *), void *argument) {
    _pthread_cleanup_push((struct _pthread_cleanup_buffer *)watch, action, argument);
}

void jump_unwatch(JumpWatch *watch) {
    _pthread_cleanup_pop((struct _pthread_cleanup_buffer *)watch, 0);
}

#else

void jump_watch(JumpWatch *watch, void (*action)(void *), void *argument) {
    (void)watch, (void)action, (void)argument;
}

void jump_unwatch(JumpWatch *watch) {
    (void)watch;
}

#endif
