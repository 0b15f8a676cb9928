struct Leaf { int x; };
struct Tree {
    Tree(Leaf *seed);
    Leaf *grow();
    void graft(Leaf *leaf);
    void watch(Leaf &leaf);
    Leaf *pick(Tree &other);
    void prune();
};
