/* The stack of each thread that has made a call without the GIL, or has run a callback. */
#include "private.h"

__thread Stack *own_stack __attribute__((tls_model("initial-exec")));

/* They are never freed. That of a thread which has ended goes to the next one. */
static Stack *stacks;
static pthread_key_t thread_end;

static void vacate(void *stack) {
    own_stack = NULL;
    ((Stack *)stack)->taken = false;
}

Stack *stack_register(void) {
    static Stack unknown;
    if (!stacks && pthread_key_create(&thread_end, vacate) != 0) return &unknown;
    Stack *self = stacks;
    while (self && self->taken) self = self->next;
    if (!self) {
        if (!(self = calloc(1, sizeof *self))) return &unknown;
        self->next = stacks;
        stacks = self;
    }
    int error_number = errno;
    self->taken = true;
    self->calls = 0;
    stack_bounds(&self->low, &self->high);
    pthread_setspecific(thread_end, self);
    errno = error_number;
    return own_stack = self;
}

static bool holds(const Stack *stack, const char *address) {
    return (uintptr_t)address >= (uintptr_t)stack->low &&
           (uintptr_t)address < (uintptr_t)stack->high;
}

Stack *stack_holding(const char *address) {
    Stack *own = own_stack ? own_stack : stack_register();
    if (holds(own, address)) return own;
    for (Stack *each = stacks; each; each = each->next)
        if (each->taken && each->calls && holds(each, address)) return each;
    return NULL;
}
