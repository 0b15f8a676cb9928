struct Item { int x; };
struct Cursor {
    Cursor &operator=(int);
    Cursor &operator++();
    Cursor operator--(int);
    Item &operator*() const;
    Item *operator->() const;
    bool operator!() const;
    bool operator&&(const Cursor &) const;
    void operator,(int);
};
