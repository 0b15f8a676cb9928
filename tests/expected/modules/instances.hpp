template <class T> struct Box {
    template <class U> explicit Box(U from) : value(T(from)) {}
    template <class U> U as() const { return U(value); }
    T value;
};
template <class T> Box<T> operator+(const Box<T> &a, const Box<T> &) { return a; }
template <class T> T twice(T value) { return value + value; }
