#include "lang/symbols.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_CAPACITY = 256 };

/// The slot that has this name, or the empty one where it belongs.
static uint32_t *slot_for(const lang_symbols *symbols, lang_text name) {
  const uint32_t mask = 2 * symbols->capacity - 1;
  for (uint32_t i = (uint32_t)XXH3_64bits(name.start, name.length);; i++) {
    uint32_t *slot = &symbols->slots[i & mask];
    if (!*slot) return slot;
    lang_text held = symbols->entries[*slot - 1].name;
    if (held.length == name.length && memcmp(held.start, name.start, name.length) == 0) return slot;
  }
}

static bool grow(lang_symbols *symbols) {
  const uint32_t capacity = symbols->capacity ? 2 * symbols->capacity : FIRST_CAPACITY;
  lang_symbol *entries = reallocarray(symbols->entries, capacity, sizeof *entries);
  if (!entries) return false;
  symbols->entries = entries;
  uint32_t *slots = calloc(2 * (size_t)capacity, sizeof *slots);
  if (!slots) return false;
  free(symbols->slots);
  symbols->slots = slots;
  symbols->capacity = capacity;
  for (uint32_t i = 0; i < symbols->count; i++) *slot_for(symbols, entries[i].name) = i + 1;
  return true;
}

lang_symbol *lang_find_symbol(const lang_symbols *symbols, lang_text name) {
  const uint32_t slot = symbols->count ? *slot_for(symbols, name) : 0;
  return slot ? &symbols->entries[slot - 1] : NULL;
}

bool lang_add_symbol(lang_symbols *symbols, lang_symbol symbol) {
  if (symbols->count == symbols->capacity && !grow(symbols)) return false;
  uint32_t *slot = slot_for(symbols, symbol.name);
  symbols->entries[symbols->count] = symbol;
  *slot = ++symbols->count;
  return true;
}

void lang_free_symbols(lang_symbols *symbols) {
  free(symbols->entries);
  free(symbols->slots);
}
