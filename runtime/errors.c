/* Run-time errors: flush the output, write one line to standard error, and exit. */

static void say_bytes(const Byte *bytes, size_t size) { write_all(STANDARD_ERROR, bytes, size); }

static void say_number(size_t value) {
    Byte text[20], *end = text + sizeof text, *start = format_digits(end, value);
    say_bytes(start, (size_t)(end - start));
}

/* Writes to standard error, with the next of `values` for each `%`. */
static void say(const char *format, const ptrdiff_t *values) {
    for (const char *end = format;; end++) {
        if (*end != '%' && *end != 0) continue;
        say_bytes((const Byte *)format, (size_t)(end - format));
        if (*end == 0) return;
        ptrdiff_t value = *values++;
        if (value < 0) say_bytes((const Byte *)"-", 1);
        say_number(value < 0 ? -(size_t)value : (size_t)value);
        format = end + 1;
    }
}

/* Line 0 means no position. */
static _Noreturn void fail_at(int32_t line, int32_t column, const char *format, int32_t a,
                              int32_t b) {
    try_flush();
    ptrdiff_t values[] = {TIGER_LOCATE_ERROR(line), column, a, b};
    say_bytes(program->file->bytes, (size_t)program->file->length);
    if (line > 0) say(":%:%", values);
    say(": runtime error: ", values);
    say(format, values + 2);
    say("\n", values);
    platform_exit(ERROR_STATUS);
}

static void fail(const char *message) { fail_at(0, 0, message, 0, 0); }

ENTRY void tiger_nil_error(int32_t line, int32_t column) {
    fail_at(line, column, "nil record", 0, 0);
}

ENTRY void tiger_index_error(int32_t line, int32_t column, int32_t index, int32_t length) {
    fail_at(line, column, "index out of bounds: the index is % but the length is %", index, length);
}

ENTRY void tiger_size_error(int32_t line, int32_t column, int32_t size) {
    fail_at(line, column, "negative array size: %", size, 0);
}

ENTRY void tiger_division_error(int32_t line, int32_t column) {
    fail_at(line, column, "division by zero", 0, 0);
}

ENTRY void tiger_chr_error(int32_t line, int32_t column, int32_t code) {
    fail_at(line, column, "chr out of range: %", code, 0);
}

ENTRY void tiger_substring_error(int32_t line, int32_t column) {
    fail_at(line, column, "substring out of range", 0, 0);
}

ENTRY void tiger_stack_error(void) { fail("stack overflow"); }

static _Noreturn void out_of_memory(void) { fail("out of memory"); }
