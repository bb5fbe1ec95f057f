// Letters are the messages with one recipient. Each agent holds its letters in a queue, and all
// queues are chains through one pool, since credit bounds their total but not any one of them.
//
// Only this file stores int64_t, so the provers see that no other write disturbs a chain.
#ifndef CYTO_REF_QUEUE_H
#define CYTO_REF_QUEUE_H

#include "spec/acsl/window.h"

#include <stdbool.h>

typedef struct ref_letter {
  int64_t next;               // the place of the next letter in its queue, if there is one
  uint64_t broadcasts_before; // how many its recipient's group had made when it arrived
  cyto_message message;
} ref_letter;

typedef struct ref_queue {
  int64_t count;
  int64_t first, last; // places in the pool, unless the queue is empty
} ref_queue;

typedef struct ref_pool_use {
  int64_t touched; // places from here on have never been used
  int64_t spares;  // how many of the others are free again
} ref_pool_use;

typedef struct ref_pool {
  int64_t capacity;
  ref_letter *letters;
  int64_t *spare; // a stack of the places that are free again
  ref_pool_use *use;
} ref_pool;

/// Appends a letter, or returns false if the pool is full.
bool ref_queue_push(ref_pool pool, ref_queue *queue, cyto_message message,
                    uint64_t broadcasts_before);

/// Removes the oldest letter of a queue that has one.
cyto_message ref_queue_pop(ref_pool pool, ref_queue *queue);

#endif
