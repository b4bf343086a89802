/* The C twin of dijkstra.tig. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int32_t vertices, *first, *target, *weight;
} Graph;

typedef struct {
    int32_t count, *keys, *items;
} Queue;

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

enum { INFINITE = 1000000000, MAX_DEGREE = 8 };

static Graph makeGraph(int32_t n, Generator *dice) {
    Graph g = {n, newints(n + 1, 0), newints(n * MAX_DEGREE, 0), newints(n * MAX_DEGREE, 0)};
    int32_t edges = 0;
    for (int32_t v = 0; v < n; v++) {
        for (int32_t left = 2 + draw(dice, MAX_DEGREE - 1); left > 0; left--) {
            g.target[edges] = draw(dice, n);
            g.weight[edges] = 1 + draw(dice, 100);
            edges++;
        }
        g.first[v + 1] = edges;
    }
    return g;
}

static void exchange(int32_t *a, int32_t i, int32_t j) {
    int32_t t = a[i];
    a[i] = a[j];
    a[j] = t;
}

static void push(Queue *q, int32_t key, int32_t item) {
    int32_t i = q->count++;
    q->keys[i] = key;
    q->items[i] = item;
    while (i > 0 && q->keys[(i - 1) / 2] > q->keys[i]) {
        exchange(q->keys, i, (i - 1) / 2);
        exchange(q->items, i, (i - 1) / 2);
        i = (i - 1) / 2;
    }
}

static void pop(Queue *q) {
    int32_t i = 0;
    q->count--;
    q->keys[0] = q->keys[q->count];
    q->items[0] = q->items[q->count];
    while (2 * i + 1 < q->count) {
        int32_t child = 2 * i + 1;
        if (child + 1 < q->count && q->keys[child + 1] < q->keys[child]) child++;
        if (q->keys[i] <= q->keys[child]) break;
        exchange(q->keys, i, child);
        exchange(q->items, i, child);
        i = child;
    }
}

static int32_t *shortestPaths(const Graph *g, Queue *q, int32_t source) {
    int32_t *distance = newints(g->vertices, INFINITE);
    distance[source] = 0;
    push(q, 0, source);
    while (q->count > 0) {
        int32_t d = q->keys[0], v = q->items[0];
        pop(q);
        if (d != distance[v]) continue;
        for (int32_t e = g->first[v], end = g->first[v + 1]; e < end; e++)
            if (d + g->weight[e] < distance[g->target[e]]) {
                distance[g->target[e]] = d + g->weight[e];
                push(q, d + g->weight[e], g->target[e]);
            }
    }
    return distance;
}

int main(void) {
    int32_t n = getInt(), reached = 0, farthest = 0, total = 0;
    Generator dice = {1234567};
    Graph g = makeGraph(n, &dice);
    Queue q = {0, newints(n * MAX_DEGREE, 0), newints(n * MAX_DEGREE, 0)};
    for (int32_t round = 1; round <= 6; round++) {
        int32_t *distance = shortestPaths(&g, &q, draw(&dice, n));
        for (int32_t v = 0; v < n; v++)
            if (distance[v] < INFINITE) {
                reached++;
                total = rem(total + distance[v], 999983);
                if (distance[v] > farthest) farthest = distance[v];
            }
        free(distance);
    }
    putLine("reached", reached);
    putLine("farthest", farthest);
    putLine("total", total);
    return 0;
}
