/* The C twin of held3.tig. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Term {
    int32_t kind, value;
    struct Term *left, *right;
} Term;

static int32_t mod(int32_t a, int32_t b) { return a % b; }

static void printnumber(int32_t n) {
    if (n >= 10) printnumber(n / 10);
    putchar('0' + mod(n, 10));
}

static int32_t readnumber(void) {
    int32_t value = 0;
    for (int c = getchar(); c >= '0' && c <= '9'; c = getchar()) value = 10 * value + c - '0';
    return value;
}

static void show(const char *label, int32_t value) {
    fputs(label, stdout);
    putchar(' ');
    printnumber(value);
    putchar('\n');
}

static int32_t state = 4711;
static int32_t random_below(int32_t bound) {
    state = mod(state * 1103 + 12345, 1048573);
    return mod(state, bound);
}

enum { NUMBER, UNKNOWN, SUM, PRODUCT, PRIME = 10007 };

static Term *leaf(int32_t kind, int32_t value) {
    Term *t = malloc(sizeof *t);
    *t = (Term){kind, value, NULL, NULL};
    return t;
}

static Term *node(int32_t kind, Term *a, Term *b) {
    Term *t = malloc(sizeof *t);
    *t = (Term){kind, 0, a, b};
    return t;
}

static void release(Term *t) {
    if (t->left != NULL) {
        release(t->left);
        release(t->right);
    }
    free(t);
}

static Term *keep(Term *kept, Term *dropped) {
    release(dropped);
    return kept;
}

static int isnumber(const Term *t, int32_t value) { return t->kind == NUMBER && t->value == value; }

/* plus and times take over their operands. */
static Term *plus(Term *a, Term *b) {
    if (isnumber(a, 0)) return keep(b, a);
    if (isnumber(b, 0)) return keep(a, b);
    if (a->kind != NUMBER || b->kind != NUMBER) return node(SUM, a, b);
    a->value = mod(a->value + b->value, PRIME);
    return keep(a, b);
}

static Term *times(Term *a, Term *b) {
    if (isnumber(a, 0) || isnumber(b, 1)) return keep(a, b);
    if (isnumber(b, 0) || isnumber(a, 1)) return keep(b, a);
    if (a->kind != NUMBER || b->kind != NUMBER) return node(PRODUCT, a, b);
    a->value = mod(a->value * b->value, PRIME);
    return keep(a, b);
}

static Term *invent(int32_t depth) {
    if (depth == 0) return random_below(3) == 0 ? leaf(NUMBER, 2 + random_below(9)) : leaf(UNKNOWN, 0);
    Term *a = invent(depth - 1);
    Term *b = invent(random_below(depth));
    return random_below(2) == 0 ? plus(a, b) : times(a, b);
}

static Term *copy(const Term *t) {
    return t->left == NULL ? leaf(t->kind, t->value) : node(t->kind, copy(t->left), copy(t->right));
}

static Term *derive(const Term *t) {
    if (t->kind == NUMBER) return leaf(NUMBER, 0);
    if (t->kind == UNKNOWN) return leaf(NUMBER, 1);
    if (t->kind == SUM) return plus(derive(t->left), derive(t->right));
    return plus(times(derive(t->left), copy(t->right)), times(copy(t->left), derive(t->right)));
}

static int32_t evaluate(const Term *t, int32_t x) {
    if (t->kind == NUMBER) return t->value;
    if (t->kind == UNKNOWN) return x;
    if (t->kind == SUM) return mod(evaluate(t->left, x) + evaluate(t->right, x), PRIME);
    return mod(evaluate(t->left, x) * evaluate(t->right, x), PRIME);
}

static int32_t weigh(const Term *t) { return t == NULL ? 0 : 1 + weigh(t->left) + weigh(t->right); }

int main(void) {
    int32_t nodes = 0, check = 0;
    for (int32_t left = readnumber(); left > 0; left--) {
        Term *formula = invent(7), *first = derive(formula), *second = derive(first);
        nodes += weigh(second);
        for (int32_t x = 2; x <= 5; x++) check = mod(check * 13 + evaluate(second, x), 1000003);
        release(formula);
        release(first);
        release(second);
    }
    show("nodes", nodes);
    show("check", check);
    return 0;
}
