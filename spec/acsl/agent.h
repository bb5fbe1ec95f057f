// A well-formed agent: what a slice needs, and keeps. In all of spec/acsl/, `s` is the agent.
#ifndef CYTO_SPEC_ACSL_AGENT_H
#define CYTO_SPEC_ACSL_AGENT_H

#include "ref/self.h"
#include "spec/acsl/safety.h"

// All that a slice may write.
#define CYTO_OWN_STATE(s)                                                             \
  *s.agent, *s.atp, *s.bookmark, *s.pending, s.stack[0 ..s.parameters.stack - 1],     \
      s.calls[0 ..s.parameters.stack - 1], s.memory[0 ..s.parameters.memory / 4 - 1], \
      s.heap[0 ..HeapBlocks(s.parameters.memory) - 1], s.outbox[0 ..s.parameters.outbox - 1]

/*@
  // The part of the manual's ranges that the proofs use.
  predicate Sized(cyto_parameters p) =
    p.agents <= 0x8000000 && p.memory % 4 == 0 && p.shared % 4 == 0 && p.outbox <= 1024 &&
    1 <= p.slice <= 0x100000 && p.metabolism <= 65535;

  // Each part is there, and no two that hold the same C type lie in one allocation.
  predicate LaidOut(ref_self s) =
    Sized(s.parameters) && s.id < s.parameters.agents && IsProgram(s.program) &&
    \valid_read(s.has_host_call + (0 .. CYTO_HOST_CALLS - 1)) &&
    \valid_read(s.shared + (0 .. s.parameters.shared / 4 - 1)) &&
    \valid(s.agent) && \valid(s.atp) && \valid(s.bookmark) && \valid(s.pending) &&
    \valid(s.stack + (0 .. s.parameters.stack - 1)) &&
    \valid(s.calls + (0 .. s.parameters.stack - 1)) &&
    \valid(s.memory + (0 .. s.parameters.memory / 4 - 1)) &&
    \valid(s.heap + (0 .. HeapBlocks(s.parameters.memory) - 1)) &&
    \valid(s.outbox + (0 .. s.parameters.outbox - 1)) &&
    \separated(\base_addr(s.agent), \base_addr(s.stack), \base_addr(s.calls), \base_addr(s.memory),
               \base_addr(s.outbox), \base_addr(s.bookmark), \base_addr(s.shared),
               \base_addr(s.inbox.letters), \base_addr(s.inbox.broadcasts)) &&
    \base_addr(s.heap) != \base_addr(s.program.code) &&
    \base_addr(s.heap) != \base_addr(s.has_host_call);

  // Given the length of its program.
  predicate AgentOk(cyto_agent *a, cyto_parameters p, integer length) =
    a->status <= CYTO_FAULTED && a->pc <= length && a->equal <= 1 && a->shift < CYTO_DAY &&
    a->stack_depth <= p.stack && a->call_depth <= p.stack && a->antibody_count <= CYTO_ANTIBODIES &&
    a->hunger <= (a->status < CYTO_HALTED ? CYTO_FATAL_HUNGER - 1 : CYTO_FATAL_HUNGER) &&
    a->asked < p.agents && a->answer_register < CYTO_REGISTERS;

  predicate EffectOk(ref_effect *e, cyto_parameters p) =
    Deliverable(p, e->kind, e->target) && e->rd < CYTO_REGISTERS;

  predicate WellFormed(ref_self s) =
    LaidOut(s) && IsInbox(s.inbox) && AgentOk(s.agent, s.parameters, s.program.length) &&
    *s.atp >= 0 && IsBookmark(s.inbox, s.bookmark->taken, s.bookmark->letter) &&
    *s.pending <= s.parameters.outbox &&
    \forall integer k; 0 <= k < s.parameters.outbox ==> EffectOk(s.outbox + k, s.parameters);
*/

#endif
