template <class T> struct Box {
    T value;
    T get() const { return value; }
    template <class U> U as() const { return U(value); }
};
template <> struct Box<bool> { int bits; };
template <class T, int N> struct Row { T items[N]; };
template <class T = int> T zero() { return T(); }
template <class T> T unused(T);
using IntBox = Box<int>;
Row<float, 2> row();
