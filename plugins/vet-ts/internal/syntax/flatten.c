#include "flatten.h"

#include <stddef.h>
#include <time.h>

static uint64_t thread_micros(void) {
	struct timespec now = {0};
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (uint64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

// The library's own limit is on the wall clock. A parse that it stops is resumed
// while processor time is left, so that a busy machine gives the same result.
TSTree *parse_within(Arena *arena, const TSLanguage *language, const char *text, uint32_t size, uint64_t micros) {
	arena_use(arena);
	TSParser *parser = ts_parser_new();
	ts_parser_set_language(parser, language);
	TSTree *tree = NULL;
	uint64_t began = thread_micros();
	for (uint64_t used = 0; tree == NULL && used < micros; used = thread_micros() - began) {
		ts_parser_set_timeout_micros(parser, micros - used);
		tree = ts_parser_parse_string(parser, NULL, text, size);
	}
	arena_use(NULL);
	return tree;
}

static FlatNode describe(const TSTreeCursor *cursor) {
	TSNode node = ts_tree_cursor_current_node(cursor);
	FlatNode flat = {
		.symbol = ts_node_symbol(node),
		.field = ts_tree_cursor_current_field_id(cursor),
		.start = ts_node_start_byte(node),
		.stop = ts_node_end_byte(node),
		.row = ts_node_start_point(node).row,
		.last_row = ts_node_end_point(node).row,
	};
	if (ts_node_has_error(node) || flat.symbol == UINT16_MAX) {
		flat.flags = NODE_DAMAGED;
	}
	return flat;
}

// Until a node is left, its "after" holds its parent, so that no stack is needed.
static uint32_t walk(TSTreeCursor *cursor, FlatNode *nodes, uint32_t room) {
	for (uint32_t count = 0, parent = 0; count < room;) {
		uint32_t at = count++;
		nodes[at] = describe(cursor);
		nodes[at].after = parent;
		if (ts_tree_cursor_goto_first_child(cursor)) {
			parent = at;
			continue;
		}
		for (;; at = parent) {
			parent = nodes[at].after;
			nodes[at].after = count;
			if (at == 0) {
				return count;
			}
			nodes[parent].flags |= nodes[at].flags & NODE_DAMAGED;
			if (ts_tree_cursor_goto_next_sibling(cursor)) {
				break;
			}
			ts_tree_cursor_goto_parent(cursor);
		}
	}
	return 0;
}

uint32_t flatten(const TSTree *tree, FlatNode *nodes, uint32_t room) {
	TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
	uint32_t count = walk(&cursor, nodes, room);
	ts_tree_cursor_delete(&cursor);
	return count;
}
