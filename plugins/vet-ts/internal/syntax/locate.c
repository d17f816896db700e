#include "flatten.h"

#include <stdio.h>
#include <string.h>

// A tree does not show where the parser first got stuck, but its log does.
typedef struct {
	TSPoint reading, stuck;
	size_t done; // which cancels the parse
} Watch;

static void watch(void *payload, int type, const char *message) {
	Watch *w = payload;
	if (type != TSLogTypeParse || w->done) {
		return;
	}
	const char *place;
	if (strncmp(message, "process version", 15) == 0 && (place = strstr(message, "row:")) != NULL) {
		sscanf(place, "row:%u, col:%u", &w->reading.row, &w->reading.column);
	} else if (strncmp(message, "detect_error", 12) == 0) {
		w->stuck = w->reading;
	} else if (strncmp(message, "resume version", 14) == 0) { // as no other reading is left
		w->done = 1;
	}
}

bool locate_error(const TSLanguage *language, const char *text, uint32_t size, uint64_t micros, TSPoint *stuck) {
	Watch w = {0};
	TSParser *parser = ts_parser_new();
	ts_parser_set_language(parser, language);
	ts_parser_set_logger(parser, (TSLogger){&w, watch});
	ts_parser_set_cancellation_flag(parser, &w.done);
	ts_parser_set_timeout_micros(parser, micros);
	ts_tree_delete(ts_parser_parse_string(parser, NULL, text, size));
	ts_parser_delete(parser);
	*stuck = w.stuck;
	return w.done;
}
