/* The C twin of bignum.tig. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int32_t used, *limb;
} Big;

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

static int32_t *newints(int32_t count, int32_t fill) {
    int32_t *a = malloc(count * sizeof *a);
    for (int32_t i = 0; i < count; i++) a[i] = fill;
    return a;
}

enum { BASE = 10000 };

static Big *makebig(int32_t room, int32_t value) {
    Big *b = malloc(sizeof *b);
    *b = (Big){1, newints(room, 0)};
    b->limb[0] = value;
    return b;
}

static void trim(Big *b) {
    while (b->used > 1 && b->limb[b->used - 1] == 0) b->used--;
}

static void scale(Big *b, int32_t factor) {
    int32_t carry = 0, i = 0;
    for (; i < b->used || carry > 0; i++) {
        carry += b->limb[i] * factor;
        b->limb[i] = mod(carry, BASE);
        carry /= BASE;
    }
    b->used = i;
}

static void increase(Big *b, const Big *by) {
    int32_t carry = 0, i = 0;
    for (; i < by->used || carry > 0; i++) {
        int32_t sum = b->limb[i] + by->limb[i] + carry;
        if (sum >= BASE) {
            b->limb[i] = sum - BASE;
            carry = 1;
        } else {
            b->limb[i] = sum;
            carry = 0;
        }
    }
    if (i > b->used) b->used = i;
}

static Big *product(const Big *a, const Big *b) {
    Big *p = makebig(a->used + b->used, 0);
    for (int32_t i = 0; i < a->used; i++) {
        int32_t carry = 0;
        for (int32_t j = 0; j < b->used; j++) {
            carry += p->limb[i + j] + a->limb[i] * b->limb[j];
            p->limb[i + j] = mod(carry, BASE);
            carry /= BASE;
        }
        p->limb[i + b->used] = carry;
    }
    p->used = a->used + b->used;
    trim(p);
    return p;
}

/* Returns the remainder. */
static int32_t divide(Big *b, int32_t divisor) {
    int32_t rest = 0;
    for (int32_t i = b->used - 1; i >= 0; i--) {
        rest = rest * BASE + b->limb[i];
        b->limb[i] = rest / divisor;
        rest = mod(rest, divisor);
    }
    trim(b);
    return rest;
}

int main(void) {
    int32_t n = readnumber(), check = 0;
    Big *factorial = makebig(2 * n + 2, 1), *even = makebig(n + 2, 0), *odd = makebig(n + 2, 1);
    for (int32_t k = 2; k <= n; k++) scale(factorial, k);
    for (int32_t k = 1; k <= 2 * n; k++) {
        increase(even, odd);
        increase(odd, even);
    }
    Big *p = product(factorial, even);
    show("limbs", p->used);
    for (int32_t k = 1; k <= n / 10; k++) check = mod(check * 3 + divide(p, 50000 + random_below(50000)), 1000003);
    show("check", check);
    show("top", p->limb[p->used - 1]);
    return 0;
}
