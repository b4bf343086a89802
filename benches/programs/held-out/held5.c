/* The C twin of held5.tig. */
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

typedef struct Binding {
    String *name;
    int32_t value;
    struct Binding *rest;
} Binding;

typedef struct {
    const String *text;
    int32_t position;
    const Binding *names;
} Scanner;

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

static Generator dice = {1618033};
static const char spellings[] = "rateareamasstimecostloadspanbias";

static String *nameOf(int32_t i) { return newstring(spellings + 4 * i, 4); }

/* These two release s. */
static String *append(String *s, const char *bytes, int32_t len) {
    String *longer = join(s->data, s->len, bytes, len);
    free(s);
    return longer;
}

static String *prepend(const char *bytes, int32_t len, String *s) {
    String *longer = join(bytes, len, s->data, s->len);
    free(s);
    return longer;
}

static String *compose(int32_t depth) {
    if (depth == 0) return draw(&dice, 2) == 0 ? nameOf(draw(&dice, 8)) : newstring(&"31415926535"[draw(&dice, 8)], 3);
    String *left = compose(depth - 1);
    left = append(left, &" +  -  * "[3 * draw(&dice, 3)], 3);
    String *whole = concat(left, compose(draw(&dice, depth)));
    return draw(&dice, 3) == 0 ? prepend("(", 1, append(whole, ")", 1)) : whole;
}

static int peek(const Scanner *s) { return s->position < s->text->len ? s->text->data[s->position] : -1; }
static void advance(Scanner *s) { s->position++; }
static int isDigit(int c) { return c >= '0' && c <= '9'; }
static int isLetter(int c) { return c >= 'a' && c <= 'z'; }

static void skipBlanks(Scanner *s) {
    while (peek(s) == ' ') advance(s);
}

static int accept(Scanner *s, int symbol) {
    skipBlanks(s);
    if (peek(s) != symbol) return 0;
    advance(s);
    return 1;
}

static int32_t lookUp(const Binding *names, const String *name) {
    if (names == NULL) return 0;
    if (names->name->len == name->len && memcmp(names->name->data, name->data, name->len) == 0) return names->value;
    return lookUp(names->rest, name);
}

static int32_t expression(Scanner *s);

static int32_t factor(Scanner *s) {
    int32_t value = 0;
    if (accept(s, '(')) {
        value = expression(s);
        advance(s);
    } else if (isDigit(peek(s))) {
        for (; isDigit(peek(s)); advance(s)) value = value * 10 + peek(s) - '0';
    } else {
        int32_t start = s->position;
        while (isLetter(peek(s))) advance(s);
        String *name = newstring(s->text->data + start, s->position - start);
        value = lookUp(s->names, name);
        free(name);
    }
    return value;
}

static int32_t term(Scanner *s) {
    int32_t value = factor(s);
    while (accept(s, '*')) value = rem(value * factor(s), 9973);
    return value;
}

static int32_t expression(Scanner *s) {
    int32_t value = term(s);
    for (;;) {
        if (accept(s, '+')) value = rem(value + term(s), 9973);
        else if (accept(s, '-')) value = rem(value + 9973 - term(s), 9973);
        else return value;
    }
}

int main(void) {
    Binding *names = NULL;
    int32_t characters = 0, check = 0;
    for (int32_t i = 0; i < 8; i++) {
        Binding *b = malloc(sizeof *b);
        *b = (Binding){nameOf(i), draw(&dice, 9973), names};
        names = b;
    }
    for (int32_t left = getInt(); left > 0; left--) {
        String *text = compose(8);
        characters += text->len;
        for (int32_t again = 1; again <= 6; again++) {
            names->value = expression(&(Scanner){text, 0, names});
            check = rem(check * 29 + names->value, 999983);
        }
        free(text);
    }
    putLine("characters", characters);
    putLine("check", check);
    return 0;
}
