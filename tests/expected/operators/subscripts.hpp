struct Grid {
    int &operator[](int index);
    int operator[](int index) const;
    double &operator()(int row, int column);
};
struct Adder { int operator()(int a, int b = 1) const; };
