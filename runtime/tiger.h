/* The contract between compiled Tiger code and the runtime. Every target follows it. */
#ifndef TIGER_H
#define TIGER_H

#include <stddef.h>
#include <stdint.h>

/* Objects.

   A Tiger pointer is nil (0) or the word-aligned address of a 32-bit header:

     bits 0-3    the collector's; compiled code writes them as zero
     bits 4-17   a record's data words: the header, its ints and any padding; 0 in a sequence
     bits 18-31  a record's pointers, which follow its data words; a sequence's kind

   A sequence (a string or an array) has its 32-bit length at offset 4 and its elements at 8. */
#define TIGER_HEADER(data_words, pointers) ((uint32_t)(data_words) << 4 | (uint32_t)(pointers) << 18)
#define TIGER_BYTES TIGER_HEADER(0, 0)
#define TIGER_INTS TIGER_HEADER(0, 1)
#define TIGER_POINTERS TIGER_HEADER(0, 2)

/* Set while the collector wants to hear of pointer stores into the object. */
#define TIGER_WATCHED 2u

typedef struct {
    uint32_t header;
    int32_t length;
    unsigned char bytes[];
} TigerString;

/* Entry c + 1 is the string of the one byte c, and entry 0 is "". No other string is shorter than
   two bytes, so these compare by address. Longer literals lie outside the heap in read-only data. */
typedef struct {
    uint32_t header;
    int32_t length;
    unsigned char bytes[8];
} TigerChar;
extern const TigerChar tiger_chars[257];

/* What the compiled program tells the runtime. Every field is one word. */
typedef struct {
    void (*main)(void);
    void **roots; /* static variables that hold pointers; the collector may update them */
    size_t root_count;
    size_t heap_size; /* limits in bytes, or 0 for the defaults */
    size_t stack_size;
    const TigerString *file; /* the source's name, for run-time errors */
} TigerProgram;
extern const TigerProgram tiger_program;

/* The variables that inline code reads and writes. Every field is one word. */
typedef struct {
    unsigned char *heap_next, *heap_limit;
    unsigned char *output_next, *output_limit;
    unsigned char *input_next, *input_limit;
    unsigned char *stack_limit; /* only for targets with no guard page */
} TigerState;
extern TigerState tiger_state;

/* Only on x86-64: 1 if the program may use AVX2, else 0. */
extern int32_t tiger_has_vectors;

/* Allocation. A record of `size` bytes, a multiple of the word, is allocated inline:

     object = heap_next;
     if (object + size > heap_limit) object = tiger_allocate(size); else heap_next = object + size;

   The header and every field, but not the padding, are then stored with no write barrier, before
   anything else is allocated. Any function that allocates may collect, and may change heap_next.
   Any word in a register or on the stack that points into an object, or just past the end of a
   sequence, keeps the object alive and in place. */
void *tiger_allocate(size_t size);
void *tiger_new_bytes(int32_t length, int32_t fill);
void *tiger_new_ints(int32_t length, int32_t fill);
void *tiger_new_pointers(int32_t length, void *fill);

/* The least length among rows[first] to rows[last], or 0 if those are not all there. With it a loop
   down a column checks its rows once. */
int32_t tiger_shortest(const void *rows, int32_t first, int32_t last);

/* The write barrier, which never collects. After storing a heap pointer into a field or element:

     if (object->header & TIGER_WATCHED) tiger_remember(object, slot); */
void tiger_remember(void *object, void **slot);

/* Input and output. One byte is written and read inline:

     if (output_next < output_limit) *output_next++ = byte; else tiger_put_byte(byte);
     byte = input_next < input_limit ? *input_next++ : tiger_get_byte();

   Both functions also do the whole job when there is room. tiger_get_byte gives -1 at the end. */
void tiger_put_byte(int32_t byte);
int32_t tiger_get_byte(void);
void tiger_print(const TigerString *s);
void tiger_print_int(int32_t i);
void tiger_print_err(const TigerString *s);
void tiger_flush(void);
const TigerString *tiger_getline(void);
_Noreturn void tiger_exit(int32_t status);

/* Strings. Compiled code has already checked the range of a substring. */
const TigerString *tiger_concat(const TigerString *a, const TigerString *b);
const TigerString *tiger_substring(const TigerString *s, int32_t first, int32_t n);
int32_t tiger_string_equal(const TigerString *a, const TigerString *b);   /* 0 or 1 */
int32_t tiger_string_compare(const TigerString *a, const TigerString *b); /* -1, 0 or 1 */

/* Failed checks. Each writes "FILE:LINE:COLUMN: runtime error: " and the message beside it. */
/* nil record */
_Noreturn void tiger_nil_error(int32_t line, int32_t column);
/* index out of bounds: the index is INDEX but the length is LENGTH */
_Noreturn void tiger_index_error(int32_t line, int32_t column, int32_t index, int32_t length);
/* negative array size: SIZE */
_Noreturn void tiger_size_error(int32_t line, int32_t column, int32_t size);
/* division by zero */
_Noreturn void tiger_division_error(int32_t line, int32_t column);
/* chr out of range: CODE */
_Noreturn void tiger_chr_error(int32_t line, int32_t column, int32_t code);
/* substring out of range */
_Noreturn void tiger_substring_error(int32_t line, int32_t column);
/* "FILE: runtime error: stack overflow", with no position */
_Noreturn void tiger_stack_error(void);

#endif
