typedef struct point { float x, y; } point;
struct shape {
    point corners[3];
    point centre;
    char name[8];
    const char *label;
    const int id;
    struct shape *next;
};
typedef struct { int limbs; } big[1];
typedef float matrix[4];
point middle(point a, const point b);
void clear(big number);
