struct Key { bool operator==(const Key &) const; bool operator<(const Key &) const; };
bool operator>=(int, const Key &);
struct Version { int number; int operator<=>(const Version &) const; };
