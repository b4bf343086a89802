/* The portable part of the runtime. Each file uses only those above it, and the few declarations
   here. */
#include "tiger.h"
#include "platform.h"
#include "words.h"

/* A MIPS program defines this itself, beside its static variables, where $gp reaches them all. */
#ifndef __mips__
TigerState tiger_state;
#endif

/* Read afresh at each use, so that an interactive host can add roots between entries. */
static const TigerProgram *program;

/* The address just above the program's first frame. */
static const void *stack_base;

static _Noreturn void fail(const char *message);

#include "output.c"
#include "errors.c"
#include "objects.c"
#include "blocks.c"
#include "cells.c"
#include "nursery.c"
#include "trace.c"
#include "generations.c"
#include "diagnostics.c"
#include "allocate.c"
#include "strings.c"
#include "input.c"
#include "processor.c"

/* Prepares for a run, or for one more run on the same heap. */
static void runtime_start(const TigerProgram *compiled, const void *base, bool terminal) {
    program = compiled;
    stack_base = base;
    start_output(terminal);
    start_diagnostics();
    start_processor();
}

ENTRY void tiger_exit(int32_t status) {
    tiger_flush();
    report_statistics();
    platform_exit(status & 255);
}
