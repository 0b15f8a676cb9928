union number { int whole; double real; };
struct flags { unsigned ready : 1; int level : 4; _Bool on : 1; unsigned : 0; };
struct packet { int size; unsigned char data[]; };
struct __attribute__((packed)) wire { char tag; int value; };
struct tagged {
    union { int as_int; float as_float; };
    struct { int low, high; } range;
    enum { SMALL, LARGE } kind;
};
