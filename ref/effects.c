// The first half of the exchange: stores, messages, transfers and output, then atomics, then host
// calls.
#include "ref/values.h"
#include "ref/world.h"

static ref_effect effect_of(ref_world world, uint32_t id, uint32_t index) {
  return world.outboxes[(uint64_t)id * world.parameters.outbox + index];
}

/// A question, an atomic or a host call ends the slice, so it is its agent's last effect.
static bool ends_with(ref_world world, uint32_t id, uint32_t kind) {
  return world.pending[id] > 0 && effect_of(world, id, world.pending[id] - 1u).kind == kind;
}

/// Only a TELL answers, and not one from the tick of the question.
static bool answers(ref_world world, uint32_t recipient, cyto_message message) {
  return message.kind == CYTO_MESSAGE_TELL && world.agents[recipient].status == CYTO_ASKING &&
         world.agents[recipient].asked == message.sender &&
         !ends_with(world, recipient, CYTO_MESSAGE_QUESTION);
}

static void deliver(ref_world world, uint32_t recipient, cyto_message message) {
  if (answers(world, recipient, message)) {
    ref_answer(&world.agents[recipient], message.cell);
  } else if (world.agents[recipient].status < CYTO_HALTED) {
    const uint64_t broadcasts = ref_log_end(world.logs[recipient / world.parameters.group]);
    if (!ref_queue_push(world.pool, &world.queues[recipient], message, broadcasts))
      world.census->overflowed = true;
    return;
  }
  world.agents[message.sender].outstanding--; // no inbox holds it
}

static void broadcast(ref_world world, cyto_message message) {
  ref_log *log = &world.logs[message.sender / world.parameters.group];
  if (!ref_log_push(world.broadcasts, log, message)) world.census->overflowed = true;
}

static void transfer(ref_world world, uint32_t recipient, uint32_t amount) {
  if (world.agents[recipient].status < CYTO_HALTED)
    world.atp[recipient] = (int32_t)ref_gain((uint32_t)world.atp[recipient], amount);
}

static void apply(ref_world world, uint64_t tick, uint32_t id, ref_effect effect) {
  const cyto_message message = {effect.kind, id, effect.cell};
  const cyto_output output = {tick, id, effect.target, effect.cell};
  switch (effect.kind) {
  case CYTO_MESSAGE_TELL:
  case CYTO_MESSAGE_QUESTION:
  case CYTO_MESSAGE_TASK: deliver(world, effect.target, message); break;
  case CYTO_MESSAGE_BROADCAST: broadcast(world, message); break;
  case CYTO_EFFECT_STORE: world.shared[effect.target] = effect.cell.value; break;
  case CYTO_EFFECT_TRANSFER: transfer(world, effect.target, effect.cell.value); break;
  case CYTO_EFFECT_OUTPUT: ref_host_output(world.host, output); break;
  default: break; // atomics and host calls come later
  }
}

static void apply_outbox(ref_world world, uint64_t tick, uint32_t id) {
  for (uint32_t index = 0; index < world.pending[id]; index++)
    apply(world, tick, id, effect_of(world, id, index));
}

/// The word that an atomic leaves behind.
static uint32_t combine(uint32_t atomic, uint32_t word, uint32_t operand, uint32_t r0) {
  switch (atomic) {
  case CYTO_ATOMIC_ADD: return word + operand;
  case CYTO_ATOMIC_AND: return word & operand;
  case CYTO_ATOMIC_OR: return word | operand;
  case CYTO_ATOMIC_XOR: return word ^ operand;
  case CYTO_ATOMIC_MIN: return ref_signed(operand) < ref_signed(word) ? operand : word;
  case CYTO_ATOMIC_MAX: return ref_signed(operand) > ref_signed(word) ? operand : word;
  case CYTO_ATOMIC_UMIN: return operand < word ? operand : word;
  case CYTO_ATOMIC_UMAX: return operand > word ? operand : word;
  case CYTO_ATOMIC_SWAP: return operand;
  default: return word == r0 ? operand : word;
  }
}

/// Carries out an atomic or a host call. The agent's registers are still as at the instruction.
static void serve(ref_world world, uint32_t id, ref_effect effect) {
  cyto_cell *registers = world.agents[id].registers;
  cyto_cell result = {0, 0};
  if (effect.kind == CYTO_EFFECT_HOST_CALL) {
    result = ref_host_call(world.host, effect.target, id, registers[effect.rd], effect.cell);
  } else {
    result.value = world.shared[effect.target];
    world.shared[effect.target] =
        combine(effect.kind, result.value, effect.cell.value, registers[0].value);
  }
  registers[effect.rd] = result;
}

static void serve_all(ref_world world, uint32_t kind) {
  for (uint32_t i = 0; i < world.census->listed; i++) {
    const uint32_t id = world.roster[i];
    if (ends_with(world, id, kind)) serve(world, id, effect_of(world, id, world.pending[id] - 1u));
  }
}

void ref_apply_effects(ref_world world, uint64_t tick) {
  for (uint32_t i = 0; i < world.census->listed; i++) apply_outbox(world, tick, world.roster[i]);
  for (uint32_t atomic = CYTO_ATOMIC_ADD; atomic <= CYTO_ATOMIC_CAS; atomic++)
    serve_all(world, atomic);
  serve_all(world, CYTO_EFFECT_HOST_CALL);
}
