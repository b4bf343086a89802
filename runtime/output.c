/* Buffered standard output, and unbuffered standard error.

   The bytes from the buffer's start to output_next are always complete, so a signal handler may
   flush them. On a terminal output_limit stays at the start, which sends every byte through here.
 */

static struct {
    bool by_line;
    Byte bytes[TIGER_BUFFER_SIZE];
} output;

static void start_output(bool terminal) {
    output.by_line = terminal;
    tiger_state.output_next = output.bytes;
    tiger_state.output_limit = output.bytes + (terminal ? 0 : TIGER_BUFFER_SIZE);
}

static bool write_all(int stream, const Byte *bytes, size_t size) {
    while (size > 0) {
        ptrdiff_t written = platform_write(stream, bytes, size);
        if (written < 0) return false;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

/* Empties the buffer, even if writing fails. */
static bool try_flush(void) {
    if (!TIGER_BUFFERED_OUTPUT) return true;
    platform_flushing(true);
    size_t size = (size_t)(tiger_state.output_next - output.bytes);
    bool written = write_all(STANDARD_OUTPUT, output.bytes, size);
    tiger_state.output_next = output.bytes;
    platform_flushing(false);
    return written;
}

INLINE void require_written(bool written) {
    if (!written) fail("cannot write to standard output");
}

ENTRY void tiger_flush(void) { require_written(try_flush()); }

INLINE void commit_output(Byte *next) {
    __atomic_signal_fence(__ATOMIC_RELEASE);
    tiger_state.output_next = next;
}

ENTRY NOINLINE static void print_slowly(const Byte *bytes, size_t size) {
    if (!TIGER_BUFFERED_OUTPUT) {
        require_written(write_all(STANDARD_OUTPUT, bytes, size));
        return;
    }
    bool ends_line = false;
    for (size_t i = 0; output.by_line && i < size; i++) ends_line |= bytes[i] == '\n';
    while (size > 0) {
        Byte *next = tiger_state.output_next;
        size_t part = min(size, (size_t)(output.bytes + TIGER_BUFFER_SIZE - next));
        __builtin_memcpy(next, bytes, part);
        commit_output(next + part);
        bytes += part;
        size -= part;
        if (size > 0) tiger_flush();
    }
    if (ends_line) tiger_flush();
}

/* The bytes are aligned, so their last word can be read whole. */
INLINE void print_bytes(const Byte *bytes, size_t size) {
    Byte *next = tiger_state.output_next;
    if (!TIGER_BUFFERED_OUTPUT ||
        UNLIKELY(size >= LONG_COPY || tiger_state.output_limit - next < (ptrdiff_t)(size + WORD))) {
        print_slowly(bytes, size);
        return;
    }
    for (size_t i = 0; i < size; i += WORD) __builtin_memcpy(next + i, bytes + i, WORD);
    commit_output(next + size);
}

ENTRY void tiger_print(const TigerString *s) { print_bytes(s->bytes, (size_t)s->length); }

ENTRY void tiger_put_byte(int32_t byte) {
    Byte bytes[WORD] = {(Byte)byte};
    print_bytes(bytes, 1);
}

/* Writes digits that end at `end`, and gives their start. */
INLINE Byte *format_digits(Byte *end, size_t value) {
    do *--end = (Byte)('0' + value % 10);
    while (value /= 10);
    return end;
}

INLINE uint32_t magnitude(int32_t i) { return i < 0 ? -(uint32_t)i : (uint32_t)i; }

/* The eight digits of a number below 10^8, one to a byte, the first lowest. Each step halves every
   group of digits at once, dividing by multiplying. */
INLINE uint64_t spread_digits(uint32_t value) {
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007f;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f;
    return tens | (twos - 10 * tens) << 8;
}

ENTRY NOINLINE static void print_int_slowly(int32_t i) {
    Byte text[11], *end = text + sizeof text, *start = format_digits(end, magnitude(i));
    if (i < 0) *--start = '-';
    print_slowly(start, (size_t)(end - start));
}

ENTRY void tiger_print_int(int32_t i) {
    Byte *next = tiger_state.output_next;
    if (WORD < 8 || UNLIKELY(tiger_state.output_limit - next < 16)) {
        print_int_slowly(i);
        return;
    }
    *next = '-';
    next += i < 0;
    uint32_t value = magnitude(i), top = value / 100000000;
    uint64_t digits = spread_digits(value % 100000000);
    size_t zeroes = 0;
    if (top > 0) {
        *next = (Byte)('0' + top / 10);
        next += top >= 10;
        *next++ = (Byte)('0' + top % 10);
    } else {
        zeroes = lowest_bit((Word)(digits | (uint64_t)1 << 56)) / 8;
    }
    digits = (digits | 0x3030303030303030) >> 8 * zeroes;
    __builtin_memcpy(next, &digits, 8);
    commit_output(next + 8 - zeroes);
}

ENTRY void tiger_print_err(const TigerString *s) {
    tiger_flush();
    if (!write_all(STANDARD_ERROR, s->bytes, (size_t)s->length))
        fail("cannot write to standard error");
}
