// A handler for each instruction as the plain interpreter would run it, on slots. They serve the
// instructions that have no operation of their own, and those whose guard has failed.
#include "fast/threaded/handlers.h"

#include "fast/define/interpret.h"

// The operation has rd and rs in the bytes of d, the immediate in b, and the `address` and `steps`
// after the instruction. It takes its edge if the instruction has put doubt in slot a.
#define DEFINE_HANDLER(NAME, size)                                                              \
  static HANDLER(general_##NAME) {                                                              \
    const cyto_instruction i = {CYTO_##NAME, (uint8_t)ip->d, ip->d >> 8, size, (int16_t)ip->b}; \
    uint32_t completions = 0;                                                                   \
    m->self.pc = ip->address - size;                                                            \
    const verdict outcome = do_##NAME(m, i);                                                    \
    if (LIKELY(outcome == STEP_NEXT)) {                                                         \
      REQUIRE(0, SLOT(0, a) == 0)                                                               \
      GO(ip + 1)                                                                                \
    }                                                                                           \
    m->threaded.outcome = retire(m, i, outcome, &completions);                                  \
    budget -= ip->steps - 1 + completions;                                                      \
    TAIL_CALL(fast_leave, ip);                                                                  \
  }
#define OPCODE_HANDLER(number, NAME, form) DEFINE_HANDLER(NAME, CYTO_SIZE_##form)
#define SERVICE_HANDLER(number, NAME, registers) DEFINE_HANDLER(NAME, CYTO_SIZE_S)

CYTO_OPCODES(OPCODE_HANDLER)
CYTO_SERVICES(SERVICE_HANDLER)
OPCODE_HANDLER(0, INVALID, NONE)

#define ENTRY(number, NAME, form) [CYTO_##NAME] = general_##NAME,
handler *const fast_general_handlers[CYTO_OPERATION_LIMIT] = {
    CYTO_OPCODES(ENTRY) CYTO_SERVICES(ENTRY) ENTRY(0, INVALID, NONE)};
