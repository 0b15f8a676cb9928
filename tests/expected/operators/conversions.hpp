#include <iosfwd>
struct Other { int x; };
struct Value {
    explicit operator bool() const;
    operator long() const;
    operator double() const;
    operator Other() const;
};
struct Name { operator const char *() const; operator void *() const; };
std::ostream &operator<<(std::ostream &, const Value &);
