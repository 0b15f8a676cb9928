struct Item { int x; };
struct Shelf { Item *begin(); Item *end(); unsigned long size() const; };
struct Range { int low, high; };
const int *begin(const Range &);
const int *end(const Range &);
