/* The C twin of listsort.tig. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct List {
    int32_t head;
    struct List *tail;
} List;

typedef struct {
    List *left, *right;
} Pair;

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

static List *cons(int32_t x, List *xs) {
    List *cell = malloc(sizeof *cell);
    *cell = (List){x, xs};
    return cell;
}

/* Releases the first cell and returns what it held. A function that returns lists uses up its arguments. */
static List uncons(List *xs) {
    List cell = *xs;
    free(xs);
    return cell;
}

static List *randoms(int32_t count, List *xs) {
    return count == 0 ? xs : randoms(count - 1, cons(random_below(2000), xs));
}

static Pair deal(List *xs, List *left, List *right) {
    if (xs == NULL) return (Pair){left, right};
    List x = uncons(xs);
    return deal(x.tail, right, cons(x.head, left));
}

static List *merge(List *xs, List *ys) {
    if (xs == NULL) return ys;
    if (ys == NULL) return xs;
    if (xs->head <= ys->head) {
        List x = uncons(xs);
        return cons(x.head, merge(x.tail, ys));
    }
    List y = uncons(ys);
    return cons(y.head, merge(xs, y.tail));
}

static List *sort(List *xs) {
    if (xs == NULL || xs->tail == NULL) return xs;
    Pair halves = deal(xs, NULL, NULL);
    return merge(sort(halves.left), sort(halves.right));
}

static List *unique(List *xs) {
    if (xs == NULL || xs->tail == NULL) return xs;
    List x = uncons(xs);
    return x.head == x.tail->head ? unique(x.tail) : cons(x.head, unique(x.tail));
}

static int32_t length(const List *xs) { return xs == NULL ? 0 : 1 + length(xs->tail); }

static int32_t digest(const List *xs, int32_t sofar) {
    return xs == NULL ? sofar : digest(xs->tail, mod(sofar * 17 + xs->head, 1000003));
}

static void rounds(int32_t left, int32_t kept, int32_t check) {
    if (left == 0) {
        show("kept", kept);
        show("check", check);
        return;
    }
    List *xs = unique(sort(randoms(500 + random_below(1000), NULL)));
    kept += length(xs);
    check = digest(xs, check);
    while (xs != NULL) xs = uncons(xs).tail;
    rounds(left - 1, kept, check);
}

int main(void) {
    rounds(readnumber(), 0, 0);
    return 0;
}
