/* The C twin of held6.tig. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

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

enum { COLUMNS = 7, ROWS = 6, WIN = 1000 };
static int32_t *cells[COLUMNS], heights[COLUMNS], visited, chosen;

static void drop(int32_t column, int32_t player) { cells[column][heights[column]++] = player; }
static void lift(int32_t column) { cells[column][--heights[column]] = 0; }

static int32_t run(int32_t column, int32_t row, int32_t player, int32_t dx, int32_t dy) {
    int32_t x = column + dx, y = row + dy, length = 0;
    for (; x >= 0 && x < COLUMNS && y >= 0 && y < ROWS && cells[x][y] == player; x += dx, y += dy) length++;
    return length;
}

static int32_t along(int32_t column, int32_t row, int32_t player, int32_t dx, int32_t dy) {
    int32_t others = run(column, row, player, dx, dy) + run(column, row, player, -dx, -dy);
    return others >= 3 ? WIN : others * others;
}

/* What the top disc of a column is worth to its owner. */
static int32_t worth(int32_t column) {
    int32_t row = heights[column] - 1, player = cells[column][row];
    return along(column, row, player, 1, 0) + along(column, row, player, 0, 1) + along(column, row, player, 1, 1) +
           along(column, row, player, 1, -1);
}

/* Leaves the best move in chosen, or -1 if the board is full. */
static int32_t search(int32_t player, int32_t depth, int32_t floor, int32_t ceiling) {
    int32_t best = -10 * WIN, move = -1;
    visited++;
    for (int32_t column = 0; column < COLUMNS && best < ceiling; column++) {
        if (heights[column] >= ROWS) continue;
        drop(column, player);
        int32_t score = worth(column), bar = best > floor ? best : floor;
        if (score < WIN && depth > 1) score -= search(3 - player, depth - 1, score - ceiling, score - bar);
        lift(column);
        if (score > best) {
            best = score;
            move = column;
        }
    }
    chosen = move;
    return move < 0 ? 0 : best;
}

/* The winner, or 0 for a draw. */
static int32_t play(Generator *dice) {
    int32_t player = 1, winner = 0;
    for (int32_t column = 0; column < COLUMNS; column++) {
        free(cells[column]);
        cells[column] = newints(ROWS, 0);
        heights[column] = 0;
    }
    for (int32_t i = 1; i <= 6; i++) {
        drop(draw(dice, COLUMNS), player);
        player = 3 - player;
    }
    while (winner == 0) {
        search(player, 4, -10 * WIN, 10 * WIN);
        if (chosen < 0) break;
        drop(chosen, player);
        if (worth(chosen) >= WIN) winner = player;
        player = 3 - player;
    }
    return winner;
}

int main(void) {
    Generator dice = {141421};
    int32_t results[3] = {0};
    for (int32_t left = getInt(); left > 0; left--) results[play(&dice)]++;
    putLine("first", results[1]);
    putLine("second", results[2]);
    putLine("visited", visited);
    return 0;
}
