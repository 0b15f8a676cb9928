/** What a shape is painted with. */
enum colour { RED, GREEN = 5, BLUE /**< The last one. */ };
typedef enum { BELOW = -1, ABOVE = 1 } side;
enum { UNNAMED = 7 };
enum wide { HUGE_BIT = 1ull << 40 };
enum colour mix(enum colour first, side which, enum wide *bits);
