#include <optional>

template <class T> struct Maybe {
    bool has;
    T value;
};
struct Id {
    int number;
};

Maybe<int> find(const Id &id, Maybe<int> otherwise);
