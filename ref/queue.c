#include "ref/queue.h"

bool ref_queue_push(ref_pool pool, ref_queue *queue, cyto_message message,
                    uint64_t broadcasts_before) {
  if (pool.use->spares == 0 && pool.use->touched == pool.capacity) return false;
  const int64_t place = pool.use->spares > 0 ? pool.spare[--pool.use->spares] : pool.use->touched++;
  pool.letters[place].message = message;
  pool.letters[place].broadcasts_before = broadcasts_before;
  if (queue->count == 0)
    queue->first = place;
  else
    pool.letters[queue->last].next = place;
  queue->last = place;
  queue->count++;
  return true;
}

cyto_message ref_queue_pop(ref_pool pool, ref_queue *queue) {
  const int64_t place = queue->first;
  queue->first = pool.letters[place].next;
  queue->count--;
  pool.spare[pool.use->spares++] = place;
  return pool.letters[place].message;
}
