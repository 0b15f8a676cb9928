struct Number {
    Number operator+(const Number &) const;
    Number operator/(double) const;
    Number operator<<(int) const;
    Number operator-() const;
    Number operator~() const;
    Number &operator+=(const Number &);
    friend Number operator%(const Number &, int);
};
Number operator*(double, const Number &);
enum class Flag { a = 1, b = 2 };
Flag operator|(Flag, Flag);
Flag operator~(Flag);
