// An Arena holds all that one parse allocates, so that its tree is dropped at once
// and not node by node.
typedef struct Arena Arena;

// arena_install must be called once, before any parse.
void arena_install(void);

Arena *arena_new(void);
void arena_drop(Arena *);

// arena_use makes tree-sitter allocate from an arena on this thread, or as usual if
// that is NULL. What it allocates in one way, it must not free in the other.
void arena_use(Arena *);
