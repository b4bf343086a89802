/* The C twin of life.tig. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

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

static int32_t n;

static int32_t **newboard(void) {
    int32_t **b = malloc((n + 2) * sizeof *b);
    for (int32_t y = 0; y <= n + 1; y++) b[y] = newints(n + 2, 0);
    return b;
}

static int32_t neighbours(int32_t **b, int32_t y, int32_t x) {
    return b[y - 1][x - 1] + b[y - 1][x] + b[y - 1][x + 1] + b[y][x - 1] + b[y][x + 1] +
           b[y + 1][x - 1] + b[y + 1][x] + b[y + 1][x + 1];
}

static void step(int32_t **old, int32_t **new) {
    for (int32_t y = 1; y <= n; y++)
        for (int32_t x = 1; x <= n; x++) {
            int32_t around = neighbours(old, y, x);
            if (around == 3 || (around == 2 && old[y][x] == 1)) new[y][x] = 1;
            else new[y][x] = 0;
        }
}

static int32_t population(int32_t **b) {
    int32_t alive = 0;
    for (int32_t y = 1; y <= n; y++)
        for (int32_t x = 1; x <= n; x++) alive += b[y][x];
    return alive;
}

int main(void) {
    n = readnumber();
    int32_t **current = newboard(), **spare = newboard(), history = 0;
    for (int32_t y = 1; y <= n; y++)
        for (int32_t x = 1; x <= n; x++) current[y][x] = random_below(100) < 35;
    for (int32_t generation = 0; generation < n; generation++) {
        int32_t **previous = current;
        step(current, spare);
        current = spare;
        spare = previous;
        history = mod(history * 7 + population(current), 1000003);
    }
    show("alive", population(current));
    show("history", history);
    return 0;
}
