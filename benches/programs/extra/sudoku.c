/* The C twin of sudoku.tig. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int32_t *cells, **inRow, **inColumn, **inBox, solutions, guesses;
} Puzzle;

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

static int32_t **newTable(void) {
    int32_t **t = malloc(9 * sizeof *t);
    for (int32_t i = 0; i < 9; i++) t[i] = newints(10, 0);
    return t;
}

static void freeTable(int32_t **t) {
    for (int32_t i = 0; i < 9; i++) free(t[i]);
    free(t);
}

static int32_t boxOf(int32_t r, int32_t c) { return r / 3 * 3 + c / 3; }

static int allowed(const Puzzle *p, int32_t r, int32_t c, int32_t digit) {
    return !p->inRow[r][digit] && !p->inColumn[c][digit] && !p->inBox[boxOf(r, c)][digit];
}

static void mark(Puzzle *p, int32_t r, int32_t c, int32_t digit, int32_t present) {
    p->cells[r * 9 + c] = digit * present;
    p->inRow[r][digit] = present;
    p->inColumn[c][digit] = present;
    p->inBox[boxOf(r, c)][digit] = present;
}

static int32_t candidates(const Puzzle *p, int32_t r, int32_t c) {
    int32_t count = 0;
    for (int32_t digit = 1; digit <= 9; digit++)
        if (allowed(p, r, c, digit)) count++;
    return count;
}

/* -1 when the grid is full. */
static int32_t tightestCell(const Puzzle *p) {
    int32_t best = -1, fewest = 10;
    for (int32_t cell = 0; cell < 81 && fewest > 1; cell++)
        if (p->cells[cell] == 0) {
            int32_t count = candidates(p, cell / 9, rem(cell, 9));
            if (count < fewest) {
                fewest = count;
                best = cell;
            }
        }
    return best;
}

static void solve(Puzzle *p) {
    int32_t cell = tightestCell(p);
    if (cell < 0) {
        p->solutions++;
        return;
    }
    int32_t r = cell / 9, c = rem(cell, 9);
    for (int32_t digit = 1; digit <= 9; digit++)
        if (p->solutions < 20 && allowed(p, r, c, digit)) {
            p->guesses++;
            mark(p, r, c, digit, 1);
            solve(p);
            mark(p, r, c, digit, 0);
        }
}

/* Keeps about a third of a full grid, so there is always a solution. */
static Puzzle makePuzzle(Generator *dice) {
    Puzzle p = {newints(81, 0), newTable(), newTable(), newTable(), 0, 0};
    int32_t shift = draw(dice, 9);
    for (int32_t r = 0; r < 9; r++)
        for (int32_t c = 0; c < 9; c++)
            if (draw(dice, 100) < 36) mark(&p, r, c, 1 + rem(r * 3 + r / 3 + c + shift, 9), 1);
    return p;
}

int main(void) {
    Generator dice = {2718281};
    int32_t solutions = 0, guesses = 0;
    for (int32_t left = getInt(); left > 0; left--) {
        Puzzle p = makePuzzle(&dice);
        solve(&p);
        solutions += p.solutions;
        guesses += p.guesses;
        free(p.cells);
        freeTable(p.inRow);
        freeTable(p.inColumn);
        freeTable(p.inBox);
    }
    putLine("solutions", solutions);
    putLine("guesses", guesses);
    return 0;
}
