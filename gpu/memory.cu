// The effects that fold into one word: stores, atomics and transfers of energy.
#include "gpu/engine.cuh"

namespace GPU_NAMESPACE {

KERNEL(keep_last_store, const world &w, uint32_t thread, range batch) {
  const uint32_t index = batch.first + thread;
  if (ends_segment(w, batch, index)) w.shared[target_of(w, index)] = effect_at(w, index).cell.value;
}

void apply_stores(engine &e) {
  const range batch = e.counts.batches[STORES];
  if (batch.size() == 0) return;
  e.launch<keep_last_store>(batch.size(), batch);
  e.shown.has_shared = false;
}

// Atomics. In the end folds[n] is the word as the batch's nth atomic leaves it.

/// The first atomic on each word takes in the word itself.
KERNEL(list_operands, const world &w, uint32_t thread, range batch) {
  const uint32_t index = batch.first + thread;
  const effect &entry = effect_at(w, index);
  const bool is_first = starts_segment(w, batch, index);
  const uint32_t operand = entry.cell.value;
  w.folds[thread] = {is_first ? atomic_result(entry.operation, w.shared[entry.target], operand, 0)
                              : operand,
                     is_first};
}

/// Whether a CAS succeeds depends on all before it, so one thread takes each word.
KERNEL(compare_and_swap, const world &w, uint32_t thread, range batch) {
  uint32_t index = batch.first + thread;
  if (!starts_segment(w, batch, index)) return;
  uint32_t word = w.shared[target_of(w, index)];
  do {
    const uint32_t expected = w.registers.at(author_of(w, index), 0).value;
    word = atomic_result(CYTO_ATOMIC_CAS, word, effect_at(w, index).cell.value, expected);
    w.folds[index - batch.first].value = word;
  } while (!ends_segment(w, batch, index++));
}

KERNEL(return_old_word, const world &w, uint32_t thread, range batch) {
  const uint32_t index = batch.first + thread;
  const effect &entry = effect_at(w, index);
  const uint32_t old =
      starts_segment(w, batch, index) ? w.shared[entry.target] : w.folds[thread - 1].value;
  w.registers.at(author_of(w, index), entry.rd) = cell_of(old, 0);
}

KERNEL(store_new_word, const world &w, uint32_t thread, range batch) {
  const uint32_t index = batch.first + thread;
  if (ends_segment(w, batch, index)) w.shared[target_of(w, index)] = w.folds[thread].value;
}

void apply_atomics(engine &e) {
  for (uint32_t operation = CYTO_ATOMIC_ADD; operation <= CYTO_ATOMIC_CAS; operation++) {
    const range batch = e.counts.batches[ATOMICS + operation - CYTO_ATOMIC_ADD];
    if (batch.size() == 0) continue;
    e.w.folds = e.folds.reserve(e.gpu, batch.size());
    if (operation == CYTO_ATOMIC_CAS) {
      e.launch<compare_and_swap>(batch.size(), batch);
    } else {
      e.launch<list_operands>(batch.size(), batch);
      e.parallel.scan(e.w.folds, batch.size(), operation);
    }
    e.launch<return_old_word>(batch.size(), batch);
    e.launch<store_new_word>(batch.size(), batch);
    e.shown.has_shared = false;
  }
}

// Transfers. Energy only rises in the exchange, so it saturates the same in one sum as gift by gift.

KERNEL(list_gifts, const world &w, uint32_t thread, range batch) {
  const uint32_t index = batch.first + thread;
  w.folds[thread] = {effect_at(w, index).cell.value, starts_segment(w, batch, index)};
}

KERNEL(receive_gifts, const world &w, uint32_t thread, range batch) {
  const uint32_t index = batch.first + thread, id = target_of(w, index);
  if (!ends_segment(w, batch, index)) return;
  vitals self = {};
  self.atp = w.atp[id];
  gain_energy(&self, w.folds[thread].value);
  w.atp[id] = self.atp;
}

void apply_transfers(engine &e) {
  const range batch = e.counts.batches[TRANSFERS];
  if (batch.size() == 0) return;
  e.w.folds = e.folds.reserve(e.gpu, batch.size());
  e.launch<list_gifts>(batch.size(), batch);
  e.parallel.scan(e.w.folds, batch.size(), CYTO_ATP_TRANSFER);
  e.launch<receive_gifts>(batch.size(), batch);
}

} // namespace GPU_NAMESPACE
