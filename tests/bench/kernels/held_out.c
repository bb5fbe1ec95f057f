// The held-out kernels in C, but for the one that write_large.c writes.
#include "tests/bench/kernels/kernels.h"

// n times, counts 16384 keys in a hash table with linear probing.
uint32_t bench_table(uint32_t n) {
  enum { SLOTS = 4093 };
  static struct {
    uint32_t key, count;
  } slots[SLOTS];
  uint32_t x = 1, sum = 0;
  while (n--) {
    for (uint32_t i = 0; i < SLOTS; i++) slots[i].key = slots[i].count = 0;
    for (uint32_t i = 0; i < 16384; i++) {
      x = x * 75 % 65537;
      const uint32_t root = x % 3001, key = root * root + 1;
      uint32_t slot = key % SLOTS;
      while (slots[slot].key != key && slots[slot].key != 0) slot = (slot + 1) % SLOTS;
      slots[slot].key = key;
      sum += slot + ++slots[slot].count;
    }
  }
  return BENCH_CHECKSUM(sum);
}

// n steps of 32 equal bodies that attract each other in a plane.
uint32_t bench_nbody(uint32_t n) {
  enum { BODIES = 32 };
  static struct body {
    REAL x, y, vx, vy;
  } bodies[BODIES];
  const REAL time_step = (REAL)0.015625, softening = (REAL)0.25;
  for (int i = 0; i < BODIES; i++) bodies[i] = (struct body){(REAL)(i % 7), (REAL)(i % 5), 0, 0};
  while (n--) {
    for (struct body *body = bodies; body < bodies + BODIES; body++) {
      REAL ax = 0, ay = 0;
      for (const struct body *other = bodies; other < bodies + BODIES; other++) {
        const REAL dx = other->x - body->x, dy = other->y - body->y;
        const REAL square = dx * dx + dy * dy + softening;
        const REAL pull = time_step / (square * SQUARE_ROOT(square));
        ax += dx * pull;
        ay += dy * pull;
      }
      body->vx += ax;
      body->vy += ay;
    }
    for (struct body *body = bodies; body < bodies + BODIES; body++) {
      body->x += body->vx * time_step;
      body->y += body->vy * time_step;
    }
  }
  REAL sum = 0;
  for (int i = 0; i < BODIES; i++) sum += bodies[i].vx * bodies[i].vx + bodies[i].vy * bodies[i].vy;
  return (uint32_t)(sum * 4096);
}

enum { CONSTANT, GET, SET, ADD, SUBTRACT, MODULO, JUMP, JUMP_IF_ZERO, STOP };
enum { I, SUM, A, B, VARIABLES };

// clang-format off
static const struct { uint32_t operation, operand; } program[] = {
    {GET, I}, {JUMP_IF_ZERO, 24},                                // 0: while i != 0
    {GET, I}, {SET, A}, {CONSTANT, 5040}, {SET, B},              // 2:   a, b = i, 5040
    {GET, B}, {JUMP_IF_ZERO, 15},                                // 6:   while b != 0
    {GET, B}, {GET, A}, {GET, B}, {MODULO, 0},                   // 8:     a, b = b, a % b
    {SET, B}, {SET, A}, {JUMP, 6},
    {GET, SUM}, {GET, A}, {ADD, 0}, {SET, SUM},                  // 15:  sum += a
    {GET, I}, {CONSTANT, 1}, {SUBTRACT, 0}, {SET, I}, {JUMP, 0}, // 19:  i -= 1
    {GET, SUM}, {STOP, 0}};                                      // 24
// clang-format on

// A stack machine, whose program adds up gcd(i, 5040) for i from n down to 1.
uint32_t bench_stack(uint32_t n) {
  static uint32_t stack[16];
  uint32_t variables[VARIABLES] = {[I] = n}, depth = 0;
  for (uint32_t next = 0;;) {
    const uint32_t operand = program[next].operand;
    switch (program[next++].operation) {
    case CONSTANT: stack[depth++] = operand; break;
    case GET: stack[depth++] = variables[operand]; break;
    case SET: variables[operand] = stack[--depth]; break;
    case ADD: depth--, stack[depth - 1] += stack[depth]; break;
    case SUBTRACT: depth--, stack[depth - 1] -= stack[depth]; break;
    case MODULO: depth--, stack[depth - 1] %= stack[depth]; break;
    case JUMP: next = operand; break;
    case JUMP_IF_ZERO: next = stack[--depth] ? next : operand; break;
    default: return BENCH_CHECKSUM(stack[depth - 1]);
    }
  }
}
