/* The runtime inside tigerc, for code that was compiled into memory. src/jit/host.rs declares the
   other side.

   Either one program takes the process over, or a session runs entry after entry on one heap. An
   entry may be cut short only where the heap is consistent. So a signal just sets tiger_pending,
   and the entry's code polls that in every loop and before it calls. */
#define _DEFAULT_SOURCE

static int locate_error(int line);
#define TIGER_LOCATE_ERROR locate_error

#include "core.c"
#include "posix.c"
#include "process.c"

#include <pthread.h>
#include <setjmp.h>

/* How an entry ends, unless by exiting with a status. */
enum { RETURNED = -1, FAILED = -2, INTERRUPTED = -3 };

/* What a session does on its entries' behalf. */
typedef struct {
    void *context;
    /* As platform_read, but a signal makes it fail. */
    ptrdiff_t (*read)(void *context, void *bytes, size_t size);
    /* Hears the last byte of each write. */
    void (*wrote)(void *context, int stream, Byte last);
    /* Hears of a run-time error. Gives the name of its file, and renumbers the line. */
    const TigerString *(*locate)(void *context, int *line);
} Session;

static TigerProgram hosted;
static pthread_t runner;

/* NULL except while an entry runs. */
static const Session *volatile session;
static jmp_buf prompt;
static int ending;
static bool failed, survives_interrupts;

/* 0, or the signal that the entry should stop for. */
volatile sig_atomic_t tiger_pending;

/* The top of the stack's guard, lent to an entry so that it can reach its next poll. */
#define STACK_GRACE (STACK_GUARD / 2)
static volatile sig_atomic_t grace_is_lent;

static _Noreturn void end_entry(int how) {
    ending = how;
    longjmp(prompt, 1);
}

/* Where a poll goes when a signal is pending. */
ENTRY _Noreturn void tiger_interrupt_error(void) {
    if (tiger_pending == SIGSEGV) tiger_stack_error();
    try_flush();
    end_entry(INTERRUPTED);
}

static ptrdiff_t platform_read(void *bytes, size_t size) {
    if (!session) return read_input(bytes, size);
    ptrdiff_t count = tiger_pending ? -1 : session->read(session->context, bytes, size);
    if (count < 0 && tiger_pending) tiger_interrupt_error();
    return count;
}

static ptrdiff_t platform_write(int stream, const void *bytes, size_t size) {
    ptrdiff_t count = write_stream(stream, bytes, size);
    if (session && count > 0)
        session->wrote(session->context, stream, ((const Byte *)bytes)[count - 1]);
    return count;
}

static int locate_error(int line) {
    failed = true;
    if (session) hosted.file = session->locate(session->context, &line);
    return line;
}

static void platform_exit(int status) {
    if (!session) _exit(status);
    end_entry(failed ? FAILED : status);
}

/* The compiler may have left idle threads, and a signal may come to any of them. */
static void on_hosted_stop(int signal) {
    if (!pthread_equal(pthread_self(), runner)) pthread_kill(runner, signal);
    else if (signal == SIGINT && (session || survives_interrupts)) tiger_pending = SIGINT;
    else on_stop(signal);
}

/* Overflow may strike in the collector, or between the stores that build a record. Past the grace
   only the probes of a huge frame can reach, and those come before its function does anything. */
static void on_hosted_fault(int signal, siginfo_t *info, void *context) {
    Byte *grace = stack.limit - STACK_GRACE;
    if (session && (Word)info->si_addr - (Word)grace < STACK_GRACE &&
        mprotect(grace, STACK_GRACE, PROT_READ | PROT_WRITE) == 0) {
        grace_is_lent = true;
        tiger_pending = SIGSEGV;
    } else {
        on_fault(signal, info, context);
    }
}

static void run_program(void) {
    hosted.main();
    if (!session) tiger_exit(0);
    tiger_flush();
    end_entry(RETURNED);
}

/* Comes first, and once. `interactive` makes SIGINT harmless between entries. */
void tiger_host_open(const TigerProgram *compiled, bool interactive) {
    hosted = *compiled;
    runner = pthread_self();
    survives_interrupts = interactive;
    prepare_process(&hosted);
    catch_signals(on_hosted_stop, on_hosted_fault);
}

_Noreturn void tiger_host_run_program(void) {
    run_on_stack();
    out_of_memory();
}

/* Gives the entry's exit status, or how else it ended. */
int tiger_host_run_entry(void (*entry)(void), size_t root_count, const Session *owner) {
    hosted.main = entry;
    hosted.root_count = root_count;
    failed = false;
    tiger_pending = 0;
    if (setjmp(prompt) == 0) {
        session = owner;
        run_on_stack();
    }
    session = NULL;
    if (grace_is_lent) {
        Byte *grace = stack.limit - STACK_GRACE;
        platform_release(grace, (size_t)(stack.base - grace));
        mprotect(grace, STACK_GRACE, PROT_NONE);
        grace_is_lent = false;
    }
    return ending;
}
