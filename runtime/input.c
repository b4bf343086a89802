/* Buffered standard input. */

static Byte input_buffer[TIGER_BUFFER_SIZE];

/* Makes sure that the buffer holds a byte; false at the end of input. */
static bool fill_input(void) {
    if (tiger_state.input_next < tiger_state.input_limit) return true;
    tiger_flush(); /* a prompt must show before the wait for its answer */
    ptrdiff_t size = platform_read(input_buffer, sizeof input_buffer);
    if (size < 0) fail("cannot read standard input");
    tiger_state.input_next = input_buffer;
    tiger_state.input_limit = input_buffer + size;
    return size > 0;
}

ENTRY int32_t tiger_get_byte(void) { return fill_input() ? *tiger_state.input_next++ : -1; }

/* Takes the buffered bytes up to and including the first LF, and gives their count. */
static size_t take_line_part(void) {
    Byte *start = tiger_state.input_next, *end = start;
    while (end < tiger_state.input_limit && *end++ != '\n') {
    }
    tiger_state.input_next = end;
    return (size_t)(end - start);
}

static const TigerString *line_without_end(const Byte *bytes, size_t length) {
    if (length > 0 && bytes[length - 1] == '\n')
        length -= length > 1 && bytes[length - 2] == '\r' ? 2 : 1;
    return string_from(bytes, length);
}

ENTRY const TigerString *tiger_getline(void) {
    /* A line that outlasts the buffer gathers in a string whose room doubles. */
    Byte *line = input_buffer;
    size_t length = 0, room = 0;
    while (fill_input()) {
        const Byte *part = tiger_state.input_next;
        size_t size = take_line_part();
        bool last = part[size - 1] == '\n';
        if (last && length == 0) return line_without_end(part, size);
        if (length + size > room) {
            room = max(length + size, min(2 * room, INT32_MAX));
            line = __builtin_memcpy(new_string(room)->bytes, line, length);
        }
        __builtin_memcpy(line + length, part, size);
        length += size;
        if (last) break;
    }
    return line_without_end(line, length);
}
