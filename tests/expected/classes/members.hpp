/// Counts things.
class Counter {
public:
    Counter();
    Counter(int start);
    explicit Counter(double start, bool exact = true);
    ~Counter();
    int get() const noexcept;
    Counter &add(int amount);
    int take() &;
    int take() &&;
    static Counter zero();
    static int instances;
    static constexpr int limit = 9;
    int step;
    mutable int reads;
    int &target;
private:
    int secret();
};
