/* The C twin of held4.tig. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int32_t weight, worth;
} Item;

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

static int32_t larger(int32_t a, int32_t b) { return a > b ? a : b; }

static int32_t knapsack(Item **goods, int32_t count, int32_t capacity) {
    int32_t *best = newints(capacity + 1, 0);
    for (int32_t i = 0; i < count; i++)
        for (int32_t room = capacity; room >= goods[i]->weight; room--)
            best[room] = larger(best[room], best[room - goods[i]->weight] + goods[i]->worth);
    int32_t result = best[capacity];
    free(best);
    return result;
}

static int32_t change(Item **goods, int32_t count, int32_t amount) {
    int32_t *ways = newints(amount + 1, 0);
    ways[0] = 1;
    for (int32_t i = 0; i < count; i++) {
        int32_t coin = goods[i]->weight;
        for (int32_t sum = coin; sum <= amount; sum++) ways[sum] = mod(ways[sum] + ways[sum - coin], 1000000007);
    }
    int32_t result = ways[amount];
    free(ways);
    return result;
}

static int32_t rising(const int32_t *values, int32_t count) {
    int32_t *ending = newints(count, 1), longest = 0;
    for (int32_t i = 0; i < count; i++) {
        for (int32_t j = 0; j < i; j++)
            if (values[j] < values[i] && ending[j] + 1 > ending[i]) ending[i] = ending[j] + 1;
        longest = larger(longest, ending[i]);
    }
    free(ending);
    return longest;
}

int main(void) {
    int32_t n = readnumber(), *values = newints(2 * n, 0);
    Item **goods = malloc(n * sizeof *goods);
    for (int32_t i = 0; i < n; i++) {
        int32_t weight = 10 + random_below(90);
        goods[i] = malloc(sizeof **goods);
        *goods[i] = (Item){weight, weight + random_below(40)};
    }
    for (int32_t i = 0; i < 2 * n; i++) values[i] = random_below(100000);
    show("worth", knapsack(goods, n, 8 * n));
    show("ways", change(goods, n, 4 * n));
    show("rising", rising(values, 2 * n));
    return 0;
}
