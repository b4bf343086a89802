/* The Tiger runtime, for a program that is a process of its own: `gcc prog.s runtime.c`. */
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#define _FILE_OFFSET_BITS 64

#include "core.c"
#include "posix.c"
#include "process.c"

static ptrdiff_t platform_read(void *bytes, size_t size) { return read_input(bytes, size); }

static ptrdiff_t platform_write(int stream, const void *bytes, size_t size) {
    return write_stream(stream, bytes, size);
}

static void platform_exit(int status) { _exit(status); }

static void run_program(void) {
    catch_signals(on_stop, on_fault);
    tiger_program.main();
    tiger_exit(0);
}

int main(void) {
    prepare_process(&tiger_program);
    run_on_stack();
    out_of_memory();
}
