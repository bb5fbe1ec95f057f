// The names that a source defines, and their values.
#ifndef CYTO_LANG_SYMBOLS_H
#define CYTO_LANG_SYMBOLS_H

#include "lang/scanner.h"

typedef enum {
  LANG_UNKNOWN, // it needs a name that has no value yet
  LANG_INTEGER,
  LANG_FLOAT,    // `number` holds the bits
  LANG_ADDRESS,  // a label, give or take an integer
  LANG_DISTANCE, // one label less another
} lang_kind;

typedef struct lang_value {
  int64_t number;
  lang_kind kind;
} lang_value;

typedef struct lang_symbol {
  lang_text name;
  lang_value value;
  uint32_t line; // of its definition
  bool is_label;
} lang_symbol;

typedef struct lang_slot {
  uint32_t entry; // an index plus 1, or 0 in an empty slot
  uint32_t hash;  // of its name, so that a search rarely has to fetch a name that is not the one
} lang_slot;

/// A hash table. All zero is an empty one.
typedef struct lang_symbols {
  lang_symbol *entries; // in the order of definition
  lang_slot *slots;     // twice `capacity` of them
  uint32_t count, capacity;
} lang_symbols;

lang_symbol *lang_find_symbol(const lang_symbols *symbols, lang_text name);
/// Adds a symbol with a new name, whose text must outlive the table. False if memory runs out.
bool lang_add_symbol(lang_symbols *symbols, lang_symbol symbol);
void lang_free_symbols(lang_symbols *symbols);

#endif
