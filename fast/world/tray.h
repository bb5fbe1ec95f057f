// An agent that reads a long queue gets its letters a tray at a time. Taking one is then a load and a
// count, and the receipts and the queue are seen to once for all of them.
#ifndef CYTO_FAST_WORLD_TRAY_H
#define CYTO_FAST_WORLD_TRAY_H

#include "fast/world/world.h"

enum { TRAY_LETTERS = 1024 };

/// Whole sheaves from the front of a queue, but never its last. Their letters are certain and have no
/// stamps, so they are older than every other message of the agent.
typedef struct tray {
  uint32_t taken, count;
  uint32_t first_sheaf;
  uint32_t origins[TRAY_LETTERS], values[TRAY_LETTERS];
} tray;

/// Replaces a tray whose letters have all been taken, with twice as many if it can. The agent's
/// mailbox is empty, and its queue starts a sheaf.
void fast_fill_tray(tray *held, shard *s, size_t place);

/// Sends the receipts of the letters that were taken, and puts the others back.
void fast_empty_tray(tray *held, shard *s, size_t place);

#endif
