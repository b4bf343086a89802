/* A program's place in a POSIX process: its large stack, and its signals. */

static Stack stack;

static volatile sig_atomic_t flush_under_way;
static volatile sig_atomic_t stopping_signal;

/* How long a reader that has stalled can delay the end of a stopped program. */
enum { PATIENCE_SECONDS = 2 };

/* Handlers block nothing, so that they can raise their own signal. Gives the earlier action. */
static struct sigaction set_action(int signal, struct sigaction action) {
    struct sigaction earlier = {.sa_handler = SIG_DFL};
    action.sa_flags |= SA_ONSTACK | SA_NODEFER;
    sigaction(signal, &action, &earlier);
    return earlier;
}

static struct sigaction set_handler(int signal, void (*handler)(int)) {
    return set_action(signal, (struct sigaction){.sa_handler = handler});
}

static _Noreturn void die_by(int signal) {
    set_handler(signal, SIG_DFL);
    raise(signal);
    _exit(128 + signal);
}

static void platform_flushing(bool flushing) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    flush_under_way = flushing;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (!flushing && stopping_signal) die_by(stopping_signal);
}

static void on_alarm(int signal) {
    (void)signal;
    die_by(stopping_signal);
}

/* The program dies as its flush ends: the one under way, or else this one. */
static void on_stop(int signal) {
    if (stopping_signal) return;
    int saved_errno = errno;
    stopping_signal = signal;
    set_handler(SIGALRM, on_alarm);
    alarm(PATIENCE_SECONDS);
    if (!flush_under_way) try_flush();
    errno = saved_errno;
}

/* Any fault but an overflow comes from code compiled without checks. */
static void on_fault(int signal, siginfo_t *info, void *context) {
    (void)context;
    if (in_guard(stack, info->si_addr)) tiger_stack_error();
    try_flush();
    die_by(signal);
}

typedef void StopHandler(int signal);
typedef void FaultHandler(int signal, siginfo_t *info, void *context);

static void catch_signals(StopHandler *stop, FaultHandler *on_access) {
    static Byte handler_stack[1 << 17];
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    const struct sigaction fault = {.sa_sigaction = on_access, .sa_flags = SA_SIGINFO};
    set_action(SIGSEGV, fault);
#ifndef __linux__
    set_action(SIGBUS, fault);
#endif
    /* A shell starts background jobs with SIGINT ignored. */
    if (set_handler(SIGINT, stop).sa_handler == SIG_IGN) set_handler(SIGINT, SIG_IGN);
    set_handler(SIGTERM, stop);
    set_handler(SIGXFSZ, SIG_IGN); /* so that the write fails and is reported */
}

/* The owner's: what runs on the program's stack. */
static _Noreturn void run_program(void);

#ifdef __x86_64__

static void run_on_stack(void) {
    __asm__ volatile("mov %0, %%rsp; xor %%ebp, %%ebp; call *%1"
                     :
                     : "D"(stack.base), "S"(run_program)
                     : "memory");
    __builtin_unreachable();
}

#else

/* A thread is the portable way to choose a stack. It alone takes signals. */
#include <pthread.h>

static sigset_t inherited_mask;

static void *run_thread(void *unused) {
    (void)unused;
    stack_base = __builtin_frame_address(0); /* the thread's own data may lie above */
    pthread_sigmask(SIG_SETMASK, &inherited_mask, NULL);
    run_program();
}

static void run_on_stack(void) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &inherited_mask);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    if (pthread_attr_setstack(&attributes, stack.limit, (size_t)(stack.base - stack.limit)) == 0 &&
        pthread_create(&thread, &attributes, run_thread, NULL) == 0)
        pthread_join(thread, NULL);
}

#endif

static void prepare_process(const TigerProgram *compiled) {
    stack = map_stack(compiled->stack_size);
    runtime_start(compiled, stack.base, isatty(STDOUT_FILENO));
    tiger_state.stack_limit = stack.limit;
    if (!stack.base) out_of_memory();
}
