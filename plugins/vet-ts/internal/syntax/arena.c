#include "arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sitter.h"

// Sizes are rounded up to a class: to a multiple of STEP, or past SMALL to a power of two.
enum { STEP = 8, SMALL = 512, CLASSES = SMALL / STEP + 64 };
enum { FIRST_CHUNK = 1 << 20, LARGEST_CHUNK = 64 << 20 };

// A Block comes just before the memory that is handed out.
typedef union Block {
	uint64_t size;     // while it is in use
	union Block *next; // of its class, while it is free
} Block;

typedef struct Chunk {
	struct Chunk *earlier;
	Block blocks[];
} Chunk;

// An arena's first chunk follows it.
struct Arena {
	char *at, *end;
	size_t chunk_size;
	Chunk *chunks;
	Block *free[CLASSES];
	Block first[];
};

static _Thread_local Arena *current, *spare;

static void *checked(void *memory, size_t size) {
	if (memory == NULL && size > 0) {
		fputs("vet-ts: out of memory\n", stderr);
		abort();
	}
	return memory;
}

// class_of rounds size up, and returns its class.
static size_t class_of(size_t *size) {
	if (*size <= SMALL) {
		*size = (*size + STEP - 1) / STEP * STEP;
		return *size / STEP;
	}
	int bits = 64 - __builtin_clzll(*size - 1);
	*size = (size_t)1 << bits;
	return SMALL / STEP + bits;
}

static void grow(Arena *a, size_t need) {
	if (a->chunk_size < LARGEST_CHUNK) {
		a->chunk_size *= 2;
	}
	size_t size = need > a->chunk_size ? need : a->chunk_size;
	Chunk *chunk = checked(malloc(sizeof(Chunk) + size), size);
	chunk->earlier = a->chunks;
	a->chunks = chunk;
	a->at = (char *)chunk->blocks;
	a->end = a->at + size;
}

static void *allocate(size_t size) {
	Arena *a = current;
	if (a == NULL) {
		return checked(malloc(size), size);
	}
	Block **list = &a->free[class_of(&size)], *block = *list;
	if (block != NULL) {
		*list = block->next;
	} else {
		if ((size_t)(a->end - a->at) < sizeof(Block) + size) {
			grow(a, sizeof(Block) + size);
		}
		block = (Block *)a->at;
		a->at += sizeof(Block) + size;
	}
	block->size = size;
	return block + 1;
}

static void release(void *memory) {
	Arena *a = current;
	if (a == NULL || memory == NULL) {
		free(memory);
		return;
	}
	Block *block = (Block *)memory - 1;
	size_t size = block->size;
	Block **list = &a->free[class_of(&size)];
	block->next = *list;
	*list = block;
}

static void *allocate_zeros(size_t count, size_t size) {
	return memset(allocate(count * size), 0, count * size);
}

static void *reallocate(void *memory, size_t size) {
	if (current == NULL) {
		return checked(realloc(memory, size), size);
	}
	if (memory == NULL) {
		return allocate(size);
	}
	size_t had = ((Block *)memory - 1)->size;
	if (size <= had) {
		return memory;
	}
	void *moved = memcpy(allocate(size), memory, had);
	release(memory);
	return moved;
}

void arena_install(void) { ts_set_allocator(allocate, allocate_zeros, reallocate, release); }

void arena_use(Arena *a) { current = a; }

Arena *arena_new(void) {
	Arena *a = spare != NULL ? spare : checked(malloc(sizeof(Arena) + FIRST_CHUNK), FIRST_CHUNK);
	spare = NULL;
	*a = (Arena){.at = (char *)a->first, .end = (char *)a->first + FIRST_CHUNK, .chunk_size = FIRST_CHUNK};
	return a;
}

void arena_drop(Arena *a) {
	while (a->chunks != NULL) {
		Chunk *chunk = a->chunks;
		a->chunks = chunk->earlier;
		free(chunk);
	}
	free(spare);
	spare = a;
}
