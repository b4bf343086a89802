/* The C twin of lzw.tig. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int32_t len;
    unsigned char data[];
} String;

/* A new string: the a_len bytes at a, then the b_len bytes at b. */
static String *join(const void *a, int32_t a_len, const void *b, int32_t b_len) {
    String *s = malloc(sizeof *s + a_len + b_len);
    s->len = a_len + b_len;
    memcpy(s->data, a, a_len);
    memcpy(s->data + a_len, b, b_len);
    return s;
}

static String *newstring(const void *bytes, int32_t len) { return join(bytes, len, "", 0); }

/* Releases both halves. */
static String *concat(String *a, String *b) {
    String *s = join(a->data, a->len, b->data, b->len);
    free(a);
    free(b);
    return s;
}

typedef struct {
    int32_t last;
} Generator;

static int32_t rem(int32_t x, int32_t y) { return x % y; }

static int32_t draw(Generator *g, int32_t limit) {
    int32_t high = g->last / 44488;
    int32_t next = 48271 * (g->last - high * 44488) - 3399 * high;
    g->last = next > 0 ? next : next + 2147483647;
    return rem(g->last, limit);
}

static int32_t getInt(void) {
    int32_t total = 0;
    for (;;) {
        int32_t digit = getchar() - '0';
        if (digit < 0 || digit > 9) return total;
        total = total * 10 + digit;
    }
}

static void putInt(int32_t x) {
    int32_t unit = 1;
    while (x / unit >= 10) unit *= 10;
    for (; unit > 0; unit /= 10) putchar("0123456789"[rem(x / unit, 10)]);
}

static void putLine(const char *name, int32_t x) {
    fputs(name, stdout);
    fputs(": ", stdout);
    putInt(x);
    putchar('\n');
}

static int32_t *newints(int32_t count, int32_t fill) {
    int32_t *a = malloc(count * sizeof *a);
    for (int32_t i = 0; i < count; i++) a[i] = fill;
    return a;
}

enum { SLOTS = 5003, MAX_CODES = 2048 };
static const char vocabulary[] = "the and for tiger frame link tree temp move jump call label ";
static Generator dice = {777};
static String *letters[256];

static String *makeText(int32_t pieces) {
    if (pieces == 1) {
        int32_t start = draw(&dice, 50);
        return newstring(vocabulary + start, 3 + draw(&dice, 8));
    }
    String *front = makeText(pieces / 2);
    return concat(front, makeText(pieces - pieces / 2));
}

/* Fills codes and returns their number. The dictionary is an open hash table. */
static int32_t compress(const String *text, int32_t *codes) {
    int32_t *keys = newints(SLOTS, -1), *values = newints(SLOTS, 0);
    int32_t known = 256, count = 0, prefix = text->data[0];
    for (int32_t at = 1; at < text->len; at++) {
        int32_t byte = text->data[at], key = prefix * 256 + byte, slot = rem(key * 31, SLOTS);
        while (keys[slot] != -1 && keys[slot] != key) slot = slot == SLOTS - 1 ? 0 : slot + 1;
        if (keys[slot] == key) {
            prefix = values[slot];
        } else {
            codes[count++] = prefix;
            if (known < MAX_CODES) {
                keys[slot] = key;
                values[slot] = known++;
            }
            prefix = byte;
        }
    }
    codes[count] = prefix;
    free(keys);
    free(values);
    return count + 1;
}

static int occursAt(const String *text, int32_t at, const String *piece) {
    return at + piece->len <= text->len && memcmp(text->data + at, piece->data, piece->len) == 0;
}

static int expandsTo(const int32_t *codes, int32_t count, const String *text) {
    String **phrases = calloc(MAX_CODES, sizeof *phrases);
    const String *previous = NULL;
    int32_t known = 256, at = 0;
    for (int32_t byte = 0; byte < 256; byte++) phrases[byte] = letters[byte];
    for (int32_t i = 0; i < count; i++) {
        if (i > 0 && known < MAX_CODES) {
            const String *source = codes[i] < known ? phrases[codes[i]] : previous;
            phrases[known++] = join(previous->data, previous->len, source->data, 1);
        }
        previous = phrases[codes[i]];
        if (!occursAt(text, at, previous)) break;
        at += previous->len;
    }
    for (int32_t code = 256; code < known; code++) free(phrases[code]);
    free(phrases);
    return at == text->len;
}

int main(void) {
    int32_t pages = getInt(), bytes = 0, packed = 0, intact = 0;
    for (int32_t byte = 0; byte < 256; byte++) letters[byte] = newstring(&(unsigned char){byte}, 1);
    for (int32_t page = 1; page <= pages; page++) {
        String *text = makeText(1000);
        int32_t *codes = newints(text->len, 0);
        int32_t count = compress(text, codes);
        bytes += text->len;
        packed += count;
        intact += expandsTo(codes, count, text);
        free(codes);
        free(text);
    }
    putLine("bytes", bytes);
    putLine("codes", packed);
    putLine("intact", intact);
    return 0;
}
