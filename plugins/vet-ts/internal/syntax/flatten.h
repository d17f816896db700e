#include "arena.h"
#include "sitter.h"

enum { NODE_DAMAGED = 1 };

// A FlatNode is one of an array in which each node comes before its descendants.
typedef struct {
	uint16_t symbol;
	uint8_t field, flags;
	uint32_t start, stop;    // in bytes
	uint32_t row, last_row;  // from 0
	uint32_t after;          // the index that follows its last descendant
} FlatNode;

// parse_within returns NULL if parsing takes more than micros of processor time.
// The tree lasts until the arena is dropped, and must not be deleted.
TSTree *parse_within(Arena *, const TSLanguage *, const char *text, uint32_t size, uint64_t micros);

// locate_error reports whether text has an error, and where the token before it ends.
bool locate_error(const TSLanguage *, const char *text, uint32_t size, uint64_t micros, TSPoint *stuck);

// flatten returns how many nodes it wrote, or 0 if they need more room.
uint32_t flatten(const TSTree *, FlatNode *nodes, uint32_t room);
