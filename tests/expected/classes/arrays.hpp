template <class T> struct View {
    T *at;
    long count, step;
};

double sum(View<const double> numbers);
