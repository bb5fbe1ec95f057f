// The handlers that are written by hand: the ways into and out of threaded code.
#include "fast/threaded/handlers.h"

op *fast_enter(op *start, machine *m, int64_t budget, const uint8_t pinned[PINS]) {
  const uint32_t *slots = (const uint32_t *)m;
#define LOAD_INT(n) , slots[pinned[n]]
#define LOAD_FLOAT(n) , as_float(slots[pinned[INT_PINS + n]])
  return start->run(start, m, budget, start EACH_INT_PIN(LOAD_INT) EACH_FLOAT_PIN(LOAD_FLOAT));
}

HANDLER(fast_leave) {
  (void)recent;
#define SAVE_INT(n) m->threaded.pins[n] = i##n;
#define SAVE_FLOAT(n) m->threaded.pins[INT_PINS + n] = as_bits(f##n);
  EACH_INT_PIN(SAVE_INT)
  EACH_FLOAT_PIN(SAVE_FLOAT)
  m->threaded.budget = budget;
  return ip;
}

HANDLER(fast_take_edge){TAKE_EDGE(0)}

// The operation's `address` and `steps` are those after the instruction, and b is its size. It
// takes its edge if the instruction has put doubt in slot a.
HANDLER(fast_run_general) {
  m->self.pc = ip->address - ip->b;
  const verdict outcome = fast_step(m);
  if (LIKELY(outcome == STEP_NEXT)) {
    REQUIRE(0, SLOT(0, a) == 0)
    GO(ip + 1)
  }
  m->threaded.outcome = outcome;
  budget -= ip->steps - !completed(outcome);
  TAIL_CALL(fast_leave, ip);
}
